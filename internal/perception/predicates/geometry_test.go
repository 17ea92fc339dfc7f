package predicates_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/sim/sketch"
	"github.com/abigail/abigail/movie"
)

type (
	outline = []movie.Segment
	picture map[string]outline
)

// line joins the points whose coordinates are given in turn.
func line(coordinates ...float64) outline {
	var points []movie.Point
	for pair := range slices.Chunk(coordinates, 2) {
		points = append(points, movie.Point{X: pair[0], Y: pair[1]})
	}
	return sketch.Line(points...)
}

func box(x, y, w, h float64) outline { return line(x, y, x+w, y, x+w, y+h, x, y+h, x, y) }
func cup(x, y, w, h float64) outline { return line(x, y+h, x, y, x+w, y, x+w, y+h) }

func ball(x, y, radius, angle float64) outline {
	return sketch.Ring(movie.Point{X: x, Y: y}, radius, 16, angle)
}

// turned turns an outline counterclockwise about a point.
func turned(o outline, x, y, angle float64) (out outline) {
	pivot := movie.Point{X: x, Y: y}
	for _, s := range o {
		out = append(out, movie.Segment{A: pivot.Add(s.A.Sub(pivot).Rotate(angle)), B: pivot.Add(s.B.Sub(pivot).Rotate(angle))})
	}
	return out
}

// film makes a movie of that many seconds, or a still picture for none.
func film(seconds float64, draw func(time float64) picture) *movie.Movie {
	m := &movie.Movie{FPS: 30}
	for f := 0; f <= int(seconds*m.FPS); f++ {
		var frame movie.Frame
		p := draw(float64(f) / m.FPS)
		for _, name := range slices.Sorted(maps.Keys(p)) {
			object := movie.Object{Name: name}
			for _, s := range p[name] {
				object.Segments, frame = append(object.Segments, len(frame)), append(frame, s)
			}
			if f == 0 {
				m.Objects = append(m.Objects, object)
			}
		}
		m.Frames = append(m.Frames, frame)
	}
	return m
}

func check(t *testing.T, name string, m *movie.Movie, claims ...string) {
	t.Run(name, func(t *testing.T) {
		expect(t, observe(t, m), claims...)
		expect(t, observe(t, mirrored(m)), claims...)
	})
}

func TestStillPictures(t *testing.T) {
	still := func(name string, p picture, claims ...string) {
		check(t, name, film(0, func(float64) picture { return p }), claims...)
	}
	still("under an upturned cup", picture{"a": box(0.1, 0, 0.1, 0.1), "b": line(0, 0, 0, 0.3, 0.3, 0.3, 0.3, 0)}, "not inside(a, b)", "upright(b)")
	still("on a chair", picture{"a": box(0.05, 0.4, 0.1, 0.1), "b": slices.Concat(line(0, 0, 0, 0.9), line(0, 0.4, 0.4, 0.4, 0.4, 0))}, "not inside(a, b)")
	still("in a cupboard", picture{"a": box(0.2, 0, 0.2, 0.1), "b": line(0, 0, 0.6, 0, 0.6, 1.5, 0, 1.5)}, "inside(a, b)", "upright(b)", "not tight-fit(a, b)")
	still("across a wall", picture{"a": box(-0.05, 0.05, 0.2, 0.1), "b": cup(0, 0, 0.5, 0.4)}, "not inside(a, b)", "not tight-fit(a, b)")
	still("a lid on a cup", picture{"a": box(-0.02, 0.2, 0.24, 0.03), "b": cup(0, 0, 0.2, 0.2)}, "not inside(a, b)", "not tight-fit(a, b)", "above(a, b)")
	still("an exact fit", picture{"a": box(0, 0, 0.1, 0.3), "b": cup(0, 0, 0.1, 0.15)}, "tight-fit(a, b)", "inside(a, b)", "not inside(b, a)", "not tight-fit(b, a)")
	still("a ball that fills a tube", picture{"a": ball(0.1, 0.097, 0.097, 0), "b": cup(0, 0, 0.2, 0.5)}, "tight-fit(a, b)")
	still("a loose peg", picture{"a": box(0.03, 0, 0.1, 0.3), "b": cup(0, 0, 0.16, 0.15)}, "inside(a, b)", "not tight-fit(a, b)")
	still("a cap on a pen", picture{"a": box(0, 0, 0.1, 0.6), "b": line(-0.002, 0.45, -0.002, 0.6, 0.102, 0.6, 0.102, 0.45)}, "tight-fit(a, b)", "not inside(a, b)")
	still("a hole in a block", picture{"a": box(0.102, 0.1, 0.096, 0.25), "b": line(0, 0, 0.3, 0, 0.3, 0.2, 0.2, 0.2, 0.2, 0.1, 0.1, 0.1, 0.1, 0.2, 0, 0.2, 0, 0)},
		"tight-fit(a, b)", "inside(a, b)", "closed(b)")
	still("postures", picture{"cube": box(0, 0, 0.2, 0.2), "spilt": line(1, 0, 1.2, 0, 1.2, 0.2, 1, 0.2), "tilted": turned(box(2, 0, 0.5, 0.1), 2, 0, math.Pi/4)},
		"not upright(cube)", "not lying(cube)", "not round(cube)", "lying(spilt)", "not upright(tilted)", "not lying(tilted)", "not moving(_)", "not rotating(_)")
}

func TestMotions(t *testing.T) {
	check(t, "passing in front", film(2, func(time float64) picture {
		return picture{"a": box(time, 0.1, 0.1, 0.1), "b": cup(0.7, 0, 0.6, 0.5)}
	}), "not inside(a, b)", "toward(a, b)", "away(a, b)")
	check(t, "flying past in a few frames", film(0.4, func(time float64) picture {
		return picture{"a": box(7*time, 0.1, 0.05, 0.05), "b": cup(1, 0, 0.6, 0.5)}
	}), "not inside(a, b)")
	check(t, "put in through a door", film(2, func(time float64) picture {
		return picture{"a": box(min(time, 1), 0.1, 0.1, 0.1), "b": box(0.7, 0, 0.6, 0.5)}
	}), "inside(a, b)")
	check(t, "riding on a tray", film(1, func(time float64) picture {
		return picture{"a": box(time+0.1, 0.05, 0.1, 0.1), "b": box(time, 0, 0.5, 0.05)}
	}), "sliding(b, ground)", "not sliding(a, _)", "not sliding(b, a)")
	check(t, "down a slope", film(1, func(time float64) picture {
		const slope = 0.5
		way := 1.5 * time * time
		return picture{"ramp": line(0, 0, 4*math.Cos(slope), 4*math.Sin(slope), 4*math.Cos(slope), 0, 0, 0),
			"a": turned(box(1.7-way, 0, 0.2, 0.15), 0, 0, slope), "b": turned(ball(3.5-way, 0.1, 0.1, way/0.1), 0, 0, slope)}
	}), "sliding(a, ramp)", "not rolling(a, _)", "not rotating(a)", "rolling(b, ramp)", "not sliding(b, _)")
	check(t, "backspin", film(1, func(time float64) picture { return picture{"a": ball(time, 0.1, 0.1, 3*time)} }),
		"sliding(a, ground)", "rotating(a)", "not rolling(a, _)")
	check(t, "spinning on the spot", film(1, func(time float64) picture { return picture{"a": ball(0, 0.1, 0.1, 3*time)} }),
		"rotating(a)", "not sliding(a, _)", "not rolling(a, _)", "not translating(a)")
	check(t, "tipping over", clip(t, "topple-yes"), "not rolling(bottle, _)", "upright(bottle)", "lying(bottle)")
	check(t, "walking", clip(t, "carry-yes"), "upright(ann)", "not rotating(ann)", "not airborne(ann)", "not sliding(ann, _)", "rotating(_)")
}
