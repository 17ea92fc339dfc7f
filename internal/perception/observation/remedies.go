package observation

import (
	"slices"

	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// remedy adds the cheapest assumption under which a thing is supported during a span in which it stays put.
// What is assumed of a thing at rest holds for as long as it stays where it is.
func (c *cluster) remedy(i int, span timeline.Span, unsupported map[int]timeline.Spans) error {
	t, frames := &c.things[i], timeline.Spans{span}
	if t.fixed(c.tolerance) {
		frames = t.Present
	} else {
		for _, rest := range t.Present.Subtract(t.moving) {
			if rest.Contains(span.Start) && rest.Contains(span.End) {
				frames = timeline.Spans{rest}
			}
		}
	}
	for _, assume := range []func(){
		func() {},
		func() { c.touchWithin(i, frames) },
		func() { c.rough = c.rough.Union(frames) },
		func() { c.loose = c.loose.Union(frames); c.touchNear(i, frames) },
		func() { c.loose, c.rough = c.loose.Union(frames), c.rough.Union(frames); c.touchNear(i, frames) },
	} {
		touches, rough, loose := len(c.touches), c.rough, c.loose
		assume()
		if held, err := c.holdsUp(i, span); held || err != nil {
			return err
		}
		c.keepTouches(touches)
		c.rough, c.loose = rough, loose
	}
	frame := middle(span)
	anchors := c.anchors(i, frame, unsupported)
	if len(anchors) > 0 && !c.lasts(span, fixtureTime) && !t.fixed(c.tolerance) {
		return nil // it is about to tip or roll
	}
	anchors = slices.DeleteFunc(anchors, func(j int) bool { return j == ontology.Floor || c.denied(attachment, i, j).Contains(frame) })
	if len(anchors) == 0 {
		t.grounded = t.grounded.Union(frames.Subtract(t.moving))
		return nil
	}
	for _, run := range frames.Intersect(c.things[anchors[0]].Present).Subtract(c.denied(attachment, i, anchors[0])) {
		c.addJoint(joint{a: anchors[0], b: i, segment: whole, Span: run})
	}
	return nil
}

// touchWithin lets a thing rest on the inside of a closed outline, as a dish does in a cupboard.
func (c *cluster) touchWithin(i int, frames timeline.Spans) {
	c.touchWhere(i, frames, func(a *approach) timeline.Spans { return c.touching(a, enclosed) })
}

// touchNear adds the touches that a wider tolerance would have found.
func (c *cluster) touchNear(i int, frames timeline.Spans) {
	c.touchWhere(i, frames, func(a *approach) timeline.Spans {
		return a.where(func(s *sample) bool { return s.overlap == separate && s.gap <= slack*c.tolerance })
	})
}

func (c *cluster) touchWhere(i int, frames timeline.Spans, where func(*approach) timeline.Spans) {
	for _, a := range c.things[i].approaches {
		if a.tip != whole {
			continue
		}
		if spans := where(a).Intersect(frames).Subtract(c.denied(sameLayer, a.a, a.b)); len(spans) > 0 {
			c.addTouch(touch{a: a.a, b: a.b, segment: whole, Spans: spans, approach: a})
		}
	}
}
