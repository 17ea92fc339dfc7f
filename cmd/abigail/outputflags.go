package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/report/output"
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

// writeResult writes a result as JSON, or else by calling text.
func writeResult[T any](format *choice, path string, result T, text func(io.Writer) error) error {
	if format.value == "json" {
		return output.Write(path, func(w io.Writer) error { return output.JSON(w, result) })
	}
	return output.Write(path, text)
}

// writeReport writes a result as JSON, or as the text that says the same.
func writeReport[T any](f *reportFlags, result T, text string) error {
	return writeResult(f.format, f.out, result, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
