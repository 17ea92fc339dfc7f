package choose

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const (
	// surveyTime is the step, in seconds, at which a story is first tested while things move and its model stays the same.
	surveyTime = 0.2
	// mostOrders is the size of a collapse up to which each of its things is tried as the first to be repaired.
	// In a larger one the lowest is, since what is done for it is often enough for those on top.
	mostOrders = 5
)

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
		menus, repaired := c.menusAfter(collapses), map[int]bool{}
		for _, fallen := range collapses {
			untested = untested.Append(fallen.Span)
			for _, things := range c.separate(fallen) {
				if err := c.repair(members, collapse{fallen.Span, things}, menus, repaired); err != nil {
					return err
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
		if n := len(found) - 1; n >= 0 && found[n].End+1 == span.Start && slices.Equal(found[n].things, things) && c.sameStates(things, found[n].End, span.Start) {
			found[n].End = span.End
		} else if len(things) > 0 {
			found = append(found, collapse{span, things})
		}
	})
	return found, err
}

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

func refutable(s model.State) bool { return s.Kind == model.Borne || s.Kind == model.Stuck }

// onHands returns the frames in which some thing moves along on a hand, with no joint.
func (c *Chooser) onHands(things []int) timeline.Spans {
	var frames timeline.Spans
	for _, i := range things {
		frames = frames.Union(c.Roles[i].Where(func(s *model.Stretch) bool { return s.OnHand }).Intersect(c.Things[i].Stirring))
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
	parts := slices.DeleteFunc(sets.Members(), func(part []int) bool { return len(part) == 0 })
	for _, part := range parts {
		for n, k := range part {
			part[n] = fallen.things[k]
		}
	}
	return parts
}

// menusAfter returns a way to list a thing's candidates as they would be if it were borne in none of its collapses.
// Only then does a fastening or a fixture show what it would cost.
func (c *Chooser) menusAfter(collapses []collapse) func(thing int) []candidate {
	frames, menus := map[int]timeline.Spans{}, map[int][]candidate{}
	for _, fallen := range collapses {
		for _, i := range fallen.things {
			frames[i] = frames[i].Append(fallen.Span)
		}
	}
	return func(i int) []candidate {
		if borne := (claim{i, model.State{Kind: model.Borne}}); menus[i] == nil {
			before := c.refuted[borne]
			c.refuted[borne] = before.Union(frames[i])
			menus[i] = c.candidates(i)
			c.refuted[borne] = before
		}
		return menus[i]
	}
}

// offer is a state that a thing could take for all of a collapse, and what that would cost.
type offer struct {
	model.State
	cost float64
}

// offers lists a thing's states for a stretch, the cheapest first.
func (c *Chooser) offers(candidates []candidate, span timeline.Span) []offer {
	var list []offer
	for _, candidate := range candidates {
		cost := candidate.change
		for _, rent := range candidate.rents[span.Start : span.End+1] {
			cost += c.weight() * min(rent, prices.unexplained) // a state that fits most of the stretch is still worth trying
		}
		if candidate.rents[clock.Middle(span)] < never {
			list = append(list, offer{candidate.State, rounded(cost)})
		}
	}
	slices.SortStableFunc(list, func(a, b offer) int { return cmp.Compare(a.cost, b.cost) })
	return list
}

// plan is one way to make a collapse stand.
type plan struct {
	cost float64
	// refuted lists the claims that were tried on the way and failed.
	refuted []claim
}

// repair finds the cheapest way to make a collapse stand, and forbids the states that fail on the way to it. A cup that
// falls with its tray is not at fault, so nothing is forbidden to a thing that stands once the others have been seen to.
func (c *Chooser) repair(members []int, fallen collapse, menus func(thing int) []candidate, repaired map[int]bool) error {
	frame := clock.Middle(fallen.Span)
	order := slices.Clone(fallen.things)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(c.Things[i].Centre(frame).Y, c.Things[j].Centre(frame).Y) })
	firsts := order
	if len(order) > mostOrders {
		firsts = order[:1]
	}
	offers := func(i int) []offer { return c.offers(menus(i), fallen.Span) }
	best := plan{cost: never}
	for _, first := range firsts {
		rest := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return i == first })
		next, err := c.tryOrder(c.around(members, fallen.things, frame), append([]int{first}, rest...), frame, offers)
		if err != nil {
			return err
		}
		if next.cost < best.cost || best.refuted == nil {
			best = next
		}
	}
	for _, failed := range best.refuted {
		c.refuted[failed], repaired[failed.thing] = c.refuted[failed].Union(timeline.Spans{fallen.Span}), true
	}
	return nil
}

// around returns the members that are linked to some things by nearness in a frame. No others can change their support.
func (c *Chooser) around(members, things []int, frame int) []int {
	linked := map[int]bool{}
	for queue := slices.Clone(things); len(queue) > 0; queue = queue[1:] {
		if i := queue[0]; i != ontology.Floor && !linked[i] {
			linked[i] = true
			for _, a := range c.Things[i].Approaches {
				if a.At(frame) != nil {
					queue = append(queue, a.Other(i))
				}
			}
		}
	}
	if len(c.declarations) > 0 { // a declared joint may span a wider gap
		return members
	}
	return slices.Sorted(maps.Keys(linked))
}

// tryOrder gives each thing that is still unsupported, in turn, the cheapest state in which it stands. It leaves the story as it was.
func (c *Chooser) tryOrder(members, order []int, frame int, offers func(i int) []offer) (plan, error) {
	var result plan
	question, falling := model.Question{Members: members}, order
	for _, i := range order {
		if !slices.Contains(falling, i) {
			continue
		}
		saved := c.Roles[i]
		defer func() { c.Roles[i] = saved }()
		failed := saved.At(frame).State
		result.refuted = append(result.refuted, claim{i, failed})
		for _, o := range offers(i) {
			if o.State == failed {
				continue
			}
			c.cast(i, []model.Stretch{{Span: clock.At(frame), State: o.State}})
			if !refutable(o.State) && len(order) == 1 {
				return result, nil
			}
			answer, err := c.solver.Ask(question, frame)
			if err != nil {
				return result, err
			}
			if falling = c.refutedBy(answer, frame); !slices.Contains(falling, i) {
				result.cost += o.cost
				break
			}
			result.refuted = append(result.refuted, claim{i, o.State})
		}
	}
	return result, nil
}
