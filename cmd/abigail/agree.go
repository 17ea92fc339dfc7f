package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/agreement"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/spf13/cobra"
)

func init() { commands = append(commands, newAgreeCommand) }

type agreeRun struct {
	*perceptionFlags
	coder   *coderFlags
	format  *choice
	jobs    *jobsFlag
	out     string
	overlap float64
	tiers   [2][]string
}

func newAgreeCommand() *cobra.Command {
	run := &agreeRun{}
	command := &cobra.Command{
		Use:   "agree A B",
		Short: "Measure the agreement between two coders, or a coder and the tool",
		Long: `Measure the agreement between two coders, or a coder and the tool, by a modified kappa.

A and B are each an ELAN file, a table from ELAN or BORIS, a Praat TextGrid or a labels file; a movie
or a saved analysis, which stands for the tool; or a folder of these, paired by name.`,
		Example: `  abigail agree coder-1/clip.eaf coder-2/clip.TextGrid
  abigail agree coder-1 clips --map map.json`,
		Args: cobra.ExactArgs(2),
		RunE: run.agree,
	}
	run.perceptionFlags, run.coder, run.format, run.jobs = addPerceptionFlags(command), addCoderFlags(command), addFormat(command), addJobsFlag(command)
	command.Flags().StringVar(&run.out, "out", "", "write the report to this `file`")
	command.Flags().Float64Var(&run.overlap, "overlap", 0.6, "link two annotations if they overlap by this `share` of the longer")
	command.Flags().StringArrayVar(&run.tiers[0], "tier-a", nil, "like --tier, for A alone (`name`)")
	command.Flags().StringArrayVar(&run.tiers[1], "tier-b", nil, "like --tier, for B alone (`name`)")
	return command
}

func (r *agreeRun) agree(command *cobra.Command, paths []string) error {
	if !(r.overlap > 0 && r.overlap <= 1) {
		return usagef("--overlap is a share above 0 and at most 1, such as 0.6")
	}
	options, err := r.options()
	if err != nil {
		return err
	}
	scheme, err := r.coder.scheme(options.Lexicon)
	if err != nil {
		return err
	}
	if options.Verbs != nil {
		scheme.Mapping.Verbs = options.Verbs
	}
	loader := &agreement.Loader{Perceiver: &perceiver.Perceiver{Overrides: r.overrides(), Options: options, Saved: true}, Stdin: command.InOrStdin()}
	for i, path := range paths {
		scheme.Tiers = slices.Concat(r.coder.tiers, r.tiers[i])
		if loader.Sides[i], err = agreement.OpenSide(path, scheme); err != nil {
			return err
		}
		warnOfStale(command, loader.Sides[i].Paths())
	}
	if err := spareInputs(r.out, slices.Concat(loader.Sides[0].Paths(), loader.Sides[1].Paths(), r.lexicons, []string{r.coder.mapping})...); err != nil {
		return err
	}
	clips, alone := loader.Clips()
	if len(clips) == 0 {
		return fmt.Errorf("%s and %s have no clip in common; files are paired by their names", paths[0], paths[1])
	}
	if len(alone) > 0 {
		const shown = 5
		warn(command, fmt.Sprintf("clips that only one side has were passed over: %d, such as %s", len(alone), strings.Join(alone[:min(len(alone), shown)], ", ")))
	}
	pairs, failure := r.load(command, loader, clips)
	if len(pairs) == 0 {
		return failure
	}
	report, err := agreement.Compare(pairs, agreement.Options{Overlap: r.overlap, IgnoreRoles: r.coder.ignoreRoles, Mapping: scheme.Mapping})
	if err != nil {
		return err
	}
	if report.Unequal != nil {
		warn(command, report.Unequal.String())
	}
	err = writeOut(command, r.out, func(w io.Writer) error {
		if r.format.value == "json" {
			return jsonrows.Write(w, report)
		}
		return text.Agreement(w, report)
	})
	if err != nil {
		return err
	}
	return failure
}

// load returns the clips that could be read, and errReported if some could not.
func (r *agreeRun) load(command *cobra.Command, loader *agreement.Loader, clips []string) (pairs []agreement.Pair, failure error) {
	type loaded struct {
		pair     agreement.Pair
		warnings []string
		err      error
	}
	err := batch.Each(command.Context(), clips, r.jobs.count(), func(ctx context.Context, clip string) (l loaded) {
		l.pair, l.warnings, l.err = loader.Load(ctx, clip)
		return l
	}, func(_ string, l loaded) error {
		for _, warning := range slices.Compact(l.warnings) {
			warn(command, warning)
		}
		if l.err != nil {
			command.PrintErrln("abigail:", l.err)
			failure = errReported
		} else {
			pairs = append(pairs, l.pair)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return pairs, failure
}
