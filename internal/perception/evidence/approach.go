package evidence

import (
	"math"
	"slices"
	"sort"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// What stands in for a tip, where a pair is not about one.
const (
	// Whole is all of a thing that has no joints, or all of any thing against the floor.
	Whole = -1
	// Limb is whichever segment of a jointed thing keeps best to the other thing: a forearm, or a hand that is drawn as an outline.
	Limb = -2
)

const (
	// graspGap is how far outside an outline a holding hand usually ends, in tolerances: a hand has thickness, and its line has none.
	graspGap = 1
	// graspShare is the same as a share of the thing's size, however fine the tolerance: fingers are drawn only roughly on it.
	graspShare = 0.04
	// reachShare is the share of its size up to which a hand may be clear of a thing, and still be measured.
	reachShare = 0.5
	// slipShare is how far a holding hand usually slips on a thing, for each unit that the two travel together.
	slipShare = 0.15
	// boundSlip is the share of its size by which a tracker's box shifts against that of the hand that holds it, as the wrist turns.
	boundSlip = 0.04
	// Firm is the largest misfit of gap or slip at which two things keep together.
	Firm = 2
)

// Pair is a thing A, or one tip of it, and another thing or the floor.
type Pair struct{ A, Tip, B int }

// Things lists the two, without the floor.
func (p Pair) Things() []int {
	if p.B == ontology.Floor {
		return []int{p.A}
	}
	return []int{p.A, p.B}
}

// Other returns the one that is not i.
func (p Pair) Other(i int) int { return p.A + p.B - i }

// Approach is the history of a pair, in the frames in which the two are near.
type Approach struct {
	Pair
	// Tolerance is the distance within which the two touch.
	Tolerance float64
	Samples   []Sample
}

// Sample is how a pair stands during a stretch in which neither moves.
type Sample struct {
	timeline.Span
	// Gap is the distance between the outlines, and At the point of A that is nearest to B.
	Gap float64
	At  movie.Point
	// Segment is the one of A that holds that point, as an index into its own.
	Segment int32
	// Clearance is the misfit of the gap, and Slip that of the motion, to the two being joined.
	Clearance, Slip float32
	Overlap         Overlap
}

// Overlap says how two outlines share the picture.
type Overlap uint8

// The ways of sharing it.
const (
	Separate Overlap = iota // they touch at most
	Enclosed                // one lies within the other
	Crossing                // they pass through each other
)

// Where returns the frames whose sample passes the test.
func (a *Approach) Where(test func(*Sample) bool) timeline.Spans {
	var out timeline.Spans
	for i := range a.Samples {
		if test(&a.Samples[i]) {
			out = out.Append(a.Samples[i].Span)
		}
	}
	return out
}

// Near returns all the frames that have a sample.
func (a *Approach) Near() timeline.Spans { return a.Where(func(*Sample) bool { return true }) }

// From returns the samples that end in a frame or after it.
func (a *Approach) From(frame int) []Sample {
	return a.Samples[sort.Search(len(a.Samples), func(i int) bool { return a.Samples[i].End >= frame }):]
}

// At returns the sample of a frame, or nil if the two are not near there.
func (a *Approach) At(frame int) *Sample {
	if later := a.From(frame); len(later) > 0 && later[0].Start <= frame {
		return &later[0]
	}
	return nil
}

// reach returns the distance up to which a pair is measured. Only what moves can be held by a hand that is drawn well clear.
func (e *Evidence) reach(t *Thing) float64 {
	if t.Jointed || t.Immobile {
		return NearGap * e.Tracks.Tolerance
	}
	return max(2*NearGap*e.Tracks.Tolerance, reachShare*t.Size)
}

// toleranceAt widens a pair's tolerance by as much as the errors of a frame exceed the usual.
func (e *Evidence) toleranceAt(a *Approach, frame int) float64 {
	first, second := &e.Things[a.A], &e.Things[a.B]
	return a.Tolerance + noiseBound*(first.ErrorAt(frame)-first.Error+second.ErrorAt(frame)-second.Error)
}

// clearance returns the misfit of a sample's gap.
func (e *Evidence) clearance(a *Approach, s *Sample) float32 {
	if s.Overlap != Separate {
		return 0
	}
	size := e.Things[a.B].Size
	if a.Tip == Whole {
		size = max(size, e.Things[a.A].Size)
	}
	return float32(s.Gap / max(graspGap*e.toleranceAt(a, s.Start), graspShare*size))
}

// slip returns the misfit of a point that lies at p in one frame and moves by a shift, to its being fixed on B.
func (e *Evidence) slip(a *Approach, p movie.Point, moved shift, from, to int) float64 {
	first, second := &e.Things[a.A], &e.Things[a.B]
	own := second.shift(from, to)
	usual := e.toleranceAt(a, (from+to)/2)/2 + slipShare*min(own.by.Len(), moved.by.Len())
	if first.Bound || second.Bound {
		usual += boundSlip * min(first.Size, second.Size)
	}
	// A ball may spin in the hand, or be drawn without its spin, so keeping pace with its centre is enough.
	return min(moved.minus(own).least().Len(), moved.minus(second.carry(p, from, to)).least().Len()) / usual
}

// measureSlip fills in the misfits of an approach. A frame takes the least slip of the windows of GripTime that hold it.
func (e *Evidence) measureSlip(a *Approach) {
	if a.B == ontology.Floor {
		return
	}
	if a.Tip == Limb {
		e.measureLimbs(a)
		return
	}
	first := &e.Things[a.A]
	e.assignSlip(a, func(s *Sample, from, to int) float64 {
		if a.Tip == Whole {
			return e.slip(a, s.At, first.carry(s.At, from, to), from, to)
		}
		return e.slip(a, s.At, shift{by: first.tips[a.Tip][to].Sub(s.At)}, from, to)
	})
}

// window returns the frames over which slip is measured from a frame on. Where the two are only glimpsed together, it is shorter.
func (e *Evidence) window(both timeline.Spans, frame int) (timeline.Span, bool) {
	seen, _ := both.At(frame)
	window := timeline.Span{Start: frame, End: frame + min(e.Count(GripTime), seen.Len()-1)}
	return window, window.End <= seen.End
}

func (e *Evidence) assignSlip(a *Approach, slip func(s *Sample, from, to int) float64) {
	const unmeasured = 2 * Firm // the slip of a frame that no window holds, as when a hand arrives in the last one
	both := e.Things[a.A].Present.Intersect(e.Things[a.B].Present)
	for n := range a.Samples {
		s := &a.Samples[n]
		if s.Clearance, s.Slip = e.clearance(a, s), float32(math.Inf(1)); s.Len() > e.Count(GripTime) {
			s.Slip = 0
		}
	}
	for n := range a.Samples {
		s := &a.Samples[n]
		// Of the windows that begin within a standstill, only the last few reach beyond it. That of a tracker's box
		// ends late, once the motion stands out from the jitter, so those would keep a hold for too long.
		starts := timeline.Span{Start: max(s.Start, s.End+1-e.Count(GripTime)), End: s.End}
		if e.Things[a.A].Bound || e.Things[a.B].Bound {
			starts = clock.At(s.Start)
		}
		for start := starts.Start; start <= starts.End; start++ {
			window, ok := e.window(both, start)
			if !ok {
				break
			}
			misfit := float32(max(slip(s, window.Start, window.End), slip(s, window.Start, clock.Middle(window))))
			for k := n; k < len(a.Samples) && a.Samples[k].Start <= window.End; k++ {
				if misfit < a.Samples[k].Slip { // false where a tip is lost
					a.Samples[k].Slip = misfit
				}
			}
		}
		if math.IsInf(float64(s.Slip), 1) {
			s.Slip = unmeasured
		}
	}
}

// measureLimbs finds, in each frame in which no tip keeps to the thing, the segment of a figure that does so best.
// The sweep has left a sample wherever the boxes around the two are near.
func (e *Evidence) measureLimbs(a *Approach) {
	frames, thing := a.Near(), &e.Things[a.B]
	for _, other := range thing.Approaches {
		if other.A == a.A && other.Tip >= 0 {
			frames = frames.Subtract(other.Where(func(s *Sample) bool { return s.Clearance <= 1 && s.Slip <= 1 }))
		}
	}
	both, reach := e.Things[a.A].Present.Intersect(thing.Present), Firm*Firm*max(graspGap*a.Tolerance, graspShare*thing.Size)
	var limbs, later, outline []movie.Segment
	var hull geom.Hull
	// moved returns how far the point of a sample moves, given the limbs of its own frame and of a later one.
	moved := func(s *Sample) shift {
		limb := limbs[s.Segment]
		return shift{by: later[s.Segment].At(s.At.Sub(limb.A).Len() / limb.Len()).Sub(s.At)}
	}
	a.Samples = nil
	for _, span := range frames {
		for f := span.Start; f <= span.End; f++ {
			limbs, outline, later = e.Outline(a.A, f, limbs), e.Outline(a.B, f, outline), later[:0]
			window, _ := e.window(both, f)
			best, least, box := Sample{}, math.Inf(1), movie.Bounds(outline)
			for k := range limbs {
				if !geom.BoxOf(limbs[k]).Near(box, reach) {
					continue
				}
				m := geom.Meet(limbs[k:k+1], outline, reach, thing.Centre(f))
				if math.IsInf(m.Gap, 1) {
					continue
				}
				s := Sample{Span: clock.At(f), Gap: m.Gap, At: m.On, Segment: int32(k)}
				misfit := float64(e.clearance(a, &s)) + geom.TieBreak*m.On.Sub(thing.Centre(f)).Len()/thing.Size
				if both.Contains(window.End) {
					if len(later) == 0 {
						later = e.Outline(a.A, window.End, later)
					}
					misfit += e.slip(a, s.At, moved(&s), f, window.End)
				}
				if misfit < least {
					best, least = s, misfit
				}
			}
			if !math.IsInf(least, 1) {
				hull = thing.Hull(f, outline, hull)
				best.Overlap = invasion(thing, hull, limbs[best.Segment:best.Segment+1], PartingGap*a.Tolerance)
				a.Samples = append(a.Samples, best)
			}
		}
	}
	e.assignSlip(a, func(s *Sample, from, to int) float64 {
		limbs, later = e.Outline(a.A, from, limbs), e.Outline(a.A, to, later)
		return e.slip(a, s.At, moved(s), from, to)
	})
}

// invasion says how far the segments of another thing reach into a solid one, whose hull is given.
func invasion(t *Thing, hull geom.Hull, segments []movie.Segment, depth float64) Overlap {
	switch {
	case !t.Solid || !slices.ContainsFunc(segments, func(s movie.Segment) bool { return s.Seen() && hull.Enters(s, depth) }):
		return Separate
	case slices.ContainsFunc(segments, func(s movie.Segment) bool { return min(hull.Depth(s.A), hull.Depth(s.B)) < -depth }):
		return Crossing
	}
	return Enclosed
}

// Invasion says how far some segments reach into thing i in a frame, beyond a depth.
func (e *Evidence) Invasion(i, frame int, segments []movie.Segment, depth float64) Overlap {
	t := &e.Things[i]
	return invasion(t, t.Hull(frame, e.Snapshot(i, frame), nil), segments, depth)
}
