package text

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/internal/report/table"
	"github.com/abigail/abigail/internal/study/score"
)

// Evaluation prints the long lists first, so that the scores are what stays on the screen.
// It leaves most errors of w, which is buffered, to whoever flushes it.
func Evaluation(w io.Writer, r *score.Report) error {
	if r.Disagreements() > 0 || r.Failures > 0 {
		fmt.Fprintln(w, "Disagreements")
		if err := r.EachClip(func(c score.Clip) error { return writeDisagreements(w, c) }); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	if slices.ContainsFunc(r.Sensitivity, func(v score.VariationRow) bool { return v.Clips > 0 }) {
		fmt.Fprintln(w, "Changes under other settings")
		if err := r.EachClip(func(c score.Clip) error { return writeChanges(w, c) }); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	interval := fmt.Sprintf("%.0f%% interval", 100*r.Bootstrap.Level)
	names := score.Shown(r, score.SummaryNames())
	table.WriteAll(w, [][][]string{
		table.Of(r.Sensitivity, []string{"variation", "movies changed", "events", "frames of support"}, func(v score.VariationRow) []string {
			return append([]string{v.Variation}, table.Cells(v.Clips, v.Events, v.SupportFrames)...)
		}),
		table.Of(r.Tags, append([]string{"tag", "movies"}, names...), func(t score.TagRow) []string {
			return append([]string{t.Tag, fmt.Sprint(t.Movies)}, table.Cells(score.Shown(r, t.List())...)...)
		}),
		confusionTable(r),
		table.Of(r.Timing, []string{"timing error (ms)", "matches", "mean (+ is late)", "mean size", "median size", "largest"}, func(t score.Timing) []string {
			return append([]string{t.Verb, fmt.Sprint(t.Matches), fmt.Sprintf("%+.1f", t.Mean), fmt.Sprintf("%.1f", t.MeanSize)}, table.Cells(t.MedianSize, t.MaxSize)...)
		}),
		scoreTable("verb", interval, r.Verbs),
		scoreTable("relation (frames)", interval, r.Relations),
		table.Of(r.Kinds, []string{"kind of support (frames)", "hit", "missed", "recall", interval}, func(k score.KindRow) []string {
			return []string{k.Name, fmt.Sprint(k.Hit), fmt.Sprint(k.Missed), k.Recall.String(), k.RecallInterval.String()}
		}),
		{
			append([]string{"summary"}, names...),
			append([]string{"score"}, table.Cells(score.Shown(r, r.Summary.List())...)...),
			append([]string{interval}, table.Cells(score.Shown(r, r.SummaryIntervals.List())...)...),
		},
	})
	corrected := ""
	if r.Corrected > 0 {
		corrected = fmt.Sprintf(" (%d with corrections)", r.Corrected)
	}
	_, err := fmt.Fprintf(w, "movies: %d%s, failed: %d, disagreements: %d, mean F1 of the verbs: %s\n", r.Movies, corrected, r.Failures, r.Disagreements(), r.MeanVerbF1)
	return err
}

func writeDisagreements(w io.Writer, c score.Clip) error {
	var out strings.Builder
	if c.Failure != "" {
		fmt.Fprintf(&out, "%s: failed: %s\n", c.Name, c.Failure)
	}
	for _, d := range c.Disagreements {
		frames := fmt.Sprint("frame ", d.Frame)
		if d.Verb == "" && d.Len() > 1 {
			frames = fmt.Sprintf("frames %d..%d", d.Start, d.End)
		}
		fmt.Fprintf(&out, "%s  %s s  %s  %s\n", c.Name, timebase.Seconds(c.Millis(d.Frame)), frames, d)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func writeChanges(w io.Writer, c score.Clip) error {
	var out strings.Builder
	for _, v := range c.Sensitivity {
		if v.Failure != "" {
			fmt.Fprintf(&out, "%s  %s: failed: %s\n", c.Name, v.Title(), v.Failure)
		}
		for _, change := range v.Changes {
			fmt.Fprintf(&out, "%s  %s: frames %d..%d  %s\n", c.Name, v.Title(), change.Start, change.End, change)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func scoreTable(title, interval string, rows []score.Row) [][]string {
	return table.Of(rows, []string{title, "hit", "missed", "false", "precision", "recall", "F1", interval}, func(r score.Row) []string {
		cells := append([]string{r.Name}, table.Cells(r.Hit, r.Missed, r.False)...)
		return append(append(cells, table.Cells(r.Precision, r.Recall, r.F1)...), r.F1Interval.String())
	})
}

func confusionTable(r *score.Report) [][]string {
	counts := map[[2]string]int{}
	for _, c := range r.Confusion {
		counts[[2]string{c.Labelled, c.Found}] = c.Count
	}
	return table.Cross(`confusion: labelled \ found`, r.ConfusionNames(), counts)
}
