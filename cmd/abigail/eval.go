package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/evaluation"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/viewer/labelled"
	"github.com/spf13/cobra"
)

type evalRun struct {
	*batchFlags
	coder              *annotation.Reading
	format             *choice
	out, labels, keep  string
	results, failUnder []string
	snap               bool
	bootstrap          score.Bootstrap
	pages              labelled.Pages
	naming             *namingFlags
}

func newEvalCommand() *cobra.Command {
	run := &evalRun{bootstrap: score.Bootstrap{Level: 0.95}}
	command := &cobra.Command{
		Use:   "eval CORPUS...",
		Short: "Score perception against labelled movies, or definitions against speakers' words",
		Long: `Score perception against labelled movies, and list every disagreement.

A movie's labels lie beside it, as NAME.labels.json, or as a coder's NAME.eaf, NAME.TextGrid
or tab-delimited NAME.txt. Movies without labels are passed over.

With --naming, say instead how well each definition predicts the share of speakers who used its word.`,
		Example: `  abigail eval corpus/data/clean
  abigail eval clips --labels coder-1 --map map.json
  abigail eval clips --results results --fail-under main=0.95
  abigail eval clips --naming answers.csv --lexicon rivals.ev`,
		Args: cobra.MinimumNArgs(1),
		RunE: run.eval,
	}
	run.batchFlags, run.coder, run.format = addBatchFlags(command), addCoderFlags(command), addFormat(command)
	flags := command.Flags()
	flags.StringVar(&run.pages.Folder, "html", "", "also write web pages into this `folder`: index.html, with each mistake linked to a player")
	flags.StringVar(&run.out, "out", "", "write the report to this `file`")
	addLabelsFlag(command, &run.labels)
	flags.StringArrayVar(&run.results, "results", nil, "score the analyses in this `folder`, and perceive nothing (repeatable)")
	flags.StringVar(&run.keep, "keep", "", "keep the analyses and a manifest in this `folder`, and reuse those that are there")
	flags.StringSliceVar(&run.failUnder, "fail-under", nil, "exit with status 1 below this `score`: a number for all figures of the summary, or such as main=0.98,lift=0.9")
	flags.BoolVar(&run.snap, "snap", false, "move coders' times to the boundaries of frames")
	flags.IntVar(&run.bootstrap.Resamples, "resamples", 1000, "how often to resample the clips for the intervals")
	flags.Uint64Var(&run.bootstrap.Seed, "seed", 1, "seed for the resampling")
	for _, perceiving := range []string{"keep", "sensitivity", "fps", "y-axis", "ground", "tolerance", "friction", "agent", "fixed", "no-agents", "no-fixed"} {
		command.MarkFlagsMutuallyExclusive("results", perceiving)
	}
	run.naming = addNamingFlags(command, "labels", "results", "keep", "fail-under", "snap", "tier", "ignore-roles", "html", "shard", "sensitivity")
	return command
}

func (r *evalRun) eval(command *cobra.Command, paths []string) error {
	const mostResamples = 100_000
	if n := r.bootstrap.Resamples; n < 0 || n > mostResamples {
		return usage.Errorf("--resamples must be from 0 to %d", mostResamples)
	}
	if info, err := os.Stat(r.out); err == nil && info.IsDir() {
		return usage.Errorf("--out names the report's file, but %s is a folder; to keep the analyses there, use --keep", r.out)
	}
	p, err := r.perceiver()
	if err != nil {
		return err
	}
	if r.naming.path != "" {
		return r.evalNaming(command, paths, p)
	}
	needs, err := evaluation.ParseNeeds(r.failUnder, p.Options.Lexicon)
	if err != nil {
		return usage.Errorf("--fail-under: %v", err)
	}
	run, err := r.open(command, paths, p)
	if err != nil {
		return err
	}
	defer run.Close()
	endPages, err := r.pages.Start(command.Context(), p, r.jobs.count(), run.Files(), r.results != nil)
	if err != nil {
		return err
	}
	defer endPages()
	if err := r.score(command, run, p); err != nil && !errors.Is(err, errReported) {
		return err
	}
	report, err := run.Report(batchProvenance(command, p, "format", "keep", "results", "labels", "map", "html", "fail-under"), r.bootstrap)
	if err != nil {
		return err
	}
	if report.Movies == 0 && report.Failures > 0 {
		return errReported
	}
	write := report.WriteJSON
	if r.format.value == "text" {
		write = func(w io.Writer) error { return text.Evaluation(w, report) }
	}
	if err := cmp.Or(output.Write(r.out, write), r.pages.Finish(report)); err != nil {
		return err
	}
	if !run.Conclude(report, needs) {
		return errReported
	}
	return nil
}

// open finds the labelled movies, and makes sure that the report would replace none of their files.
func (r *evalRun) open(command *cobra.Command, paths []string, p *perceiver.Perceiver) (*evaluation.Run, error) {
	scheme, err := r.coder.Scheme(p.Options.Lexicon)
	if err != nil {
		return nil, err
	}
	if err := scheme.CheckVerbs(); err != nil {
		return nil, fmt.Errorf("%s: %w", r.coder.MappingPath, err)
	}
	all, err := batchInputs(paths, clips.Options{Orphans: r.labels == "", Skip: r.keep})
	if err != nil {
		return nil, err
	}
	run := &evaluation.Run{
		Judge: score.Judge{Scheme: scheme, Verbs: p.Options.Verbs, Snap: r.snap, IgnoreRoles: r.coder.IgnoreRoles},
		Jobs:  r.jobs.count(), Shard: r.shard, Scored: r.pages.Add,
		Warn: console.Warn,
		Fail: console.Complain,
	}
	if err := run.Choose(all, r.labels, cmp.Or(r.labels, paths[0])); err != nil {
		return nil, err
	}
	if len(run.Files()) == 0 {
		return nil, errReported
	}
	if r.out != "" {
		if err := output.Spare(r.out, slices.Concat(run.Paths(), r.lexicons, []string{r.coder.MappingPath})...); err != nil {
			return nil, err
		}
	}
	return run, run.Start(command.Context())
}

// score perceives the movies as a batch, unless their results were saved.
func (r *evalRun) score(command *cobra.Command, run *evaluation.Run, p *perceiver.Perceiver) error {
	if r.results == nil {
		b := run.Batch(p, r.keep)
		b.Provenance = batchProvenance(command, p, "format", "keep", "labels", "map", "html", "fail-under", "tier", "snap", "ignore-roles", "resamples", "seed")
		return r.run(command, b, func(o batch.Outcome) error { return run.ScoreNext(command.Context(), o) })
	}
	saved, err := score.OpenSaved(r.results)
	if err != nil {
		return err
	}
	bar := console.NewBar(len(r.shard.Pick(run.Files())))
	defer bar.Clear()
	return run.ScoreSaved(command.Context(), saved, bar.Step)
}
