package learn

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/trace"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Reader says how the movies of a corpus are read and observed.
type Reader struct {
	Overrides movie.Overrides
	Options   observation.Options
	Jobs      int
	// Warn is told, in the order of the clips, what is doubtful about each.
	Warn func(message string)
}

type labelled struct {
	corpus.Clip
	labels *timeline.Labels
}

// Read observes the movies under the paths whose labels judge the task's verb. Any file that cannot be read is an error,
// since a definition learned from part of a corpus would pass for one learned from all.
func (r Reader) Read(ctx context.Context, task Task, paths ...string) ([]*Clip, error) {
	chosen, err := r.choose(task.Verb, paths)
	if err != nil {
		return nil, err
	}
	type outcome struct {
		clip     *Clip
		warnings []movie.Warning
		err      error
	}
	var clips []*Clip
	err = batch.Each(ctx, chosen, r.Jobs, func(ctx context.Context, l labelled) (o outcome) {
		var m *movie.Movie
		if m, o.warnings, o.err = (trace.Loader{Overrides: r.Overrides}).Load(ctx, l.Movie); o.err == nil {
			o.clip, o.err = r.observe(ctx, task, l, m)
		}
		return o
	}, func(_ labelled, o outcome) error {
		for _, warning := range o.warnings {
			r.Warn(warning.String())
		}
		clips = append(clips, o.clip)
		return o.err
	})
	return clips, err
}

func (r Reader) observe(ctx context.Context, task Task, l labelled, m *movie.Movie) (*Clip, error) {
	if l.labels = l.labels.For(m.FPS, len(m.Frames)); l.labels.Frames != len(m.Frames) {
		return nil, fmt.Errorf("%s: the labels are for %d frames, and the movie has %d", l.Labels, l.labels.Frames, len(m.Frames))
	}
	o, err := observation.Observe(ctx, m, r.Options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.Movie, err)
	}
	return task.Record(l.Name, predicates.New(o), o.Objects(), corpus.Locate(l.labels, m, o.Objects())), nil
}

// choose reads all labels, so that a wrong name for the verb is found before any movie is observed.
func (r Reader) choose(verb string, paths []string) (chosen []labelled, err error) {
	clips, err := corpus.Find(paths...)
	if err != nil {
		return nil, err
	}
	verbs, examples, unlabelled := map[string]bool{}, 0, 0
	for _, clip := range clips {
		if clip.Labels == "" {
			unlabelled++
			continue
		}
		labels, err := timeline.ReadLabels(clip.Labels)
		if err != nil {
			return nil, err
		}
		for _, warning := range labels.Warnings {
			r.Warn(clip.Labels + ": " + warning)
		}
		for _, e := range labels.Events {
			verbs[e.Verb] = true
		}
		if examples += len(eventsOf(labels, verb)); judges(labels, verb) {
			chosen = append(chosen, labelled{clip, labels})
		}
	}
	known := slices.Sorted(maps.Keys(verbs))
	switch {
	case unlabelled == len(clips):
		return nil, errors.New(strings.Join(paths, ", ") + ": no movie has labels; put NAME.labels.json beside each NAME.json")
	case examples == 0:
		return nil, fmt.Errorf("%s: no label has the verb %q, only %q%s", strings.Join(paths, ", "), verb, known, suggest.Hint(verb, known))
	case unlabelled > 0:
		r.Warn(fmt.Sprintf("left out for having no labels: %d of %d movies", unlabelled, len(clips)))
	}
	return chosen, nil
}
