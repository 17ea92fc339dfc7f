package camera

import (
	"math"
	"math/cmplx"

	"github.com/abigail/abigail/movie"
)

// View is how the camera shows the world in one frame: turned, scaled and shifted. Points are complex numbers here,
// so that a world point z appears at zoom·z + shift.
type View struct{ zoom, shift complex128 }

// Still is the view of a camera that does not move.
var Still = View{zoom: 1}

func complexOf(p movie.Point) complex128 { return complex(p.X, p.Y) }
func pointOf(z complex128) movie.Point   { return movie.Point{X: real(z), Y: imag(z)} }

// Point returns where a point of the world appears in the picture.
func (v View) Point(p movie.Point) movie.Point { return pointOf(v.zoom*complexOf(p) + v.shift) }

// Vector returns how a displacement in the world appears in the picture.
func (v View) Vector(d movie.Point) movie.Point { return pointOf(v.zoom * complexOf(d)) }

// Segment returns where a segment of the world appears in the picture.
func (v View) Segment(s movie.Segment) movie.Segment {
	if !s.Seen() {
		return s
	}
	return movie.Segment{A: v.Point(s.A), B: v.Point(s.B)}
}

func (v View) inverse() View { return View{1 / v.zoom, -v.shift / v.zoom} }

// after returns the view that applies w first.
func (v View) after(w View) View { return View{v.zoom * w.zoom, v.zoom*w.shift + v.shift} }

// residual returns how far the worse end of a segment appears from where it is seen.
func (v View) residual(world, seen movie.Segment) float64 {
	a, b := v.Point(world.A).Sub(seen.A), v.Point(world.B).Sub(seen.B)
	return math.Sqrt(max(a.Dot(a), b.Dot(b)))
}

// fit collects segments and their sightings, for the view that matches them by least squares.
type fit struct {
	count, squares      float64
	origin, seenOrigin  complex128 // the first of each, taken off all for the sake of precision
	world, seen, moment complex128
}

func (f *fit) add(world, seen movie.Segment) {
	if f.count == 0 {
		f.origin, f.seenOrigin = complexOf(world.A), complexOf(seen.A)
	}
	for _, pair := range [2][2]movie.Point{{world.A, seen.A}, {world.B, seen.B}} {
		z, w := complexOf(pair[0])-f.origin, complexOf(pair[1])-f.seenOrigin
		f.count, f.squares = f.count+1, f.squares+real(z*cmplx.Conj(z))
		f.world, f.seen, f.moment = f.world+z, f.seen+w, f.moment+w*cmplx.Conj(z)
	}
}

// inertia returns the sum of the squared distances of the world's points from their mean.
func (f *fit) inertia() float64 { return f.squares - real(f.world*cmplx.Conj(f.world))/f.count }

// view reports false if the segments do not fix one.
func (f *fit) view() (View, bool) {
	n := complex(f.count, 0)
	zoom := (f.moment - f.seen*cmplx.Conj(f.world)/n) / complex(f.inertia(), 0)
	return View{zoom, f.seenOrigin + f.seen/n - zoom*(f.origin+f.world/n)}, f.inertia() > 0 && zoom != 0
}
