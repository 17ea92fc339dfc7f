package objects

import (
	"math"
	"math/rand"
	"slices"
	"testing"

	"github.com/abigail/abigail/movie"
)

type shape = []movie.Segment

func pt(x, y float64) movie.Point { return movie.Point{X: x, Y: y} }

// line draws a polyline through x1, y1, x2, y2, ...
func line(xy ...float64) shape {
	var s shape
	for i := 0; i+3 < len(xy); i += 2 {
		s = append(s, movie.Segment{A: pt(xy[i], xy[i+1]), B: pt(xy[i+2], xy[i+3])})
	}
	return s
}

func box(x, y, w, h float64) shape { return line(x, y, x+w, y, x+w, y+h, x, y+h, x, y) }
func cup(x, y, w, h float64) shape { return line(x, y+h, x, y, x+w, y, x+w, y+h) }

// ball draws a regular polygon with a corner at the bottom.
func ball(x, y, r float64, sides int) shape {
	var xy []float64
	for k := range sides + 1 {
		p := pt(0, -r).Rotate(2 * math.Pi * float64(k%sides) / float64(sides))
		xy = append(xy, x+p.X, y+p.Y)
	}
	return line(xy...)
}

// table has its top at height 0.8, from x to x+1.2.
func table(x, overhang float64) shape {
	return slices.Concat(line(x, 0.8, x+1.2, 0.8), line(x+overhang, 0, x+overhang, 0.8), line(x+1.2-overhang, 0, x+1.2-overhang, 0.8))
}

// person stands at x, with the left toe at x+0.35 and the tip of the reaching arm at hand.
func person(x float64, hand movie.Point) shape {
	const bone = 0.4
	shoulder := pt(x, 1.35)
	half := hand.Sub(shoulder).Scale(0.5)
	elbow := shoulder.Add(half).Sub(half.Perp().Unit().Scale(math.Sqrt(bone*bone - half.Dot(half))))
	return slices.Concat(
		line(x, 0.85, x, 1.45), ball(x, 1.55, 0.1, 8),
		line(x, 0.85, x-0.1, 0.45, x-0.25, 0, x-0.1, 0), line(x, 0.85, x+0.2, 0.45, x+0.2, 0, x+0.35, 0),
		line(x, 1.35, x-0.15, 1.1, x-0.2, 0.85), line(x, 1.35, elbow.X, elbow.Y, hand.X, hand.Y))
}

func mapped(s shape, to func(movie.Point) movie.Point) shape {
	out := make(shape, len(s))
	for i, g := range s {
		out[i] = movie.Segment{A: to(g.A), B: to(g.B)}
	}
	return out
}

func shifted(s shape, x, y float64) shape {
	return mapped(s, func(p movie.Point) movie.Point { return p.Add(pt(x, y)) })
}

func hidden(s shape) shape { return slices.Repeat(shape{movie.Missing()}, len(s)) }

// film draws things for some seconds, and returns the movie with the indices of each thing's segments.
func film(fps, seconds float64, draw func(time float64) []shape) (*movie.Movie, [][]int) {
	m := &movie.Movie{FPS: fps}
	for t := range int(math.Round(fps*seconds)) + 1 {
		m.Frames = append(m.Frames, slices.Concat(draw(float64(t)/fps)...))
	}
	var things [][]int
	next := 0
	for _, s := range draw(0) {
		var indices []int
		for range s {
			indices, next = append(indices, next), next+1
		}
		things = append(things, indices)
	}
	return m, things
}

// tracker adds error to a copy of a movie: white and wander are standard deviations, wild and lost are chances.
type tracker struct{ white, wander, wild, lost float64 }

func (k tracker) watch(m *movie.Movie) *movie.Movie {
	const wanderTime, wildJump = 0.4, 0.1
	random := rand.New(rand.NewSource(1))
	normal := func(sigma float64) movie.Point { return pt(random.NormFloat64(), random.NormFloat64()).Scale(sigma) }
	drift := make([]movie.Point, 2*len(m.Frames[0]))
	out, keep := *m, 0.0
	out.Frames = nil
	for _, frame := range m.Frames {
		end := -1
		seen := mapped(frame, func(p movie.Point) movie.Point {
			end++
			drift[end] = drift[end].Scale(keep).Add(normal(k.wander * math.Sqrt(1-keep*keep)))
			if random.Float64() < k.wild {
				return p.Add(normal(wildJump))
			}
			return p.Add(drift[end]).Add(normal(k.white))
		})
		for i := range seen {
			if random.Float64() < k.lost {
				seen[i] = movie.Missing()
			}
		}
		out.Frames, keep = append(out.Frames, seen), math.Exp(-1/m.FPS/wanderTime)
	}
	return &out
}

func follow(t testing.TB, m *movie.Movie) *Tracks {
	t.Helper()
	tracks, err := Follow(t.Context(), m)
	if err != nil {
		t.Fatal(err)
	}
	return tracks
}

// objectOf returns the index of the object that has exactly these segments, or -1.
func objectOf(tracks *Tracks, segments []int) int {
	sorted := slices.Sorted(slices.Values(segments))
	return slices.IndexFunc(tracks.Objects, func(o Object) bool { return slices.Equal(o.Segments, sorted) })
}

func wantObjects(t testing.TB, tracks *Tracks, things [][]int) {
	t.Helper()
	for _, segments := range things {
		if objectOf(tracks, segments) < 0 {
			var got [][]int
			for _, o := range tracks.Objects {
				got = append(got, o.Segments)
			}
			t.Fatalf("objects are %v, want %v", got, things)
		}
	}
}

// worstError returns how far any cleaned end of an object is from the truth, in any frame. It is NaN if one is missing.
func worstError(tracks *Tracks, object int, truth *movie.Movie) float64 {
	worst := 0.0
	for t, frame := range truth.Frames {
		for k, s := range tracks.Segments(object, t, nil) {
			want := frame[tracks.Objects[object].Segments[k]]
			worst = max(worst, s.A.Sub(want.A).Len(), s.B.Sub(want.B).Len())
		}
	}
	return worst
}
