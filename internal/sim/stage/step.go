package stage

import (
	"iter"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/movie"
)

// stepContext is one step being taken. An action is straight-line code that poses its agent and lets time pass with tick.
type stepContext struct {
	*simulation
	storyboard.Step
	site  storyboard.Site
	actor *agent
	tick  func()
	// fetching is set while the actor goes to take hold of a thing, and aimsAtOtherHand if the goal is carried by that.
	fetching, aimsAtOtherHand bool
}

// planned reports whether the step seeks its own stance and route. Others go straight from where the agent stands, if they can.
func (c *stepContext) planned() bool {
	a := c.actor
	if t := c.thingNamed(c.Thing); t != nil && (t.spec.Kind == storyboard.Pole || t.spec.In != "") {
		return true
	}
	namesTarget := c.Do == storyboard.Place && c.Thing != "" || c.Do == storyboard.Move && c.To != ""
	twoHanded := c.bothHands() || a.help != nil || a.otherGrip != nil
	alwaysPlanned := []storyboard.Action{
		storyboard.Hang, storyboard.Stick, storyboard.Lean, storyboard.PutIn, storyboard.TakeOut, storyboard.Pour, storyboard.Slip,
	}
	return c.hasFixtures || namesTarget || twoHanded || slices.Contains(alwaysPlanned, c.Do)
}

// run takes the steps of a track, one after another.
func (c *stepContext) run(track storyboard.Site, steps []storyboard.Step) {
	for i, step := range steps {
		if c.err != nil {
			return
		}
		next := &stepContext{simulation: c.simulation, Step: step, site: track.Step(i, step), tick: c.tick}
		c.latest = next.site
		start := c.now()
		next.perform()
		if step.Label != nil {
			c.transcript.Declared = append(c.transcript.Declared, truth.Declared{Verb: step.Label.Verb, Roles: step.Label.Roles,
				Start: start, End: c.now(), Key: start + (c.now()-start)*storyboard.Or(step.Label.Key, 1)})
		}
	}
}

func (c *stepContext) perform() {
	if c.HasAgent() {
		if c.actor = c.agentNamed(c.Agent); !c.claim(c.actor) {
			return
		}
		defer func() { c.actor.busy = false }()
		c.actor.choose(c.thingNamed(c.Thing))
	}
	map[storyboard.Action]func(){
		storyboard.Walk: c.walk, storyboard.Face: c.face, storyboard.Jump: c.jump, storyboard.Rest: c.rest,
		storyboard.Reach: c.reach, storyboard.Grasp: c.grasp, storyboard.Lift: c.lift, storyboard.Move: c.move,
		storyboard.Turn: c.turn, storyboard.Place: c.place, storyboard.Release: c.release, storyboard.Give: c.give,
		storyboard.Throw: c.throw, storyboard.Catch: c.catch, storyboard.Push: c.push, storyboard.Hit: c.hit,
		storyboard.Pose: c.pose, storyboard.Wait: c.wait, storyboard.Together: c.together,
		storyboard.Hang: c.hang, storyboard.Stick: c.stick, storyboard.Lean: c.lean, storyboard.PutIn: c.putIn, storyboard.TakeOut: c.takeOut,
		storyboard.Pour: c.pour, storyboard.Kick: c.kick, storyboard.KnockOver: c.knockOver, storyboard.Slip: c.slip,
	}[c.Do]()
}

// claim claims an agent for this step.
func (c *stepContext) claim(a *agent) bool {
	if a.busy {
		c.fail("%q is still busy with %s; an agent can be in only one track at a time", a.name, a.step.Name)
		return false
	}
	a.step, a.busy = c.site, true
	return true
}

func (c *stepContext) fail(format string, args ...any) {
	c.refuse(c.site, highlight{}, format, args...)
}

// together runs each track as a coroutine, so that all of them pose their agents before each tick.
func (c *stepContext) together() {
	var running []func() (struct{}, bool)
	for i, steps := range c.Tracks {
		next, stop := iter.Pull(func(yield func(struct{}) bool) {
			track := &stepContext{simulation: c.simulation, tick: func() { yield(struct{}{}) }}
			track.run(c.site.Track(i), steps)
		})
		defer stop()
		running = append(running, next)
	}
	for {
		running = slices.DeleteFunc(running, func(next func() (struct{}, bool)) bool {
			_, goesOn := next()
			return !goesOn
		})
		if len(running) == 0 {
			return
		}
		c.tick()
	}
}

// longestWait is how long, in seconds, a wait for something lasts unless it says otherwise.
const longestWait = 20

func (c *stepContext) wait() {
	if c.Until == "" {
		c.pause(*c.Seconds)
		return
	}
	limit, done := storyboard.Or(c.Seconds, longestWait), c.allStill
	if t := c.thingNamed(c.Thing); c.Until == storyboard.UntilImpact {
		impacts := t.impacts
		done = func() bool { return t.impacts > impacts }
	} else if t != nil {
		done = func() bool { return c.isStill(t) }
	}
	if !c.until(limit, done) {
		c.fail(`no %s came within %v s; raise "seconds", or wait without "until"`, c.Until, limit)
	}
}

// until lets time pass until something holds, and reports whether it did so in time.
func (c *stepContext) until(seconds float64, done func() bool) bool {
	for end := c.now() + seconds; !done(); c.tick() {
		if c.err != nil || c.now() >= end {
			return false
		}
	}
	return true
}

// awaitRest lets time pass until a thing is at rest, but not for ever.
func (c *stepContext) awaitRest(t *thing) {
	c.until(settlingTimeout, func() bool { return c.isStill(t) })
}

func (c *stepContext) pause(seconds float64) {
	if seconds > 0 {
		c.animate(seconds, func(float64) {})
	}
}

func (c *stepContext) ticksIn(seconds float64) int {
	return int(max(math.Round(min(seconds, 2*storyboard.MaxSeconds)/c.dt), 1))
}

// animate lets some seconds pass, and before each tick calls pose with the share of them that will then have passed.
func (c *stepContext) animate(seconds float64, pose func(u float64)) {
	for i, n := 1, c.ticksIn(seconds); i <= n && c.err == nil; i++ {
		pose(float64(i) / float64(n))
		c.tick()
	}
}

// shift moves an agent's hand by a displacement and a turn that depend on the share of the time. Any drift adds to it.
func (c *stepContext) shift(a *agent, seconds float64, path func(u float64) planar.Pose) {
	var done planar.Pose
	c.animate(seconds, func(u float64) {
		next := path(u)
		a.Tip, a.Wrist, done = a.Tip.Add(next.Centre.Sub(done.Centre)), a.Wrist+next.Angle-done.Angle, next
	})
}

// glide takes an agent's hand straight to a point, and turns it by an angle.
func (c *stepContext) glide(a *agent, to movie.Point, turn, seconds float64) {
	way := to.Sub(a.settledTip())
	c.shift(a, seconds, func(u float64) planar.Pose {
		return planar.Pose{Centre: way.Scale(puppet.Ease(u)), Angle: turn * puppet.Ease(u)}
	})
}

// moveSeconds returns the seconds that an unhurried hand takes over a distance. It never accelerates by more than
// a third of gravity, so that what stands on a carried thing stays there.
func moveSeconds(distance float64) float64 {
	const leastSeconds, secondsForOneMetre = 0.2, 1.25
	return leastSeconds + secondsForOneMetre*math.Sqrt(math.Abs(distance))
}

// radiansPerMetre is the turn of the wrist that takes as long as moving the hand by a metre.
const radiansPerMetre = 5

// seconds returns the step's own duration, or else the usual one.
func (c *stepContext) seconds(usual float64) float64 { return storyboard.Or(c.Seconds, usual) }

func (s *simulation) withinReach(a *agent, p movie.Point) bool {
	pose := a.Pose
	pose.Tip = p
	return a.figure.Shortfall(pose) <= reachTolerance
}

// canReach reports whether an agent can put its hand at a point from where it stands, and fails the step if not.
func (c *stepContext) canReach(a *agent, p movie.Point, what string) bool {
	pose := a.Pose
	pose.Tip = p
	if short := a.figure.Shortfall(pose); short > reachTolerance {
		c.refuse(c.site, highlight{spot: &p}, "%s is out of reach for %q by %.2f m; %s", what, a.name, short, a.remedy(p))
	}
	if p.Y < -reachTolerance {
		c.refuse(c.site, highlight{spot: &p}, "%s is below the floor; keep it higher", what)
	}
	return c.err == nil
}

// heldGrip returns what the actor holds, and fails the step if that is nothing.
func (c *stepContext) heldGrip() *grip {
	switch a := c.actor; {
	case a.grip == nil && a.lastRelease != "":
		c.fail(`%q holds nothing, having let go of %s; grasp it again, or give a step that puts it somewhere "keep": true`, a.name, a.lastRelease)
	case a.grip == nil:
		c.fail(`%q holds nothing; grasp or lift a thing first`, a.name)
	}
	return c.actor.grip
}

// emptyHanded reports whether an agent's hand is free, and fails the step if not.
func (c *stepContext) emptyHanded(a *agent) bool {
	if a.grip != nil {
		c.fail("%q still holds %q; place or release that first", a.name, a.grip.thing.name)
	}
	return c.err == nil
}

// movableThing returns the step's thing if it can be moved, and otherwise fails the step.
func (c *stepContext) movableThing() *thing {
	t := c.thingNamed(c.Thing)
	switch {
	case t.spec.IsBuilt():
		c.fail(`%q is part of the room and never moves; name a loose thing`, t.name)
	case t.fixed:
		c.fail(`%q is fixed; give it "fixed": false`, t.name)
	case t.posedBy != "":
		c.fail("%q is still being moved by %s", t.name, t.posedBy)
	default:
		return t
	}
	return nil
}

// unheldThing is movableThing for a thing that nobody may be holding.
func (c *stepContext) unheldThing() *thing {
	t := c.movableThing()
	if holders := c.holders(t); len(holders) > 0 {
		c.fail("%q is held by %q; place or release it first", t.name, holders[0].name)
		return nil
	}
	return t
}

// unstuck reports whether a thing is free to be pushed, and fails the step if not.
func (c *stepContext) unstuck(t *thing) bool {
	if t.bond != nil {
		c.fail("%q is stuck fast; lift it off first", t.name)
	}
	return c.err == nil
}

// locate returns the x of the thing or agent with a name.
func (c *stepContext) locate(name string) float64 {
	if t := c.thingNamed(name); t != nil {
		return middle(c.bounds(t))
	}
	return c.agentNamed(name).position()
}

func (a *agent) position() float64 {
	if a.person != nil {
		return a.X
	}
	return a.Tip.X
}

// toward returns 1 if x lies to the agent's right and -1 if to its left. In its very place, x lies ahead.
func (a *agent) toward(x float64) float64 {
	if x == a.position() {
		return a.Facing
	}
	return math.Copysign(1, x-a.position())
}
