package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/fields"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/draw"
	"github.com/spf13/cobra"
)

// reasonerPixelScale is the number of pixels in a PNG to each unit of a canvas.
const reasonerPixelScale = 2

// reasonerOutputs are the flags that say where imagine, envision and process put their results.
type reasonerOutputs struct {
	*reportFlags
	picture string
}

func addReasonerOutputs(command *cobra.Command, pictured string, formats ...string) *reasonerOutputs {
	o := &reasonerOutputs{reportFlags: addReportFlags(command, formats...)}
	command.Flags().StringVar(&o.picture, "picture", "", "draw "+pictured+" in this .svg or .png `file`")
	return o
}

// check refuses, before any work is done, an output that would replace an input or another output.
func (o *reasonerOutputs) check(sources []string, more ...string) error {
	return cmp.Or(checkPictureName(o.picture), checkOutputs(sources, append([]string{o.out, o.picture}, more...)...))
}

func checkPictureName(path string) error {
	if kind := strings.ToLower(filepath.Ext(path)); path != "" && kind != ".svg" && kind != ".png" {
		return usagef("--picture %s: the name must end in .svg or .png", path)
	}
	return nil
}

// writePicture writes a canvas in the form that the path's extension names.
func writePicture(path string, picture *draw.Canvas) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		if strings.EqualFold(filepath.Ext(path), ".png") {
			return picture.WritePNG(w, reasonerPixelScale)
		}
		return picture.WriteSVG(w)
	})
}

// reasonerWrite draws the picture, if one was asked for, and then writes the result: as JSON, or else by calling text.
func reasonerWrite[T any](command *cobra.Command, o *reasonerOutputs, result T, picture func() *draw.Canvas, text func(io.Writer) error) error {
	if o.picture != "" {
		if err := writePicture(o.picture, picture()); err != nil {
			return err
		}
	}
	if o.format.value == "json" {
		return writeOut(command, o.out, func(w io.Writer) error { return writeJSON(w, result) })
	}
	if o.format.value == "dot" {
		return writeData(command, o.out, text)
	}
	return writeOut(command, o.out, text)
}

// reasonerExamples are the flags that run a built-in example, or save it as a starting point.
type reasonerExamples struct {
	files      fs.FS
	names      []string
	name, save string
}

// addReasonerExamples offers an example for each NAME.json among the files, and more that have no file.
func addReasonerExamples(command *cobra.Command, files fs.FS, more ...string) *reasonerExamples {
	e := &reasonerExamples{files: files, names: more}
	paths, _ := fs.Glob(files, "*.json") // the pattern is valid
	for _, path := range paths {
		e.names = append(e.names, strings.TrimSuffix(path, ".json"))
	}
	command.Flags().StringVar(&e.name, "example", "", "use the built-in example of this `name`: "+strings.Join(e.names, ", "))
	command.Flags().StringVar(&e.save, "save", "", "copy the example's files into this `folder`, to edit, and stop")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("example", cobra.FixedCompletions(e.names, cobra.ShellCompDirectiveNoFileComp)))
	return e
}

func (e *reasonerExamples) check() error {
	switch {
	case e.name == "" && e.save != "":
		return usagef("--save needs --example")
	case e.name != "" && !slices.Contains(e.names, e.name):
		return usagef("there is no example %q, only %s%s", e.name, strings.Join(e.names, ", "), suggest.Hint(e.name, e.names))
	}
	return nil
}

// reasonerFile is the name and content of an input.
type reasonerFile struct {
	name string
	data []byte
}

// read returns the example's main file, or else the file that the first argument names.
func (e *reasonerExamples) read(command *cobra.Command, args []string) (reasonerFile, error) {
	if e.name != "" {
		data, err := fs.ReadFile(e.files, e.name+".json")
		return reasonerFile{e.name + ".json", data}, err
	}
	name, source := stdinName, command.InOrStdin()
	if args[0] != clips.Stdin {
		file, err := os.Open(args[0])
		if err != nil {
			return reasonerFile{}, clips.Located(args[0], err)
		}
		defer file.Close()
		name, source = args[0], file
	}
	data, err := io.ReadAll(io.LimitReader(source, fields.MaxBytes+1))
	return reasonerFile{name, data}, clips.Located(name, err)
}

// saveFiles writes an example's files and lists their paths. It replaces nothing: a copy may have been edited.
func (e *reasonerExamples) saveFiles(command *cobra.Command, files ...reasonerFile) error {
	for _, file := range files {
		path := filepath.Join(e.save, file.name)
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s is already there; move it, or save to another folder", path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return clips.Located(path, err)
		}
	}
	for _, file := range files {
		path := filepath.Join(e.save, file.name)
		if err := atomicfile.WriteBytes(path, file.data); err != nil {
			return err
		}
		fmt.Fprintln(command.OutOrStdout(), path)
	}
	return nil
}
