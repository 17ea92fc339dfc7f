package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/report/inspect"
	"github.com/spf13/cobra"
)

// checkResult is what check found in one file. It has an error, a summary, or both if only the model is wrong.
type checkResult struct {
	File string `json:"file"`
	OK   bool   `json:"ok"`
	*inspect.Summary
	Warnings []string `json:"warnings"`
	Error    string   `json:"error,omitempty"`

	// passedOver is the warning about a file that proved to be no clip.
	passedOver string
}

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
		files := clips.Find(paths, clips.Options{Warn: warner(command)})
		if len(files) == 0 {
			files = []clips.File{{Path: paths[0]}} // reading it says why it is no movie
		}
		if err := spareInputs(report.out, pathsOf(files)...); err != nil {
			return err
		}
		var results []checkResult
		var text strings.Builder
		var failure error
		for _, file := range files {
			result := checkFile(command, flags, file)
			if err := command.Context().Err(); err != nil {
				return err
			}
			if result.passedOver != "" {
				warn(command, result.passedOver)
				continue
			}
			if result.OK = result.Error == "" && !(*strict && len(result.Warnings) > 0); !result.OK {
				failure = errReported
			}
			results = append(results, result)
			result.write(&text)
			if result.Error != "" {
				complain(command, errors.New(result.Error))
			}
		}
		return cmp.Or(writeReport(command, report, results, text.String()), failure)
	}
	return command
}

func checkFile(command *cobra.Command, flags *movieFlags, file clips.File) checkResult {
	result := checkResult{File: file.Path, Warnings: []string{}}
	if file.Path == clips.Stdin {
		result.File = stdinName
	}
	if file.Err != nil {
		result.Error = file.Err.Error()
		return result
	}
	m, warnings, err := flags.load(command, file.Path)
	if err != nil {
		result.Error, result.passedOver = err.Error(), file.PassedOver(err)
		return result
	}
	for _, warning := range warnings {
		result.Warnings = append(result.Warnings, warning.Message)
	}
	result.Summary = new(inspect.Summarise(m))
	doubts, err := inspect.Examine(command.Context(), m)
	if result.Warnings = append(result.Warnings, doubts...); err != nil {
		result.Error = result.File + ": " + err.Error()
	}
	return result
}

func (r checkResult) write(w io.Writer) {
	if r.Error != "" {
		return
	}
	verdict := "ok"
	if len(r.Warnings) > 0 {
		verdict = "readable"
	}
	fmt.Fprintln(w, strings.Join(append([]string{fmt.Sprintf("%s: %s: %s", r.File, verdict, r.Summary)}, r.Warnings...), "\n  warning: "))
}
