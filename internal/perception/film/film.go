// Package film makes small movies for the tests of perception, in metres and seconds.
package film

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// FPS is the rate of every sketch.
const FPS = 30

// gravity is in metres a second squared.
const gravity = 9.8

// Sketch builds a small movie in metres, out of named shapes that follow paths.
type Sketch struct{ *movie.Movie }

// Path gives a shape's offset at a time in seconds.
type Path func(t float64) movie.Point

// New returns a sketch with nothing in it.
func New(seconds float64) Sketch {
	return Sketch{&movie.Movie{FPS: FPS, Frames: make([]movie.Frame, int(seconds*FPS)+1)}}
}

// Add adds a named shape that follows a path.
func (s Sketch) Add(name string, shape []movie.Segment, at Path) {
	object := movie.Object{Name: name}
	for n := range shape {
		object.Segments = append(object.Segments, len(s.Frames[0])+n)
	}
	s.Objects = append(s.Objects, object)
	for f := range s.Frames {
		offset := at(float64(f) / FPS)
		for _, segment := range shape {
			s.Frames[f] = append(s.Frames[f], movie.Segment{A: segment.A.Add(offset), B: segment.B.Add(offset)})
		}
	}
}

// AddArm adds a two-jointed arm from a shoulder to a wrist, which bears a rigid hand.
func (s Sketch) AddArm(name string, shoulder movie.Point, palm []movie.Segment, wrist Path) {
	const bone = 1.2
	first := len(s.Frames[0])
	s.Add(name, slices.Concat(make([]movie.Segment, 2), palm), wrist)
	for _, frame := range s.Frames {
		end := frame[first].A
		half := end.Sub(shoulder).Scale(0.5)
		elbow := shoulder.Add(half).Add(half.Unit().Perp().Scale(math.Sqrt(bone*bone - half.Dot(half))))
		frame[first], frame[first+1] = movie.Segment{A: shoulder, B: elbow}, movie.Segment{A: elbow, B: end}
	}
}

// Hide takes an object out of view between two frames, both included.
func (s Sketch) Hide(name string, from, to int) {
	object := s.Objects[slices.IndexFunc(s.Objects, func(o movie.Object) bool { return o.Name == name })]
	for _, frame := range s.Frames[from : to+1] {
		for _, segment := range object.Segments {
			frame[segment] = movie.Missing()
		}
	}
}

// Line joins points, given as x, y, x, y, ...
func Line(xy ...float64) []movie.Segment {
	var out []movie.Segment
	for i := 0; i+3 < len(xy); i += 2 {
		out = append(out, movie.Segment{A: movie.Point{X: xy[i], Y: xy[i+1]}, B: movie.Point{X: xy[i+2], Y: xy[i+3]}})
	}
	return out
}

// Box stands on the origin.
func Box(w, h float64) []movie.Segment { return Line(-w/2, 0, w/2, 0, w/2, h, -w/2, h, -w/2, 0) }

// Table stands on the origin.
func Table(w, h float64) []movie.Segment { return Line(-w/2, 0, -w/2, h, w/2, h, w/2, 0) }

// Hand points at the origin, from above or, for a negative length, from below.
func Hand(length float64) []movie.Segment {
	return slices.Concat(Line(0, 0, 0, length), Line(0, length, -0.03, 1.5*length, 0.03, 1.5*length, 0, length))
}

// Still stays at one place.
func Still(x, y float64) Path { return func(float64) movie.Point { return movie.Point{X: x, Y: y} } }

// Eased passes smoothly through key places, given as time, x, y, time, x, y, ...
func Eased(keys ...float64) Path {
	return func(t float64) movie.Point {
		at := movie.Point{X: keys[1], Y: keys[2]}
		for i := 3; i < len(keys) && t > keys[i-3]; i += 3 {
			u := min(1, (t-keys[i-3])/(keys[i]-keys[i-3]))
			at = at.Add(movie.Point{X: keys[i+1], Y: keys[i+2]}.Sub(at).Scale(u * u * (3 - 2*u)))
		}
		return at
	}
}

// Plus follows p at an offset.
func (p Path) Plus(x, y float64) Path {
	return func(t float64) movie.Point { return p(t).Add(movie.Point{X: x, Y: y}) }
}

// DroppedAt follows p until a time, and then falls to a level.
func (p Path) DroppedAt(release, level float64) Path {
	return func(t float64) movie.Point {
		at, falling := p(min(t, release)), math.Max(0, t-release)
		at.Y = max(level, at.Y-gravity/2*falling*falling)
		return at
	}
}
