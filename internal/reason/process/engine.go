package process

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/fields"
)

const (
	// maxEvents bounds the landmarks and thresholds between two inputs, which a domain that oscillates can make endless.
	maxEvents = 100_000
	// MaxSeconds is the latest time: about thirty years.
	MaxSeconds = 1e9
)

// engine follows one history of a domain.
type engine struct {
	ctx    context.Context
	domain *Domain
	// emit is told each change, in order of time.
	emit func(Change)
	// recording keeps each variable's history.
	recording bool

	now       float64
	names     fields.Names
	objects   []*object
	variables []*variable
	facts     map[string]map[tuple]bool
	// open holds the instances in a fixed order, and stale says that the facts have changed since they were found.
	open  []*instance
	stale bool
	// epoch counts changes of the shares. While only is set, trends are those of that instance alone.
	epoch int
	only  *instance
	// wait is the time from now to the next event.
	wait float64
}

func newEngine(ctx context.Context, d *Domain, emit func(Change)) *engine {
	return &engine{ctx: ctx, domain: d, emit: emit, names: fields.Names{Kind: "object"}, facts: map[string]map[tuple]bool{}, wait: math.Inf(1)}
}

// admit adds an object, whose name must be new.
func (e *engine) admit(o *object) {
	e.names.Add(o.name)
	e.objects, e.variables, e.stale = append(e.objects, o), append(e.variables, o.variables...), true
}

func (e *engine) tupleOf(names []string) (tuple, error) {
	var objects tuple
	for i, name := range names {
		index, ok := e.names.Index(name)
		if !ok {
			return tuple{}, e.names.Unknown(name)
		}
		objects[i] = int32(index + 1)
	}
	return objects, nil
}

// assertGiven asserts the domain's own facts, about those of its objects that are there.
func (e *engine) assertGiven() {
	for _, f := range e.domain.given {
		if objects, err := e.tupleOf(f.objects); err == nil {
			e.assert(f.predicate, objects, true)
		}
	}
}

// set gives a variable a value from outside. What follows it jumps too.
func (e *engine) set(target *variable, value float64) {
	jumps := map[*variable]float64{target: value - target.value}
	var jumpOf func(v *variable) float64
	jumpOf = func(v *variable) float64 {
		jump, known := jumps[v]
		for _, l := range v.links {
			active := l.by == nil || l.by.share > 0
			if !known && !v.held && l.known && active {
				jump += l.size * jumpOf(l.source)
			}
		}
		jumps[v] = jump
		return jump
	}
	for _, v := range e.variables {
		jumpOf(v)
	}
	for _, v := range e.variables {
		v.value += jumps[v]
	}
	target.value, target.outdated = value, false
}

// advance goes to a later time, from event to event.
func (e *engine) advance(to float64) error {
	for events := 0; e.now < to; events++ {
		if events == maxEvents {
			return fmt.Errorf("more than %d landmarks and thresholds were passed by %.6g s, with no input; does the domain oscillate?", maxEvents, e.now)
		}
		step := min(e.wait, to-e.now)
		for _, v := range e.variables {
			v.outdated = v.outdated || v.direction != Steady && !v.course.moves()
			if v.ratio == nil {
				v.value = v.course.at(step)
			}
		}
		if step == e.wait {
			e.now = min(e.now+step, to)
		} else {
			e.now = to
		}
		if err := e.settle(); err != nil {
			return err
		}
	}
	return nil
}

// settle takes in all that has happened at this instant, and works out how things go on from it.
func (e *engine) settle() error {
	if err := e.placeAll(); err != nil {
		return err
	}
	for again := true; again; again = e.stale {
		if e.stale {
			if err := e.refresh(); err != nil {
				return err
			}
		}
		if err := e.decideShares(); err != nil {
			return err
		}
		e.announceInstances()
	}
	for _, v := range e.variables {
		e.updateCourse(v)
	}
	e.wait = e.untilNext()
	return nil
}

// placeAll brings the ratios up to date, and announces the landmarks that have been reached.
func (e *engine) placeAll() error {
	for _, v := range e.variables {
		if n, d := v.numerator, v.denominator; v.ratio != nil && !v.held {
			if !d.isZero() {
				v.value = n.value / d.value
			} else if !n.isZero() {
				return fmt.Errorf("at %.6g s, the %s of %s has no value, because its %s is 0 and its %s is not", e.now, v.name, v.owner.name, d.name, n.name)
			}
		}
		if math.IsInf(v.value, 0) || math.IsNaN(v.value) {
			return fmt.Errorf("at %.6g s, the %s of %s is too large a number", e.now, v.name, v.owner.name)
		}
		e.place(v)
	}
	return nil
}

func (e *engine) place(v *variable) {
	v.lowest, v.highest = min(v.lowest, v.value), max(v.highest, v.value)
	place := v.locate()
	if isLandmark(place) && v.ratio == nil {
		v.value = v.landmarks[place/2]
	}
	for v.place != place {
		way := Rising
		if place > v.place {
			v.place++
		} else {
			v.place, way = v.place-1, Falling
		}
		if isLandmark(v.place) {
			e.emit(Change{Time: e.now, Kind: Landmark, Reading: v.reading(v.place, v.landmarks[v.place/2], way)})
		}
	}
}

// announceInstances tells of the instances that have become active or dormant. One that a bump opened does not wait to wake.
func (e *engine) announceInstances() {
	e.open = slices.DeleteFunc(e.open, func(in *instance) bool {
		switch {
		case in.share > 0:
			e.announce(in, Active)
		case in.openedByBump():
			e.announce(in, Ended)
			e.stale = true // what it replaced may now apply
			return true
		default:
			e.announce(in, Dormant)
		}
		return false
	})
}

func (e *engine) announce(in *instance, kind ChangeKind) {
	if in.announced != kind {
		in.announced = kind
		e.emit(Change{Time: e.now, Kind: kind, Process: in.name, Participants: in.participants()})
	}
}

// updateCourse sets a variable's course, and announces a change of direction.
func (e *engine) updateCourse(v *variable) {
	if v.ratio != nil && !v.held && v.denominator.isZero() {
		// An empty vessel takes the temperature of what starts to come in.
		if speed := e.trendOf(v.denominator).speed(); speed != 0 {
			v.value = e.trendOf(v.numerator).speed() / speed
			e.place(v)
		}
	}
	v.course = e.courseOf(v)
	if way := e.trendOf(v).direction(); way != v.direction {
		v.direction = way
		e.emit(Change{Time: e.now, Kind: Turned, Reading: v.reading(v.place, v.value, way)})
	}
	if e.recording {
		v.record(e.now)
	}
}
