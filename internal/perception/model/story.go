// Package model holds a story, which gives every thing a state in every frame, and turns any frame of it into the layer
// and joint model that the linear program judges. A [Solver] asks it about one frame, or surveys many.
package model

import (
	"slices"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const (
	// DefaultFriction is the Coulomb coefficient of smooth wood or plastic. Little is assumed, so that support is not owed to it lightly.
	DefaultFriction = 0.25
	// roughFriction is that of rubber or stone, for a thing that is seen at rest where it would otherwise slip.
	roughFriction = 0.7
	// LooseGap is the gap, in tolerances, up to which a thing that is seen at rest may just miss its support.
	LooseGap = 3
)

// Kind is what keeps a thing where it is seen.
type Kind uint8

// The kinds of state.
const (
	Free        Kind = iota // nothing: it flies or topples
	Borne                   // what it touches
	Held                    // a joint to an agent
	Stuck                   // a joint to another thing
	Fixed                   // something that is not drawn
	Driven                  // itself
	Hidden                  // something that it touched, which is now out of view
	Unexplained             // no state fits
)

// State is a kind, with what it assumes.
type State struct {
	Kind Kind
	// Partner is the agent that holds the thing, or what it is stuck to.
	Partner int
	// OnHand says that what bears the thing is the partner alone, with no joint.
	OnHand bool
	// Turns makes a joint a pivot. Rough grants more friction, and Loose a wider tolerance and touches on the inside.
	Turns, Rough, Loose bool
}

// InHand reports whether an agent alone keeps the thing up, by a joint or without one.
func (s State) InHand() bool { return s.Kind == Held || s.OnHand }

// Stretch is a state and the frames in which a thing is in it.
type Stretch struct {
	timeline.Span
	State
	// RunnerUp is the state that would be next cheapest there, and Margin how much dearer the whole story would then be.
	// The margin is infinite where no other state was weighed.
	RunnerUp State
	Margin   float64
	// Doubtful marks a close call.
	Doubtful bool
}

// Touch says when two things, or a thing and the floor, meet on one layer.
type Touch struct {
	A, B int
	// Segment is the one segment of A that takes part, as an index into its own, or [evidence.Whole].
	Segment int
	timeline.Spans
	// Approach is the evidence, unless the touch is only declared.
	Approach *evidence.Approach
	Declared bool
	// Seats says that B stands on A, and that both are a tracker's boxes; see [Builder.seat].
	Seats bool
}

// Other returns the one of the two that is not i.
func (t *Touch) Other(i int) int { return t.A + t.B - i }

// Joint ties thing B to thing A for a stretch.
type Joint struct {
	A, B int
	// Segment is the one of A that holds, as an index into its own, or [evidence.Whole] for whichever is nearest.
	Segment int
	timeline.Span
	Turns, Declared bool
}

// Role is one thing's part in a story.
type Role struct {
	Agent     bool
	Stretches []Stretch
	// Touches are all that it takes part in and that the picture shows or the movie declares.
	Touches []*Touch
	// Granted are the touches that its own states assume, and Joints those that hold it, in order of their starts.
	Granted []*Touch
	Joints  []Joint
	// ExtraJoints are further joints that hold it: those that are declared, and those of a second holder.
	ExtraJoints []Joint
	// Undrawn holds the frames in which it is declared to stand on a surface that is not drawn, and Anchored those in which
	// it is declared to be attached to the ground. It is fixed in both.
	Undrawn, Anchored timeline.Spans
}

// At returns the stretch that holds a frame, or nil where the thing is absent.
func (r *Role) At(frame int) *Stretch {
	n, _ := slices.BinarySearchFunc(r.Stretches, frame, func(s Stretch, frame int) int { return s.End - frame })
	if n < len(r.Stretches) && r.Stretches[n].Start <= frame {
		return &r.Stretches[n]
	}
	return nil
}

// Where returns the frames whose stretch passes a test.
func (r *Role) Where(test func(*Stretch) bool) timeline.Spans {
	var out timeline.Spans
	for n := range r.Stretches {
		if test(&r.Stretches[n]) {
			out = out.Append(r.Stretches[n].Span)
		}
	}
	return out
}

// In returns the frames in which the thing's state is of one of some kinds.
func (r *Role) In(kinds ...Kind) timeline.Spans {
	return r.Where(func(s *Stretch) bool { return slices.Contains(kinds, s.Kind) })
}

// eachJoint visits the joints that hold the thing in a frame.
func (r *Role) eachJoint(frame int, visit func(Joint)) {
	if n, _ := slices.BinarySearchFunc(r.Joints, frame, func(j Joint, frame int) int { return j.End - frame }); n < len(r.Joints) && r.Joints[n].Start <= frame {
		visit(r.Joints[n])
	}
	for _, j := range r.ExtraJoints {
		if j.Contains(frame) {
			visit(j)
		}
	}
}

// Story is an account of a whole movie.
type Story struct {
	*evidence.Evidence
	// Friction is the coefficient wherever no state grants more.
	Friction float64
	Roles    []Role
	// Masses is nil, or has the mass of each thing: 0 where the movie gives none.
	Masses []float64
	// Wide holds the frames in which some touch is wider than the tolerance.
	Wide timeline.Spans
	// rough and loose hold the frames in which some state grants those.
	rough, loose timeline.Spans
	closed       bool
}

// IsAgent reports whether i, which may be the floor, moves itself.
func (s *Story) IsAgent(i int) bool { return i != ontology.Floor && s.Roles[i].Agent }

// OnUndrawn returns the frames in which a thing stands on a surface that is not drawn, which goes by the name of the ground.
func (s *Story) OnUndrawn(i int) timeline.Spans {
	if !s.Things[i].OnSurfaces() {
		return s.Roles[i].Undrawn
	}
	return s.Roles[i].In(Fixed).Subtract(s.Roles[i].Anchored)
}

// Close ends the choosing. A frame has one friction and one tolerance, so what a state grants now holds for every group.
func (s *Story) Close() {
	s.closed = true
	for i := range s.Roles {
		if rough := s.Roles[i].Where(func(s *Stretch) bool { return s.Rough }); rough != nil {
			s.rough = s.rough.Union(rough)
		}
		if loose := s.Roles[i].Where(func(s *Stretch) bool { return s.Loose }); loose != nil {
			s.loose = s.loose.Union(loose)
		}
	}
}

// grounded reports whether a thing is held still, in a frame, by something that takes no part in the scene.
func (s *Story) grounded(i, frame int) bool {
	switch state := s.Roles[i].At(frame); state.Kind {
	case Free, Borne:
		return false
	case Held, Stuck:
		return !s.Things[state.Partner].Present.Contains(frame)
	}
	return true
}

// Touching returns the frames in which a thing touches any other, or the floor, that passes a test.
func (s *Story) Touching(i int, test func(other int) bool) timeline.Spans {
	var out timeline.Spans
	for _, touches := range [...][]*Touch{s.Roles[i].Touches, s.Roles[i].Granted} {
		for _, t := range touches {
			if test(t.Other(i)) {
				out = out.Union(t.Spans)
			}
		}
	}
	return out
}

// changes returns the frames at which the model of some things changes, and those in which its geometry does.
func (s *Story) changes(members []int) (frames []int, changing timeline.Spans) {
	add := func(spans ...timeline.Span) {
		for _, span := range spans {
			frames = append(frames, span.Start, span.End+1)
		}
	}
	addPair := func(a, b int, spans ...timeline.Span) {
		add(spans...)
		for _, i := range (evidence.Pair{A: a, B: b}).Things() {
			for _, span := range spans {
				if moving := clock.Clip(s.Things[i].Changing, span); len(moving) > 0 {
					changing = append(changing, moving...)
				}
			}
		}
	}
	for _, i := range members {
		role := &s.Roles[i]
		for _, stretch := range role.Stretches {
			add(stretch.Span)
		}
		for _, t := range slices.Concat(role.Touches, role.Granted) {
			if !role.Agent {
				addPair(t.A, t.B, t.Spans...)
			} else if s.IsAgent(t.Other(i)) {
				add(t.Spans...)
			}
		}
		for _, j := range slices.Concat(role.Joints, role.ExtraJoints) {
			addPair(j.A, j.B, j.Span)
		}
	}
	add(slices.Concat(s.Wide, s.rough, s.loose)...)
	slices.Sort(frames)
	slices.SortFunc(changing, func(a, b timeline.Span) int { return a.Start - b.Start })
	return slices.Compact(frames), changing.Union(nil)
}
