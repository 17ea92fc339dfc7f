package stage

import (
	"math"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/movie"
)

// This file has the steps by which a thing leaves a person's control: kick, knock-over and slip.

const (
	kickSpeed, kickAngle = 2.5, 10 // m/s, and degrees above the horizontal
	// In shares of a person's height: how far ahead and how high at most a foot meets a thing, and how far back and up it first goes.
	kickReach, highestKick, backswing, backswingRise = 0.2, 0.25, 0.12, 0.08
	// swingSeconds is how long a foot takes to go back before a kick, and to come down after it.
	swingSeconds = 0.45

	// knockLevel is how far up a thing is struck to knock it over, and knockSeconds how long the whole swipe takes.
	knockLevel, knockSeconds = 0.85, 0.5
	// pastBalance is how far beyond its point of balance a thing is tipped, in radians.
	pastBalance = 0.2

	// A walk in which something slips is from shortestSlipWalk to longestSlipWalk long, in shares of a person's height.
	shortestSlipWalk, longestSlipWalk = 0.9, 3.0
)

// kick walks up to a thing, swings a foot at it, and gives it the step's velocity as an impulse at the moment of touch.
func (c *stepContext) kick() {
	a, t := c.actor, c.unheldThing()
	if t == nil || !c.hasLegs() {
		return
	}
	c.awaitRest(t)
	b, box, h := c.body(t), c.bounds(t), a.person.Height
	facing := a.toward(b.Centre.X)
	if c.To != "" {
		facing = math.Copysign(1, c.locate(c.To)-b.Centre.X)
	}
	level := min(b.Centre.Y-box.Min.Y, highestKick*h/2) / max(size(box).Y, planar.Skin)
	touch := contactPoint(b, movie.Point{X: -facing}, &level)
	ankle := touch.Sub(movie.Point{X: facing * a.person.Toes()})
	x := ankle.X - facing*kickReach*h
	switch wall := c.wallBetween(a.X, x-facing*(backswing+footprint)*h); {
	case touch.Y > highestKick*h:
		c.refuse(c.site, highlight{spot: &touch}, "%q is %.2f m up, and %q kicks no higher than %.2f m; put it on the floor, or use hit", t.name, touch.Y, a.name, highestKick*h)
	case wall != nil:
		c.refuse(c.site, highlight{spot: &touch}, "%q leaves %q no room to kick %q from that side; move them apart", wall.name, a.name, t.name)
	case a.otherGrip != nil && facing != a.Facing:
		c.failToTurn()
	default:
		c.goTo([]puppet.Pose{a.standingAt(x, facing)}, "to "+strconv.Quote(t.name))
	}
	speed := storyboard.Or(c.Speed, kickSpeed)
	velocity := movie.Point{X: speed}.Rotate(storyboard.Radians(storyboard.Or(c.Angle, kickAngle)))
	velocity.X *= facing
	c.swingFoot(ankle, swingShare*max(math.Abs(velocity.X), leastSwingShare*speed), func() {
		if !c.onOutline(touch, t) {
			c.fail(`%q moved away before %q got there; wait "until": "rest" first`, t.name, a.name)
		}
		c.logEvent("kick", t, a.name)
		c.launch(t, velocity)
		c.transcript.Kicks = append(c.transcript.Kicks, truth.Hold{Agent: a.index, Thing: t.index, Start: c.now(), End: c.now(), Speed: speed})
	})
}

// swingFoot draws the rear foot back, speeds it up to a point, calls strike there, and sets it down again.
func (c *stepContext) swingFoot(to movie.Point, speed float64, strike func()) {
	a, h := c.actor, c.actor.person.Height
	foot := &a.Feet[0]
	if a.Facing*(a.Feet[1].X-a.Feet[0].X) < 0 {
		foot = &a.Feet[1]
	}
	move := func(to movie.Point, seconds float64, share func(u float64) float64) {
		from := *foot
		c.animate(seconds, func(u float64) { *foot = lerpPoint(from, to, share(u)) })
	}
	home, back := *foot, movie.Point{X: foot.X - a.Facing*backswing*h, Y: backswingRise * h}
	a.kicking = foot
	move(back, swingSeconds, puppet.Ease)
	move(to, 2*to.Sub(back).Len()/speed, func(u float64) float64 { return u * u })
	if c.err == nil {
		strike()
	}
	through := movie.Point{X: a.Facing * footprint * h / 2, Y: footprint * h / 4}
	move(to.Add(through), 2*through.Len()/speed, func(u float64) float64 { return u * (2 - u) })
	move(home, swingSeconds, puppet.Ease)
	a.kicking = nil
}

// knockOver swipes at a standing thing near its top, just far enough to tip it past its balance.
func (c *stepContext) knockOver() {
	a, t := c.actor, c.unheldThing()
	if t == nil || !c.emptyHanded(a) || !c.unstuck(t) {
		return
	}
	c.awaitRest(t)
	b, box := c.body(t), c.bounds(t)
	if !truth.Upright(b.Outline()) {
		c.refuse(c.site, highlight{spot: new(b.Centre)}, `%q, %.2f m wide and %.2f m high, does not stand tall enough to topple; give it a greater "height", or use push or hit`,
			t.name, size(box).X, size(box).Y)
		return
	}
	level := knockLevel
	if a.person != nil {
		level = min(level, (highestCarry*a.person.Height-box.Min.Y)/size(box).Y)
	}
	balance := math.Atan2(size(box).X/2, b.Centre.Y-box.Min.Y)
	swipe := func(facing float64) []movie.Point {
		out := c.sideways(t, facing)
		touch := contactPoint(b, out, &level)
		return []movie.Point{touch, touch.Add(out.Scale(standoff)), touch.Sub(out.Scale((touch.Y - box.Min.Y) * math.Tan(balance+pastBalance)))}
	}
	if c.comeWithinReach(strconv.Quote(t.name), swipe); c.err != nil {
		return
	}
	points, upright := swipe(a.Facing), b.Angle
	out := points[1].Sub(points[0]).Unit()
	c.approach(a, points[1], out, nil)
	c.withFinger(t, func() { c.glide(a, points[2], 0, knockSeconds*math.Sqrt(max(size(box).Y/liftHeight, 1))) })
	c.withdraw(a, out)
	toppled := func() bool { return math.Abs(b.Angle-upright) > truth.Toppled }
	if c.until(settlingTimeout, func() bool { return toppled() || c.isStill(t) }); !toppled() {
		c.failUpright(t)
	}
}

// failUpright fails a knock that has not felled a thing, and names what caught it.
func (c *stepContext) failUpright(t *thing) {
	for _, other := range c.things {
		for _, touch := range planar.Touches(c.body(t).Outline(), c.body(other).Outline(), snapDistance) {
			if other != t && touch.Point.Y > c.bounds(t).Min.Y+snapDistance {
				c.refuse(c.site, highlight{spot: &touch.Point}, `%q is caught by %q and does not fall; move them apart, or knock it from the other "side"`, t.name, other.name)
			}
		}
	}
	c.refuse(c.site, highlight{spot: new(c.body(t).Centre)}, `%q slides and does not topple; make it narrower, or give it more "friction"`, t.name)
}

// slip walks with the held thing, and on the way lets go of it without any movement of the arm.
func (c *stepContext) slip() {
	if !c.hasLegs() {
		return
	}
	a, g := c.actor, c.inHand("")
	if g == nil || !c.isAlone(g) {
		return
	}
	c.pickUp()
	r, ends := c.newRouter(), c.slipEnds()
	var fallback *journey
	for _, x := range ends {
		j, ok := r.journey(a.standingAt(x, a.toward(x)), nil)
		if ok && r.slipShare(j) > 0 {
			c.walkAndSlip(j, r.slipShare(j))
			return
		} else if ok && fallback == nil {
			fallback = &j
		}
	}
	switch {
	case c.err != nil:
	case fallback != nil:
		c.walkAndSlip(*fallback, 0.5)
	case len(ends) == 0:
		c.fail(`%q has no room for a walk of %.2f m, in which to let %q slip; choose a goal further off, or move the walls apart`,
			a.name, shortWalk*a.person.Height, g.thing.name)
	default:
		r.failBlocked("along")
	}
}

// slipEnds returns the places, the best first, at which the walk of a slip may end.
func (c *stepContext) slipEnds() (ends []float64) {
	a, h := c.actor, c.actor.person.Height
	switch {
	case c.To != "":
		ends = append(ends, c.locate(c.To)-a.toward(c.locate(c.To))*c.standOff(h))
	case c.X != nil || c.DX != nil:
		ends = append(ends, storyboard.Or(c.X, a.X+storyboard.Or(c.DX, 0)))
	default:
		for length := shortestSlipWalk; length <= longestSlipWalk; length += shortWalk {
			ends = append(ends, a.X+a.Facing*length*h, a.X-a.Facing*length*h)
		}
		ends = append(ends, a.X+a.Facing*2*shortWalk*h, a.X-a.Facing*2*shortWalk*h)
	}
	return slices.DeleteFunc(ends, func(x float64) bool {
		turns := a.toward(x) != a.Facing
		return math.Abs(x-a.X) < shortWalk*h || c.wallBetween(a.X, x+a.toward(x)*easyWork*h) != nil || turns && a.otherGrip != nil
	})
}

// slipShare returns the share of a walk's way after which the cargo would fall on bare floor, or 0 if there is none.
func (r *router) slipShare(j journey) float64 {
	a, start := r.actor, j.setOut[len(j.setOut)-1]
	start.Centre.X = a.X + j.to.Facing*j.ahead
	for _, share := range []float64{0.5, 0.6, 0.4, 0.7, 0.3} {
		zone := movie.Bounds(shifted(start, movie.Point{X: share * (j.to.X - a.X)}).Place(r.cargo))
		ahead := zone.Min.X + j.to.Facing*farthestWork*a.person.Height // it keeps the walker's speed as it falls, and then slides
		zone.Min, zone.Max.X = movie.Point{X: min(zone.Min.X, ahead)}, max(zone.Max.X, ahead)
		if !slices.ContainsFunc(r.obstacles[1:], func(o obstacle) bool { return o.bounds.Near(zone, clearance) }) {
			return share
		}
	}
	return 0
}

func (c *stepContext) walkAndSlip(j journey, share float64) {
	a, t := c.actor, c.actor.grip.thing
	c.follow(j.setOut...)
	c.turnWithLoad(j)
	start, walker := a.X, *c
	walker.tick = func() {
		pace := movie.Point{X: (a.X - a.before.X) / c.dt}
		if c.tick(); a.gripOn(t) != nil && (a.X-start)/(j.to.X-start) >= share {
			c.letGo(a, pace, 0).Speed = c.body(t).Velocity.Sub(pace).Len()
		}
	}
	walker.stride(j.to.X - start)
}
