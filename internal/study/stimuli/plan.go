// Package stimuli writes simulated clips with their labels: those of storyboards, and random corpora.
package stimuli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/userfile"
	"github.com/abigail/abigail/internal/sim/stage"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/thesis"
	"github.com/abigail/abigail/movie"
)

// Request says where simulated clips go. Its fields are the flags of the simulate command.
type Request struct {
	// Out is a movie's path, a folder, or "" or "-" for standard output.
	Out string
	// Log receives the simulator's events, and Picture the moment at which a storyboard cannot be played.
	Log, Picture string
	// Conditions is the path of a table that takes the place of each storyboard's own.
	Conditions string
	Jobs       int
	Stdin      io.Reader
}

// Play plays a storyboard under each of its conditions. No output may replace one of the sources.
func (r *Request) Play(ctx context.Context, file userfile.File, sources []string) error {
	simulations, err := r.plan(file)
	if err != nil {
		return err
	}
	return r.perform(ctx, sources, simulations)
}

// simulation is one clip to make, and where its parts go. An empty path means that a part is not written.
type simulation struct {
	play               func(context.Context) (*stage.Clip, error)
	movie, labels, log string
}

// PlayFolder plays every storyboard in a folder. It passes over JSON files that say they are something else.
func (r *Request) PlayFolder(ctx context.Context, folder string) error {
	if r.Out == "" || r.Out == "-" || namesMovie(r.Out) || r.Log != "" {
		return usage.Errorf("%s is a folder, so give --out FOLDER for its clips, and no --log", folder)
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return clips.Located(folder, err)
	}
	var paths []string
	var simulations []simulation
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || !strings.EqualFold(filepath.Ext(path), ".json") {
			continue
		}
		if kind := clips.KindOf(path); kind != clips.Unstated && kind != "storyboard" {
			continue
		}
		file, err := userfile.Read(path, r.Stdin)
		if err != nil {
			return err
		}
		more, err := r.plan(file)
		if err != nil {
			return err
		}
		paths = append(paths, path)
		simulations = append(simulations, more...)
	}
	if paths == nil {
		return fmt.Errorf("%s: no storyboards (NAME.json) in this folder", folder)
	}
	return r.perform(ctx, paths, simulations)
}

func namesMovie(path string) bool {
	lower := strings.ToLower(path)
	return strings.HasSuffix(lower, ".json") || strings.HasSuffix(lower, ".gz")
}

// PlayModel films one of the thesis's models.
func (r *Request) PlayModel(ctx context.Context, model string) error {
	s, title := r.paths(model, "")
	s.play = func(ctx context.Context) (*stage.Clip, error) { return thesis.Film(ctx, model, title) }
	return r.perform(ctx, nil, []simulation{s})
}

// plan reads a storyboard, and returns a simulation for each of its conditions.
func (r *Request) plan(file userfile.File) ([]simulation, error) {
	var table []storyboard.Condition
	if r.Conditions != "" {
		sheet, err := userfile.Read(r.Conditions, r.Stdin)
		if err == nil {
			table, err = storyboard.ReadTable(sheet.Name, sheet.Data)
		}
		if err != nil {
			return nil, err
		}
	}
	variants, err := storyboard.Read(file.Name, file.Data, table)
	if err != nil {
		return nil, err
	}
	if len(variants) > 1 && (r.Out == "" || r.Out == "-" || r.Log == "-") {
		return nil, usage.Errorf("%s makes %d clips, which standard output cannot hold; give --out FOLDER", file.Name, len(variants))
	}
	var simulations []simulation
	for _, v := range variants {
		stem := cmp.Or(v.Name, movie.NameOf(file.Name))
		if v.Name == "" && file.Name == clips.StdinName {
			stem = "clip"
		}
		if err := storyboard.CheckFileName(v.Name); err != nil {
			return nil, v.Locate(file.Name, err)
		}
		var s simulation
		s, v.Name = r.paths(stem, v.Condition)
		s.play = func(ctx context.Context) (*stage.Clip, error) {
			clip, err := stage.Play(ctx, v.Storyboard)
			if err != nil {
				return nil, v.Locate(file.Name, err)
			}
			return clip, nil
		}
		simulations = append(simulations, s)
	}
	return simulations, nil
}

// paths returns where one clip goes, and its name. A condition's name is added to that of each file.
func (r *Request) paths(stem, condition string) (s simulation, name string) {
	marked := func(path string) string {
		if condition == "" || path == "" || path == "-" {
			return path
		}
		folder, base := filepath.Split(path)
		name := movie.NameOf(base)
		return folder + name + "-" + condition + base[len(name):]
	}
	s.movie, s.log = r.Out, marked(r.Log)
	switch {
	case r.Out == "" && r.Log != "":
		return s, stem
	case r.Out == "" || r.Out == "-":
		s.movie = "-"
		return s, stem
	case !namesMovie(r.Out):
		s.movie = filepath.Join(r.Out, stem+".json")
	}
	s.movie = marked(s.movie)
	s.labels = labelsPath(s.movie)
	return s, movie.NameOf(s.movie)
}

func labelsPath(moviePath string) string {
	return filepath.Join(filepath.Dir(moviePath), movie.NameOf(moviePath)+clips.LabelsSuffix)
}
