// Package demo holds the movie of figure 1 in Siskind's paper, and reports on it.
package demo

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

var (
	//go:embed paper.json.gz
	paperMovie []byte
	//go:embed paper.ev
	paperFormulas string
)

// Write perceives the movie, and prints its events and the matches of the paper's own formulas.
func Write(ctx context.Context, w io.Writer) error {
	m, _, err := movie.Read(bytes.NewReader(paperMovie), "paper.json.gz", movie.Overrides{})
	if err != nil {
		return err
	}
	observation, err := pipeline.Observe(ctx, m, pipeline.Options{})
	if err != nil {
		return err
	}
	lexicon, err := pipeline.Lexicon(events.File{Name: "paper.ev", Text: paperFormulas})
	if err != nil {
		return err
	}
	analysis, err := pipeline.Match(observation, pipeline.Options{Lexicon: lexicon})
	if err != nil {
		return err
	}
	ours, papers := *analysis, ""
	ours.Events = nil
	for _, event := range analysis.Events {
		if event.Verb == strings.ToUpper(event.Verb) {
			papers += paperNotation(event)
		} else {
			ours.Events = append(ours.Events, event)
		}
	}
	fmt.Fprintf(w, "A man takes a ball from a table, bounces it and puts it back: %d frames of %d bare segments.\n\n", len(m.Frames), len(m.Frames[0]))
	if err := text.Events(w, &ours, false, lexicon); err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "\n%s\nTheir matches, as [frames in which one can start, frames in which it can end]:\n\n%s", paperFormulas, papers)
	return err
}

// paperNotation writes an event as the paper does, such as [6:12,13:15] (THROW [JOHN] [BALL]).
func paperNotation(event timeline.Event) string {
	frames := func(r [2]int) string {
		if r[0] == r[1] {
			return fmt.Sprint(r[0])
		}
		return fmt.Sprintf("%d:%d", r[0], r[1])
	}
	line := fmt.Sprintf("[%s,%s] (%s", frames(event.Interval.Start), frames(event.Interval.End), event.Verb)
	for _, role := range event.Roles {
		line += " [" + strings.ToUpper(role.Object) + "]"
	}
	return line + ")\n"
}
