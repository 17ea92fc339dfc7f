package correspond

import (
	"context"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// piece is lines that are certainly of one thing, in the movie's coordinates. A frame is nil where it is not seen.
type piece struct {
	kind   track.Kind
	frames []movie.Frame
}

func (p piece) size() int {
	return len(slices.MaxFunc(p.frames, func(a, b movie.Frame) int { return len(a) - len(b) }))
}

func (f *film) frameOf(lines ink) (frame movie.Frame) {
	for _, l := range lines {
		frame = append(frame, movie.Segment{A: l.A.Scale(f.unit), B: l.B.Scale(f.unit)})
	}
	return frame
}

func (f *film) bodyPiece(b *body) piece {
	p := piece{track.Rigid, make([]movie.Frame, len(f.frames))}
	for t := range p.frames {
		p.frames[t] = f.frameOf(b.in(nil, t))
	}
	return p
}

// figurePieces returns a piece for each set of bones that are joined.
func (f *film) figurePieces(fig *figure) (pieces []piece) {
	sets := disjoint.New(len(fig.bones))
	for i, a := range fig.bones {
		for j, b := range fig.bones[:i] {
			if slices.Contains(a[:], b[0]) || slices.Contains(a[:], b[1]) {
				sets.Join(i, j)
			}
		}
	}
	for _, members := range sets.List() {
		part, p := skeleton{}, piece{track.Figure, make([]movie.Frame, len(f.frames))}
		for _, i := range members {
			part.bones = append(part.bones, fig.bones[i])
		}
		for t, at := range fig.postures {
			if at != nil {
				p.frames[t] = f.frameOf(part.ink(nil, at))
			}
		}
		pieces = append(pieces, p)
	}
	return pieces
}

// enters reports whether any of some pieces is ever well inside an outline.
func (f *film) enters(pieces []piece, outline ink) bool {
	const samples, depth = 50, 3 // frames, and a distance from the outline
	sides := outline.segments()
	for _, t := range f.spread(samples) {
		for _, p := range pieces {
			for _, s := range p.frames[t] {
				if end := s.A.Scale(1 / f.unit); outline.encloses(end) && geom.DistanceTo(sides, end) > depth {
					return true
				}
			}
		}
	}
	return false
}

// things puts together the pieces that perception takes for one object, such as a head and its figure or a top and its legs.
func (f *film) things(ctx context.Context, pieces []piece) ([]track.Thing, error) {
	if len(pieces) == 0 {
		return nil, nil
	}
	var owners []int
	for i, p := range pieces {
		owners = append(owners, slices.Repeat([]int{i}, p.size())...)
	}
	// Rounding tells perception how far the lines can be trusted.
	const stepsPerUnit = 1.5
	grid := func(p movie.Point) movie.Point {
		return movie.Point{X: math.Round(p.X / f.unit * stepsPerUnit), Y: -math.Round(p.Y / f.unit * stepsPerUnit)}
	}
	m := &movie.Movie{FPS: f.fps, Ground: movie.Ground{Absent: true}, Frames: together(pieces, true)}
	if f.floor != nil {
		m.Ground = movie.Ground{Level: grid(f.floor[0].A.Scale(f.unit)).Y}
	}
	for _, frame := range m.Frames {
		for i, s := range frame {
			if frame[i] = (movie.Segment{A: grid(s.A), B: grid(s.B)}); frame[i].A == frame[i].B {
				frame[i] = movie.Missing()
			}
		}
	}
	tracks, err := objects.Follow(ctx, m)
	if err != nil {
		return nil, err
	}
	sets := disjoint.New(len(pieces))
	for _, object := range tracks.Objects {
		for _, i := range object.Segments {
			sets.Join(owners[object.Segments[0]], owners[i])
		}
	}
	for i, limb := range pieces {
		if j := slices.IndexFunc(pieces, func(trunk piece) bool { return f.hangsFrom(limb, trunk) }); j >= 0 {
			sets.Join(i, j)
		}
	}
	var things []track.Thing
	for _, members := range sets.List() {
		var own []piece
		thing := track.Thing{Kind: track.Still}
		for _, i := range members {
			own, thing.Kind = append(own, pieces[i]), max(thing.Kind, pieces[i].kind)
		}
		thing.Frames = together(own, false)
		things = append(things, thing)
	}
	return things, nil
}

// hangsFrom reports whether a piece that bends always has its upper end on the end of a still stroke, as the one moving arm of a
// standing figure has. A limb's root cannot be traced well enough for perception to see that.
func (f *film) hangsFrom(limb, trunk piece) bool {
	if limb.kind != track.Figure || trunk.kind != track.Still || len(trunk.frames[0]) != 1 {
		return false
	}
	return slices.ContainsFunc([]movie.Point{trunk.frames[0][0].A, trunk.frames[0][0].B}, func(root movie.Point) bool {
		near := func(s movie.Segment) bool { return min(s.A.Sub(root).Len(), s.B.Sub(root).Len()) < snap*f.unit }
		return root.Y < geom.Centre(movie.Bounds(limb.frames[0])).Y &&
			!slices.ContainsFunc(limb.frames, func(frame movie.Frame) bool { return !slices.ContainsFunc(frame, near) })
	})
}

// together returns the frames of several pieces as one. Unless padded is set, a frame in which none is seen is nil.
func together(pieces []piece, padded bool) []movie.Frame {
	frames := make([]movie.Frame, len(pieces[0].frames))
	for _, p := range pieces {
		unseen := slices.Repeat(movie.Frame{movie.Missing()}, p.size())
		for t, frame := range p.frames {
			if frame == nil {
				frame = unseen
			}
			frames[t] = append(frames[t], frame...)
		}
	}
	for t, frame := range frames {
		if !padded && !slices.ContainsFunc(frame, movie.Segment.Seen) {
			frames[t] = nil
		}
	}
	return frames
}
