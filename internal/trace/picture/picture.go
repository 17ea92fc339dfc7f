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

// tracer is a film and what has been found in it so far.
type tracer struct {
	film     *paint.Film
	fps      float64
	diagonal float64
	// widestStroke is the width above which a line is a bar, and speck is the area below which a blob is noise.
	widestStroke, speck int
	canvas              *region.Canvas
	// likeness is [paint.Film.Alike] for each pair of labels.
	likeness [][]bool
	viewport
	// frames has the blobs in view.
	frames      [][]*blob
	lineDrawing bool
	// pens is what [tracer.findPens] returns.
	pens []float64
	// covered has, for each blob of each frame, a bit for each of its sample points that a body covers.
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
			return newTracer(painter.Film(), pictures.FPS).scene(ctx)
		}
		if err == nil {
			err = painter.Add(picture)
		}
		if err != nil {
			return track.Scene{}, err
		}
	}
}

func newTracer(film *paint.Film, fps float64) *tracer {
	tr := &tracer{film: film, fps: fps, diagonal: math.Hypot(float64(film.Width), float64(film.Height)), canvas: region.NewCanvas(film.Width, film.Height)}
	const leastWidest, widestShare = 9, 0.008 // pixels, and a share of the diagonal
	tr.widestStroke = max(leastWidest, int(widestShare*tr.diagonal))
	tr.speck = tr.widestStroke * tr.widestStroke / 8
	for a := range film.Colours {
		row := make([]bool, len(film.Colours))
		for b := range row {
			row[b] = film.Alike(paint.Label(a), paint.Label(b))
		}
		tr.likeness = append(tr.likeness, row)
	}
	tr.viewport = viewportOf(film, tr.widestStroke)
	return tr
}

func (tr *tracer) alike(a, b paint.Label) bool {
	return a == b || int(max(a, b)) < len(tr.likeness) && tr.likeness[a][b]
}

// lasts reports whether what is seen in a number of frames is more than a flaw of some of them.
func (tr *tracer) lasts(frames int) bool {
	const briefest, fewest = 0.3, 3 // seconds, and frames
	return float64(frames) >= min(max(briefest*tr.fps, fewest), float64(len(tr.frames)))
}

func (tr *tracer) scene(ctx context.Context) (scene track.Scene, err error) {
	if err := tr.scan(ctx); err != nil {
		return scene, err
	}
	tr.dropCaptions()
	tr.lineDrawing, tr.pens = tr.isLineDrawing(), tr.findPens()
	bodies, err := tr.findBodies(ctx)
	if err != nil {
		return scene, err
	}
	var parts []part
	outline := 0.0
	for _, b := range bodies {
		p := newPart(tr.thing(b), b.source.label, b.source.width())
		p.outline, p.ofFill = b.source.outline, true
		parts, outline = append(parts, p), max(outline, p.outline)
	}
	floor := tr.drawnFloor(outline)
	const leastTolerance = 1.5 // pixels, which rounding alone can open between two edges
	scene.Tolerance = max(leastTolerance, outline/2+0.5)
	strokes, deformable := tr.leftovers(bodies)
	for _, l := range strokes {
		lines, err := tr.followStrokes(ctx, l, floor)
		if err != nil {
			return scene, err
		}
		width := l.width()
		for _, thing := range lines.Things {
			p := newPart(thing, l.label, width)
			p.ofLines = true
			parts = append(parts, p)
		}
		if tr.lineDrawing {
			scene.Floor, scene.Tolerance = lines.Floor, lines.Tolerance
		} else if slices.ContainsFunc(lines.Things, func(thing track.Thing) bool { return thing.Kind == track.Still }) {
			scene.Tolerance = max(scene.Tolerance, width/2+1) // a thing may stand on a stroke's edge or on its middle
		}
		scene.Warnings = append(scene.Warnings, lines.Warnings...)
	}
	for _, l := range deformable {
		width := l.width()
		for _, thing := range tr.followDeformable(l) {
			p := newPart(thing, l.label, width)
			p.ofFill = true
			parts = append(parts, p)
		}
	}
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.seen() == 0 || p.ofLines && !tr.lasts(p.seen()) })
	if !tr.lineDrawing {
		parts = tr.withoutFringes(parts)
	}
	scene.Things = tr.assemble(parts)
	if floor != nil {
		scene.Floor.Level, scene.Floor.Absent, scene.Floor.Estimated = *floor, false, false
	} else if !tr.lineDrawing || scene.Floor.Estimated {
		scene.Floor = tr.undrawnFloor(scene.Things)
	}
	scene.Things = append(scene.Things, tr.wallsMet(scene)...)
	return scene, nil
}
