package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/importer"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

// importCorrections reads the corrections beside an import's only input. It returns nil if there are none.
func importCorrections(command *cobra.Command, inputs []importer.Input) (*corrections.File, error) {
	for _, in := range inputs {
		clip := in.Path
		if plain := strings.TrimSuffix(clip, ".gz"); clip != clips.Stdin && !clips.IsFolder(clip) {
			clip = strings.TrimSuffix(plain, filepath.Ext(plain)) + ".json" // a tracker's file may end in anything
		}
		switch stored := corrections.Beside(clip); {
		case stored.Path == "":
		case len(inputs) > 1:
			warn(command, stored.Path+" is not applied, since several inputs are merged; put corrections beside the movie that is written")
		default:
			file, warnings, err := stored.Parse()
			for _, warning := range warnings {
				warn(command, warning.String())
			}
			return file, err
		}
	}
	return nil, nil
}

// correct writes corrections into an imported movie, unless it will lie beside them, and so get them whenever it is read.
func (f *importFlags) correct(command *cobra.Command, m *movie.Movie, file *corrections.File) (*movie.Movie, error) {
	if file == nil || !isStdout(f.out) && atomicfile.Replaces(corrections.PathFor(f.out), file.Path) {
		return m, nil
	}
	var cast movie.Cast // as the importer has made of the flags, which may name a class
	if f.names.agents.list() != nil {
		cast.Agents = m.Agents
	}
	if f.names.fixed.list() != nil {
		cast.Fixed = append([]string{}, m.Fixed...)
	}
	m, err := file.Bake(command.Context(), m, movie.Overrides{Cast: &cast})
	if err != nil {
		return nil, err
	}
	if file.Friction != nil {
		warn(command, file.Path+`: a movie's file has no place for "friction"; give it with --friction, or in corrections beside the movie`)
	}
	fmt.Fprintln(command.ErrOrStderr(), "abigail: applied", file.Path)
	return m, nil
}
