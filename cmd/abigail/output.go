package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/termtext"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	options []string
}

// addChoice adds a flag whose default is the first option, and whose options the shell can complete.
func addChoice(command *cobra.Command, name, usage string, options ...string) *choice {
	c := &choice{options[0], options}
	command.Flags().Var(c, name, usage)
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(options, cobra.ShellCompDirectiveNoFileComp)))
	return c
}

// addFormat adds --format, which takes text, json and any further formats.
func addFormat(command *cobra.Command, more ...string) *choice {
	return addChoice(command, "format", "form of the output", append([]string{"text", "json"}, more...)...)
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.options, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.options, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.options, ", "))
	}
	c.value = value
	return nil
}

// reportFlags say in which form a command's one result is written, and where.
type reportFlags struct {
	format *choice
	out    string
}

func addReportFlags(command *cobra.Command, moreFormats ...string) *reportFlags {
	f := &reportFlags{format: addFormat(command, moreFormats...)}
	command.Flags().StringVar(&f.out, "out", "", "write the result to this `file`")
	return f
}

// writeReport writes a result as JSON, or as the text that says the same.
func writeReport[T any](command *cobra.Command, f *reportFlags, result T, text string) error {
	return writeOut(command, f.out, func(w io.Writer) error {
		if f.format.value == "json" {
			return writeJSON(w, result)
		}
		_, err := io.WriteString(w, text)
		return err
	})
}

// spareInputs refuses, before any work is done, an output that is one of the inputs or holds somebody's work.
func spareInputs(out string, inputs ...string) error {
	corrects := func(input string) bool { return atomicfile.Replaces(out, clips.CorrectionsBeside(input)) }
	if replacesAny(out, inputs) || strings.HasSuffix(out, clips.CorrectionsSuffix) && slices.ContainsFunc(inputs, corrects) {
		return errIsInput(out)
	}
	if isStdout(out) {
		return nil
	}
	return atomicfile.Check(out)
}

func errIsInput(out string) error {
	return usagef("%s is an input, and would be overwritten; choose another name for the output", out)
}

func replacesAny(out string, others []string) bool {
	return out != "" && out != "-" && slices.ContainsFunc(others, func(other string) bool { return atomicfile.Replaces(out, other) })
}

// checkOutputs is [spareInputs] for several outputs, of which none may replace another.
func checkOutputs(inputs []string, outputs ...string) error {
	for i, out := range outputs {
		if err := spareInputs(out, inputs...); err != nil {
			return err
		}
		if replacesAny(out, outputs[:i]) {
			return usagef("%s is named for two outputs", out)
		}
	}
	return nil
}

// isStdout reports whether the value of a flag such as --out means standard output.
func isStdout(path string) bool { return path == "" || path == "-" || path == "/dev/stdout" }

// writeOut sends text or JSON to the file that --out names, whole or not at all, or else to standard output.
func writeOut(command *cobra.Command, path string, fill func(io.Writer) error) error {
	if !isStdout(path) {
		return atomicfile.Write(path, fill)
	}
	return writeBuffered(command.OutOrStdout(), fill)
}

// writeData is [writeOut] for a format in which an escape would change the meaning. Only a terminal gets it escaped.
func writeData(command *cobra.Command, path string, fill func(io.Writer) error) error {
	if isStdout(path) && !stdout.isTerminal() {
		return writeBuffered(verbatim{stdout}, fill)
	}
	return writeOut(command, path, fill)
}

func writeBuffered(w io.Writer, fill func(io.Writer) error) error {
	buffered := bufio.NewWriter(w)
	if err := fill(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// writeMovie writes a movie to a file, gzipped if the path ends in .gz.
func writeMovie(path string, m *movie.Movie) error {
	return atomicfile.Write(path, atomicfile.Zipped(path, func(w io.Writer) error { return movie.Write(w, m) }))
}

// writeJSON writes a result as indented JSON.
func writeJSON[T any](w io.Writer, result T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// warn prints a warning on standard error.
func warn(command *cobra.Command, message string) {
	fmt.Fprintln(command.ErrOrStderr(), "abigail: warning:", termtext.Line(message))
}

func warner(command *cobra.Command) func(string) {
	return func(message string) { warn(command, message) }
}

// complain prints, on one line of standard error, a failure that does not end the run.
func complain(command *cobra.Command, err error) {
	fmt.Fprintln(command.ErrOrStderr(), "abigail:", termtext.Line(err.Error()))
}
