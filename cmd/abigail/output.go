package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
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

// spareInputs refuses an output that is one of the inputs.
func spareInputs(out string, inputs ...string) error {
	for _, input := range inputs {
		if out != "" && out != "-" && atomicfile.Replaces(out, input) {
			return usagef("%s is an input, and would be overwritten; choose another name for the output", out)
		}
	}
	return nil
}

// checkOutputs refuses outputs of which one would replace an input or another.
func checkOutputs(inputs []string, outputs ...string) error {
	for i, out := range outputs {
		if err := spareInputs(out, inputs...); err != nil {
			return err
		}
		if spareInputs(out, outputs[:i]...) != nil {
			return usagef("%s is named for two outputs", out)
		}
	}
	return nil
}

// writeOut sends a result to the file that --out names, whole or not at all, or to standard output for "" and "-".
func writeOut(command *cobra.Command, path string, fill func(io.Writer) error) error {
	if path != "" && path != "-" {
		return atomicfile.Write(path, fill)
	}
	buffered := bufio.NewWriter(command.OutOrStdout())
	if err := fill(buffered); err != nil {
		return err
	}
	return buffered.Flush()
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
	fmt.Fprintln(command.ErrOrStderr(), "abigail: warning:", message)
}
