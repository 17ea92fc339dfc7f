package draw

import (
	"github.com/abigail/abigail/movie"
)

// Point is a position on a canvas, or in a movie where a [View] takes it.
type Point = movie.Point

// Pt returns the point (x, y).
func Pt(x, y float64) Point { return Point{X: x, Y: y} }

// Rect is an upright rectangle, given by its top left corner and its size.
type Rect struct{ X, Y, W, H float64 }

// Right returns the x of r's right edge.
func (r Rect) Right() float64 { return r.X + r.W }

// Bottom returns the y of r's lower edge.
func (r Rect) Bottom() float64 { return r.Y + r.H }

// Inset returns r with each edge moved inward by d.
func (r Rect) Inset(d float64) Rect { return Rect{r.X + d, r.Y + d, r.W - 2*d, r.H - 2*d} }

// Centre returns the middle of r.
func (r Rect) Centre() Point { return Pt(r.X+r.W/2, r.Y+r.H/2) }

// Encloses reports whether all of s lies in r.
func (r Rect) Encloses(s Rect) bool {
	return r.Contains(Pt(s.X, s.Y)) && r.Contains(Pt(s.Right(), s.Bottom()))
}

// Contains reports whether p lies in r or on its edge.
func (r Rect) Contains(p Point) bool {
	return r.X <= p.X && p.X <= r.Right() && r.Y <= p.Y && p.Y <= r.Bottom()
}

// Overlaps reports whether r and s share some area.
func (r Rect) Overlaps(s Rect) bool {
	return r.X < s.Right() && s.X < r.Right() && r.Y < s.Bottom() && s.Y < r.Bottom()
}

// Clip returns the piece of the line from a to b that lies in r, if there is one. The method is that of Liang and Barsky.
func (r Rect) Clip(a, b Point) (Point, Point, bool) {
	d := b.Sub(a)
	enter, leave := 0.0, 1.0
	// Each edge is the speed at which the line approaches it and the room that a has before it.
	for _, edge := range [4][2]float64{{-d.X, a.X - r.X}, {d.X, r.Right() - a.X}, {-d.Y, a.Y - r.Y}, {d.Y, r.Bottom() - a.Y}} {
		switch speed, room := edge[0], edge[1]; {
		case speed < 0:
			enter = max(enter, room/speed)
		case speed > 0:
			leave = min(leave, room/speed)
		case !(room >= 0) || speed != 0: // outside, or not a number
			return a, b, false
		}
	}
	return a.Add(d.Scale(enter)), a.Add(d.Scale(leave)), enter <= leave
}
