package choose

import (
	"cmp"
	"context"
	"slices"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// demand is a declaration of support, which only the linear program can make true, and the means that have been come to so far.
type demand struct {
	Declaration
	// index is its place among the givens.
	index int
	means []means
	// frames has, for each of the means, the frames in which it is used.
	frames []timeline.Spans
	// exempt has the frames in which another thing is no rival of the supporter.
	exempt map[int]timeline.Spans
	// hidden holds the frames in which the thing was found to be borne by something that is out of view.
	hidden timeline.Spans
	faults []fault
}

// Cause is why a declaration of support is not true under some means. A greater one says more.
type Cause uint8

// The causes. The first is that of a declaration for which no means was possible.
const (
	Apart      Cause = iota // the two do not meet
	Slipping                // they meet, and do not keep together
	Needless                // the thing stays up without the supporter
	Falls                   // it does not stay up
	OtherKind               // it is supported in another manner
	Persistent              // a support that is denied is there all the same
)

// fault is a stretch in which a declaration was not true.
type fault struct {
	timeline.Span
	Cause Cause
	// Kind is that of the support, if there was one.
	Kind ontology.Kind
}

// Refusal is the error of a declaration of support that no means makes true.
type Refusal struct {
	// Declaration is an index into the givens.
	Declaration int
	fault
	// Possible holds the frames in which the picture leaves room for some bond between the two.
	Possible timeline.Spans
}

func (r *Refusal) Error() string { return "a declaration of support cannot be made true" }

// Choose completes the story. Wherever the linear program does not bear out a declaration of support,
// the next means is used there and the states are chosen again. The error is a [*Refusal] if none is left.
func (c *Chooser) Choose(ctx context.Context, given Givens) error {
	c.setAgents(given.Agents)
	var demands []*demand
	for n, declaration := range given.Declarations {
		if declaration.Assumption == movie.Supports {
			d := &demand{Declaration: declaration, index: n, means: c.meansFor(declaration)}
			d.frames = make([]timeline.Spans, len(d.means))
			d.frames[0], demands = d.Spans, append(demands, d)
			d.findExempt(given.Declarations)
		}
	}
	for {
		c.declare(slices.Concat(given.Declarations, c.denials(demands)))
		c.impose(demands)
		if err := c.chooseStates(ctx, given); err != nil {
			return err
		}
		met, err := c.advanceAll(ctx, demands)
		if met || err != nil {
			return err
		}
		*c.Story = model.Story{Evidence: c.Evidence, Friction: c.Friction, Masses: c.Masses}
		c.Release()
		*c = *New(c.Story, c.solver)
		c.setAgents(given.Agents)
	}
}

// advanceAll reports whether the story meets all demands, and otherwise moves them on. One that has no means left
// is refused only when the others have stopped moving, since it may have been waiting for them.
func (c *Chooser) advanceAll(ctx context.Context, demands []*demand) (met bool, err error) {
	var refusal *Refusal
	moved := false
	for _, d := range demands {
		failing, err := c.examine(ctx, d)
		if err != nil {
			return false, err
		}
		stuck, advanced := c.advance(d, failing)
		if moved = moved || advanced; len(stuck) > 0 && refusal == nil {
			refusal = c.refuse(d, stuck[0])
		}
	}
	if !moved && refusal != nil {
		return false, refusal
	}
	if !moved {
		c.confirm(demands)
	}
	return !moved, nil
}

// examine returns the frames in which the story does not meet a demand, and notes why.
func (c *Chooser) examine(ctx context.Context, d *demand) (failing timeline.Spans, err error) {
	group := slices.IndexFunc(c.Groups, func(g evidence.Group) bool { return slices.Contains(g.Members, d.B) })
	frames, direct := d.Spans, c.possible(d.Declaration, contact)
	// A surface that is not drawn takes no part in the linear program, and goes by the name of the ground.
	if d.A == ontology.Floor && (d.Kind == "" || d.Kind == ontology.Resting) {
		undrawn := c.OnUndrawn(d.B).Intersect(frames)
		if frames = frames.Subtract(undrawn); !d.Holds {
			failing = undrawn
			for _, span := range undrawn {
				d.faults = append(d.faults, fault{span, Persistent, ontology.Resting})
			}
		}
	}
	d.hidden = d.hidden.Union(c.Roles[d.B].In(model.Hidden))
	question := model.Question{Members: c.Groups[group].Members, Supporters: true, Stride: 1}
	err = c.solver.Survey(ctx, question, frames, func(span timeline.Span, answer model.Answer) {
		var support *ontology.Supporter
		for n, s := range answer.Supports {
			if s.By == d.A && s.Of == d.B {
				support = &answer.Supports[n]
			} else if s.By == d.B && !slices.ContainsFunc(answer.Supports, func(back ontology.Supporter) bool { return back.By == s.Of && back.Of == d.B }) {
				d.exempt[s.Of] = d.exempt[s.Of].Union(clock.Clip(d.frames[0], span)) // a mere load, in the story as it was found
			}
			if s.Of == d.B && s.By != ontology.Floor && c.Roles[s.By].At(span.Start).Kind == model.Hidden {
				d.hidden = d.hidden.Union(timeline.Spans{span})
			}
		}
		f, wrong := fault{Span: span}, timeline.Spans{span}
		switch asDeclared := support != nil && cmp.Or(d.Kind, support.Kind) == support.Kind; {
		case asDeclared && d.Holds && d.Kind != "" && !support.Direct: // a kind speaks of the two themselves, where they meet
			f.Cause, wrong = Needless, clock.Clip(direct, span)
		case asDeclared == d.Holds:
			return
		case !d.Holds:
			f.Cause, f.Kind = Persistent, support.Kind
		case support != nil:
			f.Cause, f.Kind = OtherKind, support.Kind
		case slices.Contains(answer.Unsupported, d.B) || c.Roles[d.B].At(span.Start).Kind == model.Unexplained:
			f.Cause = Falls
		default:
			f.Cause = Needless
		}
		failing = failing.Union(wrong)
		if d.Holds { // what the supporter does in the story as it was found says nothing of what it could do
			wrong = wrong.Subtract(d.frames[0])
		}
		for _, f.Span = range wrong {
			d.faults = append(d.faults, f)
		}
	})
	return failing, err
}

// advance moves each failing frame on to the next means that is possible there, and returns those that have none.
func (c *Chooser) advance(d *demand, failing timeline.Spans) (stuck timeline.Spans, moved bool) {
	for n := len(d.means) - 1; n >= 0; n-- {
		left := d.frames[n].Intersect(failing)
		for next := n + 1; next < len(d.means) && len(left) > 0; next++ {
			taken := left.Intersect(c.possible(d.Declaration, d.means[next].bond))
			if d.means[next].bond == undrawn && d.Kind == "" {
				taken = taken.Subtract(d.hidden)
			}
			if len(taken) > 0 {
				d.frames[n], d.frames[next], left, moved = d.frames[n].Subtract(taken), d.frames[next].Union(taken), left.Subtract(taken), true
			}
		}
		// The support may go by way of what is out of view, so there it is neither refused nor known.
		if open := left.Intersect(d.hidden); d.Holds && len(open) > 0 {
			d.frames[n], d.Spans, left, moved = d.frames[n].Subtract(open), d.Subtract(open), left.Subtract(open), true
		}
		stuck = stuck.Union(left)
	}
	return stuck, moved
}

// refuse gives the cause that says most of the first frame of a stretch.
func (c *Chooser) refuse(d *demand, stuck timeline.Span) *Refusal {
	r := &Refusal{Declaration: d.index}
	for _, m := range d.means[1:] {
		r.Possible = r.Possible.Union(c.possible(d.Declaration, m.bond))
	}
	if d.A != ontology.Floor && c.meeting(d.Declaration).Contains(stuck.Start) {
		r.Cause = Slipping
	}
	for _, f := range d.faults {
		if f.Contains(stuck.Start) && f.Cause > r.Cause {
			r.fault = f
		}
	}
	r.Span = stuck
	return r
}

// confirm ends the doubt about the states that a declaration confirms.
func (c *Chooser) confirm(demands []*demand) {
	for _, d := range demands {
		for n := range c.Roles[d.B].Stretches {
			if s := &c.Roles[d.B].Stretches[n]; d.Holds && clock.Meets(d.Spans, s.Span) {
				s.Doubtful = false
			}
		}
	}
}
