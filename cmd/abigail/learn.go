package main

import (
	"cmp"
	"errors"
	"slices"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/evaluation"
	"github.com/abigail/abigail/internal/study/learn"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/spf13/cobra"
)

type learnRun struct {
	*observeFlags
	report *reportFlags
	jobs   *jobsFlag
	coder  *annotation.Reading
	naming *namingFlags
	labels string
	task   learn.Task
}

func newLearnCommand() *cobra.Command {
	run := &learnRun{task: learn.Task{Predicates: predicates.Signatures()}}
	command := &cobra.Command{
		Use:   "learn --verb NAME CORPUS...",
		Short: "Induce a verb's definition from labelled movies, or from what speakers called them",
		Long: "Find what the examples of a verb have in common, and print it as lexicon source. The examples are labels,\n" +
			"coders' files, or the clips for which speakers used the word. The verb may be one that no lexicon knows.\n" +
			"Several outputs, put one after another, are one lexicon.",
		Example: `  abigail learn --verb throw corpus/data/clean > learned.ev
  abigail learn --verb gooien --naming answers.csv clips
  abigail learn --verb zetten --against leggen --naming answers.csv clips`,
		Args: cobra.MinimumNArgs(1),
		RunE: run.learn,
	}
	run.observeFlags = addObserveFlags(command)
	run.report = addReportFlags(command)
	run.jobs = addJobsFlag(command)
	run.coder = addCoderFlags(command)
	addLabelsFlag(command, &run.labels)
	flags := command.Flags()
	flags.StringVar(&run.task.Verb, "verb", "", "the verb's `name` in the labels or the table")
	flags.StringVar(&run.task.Against, "against", "", "give only the fewest conditions that tell the verb from this `word`")
	flags.BoolVar(&run.task.Specific, "specific", false, "print every condition that the examples share, not only those that matter")
	flags.IntVar(&run.task.Folds, "folds", 5, "into how many parts the clips are divided for cross-validation, or 0 for none")
	command.MarkFlagsMutuallyExclusive("specific", "against")
	run.naming = addNamingFlags(command, "specific", "labels", "map", "tier", "ignore-roles")
	return command
}

func (r *learnRun) learn(command *cobra.Command, paths []string) error {
	switch {
	case r.task.Verb == "":
		return usage.Errorf("give the verb to learn with --verb")
	case r.task.Folds < 0 || r.task.Folds == 1:
		return usage.Errorf("--folds must be 2 or more, or 0 for no cross-validation")
	}
	from := r.fromLabels
	if r.naming.path != "" {
		from = r.fromTable
	}
	result, err := from(command, paths, r.corpus(command, r.jobs))
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings() {
		console.Warn(warning)
	}
	return writeReport(r.report, result, result.Definition+"\n")
}

func (r *learnRun) fromTable(command *cobra.Command, paths []string, corpus perceiver.Corpus) (*learn.Result, error) {
	matched, err := r.naming.match(paths)
	if err != nil {
		return nil, err
	}
	answers, err := r.task.Answers(matched.Table)
	if err := cmp.Or(r.naming.located(err), output.Spare(r.report.out, append(clips.Paths(matched.Files), r.naming.path)...)); err != nil {
		return nil, err
	}
	corpus.Files = matched.Files
	observed, err := r.task.Read(command.Context(), corpus)
	if err != nil {
		return nil, err
	}
	return r.task.LearnNamed(command.Context(), observed, answers)
}

func (r *learnRun) fromLabels(command *cobra.Command, paths []string, corpus perceiver.Corpus) (*learn.Result, error) {
	lexicon, err := pipeline.Lexicon()
	if err != nil {
		return nil, err
	}
	scheme, err := r.coder.Scheme(lexicon)
	if err != nil {
		return nil, err
	}
	scheme.Admit(r.task.Verb, r.task.Against)
	all, err := batchInputs(paths, clips.Options{Orphans: r.labels == ""})
	if err != nil {
		return nil, err
	}
	var failures []error
	labelled := &evaluation.Run{
		Judge: score.Judge{Scheme: scheme, IgnoreRoles: r.coder.IgnoreRoles},
		Warn:  corpus.Warn, Fail: func(err error) { failures = append(failures, err) },
	}
	err = labelled.Choose(all, r.labels, cmp.Or(r.labels, paths[0]))
	if err := cmp.Or(errors.Join(failures...), err, output.Spare(r.report.out, slices.Concat(labelled.Paths(), []string{r.coder.MappingPath})...)); err != nil {
		return nil, err
	}
	corpus.Files = labelled.Files()
	observed, err := r.task.ReadLabelled(command.Context(), corpus, &labelled.Judge)
	if err != nil {
		return nil, err
	}
	return r.task.Learn(command.Context(), observed)
}
