package convert

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/importer"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/movie"
)

// correctionsOf reads the corrections beside an import's only input. It returns nil if there are none.
func correctionsOf(inputs []importer.Input) (*corrections.File, error) {
	for _, in := range inputs {
		clip := in.Path
		if plain := strings.TrimSuffix(clip, ".gz"); clip != clips.Stdin && !clips.IsFolder(clip) {
			clip = strings.TrimSuffix(plain, filepath.Ext(plain)) + ".json" // a tracker's file may end in anything
		}
		switch stored := corrections.Beside(clip); {
		case stored.Path == "":
		case len(inputs) > 1:
			console.Warn(stored.Path + " is not applied, since several inputs are merged; put corrections beside the movie that is written")
		default:
			file, warnings, err := stored.Parse()
			for _, warning := range warnings {
				console.Warn(warning.String())
			}
			return file, err
		}
	}
	return nil, nil
}

// correct writes corrections into an imported movie, unless it will lie beside them, and so get them whenever it is read.
func (j *Job) correct(ctx context.Context, m *movie.Movie, file *corrections.File) (*movie.Movie, error) {
	if file == nil || !output.IsStdout(j.Out) && atomicfile.Replaces(corrections.PathFor(j.Out), file.Path) {
		return m, nil
	}
	var cast movie.Cast // as the importer has made of the flags, which may name a class
	if given := j.Overrides.Cast; given != nil && given.Agents != nil {
		cast.Agents = m.Agents
	}
	if given := j.Overrides.Cast; given != nil && given.Fixed != nil {
		cast.Fixed = append([]string{}, m.Fixed...)
	}
	m, err := file.Bake(ctx, m, movie.Overrides{Cast: &cast})
	if err != nil {
		return nil, err
	}
	if file.Friction != nil {
		console.Warn(file.Path + `: a movie's file has no place for "friction"; give it with --friction, or in corrections beside the movie`)
	}
	fmt.Fprintln(console.Stderr, "abigail: applied", file.Path)
	return m, nil
}
