package main

import (
	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/report/inspect"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

func newCheckCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check MOVIE...",
		Short: "Report what is wrong or doubtful in movie files",
		Long: "Check reads movies, or all those in a folder, and reports their size, their warnings and their errors.\n" +
			"The exit status is 1 if any has an error, or with --strict a warning.",
		Example: "  abigail check movie.json\n  abigail check --strict --format json clips/",
		Args:    cobra.MinimumNArgs(1),
	}
	flags, report := addMovieFlags(command), addReportFlags(command)
	strict := command.Flags().Bool("strict", false, "fail on warnings too")
	command.RunE = func(command *cobra.Command, paths []string) error {
		files := clips.Find(paths, clips.Options{Warn: console.Warn})
		if len(files) == 0 {
			files = []clips.File{{Path: paths[0]}} // reading it says why it is no movie
		}
		if err := output.Spare(report.out, clips.Paths(files)...); err != nil {
			return err
		}
		results, err := inspect.Files(command.Context(), files, *strict, func(path string) (*movie.Movie, []movie.Warning, error) { return flags.load(command, path) })
		if err != nil {
			return err
		}
		if err := writeReport(report, results, results.Text()); err != nil || results.OK() {
			return err
		}
		return errReported
	}
	return command
}
