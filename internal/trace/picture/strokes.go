package picture

import (
	"context"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/internal/trace/correspond"
	"github.com/abigail/abigail/internal/trace/paint"
	"github.com/abigail/abigail/internal/trace/region"
	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// width returns the usual width of the layer's strokes.
func (l layer) width() float64 {
	var widths []float64
	for _, blobs := range l.frames {
		var area, perimeter float64
		for _, b := range blobs {
			area, perimeter = area+b.area, perimeter+b.perimeter
		}
		if area > 0 {
			widths = append(widths, 2*area/perimeter)
		}
	}
	return median.Of(widths)
}

// has reports whether a point is painted in a frame.
func (l layer) has(t int, p movie.Point) bool {
	return slices.ContainsFunc(l.frames[t], func(b *blob) bool { return b.has(p) })
}

// followStrokes traces a layer's centre lines and follows them.
func (tr *tracer) followStrokes(ctx context.Context, l layer, floor *float64) (track.Scene, error) {
	width := l.width()
	centreLines := make([][]movie.Segment, len(l.frames))
	for t, blobs := range l.frames {
		if err := ctx.Err(); err != nil {
			return track.Scene{}, err
		}
		if t > 0 && slices.Equal(blobs, l.frames[t-1]) {
			centreLines[t] = centreLines[t-1]
			continue
		}
		var runs []region.Run
		for _, b := range blobs {
			runs = append(runs, b.pixels...)
		}
		if tr.lineDrawing { // the floor's line is the bottom of what stands on it
			for y := range tr.floorLine {
				runs = append(runs, region.Run{Y: int16(tr.floor.Min.Y + y), X0: int16(tr.view.Min.X), X1: int16(tr.view.Max.X)})
			}
		}
		if centreLines[t] = tr.canvas.Strokes(region.Of(runs), width); !tr.lineDrawing {
			hidden := tr.hiddenStretches(centreLines[t], t, l, width)
			tr.extendToShapes(centreLines[t], t, l, width)
			centreLines[t] = append(centreLines[t], hidden...)
		}
	}
	scene, err := correspond.Lines(ctx, centreLines, correspond.Options{
		FPS: tr.fps, Floor: floor, StrokeWidth: width, Covered: tr.coverOf(l), Inked: l.has, Framework: l.label != paint.Ink,
	})
	labels := slices.Repeat([]paint.Label{l.label}, len(scene.Things))
	for i := 0; tr.lineDrawing && i < len(labels); i++ {
		labels[i] = tr.penOf(scene.Things[i], l)
	}
	if !tr.lineDrawing || slices.ContainsFunc(labels, func(label paint.Label) bool { return !tr.alike(label, labels[0]) }) {
		for i, label := range labels {
			scene.Things[i].Colour = tr.film.Colours[label]
		}
	}
	return scene, err
}

// penOf returns the colour in which most of a thing's lines are drawn.
func (tr *tracer) penOf(thing track.Thing, l layer) paint.Label {
	const samples = 10
	lengths := make([]float64, len(tr.film.Colours))
	for t := range sampled(len(l.frames), samples) {
		for _, s := range thing.Frames[t] {
			if i := slices.IndexFunc(l.frames[t], func(b *blob) bool { return s.Seen() && b.has(s.At(0.5)) }); i >= 0 {
				lengths[tr.pen(l.frames[t][i].label)] += s.Len()
			}
		}
	}
	return max(paint.Ink, paint.Label(slices.Index(lengths, slices.Max(lengths))))
}

// hiddenStretches returns the pieces of a frame's strokes that lie behind things of other colours: those where a line goes in at one
// side, and goes straight on at the other or meets the end of a line there.
func (tr *tracer) hiddenStretches(lines []movie.Segment, t int, l layer, width float64) (hidden []movie.Segment) {
	const (
		step         = 2      // pixels
		sure, slight = 5, 1.5 // in widths: the length of a line whose direction is known, and a distance that is as good as none
		across       = 0.5    // the least sine of a corner
	)
	covered := tr.coverOf(l)
	for _, s := range lines {
		for _, ends := range [...][2]movie.Point{{s.A, s.B}, {s.B, s.A}} {
			along := ends[0].Sub(ends[1]).Unit()
			shown, from, run := ends[0], movie.Point{}, math.Inf(1) // run is the length of the stroke since it came out
			for gone := float64(step); s.Len() > sure*width && gone < 4*s.Len(); gone += step {
				p := ends[0].Add(along.Scale(gone))
				if slices.ContainsFunc(l.frames[t], func(b *blob) bool { return b.pixels.Near(pixelAt(p), 1) }) {
					if shown, run = p, run+step; run >= slight*width && !math.IsInf(run, 1) {
						hidden, run = append(hidden, movie.Segment{A: from, B: p}), math.Inf(1)
					}
					continue
				}
				if aside := along.Perp().Scale(width / 2); !covered(t, p.Add(aside)) && !covered(t, p.Sub(aside)) {
					break
				}
				if math.IsInf(run, 1) {
					from = shown.Sub(along.Scale(width))
				}
				run = 0
				makesCorner := func(g movie.Segment) bool {
					return g.Len() > sure*width && math.Abs(g.B.Sub(g.A).Unit().Cross(along)) > across && g != s && endDistance(g, p) < slight*width
				}
				if gone > 2*width && slices.ContainsFunc(lines, makesCorner) {
					hidden = append(hidden, movie.Segment{A: from, B: p.Add(along.Scale(width))})
				}
			}
		}
	}
	return hidden
}

// endDistance is that from a point to the nearer end of a segment.
func endDistance(s movie.Segment, p movie.Point) float64 {
	return min(s.A.Sub(p).Len(), s.B.Sub(p).Len())
}

// coverOf returns a test of whether a point is out of view in a frame, or on a blob that may be in front of a layer.
func (tr *tracer) coverOf(l layer) func(int, movie.Point) bool {
	return func(t int, p movie.Point) bool {
		at := pixelAt(p)
		beyond := at.X < tr.view.Min.X || at.X >= tr.view.Max.X || at.Y < tr.view.Min.Y || at.Y >= tr.view.Max.Y+tr.floorLine
		return beyond || slices.ContainsFunc(tr.frames[t], func(b *blob) bool {
			margin := b.outline + edgeError
			return at.In(b.bounds.Inset(-1-int(margin))) && tr.isForeign(b, l) && b.pixels.Near(at, margin)
		})
	}
}

// isForeign reports whether a blob is of another colour than a layer's strokes. A hairline may be ink whatever its colour.
func (tr *tracer) isForeign(b *blob, l layer) bool {
	if tr.lineDrawing || l.label == paint.Ink && tr.isHairline(b) {
		return false
	}
	return !tr.alike(tr.pen(b.label), l.label) && !tr.alike(b.label, l.label)
}

// extendToShapes lengthens each stroke that ends against a shape of another colour up to that shape's edge. A centre line stops short of
// the end of its stroke, which is right for a pen's round tip, and wrong where the stroke goes on behind something.
func (tr *tracer) extendToShapes(lines []movie.Segment, t int, l layer, width float64) {
	for i := range lines {
		s := &lines[i]
		for _, ends := range [...][2]*movie.Point{{&s.A, &s.B}, {&s.B, &s.A}} {
			tip, along := *ends[0], ends[0].Sub(*ends[1]).Unit()
			for _, b := range tr.frames[t] {
				reach := width/2 + b.outline + 2*edgeError
				if !pixelAt(tip).In(b.bounds.Inset(-1-int(reach))) || !tr.isForeign(b, l) || b.slenderness() > stickLike {
					continue
				}
				endsHere := func(g movie.Segment) bool { return endDistance(g, tip) < width }
				if reached := b.pixels.Near(pixelAt(tip), b.outline/2+1); reached || countFunc(lines, endsHere) > 1 {
					continue
				}
				for gone := 1.0; gone <= reach; gone += 0.5 {
					if b.has(tip.Add(along.Scale(gone))) {
						*ends[0] = tip.Add(along.Scale(gone - b.outline/2))
						break
					}
				}
			}
		}
	}
}
