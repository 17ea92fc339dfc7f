package main

import (
	"cmp"
	"os"
	"slices"

	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/thesis"
	"github.com/abigail/abigail/internal/study/stimuli"
	"github.com/spf13/cobra"
)

type simulateFlags struct {
	request  stimuli.Request
	examples *exampleFlags
	jobs     *jobsFlag
}

func newSimulateCommand() *cobra.Command {
	var f simulateFlags
	command := &cobra.Command{
		Use:   "simulate STORYBOARD.json|FOLDER",
		Short: "Make a labelled movie from a storyboard",
		Long: "Simulate plays a storyboard: agents take their steps, and physics moves what they let go.\n" +
			"It writes MOVIE.json and, beside it, MOVIE.labels.json. A table of conditions gives one clip for each row,\n" +
			"and a folder gives the clips of every storyboard in it.",
		Example: "  abigail simulate --example pass --out pass.json\n" +
			"  abigail simulate --example lift --save .\n" +
			"  abigail simulate lift.json --out clips\n" +
			"  abigail simulate --example placement --out kit\n" +
			"  abigail simulate boards --out clips --picture trouble.png\n" +
			"  abigail simulate --example cannon --out cannon.json --log cannon-log.json",
		Args: cobra.MaximumNArgs(1),
		RunE: f.run,
	}
	command.Flags().StringVar(&f.request.Out, "out", "", "write the movie to this .json or .json.gz `path`, or else into this folder (default: standard output, without labels)")
	command.Flags().StringVar(&f.request.Log, "log", "", "write the simulator's events and energy balance to this JSON `file`")
	command.Flags().StringVar(&f.request.Conditions, "conditions", "", "take the table of conditions from this CSV `file`")
	command.Flags().StringVar(&f.request.Picture, "picture", "", "if a storyboard cannot be played, draw that moment in this .svg or .png `file`")
	f.examples = addExampleFlags(command, storyboard.Examples(), thesis.Names()...)
	f.jobs = addJobsFlag(command)
	return command
}

func (f *simulateFlags) run(command *cobra.Command, args []string) error {
	if (len(args) == 1) == (f.examples.name != "") {
		return usage.Errorf("give either a storyboard file, a folder or --example")
	}
	if err := cmp.Or(f.examples.check(), output.CheckPictureName(f.request.Picture)); err != nil {
		return err
	}
	f.request.Jobs, f.request.Stdin = f.jobs.count(), command.InOrStdin()
	if model := f.examples.name; slices.Contains(thesis.Names(), model) {
		if f.examples.save != "" || f.request.Conditions != "" {
			return usage.Errorf("%s is a built-in model and has no storyboard, so it takes neither --save nor --conditions", model)
		}
		return f.request.PlayModel(command.Context(), model)
	}
	if len(args) == 1 {
		if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
			return f.request.PlayFolder(command.Context(), args[0])
		}
	}
	file, err := f.examples.read(command, args)
	if err != nil {
		return err
	}
	if f.examples.save != "" {
		return f.examples.saveFiles(file)
	}
	return f.request.Play(command.Context(), file, args)
}
