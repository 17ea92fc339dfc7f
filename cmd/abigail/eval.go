package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/inputs"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/timeline"
	"github.com/spf13/cobra"
)

func init() { commands = append(commands, newEvalCommand) }

type evalRun struct {
	*batchFlags
	coder              *coderFlags
	format             *choice
	out, labels, keep  string
	results, failUnder []string
	snap               bool
	bootstrap          score.Bootstrap

	judge *score.Judge
	tally *score.Tally
	pages *viewReport
	// unlisted is errReported if some path could not be searched for movies.
	unlisted error
}

func newEvalCommand() *cobra.Command {
	run := &evalRun{bootstrap: score.Bootstrap{Level: 0.95}}
	command := &cobra.Command{
		Use:   "eval CORPUS...",
		Short: "Score perception against labelled movies",
		Long: `Score perception against labelled movies, and list every disagreement.

A movie's labels lie beside it, as NAME.labels.json, or as a coder's NAME.eaf, NAME.TextGrid
or tab-delimited NAME.txt. Movies without labels are passed over.`,
		Example: `  abigail eval corpus/data/clean
  abigail eval clips --labels coder-1 --map map.json
  abigail eval clips --results results --fail-under main=0.95`,
		Args: cobra.MinimumNArgs(1),
		RunE: run.eval,
	}
	run.batchFlags, run.coder, run.format = addBatchFlags(command), addCoderFlags(command), addFormat(command)
	run.pages = addViewReportFlag(command)
	flags := command.Flags()
	flags.StringVar(&run.out, "out", "", "write the report to this `file`")
	flags.StringVar(&run.labels, "labels", "", "take the labels from this folder or file (`path`), not from beside the movies")
	flags.StringArrayVar(&run.results, "results", nil, "score the analyses in this `folder`, and perceive nothing (repeatable)")
	flags.StringVar(&run.keep, "keep", "", "keep the analyses and a manifest in this `folder`, and reuse those that are there")
	flags.StringSliceVar(&run.failUnder, "fail-under", nil, "exit with status 1 below this `score`: a number for all four figures, or such as main=0.98,lift=0.9")
	flags.BoolVar(&run.snap, "snap", false, "move coders' times to the boundaries of frames")
	flags.IntVar(&run.bootstrap.Resamples, "resamples", 1000, "how often to resample the clips for the intervals")
	flags.Uint64Var(&run.bootstrap.Seed, "seed", 1, "seed for the resampling")
	for _, perceiving := range []string{"keep", "sensitivity", "fps", "y-axis", "ground", "tolerance", "friction"} {
		command.MarkFlagsMutuallyExclusive("results", perceiving)
	}
	return command
}

func (r *evalRun) eval(command *cobra.Command, paths []string) error {
	const mostResamples = 100_000
	if n := r.bootstrap.Resamples; n < 0 || n > mostResamples {
		return usagef("--resamples must be from 0 to %d", mostResamples)
	}
	if info, err := os.Stat(r.out); err == nil && info.IsDir() {
		return usagef("--out names the report's file, but %s is a folder; to keep the analyses there, use --keep", r.out)
	}
	p, err := r.perceiver()
	if err != nil {
		return err
	}
	needs, err := evalParseNeeds(r.failUnder, p)
	if err != nil {
		return err
	}
	files, err := r.prepare(command, paths, p)
	if err != nil {
		return err
	}
	if r.tally, err = score.NewTally(); err != nil {
		return err
	}
	defer r.tally.Close()
	defer r.pages.start(command, r.batchFlags, p.Options, r.results != nil)()
	if r.results != nil {
		err = r.scoreSaved(command, r.shard.Pick(files))
	} else {
		err = r.scoreMovies(command, files, p)
	}
	if err != nil && !errors.Is(err, errReported) {
		return err
	}
	report, err := r.tally.Report(batchProvenance(command, p, "format", "keep", "results", "labels", "map", "html", "fail-under"), r.bootstrap)
	if err != nil {
		return err
	}
	if report.Movies == 0 && report.Failures > 0 {
		return errReported
	}
	write := report.WriteJSON
	if r.format.value == "text" {
		write = func(w io.Writer) error { return evalWriteText(w, report) }
	}
	if err := cmp.Or(writeOut(command, r.out, write), r.pages.finish(report)); err != nil {
		return err
	}
	return cmp.Or(evalConclude(command, report, needs), r.unlisted)
}

// prepare returns the labelled movies, and sets up the judge.
func (r *evalRun) prepare(command *cobra.Command, paths []string, p *perceiver.Perceiver) ([]inputs.File, error) {
	scheme, err := r.coder.scheme(p.Options.Lexicon)
	if err != nil {
		return nil, err
	}
	if err := scheme.CheckVerbs(); err != nil {
		return nil, fmt.Errorf("%s: %w", r.coder.mapping, err)
	}
	r.judge = &score.Judge{Sources: &score.Sources{}, Scheme: scheme, Verbs: p.Options.Verbs, Snap: r.snap, IgnoreRoles: r.coder.ignoreRoles}
	all, err := batchInputs(paths, inputs.Options{Orphans: r.labels == "", Skip: r.keep})
	if err == nil && r.labels != "" {
		r.judge.Sources, err = score.SourcesAt(r.labels, all, scheme.Mapping.Columns)
	}
	if err != nil {
		return nil, err
	}
	files, failures := r.judge.Sources.Labelled(all)
	for _, failure := range failures {
		command.PrintErrln("abigail:", failure)
		r.unlisted = errReported
	}
	switch unlabelled := len(all) - len(files) - len(failures); {
	case len(files) == 0 && unlabelled == 0:
		return nil, errReported
	case len(files) == 0:
		return nil, fmt.Errorf("%s: no movie has labels: a NAME.labels.json, NAME.eaf, NAME.TextGrid or NAME.txt for its NAME.json", cmp.Or(r.labels, paths[0]))
	case unlabelled > 0:
		warn(command, fmt.Sprintf("%d of %d movies have no labels, and were passed over", unlabelled, unlabelled+len(files)))
	}
	for i := 0; r.out != "" && i < len(files); i++ {
		labels, _ := r.judge.Sources.Path(files[i]) // Labelled has checked it
		if err := spareInputs(r.out, append([]string{files[i].Path, labels, r.coder.mapping}, r.lexicons...)...); err != nil {
			return nil, err
		}
	}
	return files, r.judge.Survey(command.Context(), files, r.jobs.count())
}

func (r *evalRun) scoreMovies(command *cobra.Command, files []inputs.File, p *perceiver.Perceiver) error {
	b := &batch.Batch{Files: files, Dir: r.keep, Extension: ".json", Make: p.Encode}
	b.Provenance = batchProvenance(command, p, "format", "keep", "labels", "map", "html", "fail-under", "tier", "snap", "ignore-roles", "resamples", "seed")
	left := r.shard.Pick(files)
	return r.run(command, b, func(o batch.Outcome) (err error) {
		var result *perceiver.Result
		if o.Err == nil {
			if result, err = score.ParseResult(o.Name, o.Result); err != nil {
				return err
			}
		}
		scored := r.judge.Score(left[0], result)
		left = left[1:]
		return r.add(command, scored, o.InputSHA256, o.Err)
	})
}

func (r *evalRun) scoreSaved(command *cobra.Command, files []inputs.File) error {
	saved, err := score.OpenSaved(r.results)
	if err != nil {
		return err
	}
	if settings := saved.Settings(); len(settings) > 1 {
		warn(command, "the results' manifests record different settings: "+strings.Join(settings, "; "))
	}
	type loaded struct {
		scored score.Scored
		sum    string
		err    error
	}
	bar := newProgressBar(command, len(files))
	defer bar.clear()
	return batch.Each(command.Context(), files, r.jobs.count(), func(_ context.Context, file inputs.File) loaded {
		sum := batch.SumOf(file.Path)
		result, err := saved.Load(file, sum)
		return loaded{r.judge.Score(file, result), sum, err}
	}, func(_ inputs.File, l loaded) error {
		defer bar.step()
		if l.err != nil {
			command.PrintErrln("abigail:", l.err)
		}
		return r.add(command, l.scored, l.sum, l.err)
	})
}

// add is given each clip in turn, with its labels and analysis still in hand.
func (r *evalRun) add(command *cobra.Command, scored score.Scored, inputSum string, failure error) error {
	for _, warning := range scored.Warnings {
		warn(command, warning)
	}
	if scored.Err != nil {
		command.PrintErrln("abigail:", scored.Err)
	}
	r.pages.add(scored)
	return r.tally.Add(scored, inputSum, failure)
}

// evalNeed is the least that a figure may be. With no name, it holds for each headline figure that there is.
type evalNeed struct {
	name  string
	least float64
}

func evalParseNeeds(texts []string, p *perceiver.Perceiver) ([]evalNeed, error) {
	names := slices.Concat(score.SummaryNames(), annotation.Relations(), []string{timeline.Supports})
	for _, verb := range p.Options.Lexicon.Verbs() {
		names = append(names, verb.Name)
	}
	var needs []evalNeed
	for _, text := range texts {
		name, number, named := strings.Cut(text, "=")
		if !named {
			name, number = "", text
		} else if !slices.Contains(names, name) {
			return nil, usagef("--fail-under: %q is not main, other, relations, objects, a verb or a relation%s", name, suggest.Hint(name, names))
		}
		least, err := strconv.ParseFloat(number, 64)
		if err != nil || !(least >= 0) {
			return nil, usagef("--fail-under: %q is not a score from 0 to 1", number)
		}
		needs = append(needs, evalNeed{name, least})
	}
	return needs, nil
}

// evalConclude says on standard error whatever makes the run a failure or its scores doubtful.
func evalConclude(command *cobra.Command, report *score.Report, needs []evalNeed) (err error) {
	if len(report.ResultLexicons) > 1 {
		warn(command, "the results were made with different lexicons: "+strings.Join(report.ResultLexicons, ", "))
	}
	if len(report.Unsought) > 0 {
		warn(command, "these verbs are labelled but were not looked for, and so count as missed: "+strings.Join(report.Unsought, ", ")+
			"; check their spelling, and the --lexicon and --verbs with which the movies were perceived")
	}
	if report.Failures > 0 {
		err = errReported
	}
	for _, need := range needs {
		names := []string{need.name}
		if need.name == "" {
			names = slices.DeleteFunc(score.SummaryNames(), func(name string) bool { return !report.Figure(name).Defined() })
		}
		if len(names) == 0 {
			names = score.SummaryNames()[:1] // nothing to score is no pass
		}
		for _, name := range names {
			figure := report.Figure(name)
			if need.least == 0 || float64(figure) >= need.least {
				continue
			}
			if err = errReported; figure.Defined() {
				command.PrintErrf("abigail: %s is %s, and --fail-under asks for %g\n", name, figure, need.least)
			} else {
				command.PrintErrf("abigail: %s has nothing to score, and --fail-under asks for %g\n", name, need.least)
			}
		}
	}
	return err
}
