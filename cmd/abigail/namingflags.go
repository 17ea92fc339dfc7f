package main

import (
	"fmt"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/naming"
	"github.com/spf13/cobra"
)

// namingFlags are the flags of a command that reads a naming table.
type namingFlags struct {
	path      string
	languages []string
}

// addNamingFlags adds --naming, which excludes the listed flags.
func addNamingFlags(command *cobra.Command, excluded ...string) *namingFlags {
	f := &namingFlags{}
	command.Flags().StringVar(&f.path, "naming", "", "`table` of the word that each speaker used for each clip, in place of labels")
	f.addLanguages(command)
	for _, flag := range excluded {
		command.MarkFlagsMutuallyExclusive("naming", flag)
	}
	command.PreRunE = func(*cobra.Command, []string) error {
		if f.path == "" && f.languages != nil {
			return usage.Errorf("--language picks from a table; give one with --naming")
		}
		return nil
	}
	return f
}

func (f *namingFlags) addLanguages(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.languages, "language", nil, "take only the table's answers in the language of this `name` (repeatable)")
}

func (f *namingFlags) read() (naming.Table, error) {
	table, notes, err := naming.ReadFile(f.path)
	if err != nil {
		return table, err
	}
	for _, note := range notes {
		console.Warn(note)
	}
	table, err = table.In(f.languages...)
	return table, f.located(err)
}

// match reads the table, and pairs its clips with the movies under the paths.
func (f *namingFlags) match(paths []string) (*naming.Matched, error) {
	table, err := f.read()
	if err != nil {
		return nil, err
	}
	files, err := batchInputs(paths, clips.Options{})
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := file.Check(); err != nil {
			return nil, err
		}
	}
	matched, err := table.Match(files)
	if err != nil {
		return nil, f.located(err)
	}
	for _, warning := range matched.Warnings {
		console.Warn(f.path + ": " + warning)
	}
	return matched, nil
}

// located begins an error with the table's path. It keeps nil.
func (f *namingFlags) located(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", f.path, err)
}
