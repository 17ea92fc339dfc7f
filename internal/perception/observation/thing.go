package observation

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// thing is a tracked object, with what inference has measured about it.
type thing struct {
	*objects.Object
	// size is the diagonal of its bounding box when first seen.
	size float64
	// hull is a rigid thing's outline in its own frame, and solid says that all of it is drawn.
	hull  Hull
	solid bool
	// tips holds, for each tip of an articulated thing, its place in every frame.
	tips [][]movie.Point
	// stirring holds the frames in which it differs at all from the frame before.
	stirring timeline.Spans
	moving   timeline.Spans
	kinks    []kink
	agent    bool
	// approaches are those that it takes part in, and touches its places in its cluster's list.
	approaches []*approach
	touches    []int
	// grounded holds the frames in which it is held still by unseen means.
	grounded timeline.Spans
	// blind holds the frames in which what bears it may be out of view.
	blind timeline.Spans
}

func (o *Observation) newThing(index int) thing {
	t := thing{Object: &o.tracks.Objects[index]}
	if len(t.Present) == 0 {
		return t
	}
	first := t.Present[0].Start
	segments := o.tracks.Segments(index, first, nil)
	box := movie.Bounds(segments)
	t.size = box.Max.Sub(box.Min).Len()
	if t.Articulated {
		t.agent, t.stirring = true, t.Present
		t.tips = make([][]movie.Point, len(t.Tips))
		for i := range t.tips {
			t.tips[i] = slices.Repeat([]movie.Point{movie.Missing().A}, o.frames)
		}
	} else {
		t.hull = HullOf(segments)
		t.solid = t.hull.drawnBy(segments, o.tolerance)
		for i, p := range t.hull {
			t.hull[i] = t.toOwn(first, p)
		}
		for _, span := range t.Present {
			for f := span.Start + 1; f <= span.End; f++ {
				if t.Poses[f] != t.Poses[f-1] {
					t.stirring = t.stirring.Append(timeline.Span{Start: f, End: f})
				}
			}
		}
	}
	t.moving = o.Travels(t.stirring, t.Present, t.size, t.travel)
	return t
}

// grasp returns how far from a thing's outline a hand that holds it may be.
func (o *Observation) grasp(t *thing) float64 { return max(gripGap*o.tolerance, graspShare*t.size) }

// nearness returns the distance within which a thing and another, or a hand, are recorded as near.
func (o *Observation) nearness(t *thing) float64 {
	if t.Articulated || len(t.moving) == 0 {
		return strayGap * o.tolerance
	}
	return strayGap / gripGap * o.grasp(t)
}

// lostTip returns the frames in which the place of a tip is not known.
func (t *thing) lostTip(tip int) timeline.Spans {
	return timeline.Where(timeline.Span{End: len(t.Poses) - 1}, func(f int) bool { return math.IsNaN(t.tips[tip][f].X) })
}

// toOwn converts a point of the picture to the thing's own frame.
func (t *thing) toOwn(frame int, p movie.Point) movie.Point {
	return turn(p.Sub(t.Poses[frame].Centre), -t.Poses[frame].Angle)
}

// carry returns where the thing takes, by frame to, the point that lay at p in frame from.
func (t *thing) carry(p movie.Point, from, to int) movie.Point {
	a, b := t.Poses[from], t.Poses[to]
	return b.Centre.Add(turn(p.Sub(a.Centre), b.Angle-a.Angle))
}

func turn(p movie.Point, angle float64) movie.Point {
	if angle == 0 {
		return p
	}
	return p.Rotate(angle)
}

func (t *thing) centre(frame int) movie.Point { return t.Poses[frame].Centre }

// travel returns about how far the thing's outline moves between two frames, by shifting and by turning.
func (t *thing) travel(from, to int) float64 {
	a, b := t.Poses[from], t.Poses[to]
	return b.Centre.Sub(a.Centre).Len() + math.Abs(b.Angle-a.Angle)*t.size/2
}

// fixed reports whether the thing is never seen in two different places.
func (t *thing) fixed(tolerance float64) bool {
	for _, span := range t.Present {
		if t.travel(t.Present[0].Start, span.Start) > strayGap*tolerance {
			return false
		}
	}
	return len(t.moving) == 0
}

// Travels returns the frames among the candidates in which something of the given size makes headway.
// Headway is how far it gets between two frames, and may be signed. A stretch counts when it is faster
// than a creep and covers more than the tolerance. A frame's motion is that since the frame before.
func (o *Observation) Travels(candidates, present timeline.Spans, size float64, headway func(from, to int) float64) timeline.Spans {
	step := o.Count(impactTime)
	least := max(creep*size, o.tolerance) / o.movie.FPS
	var out timeline.Spans
	for _, span := range candidates {
		seen, _ := present.At(span.Start)
		span.Start = max(span.Start, seen.Start+1)
		for _, run := range timeline.Where(span, func(f int) bool {
			from := max(seen.Start, f-1-(step-1)/2)
			to := min(seen.End, from+step)
			return headway(from, to) > least*float64(to-from)
		}) {
			for f := run.Start; f <= run.End; f++ {
				if headway(run.Start-1, f) > o.tolerance {
					out = out.Append(run)
					break
				}
			}
		}
	}
	return out
}

// Count returns the number of frame steps nearest to a time, and at least one.
func (o *Observation) Count(seconds float64) int {
	return max(1, int(math.Round(min(seconds*o.movie.FPS, math.MaxInt32))))
}

// lasts reports whether a stretch is as long as a time, or as the whole movie.
func (o *Observation) lasts(span timeline.Span, seconds float64) bool {
	return span.Len() > o.Count(seconds) || span.Len() == o.frames
}
