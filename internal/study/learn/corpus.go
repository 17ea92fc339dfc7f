package learn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/movie"
)

// Read observes movies that need no labels.
func (t Task) Read(ctx context.Context, c perceiver.Corpus) ([]*Clip, error) {
	return perceiver.Digest(ctx, c, func(in *batch.Input, result *perceiver.Result) (*Clip, error) {
		return t.record(in.Name, predicates.New(result.Observed), result.Objects), nil
	})
}

// ReadLabelled observes labelled movies, and keeps those whose labels say where the task's verb applies, even if that is nowhere.
func (t Task) ReadLabelled(ctx context.Context, c perceiver.Corpus, judge *score.Judge) ([]*Clip, error) {
	if err := t.checkLabels(ctx, judge, c.Files, c.Jobs); err != nil {
		return nil, err
	}
	c.Rate = func(file clips.File) float64 {
		fps, _ := judge.Expect(file)
		return fps
	}
	all, err := perceiver.Digest(ctx, c, func(in *batch.Input, result *perceiver.Result) (*Clip, error) {
		s := judge.Score(in.File, result, func() (*movie.Movie, error) { return result.Film, nil })
		switch {
		case s.Err != nil:
			return nil, s.Err
		case !judges(s.Labels, t.Verb) && (t.Against == "" || len(eventsOf(s.Labels, t.Against)) == 0):
			return nil, nil
		case s.Labels.Frames != result.Frames:
			return nil, fmt.Errorf("%s: the labels are for %d frames, and the movie has %d", s.LabelsPath, s.Labels.Frames, result.Frames)
		}
		in.Warnings = append(in.Warnings, s.Warnings...)
		clip := t.record(in.Name, predicates.New(result.Observed), result.Objects)
		t.label(clip, s.Labels)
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
