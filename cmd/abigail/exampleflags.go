package main

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips/userfile"
	"github.com/spf13/cobra"
)

// exampleFlags are the flags that run a built-in example, or save it as a starting point.
type exampleFlags struct {
	files      fs.FS
	names      []string
	name, save string
}

// addExampleFlags offers an example for each NAME.json among the files, and more that have no file.
func addExampleFlags(command *cobra.Command, files fs.FS, more ...string) *exampleFlags {
	e := &exampleFlags{files: files, names: more}
	paths, _ := fs.Glob(files, "*.json") // the pattern is valid
	for _, path := range paths {
		e.names = append(e.names, strings.TrimSuffix(path, ".json"))
	}
	command.Flags().StringVar(&e.name, "example", "", "use the built-in example of this `name`: "+strings.Join(e.names, ", "))
	command.Flags().StringVar(&e.save, "save", "", "copy the example's files into this `folder`, to edit, and stop")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("example", cobra.FixedCompletions(e.names, cobra.ShellCompDirectiveNoFileComp)))
	return e
}

func (e *exampleFlags) check() error {
	switch {
	case e.name == "" && e.save != "":
		return usage.Errorf("--save needs --example")
	case e.name != "" && !slices.Contains(e.names, e.name):
		return usage.Errorf("there is no example %q, only %s%s", e.name, strings.Join(e.names, ", "), suggest.Hint(e.name, e.names))
	}
	return nil
}

// read returns the example's main file, or else the file that the first argument names.
func (e *exampleFlags) read(command *cobra.Command, args []string) (userfile.File, error) {
	if e.name == "" {
		return userfile.Read(args[0], command.InOrStdin())
	}
	data, err := fs.ReadFile(e.files, e.name+".json")
	return userfile.File{Name: e.name + ".json", Data: data}, err
}

func (e *exampleFlags) saveFiles(files ...userfile.File) error {
	return userfile.Save(e.save, console.Stdout, files...)
}
