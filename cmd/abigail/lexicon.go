package main

import (
	"io"

	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/report/listing"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/spf13/cobra"
)

func newLexiconCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "lexicon [NAME...]",
		Short: "Print the definitions of the verbs, or check your own",
		Long: "Print the built-in definitions as source, which --lexicon reads back. With names, print only those\n" +
			"definitions and all that they call. With --lexicon, check the files and print the lexicon that results.",
		Example: "  abigail lexicon > mine.ev\n  abigail lexicon throw drop\n  abigail lexicon --lexicon mine.ev --list\n  abigail lexicon --predicates",
	}
	var paths []string
	addLexiconFlag(command, &paths)
	flags := addReportFlags(command)
	listVerbs := command.Flags().Bool("list", false, "list the verbs with their roles, in place of the source")
	listPredicates := command.Flags().Bool("predicates", false, "list the predicates that definitions are made of, in place of the source")
	command.MarkFlagsMutuallyExclusive("list", "predicates")
	command.RunE = func(command *cobra.Command, names []string) error {
		if len(names) > 0 && (*listVerbs || *listPredicates) {
			return usage.Errorf("--list and --predicates take no names")
		}
		if err := output.Spare(flags.out, paths...); err != nil {
			return err
		}
		report, err := listing.New(paths, names)
		if err != nil {
			return err
		}
		return writeResult(flags.format, flags.out, report, func(w io.Writer) error {
			switch {
			case *listVerbs:
				return report.WriteVerbs(w)
			case *listPredicates:
				return report.WritePredicates(w)
			}
			_, err := io.WriteString(w, report.Source)
			return err
		})
	}
	return command
}
