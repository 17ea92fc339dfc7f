package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/userfile"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/query"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/internal/viewer/gallery"
	"github.com/spf13/cobra"
)

type findRun struct {
	*observeFlags
	report   *reportFlags
	jobs     *jobsFlag
	lexicons []string
	page     string

	matches []query.Match
	gallery gallery.Gallery
}

func newFindCommand() *cobra.Command {
	run := &findRun{matches: []query.Match{}}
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
	run.observeFlags, run.report, run.jobs = addObserveFlags(command), addReportFlags(command), addJobsFlag(command)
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
	p := perceiver.Perceiver{Overrides: r.overrides(), Options: pipeline.Options{Lexicon: q.Lexicon, Verbs: []string{q.Verb}, Friction: r.friction}}
	r.gallery.Formula = args[0]
	if err := p.Each(command.Context(), files, r.jobs.count(), command.InOrStdin(), r.add); err != nil {
		return err
	}
	if r.gallery.Clips == 0 {
		return errReported
	}
	err = writeResult(r.report.format, r.report.out, r.matches, func(w io.Writer) error { return text.Matches(w, q.Roles, r.matches) })
	if err == nil && r.page != "" {
		if len(r.matches) > gallery.MostPictured {
			console.Warn(fmt.Sprintf("the page has pictures of the first %d matches, and lists the rest", gallery.MostPictured))
		}
		err = output.WriteData(r.page, r.gallery.Write)
	}
	if err == nil && r.gallery.Clips < len(files) {
		return errReported
	}
	return err
}

// add takes the matches of one movie.
func (r *findRun) add(file clips.File, result *perceiver.Result) error {
	r.matches, r.gallery.Clips = append(r.matches, query.Matches(file.Name, result.Analysis)...), r.gallery.Clips+1
	if r.page == "" {
		return nil
	}
	return r.gallery.Add(file.Name, viewer.Seen(result.Film, result.Observed, result.Analysis))
}
