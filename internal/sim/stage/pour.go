package stage

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

const (
	// pourAngle, in degrees, tips the wall of any container far past the slope at which things slide.
	pourAngle = 135
	// pourRate is how fast a container is tipped, in degrees a second: slowly, so that nothing is flung.
	pourRate = 55
	// pourHeight is how far above a surface a container is tipped, in metres, so that what it held is seen to fall.
	pourHeight = 0.25
	// pourLead is how far before its target the lip is held, as a share of the target's width, since things leave it moving.
	pourLead = 0.2
	// pourChecks is the number of poses of a tipping container that are checked.
	pourChecks = 18
)

// tipping is a container that turns about its lip, and keeps its lowest point at one height.
type tipping struct {
	shape *planar.Shape
	// lip is in the container's own frame. Over is where its x and the lowest point's y are to be.
	lip, over   movie.Point
	start, turn float64
}

func (t tipping) pose(share float64) planar.Pose {
	p := planar.Pose{Angle: t.start + share*t.turn}
	p.Centre = movie.Point{X: t.over.X - t.lip.Rotate(p.Angle).X, Y: t.over.Y - movie.Bounds(t.shape.Outline(p)).Min.Y}
	return p
}

// pour tips the held container over a target until it is empty, and rights it again.
func (c *stepContext) pour() {
	a, g := c.actor, c.inHand("")
	if g == nil || !c.isAlone(g) {
		return
	}
	target, contents := c.thingNamed(cmp.Or(c.In, c.On)), c.contents(g.thing)
	switch {
	case !g.thing.spec.IsContainer():
		c.fail(`%q holds %q, which is no container; name the bowl or cup as the "thing"`, a.name, g.thing.name)
	case slices.Contains(c.load(g), target), slices.Contains(c.load(a.otherGrip), target):
		c.fail("%q has %q in hand; place it before pouring there", a.name, target.name)
	}
	if c.err != nil {
		return
	}
	c.pickUp()
	tip, ok := c.planTipping(target, contents)
	if !ok {
		return
	}
	var poses []planar.Pose
	for i := range pourChecks + 1 {
		poses = append(poses, tip.pose(float64(i)/pourChecks))
	}
	c.bring(poses[0], "to where it is poured", poses...)
	seconds := math.Abs(tip.turn) / storyboard.Radians(pourRate)
	c.tip(tip, max(seconds, 1), puppet.Ease)
	c.until(1, func() bool { return len(c.contents(g.thing)) == 0 })
	c.pause(leadTime)
	c.tip(tip, max(seconds/2, 1), func(u float64) float64 { return 1 - puppet.Ease(u) })
	if c.Angle == nil {
		c.checkPoured(g.thing, contents)
	}
}

func (c *stepContext) tip(t tipping, seconds float64, share func(u float64) float64) {
	a := c.actor
	c.animate(seconds, func(u float64) {
		at := a.grip.waypointFor(t.pose(share(u)))
		a.Tip, a.Wrist = at.Centre, at.Angle
	})
}

// planTipping finds the lowest clear place at which to tip the held container away from the actor.
// Without a target, that is above whatever is beneath it.
func (c *stepContext) planTipping(target *thing, contents []*thing) (tipping, bool) {
	a, r, t := c.actor, c.newRouter(), c.actor.grip.thing
	b, mouth, direction := c.body(t), c.hollow(t).Mouth(), -a.outward("").X
	room := pourHeight
	for _, thing := range contents { // it must fit under the rim, to get away
		room = max(room, size(c.bounds(thing)).Len()+clearance)
	}
	over := movie.Point{X: b.Centre.X + cmp.Or(direction, 1)*mouth.Len()/2, Y: c.bounds(c.beneath(t)).Max.Y + room}
	switch {
	case target == nil:
		over.Y = max(over.Y, c.bounds(t).Min.Y)
	case target.isFloor():
		over = movie.Point{X: c.openFloor(mouth.Len() + room), Y: room}
		if direction = a.toward(over.X); a.person != nil {
			over.Y = max(room, carryLevel*a.person.Height)
		}
	default:
		span := c.bounds(target)
		direction = a.toward(middle(span))
		over = movie.Point{X: middle(span) - direction*pourLead*size(span).X, Y: span.Max.Y + room}
		if c.In != "" {
			over.Y = max(span.Max.Y+2*clearance, span.Min.Y+room)
		}
	}
	direction = cmp.Or(direction, 1)
	lip := mouth.A
	if (mouth.B.X-mouth.A.X)*direction > 0 {
		lip = mouth.B
	}
	tip := tipping{shape: b.Shape, lip: lip.Sub(b.Centre).Rotate(-b.Angle), over: over, start: b.Angle,
		turn: -direction * storyboard.Radians(storyboard.Or(c.Angle, pourAngle))}
	for ; tip.over.Y < over.Y+longestDetour/4; tip.over.Y += detourStep {
		if tip.isClear(r) {
			return tip, true
		}
	}
	r.failBlocked("to where it could be tipped")
	return tip, false
}

func (t tipping) isClear(r *router) bool {
	for i := range pourChecks + 1 {
		if !r.isClear(r.actor.grip.waypointFor(t.pose(float64(i)/pourChecks)), clearance, r.actor.X) {
			return false
		}
	}
	return true
}

// checkPoured fails a pour after which something is still in the container, or has missed the other one.
func (c *stepContext) checkPoured(container *thing, contents []*thing) {
	for _, t := range contents {
		if c.In != "" {
			c.awaitRest(t)
		}
		switch at := (highlight{spot: new(c.body(t).Centre)}); {
		case slices.Contains(c.contents(container), t):
			c.refuse(c.site, at, `%q stays in %q; make it smaller, or give it less "friction"`, t.name, container.name)
		case c.In != "" && !slices.Contains(c.contents(c.thingNamed(c.In)), t):
			c.refuse(c.site, at, `%q ends outside %q; make that wider or deeper, or give %[1]q less "bounce"`, t.name, c.In)
		}
	}
}
