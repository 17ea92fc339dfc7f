package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/movie"
)

// Reader says how the movies of a corpus are read and observed. Any file that cannot be read is an error.
type Reader struct {
	Overrides movie.Overrides
	Friction  *float64
	Jobs      int
	// Warn is told, in the order of the clips, what is doubtful about each.
	Warn func(message string)
}

// corpus observes the files and looks for no verb. rateOf gives the rate of a folder of pictures, or 0.
func (r Reader) corpus(files []clips.File, rateOf func(clips.File) float64) (perceiver.Corpus, error) {
	noVerbs, err := events.Parse(nil)
	return perceiver.Corpus{Files: files, Jobs: r.Jobs, Warn: r.Warn, For: func(file clips.File) (p perceiver.Perceiver) {
		p.Overrides, p.Options.Lexicon, p.Options.Friction = r.Overrides, noVerbs, r.Friction
		if p.Overrides.FPS == 0 && clips.IsFolder(file.Path) {
			p.Overrides.FPS = rateOf(file)
		}
		return p
	}}, err
}

// Read observes movies that need no labels.
func (r Reader) Read(ctx context.Context, task Task, files []clips.File) ([]*Clip, error) {
	c, err := r.corpus(files, func(clips.File) float64 { return 0 })
	if err != nil {
		return nil, err
	}
	return perceiver.Digest(ctx, c, func(in *batch.Input, result *perceiver.Result) (*Clip, error) {
		return task.record(in.Name, result.Observed.Source(), result.Objects), nil
	})
}

// ReadLabelled observes labelled movies, and keeps those whose labels say where the task's verb applies, even if that is nowhere.
func (r Reader) ReadLabelled(ctx context.Context, task Task, judge *score.Judge, files []clips.File) ([]*Clip, error) {
	if err := task.checkLabels(ctx, judge, files, r.Jobs); err != nil {
		return nil, err
	}
	c, err := r.corpus(files, func(file clips.File) float64 {
		fps, _ := judge.Expect(file)
		return fps
	})
	if err != nil {
		return nil, err
	}
	all, err := perceiver.Digest(ctx, c, func(in *batch.Input, result *perceiver.Result) (*Clip, error) {
		s := judge.Score(in.File, result, func() (*movie.Movie, error) { return result.Film, nil })
		switch {
		case s.Err != nil:
			return nil, s.Err
		case !judges(s.Labels, task.Verb) && (task.Against == "" || len(eventsOf(s.Labels, task.Against)) == 0):
			return nil, nil
		case s.Labels.Frames != result.Frames:
			return nil, fmt.Errorf("%s: the labels are for %d frames, and the movie has %d", s.LabelsPath, s.Labels.Frames, result.Frames)
		}
		in.Warnings = append(in.Warnings, s.Warnings...)
		clip := task.record(in.Name, result.Observed.Source(), result.Objects)
		task.label(clip, s.Labels)
		return clip, nil
	})
	return slices.DeleteFunc(all, func(c *Clip) bool { return c == nil }), err
}

// checkLabels finds a wrong name for a verb before any movie is observed.
func (t Task) checkLabels(ctx context.Context, judge *score.Judge, files []clips.File, jobs int) error {
	if err := judge.Survey(ctx, files, jobs); err != nil {
		return err
	}
	known := judge.Used()
	for _, verb := range []string{t.Verb, t.Against} {
		if verb == "" || slices.ContainsFunc(known, func(k string) bool { return syntax.Normal(k) == syntax.Normal(verb) }) {
			continue
		}
		for _, file := range files { // labels that cannot be read may be what hides it
			if s := judge.Score(file, nil, nil); s.Err != nil {
				return s.Err
			}
		}
		return fmt.Errorf("no label has the verb %q, only %q%s", verb, known, suggest.Hint(verb, known))
	}
	if syntax.Normal(t.Verb) == syntax.Normal(t.Against) {
		return errors.New("a verb cannot be told from itself; give --against another")
	}
	return nil
}
