// Package camera finds how the camera pans, tilts and zooms, and takes that motion out of a movie.
//
// The scenery is the set of segments that one view for each frame keeps in place. A camera is taken to move only if
// that explains more than a still one does, and only if separate things bear witness to it: one thing that glides
// through an empty picture is no evidence of a pan.
package camera

import (
	"context"
	"math"
	"math/cmplx"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

const (
	// trimRatio is how many times the median residual a segment may be off, and still count in a frame's view.
	trimRatio = 3
	// widestTilt is the largest angle, in radians, by which the scenery's level lines may correct the camera's mean tilt.
	widestTilt = 0.15
	// squareShare is the share of the scenery's length that must be level or upright for it to show which way is up.
	squareShare = 0.5
	// squareSlack is the angle, in radians, within which such lines agree.
	squareSlack = 0.02
)

// Shot is a movie as a still, level camera would have seen it.
type Shot struct {
	// Movie is the one that was given, if the camera keeps still.
	Movie  *movie.Movie
	views  []View
	middle movie.Point
}

// Middle returns the middle of the scenery, if the camera moves.
func (s *Shot) Middle() movie.Point { return s.middle }

// Moves reports whether the camera moves.
func (s *Shot) Moves() bool { return s.views != nil }

// View returns the way from the steadied movie to the one that was given.
func (s *Shot) View(frame int) View {
	if s.views == nil {
		return Still
	}
	return s.views[frame]
}

// Steady takes the camera's motion out of a movie, which it does not change. It fails only when the context is done.
// A movie with a model is taken as drawn.
func Steady(ctx context.Context, m *movie.Movie) (*Shot, error) {
	shot := &Shot{Movie: m}
	if m.Model != nil {
		return shot, nil
	}
	scenery, slack := findScenery(m)
	if scenery == nil {
		return shot, ctx.Err()
	}
	views, world := follow(m, scenery, slack)
	if err := ctx.Err(); err != nil || views == nil {
		return shot, err
	}
	level(views, world)
	steadied, middle := *m, geom.Centre(movie.Bounds(world))
	steadied.Frames = make([]movie.Frame, len(m.Frames))
	for f, frame := range m.Frames {
		back := views[f].inverse()
		steadied.Frames[f] = make(movie.Frame, len(frame))
		for i, s := range frame {
			steadied.Frames[f][i] = back.Segment(s)
		}
	}
	switch {
	case m.Ground.Estimated:
		steadied.Ground = steadied.EstimateGround()
	case !m.Ground.Absent: // a stated floor is that of the first frame, beneath the middle of the scenery
		beneath := movie.Point{X: views[0].Point(middle).X, Y: m.Ground.Level}
		steadied.Ground.Level = views[0].inverse().Point(beneath).Y
	}
	return &Shot{&steadied, views, middle}, nil
}

// follow fits a view to every frame, and returns the scenery's place in the world. It returns nil if the scenery is lost.
func follow(m *movie.Movie, scenery []int, slack float64) ([]View, []movie.Segment) {
	views := make([]View, len(m.Frames))
	world := slices.Repeat([]movie.Segment{movie.Missing()}, len(scenery))
	// The first pass places each segment where it is first seen. The second has their mean places to go by.
	for range 2 {
		sums, counts, strays := make([]movie.Segment, len(scenery)), make([]float64, len(scenery)), make([]float64, len(scenery))
		view := Still
		for f, frame := range m.Frames {
			if next, ok := trimmedView(frame, scenery, world); ok {
				view = next
			}
			views[f] = view
			for k, i := range scenery {
				seen := view.inverse().Segment(frame[i])
				if !world[k].Seen() {
					world[k] = seen
				}
				switch {
				case !seen.Seen():
				case Still.residual(world[k], seen) > slack:
					strays[k]++
				default:
					sums[k], counts[k] = movie.Segment{A: sums[k].A.Add(seen.A), B: sums[k].B.Add(seen.B)}, counts[k]+1
				}
			}
		}
		var kept []int
		world = world[:0]
		for k, i := range scenery {
			if counts[k] > 0 && strays[k] <= strayShare*counts[k] {
				kept, world = append(kept, i), append(world, movie.Segment{A: sums[k].A.Scale(1 / counts[k]), B: sums[k].B.Scale(1 / counts[k])})
			}
		}
		if scenery = kept; len(scenery) < 2 {
			return nil, nil
		}
	}
	return views, world
}

// trimmedView fits the scenery that a frame shows, leaving out what is far off.
func trimmedView(frame movie.Frame, scenery []int, world []movie.Segment) (view View, ok bool) {
	limit := math.Inf(1)
	residuals := make([]float64, 0, len(scenery))
	for range 3 {
		var f fit
		for k, i := range scenery {
			if frame[i].Seen() && world[k].Seen() && !(view.residual(world[k], frame[i]) > limit) {
				f.add(world[k], frame[i])
			}
		}
		if view, ok = f.view(); !ok {
			return view, false
		}
		residuals = residuals[:0]
		for k, i := range scenery {
			if frame[i].Seen() && world[k].Seen() {
				residuals = append(residuals, view.residual(world[k], frame[i]))
			}
		}
		limit = trimRatio * median.Of(residuals)
	}
	return view, true
}

// level turns and scales the world so that it has the camera's mean zoom, and its walls and table tops are square.
// Where the scenery has few such lines, the camera is level on average.
func level(views []View, world []movie.Segment) {
	var mean complex128
	for _, v := range views {
		mean += v.zoom / complex(float64(len(views)), 0)
	}
	// tilt is a line's angle from the nearer of level and upright, in the mean picture.
	tilt := func(s movie.Segment) float64 {
		return math.Remainder(cmplx.Phase(mean*complexOf(s.B.Sub(s.A))), math.Pi/2)
	}
	var tilts []float64
	for _, s := range world {
		if math.Abs(tilt(s)) <= widestTilt {
			tilts = append(tilts, tilt(s))
		}
	}
	usual := median.Of(tilts)
	var total, square, sum, weight float64
	for _, s := range world {
		length := s.Len()
		if total += length; math.Abs(tilt(s)-usual) <= squareSlack {
			square, sum, weight = square+length, sum+length*length*tilt(s), weight+length*length
		}
	}
	if square >= squareShare*total {
		mean *= cmplx.Rect(1, -sum/weight)
	}
	pivot := complexOf(geom.Centre(movie.Bounds(world)))
	unlevel := View{mean, pivot - mean*pivot}.inverse()
	for f := range views {
		views[f] = views[f].after(unlevel)
	}
}
