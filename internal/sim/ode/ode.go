// Package ode solves ordinary differential equations that are continuous between events. It knows no physics.
//
// The method is that of appendix C of Barzel, "A Structured Approach to Physically-Based Modeling for Computer
// Graphics": step with an integrator that can interpolate, sample the guards, find the root on the interpolant,
// discard what lies past it, make the transition, and start afresh.
//
// A guard that dips below zero and recovers between two samples is missed, and one that touches zero without
// crossing it is no event.
package ode

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
)

// System is the equations that hold from one event to the next, with all the state that is constant between them.
// Derive and Guards must extend smoothly a little past an event. No method may keep or change y.
type System[S any] interface {
	// Derive stores y′ in dy.
	Derive(t float64, y, dy []float64)
	// Guards returns the event functions, always equally many. Positive is legal and negative is not.
	Guards(t float64, y []float64) []float64
	// Transition is given the indices of all the guards that reached zero at t. It returns the system and state
	// that follow, which may be of another size.
	Transition(t float64, y []float64, fired []int) (S, []float64, error)
}

// Options tune a solution. Zero fields take their defaults.
type Options struct {
	// Tolerance bounds each step's error in a component, relative to 1 + its size. The default is 1e-10.
	Tolerance float64
	// SampleInterval is the longest time between two looks at the guards. By default they are seen at each step's end.
	SampleInterval float64
	// MaxSteps bounds the steps and the samples of the whole solution, and so its time and memory. The default is a million.
	MaxSteps int
}

const (
	defaultTolerance, defaultMaxSteps = 1e-10, 1_000_000
	// rootWidth is how closely an event's time is bracketed, relative to 1 + its size.
	rootWidth = 1e-13
	// instant is the time within which events count as simultaneous, and a segment as having no length.
	instant = 1e-10
	// guardSlack is how far below zero rounding may leave a guard at the start of a segment.
	guardSlack = 1e-6
	// maxInstants is how many segments of no length may follow each other.
	maxInstants = 100
)

// The causes of a [Failure], besides a transition's own error.
var (
	ErrIllegalState = errors.New("a guard is negative at the start of a segment")
	ErrNoProgress   = errors.New("events follow each other without time passing")
	ErrStepTooSmall = errors.New("the equations are singular, or not finite")
	ErrTooManySteps = errors.New("the limit on steps is reached")
	ErrOutOfRange   = errors.New("the time is not finite, or is before the start")
)

// Failure says when and why a solution cannot go on. What comes before that time can still be asked for.
type Failure struct {
	Time  float64
	Cause error
}

func (f *Failure) Error() string { return fmt.Sprintf("at t = %.6f: %v", f.Time, f.Cause) }
func (f *Failure) Unwrap() error { return f.Cause }

// Segment is a continuous stretch of a solution. It ends where the next starts, which may be at once.
type Segment[S any] struct {
	Start  float64
	System S
	// Fired lists the guards of the previous segment that ended it.
	Fired []int

	first  []float64
	pieces []piece
}

func (s *Segment[S]) at(t float64) []float64 {
	if len(s.pieces) == 0 || t <= s.Start {
		return slices.Clone(s.first)
	}
	i := sort.Search(len(s.pieces), func(i int) bool { return s.pieces[i].start > t })
	return s.pieces[i-1].at(t)
}

// Solution is a function of time. It is worked out as far as it is asked for, and its values do not depend
// on the order of the questions. It is not safe for concurrent use.
type Solution[S System[S]] struct {
	options  Options
	segments []Segment[S]
	stepper  stepper
	// floor has, for each guard, the value below which it is illegal: zero, or less if rounding started it there.
	floor    []float64
	reached  float64
	steps    int
	instants int
	failure  error
}

// Solve poses the problem of following a system from the state y at time start.
func Solve[S System[S]](system S, start float64, y []float64, options Options) *Solution[S] {
	options.Tolerance, options.MaxSteps = cmp.Or(options.Tolerance, defaultTolerance), cmp.Or(options.MaxSteps, defaultMaxSteps)
	s := &Solution[S]{options: options}
	s.begin(Segment[S]{Start: start, System: system, first: slices.Clone(y)})
	return s
}

// At returns the system and the state at a time. At the time of an event, they are those that follow it.
func (s *Solution[S]) At(t float64) (S, []float64, error) { return s.ask(t, t+instant) }

// Before is [Solution.At], but at the time of an event it returns what precedes it.
func (s *Solution[S]) Before(t float64) (S, []float64, error) { return s.ask(t, t-instant) }

func (s *Solution[S]) ask(t, latestStart float64) (system S, y []float64, err error) {
	if err := s.extend(t); err != nil {
		return system, nil, err
	}
	segment := &s.segments[max(s.started(latestStart), 1)-1]
	return segment.System, segment.at(t), nil
}

// Segments returns the segments that start no later than t. After a failure it returns those found until then, too.
func (s *Solution[S]) Segments(t float64) ([]Segment[S], error) {
	err := s.extend(t)
	return slices.Clone(s.segments[:s.started(t+instant)]), err
}

func (s *Solution[S]) started(t float64) int {
	return sort.Search(len(s.segments), func(i int) bool { return s.segments[i].Start > t })
}

func (s *Solution[S]) extend(t float64) error {
	if !(t >= s.segments[0].Start) || math.IsInf(t, 0) {
		return &Failure{t, ErrOutOfRange}
	}
	for s.reached <= t+instant {
		if s.failure != nil {
			return s.failure
		}
		s.advance()
	}
	return nil
}

func (s *Solution[S]) fail(cause error) { s.failure = &Failure{s.reached, cause} }

func (s *Solution[S]) begin(segment Segment[S]) {
	s.segments, s.reached = append(s.segments, segment), segment.Start
	s.stepper = newStepper(segment.System.Derive, segment.Start, segment.first, s.options.Tolerance)
	s.floor = s.floor[:0]
	for i, g := range segment.System.Guards(segment.Start, segment.first) {
		if s.floor = append(s.floor, min(g, 0)); !(g >= -guardSlack) {
			s.fail(fmt.Errorf("%w: number %d is %g", ErrIllegalState, i, g))
		}
	}
}

// advance takes one step, or the part of it that comes before an event.
func (s *Solution[S]) advance() {
	segment := &s.segments[len(s.segments)-1]
	p, ok := s.stepper.step()
	if !ok {
		s.fail(ErrStepTooSmall)
		return
	}
	segment.pieces = append(segment.pieces, p)
	samples := 1.0
	if s.options.SampleInterval > 0 {
		samples = math.Ceil(p.length / s.options.SampleInterval)
	}
	for i := 1.0; i <= samples; i++ {
		if s.steps++; s.steps > s.options.MaxSteps {
			s.fail(ErrTooManySteps)
			return
		}
		next := p.start + p.length*i/samples
		if len(s.illegal(segment.System, p, next)) > 0 {
			s.cross(segment, p, next)
			return
		}
		s.reached = next
	}
}

func (s *Solution[S]) illegal(system S, p piece, t float64) (guards []int) {
	for i, g := range system.Guards(t, p.at(t)) {
		if g < s.floor[i] {
			guards = append(guards, i)
		}
	}
	return guards
}

// cross ends a segment at the legal side of the event that lies before the time beyond. It bisects, because after
// a transition a guard starts at zero, and a method that follows the values would take that for the root.
func (s *Solution[S]) cross(segment *Segment[S], p piece, beyond float64) {
	for beyond-s.reached > rootWidth*(1+math.Abs(beyond)) {
		if middle := (s.reached + beyond) / 2; len(s.illegal(segment.System, p, middle)) > 0 {
			beyond = middle
		} else {
			s.reached = middle
		}
	}
	fired := append(s.illegal(segment.System, p, beyond), s.illegal(segment.System, p, beyond+instant)...)
	slices.Sort(fired)
	fired = slices.Compact(fired)
	if s.instants++; s.reached-segment.Start > instant {
		s.instants = 0
	}
	if s.instants > maxInstants {
		s.fail(ErrNoProgress)
		return
	}
	system, y, err := segment.System.Transition(s.reached, p.at(s.reached), fired)
	if err != nil {
		s.fail(err)
		return
	}
	s.begin(Segment[S]{Start: s.reached, System: system, Fired: fired, first: y})
}
