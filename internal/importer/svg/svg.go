// Package svg reads a folder of SVG files, one for each frame, or a flip book of layers, and matches their shapes from frame to frame.
package svg

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
)

// Options choose elements, with all that is in them, by id or label. A * stands for any text.
type Options struct {
	Include, Exclude []string
	// FPS is the rate of the frames, or 0 if it is not known.
	FPS float64
}

// reader holds the state of reading one folder.
type reader struct {
	Options
	drawing *drawing.Drawing
	// matched has the patterns that were of use, and seen the names that they were tried on.
	matched, seen map[string]bool
	omissions
	isPlot bool
}

// frame is the shapes of one file.
type frame struct {
	source.FrameFile
	shapes []shape
}

// Read draws the folder at path. Its errors start with the path of the file at fault.
func Read(ctx context.Context, path string, o Options, d *drawing.Drawing) error {
	files, err := source.Frames(path, ".svg", d)
	if err != nil {
		return err
	}
	r := newReader(o, d)
	var frames []frame
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		text, err := source.ReadFile(file.Path, source.MaxFrameFile)
		if err != nil {
			return err
		}
		own, err := r.readFile(file, text, len(files) == 1)
		if err != nil {
			return source.Failure(file.Path, err)
		}
		frames = append(frames, own...)
	}
	d.Frames = frames[len(frames)-1].Frame + 1
	return source.Failure(path, r.finish(ctx, frames))
}

// readFile returns a file's frame, or the frames of a flip book if the file is the only one.
func (r *reader) readFile(file source.FrameFile, text []byte, alone bool) ([]frame, error) {
	allowance := r.drawing.Allowance // a copy, since the tree is dropped after this file
	root, err := source.ParseXML(text, &allowance)
	if err != nil {
		return nil, err
	}
	if root.Name != "svg" {
		return nil, fmt.Errorf("this is not SVG: it starts with <%s>", root.Name)
	}
	if bytes.Contains(text, []byte("<?xml-stylesheet")) {
		r.unstyled["<?xml-stylesheet?>"] = true
	}
	p := r.newPage(root)
	if alone {
		if frames, err := p.readFlipBook(file, root); frames != nil || err != nil {
			return frames, err
		}
	}
	shapes, err := p.read(root, nil)
	return []frame{{file, shapes}}, err
}

func newReader(o Options, d *drawing.Drawing) *reader {
	return &reader{Options: o, drawing: d, matched: map[string]bool{}, seen: map[string]bool{}, omissions: newOmissions()}
}

func (r *reader) finish(ctx context.Context, frames []frame) error {
	for _, pattern := range slices.Concat(r.Include, r.Exclude) {
		if !r.matched[pattern] {
			return fmt.Errorf("no element has the id or label %q%s", pattern, suggest.Hint(pattern, slices.Sorted(maps.Keys(r.seen))))
		}
	}
	r.report(r.drawing)
	if r.isPlot {
		r.drawing.Notef("left out matplotlib's axes, text and backgrounds; fix the limits and use an equal aspect, or still things will seem to move")
	}
	unwrap(frames)
	things, unmatched := r.match(frames)
	r.nameObjects(things)
	r.drawing.Tolerance = tolerance(things, frames)
	for _, t := range things {
		if err := r.drawThing(t); err != nil {
			return err
		}
	}
	for _, list := range unmatched {
		if err := r.followLines(ctx, list, frames); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) matches(patterns, names []string) bool {
	found := false
	for _, pattern := range patterns {
		for _, name := range names {
			if ok, _ := path.Match(pattern, name); name != "" && (ok || pattern == name) {
				found, r.matched[pattern] = true, true
			}
			r.seen[name] = true
		}
	}
	return found
}
