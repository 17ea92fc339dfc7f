package predicates

import (
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const (
	// jointGap is the part of an agent's size, beyond the tolerance, by which two parts that share a joint may be drawn apart.
	jointGap = 0.02
	// freeShare is the part of its own size that a limb's last part reaches beyond its neighbours. One between two joints reaches half.
	freeShare = 0.6
	// headShare is the part of a figure's height that its head takes up.
	headShare = 0.125
	// limbSamples is the number of frames from which the ends of an agent's limbs are found.
	limbSamples = 12
)

// bodyPredicates measure how fast a body goes and how hard it lands, and say which end of it is which.
func bodyPredicates() []predicate {
	quantity := func(s events.Signature) events.Signature { s.Unit = speedUnit; return s }
	return yielding([]predicate{
		{Signature: signature("foot", "x is a part on which an agent stands.", events.Part), table: (*source).footParts},
		{Signature: signature("hand", "x is the end of an agent's limb, and neither a foot nor the head. An agent in one piece is its own hand.", body), table: (*source).handParts},
		{Signature: signature("upside-down", "x is a vessel whose mouth faces down, an agent with its feet above its centre, or another thing that has turned over since it was first seen.", events.Object),
			measure: (*source).upsideDown},
		{Signature: quantity(signature("impact", "The change in x's velocity as it collides with y or lands on it. At other times it has no value.", events.Object, surface)), table: (*source).impacts},
		{Signature: quantity(signature("speed", "How fast x's centre of mass goes. A part is measured in the sizes of its whole.", body)), table: (*source).speeds},
	}...)
}

// feetOf returns the feet of an agent that stands. The lowest parts of one that always hovers, such as a gripper, are none.
func (s *source) feetOf(object int) []foot {
	if !s.Objects()[object].Agent || len(s.stance(object).feet) == 0 {
		return nil
	}
	hovers := !s.Movie().Ground.Absent && s.airborne([]events.Term{s.term(object)}).True.Len() == s.Tracks().Objects[object].Present.Len()
	if hovers {
		return nil
	}
	return s.stance(object).feet
}

func (s *source) footParts() (facts []events.Fact) {
	for i := range s.Objects() {
		feet := s.feetOf(i)
		if len(feet) == 0 {
			continue
		}
		poses := s.sampleParts(i)
		for _, f := range feet {
			if !poses.holdsHead(f.part) { // legs that never bend are one part with the trunk
				facts = append(facts, events.Fact{Args: []events.Term{{Entity: s.firstPart[i] + f.part}}, Truth: s.always()})
			}
		}
	}
	return facts
}

func (s *source) handParts() (facts []events.Fact) {
	add := func(entity int) {
		facts = append(facts, events.Fact{Args: []events.Term{{Entity: entity}}, Truth: s.always()})
	}
	for i, object := range s.Objects() {
		switch {
		case !object.Agent:
		case len(object.Parts) == 0:
			add(i)
		default:
			for _, part := range s.handsOf(i) {
				add(s.firstPart[i] + part)
			}
		}
	}
	return facts
}

// handsOf returns the parts of a jointed agent that end a limb or grip something, but for its feet and its head.
func (s *source) handsOf(agent int) (hands []int) {
	poses, feet := s.sampleParts(agent), s.feetOf(agent)
	gap := s.Tracks().Tolerance + jointGap*s.Size(agent)
	for part := range s.Objects()[agent].Parts {
		grips := slices.ContainsFunc(s.factsAbout(observation.Grips, agent), func(f observation.Fact) bool { return f.A == agent && f.Part == part })
		isFoot := slices.ContainsFunc(feet, func(f foot) bool { return f.part == part })
		isHead := len(feet) > 0 && poses.holdsHead(part)
		if !isFoot && (grips || !isHead && poses.endsLimb(part, gap)) {
			hands = append(hands, part)
		}
	}
	return hands
}

// partPoses holds the seen segments of each part of an agent, in some frames.
type partPoses [][]figure

func (s *source) sampleParts(agent int) (poses partPoses) {
	present := s.Tracks().Objects[agent].Present
	for _, span := range present {
		for f := span.Start; f <= span.End; f += 1 + present.Len()/limbSamples {
			whole, parts := s.figure(agent, f, nil), make([]figure, len(s.Objects()[agent].Parts))
			for part := range parts {
				for _, at := range s.members(owner{agent, part}) {
					if whole[at].Seen() {
						parts[part] = append(parts[part], whole[at])
					}
				}
			}
			poses = append(poses, parts)
		}
	}
	return poses
}

// holdsHead reports whether a part usually reaches as high as the head.
func (poses partPoses) holdsHead(part int) bool {
	times := 0
	for _, parts := range poses {
		whole := movie.Bounds(slices.Concat(parts...))
		if len(parts[part]) > 0 && whole.Max.Y-movie.Bounds(parts[part]).Max.Y < headShare*(whole.Max.Y-whole.Min.Y) {
			times++
		}
	}
	return 2*times > len(poses)
}

// joined reports whether two parts are within gap of each other whenever both are seen.
func (poses partPoses) joined(a, b int, gap float64) bool {
	return !slices.ContainsFunc(poses, func(parts []figure) bool {
		touch := slices.ContainsFunc(parts[a], func(p movie.Segment) bool {
			return slices.ContainsFunc(parts[b], func(q movie.Segment) bool { return p.Distance(q) <= gap })
		})
		return !touch && len(parts[a]) > 0 && len(parts[b]) > 0
	})
}

// endsLimb reports whether, in most frames, some corner of a part is far from all the parts to which it is joined.
func (poses partPoses) endsLimb(part int, gap float64) bool {
	if len(poses) == 0 {
		return false
	}
	var neighbours []int
	for other := range poses[0] {
		if other != part && poses.joined(part, other, gap) {
			neighbours = append(neighbours, other)
		}
	}
	times := 0
	for _, parts := range poses {
		box := movie.Bounds(parts[part])
		free := func(corner movie.Point) bool {
			return !slices.ContainsFunc(neighbours, func(other int) bool {
				return geom.DistanceTo(parts[other], corner) < freeShare*geom.Diagonal(box)
			})
		}
		if slices.ContainsFunc(parts[part], func(s movie.Segment) bool { return free(s.A) || free(s.B) }) {
			times++
		}
	}
	return 2*times > len(poses)
}

// beginsOnAThing reports whether an object is first seen in a hand, or resting on something other than the floor. Only then
// is an outline that opens downward an upturned vessel: on the floor it is drawn just as a table is, and aloft as a lampshade.
func (s *source) beginsOnAThing(object int) bool {
	first := s.Tracks().Objects[object].Present[0].Start
	rests := func(f observation.Fact) bool {
		return f.A == object && f.B != ontology.Floor && f.Spans.Contains(first)
	}
	gripped := func(f observation.Fact) bool { return f.B == object && f.Spans.Contains(first) }
	return slices.ContainsFunc(s.factsAbout(observation.RestsOn, object), rests) || slices.ContainsFunc(s.factsAbout(observation.Grips, object), gripped)
}

func (s *source) upsideDown(args []events.Term) timeline.Truth {
	x := args[0].Entity
	object, own := &s.Tracks().Objects[x], s.shape(x)
	if feet := s.feetOf(x); len(feet) > 0 {
		var g figure
		return s.during(s.judge(x, x, func(frame int) bool {
			g = s.figure(x, frame, g)
			return !slices.ContainsFunc(feet, func(f foot) bool { return !(f.End.Of(g).Y > object.Poses[frame].Centre.Y) })
		}), x)
	}
	if !object.Rigid() || own.round || len(object.Present) == 0 {
		return timeline.Truth{}
	}
	top, isVessel := s.mouth(x)
	if !isVessel {
		top = up
	}
	return s.during(s.judge(x, x, func(frame int) bool { return top.Rotate(object.Poses[frame].Angle-own.angle).Y < -uprightCosine }), x)
}
