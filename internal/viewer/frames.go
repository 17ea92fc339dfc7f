package viewer

import (
	"cmp"
	"context"
	"math"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/movie"
)

// gridSteps is the number of steps across a movie's longer side: several to a pixel of any screen.
const gridSteps = 8192

// grid turns a movie's coordinates into the page's, which are whole numbers from 1 with y down.
type grid struct {
	corner draw.Point
	scale  float64
}

func newGrid(world movie.Box) grid {
	return grid{draw.Pt(world.Min.X, world.Max.Y), gridSteps / max(world.Max.X-world.Min.X, world.Max.Y-world.Min.Y)}
}

func (g grid) vector(v draw.Point) (x, y int32) {
	const furthest = 1 << 24 // far off the picture, and differences still fit
	steps := func(length float64) int32 { return int32(max(-furthest, min(math.Round(length*g.scale), furthest))) }
	return steps(v.X), steps(-v.Y)
}

func (g grid) point(p draw.Point) (x, y int32) {
	x, y = g.vector(p.Sub(g.corner))
	return cmp.Or(x+1, -1), y + 1 // an x of 0 stands for a segment that is not seen
}

// The values of the series of verdicts.
const (
	unstable int32 = iota
	stable
	undecided
)

// recorder holds what the page needs of each frame.
type recorder struct {
	grid
	// segments has four numbers for each segment, all 0 if it is not seen, and layers has one.
	segments, layers series
	// The others list records: x, y and kind; x, y and a vector; a segment and the vectors of its ends.
	joints, forces, falls, shifts series
	verdicts                      series
}

// record solves every frame, and returns the series by the names that web/stage.js knows, and the most layers that a frame has.
func record(ctx context.Context, s *depict.Drawing, g grid) (packed map[string][]byte, layers int, err error) {
	r := &recorder{grid: g}
	all := map[string]*series{
		"segments": &r.segments, "layers": &r.layers, "joints": &r.joints,
		"forces": &r.forces, "falls": &r.falls, "shifts": &r.shifts, "verdicts": &r.verdicts,
	}
	for frame, segments := range s.Movie.Frames {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		r.picture(segments)
		mechanics, err := s.Mechanics(frame)
		switch {
		case err != nil:
			r.verdicts.add(undecided)
		case mechanics.Stable:
			r.verdicts.add(stable)
		default:
			r.verdicts.add(unstable)
		}
		r.mechanics(mechanics)
		for _, layer := range mechanics.Layers {
			layers = max(layers, layer+1)
		}
		for _, one := range all {
			one.endFrame()
		}
	}
	packed = map[string][]byte{}
	for name, one := range all {
		packed[name] = one.bytes()
	}
	return packed, layers, nil
}

func (r *recorder) picture(segments movie.Frame) {
	for _, segment := range segments {
		if segment.Seen() {
			r.segments.add(r.point(segment.A))
			r.segments.add(r.point(segment.B))
		} else {
			r.segments.add(0, 0, 0, 0)
		}
	}
}

func (r *recorder) mechanics(m *depict.Mechanics) {
	for i, layer := range m.Layers {
		r.layers.add(int32(layer))
		if shift := m.Shifts[i]; shift != (movie.Segment{}) {
			r.shifts.add(int32(i))
			r.shifts.add(r.vector(shift.A))
			r.shifts.add(r.vector(shift.B))
		}
	}
	for _, joint := range m.Joints {
		x, y := r.point(joint.At)
		r.joints.add(x, y, int32(joint.Kind))
	}
	r.arrows(&r.forces, m.Forces)
	r.arrows(&r.falls, m.Falls)
}

func (r *recorder) arrows(into *series, arrows []depict.Arrow) {
	for _, arrow := range arrows {
		into.add(r.point(arrow.From))
		into.add(r.vector(arrow.Vector))
	}
}
