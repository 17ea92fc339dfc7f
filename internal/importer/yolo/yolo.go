// Package yolo reads the folder that Ultralytics writes with save_txt: a text file for each frame in which something was found.
package yolo

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/importer/detection"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/movie"
)

// keypointCutoff is the confidence under which Ultralytics itself draws no keypoint.
const keypointCutoff = 0.5

// Options say what the files do not.
type Options struct {
	detection.Options
	// Picture is the video's width and height.
	Picture movie.Point
	// HasSkeleton leaves the keypoints numbered, for a skeleton to name.
	HasSkeleton bool
}

// row is one detection, whose numbers have yet to be told apart.
type row struct {
	file    *source.FrameFile
	line    int
	class   string
	track   string
	numbers []float64
}

func (r row) errorf(format string, args ...any) error {
	return source.Failure(r.file.Path, source.LineError(r.line, format, args...))
}

// Read draws the boxes in the folder at path, and returns its poses, or nil. Its errors start with the path of the file at fault.
func Read(ctx context.Context, path string, o Options, d *drawing.Drawing) (*pose.Recording, error) {
	rows, err := readFolder(ctx, path, d)
	if err != nil {
		return nil, err
	}
	takeTracks(rows)
	l, err := findLayout(rows)
	if err != nil {
		return nil, err
	}
	if o.Picture.X == 0 {
		return nil, source.Failure(path, pose.ErrNoPicture)
	}
	if l.shape == mask {
		d.Notef("each mask is drawn as the box around it")
	}
	posed := map[string]bool{}
	for _, r := range rows {
		posed[r.class] = posed[r.class] || slices.ContainsFunc(l.keypoints(r), func(k pose.Keypoint) bool { return drawing.Seen(k.Point) })
	}
	var boxes []detection.Box
	var bodies []row
	for _, r := range rows {
		if posed[r.class] {
			bodies = append(bodies, r)
			continue
		}
		b := detection.Box{Frame: r.file.Frame, Track: r.track, Class: r.class, Corners: l.corners(r), Score: l.score(r)}
		boxes = append(boxes, b.InPixels(o.Picture))
	}
	if len(boxes) > 0 {
		err = detection.Draw(ctx, boxes, o.Options, d)
	}
	if err != nil || len(bodies) == 0 {
		return nil, source.Failure(path, err)
	}
	return record(bodies, l, o, d)
}

func readFolder(ctx context.Context, path string, d *drawing.Drawing) (rows []row, err error) {
	files, err := source.Frames(path, ".txt", d)
	if err != nil {
		return nil, err
	}
	first := d.FirstFrame(files[0].Frame)
	for i := range files {
		file := &files[i]
		file.Frame -= first
		d.Frames = file.Frame + 1
		text, err := source.ReadFile(file.Path, source.MaxFrameFile)
		if errors.Is(err, source.ErrEmpty) {
			continue
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		if rows, err = appendRows(rows, text, file, &d.Allowance); err != nil {
			return nil, source.Failure(file.Path, err)
		}
	}
	if len(rows) == 0 {
		return nil, source.Failure(path, errors.New("nothing is seen in any frame"))
	}
	return rows, nil
}

func appendRows(rows []row, text []byte, file *source.FrameFile, allowance *drawing.Allowance) ([]row, error) {
	table, err := delimited.Open(text, delimited.Options{Spaces: true})
	if err != nil {
		return nil, err
	}
	for line, err := range table.Rows() {
		if err = cmp.Or(err, allowance.ReservePose(len(line.Cells)/2)); err != nil {
			return nil, err
		}
		var numbers []float64
		for _, cell := range line.Cells {
			n, err := drawing.Number(cell)
			if err != nil {
				return nil, line.Errorf("%w; a row of YOLO's is a class, a box, and further numbers", err)
			}
			numbers = append(numbers, n)
		}
		if len(numbers) <= boxNumbers || !isWhole(numbers[0]) {
			return nil, line.Errorf("a row of YOLO's has the number of a class and at least four more, and this one does not")
		}
		rows = append(rows, row{file: file, line: line.Line, class: strconv.Itoa(int(numbers[0])), numbers: numbers[1:]})
	}
	return rows, nil
}

func isWhole(n float64) bool { return n >= 0 && n == math.Trunc(n) }

// record gives the poses to their tracks.
func record(rows []row, l layout, o Options, d *drawing.Drawing) (*pose.Recording, error) {
	r := &pose.Recording{Cutoff: keypointCutoff}
	for k := range l.count {
		r.Keypoints = append(r.Keypoints, strconv.Itoa(k))
	}
	tracks, classes := map[string]*pose.Individual{}, map[string]string{}
	for _, next := range rows {
		p := pose.Pose{Frame: next.file.Frame, Points: l.keypoints(next)}
		who := tracks[next.track]
		switch {
		case next.track == "":
			r.Unlinked = append(r.Unlinked, p)
			continue
		case who == nil:
			who = &pose.Individual{Name: next.track}
			tracks[next.track] = who
			classes[next.track] = next.class
			r.Individuals = append(r.Individuals, who)
		case who.Poses[len(who.Poses)-1].Frame == p.Frame:
			return nil, next.errorf("track %s is in this frame twice; the results of two runs may have been written to one folder", next.track)
		}
		who.Poses = append(who.Poses, p)
	}
	if len(r.Individuals) > 0 && len(r.Unlinked) > 0 {
		d.Warnf("left out the poses that the tracker gave to no track: %d", len(r.Unlinked))
		r.Unlinked = nil
	}
	if !o.HasSkeleton {
		r.NameNumbered(d)
	}
	r.Noun = cmp.Or(o.Classes[rows[0].class], r.Kind("body"))
	r.Classes = o.Classes.Names(rows[0].class)
	for _, who := range r.Individuals {
		class := classes[who.Name]
		who.Name, who.Classes = cmp.Or(o.Classes[class], r.Kind("body"))+"-"+who.Name, o.Classes.Names(class)
	}
	return r, r.Unscale(0, o.Picture)
}
