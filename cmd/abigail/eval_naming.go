package main

import (
	"io"
	"slices"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/userfile"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/evaluation"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/spf13/cobra"
)

// evalNaming scores definitions against a naming table.
func (r *evalRun) evalNaming(command *cobra.Command, paths []string, p *perceiver.Perceiver) error {
	scheme, err := r.coder.Scheme(p.Options.Lexicon)
	if err != nil {
		return err
	}
	run := &evaluation.Naming{Verbs: p.Options.Verbs, Labels: scheme.Mapping.Labels, Bootstrap: r.bootstrap}
	if run.Lexicons, err = userfile.ReadLexicons(r.lexicons); err != nil {
		return err
	}
	if run.Table, err = r.naming.match(paths); err != nil {
		return err
	}
	if err := output.Spare(r.out, slices.Concat(clips.Paths(run.Table.Files), r.lexicons, []string{r.coder.MappingPath, r.naming.path})...); err != nil {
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
	return writeResult(r.format, r.out, report, func(w io.Writer) error { return text.Naming(w, report) })
}
