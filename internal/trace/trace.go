// Package trace opens whatever can stand for a movie. A video, a picture, a folder of numbered pictures and a movie without
// correspondence each become an ordinary movie, with objects named for how they look.
package trace

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/trace/correspond"
	"github.com/abigail/abigail/internal/trace/footage"
	"github.com/abigail/abigail/internal/trace/picture"
	"github.com/abigail/abigail/movie"
)

// Loader reads movies of any kind. The zero value is ready for use. Errors begin with the path.
type Loader struct {
	Overrides movie.Overrides
}

// Load reads the file or the folder at path.
func (l Loader) Load(ctx context.Context, path string) (*movie.Movie, []movie.Warning, error) {
	if IsFootage(path) {
		return l.Trace(ctx, filetree.Tree{}, path)
	}
	return l.follower(ctx).ReadFile(path, l.Overrides)
}

// Read reads a movie from a stream, which cannot be footage.
func (l Loader) Read(ctx context.Context, r io.Reader, name string) (*movie.Movie, []movie.Warning, error) {
	buffered := bufio.NewReader(r)
	if head, _ := buffered.Peek(signatureBytes); footage.Begins(head) { // a failure shows again in reading
		return nil, nil, fmt.Errorf("%s: a video or a picture cannot be read from a pipe; name its file", name)
	}
	return l.follower(ctx).Read(buffered, name, l.Overrides)
}

// signatureBytes are enough to tell footage from a movie.
const signatureBytes = 12

// IsFootage reports whether a path is that of a video, a picture or a folder of numbered pictures, by its name or its content.
func IsFootage(path string) bool { return IsFootageIn(filetree.Tree{}, path) }

// IsFootageIn is [IsFootage] for a path in a tree.
func IsFootageIn(tree filetree.Tree, path string) bool {
	if footage.IsIn(tree, path) {
		return true
	}
	file, err := tree.OpenRegular(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := bufio.NewReader(file).Peek(signatureBytes) // a short file is no footage
	return footage.Begins(head)
}

// isFile is false for a pipe, which a look would use up.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Trace follows the things in the footage at a path in a tree. The movie then goes through the writer and the reader, so that overrides, checks and
// warnings are just those of its import.
func (l Loader) Trace(ctx context.Context, tree filetree.Tree, path string) (*movie.Movie, []movie.Warning, error) {
	if err := l.Overrides.Check(); err != nil {
		return nil, nil, err
	}
	if l.Overrides.YAxis == "up" {
		return nil, nil, fmt.Errorf("%s: in a picture y points down, so leave out --y-axis up", path)
	}
	pictures, err := footage.Open(ctx, path, footage.Options{FPS: l.Overrides.FPS, Tree: tree})
	if err != nil {
		return nil, nil, err
	}
	defer pictures.Close()
	scene, err := picture.Follow(ctx, pictures)
	if err != nil {
		return nil, nil, pictures.Locate(err)
	}
	traced := &movie.Movie{FPS: pictures.FPS, YDown: true, Ground: movie.Ground{Estimated: true}}
	// Whole pixels tell perception how far the lines can be trusted. A rigid template shows no error of its own.
	if err := fill(traced, scene, math.Round); err != nil {
		return nil, nil, pictures.Locate(err)
	}
	remarks := slices.Concat(pictures.Warnings, scene.Warnings, settleFloor(traced, l.Overrides.Ground))
	var text bytes.Buffer
	if err := movie.Write(&text, traced); err != nil {
		return nil, nil, pictures.Locate(err)
	}
	o := l.Overrides
	o.Ground = nil // it is settled
	m, warnings, err := movie.Read(&text, path, o)
	if err != nil {
		return nil, nil, err
	}
	m.Name = footage.NameOf(m.Name)
	var all []movie.Warning
	for _, remark := range remarks {
		all = append(all, movie.Warning{File: path, Message: remark})
	}
	return m, append(all, warnings...), nil
}

// follower finds the correspondence in a movie of bare lines.
func (l Loader) follower(ctx context.Context) movie.Follower {
	return func(m *movie.Movie) ([]string, error) {
		frames, seen := make([][]movie.Segment, len(m.Frames)), false
		for t, frame := range m.Frames {
			for i, s := range frame {
				frame[i] = flipped(s)
			}
			frames[t], seen = frame, seen || len(frame) > 0
		}
		if !seen {
			return nil, errors.New("the movie's frames have no segments")
		}
		warnings, err := Lines(ctx, m, frames)
		if err != nil {
			return nil, err
		}
		return append(warnings, settleFloor(m, l.Overrides.Ground)...), nil
	}
}

// Lines follows things through frames of bare lines, which have y down, and makes them the frames and objects of a movie
// that has only its settings. A floor that is Estimated stays so unless one is drawn.
func Lines(ctx context.Context, m *movie.Movie, frames [][]movie.Segment) (warnings []string, err error) {
	options := correspond.Options{FPS: m.FPS}
	if !m.Ground.Absent && !m.Ground.Estimated {
		options.Floor = new(-m.Ground.Level)
	}
	scene, err := correspond.Lines(ctx, frames, options)
	if err != nil {
		return nil, err
	}
	return scene.Warnings, fill(m, scene, func(v float64) float64 { return v })
}

// IsLoose reports whether a file is a movie without correspondence.
func IsLoose(path string) (loose bool) {
	if !isFile(path) {
		return false
	}
	_, _, _ = movie.Follower(func(*movie.Movie) ([]string, error) {
		loose = true
		return nil, errors.ErrUnsupported
	}).ReadFile(path, movie.Overrides{})
	return loose
}
