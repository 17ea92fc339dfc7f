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

const (
	// standoff is how far from a thing, in metres, a hand lines up before it closes in, and how far it withdraws.
	standoff = 0.1
	// dwell is the time, in seconds, that a hand takes to close or to open.
	dwell = 0.15
	// liftHeight is how far a lift goes, and headroom how far above obstacles a thing is carried, in metres.
	liftHeight, headroom = 0.3, 0.1
)

// outward returns the direction from a thing to a hand that meets it on a side, or else on the agent's natural one.
func (a *agent) outward(side storyboard.Direction) movie.Point {
	switch {
	case side == storyboard.Left:
		return movie.Point{X: -1}
	case side == storyboard.Right:
		return movie.Point{X: 1}
	case side == storyboard.Top, a.person == nil && math.Sin(a.Wrist) < -math.Sqrt2/2:
		return movie.Point{Y: 1}
	case a.person == nil:
		return movie.Point{X: -math.Copysign(1, math.Cos(a.Wrist))}
	}
	return movie.Point{X: -a.Facing}
}

// turnToward returns the least turn that points a hand in a direction. A person's wrist does not show, and stays.
func (a *agent) turnToward(direction movie.Point) float64 {
	if a.person != nil {
		return 0
	}
	return math.Remainder(math.Atan2(direction.Y, direction.X)-a.Wrist, 2*math.Pi)
}

// contactPoint returns the point of a body that a hand touches when it comes from outside against the direction out.
// From the side it comes at a level, by default that of the centre of mass. From the top it takes the nearest rim.
func contactPoint(b *planar.Body, out movie.Point, level *float64) movie.Point {
	outline := b.Outline()
	box, aim := movie.Bounds(outline), b.Centre
	far := 2 * box.Max.Sub(box.Min).Len()
	if level != nil {
		aim.Y = box.Min.Y + *level*(box.Max.Y-box.Min.Y)
	}
	ray := movie.Segment{A: aim.Add(out.Scale(far)), B: aim.Sub(out.Scale(far))}
	best, least := aim, math.Inf(1)
	consider := func(p movie.Point, penalty float64) {
		if cost := penalty + p.Sub(ray.A).Len(); cost < least {
			best, least = p, cost
		}
	}
	for _, edge := range outline {
		consider(edge.Closest(ray.A), 2*far)
		if out.Y != 0 {
			continue
		}
		if p, crosses := edge.Intersection(ray); crosses {
			consider(p, 0)
		}
		for _, corner := range []movie.Point{edge.A, edge.B} {
			if math.Abs(corner.Y-aim.Y) < planar.Skin/10 {
				consider(corner, 0)
			}
		}
	}
	return best
}

// approach takes a hand to a point on a curve that arrives against the direction out.
func (c *stepContext) approach(a *agent, to, out movie.Point, seconds *float64) {
	way, turn := to.Sub(a.settledTip()), a.turnToward(out.Scale(-1))
	swerve := out.Scale(min(standoff, way.Len()/2))
	c.shift(a, storyboard.Or(seconds, moveSeconds(way.Len())), func(u float64) planar.Pose {
		const linedUpBy, closesInFrom = 0.8, 0.5 // shares of the time
		lineUp, closeIn := puppet.Ease(u/linedUpBy), puppet.Ease((u-closesInFrom)/(1-closesInFrom))
		return planar.Pose{Centre: way.Add(swerve).Scale(lineUp).Sub(swerve.Scale(closeIn)), Angle: turn * lineUp}
	})
}

func (c *stepContext) reach() {
	a := c.actor
	if c.Thing == "" {
		c.moveHand(movie.Point{X: storyboard.Or(c.X, a.settledTip().X), Y: storyboard.Or(c.Y, a.settledTip().Y)})
		return
	}
	point := func(facing float64) []movie.Point {
		out := a.facing(facing).outward(c.Side)
		return []movie.Point{contactPoint(c.body(c.thingNamed(c.Thing)), out, c.Level).Add(out.Scale(storyboard.Or(c.Gap, 0)))}
	}
	if c.emptyHanded(a) && c.getWithinReach(strconv.Quote(c.Thing), point) {
		c.approach(a, point(a.Facing)[0], a.outward(c.Side), c.Seconds)
	}
}

// facing returns a copy of an agent that faces a way.
func (a *agent) facing(facing float64) *agent {
	turned := *a
	turned.Facing = facing
	return &turned
}

// getWithinReach walks the actor to some points if the first is out of reach, and reports whether the step can go on.
func (c *stepContext) getWithinReach(what string, points func(facing float64) []movie.Point) bool {
	a := c.actor
	if !c.withinReach(a, points(a.Facing)[0]) {
		c.comeWithinReach(what, points)
	}
	return c.canReach(a, points(a.Facing)[0], what)
}

func (c *stepContext) moveHand(to movie.Point) {
	if c.canReach(c.actor, to, "the point "+formatPoint(to)) {
		c.glide(c.actor, to, 0, c.seconds(moveSeconds(to.Sub(c.actor.Tip).Len())))
	}
}

func (c *stepContext) grasp() {
	if t := c.movableThing(); t != nil {
		c.fetch(t, "", c.Seconds)
	}
}

// takeHold brings a hand to a point of a thing, from the direction out, and closes it.
func (c *stepContext) takeHold(a *agent, t *thing, to, out movie.Point, seconds *float64) {
	if holders := c.holders(t); len(holders) > 0 && holders[0].otherGrip != nil {
		c.fail("%q is held by %q, who has two things in hand; place or release one first", t.name, holders[0].name)
	}
	if !c.canReach(a, to, strconv.Quote(t.name)) {
		return
	}
	c.approach(a, to, out, seconds)
	if !c.arrived(a, t) {
		return
	}
	c.seize(a, t, out)
	c.pause(dwell)
}

// arrived reports whether an agent's hand is on a thing, and fails the step if the thing has gone.
func (c *stepContext) arrived(a *agent, t *thing) bool {
	if !c.onOutline(a.Tip, t) {
		c.fail(`%q moved away before %q got there; wait "until": "rest" first, or use catch`, t.name, a.name)
	}
	return c.err == nil
}

func (s *simulation) onOutline(p movie.Point, t *thing) bool {
	return planar.Gap([]movie.Segment{{A: p, B: p}}, s.body(t).Outline(), snapDistance) < snapDistance
}

// seize closes an agent's hand on a thing.
func (c *stepContext) seize(a *agent, t *thing, out movie.Point) {
	b := c.body(t)
	a.grip = &grip{thing: t, at: a.Tip.Sub(b.Centre).Rotate(-b.Angle), out: out.Rotate(-b.Angle), twist: b.Angle - a.Wrist, hold: len(c.transcript.Holds)}
	c.transcript.Holds = append(c.transcript.Holds, truth.Hold{Agent: a.index, Thing: t.index, Start: c.now(), End: math.Inf(1)})
	c.logEvent("grasp", t, a.name)
	c.land(t, truth.None, c.now(), b.Centre.Y)
	a.placed, t.key = nil, nil
	c.world.Switch(t.index, planar.Kinematic, movie.Point{}, 0)
}

// letGo opens an agent's hand. Unless another holds the thing, or it is stuck, it goes on at a velocity.
func (c *stepContext) letGo(a *agent, velocity movie.Point, spin float64) *truth.Hold {
	t, hold := a.grip.thing, &c.transcript.Holds[a.grip.hold]
	hold.End, hold.Speed, a.grip = c.now(), velocity.Len(), nil
	a.help, a.lastRelease, t.mover = nil, strconv.Quote(t.name)+" in "+c.site.Name, c.site
	switch {
	case len(c.holders(t)) > 0: // it stays with them
	case t.bond != nil:
		c.world.Switch(t.index, planar.Kinematic, movie.Point{}, 0)
	default:
		c.world.Switch(t.index, planar.Dynamic, velocity, spin)
	}
	c.logEvent("release", t, a.name)
	return hold
}

func (c *stepContext) lift() {
	a, g := c.actor, c.inHand("")
	if g == nil {
		return
	}
	to := a.settledTip().Add(movie.Point{X: storyboard.Or(c.DX, 0), Y: storyboard.Or(c.DY, liftHeight)})
	mounted := g.thing.bond != nil || c.hookOf(g.thing, c.body(g.thing).Pose) != nil
	unspecified := c.DX == nil && c.DY == nil
	switch {
	case mounted:
		from := a.settledTip()
		if c.pickUp(); !unspecified {
			c.moveHand(a.settledTip().Add(to.Sub(from)))
		}
	case unspecified && (!c.withinReach(a, to) || c.planned() && !c.newRouter().canGoStraightTo(waypoint{Centre: to, Angle: a.Wrist})):
		c.improvised = true
		c.pickUp()
		c.raise()
	default:
		c.moveHand(to)
	}
}

// move places the centre of what is held, or else the hand itself.
func (c *stepContext) move() {
	if c.To != "" {
		c.moveOver()
		return
	}
	a := c.actor
	from := a.settledTip()
	if a.grip != nil {
		from = from.Add(a.grip.poseFor(a.Pose).Centre.Sub(a.Tip))
	}
	to := movie.Point{X: storyboard.Or(c.X, from.X+storyboard.Or(c.DX, 0)), Y: storyboard.Or(c.Y, from.Y+storyboard.Or(c.DY, 0))}
	c.moveHand(a.settledTip().Add(to.Sub(from)))
}

func (c *stepContext) turn() {
	if c.actor.person == nil || c.heldGrip() != nil {
		angle := storyboard.Radians(*c.Angle)
		c.glide(c.actor, c.actor.settledTip(), angle, c.seconds(moveSeconds(angle/radiansPerMetre)))
	}
}

func (c *stepContext) release() {
	if slices.ContainsFunc(c.agents, c.hasLetGo) {
		return
	}
	if c.actor == nil {
		c.releaseThing(c.thingNamed(c.Thing))
	} else if g := c.heldGrip(); g != nil && c.Thing != "" && c.Thing != g.thing.name {
		c.fail("%q holds %q, not %q", c.actor.name, g.thing.name, c.Thing)
	} else if g != nil {
		c.open(c.actor)
	}
}

// hasLetGo reports whether a release only spells out what an agent did when it placed a thing.
func (c *stepContext) hasLetGo(a *agent) bool {
	t := a.placed
	if isFree := t != nil && t.key == nil && len(c.holders(t)) == 0; !isFree {
		return false
	}
	return (c.actor == nil || c.actor == a) && (c.Thing == "" || c.Thing == t.name)
}

// releaseThing frees a thing from the key poses that moved it, at the velocity it has, or from whoever holds it.
func (c *stepContext) releaseThing(t *thing) {
	holders := c.holders(t)
	switch b := c.body(t); {
	case t.key != nil && t.posedBy == "":
		t.key = nil
		c.world.Switch(t.index, planar.Dynamic, b.Velocity, b.Spin)
		c.logEvent("release", t)
	case len(holders) != 1:
		c.fail(`%q is held by %d agents; release needs exactly one, or an "agent"`, t.name, len(holders))
	case c.claim(holders[0]):
		holders[0].choose(t)
		c.open(holders[0])
		holders[0].busy = false
	}
}

// open lets go with a still hand. The hand then withdraws from a thing that stays.
func (c *stepContext) open(a *agent) {
	c.pause(dwell)
	t := a.grip.thing
	out := a.grip.out.Rotate(c.body(t).Angle)
	c.letGo(a, movie.Point{}, 0)
	switch {
	case t.bond != nil && t.bond.face.Y > 0:
		c.glide(a, a.settledTip().Add(movie.Point{X: math.Copysign(standoff, a.offsetToHome(a.Tip.X)), Y: -2 * standoff}), 0, moveSeconds(2*standoff))
	case c.hasFixtures && c.touchesAny(t):
		if out.X == 0 || c.wallBetween(a.Tip.X, a.Tip.X+2*standoff*out.X) != nil {
			out.X = math.Copysign(1, a.offsetToHome(c.body(t).Centre.X))
		}
		c.withdraw(a, out)
	case c.isSupported(t) || len(c.holders(t)) > 0:
		c.withdraw(a, out)
	default:
		c.pause(2 * dwell)
	}
}

// offsetToHome returns the offset from x to where an agent stands, or to where a hand began.
func (a *agent) offsetToHome(x float64) float64 {
	if a.person != nil {
		return a.X - x
	}
	return a.home.Tip.X - x
}

func (s *simulation) touchesAny(t *thing) bool {
	return slices.ContainsFunc(s.things, func(other *thing) bool {
		return other != t && planar.Gap(s.body(t).Outline(), s.body(other).Outline(), snapDistance) < snapDistance
	})
}

// withdraw moves a hand away from a thing, as far as the arm allows.
func (c *stepContext) withdraw(a *agent, out movie.Point) {
	const leastRise, leastWay = 0.3, 0.1 // shares of the standoff
	pose := a.Pose
	out.Y = max(out.Y, leastRise)
	for pose.Tip = a.settledTip().Add(out.Scale(standoff)); a.figure.Shortfall(pose) > 0 && out.Len() > leastWay; {
		out = out.Scale(0.5)
		pose.Tip = a.settledTip().Add(out.Scale(standoff))
	}
	c.glide(a, pose.Tip, 0, moveSeconds(standoff)*2/3)
}

// handOverLevel is the height at which a person offers a thing, and handOverReach how far out, in shares of its height.
const handOverLevel, handOverReach = 0.64, 0.3

func (c *stepContext) give() {
	g, giver, taker := c.heldGrip(), c.actor, c.agentNamed(c.To)
	if giver == taker {
		c.fail("%q cannot give a thing to itself", giver.name)
	}
	taker.choose(nil)
	if c.err != nil || !c.emptyHanded(taker) || !c.claim(taker) {
		return
	}
	defer func() { taker.busy = false }()
	at := giver.handOverPoint().Add(taker.handOverPoint()).Scale(0.5)
	if giver.person != nil && taker.person == nil {
		at = giver.handOverPoint()
	} else if giver.person == nil && taker.person != nil {
		at = taker.handOverPoint()
	}
	at = movie.Point{X: storyboard.Or(c.X, at.X), Y: storyboard.Or(c.Y, at.Y)}
	c.moveHand(g.tipFor(planar.Pose{Centre: at, Angle: c.body(g.thing).Angle}))
	out := taker.outward(c.Side)
	c.takeHold(taker, g.thing, contactPoint(c.body(g.thing), out, nil), out, nil)
	if c.err == nil {
		c.open(giver)
	}
}

// handOverPoint returns where an agent likes a thing to be handed or thrown to it.
func (a *agent) handOverPoint() movie.Point {
	if a.person == nil {
		return a.settledTip()
	}
	return a.person.Before(a.Pose, handOverReach, handOverLevel)
}
