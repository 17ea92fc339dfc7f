package main

import (
	"fmt"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/coded"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

// viewLabels finds and reads a movie's labels as eval does. A fault in those that merely lie beside it is only a warning.
type viewLabels struct {
	coder *coderFlags
	asked string

	clip    clips.File
	sources *score.Sources
	// path is empty if there are no labels.
	path string
}

func (l *viewLabels) find(moviePath string) (err error) {
	l.clip, l.sources = clips.File{Name: clips.Stem(moviePath), Path: moviePath}, new(score.Sources)
	switch {
	case l.asked == "none", l.asked == "" && moviePath == clips.Stdin:
		return nil
	case l.asked != "" && !coded.Is(l.asked) && !clips.IsFolder(l.asked):
		l.path = l.asked
		return nil
	case l.asked != "":
		var mapping annotation.Mapping
		if l.coder.mapping != "" {
			if mapping, err = annotation.ReadMapping(l.coder.mapping); err != nil {
				return err
			}
		}
		if l.sources, err = score.SourcesAt(l.asked, []clips.File{l.clip}, mapping.Columns); err != nil {
			return err
		}
	}
	if l.path, err = l.sources.Path(l.clip); err == nil && l.path == "" && l.asked != "" {
		return fmt.Errorf("%s: there are no labels for %s here", l.asked, l.clip.Name)
	}
	return err
}

// perceive analyses the movie, and sets it against the labels.
func (l *viewLabels) perceive(command *cobra.Command, m *movie.Movie, options pipeline.Options) (viewer.Clip, error) {
	if coded.Is(l.path) {
		return l.perceiveCoded(command, m, options)
	}
	var labels viewer.Labels
	if l.path != "" {
		var err error
		if labels, err = viewer.ReadLabels(l.path, m); l.refuses(command, err) {
			return viewer.Clip{}, err
		}
	}
	for _, warning := range labels.Warnings {
		warn(command, l.path+": "+warning)
	}
	for i := 0; l.coder.ignoreRoles && labels.Movie != nil && i < len(labels.Movie.Events); i++ {
		labels.Movie.Events[i].Roles = nil
	}
	clip, err := viewer.Perceive(command.Context(), m, options, labels.Movie)
	if err != nil {
		return clip, fmt.Errorf("%s: %w", l.clip.Path, err)
	}
	if labels.Scene != nil {
		clip.Labels = labels.Scene.Against(clip.Analysis)
	}
	return clip, nil
}

// perceiveCoded perceives first, since a coder's times and names are read in the light of the analysis.
func (l *viewLabels) perceiveCoded(command *cobra.Command, m *movie.Movie, options pipeline.Options) (clip viewer.Clip, err error) {
	judge := score.Judge{Sources: l.sources, Verbs: options.Verbs, IgnoreRoles: l.coder.ignoreRoles}
	if judge.Scheme, err = l.coder.scheme(options.Lexicon); err != nil {
		return clip, err
	}
	result := new(perceiver.Result)
	if result.Observed, err = pipeline.Observe(command.Context(), m, options); err == nil {
		result.Analysis, err = pipeline.Match(result.Observed, options)
	}
	if err != nil {
		return clip, fmt.Errorf("%s: %w", l.clip.Path, err)
	}
	scored := judge.Score(l.clip, result, func() (*movie.Movie, error) { return m, nil })
	if l.refuses(command, scored.Err) {
		return clip, scored.Err
	}
	for _, warning := range scored.Warnings {
		warn(command, warning)
	}
	return viewer.Show(m, result.Observed, result.Analysis, options, scored.Labels), nil
}

// refuses reports whether a fault in the labels ends the command, and warns of one that does not.
func (l *viewLabels) refuses(command *cobra.Command, err error) bool {
	if err != nil && l.asked == "" {
		warn(command, err.Error()+"; the page has no labels")
	}
	return err != nil && l.asked != ""
}
