package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/sim/plots"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/timeline"
	"github.com/spf13/cobra"
)

// corpusMaxCount keeps the numbers in the names of clips to five digits.
const corpusMaxCount = 99_999

type corpusMakeFlags struct {
	options          plots.Options
	count            int
	out, storyboards string
	jobs             *jobsFlag
	format           *choice
}

func newCorpusCommand() *cobra.Command {
	var f corpusMakeFlags
	const example = "  abigail corpus make --seed 1 --count 60 --out made\n  abigail corpus make --count 20 --noise 0.002 --missing 0.01 --out noisy"
	maker := &cobra.Command{
		Use:   "make --out FOLDER",
		Short: "Make a random labelled corpus",
		Long: "Make simulates clips with varied plots, agents, shapes and layouts, near misses among them, and labels\n" +
			"each from the simulator's own state. The same seed gives the same bytes.",
		Example: example,
		Args:    cobra.NoArgs,
		RunE:    f.run,
	}
	flags := maker.Flags()
	flags.Uint64Var(&f.options.Seed, "seed", 1, "the `number` from which all choices follow")
	flags.IntVar(&f.count, "count", 60, "how many clips to make")
	flags.StringVar(&f.out, "out", "", "write the movies and labels into this `folder`")
	flags.Float64Var(&f.options.FPS, "fps", 30, "frames a second, from 10 to 240")
	flags.Float64Var(&f.options.Jitter, "noise", 0, "add jitter of this standard deviation, in `metres`, to each coordinate")
	flags.Float64Var(&f.options.Missing, "missing", 0, "the `chance` that a segment goes unseen in a frame")
	flags.StringVar(&f.storyboards, "storyboards", "", "also write each clip's storyboard into this `folder`")
	f.jobs, f.format = addJobsFlag(maker), addFormat(maker)

	command := &cobra.Command{Use: "corpus", Short: "Make labelled corpora", Example: example, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usagef("say what to do: abigail corpus make") }}
	command.AddCommand(maker)
	return command
}

func (f *corpusMakeFlags) check() error {
	switch o := f.options; {
	case f.out == "" || f.out == "-":
		return usagef("give --out FOLDER")
	case f.count < 1 || f.count > corpusMaxCount:
		return usagef("--count must be from 1 to %d", corpusMaxCount)
	case !(o.FPS >= 10 && o.FPS <= 240):
		return usagef("--fps must be from 10 to 240")
	case !(o.Jitter >= 0 && o.Jitter <= 0.1):
		return usagef("--noise is in metres, and must be from 0 to 0.1; a good tracker has about 0.002")
	case !(o.Missing >= 0 && o.Missing <= 0.9):
		return usagef("--missing must be from 0 to 0.9")
	case f.storyboards != "" && filepath.Clean(f.storyboards) == filepath.Clean(f.out):
		return usagef("--storyboards needs a folder of its own, or they would be taken for movies")
	}
	return nil
}

// corpusSummary counts what was made.
type corpusSummary struct {
	Clips  int            `json:"clips"`
	Frames int            `json:"frames"`
	Events map[string]int `json:"events"`
}

type corpusOutcome struct {
	labels *timeline.Labels
	err    error
}

func (f *corpusMakeFlags) run(command *cobra.Command, _ []string) error {
	if err := f.check(); err != nil {
		return err
	}
	release, err := lockClips(command, f.out)
	if err != nil {
		return err
	}
	defer release()
	if err := f.checkOutputs(); err != nil {
		return err
	}
	others := map[string]bool{}     // labels that were in the folder, and are not of this corpus
	entries, _ := os.ReadDir(f.out) // if it cannot be read, writing will say why
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ".labels.json"); ok {
			others[name] = true
		}
	}
	indices := make([]int, f.count)
	for i := range indices {
		indices[i] = i
	}
	summary := corpusSummary{Clips: f.count, Events: map[string]int{}}
	err = batch.Each(command.Context(), indices, f.jobs.count(), f.make, func(_ int, o corpusOutcome) error {
		if o.err == nil {
			delete(others, o.labels.Movie)
			summary.Frames += o.labels.Frames
			for _, event := range o.labels.Events {
				summary.Events[event.Verb]++
			}
		}
		return o.err
	})
	if err != nil {
		return err
	}
	if len(others) > 0 {
		warn(command, fmt.Sprintf("%s also holds %d other labelled clips, such as %s, which would be scored with these",
			f.out, len(others), slices.Min(slices.Collect(maps.Keys(others)))))
	}
	return writeOut(command, "", func(w io.Writer) error { return f.report(w, summary) })
}

// checkOutputs refuses, before any clip is made, a corpus that would replace somebody's work.
func (f *corpusMakeFlags) checkOutputs() error {
	for index := range f.count {
		name := f.options.Name(index) + ".json"
		paths := []string{filepath.Join(f.out, name), simulateLabelsPath(filepath.Join(f.out, name))}
		if f.storyboards != "" {
			paths = append(paths, filepath.Join(f.storyboards, name))
		}
		if err := checkOutputs(nil, paths...); err != nil {
			return err
		}
	}
	return nil
}

func (f *corpusMakeFlags) make(ctx context.Context, index int) corpusOutcome {
	clip, board, err := plots.Make(ctx, f.options, index)
	if err != nil {
		return corpusOutcome{err: err}
	}
	err = simulateSave(filepath.Join(f.out, board.Name+".json"), clip)
	if err == nil && f.storyboards != "" {
		err = atomicfile.Write(filepath.Join(f.storyboards, board.Name+".json"), func(w io.Writer) error { return writeJSON(w, board) })
	}
	return corpusOutcome{clip.Labels, err}
}

func (f *corpusMakeFlags) report(w io.Writer, summary corpusSummary) error {
	if f.format.value == "json" {
		return writeJSON(w, summary)
	}
	fmt.Fprintf(w, "%s: %d clips, %d frames\n", f.out, summary.Clips, summary.Frames)
	for _, verb := range truth.Verbs() {
		fmt.Fprintf(w, "%-9s %5d\n", verb, summary.Events[verb])
	}
	return nil
}
