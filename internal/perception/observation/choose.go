package observation

import (
	"cmp"
	"context"
	"slices"

	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// choose completes the model, from the cheapest assumption to the dearest. Touches are free. What stands unaided
// is settled before hands, so that a passing limb never holds up furniture. Whatever is left, and moves, is falling.
func (c *cluster) choose(ctx context.Context) error {
	all := timeline.Spans{{Start: 0, End: c.frames - 1}}
	var err error
	if c.unborne, err = c.unsupported(ctx, all, withoutHands); err != nil {
		return err
	}
	changed, err := c.secure(ctx, c.standsUnaided)
	if err == nil && changed {
		c.unborne, err = c.unsupported(ctx, all, withoutHands)
	}
	if err != nil {
		return err
	}
	for _, i := range c.lowestFirst(c.unborne) {
		if err := c.chooseHolds(ctx, i); err != nil {
			return err
		}
	}
	_, err = c.secure(ctx, c.staysPut)
	return err
}

// lowestFirst lists the things that are ever unsupported, by their height when that begins.
// What is done for a thing is often enough for those on top of it.
func (c *cluster) lowestFirst(unsupported map[int]timeline.Spans) []int {
	order := slices.DeleteFunc(slices.Clone(c.members), func(i int) bool { return len(unsupported[i]) == 0 })
	height := func(i int) float64 { return c.things[i].centre(unsupported[i][0].Start).Y }
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(height(i), height(j)) })
	return order
}

// chooseHolds joins a thing to the hands that grip it, while nothing else bears it.
func (c *cluster) chooseHolds(ctx context.Context, i int) error {
	t := &c.things[i]
	needed := c.unborne[i].Union(t.Present.Subtract(c.touched(i))).Subtract(t.grounded)
	for _, gap := range t.Present.Subtract(needed) { // a graze in passing does not undo a hold
		if !c.lasts(gap, restTime) && !t.kinked(gap) && clip(t.moving, gap).Len() == gap.Len() && needed.Contains(gap.Start-1) && needed.Contains(gap.End+1) {
			needed = needed.Union(timeline.Spans{gap})
		}
	}
	needed = needed.Union(c.parting(i, needed)).Subtract(c.joined(i))
	var holds []hold
	for _, agent := range c.grippers(i) {
		for _, span := range c.holdable(agent, i, needed).Subtract(c.denied(attachment, agent, i)) {
			holds = append(holds, hold{agent, span})
		}
	}
	var joined []hold
	for _, h := range c.share(holds) {
		resting, err := c.holdsUp(i, h.Span)
		if resting { // a hand that bears a thing only now and then is holding it
			var unsupported map[int]timeline.Spans
			unsupported, err = c.unsupported(ctx, timeline.Spans{h.Span}, withHands)
			resting = !slices.ContainsFunc(unsupported[i], func(span timeline.Span) bool { return c.lasts(span, gripTime) })
		}
		if err != nil {
			return err
		}
		if !resting {
			joined = append(joined, h)
		}
	}
	for _, h := range joined {
		c.attach(i, h)
	}
	return nil
}

// parting returns the frames, next to some that need a hold, in which a thing has left a surface but is still within
// the tolerance of it. A neighbour that it brushes can keep the two on one layer, so that it seems to be borne.
func (c *cluster) parting(i int, needed timeline.Spans) timeline.Spans {
	var out timeline.Spans
	for _, t := range c.touchesOf(i) {
		if t.approach == nil || c.isAgent(t.other(i)) {
			continue
		}
		for _, run := range c.touching(t.approach, separate).Subtract(t.Spans) {
			if t.Contains(run.Start-1) && needed.Contains(run.End+1) || needed.Contains(run.Start-1) && t.Contains(run.End+1) {
				out = out.Union(timeline.Spans{run})
			}
		}
	}
	return out
}

// standsUnaided returns the frames in which a thing keeps still with no hand on it, or on what it touches.
func (c *cluster) standsUnaided(i int) timeline.Spans {
	frames, touches := c.things[i].Present.Subtract(c.things[i].moving), c.touchesOf(i)
	for _, g := range c.grips {
		if g.thing == i || slices.ContainsFunc(touches, func(t *touch) bool { return t.other(i) == g.thing }) {
			frames = frames.Subtract(g.firm)
		}
	}
	return frames
}

// staysPut returns the frames in which a thing is seen not to fall, although no joint holds it.
func (c *cluster) staysPut(i int) timeline.Spans {
	t := &c.things[i]
	frames := t.Present.Subtract(t.moving)
	for _, span := range t.Present.Subtract(c.touched(i)).Subtract(c.joined(i)) {
		frames = frames.Union(c.hovers(t, span))
	}
	for _, touch := range c.touchesOf(i) {
		if other := touch.other(i); other != ontology.Floor && touch.approach != nil {
			for _, run := range touch.Intersect(c.things[other].moving) {
				frames = frames.Union(c.steady(touch.approach, run, c.tolerance, 0))
			}
		}
	}
	return frames.Subtract(c.joined(i))
}

// secure finds a remedy for each thing that is unsupported for a while in frames in which it stays put.
// It reports whether it changed the model.
func (c *cluster) secure(ctx context.Context, stays func(i int) timeline.Spans) (changed bool, err error) {
	stuck := map[int]timeline.Spans{}
	for _, i := range c.lowestFirst(c.unborne) {
		stuck[i] = c.unborne[i].Intersect(stays(i)).Subtract(c.things[i].blind)
	}
	for {
		var within timeline.Spans
		for _, i := range c.lowestFirst(stuck) {
			stuck[i] = slices.DeleteFunc(stuck[i], func(span timeline.Span) bool { return !c.lasts(span, restTime) })
			within = within.Union(stuck[i])
		}
		unsupported, err := c.unsupported(ctx, within, withHands)
		if err != nil {
			return changed, err
		}
		for i := range stuck {
			stuck[i] = slices.DeleteFunc(stuck[i].Intersect(unsupported[i]), func(span timeline.Span) bool { return !c.lasts(span, restTime) })
		}
		order := c.lowestFirst(stuck)
		if len(order) == 0 {
			return changed, nil
		}
		// Work outward from what is already held up.
		next := order[max(0, slices.IndexFunc(order, func(i int) bool { return len(c.anchors(i, middle(stuck[i][0]), unsupported)) > 0 }))]
		for _, span := range stuck[next] {
			if err := c.remedy(next, span, unsupported); err != nil {
				return changed, err
			}
		}
		delete(stuck, next)
		changed = true
	}
}

// anchors returns the supported things, agents aside, that thing i touches in a frame.
func (c *cluster) anchors(i, frame int, unsupported map[int]timeline.Spans) []int {
	var out []int
	for _, t := range c.touchesOf(i) {
		if other := t.other(i); t.Contains(frame) && !c.isAgent(other) && !unsupported[other].Contains(frame) {
			out = append(out, other)
		}
	}
	return out
}
