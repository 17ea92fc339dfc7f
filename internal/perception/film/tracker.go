package film

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/abigail/abigail/movie"
)

// Ball stands on the origin.
func Ball(radius float64) []movie.Segment {
	const corners = 16
	var xy []float64
	for n := range corners + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(n%corners) / corners)
		xy = append(xy, radius*sin, radius-radius*cos)
	}
	return Line(xy...)
}

// ThrownAt follows p until a time, and then flies on at the speed that it had, down to a level.
func (p Path) ThrownAt(release, level float64) Path {
	const instant = 1e-4
	velocity := p(release).Sub(p(release - instant)).Scale(1 / instant)
	landing := (velocity.Y + math.Sqrt(velocity.Y*velocity.Y+2*gravity*(p(release).Y-level))) / gravity
	return func(t float64) movie.Point {
		since := min(max(0, t-release), landing)
		return p(min(t, release)).Add(velocity.Scale(since)).Sub(movie.Point{Y: gravity / 2 * since * since})
	}
}

// Then follows p until a time, and another path after it.
func (p Path) Then(time float64, next Path) Path {
	return func(t float64) movie.Point {
		if t < time {
			return p(t)
		}
		return next(t)
	}
}

// Redraw replaces the segments of a named object in every frame in which it is seen.
func (s Sketch) Redraw(name string, draw func(frame int, outline []movie.Segment) []movie.Segment) {
	object := s.Objects[slices.IndexFunc(s.Objects, func(o movie.Object) bool { return o.Name == name })]
	first, count := object.Segments[0], len(object.Segments)
	for f, frame := range s.Frames {
		if own := frame[first : first+count]; own[0].Seen() {
			copy(own, draw(f, own))
		}
	}
}

// Track turns a sketch of boxes into a tracker's output: each edge errs by sigma, and there is no floor.
func (s Sketch) Track(sigma float64) {
	random := rand.New(rand.NewPCG(1, 2))
	off := func(v float64) float64 { return v + sigma*random.NormFloat64() }
	for _, object := range s.Objects {
		s.Redraw(object.Name, func(_ int, outline []movie.Segment) []movie.Segment {
			b := movie.Bounds(outline)
			return Rectangle(off(b.Min.X), off(b.Min.Y), off(b.Max.X), off(b.Max.Y))
		})
	}
	s.Ground = movie.Ground{Absent: true}
}

// Rectangle is an upright one between two corners.
func Rectangle(x0, y0, x1, y1 float64) []movie.Segment {
	return Line(x0, y0, x1, y0, x1, y1, x0, y1, x0, y0)
}

// Shake moves each named object as a whole by an error that is new in every frame, as when a shape is drawn round a tracked point.
func (s Sketch) Shake(sigma float64, names ...string) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, name := range names {
		s.Redraw(name, func(_ int, outline []movie.Segment) []movie.Segment {
			by := movie.Point{X: random.NormFloat64(), Y: random.NormFloat64()}.Scale(sigma)
			for n, g := range outline {
				outline[n] = movie.Segment{A: g.A.Add(by), B: g.B.Add(by)}
			}
			return outline
		})
	}
}

// Pan films the sketch with a camera that pans, sways, tilts and zooms. It returns where a point appears in a frame.
func (s Sketch) Pan() func(frame int, p movie.Point) movie.Point {
	view := func(frame int, p movie.Point) movie.Point {
		t := float64(frame) / FPS
		return p.Rotate(0.02 + 0.03*math.Sin(1.3*t)).Scale(1 + 0.04*t).Add(movie.Point{X: -0.3 * t, Y: 0.05 * math.Sin(3*t)})
	}
	for f, frame := range s.Frames {
		for n, g := range frame {
			frame[n] = movie.Segment{A: view(f, g.A), B: view(f, g.B)}
		}
	}
	s.Ground = s.EstimateGround()
	return view
}
