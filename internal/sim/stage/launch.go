package stage

import (
	"cmp"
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
	throwAngle, hitAngle = 50, 30 // degrees above the horizontal
	hitSpeed             = 3      // m/s
	// swingShare keeps a hand or a foot slower than what it sends off, so that it never catches up.
	swingShare = 0.8
	// strokeLength is the way over which a hand gathers speed: in metres for a hand, and for a person of the usual height.
	strokeLength = 0.26
	// The middle of a person's throw is throwAhead of the body and at throwLevel, in shares of its height.
	throwAhead, throwLevel = 0.2, 0.7
	// leastSwingShare keeps a hand or a foot moving sideways, as a share of the speed, when it sends a thing steeply up.
	leastSwingShare = 0.25
	// fastestThrow, in m/s, bounds the speed that aiming may call for.
	fastestThrow = 50
	// reactionTime is the least time in which a hand gets to a flying thing, and lookAhead the most that it waits, in seconds.
	reactionTime, lookAhead = 0.15, 4
	// catchSpeed is the fastest that a hand goes to a catch, on average, in m/s.
	catchSpeed = 2.5
	// catchGive is the farthest that a hand gives in a catch, and catchRoom the space that it wants for that, in metres.
	catchGive, catchRoom = 0.05, 0.07
	// pushLevel is low enough that a thing three times as high as it is wide slides and does not tip.
	pushLevel = 0.25
	// lowestPush leaves a hand room above the surface, in metres.
	lowestPush = 0.05
	// armsLengthPush is the longest push without walking, as a share of a person's height.
	armsLengthPush = 0.16
)

// stroke speeds a hand up evenly from rest to a velocity over a displacement along it, and leaves it drifting.
func (c *stepContext) stroke(length float64, velocity movie.Point) {
	way := velocity.Unit().Scale(length)
	c.shift(c.actor, 2*length/velocity.Len(), func(u float64) planar.Pose { return planar.Pose{Centre: way.Scale(u * u)} })
	c.actor.drift = velocity.Scale(min(1, length/2/driftTime/velocity.Len()))
}

func (c *stepContext) throw() {
	g, a := c.heldGrip(), c.actor
	if g == nil || !c.isAlone(g) {
		return
	}
	if c.hasFixtures {
		c.pickUp()
	}
	target, aimed := c.target(g)
	facing := -a.outward("").X
	if aimed {
		facing = a.toward(target.X)
	}
	direction := movie.Point{X: 1}.Rotate(storyboard.Radians(storyboard.Or(c.Angle, throwAngle)))
	direction.X *= cmp.Or(facing, a.Facing)
	start, length := a.settledTip(), strokeLength
	if a.person != nil {
		length *= a.person.Height / storyboard.PersonHeight
		start = a.person.Before(a.Pose, throwAhead, throwLevel).Sub(direction.Scale(length / 2))
	}
	start.Y += c.riseToCarry(start.Sub(a.Tip), direction.X*length)
	speed := storyboard.Or(c.Speed, 0)
	if aimed {
		release := start.Add(direction.Scale(length)).Add(c.body(g.thing).Centre.Sub(a.Tip))
		if speed = aim(target.Sub(release), direction); !(speed > 0 && speed <= fastestThrow) {
			c.fail(`no throw at this "angle" gets from %s to %s; make it steeper, or stand further away`, formatPoint(release), formatPoint(target))
			return
		}
	}
	c.glide(a, start, 0, moveSeconds(start.Sub(a.Tip).Len()))
	c.stroke(length, direction.Scale(speed))
	if c.err == nil {
		c.letGo(a, direction.Scale(speed), storyboard.Radians(storyboard.Or(c.Spin, 0)))
	}
}

// target returns where the centre of the thrown thing is to go, if the step says.
func (c *stepContext) target(g *grip) (movie.Point, bool) {
	above := c.body(g.thing).Centre.Y - c.bounds(g.thing).Min.Y
	if c.To == "" {
		return movie.Point{X: storyboard.Or(c.X, 0), Y: storyboard.Or(c.Y, above)}, c.X != nil
	}
	if t := c.thingNamed(c.To); t != nil {
		return movie.Point{X: middle(c.bounds(t)), Y: c.bounds(t).Max.Y + above}, true
	}
	return c.agentNamed(c.To).handOverPoint(), true
}

// aim returns the speed at which a throw in a direction covers a displacement. It is NaN or 0 if none does.
func aim(way, direction movie.Point) float64 {
	along := way.X / direction.X // how far it would go straight on
	return along / math.Sqrt(2*(along*direction.Y-way.Y)/planar.Gravity)
}

// catch looks ahead in a copy of the world for the moment at which the thing is easiest to meet.
func (c *stepContext) catch() {
	a, t := c.actor, c.unheldThing()
	if t == nil || !c.emptyHanded(a) {
		return
	}
	out := a.outward(c.Side)
	to, ticks := c.intercept(t, out)
	if ticks == 0 {
		c.fail("%q does not fly within reach of %q; throw it \"to\" the catcher, or higher", t.name, a.name)
		return
	}
	moving := min(ticks, c.ticksIn(moveSeconds(to.Sub(a.Tip).Len())))
	c.pause(float64(ticks-moving) * c.dt)
	c.glide(a, to, a.turnToward(out.Scale(-1)), float64(moving)*c.dt)
	if !c.arrived(a, t) {
		return
	}
	velocity := c.body(t).Velocity
	c.seize(a, t, out)
	a.drift = velocity.Scale(min(1, catchGive/driftTime/max(velocity.Len(), 1)))
	c.pause(2 * dwell)
}

// intercept returns where and after how many ticks the actor is to meet a thing, in the first flight in which it can.
func (c *stepContext) intercept(t *thing, out movie.Point) (best movie.Point, ticks int) {
	a, future, least := c.actor, c.world.Clone(), math.Inf(1)
	for i := 1; i <= c.ticksIn(lookAhead); i++ {
		future.Events = future.Events[:0]
		future.Advance(c.dt)
		flying := future.Flying(t.index) && !struck(future.Events, t.index)
		if !flying && ticks > 0 {
			break
		}
		b, pose, seconds := &future.Bodies[t.index], a.Pose, float64(i)*c.dt
		pose.Tip = contactPoint(b, out, nil)
		cost := pose.Tip.Sub(a.handOverPoint()).Len()
		inTime := seconds >= reactionTime+pose.Tip.Sub(a.settledTip()).Len()/catchSpeed
		if flying && inTime && cost < least && a.canCatch(pose, b.Velocity) && c.roomToCatch(future, t) {
			best, ticks, least = pose.Tip, i, cost
		}
	}
	return best, ticks
}

// roomToCatch reports whether a thing is so far from all others that a hand can give as it takes it.
func (s *simulation) roomToCatch(future *planar.World, t *thing) bool {
	outline := future.Bodies[t.index].Outline()
	return !slices.ContainsFunc(s.things, func(other *thing) bool {
		return other != t && planar.Gap(outline, future.Bodies[other.index].Outline(), catchRoom) < catchRoom
	})
}

// canCatch reports whether a pose is within reach, with room for the hand to give.
func (a *agent) canCatch(pose puppet.Pose, velocity movie.Point) bool {
	given := pose
	given.Tip = pose.Tip.Add(velocity.Unit().Scale(catchRoom))
	return a.figure.Shortfall(pose) == 0 && a.figure.Shortfall(given) == 0
}

func struck(events []planar.Event, body int) bool {
	for _, e := range events {
		if e.Kind == planar.Impact && (e.Body == body || e.Other == body) {
			return true
		}
	}
	return false
}

// push moves a frictionless fingertip against a thing. Whether that slides, rolls or tips is up to the dynamics.
func (c *stepContext) push() {
	a, t, distance := c.actor, c.unheldThing(), *c.DX
	if t == nil || !c.emptyHanded(a) || !c.unstuck(t) {
		return
	}
	out := movie.Point{X: -math.Copysign(1, distance)}
	level := c.Level
	if level == nil && !t.isBall() {
		box := c.bounds(t)
		level = new(max(pushLevel, min(lowestPush/(box.Max.Y-box.Min.Y), 0.5)))
	}
	to := contactPoint(c.body(t), out, level).Add(out.Scale(2 * planar.Touching))
	byArm := math.Copysign(min(math.Abs(distance), armsLengthPush*storyboard.PersonHeight), distance)
	if !c.getWithinReach(strconv.Quote(t.name), func(float64) []movie.Point { return []movie.Point{to, to.Add(movie.Point{X: byArm})} }) {
		return
	}
	c.approach(a, to, out, nil)
	if !c.arrived(a, t) {
		return
	}
	c.withFinger(t, func() {
		if a.person != nil && math.Abs(distance) > armsLengthPush*a.person.Height {
			c.stride(distance)
		} else {
			c.moveHand(a.settledTip().Add(movie.Point{X: distance}))
		}
	})
	c.withdraw(a, out)
}

// withFinger lets the actor's fingertip meet a thing during a movement, and records that as a push.
func (c *stepContext) withFinger(t *thing, move func()) {
	finger, start := &c.world.Bodies[c.actor.finger], c.now()
	finger.Motion, finger.Only, t.mover = planar.Kinematic, t.index, c.site
	move()
	finger.Motion = planar.Absent
	c.transcript.Pushes = append(c.transcript.Pushes, truth.Hold{Agent: c.actor.index, Thing: t.index, Start: start, End: c.now()})
}

// hit swings at a thing, and gives it the step's velocity as an impulse at the moment of touch.
func (c *stepContext) hit() {
	a, t := c.actor, c.unheldThing()
	if t == nil || !c.emptyHanded(a) {
		return
	}
	if !c.getWithinReach(strconv.Quote(t.name), func(facing float64) []movie.Point {
		out := c.sideways(t, facing)
		touch := contactPoint(c.body(t), out, nil)
		return []movie.Point{touch, touch.Sub(out.Scale(standoff))}
	}) {
		return
	}
	out := c.sideways(t, a.Facing)
	speed := storyboard.Or(c.Speed, hitSpeed)
	velocity := movie.Point{X: speed}.Rotate(storyboard.Radians(storyboard.Or(c.Angle, hitAngle)))
	velocity.X *= -out.X
	to := contactPoint(c.body(t), out, nil)
	swing, length := out.Scale(-max(swingShare*math.Abs(velocity.X), leastSwingShare*speed)), strokeLength*2/3
	c.approach(a, to.Add(out.Scale(length)), out, nil)
	c.stroke(length, swing)
	if !c.arrived(a, t) {
		return
	}
	c.logEvent("hit", t, a.name)
	c.launch(t, velocity)
	c.transcript.Hits = append(c.transcript.Hits, truth.Hold{Agent: a.index, Thing: t.index, Start: c.now(), End: c.now(), Speed: speed})
}

// sideways returns the direction from a thing to the hand with which the actor, facing a way, strikes it.
func (c *stepContext) sideways(t *thing, facing float64) movie.Point {
	if out := c.actor.facing(facing).outward(c.Side); out.X != 0 {
		return out
	}
	return movie.Point{X: -c.actor.toward(c.body(t).Centre.X)}
}

// launch sends a struck thing off at a velocity, and with the step's spin.
func (c *stepContext) launch(t *thing, velocity movie.Point) {
	t.key, t.mover = nil, c.site
	c.world.Switch(t.index, planar.Dynamic, velocity, storyboard.Radians(storyboard.Or(c.Spin, 0)))
}
