package envision

import (
	"fmt"
	"slices"
)

// pathPoint is a place that a path can reach in a plane.
type pathPoint struct {
	at cell
	// sides holds a single side for each of the plane's curves.
	sides string
}

// outcome is one way in which a step can end in a plane. With no events, it is the null event.
type outcome struct {
	events     []Event
	pathPoints []pathPoint
	// regions covers the cells of the path points.
	regions []region
}

// flood follows every monotonic path from a state through the tiles of a plane, each until its first
// event. What stops it is therefore the smallest chain around the start, and whatever that chain encloses.
type flood struct {
	device *Device
	plane  *plane
	budget *budget
	step   [2]sign
	// parting has an entry per curve of the plane: the sides to which a touch can lead, where the landmarks leave that open.
	parting []side
	drives  []int

	seen     map[pathPoint]bool
	queue    []pathPoint
	byEnding map[string]*outcome
	outcomes []*outcome
	// endless is set when some path meets nothing, however far it goes.
	endless bool
}

func (d *Device) flood(p *plane, s state, drives []int, c continuation, b *budget) *flood {
	f := &flood{device: d, plane: p, budget: b, drives: drives, seen: map[pathPoint]bool{}, byEnding: map[string]*outcome{},
		step: [2]sign{c.motion[p.bodies[0]], c.motion[p.bodies[1]]}}
	f.findParting(c)
	d.eachPathPoint(p, s, b, f.leave)
	for ; len(f.queue) > 0 && b.ok(); f.queue = f.queue[1:] {
		f.arrive(f.queue[0])
	}
	for _, o := range f.outcomes {
		o.regions = cover(o.pathPoints)
	}
	return f
}

// findParting notes which contacts last. Of several diagonal curves through the start, the path may follow any.
func (f *flood) findParting(c continuation) {
	followed := 0
	for _, i := range f.plane.curves {
		if c.sliding[i] && f.device.curves[i].isDiagonal() && f.step != [2]sign{} {
			followed++
		}
	}
	for _, i := range f.plane.curves {
		switch {
		case !c.sliding[i]:
			f.parting = append(f.parting, front)
		case followed > 1:
			f.parting = append(f.parting, front|on)
		default:
			f.parting = append(f.parting, on)
		}
	}
}

// eachPathPoint visits the path points of a plane at which the device can be in a state.
func (d *Device) eachPathPoint(p *plane, s state, b *budget, visit func(pathPoint)) {
	xs, ys := s.positions[p.bodies[0]], s.positions[p.bodies[1]]
	for x := xs.low; x <= xs.high; x++ {
		for y := ys.low; y <= ys.high && b.ok(); y++ {
			d.branch(p, cell{x, y}, b, func(k int, given side) side {
				known := s.sides[p.curves[k]]
				switch {
				case given == undecided:
					return known & undecided
				case given&(on|atEnd) != known&(on|atEnd):
					return 0
				}
				return given
			}, visit)
		}
	}
}

// branch visits a path point for each combination of the sides that options allows in a cell.
// Options is told the index of a curve in the plane and what the landmarks say of it.
func (d *Device) branch(p *plane, at cell, b *budget, options func(k int, given side) side, visit func(pathPoint)) {
	sides := make([]byte, len(p.curves))
	var fill func(k int)
	fill = func(k int) {
		if !b.spend(1) {
			return
		}
		if k == len(sides) {
			if b.spend(costOfRecord) {
				visit(pathPoint{at, string(sides)})
			}
			return
		}
		c := &d.curves[p.curves[k]]
		allowed := options(k, c.sideOf(p.local(c, at)))
		for _, one := range [...]side{front, on, behind, past} {
			if allowed&one != 0 {
				sides[k] = byte(one | allowed&atEnd)
				fill(k + 1)
			}
		}
	}
	fill(0)
}

// leave lets a moment pass, in which every moving body steps off its landmark.
func (f *flood) leave(from pathPoint) {
	at := from.at
	for axis, step := range f.step {
		if isLandmark(at[axis]) {
			at[axis] += int(step)
		}
	}
	f.device.branch(f.plane, at, f.budget, func(k int, given side) side {
		switch was := side(from.sides[k]); {
		case given != undecided:
			return given
		case was&on != 0:
			return f.parting[k]
		default:
			return was
		}
	}, func(next pathPoint) {
		if f.record(next, nil) {
			f.queue = append(f.queue, next)
		}
	})
}

// arrive goes on from inside a tile to the next moment at which a landmark or a curve is reached.
func (f *flood) arrive(from pathPoint) {
	var reach [2]int
	for axis, step := range f.step {
		if step != 0 && from.at[axis] != f.device.bodies[f.plane.bodies[axis]].outermost(step) {
			reach[axis] = 1
		}
	}
	f.endless = f.endless || reach == [2]int{}
	for y := range reach[1] + 1 {
		for x := range reach[0] + 1 {
			at := cell{from.at[0] + x*int(f.step[0]), from.at[1] + y*int(f.step[1])}
			f.device.branch(f.plane, at, f.budget, func(k int, given side) side {
				return f.continuing(k, side(from.sides[k]), given)
			}, func(next pathPoint) {
				if events := f.eventsBetween(from, next); f.record(next, events) && events == nil {
					f.leave(next)
				}
			})
		}
	}
}

// continuing returns the sides of curve k at which a path can be next. No path crosses a curve or reaches its back.
func (f *flood) continuing(k int, was, given side) side {
	switch {
	case was&on != 0 && given == undecided:
		return on
	case was&on != 0:
		return given & (on | atEnd)
	case was == past || given == past || given&atEnd != 0:
		return given
	case was == behind:
		return given & behind
	case given == undecided && f.device.curves[f.plane.curves[k]].facing(f.step)&behind == 0:
		return front
	}
	return given & (front | on)
}

func (f *flood) eventsBetween(from, to pathPoint) []Event {
	var events []Event
	for k, i := range f.plane.curves {
		switch gained := side(to.sides[k] &^ from.sides[k]); {
		case gained&on != 0:
			events = append(events, Event{FacesMeet, f.device.curves[i].name})
		case gained&atEnd != 0:
			events = append(events, Event{CurveEnds, f.device.curves[i].name})
		}
	}
	for _, i := range f.drives {
		drive := f.device.drives[i]
		axis := slices.Index(f.plane.bodies[:], drive.body)
		if axis >= 0 && to.at[axis] == drive.boundary && from.at[axis] != drive.boundary {
			events = append(events, Event{[...]EventKind{spring: SpringRelaxes, actuator: LimitReached}[drive.kind], drive.name})
		}
	}
	return events
}

// record files a path point under its events and contacts. It returns false for a path point that was passed through before.
func (f *flood) record(s pathPoint, events []Event) bool {
	ending := []byte(s.sides)
	for k := range ending {
		ending[k] &= byte(on | atEnd)
	}
	if events != nil {
		ending = fmt.Appendf(ending, "%q", events)
	} else if f.seen[s] {
		return false
	} else {
		f.seen[s] = true
	}
	o := f.byEnding[string(ending)]
	if o == nil {
		o = &outcome{events: events}
		f.byEnding[string(ending)] = o
		f.outcomes = append(f.outcomes, o)
	}
	o.pathPoints = append(o.pathPoints, s)
	return true
}
