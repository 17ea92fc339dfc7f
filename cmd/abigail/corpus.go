package main

import (
	"io"
	"path/filepath"

	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/study/stimuli"
	"github.com/spf13/cobra"
)

// corpusMaxCount keeps the numbers in the names of clips to five digits.
const corpusMaxCount = 99_999

type corpusMakeFlags struct {
	stimuli.Corpus
	jobs   *jobsFlag
	format *choice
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
	flags.Uint64Var(&f.Options.Seed, "seed", 1, "the `number` from which all choices follow")
	flags.IntVar(&f.Count, "count", 60, "how many clips to make")
	flags.StringVar(&f.Out, "out", "", "write the movies and labels into this `folder`")
	flags.Float64Var(&f.Options.FPS, "fps", 30, "frames a second, from 10 to 240")
	flags.Float64Var(&f.Options.Jitter, "noise", 0, "add jitter of this standard deviation, in `metres`, to each coordinate")
	flags.Float64Var(&f.Options.Missing, "missing", 0, "the `chance` that a segment goes unseen in a frame")
	flags.StringVar(&f.Storyboards, "storyboards", "", "also write each clip's storyboard into this `folder`")
	f.jobs, f.format = addJobsFlag(maker), addFormat(maker)

	command := &cobra.Command{Use: "corpus", Short: "Make labelled corpora", Example: example, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return usage.Errorf("say what to do: abigail corpus make") }}
	command.AddCommand(maker)
	return command
}

func (f *corpusMakeFlags) check() error {
	switch o := f.Options; {
	case f.Out == "" || f.Out == "-":
		return usage.Errorf("give --out FOLDER")
	case f.Count < 1 || f.Count > corpusMaxCount:
		return usage.Errorf("--count must be from 1 to %d", corpusMaxCount)
	case !(o.FPS >= 10 && o.FPS <= 240):
		return usage.Errorf("--fps must be from 10 to 240")
	case !(o.Jitter >= 0 && o.Jitter <= 0.1):
		return usage.Errorf("--noise is in metres, and must be from 0 to 0.1; a good tracker has about 0.002")
	case !(o.Missing >= 0 && o.Missing <= 0.9):
		return usage.Errorf("--missing must be from 0 to 0.9")
	case f.Storyboards != "" && filepath.Clean(f.Storyboards) == filepath.Clean(f.Out):
		return usage.Errorf("--storyboards needs a folder of its own, or they would be taken for movies")
	}
	return nil
}

func (f *corpusMakeFlags) run(command *cobra.Command, _ []string) error {
	if err := f.check(); err != nil {
		return err
	}
	f.Jobs = f.jobs.count()
	summary, err := f.Make(command.Context())
	if err != nil {
		return err
	}
	return writeResult(f.format, "", summary, func(w io.Writer) error { return summary.WriteText(w, f.Out) })
}
