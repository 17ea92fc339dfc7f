package main

import (
	"cmp"
	"errors"
	"strings"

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
		var results []inspect.Result
		var text strings.Builder
		var failure error
		for _, file := range files {
			result := inspect.File(command.Context(), file, func(path string) (*movie.Movie, []movie.Warning, error) { return flags.load(command, path) })
			if err := command.Context().Err(); err != nil {
				return err
			}
			if result.PassedOver != "" {
				console.Warn(result.PassedOver)
				continue
			}
			if result.OK = result.Error == "" && !(*strict && len(result.Warnings) > 0); !result.OK {
				failure = errReported
			}
			results = append(results, result)
			result.WriteText(&text)
			if result.Error != "" {
				console.Complain(errors.New(result.Error))
			}
		}
		return cmp.Or(writeReport(report, results, text.String()), failure)
	}
	return command
}
