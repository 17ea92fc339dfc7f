package process

import (
	"context"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Result is an analysis whose verbs may speak of processes, with the history behind it.
type Result struct {
	*timeline.Analysis
	*History
}

// Lexicon returns the built-in verbs and those of the files, which may use the domain's predicates.
// It fails if a movie cannot answer the domain's preconditions.
func (d *Domain) Lexicon(files ...events.File) (*events.Lexicon, error) {
	if err := d.Check(predicates.Signatures()); err != nil {
		return nil, err
	}
	return events.Parse(slices.Concat(d.Signatures(), predicates.Signatures()), slices.Concat(events.Builtin(), files)...)
}

// Perceive observes a movie, runs the domain beside it and names the events. The options' lexicon is one from [Domain.Lexicon].
func (d *Domain) Perceive(ctx context.Context, m *movie.Movie, options pipeline.Options, until float64) (*Result, error) {
	observed, err := pipeline.Observe(ctx, m, options)
	if err != nil {
		return nil, err
	}
	history, err := d.Watch(ctx, World{predicates.New(observed), predicates.Signatures(), observed.Objects()}, until)
	if err != nil {
		return nil, err
	}
	// Matching no definitions gives all of an analysis but its events.
	nothing, err := events.Parse(nil)
	if err != nil {
		return nil, err
	}
	analysis, err := pipeline.Match(observed, pipeline.Options{Lexicon: nothing})
	if err != nil {
		return nil, err
	}
	analysis.LexiconHash = options.Lexicon.Hash()
	if analysis.Verbs, err = options.Lexicon.Select(options.Verbs); err != nil {
		return nil, err
	}
	analysis.Events, err = options.Lexicon.Match(history.Source(), options.Verbs)
	return &Result{analysis, history}, err
}
