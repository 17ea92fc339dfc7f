package main

import (
	"cmp"
	"io"
	"slices"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/agreement"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/spf13/cobra"
)

type agreeRun struct {
	*perceptionFlags
	coder   *annotation.Reading
	format  *choice
	jobs    *jobsFlag
	out     string
	overlap float64
	tiers   [2][]string
}

func newAgreeCommand() *cobra.Command {
	run := &agreeRun{}
	command := &cobra.Command{
		Use:   "agree A B [C...]",
		Short: "Measure the agreement between coders, or coders and the tool",
		Long: `Measure the agreement between two coders, or a coder and the tool, by a modified kappa.
Of more than two, every pair is measured, and all together by Fleiss' kappa and Krippendorff's alpha.

Each is an ELAN file, a table from ELAN or BORIS, a Praat TextGrid or a labels file; a movie
or a saved analysis, which stands for the tool; or a folder of these, paired by name.`,
		Example: `  abigail agree coder-1/clip.eaf coder-2/clip.TextGrid
  abigail agree coder-1 clips --map map.json
  abigail agree coder-1 coder-2 coder-3`,
		Args: cobra.MinimumNArgs(2),
		RunE: run.agree,
	}
	run.perceptionFlags = addPerceptionFlags(command)
	run.coder = addCoderFlags(command)
	run.format = addFormat(command)
	run.jobs = addJobsFlag(command)
	command.Flags().StringVar(&run.out, "out", "", "write the report to this `file`")
	command.Flags().Float64Var(&run.overlap, "overlap", 0.6, "link two annotations if they overlap by this `share` of the longer")
	command.Flags().StringArrayVar(&run.tiers[0], "tier-a", nil, "like --tier, for A alone (`name`)")
	command.Flags().StringArrayVar(&run.tiers[1], "tier-b", nil, "like --tier, for B alone (`name`)")
	return command
}

func (r *agreeRun) agree(command *cobra.Command, paths []string) error {
	if !(r.overlap > 0 && r.overlap <= 1) {
		return usage.Errorf("--overlap is a share above 0 and at most 1, such as 0.6")
	}
	options, err := r.options()
	if err != nil {
		return err
	}
	scheme, err := r.coder.Scheme(options.Lexicon)
	if err != nil {
		return err
	}
	if options.Verbs != nil {
		scheme.Mapping.Verbs = options.Verbs
	}
	loader := &agreement.Loader{Perceiver: &perceiver.Perceiver{Overrides: r.overrides(), Options: options, Saved: true}, Stdin: command.InOrStdin()}
	inputs := append(slices.Clone(r.lexicons), r.coder.MappingPath)
	for i, path := range paths {
		scheme.Tiers = r.coder.Tiers
		if i < len(r.tiers) {
			scheme.Tiers = slices.Concat(r.coder.Tiers, r.tiers[i])
		}
		side, err := agreement.OpenSide(path, scheme)
		if err != nil {
			return err
		}
		warnOfStale(side.Paths())
		loader.Sides = append(loader.Sides, side)
		inputs = append(inputs, side.Paths()...)
	}
	if err := output.Spare(r.out, inputs...); err != nil {
		return err
	}
	var failure error
	loaded, err := loader.LoadAll(command.Context(), r.jobs.count(), console.Warn, func(err error) {
		console.Complain(err)
		failure = errReported
	})
	if err != nil || len(loaded) == 0 {
		return cmp.Or(err, failure)
	}
	write := r.writePair
	if len(paths) > 2 {
		write = r.writePanel
	}
	return cmp.Or(write(paths, loaded, agreement.Options{Overlap: r.overlap, IgnoreRoles: r.coder.IgnoreRoles, Mapping: scheme.Mapping}), failure)
}

func (r *agreeRun) writePair(_ []string, clips []agreement.Clip, options agreement.Options) error {
	report, err := agreement.Compare(agreement.Pairs(clips, 0, 1), options)
	if err != nil {
		return err
	}
	if report.Unequal != nil {
		console.Warn(report.Unequal.String())
	}
	return output.Write(r.out, func(w io.Writer) error {
		if r.format.value == "json" {
			return jsonrows.Write(w, report)
		}
		return text.Agreement(w, report)
	})
}

func (r *agreeRun) writePanel(coders []string, clips []agreement.Clip, options agreement.Options) error {
	report, err := agreement.ComparePanel(coders, clips, options)
	if err != nil {
		return err
	}
	for _, warning := range report.Warnings() {
		console.Warn(warning)
	}
	return writeResult(r.format, r.out, report, func(w io.Writer) error { return text.Panel(w, report) })
}
