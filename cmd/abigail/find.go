package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/report/text"
	"github.com/abigail/abigail/internal/study/batch"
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

	perceiver perceiver.Perceiver
	matches   []query.Match
	gallery   gallery.Gallery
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
	lexicons, err := readLexiconFiles(r.lexicons)
	if err != nil {
		return err
	}
	q, err := query.Parse(args[0], lexicons...)
	if err != nil {
		return err
	}
	files, err := batchInputs(command, args[1:], clips.Options{})
	if err != nil {
		return err
	}
	if r.page != "" && isStdout(r.page) {
		return usagef("--html must name a file")
	}
	if err := checkOutputs(slices.Concat(pathsOf(files), r.lexicons), r.report.out, r.page); err != nil {
		return err
	}
	r.perceiver = perceiver.Perceiver{Overrides: r.overrides(), Options: pipeline.Options{Lexicon: q.Lexicon, Verbs: []string{q.Verb}, Friction: r.friction}}
	r.gallery.Formula = args[0]
	if err := r.search(command, files); err != nil {
		return err
	}
	if r.gallery.Clips == 0 {
		return errReported
	}
	err = writeOut(command, r.report.out, func(w io.Writer) error {
		if r.report.format.value == "json" {
			return writeJSON(w, r.matches)
		}
		return text.Matches(w, q.Roles, r.matches)
	})
	if err == nil && r.page != "" {
		if len(r.matches) > gallery.MostPictured {
			warn(command, fmt.Sprintf("the page has pictures of the first %d matches, and lists the rest", gallery.MostPictured))
		}
		err = writeData(command, r.page, r.gallery.Write)
	}
	if err == nil && r.gallery.Clips < len(files) {
		return errReported
	}
	return err
}

// search gathers the matches. A movie that cannot be read is reported, and the others are still searched.
func (r *findRun) search(command *cobra.Command, files []clips.File) error {
	type outcome struct {
		*perceiver.Result
		warnings []string
		err      error
	}
	bar := newProgressBar(len(files))
	defer bar.clear()
	return batch.Each(command.Context(), files, r.jobs.count(), func(ctx context.Context, file clips.File) (o outcome) {
		_, o.warnings, o.err = batch.Use(file, command.InOrStdin(), func(in *batch.Input) (err error) {
			o.Result, err = r.perceiver.Perceive(ctx, in)
			return err
		})
		return o
	}, func(file clips.File, o outcome) error {
		defer bar.step()
		for _, warning := range o.warnings {
			warn(command, warning)
		}
		if o.err != nil {
			complain(command, o.err)
			return nil
		}
		r.matches, r.gallery.Clips = append(r.matches, query.Matches(file.Name, o.Analysis)...), r.gallery.Clips+1
		if r.page == "" {
			return nil
		}
		return r.gallery.Add(file.Name, viewer.Seen(o.Film, o.Observed, o.Analysis))
	})
}
