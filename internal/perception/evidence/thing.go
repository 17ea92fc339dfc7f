package evidence

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// guessTime is how far from a sighting, in seconds, the error of an interpolated place has doubled.
const guessTime = 0.08

// Thing is a tracked object, with what has been measured of it.
type Thing struct {
	*objects.Object
	// Jointed is set for a figure whose tips and limbs are measured one by one.
	Jointed bool
	// Size is the diagonal of the box around it when it is first seen; for a tracker's box, the usual one.
	Size float64
	// Solid says that its outline is drawn all the way round.
	Solid bool
	// Changing holds the frames in which it differs at all from the frame before, and Moving those in which it clearly moves.
	Changing, Moving timeline.Spans
	// Absent holds the frames in which its place is not known.
	Absent timeline.Spans
	// Immobile is set if it is never seen in two different places.
	Immobile bool
	// Flight has the misfit of free flight in each frame. It is nil for what is immobile or jointed.
	Flight []float32
	// LevelRuns are the stretches in which it keeps its height, as it would on a surface.
	LevelRuns timeline.Spans
	Kinks     []Kink
	// Approaches are those that it takes part in.
	Approaches []*Approach

	// tolerance is the distance that stands out from its own error.
	tolerance float64
	// hull is a rigid thing's convex outline about its centre, at angle 0.
	hull geom.Hull
	// tips holds, for each tip of a jointed thing, its place in every frame.
	tips [][]movie.Point
	// boxes holds a tracker's box in every frame, and picture the limits at which such boxes are cut off.
	boxes   []movie.Box
	picture movie.Box
	// guessed holds the frames in which its place is only interpolated.
	guessed timeline.Spans
}

func (e *Evidence) newThing(index int, jointed bool) Thing {
	t := Thing{Object: &e.Tracks.Objects[index], Jointed: jointed}
	t.Absent, t.guessed = timeline.Spans{e.All()}.Subtract(t.Present), t.Present.Subtract(t.Seen).Subtract(t.Bridged)
	t.tolerance = e.Tracks.ToleranceOf(t.Object, t.Object)
	if len(t.Present) == 0 {
		return t
	}
	first := t.Present[0].Start
	outline := e.Snapshot(index, first)
	t.Size, t.Changing = geom.Diagonal(movie.Bounds(outline)), t.Present
	if jointed {
		t.tips = make([][]movie.Point, len(t.Tips))
		for i := range t.tips {
			t.tips[i] = slices.Repeat([]movie.Point{movie.Missing().A}, e.Frames)
		}
		return t
	}
	hull := geom.HullOf(outline)
	t.Solid = t.Bound || hull.DrawnBy(outline, e.Tracks.Tolerance)
	switch {
	case t.Bound:
		t.boxes = make([]movie.Box, e.Frames)
		var sizes []float64
		t.Changing = t.where(func(f int) bool {
			t.boxes[f] = movie.Bounds(e.Outline(index, f, outline))
			sizes = append(sizes, geom.Diagonal(t.boxes[f]))
			return t.Present.Contains(f-1) && t.boxes[f] != t.boxes[f-1]
		})
		margin := movie.Point{X: t.tolerance, Y: t.tolerance}
		t.Size, t.picture = median.Of(sizes), movie.Box{Min: e.Tracks.Picture.Min.Add(margin), Max: e.Tracks.Picture.Max.Sub(margin)}
	case t.Rigid():
		for i, p := range hull {
			hull[i] = turn(p.Sub(t.Centre(first)), -t.Poses[first].Angle)
		}
		t.hull, t.Changing = hull, nil
		for _, span := range t.Present {
			for f := span.Start + 1; f <= span.End; f++ {
				if t.Poses[f] != t.Poses[f-1] {
					t.Changing = t.Changing.Append(clock.At(f))
				}
			}
		}
	}
	return t
}

// where returns the frames in which the thing is present and passes a test.
func (t *Thing) where(test func(frame int) bool) timeline.Spans {
	var out timeline.Spans
	for _, span := range t.Present {
		out = append(out, timeline.Where(span, test)...)
	}
	return out
}

// AtEdge reports whether a tracker's box is cut off by the edge of the picture in a frame.
func (t *Thing) AtEdge(frame int) bool {
	return t.Bound && t.picture.Union(t.boxes[frame]) != t.picture
}

// OnSurfaces reports whether something unseen that keeps the thing up is a surface. A drawn thing that never moves may as well hang on a wall.
func (t *Thing) OnSurfaces() bool { return !t.Immobile || t.Bound }

// Centre returns the thing's centre of mass in a frame.
func (t *Thing) Centre(frame int) movie.Point { return t.Poses[frame].Centre }

// Trust is 1 where the thing is seen, and falls toward 0 the further its place is interpolated. It scales a misfit.
func (e *Evidence) Trust(t *Thing, frame int) float64 {
	gap, guessed := t.guessed.At(frame)
	if !guessed {
		return 1
	}
	away := e.Seconds(1+min(frame-gap.Start, gap.End-frame)) / guessTime
	return 1 / (1 + away*away)
}

// Hull returns the thing's convex outline in a frame, given its segments there, in the storage of buf. A jointed thing has none.
func (t *Thing) Hull(frame int, outline []movie.Segment, buf geom.Hull) geom.Hull {
	switch {
	case t.Jointed:
		return buf[:0]
	case !t.Rigid():
		return geom.HullOf(outline)
	}
	sin, cos := math.Sincos(t.Poses[frame].Angle)
	buf = buf[:0]
	for _, p := range t.hull {
		buf = append(buf, t.Centre(frame).Add(p.Scale(cos)).Add(p.Perp().Scale(sin)))
	}
	return buf
}

// shift is how far something moves: by some amount along each axis, give or take an uncertainty.
type shift struct{ by, uncertainty movie.Point }

// least returns the shortest move that the shift allows.
func (s shift) least() movie.Point {
	if s.uncertainty == (movie.Point{}) {
		return s.by
	}
	shrink := func(by, uncertainty float64) float64 { return math.Copysign(max(0, math.Abs(by)-uncertainty), by) }
	return movie.Point{X: shrink(s.by.X, s.uncertainty.X), Y: shrink(s.by.Y, s.uncertainty.Y)}
}

func (s shift) minus(other shift) shift {
	return shift{s.by.Sub(other.by), s.uncertainty.Add(other.uncertainty)}
}

// shift returns how far the thing moves between two frames. What is inside a tracker's box has moved by something between
// what its two edges have, and an edge that is cut off by the picture's tells nothing.
func (t *Thing) shift(from, to int) shift {
	if !t.Bound {
		return shift{by: t.Centre(to).Sub(t.Centre(from))}
	}
	along := func(axis func(movie.Point) float64) (by, uncertainty float64) {
		a, b := t.boxes[from], t.boxes[to]
		low, high := axis(b.Min)-axis(a.Min), axis(b.Max)-axis(a.Max)
		lowCut, highCut := min(axis(a.Min), axis(b.Min)) <= axis(t.picture.Min), max(axis(a.Max), axis(b.Max)) >= axis(t.picture.Max)
		switch {
		case lowCut && !highCut && math.Abs(low) < math.Abs(high):
			low = high / 2
		case highCut && !lowCut && math.Abs(high) < math.Abs(low):
			high = low / 2
		}
		return (low + high) / 2, math.Abs(high-low) / 2
	}
	var s shift
	s.by.X, s.uncertainty.X = along(func(p movie.Point) float64 { return p.X })
	s.by.Y, s.uncertainty.Y = along(func(p movie.Point) float64 { return p.Y })
	return s
}

// Shift returns the least that the thing can have moved between two frames.
func (t *Thing) Shift(from, to int) movie.Point {
	if !t.Bound {
		return t.Centre(to).Sub(t.Centre(from))
	}
	return t.shift(from, to).least()
}

// Travel returns about how far the thing's outline moves between two frames, by shifting and by turning.
func (t *Thing) Travel(from, to int) float64 {
	return t.Shift(from, to).Len() + math.Abs(t.Poses[to].Angle-t.Poses[from].Angle)*t.Size/2
}

// carry returns how far the thing takes, by frame to, the point that lay at p in frame from.
func (t *Thing) carry(p movie.Point, from, to int) shift {
	s, arm := t.shift(from, to), p.Sub(t.Centre(from))
	s.by = s.by.Add(turn(arm, t.Poses[to].Angle-t.Poses[from].Angle).Sub(arm))
	return s
}

// LostTip returns the frames in which the place of a jointed thing's tip is not known.
func (t *Thing) LostTip(tip int) timeline.Spans {
	return timeline.Where(timeline.Span{End: len(t.Poses) - 1}, func(f int) bool { return math.IsNaN(t.tips[tip][f].X) })
}

func turn(p movie.Point, angle float64) movie.Point {
	if angle == 0 {
		return p
	}
	return p.Rotate(angle)
}
