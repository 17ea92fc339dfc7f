// Package convert carries out an import: it runs the importer, applies the corrections beside the input, and writes the movie.
package convert

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/importer"
	"github.com/abigail/abigail/internal/report/inspect"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/movie"
)

// Job is one import.
type Job struct {
	// Mapping is what to import. MappingPath names its file, if it has one.
	Mapping     importer.Mapping
	MappingPath string
	// Overrides are those of the command line, which take the place of what corrections say.
	Overrides movie.Overrides
	// Out is the movie's path, or "" or "-" for standard output.
	Out   string
	Stdin io.Reader
}

// Run imports the inputs and writes the movie. What it has to say of them goes to standard error.
func (j *Job) Run(ctx context.Context) error {
	mapping := j.Mapping
	if err := j.protectInputs(mapping); err != nil {
		return err
	}
	corrected, err := correctionsOf(mapping.Inputs)
	if err != nil {
		return err
	}
	if corrected != nil {
		mapping.OverruleSettings(corrected.Settings(j.Overrides))
	}
	m, notes, err := importer.Import(ctx, mapping, j.Stdin)
	for _, note := range notes {
		if note.Warning {
			console.Warn(note.Text)
		} else {
			fmt.Fprintln(console.Stderr, "abigail:", note.Text)
		}
	}
	if err == nil {
		m, err = j.correct(ctx, m, corrected)
	}
	if err != nil {
		return err
	}
	return j.write(m)
}

func (j *Job) write(m *movie.Movie) error {
	if j.Out == "" || j.Out == "-" {
		return movie.Write(console.Stdout, m)
	}
	if err := output.WriteMovie(j.Out, m); err != nil {
		return err
	}
	fmt.Fprintf(console.Stderr, "abigail: wrote %s: %s\n", j.Out, inspect.Summarise(m))
	return nil
}

// protectInputs refuses an output that would replace an input, or be taken for one of a folder's frames.
func (j *Job) protectInputs(m importer.Mapping) error {
	if j.Out == "" || j.Out == "-" {
		return nil
	}
	numbered := strings.ContainsAny(filepath.Base(j.Out), "0123456789")
	for _, in := range append(slices.Clone(m.Inputs), importer.Input{Path: j.MappingPath}) {
		switch {
		case in.Path == "":
		case atomicfile.Replaces(j.Out, in.Path):
			return usage.Errorf("--out %s would overwrite the input %s; write the movie elsewhere", j.Out, in.Path)
		case numbered && sameFolder(in.Path, filepath.Dir(j.Out)):
			return usage.Errorf("--out %s would be taken for one of the frames in %s; write the movie elsewhere", j.Out, in.Path)
		}
	}
	return nil
}

func sameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
