package stage

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// Lengths in shares of a person's height.
const (
	// A person stops this far before what it walks to.
	beforeThing, beforeFurniture, beforeAgent = 0.24, 0.08, 0.62
	// farthestMiddle keeps the middle of wide furniture within reach.
	farthestMiddle = 0.42
	// For a walk longer than shortWalk, a low hand is first raised to carryLevel.
	shortWalk, carryLevel = 0.3, 0.45
)

const (
	turnSeconds = 0.9
	jumpHeight  = 0.3
	// jumpCrouch is how deep a person crouches before and after a jump, and crouchSeconds how long that takes.
	jumpCrouch, crouchSeconds = 0.35, 0.35
)

// hasLegs reports whether the actor is a person, and fails the step if not.
func (c *stepContext) hasLegs() bool {
	if c.actor.person == nil {
		c.fail(`%q is a hand and has no legs; make it a "person", or use move, hit or release`, c.actor.name)
	}
	return c.err == nil
}

func (c *stepContext) walk() {
	if !c.hasLegs() {
		return
	}
	a := c.actor
	x := storyboard.Or(c.X, a.X+storyboard.Or(c.DX, 0))
	if c.To != "" {
		x = c.locate(c.To)
	}
	isGoal := func(wall *thing) bool { // or bears the goal
		goal := c.thingNamed(c.To)
		return goal != nil && (goal == wall || goal.spec.On == wall.name)
	}
	if wall := c.wallBetween(a.X, x); wall != nil && !isGoal(wall) {
		c.refuse(c.site, highlight{spot: &movie.Point{X: middle(c.bounds(wall)), Y: a.person.Height / 2}},
			`%q would walk through %q, which is at x = %.2f; stop short of it, or move it`, a.name, wall.name, middle(c.bounds(wall)))
		return
	}
	mustCarry := func() bool { return a.grip != nil && !c.draggable(a.grip.thing, x-a.X) }
	if c.planned() && (c.To != "" || mustCarry()) {
		c.walkPlanned(x)
		return
	}
	if a.grip == nil && !c.Backward {
		c.turnRound(a.toward(x), turnSeconds)
	}
	if c.To != "" {
		x -= a.Facing * c.standOff(a.person.Height)
	}
	if math.Abs(x-a.X) < planar.Touching {
		return
	}
	if a.grip == nil || c.To != "" || !c.draggable(a.grip.thing, x-a.X) {
		c.straighten(x - a.X)
	}
	c.stride(x - a.X)
}

// walkPlanned walks to x, or to what is there, by a route that keeps any load clear.
func (c *stepContext) walkPlanned(x float64) {
	a, h, facing := c.actor, c.actor.person.Height, c.actor.toward(x)
	if c.Backward || a.otherGrip != nil {
		facing = a.Facing
	}
	if c.To == "" {
		c.goTo([]puppet.Pose{a.standingAt(x, facing)}, fmt.Sprintf("to x = %.2f", x))
		return
	}
	var stances []puppet.Pose
	for i := range maxStances {
		stances = append(stances, a.standingAt(x-facing*(c.standOff(h)+2*stanceStep*h*float64(i)), facing))
	}
	c.goTo(stances, "to "+strconv.Quote(c.To))
}

// failToTurn fails a step in which a person would have to turn round with a thing in each hand.
func (c *stepContext) failToTurn() {
	c.fail("%q cannot turn round with a thing in each hand; place or release one first", c.actor.name)
}

// draggable reports whether a thing rests on something, and would still lie on that some distance along.
func (s *simulation) draggable(t *thing, distance float64) bool {
	x := s.body(t).Centre.X + distance
	return slices.ContainsFunc(s.things, func(base *thing) bool {
		span := s.bounds(base)
		return base != t && span.Min.X < x && x < span.Max.X && planar.RestsOn(s.body(t).Outline(), s.body(base).Outline())
	})
}

// straighten raises the hand before a walk, so that the person does not stoop and what it holds clears all in the way.
func (c *stepContext) straighten(distance float64) {
	a, rise := c.actor, 0.0
	if math.Abs(distance) > shortWalk*a.person.Height {
		rise = max(carryLevel*a.person.Height-a.settledTip().Y, 0)
	}
	if a.grip != nil {
		rise += c.riseToCarry(movie.Point{Y: rise}, distance)
	}
	if rise > planar.Touching {
		c.glide(a, a.settledTip().Add(movie.Point{Y: rise}), 0, moveSeconds(rise))
	}
}

// standOff returns how far from the middle of the walk's goal a person stops.
func (c *stepContext) standOff(height float64) float64 {
	t := c.thingNamed(c.To)
	if t == nil {
		return beforeAgent * height
	}
	box := c.bounds(t)
	half := (box.Max.X - box.Min.X) / 2
	switch {
	case t.spec.Kind == storyboard.Ceiling:
		return 0
	case t.spec.IsBuilt():
		return half + easyWork*height
	case t.fixed:
		return min(max(half+beforeFurniture*height, beforeThing*height), farthestMiddle*height)
	}
	return half + beforeThing*height
}

// stride walks a distance, and takes the hands along.
func (c *stepContext) stride(distance float64) {
	a := c.actor
	gait, start := a.person.Walk(a.Pose, distance), a.X
	seconds := gait.Seconds()
	if c.Do == storyboard.Walk || c.Do == storyboard.Push && c.world.Bodies[a.finger].Motion != planar.Absent {
		seconds = c.seconds(seconds) // a walk to where some other step is done keeps its own pace
	}
	c.shift(a, seconds, func(u float64) planar.Pose {
		last := a.X
		gait.Apply(&a.Pose, u)
		a.Other.X += a.X - last
		return planar.Pose{Centre: movie.Point{X: a.X - start}}
	})
}

func (c *stepContext) face() {
	facing := 1.0
	if c.To != "" {
		facing = c.actor.toward(c.locate(c.To))
	} else if c.Side == storyboard.Left {
		facing = -1
	}
	a := c.actor
	if a.person == nil {
		a.Facing = facing
		c.glide(a, a.settledTip(), a.turnToward(movie.Point{X: facing}), c.seconds(turnSeconds))
		return
	}
	switch {
	case facing == a.Facing: // there is nothing to do
	case a.otherGrip != nil:
		c.failToTurn()
	case a.grip != nil && c.planned():
		c.goTo([]puppet.Pose{a.standingAt(a.X, facing)}, "round")
	default:
		c.turnRound(facing, c.seconds(turnSeconds))
	}
}

// turnRound reverses a person by way of the straight pose, which has no front, so that no segment jumps.
func (c *stepContext) turnRound(facing, seconds float64) {
	a := c.actor
	if a.Facing == facing {
		return
	}
	from, lowest := a.person.Standing(a.X, a.Facing).Tip, c.turningLevel()
	from.Y = max(from.Y, lowest)
	if way := from.Sub(a.settledTip()).Len(); way > planar.Touching {
		c.glide(a, from, 0, moveSeconds(way))
	}
	for _, straight := range []float64{1, 0} {
		to := a.person.Stretched(a.Pose, lowest)
		if straight == 0 {
			a.Facing, to = facing, movie.Point{X: 2*a.X - from.X, Y: from.Y}
		}
		way := to.Sub(a.settledTip())
		c.shift(a, seconds/2, func(u float64) planar.Pose {
			a.Straight = puppet.Ease(1 - math.Abs(straight-u))
			return planar.Pose{Centre: way.Scale(puppet.Ease(u))}
		})
	}
}

// turningLevel returns how high the hand must stay in a turn for what it holds to clear all about the person, or 0 if it may hang.
func (c *stepContext) turningLevel() float64 {
	a := c.actor
	if a.grip == nil {
		return 0
	}
	hanging, own := a.person.Stretched(a.Pose, 0), c.bounds(a.grip.thing)
	shift := hanging.Sub(a.settledTip())
	rise := func(sweep float64) float64 {
		lane := movie.Box{Min: own.Min.Add(shift).Sub(movie.Point{X: sweep}), Max: own.Max.Add(shift).Add(movie.Point{X: sweep})}
		return c.clearingHeight(a.grip.thing, lane, lane.Min.Y, headroom/2) - lane.Min.Y
	}
	if rise(math.Abs(a.person.Standing(a.X, a.Facing).Tip.X-a.X)) == 0 {
		return 0
	}
	return hanging.Y + rise(a.person.ArmLength()) // a raised arm swings wider
}

// jump crouches, springs, flies on a parabola and lands.
func (c *stepContext) jump() {
	if !c.hasLegs() {
		return
	}
	a, start := c.actor, c.actor.Pose
	if a.otherGrip != nil {
		c.fail("%q cannot jump with a thing in each hand; place or release one first", a.name)
	}
	height, distance := storyboard.Or(c.DY, jumpHeight), storyboard.Or(c.DX, 0)
	speed, depth := math.Sqrt(2*planar.Gravity*height), a.person.Sink(jumpCrouch)
	bend := func(seconds float64, crouch func(u float64) float64) {
		c.shift(a, seconds, func(u float64) planar.Pose {
			a.Crouch = start.Crouch + (1-start.Crouch)*jumpCrouch*crouch(u)
			return planar.Pose{Centre: movie.Point{Y: -depth * (1 - start.Crouch) * (crouch(u) - crouch(0))}}
		})
	}
	bend(crouchSeconds, puppet.Ease)
	bend(2*depth/speed, func(u float64) float64 { return 1 - u*u })
	c.shift(a, 2*speed/planar.Gravity, func(u float64) planar.Pose {
		flown := movie.Point{X: distance * u, Y: 4 * height * u * (1 - u)}
		a.X, a.Air, a.Feet = start.X+flown.X, flown.Y, [2]movie.Point{start.Feet[0].Add(flown), start.Feet[1].Add(flown)}
		return planar.Pose{Centre: flown}
	})
	bend(2*depth/speed, func(u float64) float64 { return u * (2 - u) })
	bend(crouchSeconds, func(u float64) float64 { return 1 - puppet.Ease(u) })
}

// rest takes a person's hand back to its side, or a hand back to where it began.
func (c *stepContext) rest() {
	a, to := c.actor, c.actor.home.Tip
	if a.person != nil {
		to = a.person.Standing(a.X, a.Facing).Tip
	}
	if a.grip != nil && c.planned() {
		c.pickUp()
		c.followIn(c.Seconds, c.newRouter().route(a.Pose, a.waypoint(), waypoint{Centre: to, Angle: a.Wrist}))
		return
	}
	c.glide(a, to, 0, c.seconds(moveSeconds(to.Sub(a.Tip).Len())))
}
