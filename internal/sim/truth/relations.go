package truth

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// fact is a relation between things or agents. For a relation of one, a is None.
type fact struct {
	relation string
	a, b     int
}

func symmetric(relation string, a, b int) fact { return fact{relation, min(a, b), max(a, b)} }

func (f fact) compare(g fact) int {
	return cmp.Or(cmp.Compare(f.relation, g.relation), f.b-g.b, f.a-g.a)
}

func (t *Transcript) args(f fact) []string {
	if f.a == None {
		return []string{t.name(f.b)}
	}
	return []string{t.name(f.a), t.name(f.b)}
}

// reading is one way to take a picture. What all readings agree on is a label, and the rest is unscored.
type reading struct {
	// reach is the widest gap, in metres, that counts as a touch.
	reach float64
	// sinking is the share of free fall at which a thing is no longer supported.
	sinking float64
}

// A strict reading goes by the simulator's own precision. A lenient one cannot see a gap of a centimetre,
// nor that a ball which rolls over a corner sinks a little.
var strict, lenient = reading{planar.Touching, 1e-4}, reading{0.01, 0.02}

// nearHand is the distance, in metres, within which a picture does not show whether a hand touches or holds.
const nearHand = 0.02

// state is what is known of one thing in one frame.
type state struct {
	// supported and nearlySupported say that it would be supported without any hand on it, by the strict and the lenient reading.
	supported, nearlySupported bool
	// rides says that a hand supports it by way of another thing.
	rides bool
	// near says that it is within lenient reach of another thing.
	near bool
	// supporters says how each thing that it touches would bear it.
	supporters []supporter
}

// verdict is the outcome of all readings of a group.
type verdict struct {
	group
	holds, uncertain []fact
	states           []state // parallel to members
}

// relate finds the relations and states of every frame. A group in which nothing changed keeps its last verdict.
func (l *labeller) relate(ctx context.Context) error {
	s := newScene(l.Transcript)
	last := map[int]verdict{}
	for frame := range l.Frames {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.advance(frame)
		states := make([]state, len(l.Things))
		for _, g := range s.groups() {
			v, known := last[g.members[0]]
			if !known || !v.equal(g) || slices.ContainsFunc(g.members, func(i int) bool { return s.moved[i] }) {
				v = s.judge(g)
			}
			for _, member := range g.members {
				delete(last, member)
			}
			last[g.members[0]] = v
			mark(l.holds, frame, v.holds...)
			mark(l.uncertain, frame, v.uncertain...)
			for i, member := range g.members {
				states[member] = v.states[i]
				l.markKinds(member, frame, v, v.states[i].supporters)
			}
		}
		l.states = append(l.states, states)
		l.relateHands(s, frame)
	}
	l.unscoreChanges()
	return nil
}

func mark(spans map[fact]timeline.Spans, frame int, facts ...fact) {
	for _, f := range facts {
		spans[f] = spans[f].Append(timeline.Span{Start: frame, End: frame})
	}
}

// relateHands covers hands that are at a thing without holding it. Only a push shows that they touch.
func (l *labeller) relateHands(s *scene, frame int) {
	for agent, tips := range l.Frames[frame].Tips {
		var points []movie.Segment
		for _, tip := range tips {
			points = append(points, movie.Segment{A: tip, B: tip})
		}
		for thing, t := range l.Things {
			acts := func(h Hold) bool { return h.Agent == agent && h.Thing == thing && l.during(h, frame) }
			if !t.Movable || slices.ContainsFunc(l.Holds, acts) {
				continue
			}
			gap := planar.Gap(points, s.outlines[thing], nearHand)
			if gap >= nearHand {
				continue
			}
			touch := l.uncertain
			if gap < planar.Touching && s.moved[thing] && slices.ContainsFunc(l.Pushes, acts) {
				touch = l.holds
			}
			mark(touch, frame, symmetric(timeline.Contacts, thing, l.agentIndex(agent)))
			mark(l.uncertain, frame, symmetric(timeline.Attached, thing, l.agentIndex(agent)))
			if !l.states[frame][thing].supported { // it may lean on the hand, or not have left it yet
				mark(l.uncertain, frame, fact{timeline.Supports, l.agentIndex(agent), thing})
				if !l.holds[fact{timeline.Supported, None, thing}].Contains(frame) {
					mark(l.uncertain, frame, fact{timeline.Supported, None, thing})
				}
			}
		}
	}
}

// unscoreChanges leaves unscored the frame on either side of each change, since the change falls between them.
// An impact is such a change too, though no frame may show it.
func (l *labeller) unscoreChanges() {
	doubt := func(f fact, first, last int) { l.uncertain[f] = l.uncertain[f].Union(l.around(first, last, 0)) }
	for f, spans := range l.holds {
		for _, span := range spans {
			if span.Start > 0 {
				doubt(f, span.Start-1, span.Start)
			}
			if span.End < len(l.Frames)-1 {
				doubt(f, span.End, span.End+1)
			}
		}
	}
	for _, h := range l.Kicks {
		doubt(symmetric(timeline.Contacts, h.Thing, l.agentIndex(h.Agent)), l.frameAt(h.Start)-1, l.frameAt(h.Start)+1)
	}
	for _, flight := range l.Flights {
		if flight.Surface != None {
			before := int(flight.End * l.FPS)
			doubt(symmetric(timeline.Contacts, flight.Thing, l.whole(flight.Surface)), min(before, len(l.Frames)-1), before+1)
		}
	}
}

// judge compares the readings of a group: strict and lenient, with each grip that bears no weight taken and left.
func (s *scene) judge(g group) verdict {
	v := verdict{group: g, states: make([]state, len(g.members))}
	votes, readings := map[fact]int{}, 0
	vote := func(r reading, grips []grip) {
		readings++
		for _, f := range s.facts(g, grips, r) {
			votes[f]++
		}
	}
	for _, r := range []reading{strict, lenient} {
		vote(r, g.grips)
		for i, held := range g.grips {
			rest := slices.Delete(slices.Clone(g.grips), i, i+1)
			if held.agent == None || s.supported(g, rest, None, r)[held.thing] {
				vote(r, rest)
			}
		}
	}
	for _, f := range slices.SortedFunc(maps.Keys(votes), fact.compare) {
		if votes[f] == readings {
			v.holds = append(v.holds, f)
		} else {
			v.uncertain = append(v.uncertain, f)
		}
		if f.relation == timeline.Supports && f.a < len(s.Things) && s.Things[f.a].Built {
			v.uncertain = append(v.uncertain, s.impliedSupports(f)...)
		}
		if f.relation == timeline.Supports && f.a >= len(s.Things) {
			if s.Agents[f.a-len(s.Things)].Stands { // whether the floor holds what a person holds is a matter of convention
				v.uncertain = append(v.uncertain, fact{timeline.Supports, floor, f.b})
			}
			if !slices.Contains(g.grips, grip{f.a, f.b}) {
				v.states[slices.Index(g.members, f.b)].rides = true
			}
		}
	}
	s.fillStates(g, v.states)
	return v
}

// impliedSupports returns the supports that one by a wall or a ceiling may imply: those by the floor and the rest of the room.
// The floor is left out for a thing that stands on it anyway.
func (s *scene) impliedSupports(f fact) (facts []fact) {
	for i, t := range s.Things {
		if t.Built && i != f.a || i == floor && s.gaps[f.b][floor] >= strict.reach {
			facts = append(facts, fact{timeline.Supports, i, f.b})
		}
	}
	return facts
}

// fillStates fills in whether each member of a group is supported by other things.
func (s *scene) fillStates(g group, states []state) {
	read := func(grips []grip) (strictly, leniently []bool) {
		return s.supported(g, grips, None, strict), s.supported(g, grips, None, lenient)
	}
	strictlyAsItIs, lenientlyAsItIs := read(g.grips)
	for i, member := range g.members {
		strictly, leniently := strictlyAsItIs, lenientlyAsItIs
		isHand := func(held grip) bool { return held.thing == member && !s.isBond(held) }
		if slices.ContainsFunc(g.grips, isHand) {
			strictly, leniently = read(slices.DeleteFunc(slices.Clone(g.grips), isHand))
		}
		states[i].supported, states[i].nearlySupported = strictly[member], strictly[member] || leniently[member]
		states[i].near = len(g.members)+len(g.fixed) > 1
		states[i].supporters = s.supporters(g, member)
	}
}

// facts returns the relations of a group under one reading. Support is tested by taking each thing or hand away.
func (s *scene) facts(g group, grips []grip, r reading) []fact {
	var facts []fact
	candidates := slices.Concat(g.members, s.bases(g.fixed))
	for _, held := range grips {
		if held.agent != None {
			candidates = append(candidates, held.agent)
			facts = append(facts, symmetric(timeline.Attached, held.agent, held.thing), symmetric(timeline.Contacts, held.agent, held.thing))
		}
	}
	supported := s.supported(g, grips, None, r)
	for _, member := range g.members {
		if supported[member] {
			facts = append(facts, fact{timeline.Supported, None, member})
		}
		for _, other := range slices.Concat(g.members, g.fixed) {
			if (other < member || !s.Things[other].Movable) && s.gaps[member][other] < r.reach {
				facts = append(facts, symmetric(timeline.Contacts, member, s.whole(other)))
			}
		}
	}
	for _, removed := range candidates {
		if !slices.Contains(supported, true) || s.whole(removed) != removed {
			continue
		}
		without := s.supported(g, grips, removed, r)
		for _, member := range g.members {
			if member != removed && supported[member] && (!without[member] || s.liesIn(member, removed, grips)) {
				facts = append(facts, fact{timeline.Supports, removed, member})
			}
		}
	}
	return slices.Compact(slices.SortedFunc(slices.Values(facts), fact.compare))
}

// liesIn reports whether a thing that nothing holds lies in a container. That supports it, though its floor has
// no thickness, and what is beneath would catch the thing at once.
func (s *scene) liesIn(thing, container int, grips []grip) bool {
	return container < len(s.Things) && s.isIn(thing, container, s.frame) && s.gaps[thing][container] < strict.reach &&
		!slices.ContainsFunc(grips, func(g grip) bool { return g.thing == thing })
}
