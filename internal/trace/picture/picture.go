// Package picture finds and follows the things in the pictures of an animation. In all of it y points down, and lengths are in pixels.
//
// The pictures are painted in flat colours, the floor and any frame are found, and the rest is divided into blobs of one colour.
// A filled shape that one template fits throughout is a rigid thing. Strokes are traced along their middles, and followed by
// [correspond.Lines]. What is left changes its shape, and is followed by its outline.
package picture

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/trace/footage"
	"github.com/abigail/abigail/internal/trace/paint"
	"github.com/abigail/abigail/internal/trace/region"
	"github.com/abigail/abigail/internal/trace/track"
)

// study is a film and what has been learnt of it.
type study struct {
	film     *paint.Film
	fps      float64
	diagonal float64
	// widestStroke is the width above which a line is a bar, and speck is the area below which a blob is noise.
	widestStroke, speck int
	canvas              *region.Canvas
	likeness            [][]bool
	viewport
	// frames has the blobs in view.
	frames      [][]*blob
	lineDrawing bool
	// pens is what [study.findPens] returns.
	pens []float64
	// covered has, for each blob of each frame, a bit for each of its spots that a body covers.
	covered [][]uint32
}

// Follow reads all the pictures, and returns the things in them.
func Follow(ctx context.Context, pictures *footage.Reader) (track.Scene, error) {
	scene, err := follow(ctx, pictures)
	if errors.Is(err, paint.ErrNotDrawn) {
		err = fmt.Errorf("this looks like camera footage, since %w, and only drawings can be traced; "+
			"follow its things with a tracker such as DeepLabCut, SLEAP, MediaPipe or YOLO, and import that tracker's output", err)
	}
	return scene, err
}

func follow(ctx context.Context, pictures *footage.Reader) (track.Scene, error) {
	painter := paint.NewPainter(pictures.Width, pictures.Height)
	for {
		picture, err := pictures.Next()
		if err == io.EOF {
			return newStudy(painter.Film(), pictures.FPS).scene(ctx)
		}
		if err == nil {
			err = painter.Add(picture)
		}
		if err != nil {
			return track.Scene{}, err
		}
	}
}

func newStudy(film *paint.Film, fps float64) *study {
	st := &study{film: film, fps: fps, diagonal: math.Hypot(float64(film.Width), float64(film.Height)), canvas: region.NewCanvas(film.Width, film.Height)}
	st.widestStroke = max(9, int(0.008*st.diagonal))
	st.speck = st.widestStroke * st.widestStroke / 8
	for a := range film.Colours {
		row := make([]bool, len(film.Colours))
		for b := range row {
			row[b] = film.Alike(paint.Label(a), paint.Label(b))
		}
		st.likeness = append(st.likeness, row)
	}
	st.viewport = viewportOf(film, st.widestStroke)
	return st
}

func (st *study) alike(a, b paint.Label) bool {
	return a == b || int(max(a, b)) < len(st.likeness) && st.likeness[a][b]
}

// lasts reports whether what is seen in a number of frames is more than a flaw of some of them.
func (st *study) lasts(frames int) bool {
	const briefest, fewest = 0.3, 3 // seconds, and frames
	return float64(frames) >= min(max(briefest*st.fps, fewest), float64(len(st.frames)))
}

func (st *study) scene(ctx context.Context) (scene track.Scene, err error) {
	if err := st.scan(ctx); err != nil {
		return scene, err
	}
	st.dropCaptions()
	st.lineDrawing, st.pens = st.isLineDrawing(), st.findPens()
	bodies, err := st.findBodies(ctx)
	if err != nil {
		return scene, err
	}
	var parts []part
	outline := 0.0
	for _, b := range bodies {
		parts, outline = append(parts, part{Thing: st.thing(b), labels: []paint.Label{b.source.label}, outline: b.source.outline, width: b.source.width(), ofFill: true, pieces: 1}), max(outline, b.source.outline)
	}
	floor := st.drawnFloor(outline)
	scene.Tolerance = max(1.5, outline/2+0.5)
	strokes, supple := st.leftovers(bodies)
	for _, l := range strokes {
		lines, err := st.followStrokes(ctx, l, floor)
		if err != nil {
			return scene, err
		}
		width := l.width()
		for _, thing := range lines.Things {
			parts = append(parts, part{Thing: thing, labels: []paint.Label{l.label}, width: width, ofLines: true, pieces: 1})
		}
		if st.lineDrawing {
			scene.Floor, scene.Tolerance = lines.Floor, lines.Tolerance
		} else if slices.ContainsFunc(lines.Things, func(thing track.Thing) bool { return thing.Kind == track.Still }) {
			scene.Tolerance = max(scene.Tolerance, width/2+1) // a thing may stand on a stroke's edge or on its middle
		}
		scene.Warnings = append(scene.Warnings, lines.Warnings...)
	}
	for _, l := range supple {
		width := l.width()
		for _, thing := range st.followSupple(l) {
			parts = append(parts, part{Thing: thing, labels: []paint.Label{l.label}, width: width, ofFill: true, pieces: 1})
		}
	}
	if parts = slices.DeleteFunc(parts, func(p part) bool { return p.seen() == 0 || p.ofLines && !st.lasts(p.seen()) }); !st.lineDrawing {
		parts = st.withoutFringes(parts)
	}
	scene.Things = st.assemble(parts)
	if floor != nil {
		scene.Floor.Level, scene.Floor.Absent, scene.Floor.Estimated = *floor, false, false
	} else if !st.lineDrawing || scene.Floor.Estimated {
		scene.Floor = st.undrawnFloor(scene.Things)
	}
	scene.Things = append(scene.Things, st.wallsMet(scene)...)
	return scene, nil
}
