package main

import (
	"fmt"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/study/learn"
	"github.com/spf13/cobra"
)

func init() { commands = append(commands, newLearnCommand) }

// learnMostShown is how many disagreements are printed beside a definition. JSON has them all.
const learnMostShown = 10

func newLearnCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "learn --verb NAME CORPUS...",
		Short: "Induce a verb's definition from labelled movies",
		Long: "Find what all the labelled examples of a verb have in common, and print it as lexicon source. The verb\n" +
			"may be one that no lexicon knows. Several outputs, put one after another, are one lexicon.",
		Example: "  abigail learn --verb throw corpus/data/clean > learned.ev\n  abigail eval --lexicon learned.ev corpus/data/pixel",
		Args:    cobra.MinimumNArgs(1),
	}
	flags, report, jobs := addObserveFlags(command), addReportFlags(command), addJobsFlag(command)
	var task learn.Task
	command.Flags().StringVar(&task.Verb, "verb", "", "the verb's `name` in the labels")
	command.Flags().BoolVar(&task.Specific, "specific", false, "print every condition that the examples share, not only those that matter")
	command.RunE = func(command *cobra.Command, paths []string) error {
		if task.Verb == "" {
			return usagef("give the verb to learn with --verb")
		}
		found, err := corpus.Find(paths...)
		if err != nil {
			return err
		}
		var inputs []string
		for _, clip := range found {
			inputs = append(inputs, clip.Movie, clip.Labels)
		}
		if err := spareInputs(report.out, inputs...); err != nil {
			return err
		}
		task.Predicates = predicates.Signatures()
		reader := learn.Reader{
			Overrides: flags.overrides(), Options: observation.Options{Friction: flags.friction}, Jobs: jobs.count(),
			Warn: func(message string) { warn(command, message) },
		}
		clips, err := reader.Read(command.Context(), task, paths...)
		if err != nil {
			return err
		}
		result, err := task.Learn(command.Context(), clips)
		if err != nil {
			return err
		}
		for i, d := range result.Disagreements {
			if i == learnMostShown {
				warn(command, fmt.Sprintf("and %d more disagreements, which --format json lists", len(result.Disagreements)-i))
				break
			}
			warn(command, fmt.Sprintf("%s: frame %d: %s", d.Clip, d.Frame, d.Disagreement))
		}
		return writeReport(command, report, result, result.Definition+"\n")
	}
	return command
}
