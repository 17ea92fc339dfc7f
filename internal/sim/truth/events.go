package truth

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/timeline"
)

// What an event must amount to before any viewer would name it. Less than that is unscored, not denied.
const (
	// clearLift is the height of a clear lift, and clearFall that of a clear fall or rebound, in metres.
	clearLift, clearFall = 0.03, 0.12
	// clearFlight is the time, in seconds, in which free flight shows.
	clearFlight = 0.12
	// A hand that lets go is still below stillHand and moving above movingHand, in m/s.
	stillHand, movingHand = 0.15, 1.0
	// leastVisibleMove is the least movement that shows, in metres.
	leastVisibleMove = 0.002
	// maxSlideTurn is the most that a sliding thing turns, in radians.
	maxSlideTurn = 0.1
	// keyTolerance is the time, in seconds, within which a viewer cannot tell two key frames apart.
	keyTolerance = 0.2
)

func (l *labeller) findEvents() {
	for _, h := range l.Holds {
		l.labelCatchOrGive(h)
		l.labelLiftsAndPutDown(h)
		l.labelThrowOrDrop(h)
	}
	for _, h := range l.Pushes {
		l.labelPush(h)
	}
	for _, h := range l.Hits {
		if l.flies(h.Thing, h.End) && l.states[max(l.frameAt(h.End)-1, 0)][h.Thing].supported {
			l.add(hit, l.frameAt(h.End), h)
		} else {
			l.leaveUnscored(h.Thing, l.frameAt(h.End), l.frameAt(h.End), hit, push)
		}
	}
	for _, h := range l.Kicks {
		l.labelKick(h)
	}
	for i := range l.Flights {
		l.labelLanding(i)
	}
	for thing, t := range l.Things {
		if t.Movable {
			l.unscoreUnclearMotion(thing)
			l.labelTopples(thing)
			l.labelDumps(thing)
		}
	}
}

// add labels an event of an agent and a patient.
func (l *labeller) add(verb string, key int, h Hold, more ...timeline.Role) *timeline.LabelledEvent {
	roles := timeline.Roles{{Name: "agent", Object: l.Agents[h.Agent].Name}, {Name: "patient", Object: l.name(h.Thing)}}
	l.events = append(l.events, timeline.LabelledEvent{Verb: verb, Roles: append(roles, more...), Key: key})
	return &l.events[len(l.events)-1]
}

// leaveUnscored leaves some verbs unscored for a thing, from a moment before one frame to a moment after another.
func (l *labeller) leaveUnscored(thing, first, last int, verbs ...string) {
	for _, verb := range verbs {
		m := verbOfThing{verb, thing}
		l.unscored[m] = l.unscored[m].Union(l.around(first, last, int(math.Ceil(keyTolerance*l.FPS))))
	}
}

// flies reports whether a thing is plainly in free flight just after a time.
func (l *labeller) flies(thing int, after float64) bool {
	return slices.ContainsFunc(l.Flights, func(f Flight) bool {
		return f.Thing == thing && f.Start < after+clearFlight/4 && f.End > after+max(clearFlight, 2/l.FPS)
	})
}

// labelCatchOrGive labels how a hold begins: with a catch, or with a gift.
func (l *labeller) labelCatchOrGive(h Hold) {
	key := l.frameAt(h.Start)
	for _, f := range l.Flights {
		if f.Thing != h.Thing || f.End != h.Start {
			continue
		}
		if f.End-f.Start >= clearFlight {
			l.add(catch, key, h)
		} else {
			l.leaveUnscored(h.Thing, key, key, catch)
		}
	}
	for _, giver := range l.Holds {
		if handsOver := giver.Start < h.Start && h.Start <= giver.End && giver.End < h.End; giver.Thing != h.Thing || !handsOver {
			continue
		}
		last := l.frameAt(giver.End)
		if l.states[last][h.Thing].nearlySupported {
			l.leaveUnscored(h.Thing, key, last, give)
		} else {
			l.add(give, (key+last)/2, giver, timeline.Role{Name: "recipient", Object: l.Agents[h.Agent].Name}).Slack = (last - key + 1) / 2
		}
	}
}

// labelLiftsAndPutDown labels the lifts and the put-down within a hold.
func (l *labeller) labelLiftsAndPutDown(h Hold) {
	whole := timeline.Span{Start: l.frameAt(h.Start), End: l.frameAt(h.End)}
	aloft := timeline.Where(whole, func(frame int) bool { return !l.states[frame][h.Thing].nearlySupported })
	for i, span := range aloft {
		if span.Start > whole.Start {
			resting := l.lastSupported(h.Thing, span.Start-1, whole.Start, -1)
			if verb, _ := l.mounting(h.Thing, resting); verb != "" {
				l.leaveUnscored(h.Thing, resting, l.clearOf(h.Thing, span), lift)
			} else {
				l.labelContainment(takeOut, h, span, resting, l.labelTransfer(lift, "source", h, span, resting, span.Start, true))
			}
		}
		if span.End < whole.End {
			left := i == len(aloft)-1 && !math.IsInf(h.End, 1) &&
				l.centre(h.Thing, l.frameAt(h.End+keyTolerance)).Sub(l.centre(h.Thing, whole.End)).Len() < lenient.reach
			resting := l.lastSupported(h.Thing, span.End+1, whole.End, 1)
			if !l.labelMounting(h, span.End, resting, left) {
				l.labelContainment(putIn, h, span, resting, l.labelTransfer(putDown, "goal", h, span, resting, span.End, left))
			}
		}
	}
}

// lastSupported goes from a frame toward a limit, and returns the first frame in which a thing is strictly supported.
func (l *labeller) lastSupported(thing, frame, limit, step int) int {
	for frame != limit && !l.states[frame][thing].supported {
		frame += step
	}
	return frame
}

// labelTransfer labels a lift or a put-down. The thing rests in one frame and is clear in another, at one end of its time aloft.
// It returns the event, or nil if that is unscored.
func (l *labeller) labelTransfer(verb, role string, h Hold, aloft timeline.Span, resting, clear int, plain bool) *timeline.LabelledEvent {
	first, last := min(resting, clear), max(resting, clear)
	height := 0.0
	for frame := aloft.Start; frame <= aloft.End; frame++ {
		height = max(height, l.centre(h.Thing, frame).Y-l.centre(h.Thing, resting).Y)
	}
	shared := slices.ContainsFunc(l.Holds, func(other Hold) bool { return other != h && other.Thing == h.Thing && l.during(other, clear) })
	if !plain || shared || height < clearLift || !l.states[resting][h.Thing].supported {
		// What is drawn over an edge is held up before it is clear, and a viewer may date it by either.
		for step := cmp.Compare(clear, resting); aloft.Contains(clear+step) && l.states[clear][h.Thing].near; {
			clear += step
		}
		l.leaveUnscored(h.Thing, min(resting, clear), max(resting, clear), verb)
		return nil
	}
	var bases []timeline.Role
	for other := range l.Things {
		if other != h.Thing && planar.RestsOn(l.outline(h.Thing, resting), l.outline(other, resting)) {
			bases = append(bases, timeline.Role{Name: role, Object: l.name(other)})
		}
	}
	if len(bases) != 1 { // any of them may be named, or each
		bases = nil
		l.leaveUnscored(h.Thing, first, last, verb)
	}
	event := l.add(verb, (first+last+1)/2, h, bases...)
	if float64(last-first) > keyTolerance*l.FPS {
		event.Slack = (last - first) / 2
	}
	return event
}

// labelThrowOrDrop labels how a hold ends in mid-air: with a throw or a drop.
func (l *labeller) labelThrowOrDrop(h Hold) {
	key := l.frameAt(h.End)
	passed := slices.ContainsFunc(l.Holds, func(other Hold) bool { return other.Thing == h.Thing && other.Start <= h.End && other.End > h.End })
	leftStanding := h.Speed < stillHand && l.states[key][h.Thing].supported
	if neverEnds := math.IsInf(h.End, 1); neverEnds || passed || leftStanding {
		return
	}
	switch flies := l.flies(h.Thing, h.End); {
	case flies && h.Speed < stillHand:
		l.add(drop, key, h)
	case flies && h.Speed > movingHand:
		l.add(throw, key, h)
	default:
		l.leaveUnscored(h.Thing, key, key, throw, drop, putDown)
	}
}

// labelPush labels a push in which the thing slides. One that rolls or tips it is unscored, as is what it moves in turn.
func (l *labeller) labelPush(h Hold) {
	first, last := l.frameAt(h.Start), l.frameAt(h.End)
	for thing := range l.Things {
		start := l.Frames[first].Poses[thing]
		moved := func(distance float64) int {
			return first + slices.IndexFunc(l.Frames[first:last+1], func(f Frame) bool {
				return math.Abs(f.Poses[thing].Centre.X-start.Centre.X) > distance
			})
		}
		key, slid := moved(leastVisibleMove), moved(clearLift)
		if key < first { // it has not moved
			continue
		}
		slides := slid >= first && math.Abs(l.Frames[slid].Poses[thing].Angle-start.Angle) < maxSlideTurn && l.states[slid][thing].supported
		if thing == h.Thing && slides {
			l.add(push, key, h)
		} else {
			l.leaveUnscored(thing, key, last, push)
		}
	}
}

// labelLanding labels the end of a flight: a fall if it came down, and a bounce if it goes up again.
func (l *labeller) labelLanding(index int) {
	f := l.Flights[index]
	key, descent := l.frameAt(f.End), f.Top-f.Bottom
	if descent < leastVisibleMove {
		return
	}
	// After a glancing blow, as on the wall of a bin, the thing goes on down.
	rebound, lowest := 0.0, l.centre(f.Thing, l.frameAt(f.End+clearFlight)).Y
	for _, next := range l.Flights[index+1:] {
		if next.Thing == f.Thing && next.Start > f.End+clearFlight/2 {
			break
		} else if next.Thing == f.Thing {
			rebound = max(rebound, next.Top-f.Bottom)
			if next.End < f.End+clearFlight {
				lowest = min(lowest, next.Bottom)
			}
		}
	}
	glancing := f.Surface != None && lowest < f.Bottom-clearFall/2
	plain := descent >= clearFall && !glancing && !math.IsInf(f.End, 1)
	patient := timeline.Role{Name: "patient", Object: l.name(f.Thing)}
	if plain && f.End-f.Start >= clearFlight {
		l.events = append(l.events, timeline.LabelledEvent{Verb: fall, Roles: timeline.Roles{patient}, Key: key})
	} else {
		l.leaveUnscored(f.Thing, key, key, fall)
	}
	if plain && rebound >= clearFall && f.Surface != None {
		l.events = append(l.events, timeline.LabelledEvent{Verb: bounce, Roles: timeline.Roles{patient, {Name: "surface", Object: l.name(f.Surface)}}, Key: key})
	} else if rebound >= leastVisibleMove || glancing {
		l.leaveUnscored(f.Thing, key, key, bounce)
	}
}

// unscoreUnclearMotion leaves unscored the verbs of a thing that tumbles, is dragged, rides on what is held, or follows key poses.
func (l *labeller) unscoreUnclearMotion(thing int) {
	for frame := 1; frame < len(l.Frames); frame++ {
		s, way := l.states[frame][thing], l.centre(thing, frame).Sub(l.centre(thing, frame-1))
		held := l.isHeld(thing, frame)
		switch {
		case l.Frames[frame].Posed[thing]:
			l.leaveUnscored(thing, frame, frame, allVerbs()...)
		case s.rides:
			l.leaveUnscored(thing, frame, frame, lift, putDown, throw, drop, catch, give)
		case held && s.nearlySupported && math.Abs(way.X) > leastVisibleMove/2:
			l.leaveUnscored(thing, frame, frame, push)
		case !held && s.near && !s.supported && way.Y < -leastVisibleMove:
			l.leaveUnscored(thing, frame, frame, fall)
		}
	}
}
