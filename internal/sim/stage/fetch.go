package stage

import (
	"cmp"
	"strconv"

	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// strapLevel is how far up its strap a thing with a handle is held, which keeps the hand well away from a hook.
const strapLevel = 0.5

// highestHold is how far up a standing rod is held at most, by a person who would rather not stoop.
const highestHold = 0.8

// inHand returns the actor's grip on the step's thing, which it first fetches if need be, or else on whatever it holds.
// A thing that is fetched is taken by a side, or by its natural one. The result is nil if the step has failed.
func (c *stepContext) inHand(side storyboard.Direction) *grip {
	a, t := c.actor, c.thingNamed(c.Thing)
	if !c.canUseBothHands() {
		return nil
	}
	if t != nil && a.gripOn(t) == nil && c.movableThing() != nil {
		c.fetch(t, side, nil)
	}
	if c.err != nil || c.heldGrip() == nil {
		return nil
	}
	if c.bothHands() {
		c.lendHand(a.grip.thing, a.Tip, a.grip.out.Rotate(c.body(a.grip.thing).Angle))
		c.engageOther()
	}
	return a.grip
}

// fetch takes hold of a thing with a free hand. A person walks to it if it is out of reach, and in a planned step
// also if there is a better place to stand.
func (c *stepContext) fetch(t *thing, side storyboard.Direction, seconds *float64) {
	a := c.actor
	if a.gripOn(t) != nil {
		c.fail("%q holds %q already; leave this step out", a.name, t.name)
	}
	if !c.canUseBothHands() || !c.hasFreeHand(a) {
		return
	}
	if c.planned() {
		c.awaitRest(t)
	}
	to, out := c.holdOn(t, side, a.Facing)
	if c.planned() || a.grip != nil || !c.withinReach(a, to) {
		c.fetching = true
		c.comeWithinReach(strconv.Quote(t.name), func(facing float64) []movie.Point { return c.pointsOfHold(t, side, facing) })
		c.fetching = false
		if c.err == nil && a.grip != nil {
			c.changeHands()
		}
		to, out = c.holdOn(t, side, a.Facing)
	}
	if c.err == nil {
		c.lendHand(t, to, out)
		c.takeHold(a, t, to, out, seconds)
	}
}

// pointsOfHold returns where the hands go to take a thing, and to get it clear of its place.
func (c *stepContext) pointsOfHold(t *thing, side storyboard.Direction, facing float64) []movie.Point {
	to, out := c.holdOn(t, side, facing)
	points, rise := []movie.Point{to}, shortestExit
	if container := c.containerOf(t); container != nil {
		rise += c.bounds(container).Max.Y - c.bounds(t).Min.Y
	}
	if t.bond == nil {
		points = append(points, to.Add(up.Scale(rise)))
	}
	if c.bothHands() {
		second := c.secondHold(t, to, out)
		points = append(points, second, second.Add(up.Scale(rise)))
	}
	return points
}

// containerOf returns the innermost container that a thing is in, or nil.
func (s *simulation) containerOf(t *thing) (found *thing) {
	for _, other := range s.things {
		if other != t && other.spec.IsContainer() && s.hollow(other).Holds(s.body(t).Outline()) &&
			(found == nil || s.hollow(other).Mouth().Len() < s.hollow(found).Mouth().Len()) {
			found = other
		}
	}
	return found
}

// holdOn returns the point at which the actor, facing a way, takes a thing, and the direction from which its hand comes.
// Unless the step says where, a handle is held by its strap, and in a planned step a rod is held by its middle,
// or higher if it stands.
func (c *stepContext) holdOn(t *thing, side storyboard.Direction, facing float64) (to, out movie.Point) {
	a, b := c.actor.facing(facing), c.body(t)
	_, ratio := c.axis(t)
	free, long := c.Side == "" && c.Level == nil, ratio >= slenderness && c.planned()
	lying := size(c.bounds(t)).X > size(c.bounds(t)).Y
	switch {
	case !free || !c.planned(): // the side is as given
	case t.bond != nil && t.bond.face.Y == 0:
		side = storyboard.Toward(-t.bond.face.X)
	case t.bond != nil, c.bothHands() && !long, long && !lying:
		side = ""
	case long, c.containerOf(t) != nil:
		side = storyboard.Top
	}
	out = a.outward(cmp.Or(c.Side, side))
	if outline := b.Outline(); free && t.spec.HasHandle() && !c.bothHands() {
		return outline[len(outline)-2].At(strapLevel), a.outward("")
	}
	if free && long && !lying && a.person != nil && t.bond == nil {
		box := c.bounds(t)
		const middle = 0.5
		withoutStooping := (lowestCarry*a.person.Height - box.Min.Y) / size(box).Y
		return contactPoint(b, out, new(min(max(withoutStooping, middle), highestHold))), out
	}
	return contactPoint(b, out, c.Level), out
}
