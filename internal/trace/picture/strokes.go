package picture

import (
	"context"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/trace/correspond"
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
	return geom.Median(widths)
}

// has reports whether a point is painted in a frame.
func (l layer) has(t int, p movie.Point) bool {
	return slices.ContainsFunc(l.frames[t], func(b *blob) bool { return b.has(p) })
}

// followStrokes traces a layer's centre lines and follows them.
func (st *study) followStrokes(ctx context.Context, l layer, floor *float64) (track.Scene, error) {
	width := l.width()
	soup := make([][]movie.Segment, len(l.frames))
	for t, blobs := range l.frames {
		if err := ctx.Err(); err != nil {
			return track.Scene{}, err
		}
		if t > 0 && slices.Equal(blobs, l.frames[t-1]) {
			soup[t] = soup[t-1]
			continue
		}
		var runs []region.Run
		for _, b := range blobs {
			runs = append(runs, b.pixels...)
		}
		if st.lineDrawing { // the floor's line is the bottom of what stands on it
			for y := range st.floorLine {
				runs = append(runs, region.Run{Y: int16(st.floor.Min.Y + y), X0: int16(st.view.Min.X), X1: int16(st.view.Max.X)})
			}
		}
		soup[t] = st.canvas.Strokes(region.Of(runs), width)
		st.drawOut(soup[t], t, l, width)
	}
	scene, err := correspond.Lines(ctx, soup, correspond.Options{FPS: st.fps, Floor: floor, StrokeWidth: width, Covered: st.coverOf(l), Inked: l.has})
	for i := range scene.Things {
		if !st.lineDrawing {
			scene.Things[i].Colour = st.film.Colours[l.label]
		}
	}
	return scene, err
}

// coverOf returns a test of whether a point is out of view in a frame, or on a blob that may be in front of a layer.
func (st *study) coverOf(l layer) func(int, movie.Point) bool {
	return func(t int, p movie.Point) bool {
		at := pixelAt(p)
		beyond := at.X < st.view.Min.X || at.X >= st.view.Max.X || at.Y < st.view.Min.Y || at.Y >= st.view.Max.Y+st.floorLine
		return beyond || slices.ContainsFunc(st.frames[t], func(b *blob) bool {
			margin := b.outline + onEdge
			return at.In(b.bounds.Inset(-1-int(margin))) && st.isForeign(b, l) && b.pixels.Near(at, margin)
		})
	}
}

func (st *study) isForeign(b *blob, l layer) bool {
	return !st.alike(st.pen(b.label), l.label) && !st.alike(b.label, l.label)
}

// drawOut lengthens each stroke that ends against a shape of another colour up to that shape's edge. A centre line stops short of
// the end of its stroke, which is right for a pen's round tip, and wrong where the stroke goes on behind something.
func (st *study) drawOut(lines []movie.Segment, t int, l layer, width float64) {
	for i := range lines {
		s := &lines[i]
		for _, ends := range [...][2]*movie.Point{{&s.A, &s.B}, {&s.B, &s.A}} {
			tip, along := *ends[0], ends[0].Sub(*ends[1]).Unit()
			for _, b := range st.frames[t] {
				reach := width/2 + b.outline + 2*onEdge
				if !pixelAt(tip).In(b.bounds.Inset(-1-int(reach))) || !st.isForeign(b, l) || b.slenderness() > wiry || b.pixels.Near(pixelAt(tip), b.outline/2+1) ||
					countFunc(lines, func(g movie.Segment) bool { return min(g.A.Sub(tip).Len(), g.B.Sub(tip).Len()) < width }) > 1 {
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
