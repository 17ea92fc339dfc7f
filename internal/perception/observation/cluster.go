package observation

import (
	"context"

	"github.com/abigail/abigail/timeline"
)

// cluster is a group of things that may have to do with each other, with the evidence about them and the
// model chosen for them. Clusters are explained one at a time, so that scenes side by side cost no more than apart.
type cluster struct {
	*Observation
	members    []int
	approaches []*approach
	grips      []grip
	// unborne holds, for each thing, the frames in which it would be unsupported if there were no agents.
	unborne map[int]timeline.Spans

	// The model. Which things are grounded is kept with each thing.
	touches []touch
	joints  []joint
	// rough holds the frames that need more friction, and loose those that need a wider tolerance.
	rough, loose timeline.Spans
}

// joint welds thing b to thing a for a stretch.
type joint struct {
	a, b int
	// segment is the one of a that holds, as an index into its own, or whole for whichever is nearest.
	segment int
	timeline.Span
	declared bool
}

func (c *cluster) addJoint(next joint) {
	if n := len(c.joints) - 1; n >= 0 {
		if last := &c.joints[n]; last.End+1 == next.Start && last.a == next.a && last.b == next.b && last.segment == next.segment && last.declared == next.declared {
			last.End = next.End
			return
		}
	}
	c.joints = append(c.joints, next)
}

// joined returns the frames in which a joint holds the thing.
func (c *cluster) joined(i int) timeline.Spans {
	var out timeline.Spans
	for _, j := range c.joints {
		if j.a == i || j.b == i {
			out = out.Union(timeline.Spans{j.Span})
		}
	}
	return out
}

// explain goes from the evidence to the relations.
func (c *cluster) explain(ctx context.Context) error {
	c.findTouches(c.approaches)
	c.findGrips(c.approaches)
	limbs := c.limbApproaches()
	c.findTouches(limbs)
	c.findGrips(limbs)
	c.declare()
	c.findBlindSpots()
	if err := c.choose(ctx); err != nil {
		return err
	}
	c.findCollisions()
	c.recordLinks()
	return c.recordSupport(ctx)
}

// findBlindSpots marks when each thing may be leaning on, or held by, something that is out of view.
func (c *cluster) findBlindSpots() {
	mark := func(i int, frames timeline.Spans) bool {
		if i < 0 || len(frames.Subtract(c.things[i].blind)) == 0 {
			return false
		}
		c.things[i].blind = c.things[i].blind.Union(frames)
		return true
	}
	spread := false
	for _, g := range c.grips {
		spread = mark(g.thing, g.lost) || spread
	}
	for _, t := range c.touches {
		spread = mark(t.a, c.lostBeside(t.b, t.Spans)) || spread
		spread = mark(t.b, c.lostBeside(t.a, t.Spans)) || spread
	}
	for spread {
		spread = false
		for _, t := range c.touches {
			if t.b >= 0 {
				spread = mark(t.a, c.things[t.b].blind.Intersect(t.Spans)) || spread
				spread = mark(t.b, c.things[t.a].blind.Intersect(t.Spans)) || spread
			}
		}
	}
}
