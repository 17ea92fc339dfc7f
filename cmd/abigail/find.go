package main

import (
	"io"
	"slices"

	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/userfile"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/report/search"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/query"
	"github.com/spf13/cobra"
)

type findRun struct {
	*observeFlags
	report   *reportFlags
	jobs     *jobsFlag
	lexicons []string
	page     string
}

func newFindCommand() *cobra.Command {
	run := &findRun{}
	command := &cobra.Command{
		Use:   "find FORMULA MOVIE|FOLDER...",
		Short: "List where a formula holds in some movies",
		Long: "List the stretches in which a formula of the event language holds. Its free variables are the roles,\n" +
			"and each stands for a different object. It may call any verb or predicate. A verb's name alone finds that verb.",
		Example: `  abigail find 'drop(a, x)' corpus/data/clean
  abigail find 'not supported(x) lasting >= 0.5 s' corpus/data/clean --html flights.html`,
		Args: cobra.MinimumNArgs(2),
		RunE: run.find,
	}
	run.observeFlags = addObserveFlags(command)
	run.report = addReportFlags(command)
	run.jobs = addJobsFlag(command)
	addLexiconFlag(command, &run.lexicons)
	command.Flags().StringVar(&run.page, "html", "", "also write this `file`, a web page with pictures of each match")
	return command
}

func (r *findRun) find(command *cobra.Command, args []string) error {
	lexicons, err := userfile.ReadLexicons(r.lexicons)
	if err != nil {
		return err
	}
	q, err := query.Parse(args[0], lexicons...)
	if err != nil {
		return err
	}
	files, err := batchInputs(args[1:], clips.Options{})
	if err != nil {
		return err
	}
	if r.page != "" && output.IsStdout(r.page) {
		return usage.Errorf("--html must name a file")
	}
	if err := output.Check(slices.Concat(clips.Paths(files), r.lexicons), r.report.out, r.page); err != nil {
		return err
	}
	found, err := search.Search{
		Formula: args[0], Query: q, Pictures: r.page != "",
		Overrides: r.overrides(), Friction: r.friction, Jobs: r.jobs.count(), Stdin: command.InOrStdin(),
	}.Run(command.Context(), files)
	if err != nil {
		return err
	}
	if found.Searched() == 0 {
		return errReported
	}
	err = writeResult(r.report.format, r.report.out, found.Matches, func(w io.Writer) error { return text.Matches(w, q.Roles, found.Matches) })
	if err == nil && r.page != "" {
		err = found.WritePage(r.page)
	}
	if err == nil && found.Searched() < len(files) {
		return errReported
	}
	return err
}
