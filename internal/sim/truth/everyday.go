package truth

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// Toppled is the turn, in radians, after which a thing that stood has fallen over. At halfToppled it is still on its way.
	Toppled, halfToppled = math.Pi / 3, math.Pi / 4
	// tall is the ratio of height to width from which a thing plainly stands upright.
	tall = 1.25
	// leastVisibleTilt is the least tilt that shows, and tipped the least at which a container is plainly tipped, in radians.
	leastVisibleTilt, tipped = 0.01, 0.35
	// blowSeconds is the time, in seconds, in which the effect of a blow shows.
	blowSeconds = 1.0
)

// Upright reports whether an outline is plainly taller than it is wide.
func Upright(outline []movie.Segment) bool { return aspect(outline) >= tall }

func aspect(outline []movie.Segment) float64 {
	box := movie.Bounds(outline)
	return (box.Max.Y - box.Min.Y) / (box.Max.X - box.Min.X)
}

func (l *labeller) role(name string, thing int) timeline.Role {
	return timeline.Role{Name: name, Object: l.name(thing)}
}

// mounting returns the verb that would leave a thing as it is in a frame, stuck, hanging or leaning, and its goal.
// The verb is "" for a thing that merely rests. One that touches a wall leans only if it would fall without it.
func (l *labeller) mounting(thing, frame int) (verb string, goal int) {
	for _, r := range l.states[frame][thing].supporters {
		switch {
		case r.kind == heldKind && r.on < len(l.Things):
			return stick, r.on
		case r.kind == hangingKind:
			return hang, r.on
		case r.kind == leaningKind && l.states[frame][thing].supported && !l.standsWithout(thing, r.on, frame) && !l.isIn(thing, r.on, frame):
			verb, goal = lean, r.on
		}
	}
	return verb, goal
}

// standsWithout reports whether a thing would stay up on all that it touches in a frame but one.
func (l *labeller) standsWithout(thing, other, frame int) bool {
	var bodies []planar.Body
	for i, t := range l.Things {
		t.Body.Pose, t.Body.Motion = l.Frames[frame].Poses[i], planar.Kinematic
		if i == thing {
			t.Body.Motion = planar.Dynamic
		} else if i == other {
			t.Body.Motion = planar.Absent
		}
		bodies = append(bodies, t.Body)
	}
	return planar.Sinking(bodies, strict.reach)[thing] < strict.sinking
}

// clearOf returns the first frame of a time aloft in which a thing is near no other.
func (l *labeller) clearOf(thing int, aloft timeline.Span) int {
	frame := aloft.Start
	for frame < aloft.End && l.states[frame][thing].near {
		frame++
	}
	return frame
}

// labelMounting labels a hold that, after the frame clear, brings a thing to where it hangs, sticks or leans, and reports whether
// it does. Such a thing is not plainly put down. The verb needs it to be left there.
func (l *labeller) labelMounting(h Hold, clear, resting int, left bool) bool {
	verb, goal := l.mounting(h.Thing, resting)
	if last := l.frameAt(h.End); left { // a bond may begin only after the thing has met its goal
		verb, goal = l.mounting(h.Thing, last)
	}
	if verb == "" {
		return false
	}
	first := clear + 1 // in which it is near enough to seem to have met
	for verb == stick && first > l.frameAt(h.Start) && l.states[first-1][h.Thing].near {
		first--
	}
	l.leaveUnscored(h.Thing, first, l.frameAt(h.End), putDown)
	if left {
		l.add(verb, (first+resting)/2, h, l.role("goal", goal)).Slack = (resting - first + 1) / 2
	}
	return true
}

func (t *Transcript) hollow(container, frame int) planar.Hollow { return t.outline(container, frame) }

// sunk returns how far a thing is in another in a frame, from 0 to 1.
func (l *labeller) sunk(thing, container, frame int) float64 {
	if thing == container || !l.Things[container].Container {
		return 0
	}
	return l.hollow(container, frame).Sunk(l.outline(thing, frame))
}

func (t *Transcript) isIn(thing, container, frame int) bool {
	return thing != container && t.Things[container].Container && t.hollow(container, frame).Holds(t.outline(thing, frame))
}

// labelContainment labels a put-down as a put-in too, or a lift as a take-out, if the thing rests in a container and is
// out of it at some time aloft. Transfer is that event, or nil if it is unscored.
func (l *labeller) labelContainment(verb string, h Hold, aloft timeline.Span, resting int, transfer *timeline.LabelledEvent) {
	var event timeline.LabelledEvent
	if transfer != nil {
		event = *transfer
	}
	for container := range l.Things {
		if l.sunk(h.Thing, container, resting) == 0 {
			continue
		}
		for rider, s := range l.states[min(max(resting, aloft.Start), aloft.End)] {
			if s.rides { // it goes in or out with the held thing
				l.leaveUnscored(rider, min(resting, aloft.End), max(resting, aloft.Start), verb)
			}
		}
		outside := timeline.Where(aloft, func(frame int) bool { return l.sunk(h.Thing, container, frame) == 0 })
		opensUp := l.hollow(container, resting).Tilt() < tipped
		if transfer != nil && len(outside) > 0 && opensUp && l.isIn(h.Thing, container, resting) {
			l.add(verb, event.Key, h, l.role("container", container)).Slack = event.Slack
		} else {
			l.leaveUnscored(h.Thing, min(resting, aloft.End), max(resting, aloft.Start), verb)
		}
	}
}

// labelDumps labels each time that a loose thing leaves a held container.
func (l *labeller) labelDumps(thing int) {
	last := len(l.Frames) - 1
	for _, h := range l.Holds {
		if !l.Things[h.Thing].Container {
			continue
		}
		whole := timeline.Span{Start: l.frameAt(h.Start), End: l.frameAt(h.End)}
		for _, within := range timeline.Where(whole, func(frame int) bool { return l.sunk(thing, h.Thing, frame) > 0 }) {
			out := within.End + 1
			if out > min(whole.End, last) || l.isHeld(thing, within.End) {
				continue
			}
			passing := within.End
			for passing > within.Start && !l.isIn(thing, h.Thing, passing-1) {
				passing--
			}
			lay := timeline.Where(within, func(frame int) bool { return l.states[frame][thing].nearlySupported && l.isIn(thing, h.Thing, frame) })
			if len(lay) > 0 && l.hollow(h.Thing, out).Tilt() > tipped {
				l.add(dump, passing, Hold{Agent: h.Agent, Thing: thing}, l.role("container", h.Thing)).Slack = out - passing
			} else {
				l.leaveUnscored(thing, passing, out, dump)
			}
			l.leaveUnscored(thing, passing, out, drop, throw)
		}
	}
}

func (l *labeller) isHeld(thing, frame int) bool {
	return slices.ContainsFunc(l.Holds, func(h Hold) bool { return h.Thing == thing && l.during(h, frame) })
}

// labelKick labels a kick that plainly moves its thing. A viewer may also call it a hit or a push.
func (l *labeller) labelKick(h Hold) {
	key, after := l.frameAt(h.Start), l.frameAt(h.Start+blowSeconds)
	moved := timeline.Where(timeline.Span{Start: key, End: after}, func(frame int) bool {
		return l.centre(h.Thing, frame).Sub(l.centre(h.Thing, key)).Len() >= clearLift
	})
	if l.leaveUnscored(h.Thing, key, after, hit, push); len(moved) > 0 {
		l.add(kick, key, h)
	} else {
		l.leaveUnscored(h.Thing, key, key, kick)
	}
}

// labelTopples labels each time that a thing which stands free falls over. That is a plain knock-over if the thing was
// upright, began to tilt at an agent's touch, and went over on the spot and not in the air or off an edge.
func (l *labeller) labelTopples(thing int) {
	stood := None // the last frame in which it stood still
	for frame := range l.Frames {
		turned := func(frame int) float64 {
			return math.Abs(l.Frames[frame].Poses[thing].Angle - l.Frames[stood].Poses[thing].Angle)
		}
		switch still := frame == 0 || l.Frames[frame].Poses[thing] == l.Frames[frame-1].Poses[thing]; {
		case l.isHeld(thing, frame) || l.Frames[frame].Posed[thing]:
			stood = None
		case stood != None && turned(frame) > Toppled:
			onset, half := frame, frame
			for ; onset > stood+1 && turned(onset-1) > leastVisibleTilt; onset-- {
				if turned(onset-1) > halfToppled {
					half = onset - 1
				}
			}
			l.labelTopple(thing, stood, onset, half)
			stood = None
		case still && l.states[frame][thing].supported:
			stood = frame
		}
	}
}

// labelTopple labels the fall of a thing that stood in one frame, began to tilt in another, and was half over in a third.
func (l *labeller) labelTopple(thing, stood, onset, half int) {
	before := l.outline(thing, stood)
	if aspect(before) <= 1+leastVisibleTilt {
		return
	}
	onTheSpot := math.Abs(movie.Bounds(l.outline(thing, half)).Min.Y-movie.Bounds(before).Min.Y) < lenient.reach
	for _, h := range slices.Concat(l.Pushes, l.Hits, l.Kicks) {
		touched := h.Thing == thing && l.frameAt(h.Start) <= onset && onset <= l.frameAt(h.End+keyTolerance)
		if touched && onTheSpot && Upright(before) {
			l.add(knockOver, onset, h)
			l.leaveUnscored(thing, onset, half, hit, push)
			return
		}
	}
	l.leaveUnscored(thing, stood, half, knockOver)
}
