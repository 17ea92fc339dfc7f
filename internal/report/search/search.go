// Package search looks for a formula in many movies, and gathers its matches with their pictures.
package search

import (
	"context"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/query"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/internal/viewer/gallery"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Search says what to look for, and how.
type Search struct {
	// Formula is the text from which Query was parsed.
	Formula string
	Query   *query.Query
	// Pictures must be set if the result's page will be written.
	Pictures bool

	Overrides movie.Overrides
	Friction  *float64
	Jobs      int
	Stdin     io.Reader
}

// Result is what a search found.
type Result struct {
	Matches []query.Match
	page    gallery.Gallery
}

// Run searches the files. It reports those that cannot be read on the console, and leaves them out.
func (s Search) Run(ctx context.Context, files []clips.File) (*Result, error) {
	r := &Result{Matches: []query.Match{}, page: gallery.Gallery{Formula: s.Formula}}
	p := &perceiver.Perceiver{Overrides: s.Overrides, Options: pipeline.Options{Lexicon: s.Query.Lexicon, Verbs: []string{s.Query.Verb}, Friction: s.Friction}}
	var pageIsFull atomic.Bool
	// A movie's geometry is kept only while it may yet be drawn.
	keep := func(_ *batch.Input, seen *perceiver.Result) (viewer.Clip, error) {
		if s.Pictures && len(seen.Events) > 0 && !pageIsFull.Load() {
			return viewer.Seen(seen.Film, seen.Observed, seen.Analysis), nil
		}
		return viewer.Clip{Analysis: &timeline.Analysis{FPS: seen.FPS, Events: seen.Events, Corrections: seen.Corrections}}, nil
	}
	take := func(file clips.File, clip viewer.Clip) error {
		r.page.Clips++
		r.Matches = append(r.Matches, query.Matches(file.Name, clip.Analysis)...)
		if !s.Pictures {
			return nil
		}
		pageIsFull.Store(len(r.Matches) >= gallery.MostPictured)
		return r.page.Add(file.Name, clip)
	}
	return r, perceiver.Each(ctx, p, files, s.Jobs, s.Stdin, keep, take)
}

// Searched counts the movies that could be read.
func (r *Result) Searched() int { return r.page.Clips }

// WritePage writes the matches with their pictures as a web page.
func (r *Result) WritePage(path string) error {
	if len(r.Matches) > gallery.MostPictured {
		console.Warn(fmt.Sprintf("the page has pictures of the first %d matches, and lists the rest", gallery.MostPictured))
	}
	return output.WriteData(path, r.page.Write)
}
