package main

import (
	"io"
	"slices"

	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/evaluation"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/spf13/cobra"
)

// evalNaming scores definitions against a naming table.
func (r *evalRun) evalNaming(command *cobra.Command, paths []string, p *perceiver.Perceiver) error {
	scheme, err := r.coder.scheme(p.Options.Lexicon)
	if err != nil {
		return err
	}
	run := &evaluation.Naming{Verbs: p.Options.Verbs, Labels: scheme.Mapping.Labels, Bootstrap: r.bootstrap}
	if run.Lexicons, err = readLexiconFiles(r.lexicons); err != nil {
		return err
	}
	if run.Table, err = r.naming.match(command, paths); err != nil {
		return err
	}
	if err := spareInputs(r.out, slices.Concat(pathsOf(run.Table.Files), r.lexicons, []string{r.coder.mapping, r.naming.path})...); err != nil {
		return err
	}
	run.Corpus = r.corpus(command, r.jobs)
	run.Corpus.Files = run.Table.Files
	report, err := run.Report(command.Context())
	if err != nil {
		return err
	}
	report.Provenance = batchProvenance(command, p, "format", "map")
	report.Settings["naming"] = "sha256:" + batch.SumOf(r.naming.path)
	return writeOut(command, r.out, func(w io.Writer) error {
		if r.format.value == "json" {
			return writeJSON(w, report)
		}
		return text.Naming(w, report)
	})
}
