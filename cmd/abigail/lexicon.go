package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/report/table"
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
	output := addReportFlags(command)
	listVerbs := command.Flags().Bool("list", false, "list the verbs with their roles, in place of the source")
	listPredicates := command.Flags().Bool("predicates", false, "list the predicates that definitions are made of, in place of the source")
	command.MarkFlagsMutuallyExclusive("list", "predicates")
	command.RunE = func(command *cobra.Command, names []string) error {
		if len(names) > 0 && (*listVerbs || *listPredicates) {
			return usagef("--list and --predicates take no names")
		}
		if err := spareInputs(output.out, paths...); err != nil {
			return err
		}
		report, err := newLexiconReport(paths, names)
		if err != nil {
			return err
		}
		return writeOut(command, output.out, func(w io.Writer) error {
			switch {
			case output.format.value == "json":
				return writeJSON(w, report)
			case *listVerbs:
				return report.writeVerbs(w)
			case *listPredicates:
				return report.writePredicates(w)
			}
			_, err := io.WriteString(w, report.Source)
			return err
		})
	}
	return command
}

type lexiconReport struct {
	Hash       string             `json:"hash"`
	Verbs      []events.Verb      `json:"verbs"`
	Predicates []lexiconPredicate `json:"predicates"`
	Source     string             `json:"source"`
}

type lexiconPredicate struct {
	Name string `json:"name"`
	// Params holds each parameter's name, or the words that it can be.
	Params []string `json:"params"`
	Doc    string   `json:"doc"`
	// Unit is set for a quantity.
	Unit string `json:"unit,omitempty"`
}

func newLexiconReport(paths, names []string) (*lexiconReport, error) {
	files, err := readLexiconFiles(paths)
	if err != nil {
		return nil, err
	}
	lexicon, err := pipeline.Lexicon(files...)
	if err != nil {
		return nil, err
	}
	report := &lexiconReport{Hash: lexicon.Hash(), Verbs: lexicon.Verbs()}
	if report.Source, err = lexicon.Text(names...); err != nil {
		if strings.HasSuffix(names[0], ".ev") {
			return nil, usagef("%v; to read a file, write --lexicon %s", err, names[0])
		}
		return nil, usagef("%v", err)
	}
	if len(files)+len(names) == 0 { // as written, with the comments between definitions
		var texts []string
		for _, file := range events.Builtin() {
			texts = append(texts, file.Text)
		}
		report.Source = strings.Join(texts, "\n")
	}
	for _, signature := range predicates.Signatures() {
		predicate := lexiconPredicate{Name: signature.Name, Doc: signature.Doc, Unit: signature.Unit}
		for _, param := range signature.Params {
			if param.Sort == events.Word {
				if len(param.Words) > 0 {
					param.Name = strings.Join(param.Words, `"|"`)
				}
				param.Name = `"` + param.Name + `"`
			}
			predicate.Params = append(predicate.Params, param.Name)
		}
		report.Predicates = append(report.Predicates, predicate)
	}
	return report, nil
}

func (r *lexiconReport) writeVerbs(w io.Writer) error {
	var rows [][]string
	for _, verb := range r.Verbs {
		if verb.Minor {
			verb.Doc = "(minor) " + verb.Doc
		}
		rows = append(rows, []string{fmt.Sprintf("%s(%s)", verb.Name, strings.Join(verb.Roles, ", ")), verb.Doc})
	}
	return table.Write(w, rows)
}

func (r *lexiconReport) writePredicates(w io.Writer) error {
	for _, p := range r.Predicates {
		comparison := ""
		if p.Unit != "" {
			comparison = " > NUMBER, in " + p.Unit
		}
		if _, err := fmt.Fprintf(w, "%s(%s)%s\n    %s\n", p.Name, strings.Join(p.Params, ", "), comparison, p.Doc); err != nil {
			return err
		}
	}
	return nil
}
