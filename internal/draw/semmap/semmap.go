// Package semmap draws a semantic map: clips as named points, and each word's extent as a line round its clips.
package semmap

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// Map is what is to be drawn.
type Map struct {
	// Axes are the captions of the level axis and the upright one.
	Axes    [2]string
	Clips   []Clip
	Extents []Extent
	Width   float64
}

// Clip is a point of the map, with y up.
type Clip struct {
	Name string
	At   movie.Point
}

// Extent is a word with the indices of its clips, of which it has at least one.
type Extent struct {
	Word  string
	Clips []int
	// Language numbers the word's language, which sets the dashes of its line.
	Language int
}

// drawing is a map on its way onto a canvas.
type drawing struct {
	*Map
	canvas *draw.Canvas
	size   float64
	plot   draw.Rect
	points []draw.Point
	// taken is the room that dots and names have.
	taken []draw.Rect
}

// Canvas draws the map, with one scale for both axes. Clips whose names have no room are numbered, and listed beneath.
func (m *Map) Canvas() *draw.Canvas {
	d := drawing{Map: m, canvas: draw.New(m.Width, 0), size: max(draw.SmallestText, min(m.Width/64, 13))}
	d.canvas.Title = fmt.Sprintf("A semantic map of %d clips, with the extents of %d words", len(m.Clips), len(m.Extents))
	d.frame()
	rings := d.rings()
	spots := d.spots()
	for _, spot := range spots {
		at, radius := d.points[spot[0]], d.radius(spot)
		d.canvas.Circle(at, radius, draw.Style{Fill: draw.Ink})
		d.taken = append(d.taken, draw.Rect{X: at.X, Y: at.Y}.Inset(-radius-1))
	}
	for i, ring := range rings {
		d.nameExtent(i, ring)
	}
	var numbered [][]int
	for _, spot := range spots {
		if !d.nameSpot(spot, len(numbered)+1) {
			numbered = append(numbered, spot)
		}
	}
	d.key(numbered)
	return d.canvas
}

// frame places the clips, and draws the axes.
func (d *drawing) frame() {
	box := movie.Bounds([]movie.Segment{{}})
	for _, clip := range d.Clips {
		box = box.Union(movie.Bounds([]movie.Segment{{A: clip.At, B: clip.At}}))
	}
	d.plot = draw.Rect{X: 2.8 * d.size, Y: 0.6 * d.size, W: d.Width - 3.4*d.size}
	extent, side, above := box.Max.Sub(box.Min), 0.2*d.plot.W, 5.5*d.size
	scale := min((d.plot.W-2*side)/extent.X, 0.75*d.plot.W/extent.Y)
	d.plot.H = max(extent.Y*scale+2*above, 0.45*d.plot.W)
	place := func(p movie.Point) draw.Point {
		p = p.Sub(geom.Centre(box)).Scale(scale)
		return draw.Pt(d.plot.X+d.plot.W/2+p.X, d.plot.Y+d.plot.H/2-p.Y)
	}
	for _, clip := range d.Clips {
		d.points = append(d.points, place(clip.At))
	}
	origin, rule, font := place(movie.Point{}), draw.Style{Stroke: draw.Rule, Width: 0.6}, draw.Font{Size: d.size, Colour: draw.Grey}
	d.canvas.Rect(d.plot, rule)
	rule.Dash = 2
	d.canvas.Line(draw.Pt(d.plot.X, origin.Y), draw.Pt(d.plot.Right(), origin.Y), rule)
	d.canvas.Line(draw.Pt(origin.X, d.plot.Y), draw.Pt(origin.X, d.plot.Bottom()), rule)
	step := math.Pow(2, math.Ceil(math.Log2(4*d.size/scale)))
	for tick := -step * math.Ceil(d.Width/scale/step); tick*scale < d.Width; tick += step {
		at, text := place(movie.Point{X: tick, Y: tick}), fmt.Sprintf("%.3g", tick)
		if font.Anchor = draw.Middle; at.X > d.plot.X && at.X < d.plot.Right()-d.size {
			d.canvas.Text(draw.Pt(at.X, d.plot.Bottom()+1.2*d.size), text, font)
		}
		if font.Anchor = draw.End; at.Y > d.plot.Y+d.size && at.Y < d.plot.Bottom() && font.Width(text) < d.plot.X {
			d.canvas.Text(draw.Pt(d.plot.X-0.2*d.size, font.Baseline(at.Y)), text, font)
		}
	}
	font.Anchor = draw.Middle
	d.canvas.Text(draw.Pt(d.plot.X+d.plot.W/2, d.plot.Bottom()+2.7*d.size), "across: "+d.Axes[0]+";  up: "+d.Axes[1], font)
	d.canvas.Height = math.Ceil(d.plot.Bottom() + 3.4*d.size)
}

// dashes are those of the languages' lines in turn: unbroken, dashed and dotted.
var dashes = [...]float64{0, 5, 0.5}

// rings draws the extents. One that shares a clip with a smaller one keeps further out, so that no two lines coincide.
func (d *drawing) rings() []geom.Hull {
	const corners, deepest = 24, 6
	order := make([]int, len(d.Extents))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(d.Extents[a].Clips), len(d.Extents[b].Clips)) })
	rings, depths := make([]geom.Hull, len(order)), make([]int, len(d.Clips))
	for _, i := range order {
		extent, depth := d.Extents[i], 0
		for _, clip := range extent.Clips {
			depth = max(depth, depths[clip])
		}
		var rim []movie.Segment
		clearance := d.size * (0.9 + 0.4*float64(depth))
		for _, clip := range extent.Clips {
			depths[clip] = (depth + 1) % deepest
			for k := range corners {
				spoke := draw.Pt(clearance, 0).Rotate(2 * math.Pi * float64(k) / corners)
				rim = append(rim, movie.Segment{A: d.points[clip], B: d.points[clip].Add(spoke)})
			}
		}
		rings[i] = geom.HullOf(rim)
		dash, colour := dashes[extent.Language%len(dashes)], draw.Palette(i%draw.Hues)
		d.canvas.Polygon(rings[i], draw.Style{Stroke: colour, Fill: colour.Faded(0.07), Width: 1.3, Dash: dash})
	}
	return rings
}

// spots gathers the clips whose dots would run together.
func (d *drawing) spots() (spots [][]int) {
	for i, p := range d.points {
		if k := slices.IndexFunc(spots, func(spot []int) bool { return d.points[spot[0]].Sub(p).Len() < 0.3*d.size }); k >= 0 {
			spots[k] = append(spots[k], i)
		} else {
			spots = append(spots, []int{i})
		}
	}
	return spots
}

func (d *drawing) radius(spot []int) float64 {
	return d.size * min(0.2*math.Sqrt(float64(len(spot))), 0.6)
}
