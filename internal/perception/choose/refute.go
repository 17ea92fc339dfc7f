package choose

import (
	"context"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/timeline"
)

// surveyTime is the step, in seconds, at which a story is first tested while things move and its model stays the same.
const surveyTime = 0.2

// collapse is a stretch in which the linear program does not support some things, although their states say that it does.
type collapse struct {
	timeline.Span
	things []int
}

// search takes steps 3 and 4 for the open things of one group, until the story stands.
func (c *Chooser) search(ctx context.Context, members, open []int) error {
	var untested, tested timeline.Spans
	for stale := open; ; {
		for _, i := range stale {
			if untested = untested.Union(c.revise(i)); ctx.Err() != nil {
				return ctx.Err()
			}
		}
		collapses, err := c.test(ctx, model.Question{Members: members, Stride: c.Count(surveyTime)}, untested)
		if tested = tested.Subtract(untested); err == nil && collapses == nil {
			// A hand that bears a thing only now and then is holding it, so there no frame may be passed over.
			balanced := c.onHands(open).Subtract(tested)
			collapses, err = c.test(ctx, model.Question{Members: members, Stride: 1}, balanced)
			tested = tested.Union(balanced)
		}
		if err != nil || collapses == nil {
			return err
		}
		untested = nil
		lists, repaired := c.candidatesAfter(collapses), map[int]bool{}
		for _, fallen := range collapses {
			untested = untested.Append(fallen.Span)
			for _, things := range c.separate(fallen) {
				refuted, err := c.repair(members, collapse{fallen.Span, things}, lists)
				if err != nil {
					return err
				}
				for _, failed := range refuted {
					c.refuted[failed], repaired[failed.thing] = c.refuted[failed].Union(timeline.Spans{fallen.Span}), true
				}
			}
		}
		stale = slices.Sorted(maps.Keys(repaired))
	}
}

// test returns the collapses within some frames.
func (c *Chooser) test(ctx context.Context, q model.Question, within timeline.Spans) ([]collapse, error) {
	if len(within) == 0 {
		return nil, nil
	}
	var found []collapse
	err := c.solver.Survey(ctx, q, within, func(span timeline.Span, answer model.Answer) {
		things := c.refutedBy(answer, span.Start)
		n := len(found) - 1
		continues := n >= 0 && found[n].End+1 == span.Start && slices.Equal(found[n].things, things)
		if continues && c.sameStates(things, found[n].End, span.Start) {
			found[n].End = span.End
		} else if len(things) > 0 {
			found = append(found, collapse{span, things})
		}
	})
	return found, err
}

// sameStates reports whether each of some things is in the same state in two frames.
func (c *Chooser) sameStates(things []int, one, other int) bool {
	return !slices.ContainsFunc(things, func(i int) bool { return c.Roles[i].At(one).State != c.Roles[i].At(other).State })
}

// refutedBy lists the things that an answer leaves unsupported although their states claim otherwise.
func (c *Chooser) refutedBy(answer model.Answer, frame int) []int {
	var things []int
	for _, i := range answer.Unsupported {
		if refutable(c.Roles[i].At(frame).State) {
			things = append(things, i)
		}
	}
	return things
}

// refutable reports whether a state claims a support that the linear program can deny.
func refutable(s model.State) bool { return s.Kind == model.Borne || s.Kind == model.Stuck }

// onHands returns the frames in which some thing moves along on a hand, with no joint.
func (c *Chooser) onHands(things []int) timeline.Spans {
	var frames timeline.Spans
	for _, i := range things {
		frames = frames.Union(c.Roles[i].Where(func(s *model.Stretch) bool { return s.OnHand }).Intersect(c.Things[i].Changing))
	}
	return frames
}

// separate divides the things of a collapse into those that are near each other.
func (c *Chooser) separate(fallen collapse) [][]int {
	sets, frame := disjoint.New(len(fallen.things)), clock.Middle(fallen.Span)
	for n, i := range fallen.things {
		for _, a := range c.Things[i].Approaches {
			if k, falls := slices.BinarySearch(fallen.things, a.Other(i)); falls && a.At(frame) != nil {
				sets.Join(n, k)
			}
		}
	}
	parts := sets.List()
	for _, part := range parts {
		for n, k := range part {
			part[n] = fallen.things[k]
		}
	}
	return parts
}

// candidatesAfter returns a way to list a thing's candidates as they would be if it were borne in none of its collapses.
// Only then does a fastening or a fixture show what it would cost.
func (c *Chooser) candidatesAfter(collapses []collapse) func(thing int) []candidate {
	frames, lists := map[int]timeline.Spans{}, map[int][]candidate{}
	for _, fallen := range collapses {
		for _, i := range fallen.things {
			frames[i] = frames[i].Append(fallen.Span)
		}
	}
	return func(i int) []candidate {
		if borne := (claim{i, model.State{Kind: model.Borne}}); lists[i] == nil {
			before := c.refuted[borne]
			c.refuted[borne] = before.Union(frames[i])
			lists[i] = c.candidates(i)
			c.refuted[borne] = before
		}
		return lists[i]
	}
}
