package stage

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// A person acts with one hand at a time. The other hangs idle, helps to hold the same thing, or keeps a thing of its own.

const (
	// engageSeconds is how long the other hand takes to come up, or to go back.
	engageSeconds = 0.5
	// Two hands on one thing are between these shares of a person's height apart, and else at usualSpread.
	narrowestSpread, usualSpread, widestSpread = 0.04, 0.12, 0.25
)

// grips returns an agent's grips on things.
func (a *agent) grips() []*grip {
	return slices.DeleteFunc([]*grip{a.grip, a.otherGrip}, func(g *grip) bool { return g == nil })
}

func (a *agent) gripOn(t *thing) *grip {
	for _, g := range a.grips() {
		if g.thing == t {
			return g
		}
	}
	return nil
}

// swap makes the other hand the one that acts.
func (a *agent) swap() {
	a.Tip, a.drift = a.settledTip(), movie.Point{}
	a.Pose.Swap()
	a.before.Swap()
	a.grip, a.otherGrip = a.otherGrip, a.grip
}

// choose makes the hand that holds a thing the one that acts. If there is no such thing, any hand that holds something will do.
func (a *agent) choose(t *thing) {
	if a.otherGrip != nil && (a.grip == nil || a.otherGrip.thing == t) {
		a.swap()
	}
}

// moveOtherHand keeps a helping hand on its thing, and lets a hand that has no more to do sink back.
func (s *simulation) moveOtherHand(a *agent) {
	if a.help != nil {
		a.Other = a.help.tipFor(s.body(a.help.thing).Pose)
	}
	change := -s.dt / engageSeconds
	if a.help != nil || a.otherGrip != nil || a.rising {
		change = -change
	}
	a.Engaged = min(max(a.Engaged+change, 0), 1)
}

// engageOther waits until the other hand is where it is going.
func (c *stepContext) engageOther() {
	c.until(2*engageSeconds, func() bool { return c.actor.Engaged == 1 })
}

// hasFreeHand reports whether an agent has a hand for another thing, and fails the step if not.
func (c *stepContext) hasFreeHand(a *agent) bool {
	switch {
	case a.otherGrip != nil && a.grip != nil:
		c.fail("%q has both hands full, with %q and %q; place or release one first", a.name, a.otherGrip.thing.name, a.grip.thing.name)
	case a.grip != nil && (a.person == nil || a.help != nil || c.bothHands()):
		c.emptyHanded(a)
	}
	return c.err == nil
}

// changeHands brings up the idle hand to act, while the one that holds a thing keeps it close to the body.
func (c *stepContext) changeHands() {
	a := c.actor
	c.pickUp()
	near := a.waypoint()
	near.Centre.X = a.X + a.Facing*nearestCarry*a.person.Height
	c.follow(c.newRouter().route(a.Pose, a.waypoint(), near)...)
	c.until(2*engageSeconds, func() bool { return a.Engaged == 0 })
	a.Other, a.rising = a.person.Before(a.Pose, nearestWork, lowestCarry), true
	c.engageOther()
	a.rising = false
	a.swap()
}

func (c *stepContext) bothHands() bool { return storyboard.Or(c.Hands, 1) == 2 }

// secondHold returns where another hand holds a thing: across from the first, or if that is too near or far, a little way along.
func (c *stepContext) secondHold(t *thing, first, out movie.Point) movie.Point {
	b, h := c.body(t), c.actor.person.Height
	across := contactPoint(b, out.Scale(-1), c.Level)
	if spread := across.Sub(first).Len() / h; out.Y == 0 && spread >= narrowestSpread && spread <= widestSpread {
		return across
	}
	own, _ := c.axis(t)
	along := movie.Point{X: usualSpread * h}.Rotate(own + b.Angle)
	sides := []movie.Point{nearestOn(b, first.Add(along)), nearestOn(b, first.Sub(along))}
	return slices.MaxFunc(sides, func(p, q movie.Point) int {
		return cmp.Compare(math.Round(p.Sub(first).Len()/probeStep), math.Round(q.Sub(first).Len()/probeStep))
	})
}

func nearestOn(b *planar.Body, p movie.Point) movie.Point {
	nearest, _ := geom.Nearest(b.Outline(), p)
	return nearest
}

// lendHand sends the other hand to a thing that the first holds or is about to, if the step asks for both.
func (c *stepContext) lendHand(t *thing, first, out movie.Point) {
	a, b := c.actor, c.body(t)
	if c.bothHands() && a.help == nil {
		a.help = &grip{thing: t, at: c.secondHold(t, first, out).Sub(b.Centre).Rotate(-b.Angle)}
	}
}

// canUseBothHands fails a step that asks for both hands of an agent who has not got them free.
func (c *stepContext) canUseBothHands() bool {
	switch a := c.actor; {
	case c.bothHands() && a.person == nil:
		c.fail(`%q is one hand; leave out "hands", or make it a person`, a.name)
	case c.bothHands() && a.otherGrip != nil:
		c.fail("%q holds %q in the other hand; place or release that first", a.name, a.otherGrip.thing.name)
	}
	return c.err == nil
}
