// Package perceiver takes each input of a batch, a movie or a saved analysis, to its result.
package perceiver

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/features"
	"github.com/abigail/abigail/internal/study/sensitivity"
	"github.com/abigail/abigail/internal/trace"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Perceiver holds the settings of a batch. It is safe for concurrent use.
type Perceiver struct {
	Overrides movie.Overrides
	// Rate is that of a folder of pictures for which neither the overrides nor its corrections give one.
	Rate float64
	// Options must have a Lexicon.
	Options pipeline.Options
	// Sensitivity, Verdicts and Features ask for those parts of a [Result].
	Sensitivity, Verdicts, Features bool
	// Saved takes a saved analysis as it is, where otherwise only a movie will do.
	Saved bool
}

// Result is an analysis, and what was asked for beside it.
type Result struct {
	*timeline.Analysis
	Sensitivity []sensitivity.Variation `json:"sensitivity,omitempty"`
	Verdicts    []events.Verdict        `json:"verdicts,omitempty"`
	// Features has the cells of [features.Of] for each event.
	Features [][]string `json:"features,omitempty"`
	// Film and Observed are the movie and what was seen in it, where it has just been perceived.
	Film     *movie.Movie             `json:"-"`
	Observed *observation.Observation `json:"-"`
}

// Write writes the result as an analysis file.
func (r *Result) Write(w io.Writer) error {
	a := *r.Analysis
	a.Verbs, a.Objects, a.Events = jsonrows.List(a.Verbs), jsonrows.List(a.Objects), jsonrows.List(a.Events)
	a.Relations, a.Unknown = jsonrows.List(a.Relations), jsonrows.List(a.Unknown)
	return jsonrows.Write(w, Result{Analysis: &a, Sensitivity: r.Sensitivity, Verdicts: r.Verdicts, Features: r.Features})
}

// Encode returns what [Result.Write] writes.
func (r *Result) Encode() ([]byte, error) {
	var out bytes.Buffer
	err := r.Write(&out)
	return out.Bytes(), err
}

// Perceive reads the input and perceives it. Errors begin with the input's path.
func (p *Perceiver) Perceive(ctx context.Context, in *batch.Input) (*Result, error) {
	head, _ := in.Peek(in.Size()) // a failure shows again when the file is read
	if p.Saved && holdsZippedAnalysis(head) {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", in.Path, err)
		}
		return p.readSaved(in, unzipped)
	}
	if clips.KindOfData(head) == clips.Analysis {
		if !p.Saved {
			return nil, fmt.Errorf("%s: this is an analysis, not a movie", in.Path)
		}
		return p.readSaved(in, in)
	}
	m, warnings, err := p.load(ctx, in)
	for _, warning := range warnings {
		in.Warnings = append(in.Warnings, warning.String())
	}
	if err != nil {
		return nil, err
	}
	result, err := p.perceive(ctx, in, m)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Path, err)
	}
	return result, nil
}

func (p *Perceiver) load(ctx context.Context, in *batch.Input) (*movie.Movie, []movie.Warning, error) {
	return in.Corrections.Load(ctx, p.Overrides, func(o movie.Overrides) (*movie.Movie, []movie.Warning, error) {
		if in.Footage {
			o.FPS = cmp.Or(o.FPS, p.Rate)
			return trace.Loader{Overrides: o}.Load(ctx, in.Path)
		}
		return trace.Loader{Overrides: o}.Read(ctx, in, in.Path)
	})
}

// Encode is [Perceiver.Perceive] with the result written as an analysis file.
func (p *Perceiver) Encode(ctx context.Context, in *batch.Input) ([]byte, error) {
	result, err := p.Perceive(ctx, in)
	if err != nil {
		return nil, err
	}
	return result.Encode()
}

func (p *Perceiver) perceive(ctx context.Context, in *batch.Input, m *movie.Movie) (*Result, error) {
	observed, err := pipeline.Observe(ctx, m, p.Options)
	if err != nil {
		return nil, err
	}
	for _, text := range observed.Warnings() {
		in.Warnings = append(in.Warnings, movie.Warning{File: in.Path, Message: text}.String())
	}
	result := &Result{Film: m, Observed: observed}
	if result.Analysis, err = pipeline.Match(observed, p.Options); err != nil {
		return nil, err
	}
	source := sync.OnceValue(func() events.Source { return predicates.New(observed) })
	if p.Verdicts {
		if result.Verdicts, err = p.Options.Lexicon.Verdicts(source(), p.Options.Verbs); err != nil {
			return nil, err
		}
	}
	if p.Features {
		result.Features = features.Of(source(), result.Objects, result.Events)
	}
	if p.Sensitivity {
		result.Sensitivity = sensitivity.Vary(result.Analysis, func(setting sensitivity.Setting, value float64) (*timeline.Analysis, error) {
			varied, options := *m, p.Options
			options.Models = false
			if setting == sensitivity.Tolerance {
				varied.Tolerance = value
			} else {
				options.Friction = &value
			}
			return pipeline.Perceive(ctx, &varied, options)
		})
	}
	return result, ctx.Err()
}
