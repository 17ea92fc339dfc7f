// Package labelled sets a movie's labels beside what was perceived: on the page of view, and on those of eval --html.
package labelled

import (
	"context"
	"fmt"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/coded"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/movie"
)

// Labels finds and reads a movie's labels as eval does. A fault in those that merely lie beside it is only a warning.
type Labels struct {
	// Asked is a file or a folder of labels, "none", or "" for those beside the movie.
	Asked string
	Coder annotation.Reading

	clip    clips.File
	sources *score.Sources
	// Path is set by Find, and is empty if there are no labels.
	Path string
}

// Find looks for the labels of the movie at a path.
func (l *Labels) Find(moviePath string) (err error) {
	l.clip, l.sources = clips.File{Name: clips.Stem(moviePath), Path: moviePath}, new(score.Sources)
	switch {
	case l.Asked == "none", l.Asked == "" && moviePath == clips.Stdin:
		return nil
	case l.Asked != "" && !coded.Is(l.Asked) && !clips.IsFolder(l.Asked):
		l.Path = l.Asked
		return nil
	case l.Asked != "":
		var mapping annotation.Mapping
		if l.Coder.MappingPath != "" {
			if mapping, err = annotation.ReadMapping(l.Coder.MappingPath); err != nil {
				return err
			}
		}
		if l.sources, err = score.SourcesAt(l.Asked, []clips.File{l.clip}, mapping.Columns); err != nil {
			return err
		}
	}
	if l.Path, err = l.sources.Path(l.clip); err == nil && l.Path == "" && l.Asked != "" {
		return fmt.Errorf("%s: there are no labels for %s here", l.Asked, l.clip.Name)
	}
	return err
}

// Perceive analyses the movie, and sets it against the labels.
func (l *Labels) Perceive(ctx context.Context, m *movie.Movie, options pipeline.Options) (viewer.Clip, error) {
	if coded.Is(l.Path) {
		return l.perceiveCoded(ctx, m, options)
	}
	var labels viewer.Labels
	if l.Path != "" {
		var err error
		if labels, err = viewer.ReadLabels(l.Path, m); l.refuses(err) {
			return viewer.Clip{}, err
		}
	}
	for _, warning := range labels.Warnings {
		console.Warn(l.Path + ": " + warning)
	}
	if l.Coder.IgnoreRoles && labels.Movie != nil {
		for i := range labels.Movie.Events {
			labels.Movie.Events[i].Roles = nil
		}
	}
	clip, err := viewer.Perceive(ctx, m, options, labels.Movie)
	if err != nil {
		return clip, fmt.Errorf("%s: %w", l.clip.Path, err)
	}
	if labels.Scene != nil {
		clip.Labels = labels.Scene.Against(clip.Analysis)
	}
	return clip, nil
}

// perceiveCoded perceives first, since a coder's times and names are read in the light of the analysis.
func (l *Labels) perceiveCoded(ctx context.Context, m *movie.Movie, options pipeline.Options) (clip viewer.Clip, err error) {
	judge := score.Judge{Sources: l.sources, Verbs: options.Verbs, IgnoreRoles: l.Coder.IgnoreRoles}
	if judge.Scheme, err = l.Coder.Scheme(options.Lexicon); err != nil {
		return clip, err
	}
	result := new(perceiver.Result)
	if result.Observed, err = pipeline.Observe(ctx, m, options); err == nil {
		result.Analysis, err = pipeline.Match(result.Observed, options)
	}
	if err != nil {
		return clip, fmt.Errorf("%s: %w", l.clip.Path, err)
	}
	scored := judge.Score(l.clip, result, func() (*movie.Movie, error) { return m, nil })
	if l.refuses(scored.Err) {
		return clip, scored.Err
	}
	for _, warning := range scored.Warnings {
		console.Warn(warning)
	}
	return viewer.Show(m, result.Observed, result.Analysis, options, scored.Labels), nil
}

// refuses reports whether a fault in the labels ends the command, and warns of one that does not.
func (l *Labels) refuses(err error) bool {
	if err != nil && l.Asked == "" {
		console.Warn(err.Error() + "; the page has no labels")
	}
	return err != nil && l.Asked != ""
}
