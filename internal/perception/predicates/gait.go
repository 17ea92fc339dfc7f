package predicates

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// Lengths are parts of the agent's size, and the figures in brackets are for an adult.
const (
	// ankleHeight is how far above an agent's lowest point a foot usually is, and how far that point may hover above the floor (14 cm).
	ankleHeight = 0.08
	// leapHeight is how far beyond the tolerance both feet must rise for the agent to be in the air (5 cm).
	leapHeight = 0.03
	// leapTime is less than any jump takes, in seconds, so that a look this often misses none.
	leapTime = 0.2
	// erectShare is the part of its greatest height at which an agent's centre is while it stands or walks.
	erectShare = 0.85
	// sameHeight is a difference that is only the error of arithmetic.
	sameHeight = 1e-6
	// stanceSamples is the number of frames from which an agent's feet are found.
	stanceSamples = 32
)

// gaitPredicates describe what agents do with their feet.
func gaitPredicates() []predicate {
	return []predicate{
		{Signature: signature("stepping", "x is a foot that swings to a new place, or up and down, while another stays behind.", events.Part), table: (*source).steps},
		{Signature: signature("airborne", "x is an agent, clear of the floor and with its feet on nothing.", events.Object), measure: (*source).airborne},
	}
}

// stance is how an agent stands.
type stance struct {
	// feet are the ends of segments that are usually lowest, the lowest first. Only what bends its joints has any.
	feet []foot
	// level is the height of its lowest point when it is on the floor.
	level float64
	// raised holds the frames in which a foot is on something else.
	raised timeline.Spans
}

type foot struct {
	objects.End
	part int
	// height is its median height above the agent's lowest point, and reach its mean distance from the agent's centre.
	height, reach float64
}

func (s *source) stance(agent int) *stance {
	if s.stances[agent] != nil {
		return s.stances[agent]
	}
	t, object := &stance{level: math.Inf(-1)}, &s.Tracks().Objects[agent]
	s.stances[agent] = t
	if ground := s.Ground(); !ground.Absent {
		t.level = ground.Level
	}
	if !object.Articulated || len(object.Present) == 0 {
		return t
	}
	const room = 2 * stanceSamples
	samples, centres, lowest := make([]figure, 0, room), make([]movie.Point, 0, room), make([]float64, 0, room)
	stride := max(1, object.Present.Len()/stanceSamples)
	for _, span := range object.Present {
		for f := span.Start; f <= span.End; f += stride {
			g := s.figure(agent, f, nil)
			samples, centres, lowest = append(samples, g), append(centres, object.Poses[f].Centre), append(lowest, movie.Bounds(g).Min.Y)
		}
	}
	t.feet = s.findFeet(agent, samples, centres, lowest)
	if usual := slices.Sorted(slices.Values(lowest))[len(lowest)/4]; usual < t.level+ankleHeight*s.Size(agent) {
		t.level = max(t.level, usual)
	}
	for _, fact := range s.factsAbout(timeline.Contacts, agent) {
		byFoot := fact.A == agent && slices.ContainsFunc(t.feet, func(f foot) bool { return f.part == fact.Part })
		if byFoot && fact.B != ontology.Floor && !s.everCarries(agent, fact.B) {
			t.raised = t.raised.Union(fact.Spans)
		}
	}
	return t
}

// everCarries reports whether a thing is one that moves and that the agent grips, and so is no footing.
func (s *source) everCarries(agent, thing int) bool {
	return len(s.Moving(thing)) > 0 && len(s.related(observation.Grips, agent, func(other int) bool { return other == thing })) > 0
}

// findFeet returns the lowest end of each part that is usually near the agent's lowest point, and is so even when the agent
// stands tall. The hand of one who mostly crouches is not.
func (s *source) findFeet(agent int, samples []figure, centres []movie.Point, lowest []float64) []foot {
	byHeight := func(a, b foot) int {
		if math.Abs(a.height-b.height) <= sameHeight*s.Size(agent) { // as a flat foot's heel and toe are
			return cmp.Compare(b.reach, a.reach)
		}
		return cmp.Compare(a.height, b.height)
	}
	statures := make([]float64, len(samples))
	for n := range samples {
		statures[n] = centres[n].Y - lowest[n]
	}
	tall, ankle := erectShare*slices.Max(statures), ankleHeight*s.Size(agent)
	lowWhenTall := func(end objects.End) bool {
		for n, g := range samples {
			if statures[n] >= tall && !(end.Of(g).Y-lowest[n] >= 2*ankle) { // an end that is unseen may be low
				return true
			}
		}
		return false
	}
	var feet []foot
	heights := make([]float64, 0, len(samples))
	for part := range s.Objects()[agent].Parts {
		best := foot{height: math.Inf(1)}
		for _, segment := range s.members(owner{agent, part}) {
			for _, end := range [2]objects.End{{Segment: segment}, {Segment: segment, B: true}} {
				heights = heights[:0]
				for n, g := range samples {
					if g[segment].Seen() {
						heights = append(heights, end.Of(g).Y-lowest[n])
					}
				}
				if !slices.ContainsFunc(heights, func(height float64) bool { return height < 2*ankle }) {
					continue // it is no foot, nor level with one
				}
				reach := 0.0
				for n, g := range samples {
					if g[segment].Seen() {
						reach += end.Of(g).Sub(centres[n]).Len()
					}
				}
				if f := (foot{end, part, median.High(heights), reach / float64(len(heights))}); byHeight(f, best) < 0 {
					best = f
				}
			}
		}
		if best.height < ankle && lowWhenTall(best.End) {
			feet = append(feet, best)
		}
	}
	slices.SortStableFunc(feet, byHeight)
	return feet
}

func (s *source) airborne(args []events.Term) timeline.Truth {
	agent := args[0].Entity
	if !s.Objects()[agent].Agent {
		return timeline.Truth{}
	}
	t, object, tolerance := s.stance(agent), &s.Tracks().Objects[agent], s.Tracks().Tolerance
	var g figure
	clears := func(height float64) func(int) bool {
		return func(frame int) bool {
			if object.Poses[frame].Centre.Y-s.Size(agent) > t.level+height {
				return true
			}
			for _, f := range t.feet { // a foot that is drawn on the floor saves cleaning the whole figure
				if drawn := s.Movie().Frames[frame][object.Segments[f.Segment]]; min(drawn.A.Y, drawn.B.Y) <= t.level+height {
					return false
				}
			}
			g = s.figure(agent, frame, g)
			return movie.Bounds(g).Min.Y > t.level+height
		}
	}
	frames := keep(probe(object.Present.Subtract(t.raised), s.Count(leapTime), clears(tolerance)), func(span timeline.Span) bool {
		high := clears(tolerance + leapHeight*s.Size(agent))
		return high((span.Start+span.End)/2) || len(timeline.Where(span, high)) > 0
	})
	return s.during(frames, agent)
}
