package observation

import (
	"context"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/perception/choose"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// whole stands in for a part or a segment where all of a thing is meant.
const whole = evidence.Whole

// link returns the link from a thing, by one of its own segments or as a whole, to another.
func (o *Observation) link(a, segment, b int) Link {
	l := Link{A: a, B: b, Part: whole}
	if t := &o.story.Things[a]; segment != whole && len(t.Parts) > 1 {
		l.Part = slices.IndexFunc(t.Parts, func(part []int) bool { return slices.Contains(part, t.Segments[segment]) })
	}
	return l
}

// record reads the relations from the story, and solves its model in every frame.
func (o *Observation) record(ctx context.Context, chooser *choose.Chooser, solver model.Solver) error {
	s := o.story
	for _, group := range s.Groups {
		// touches has, for each thing, those that it takes part in, whoever's state grants them.
		touches := make(map[int][]*model.Touch, len(group.Members))
		for _, i := range group.Members {
			own := slices.DeleteFunc(slices.Clone(s.Roles[i].Touches), func(t *model.Touch) bool { return t.A != i })
			for _, t := range append(own, s.Roles[i].Granted...) {
				touches[t.A], touches[t.B] = append(touches[t.A], t), append(touches[t.B], t)
				l := o.link(t.A, t.Segment, t.B)
				l.Declared = t.Declared
				o.facts.add(key{timeline.Contacts, l}, t.Spans...)
			}
			o.recordJoints(slices.Concat(s.Roles[i].Joints, s.Roles[i].ExtraJoints))
			ground, undrawn := Link{A: i, Part: whole, B: ontology.Floor}, s.OnUndrawn(i)
			o.facts.add(key{timeline.Contacts, ground}, undrawn...)
			o.facts.add(key{RestsOn, ground}, undrawn...)
			for _, agent := range chooser.Partners(i) {
				if !s.IsAgent(agent) || s.IsAgent(i) {
					continue
				}
				for _, g := range chooser.Grips(agent, i) {
					o.facts.add(key{Grips, o.link(agent, g.Segment, i)}, g.Spans...)
				}
			}
			o.recordCollisions(i)
			o.recordBlows(i)
		}
		err := solver.Survey(ctx, model.Question{Members: group.Members, Supporters: true, Stride: 1}, timeline.Spans{s.All()}, func(span timeline.Span, a model.Answer) {
			o.recordAnswer(group.Members, span, a, touches)
		})
		if err != nil {
			return err
		}
	}
	o.recordDeclared()
	return nil
}

func (o *Observation) recordJoints(joints []model.Joint) {
	for _, j := range joints {
		l := o.link(j.A, j.Segment, j.B)
		l.Declared = j.Declared
		o.facts.add(key{timeline.Contacts, l}, j.Span)
		o.facts.add(key{timeline.Attached, l}, j.Span)
		if o.story.IsAgent(j.A) {
			o.facts.add(key{Grips, l}, j.Span)
		}
	}
}

func (o *Observation) recordAnswer(members []int, span timeline.Span, a model.Answer, touches map[int][]*model.Touch) {
	if !a.Stable {
		o.facts.add(key{name: unstable}, span)
	}
	direct := map[[2]int]bool{}
	for _, s := range a.Supports {
		direct[[2]int{s.By, s.Of}] = s.Direct
		o.facts.add(key{timeline.Supports, Link{A: s.By, B: s.Of, Part: whole, Kind: s.Kind, Direction: s.Direction, Indirect: !s.Direct}}, span)
	}
	for _, i := range members {
		if _, falls := slices.BinarySearch(a.Unsupported, i); falls || !o.story.Things[i].Present.Contains(span.Start) {
			continue
		}
		o.facts.add(key{timeline.Supported, Link{A: i, B: i, Part: whole}}, span)
		state := o.story.Roles[i].At(span.Start)
		if fastened := state != nil && (state.Kind == model.Fixed || state.Kind == model.Stuck); fastened && !o.story.Things[i].Immobile {
			continue
		}
		if o.story.IsAgent(i) { // whose touches with the floor come and go without changing an answer
			for _, t := range touches[i] {
				if t.B == ontology.Floor && t.Segment == whole {
					o.facts.add(key{RestsOn, Link{A: i, Part: whole, B: ontology.Floor}}, clock.Clip(t.Spans, span)...)
				}
			}
		} else if base, ok := o.base(i, span.Start, touches[i], direct, a.Unsupported); ok {
			o.facts.add(key{RestsOn, Link{A: i, Part: whole, B: base}}, span)
		}
	}
}

// base picks the chief of what a supported thing stands on: one that supports it before one that it could do without,
// as a plank can without any one of three pillars, and then the one most nearly beneath it.
func (o *Observation) base(i, frame int, touches []*model.Touch, direct map[[2]int]bool, unsupported []int) (int, bool) {
	s, t := o.story, &o.story.Things[i]
	best, least := 0, math.Inf(1)
	for _, touch := range touches {
		other := touch.Other(i)
		if s.IsAgent(other) || !touch.Contains(frame) {
			continue
		}
		bears, borne := direct[[2]int{other, i}], direct[[2]int{i, other}]
		cost := t.Size // the floor, where the thing also stands on something that lies on it
		if other != ontology.Floor {
			offset, theirs := t.Centre(frame).Sub(s.Things[other].Centre(frame)), movie.Bounds(s.Snapshot(other, frame))
			load := borne && (!bears || offset.Y <= 0)
			beside := !bears && (offset.Y <= 0 || theirs.Max.Y > t.Centre(frame).Y)
			loose := !bears && (slices.Contains(unsupported, other) || s.Roles[other].At(frame) != nil && s.Roles[other].At(frame).InHand())
			if load || beside || loose {
				continue
			}
			cost = t.Size * (1 - offset.Unit().Y)
		}
		if !bears {
			cost += 2 * t.Size
		}
		if cost < least {
			best, least = other, cost
		}
	}
	return best, !math.IsInf(least, 1)
}
