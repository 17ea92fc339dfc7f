package predicates

import (
	"math"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const (
	// speedUnit does not depend on the drawing's scale.
	speedUnit = "sizes a second"
	// approachTime is the spacing, in seconds, of the three places from which a velocity beside an impact is found.
	// It is long enough to quieten a pixel's noise, and fits twice into a low bounce.
	approachTime = 0.06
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

func (s *source) speeds() (facts []events.Fact) {
	step := s.Count(speedTime)
	for n, of := range s.owners {
		if of.object == ontology.Floor {
			continue
		}
		present, centre := s.Tracks().Objects[of.object].Present, s.path(of)
		facts = append(facts, events.Fact{Args: []events.Term{{Entity: n}}, Truth: s.during(present, of.object), Value: func(frame int) float64 {
			if s.Frames() == 1 {
				return 0
			}
			seen, _ := present.At(frame)
			from := max(seen.Start, frame-1-(step-1)/2)
			to := min(seen.End, from+step) // a glimpse of one frame gives NaN, which is unknown
			return centre(to).Sub(centre(from)).Len() / float64(to-from) * s.FPS() / s.Size(of.object)
		}})
	}
	return facts
}

func (s *source) impacts() (facts []events.Fact) {
	for x := range s.Objects() {
		if len(s.Moving(x))+len(s.Absent(x)) == 0 {
			continue
		}
		var others []int
		for _, fact := range slices.Concat(s.factsAbout(observation.Collides, x), s.factsAbout(timeline.Contacts, x)) {
			others = append(others, fact.A+fact.B-x)
		}
		others = slices.Compact(slices.Sorted(slices.Values(others)))
		var all timeline.Spans // things that are met at once share one change of velocity
		for _, y := range others {
			meetings := s.meetings(x, y)
			all = all.Union(meetings)
			facts = append(facts, events.Fact{Args: []events.Term{s.term(x), s.term(y)}, Truth: s.during(meetings, x, y), Value: func(frame int) float64 {
				return s.jolt(x, all, frame)
			}})
		}
	}
	return slices.DeleteFunc(facts, func(f events.Fact) bool { return len(f.True)+len(f.Unknown) == 0 })
}

// meetings returns the frames in which x collides with y, or is seen to come into contact with it while in motion.
func (s *source) meetings(x, y int) (frames timeline.Spans) {
	for _, fact := range s.factsAbout(observation.Collides, x) {
		if fact.A == x && fact.B == y {
			frames = frames.Union(fact.Spans)
		}
	}
	seen, moving := s.seen(x, y), s.Moving(x)
	for _, touch := range s.related(timeline.Contacts, x, func(other int) bool { return other == y }) {
		if f := touch.Start; seen.Contains(f-1) && (moving.Contains(f-1) || moving.Contains(f)) {
			frames = frames.Union(timeline.Spans{{Start: f, End: f}})
		}
	}
	return frames
}

// jolt returns the change in an object's velocity across the one of its meetings that holds a frame.
// Both velocities are carried on to the middle of the meeting, so that what gravity adds meanwhile does not count.
func (s *source) jolt(object int, meetings timeline.Spans, frame int) float64 {
	i := slices.IndexFunc(meetings, func(span timeline.Span) bool { return span.Contains(frame) })
	meeting := meetings[i]
	room, _ := s.Tracks().Objects[object].Present.At(frame)
	if i > 0 {
		room.Start = max(room.Start, meetings[i-1].End)
	}
	if i+1 < len(meetings) {
		room.End = min(room.End, meetings[i+1].Start)
	}
	middle := float64(meeting.Len()-1) / 2
	before := s.velocityBeside(object, meeting.Start, -1, meeting.Start-room.Start, middle)
	after := s.velocityBeside(object, meeting.End, 1, room.End-meeting.End, middle)
	return after.Sub(before).Len() * s.FPS() / s.Size(object)
}

// velocityBeside follows an object's path on one side of a frame, after it for a side of 1 and before it for -1, where
// there is room for so many frames. It returns the velocity, per frame, that this path has at overshoot frames past the frame.
func (s *source) velocityBeside(object, frame, side, room int, overshoot float64) movie.Point {
	centre := s.path(owner{object, -1})
	chord := func(near, far int) movie.Point {
		return centre(frame + side*far).Sub(centre(frame + side*near)).Scale(1 / float64(side*(far-near)))
	}
	step := min(s.Count(approachTime), (room-1)/2)
	switch {
	case room < 1:
		return movie.Point{X: math.NaN()}
	case step < 1:
		return chord(room-1, room)
	}
	// The frame itself is left out, since the contact may fall on either side of it. The path is taken for a parabola.
	inner, outer := chord(1, 1+step), chord(1+step, 1+2*step)
	return inner.Add(inner.Sub(outer).Scale((1 + overshoot + float64(step)/2) / float64(step)))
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
			return !slices.ContainsFunc(feet, func(f foot) bool { return !(g.end(f.End).Y > object.Poses[frame].Centre.Y) })
		}), x)
	}
	if !object.Rigid() || own.round || len(object.Present) == 0 {
		return timeline.Truth{}
	}
	top, isVessel := s.mouth(x)
	if !isVessel {
		top = up
	}
	return s.during(s.judge(x, x, func(frame int) bool { return top.Rotate(object.Poses[frame].Angle-own.angle).Y < -plumbCosine }), x)
}
