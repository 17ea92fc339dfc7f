package stage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/movie"
)

// bond keeps a thing stuck to a fixed one, until a hand, a blow or key poses move it.
type bond struct {
	pose planar.Pose
	// face is the direction from the thing to what it is stuck on.
	face   movie.Point
	record int // its index among the transcript's bonds
}

// stickOn bonds a thing, where it now is, to a goal.
func (s *simulation) stickOn(t, goal *thing) {
	b := s.body(t)
	t.bond = &bond{pose: b.Pose, face: up, record: len(s.transcript.Bonds)}
	if !goal.isOverhead() {
		t.bond.face = movie.Point{X: math.Copysign(1, middle(s.bounds(goal))-b.Centre.X)}
	}
	s.transcript.Bonds = append(s.transcript.Bonds, truth.Bond{Thing: t.index, To: goal.index, Start: s.now(), End: math.Inf(1)})
}

// checkBond ends the bond of a thing that has been moved.
func (s *simulation) checkBond(t *thing) {
	if t.bond != nil && s.body(t).Centre.Sub(t.bond.pose.Centre).Len()+math.Abs(s.body(t).Angle-t.bond.pose.Angle) > planar.Skin/2 {
		s.transcript.Bonds[t.bond.record].End, t.bond = s.now(), nil
	}
}

// placing is how a step puts the held thing somewhere.
type placing struct {
	goal *thing
	// where says so in a message.
	where string
	// side is where the thing is best taken, if it must be fetched.
	side storyboard.Direction
	pose func(t *thing) (planar.Pose, *misfit)
	// arrived, unless nil, is called before the hand lets go.
	arrived func(t *thing)
}

// put fetches the thing if need be, brings it to its pose, and lets go unless the step keeps hold.
func (c *stepContext) put(p placing) {
	a, g := c.actor, c.inHand(p.side)
	if g == nil || !c.isAlone(g) {
		return
	}
	if slices.Contains(c.load(g), p.goal) {
		c.fail(`%q is what %q has in hand, or goes with it; name the "thing" that is to go there`, p.goal.name, a.name)
		return
	}
	if c.aimsAtOtherHand = slices.Contains(c.load(a.otherGrip), p.goal); c.aimsAtOtherHand {
		c.holdOut(p.goal)
	}
	pose, m := p.pose(g.thing)
	if m != nil {
		c.refuse(c.site, m.highlight, "%s", m.reason)
		return
	}
	if c.bring(pose, p.where); c.err != nil || c.Keep {
		return
	}
	if p.arrived != nil {
		p.arrived(g.thing)
	}
	c.open(a)
	a.placed = g.thing
}

// holdOut has the other hand bring what it holds to where the acting hand can get at it from above.
func (c *stepContext) holdOut(goal *thing) {
	a := c.actor
	c.pickUp()
	above := shifted(a.waypoint(), up.Scale(max(c.bounds(goal).Max.Y+standoff-c.bounds(a.grip.thing).Min.Y, 0)))
	c.follow(c.newRouter().route(a.Pose, a.waypoint(), above)...)
	a.swap()
	r, offset := c.newRouter(), a.Tip.Sub(movie.Point{X: middle(c.bounds(goal)), Y: c.bounds(goal).Max.Y})
	for _, level := range carryLevels(0, a.person.Height) {
		to := waypoint{Centre: movie.Point{X: a.X + a.Facing*easyWork*a.person.Height, Y: level}.Add(offset), Angle: a.Wrist}
		if waypoints := r.route(a.Pose, a.waypoint(), to); waypoints != nil {
			c.follow(waypoints...)
			break
		}
	}
	a.swap()
	c.until(settlingTimeout, c.allStill)
}

// isAlone reports whether the actor is the only one who holds a thing, and fails the step if not.
func (c *stepContext) isAlone(g *grip) bool {
	if len(c.holders(g.thing)) > 1 {
		c.fail("%q is also held by another agent, who must release it first", g.thing.name)
	}
	return c.err == nil
}

// sideOf returns the side of a thing on which the actor is.
func (c *stepContext) sideOf(t *thing) storyboard.Direction {
	return storyboard.Toward(c.actor.position() - middle(c.bounds(t)))
}

func (c *stepContext) hang() {
	hook := c.thingNamed(c.On)
	if hook.spec.Kind != storyboard.Hook {
		hook = c.vacantHook(hook)
	}
	c.put(placing{goal: hook, where: "to " + strconv.Quote(hook.name), pose: func(t *thing) (planar.Pose, *misfit) {
		if err := t.spec.Hangable(); err != nil {
			return planar.Pose{}, &misfit{reason: err.Error()}
		}
		return c.hanging(t, hook)
	}})
}

// vacantHook returns the first hook of a wall or a ceiling on which nothing hangs, or else its last.
func (s *simulation) vacantHook(host *thing) (hook *thing) {
	for _, t := range s.things {
		if t.spec.Kind != storyboard.Hook || t.spec.On != host.name {
			continue
		}
		hook = t
		if !slices.ContainsFunc(s.things, func(load *thing) bool { return s.hookOf(load, s.body(load).Pose) == hook }) {
			break
		}
	}
	return hook
}

func (c *stepContext) stick() {
	goal, side := c.thingNamed(c.On), storyboard.Direction("")
	if goal.isOverhead() && c.Y != nil || !goal.isOverhead() && c.X != nil {
		c.fail(`a place under a ceiling, a shelf or a table is given by "x", and one on a wall by "y"`)
		return
	}
	if t := c.thingNamed(c.Thing); t != nil && !goal.isOverhead() {
		if outerSide := storyboard.Toward(middle(c.bounds(t)) - middle(c.bounds(goal))); c.sideOf(t) != outerSide {
			side = storyboard.Top // the near side is the one that will go against the goal
		}
	}
	c.put(placing{goal: goal, where: "to " + strconv.Quote(goal.name), side: side,
		pose: func(t *thing) (planar.Pose, *misfit) { return c.sticking(t, goal, c.sideOf(goal), c.X, c.Y) },
		arrived: func(t *thing) {
			c.logEvent("stick", t, goal.name)
			c.stickOn(t, goal)
		}})
}

func (c *stepContext) lean() {
	goal, base := c.thingNamed(c.Against), c.thingNamed(cmp.Or(c.On, movie.GroundName))
	c.put(placing{goal: goal, where: "to " + strconv.Quote(goal.name), pose: func(t *thing) (planar.Pose, *misfit) {
		pose, m := c.leaning(t, goal, base, c.sideOf(goal))
		if m != nil && goal.spec.Kind != storyboard.Wall {
			if pose, other := c.leaning(t, goal, base, storyboard.Toward(-c.sideOf(goal).Sign())); other == nil {
				return pose, nil
			}
		}
		return pose, m
	}})
}

func (c *stepContext) putIn() {
	container := c.thingNamed(c.In)
	c.put(placing{goal: container, where: "into " + strconv.Quote(c.In), side: storyboard.Top,
		pose: func(t *thing) (planar.Pose, *misfit) { return c.inside(t, container) }})
}

func (c *stepContext) takeOut() {
	t := c.thingNamed(c.Thing)
	switch container := c.containerOf(t); {
	case container == nil:
		c.refuse(c.site, highlight{spot: new(c.body(t).Centre)}, `%q is in no container; start it "in" one, or use lift`, t.name)
	case c.From != "" && !c.hollow(c.thingNamed(c.From)).Holds(c.body(t).Outline()):
		c.refuse(c.site, highlight{spot: new(c.body(t).Centre)}, `%q is in %q, not %q; change "from"`, t.name, container.name, c.From)
	case c.inHand(storyboard.Top) != nil:
		c.pickUp()
		c.raise()
	}
}

// raise takes the held thing up by half the height of a lift, or as far as is clear and within reach.
func (c *stepContext) raise() {
	a, r := c.actor, c.newRouter()
	to := a.waypoint()
	for next := to; next.Centre.Y < a.Tip.Y+liftHeight/2; next.Centre.Y += probeStep {
		if !r.isClear(next, 2*clearance, a.X) || !r.reaches(a.Pose, next) {
			break
		}
		to = next
	}
	c.follow(to)
}

// moveOver brings the held thing above another, high enough for a fall from there to show.
func (c *stepContext) moveOver() {
	goal := c.thingNamed(c.To)
	c.Keep = true
	c.put(placing{goal: goal, where: "over " + strconv.Quote(goal.name), pose: func(t *thing) (planar.Pose, *misfit) {
		pose, own, span := c.body(t).Pose, c.bounds(t), c.bounds(goal)
		pose.Centre = pose.Centre.Add(movie.Point{X: middle(span) - middle(own), Y: span.Max.Y + pourHeight - own.Min.Y})
		if other := c.collider(t, pose, 0, nil); other != nil {
			return pose, c.misfit(t, pose, "over %q, %q would overlap %q; move that, or leave more room", goal.name, t.name, other.name)
		}
		return pose, nil
	}})
}

// placeFreely is place for a spot that must be found, or walked to.
func (c *stepContext) placeFreely(base *thing, angle float64) {
	c.put(placing{goal: base, where: "to " + strconv.Quote(base.name), pose: func(t *thing) (planar.Pose, *misfit) {
		b, x := *c.body(t), middle(c.bounds(t))
		b.Angle = angle
		if c.On != "" && !base.isFloor() {
			x = middle(c.bounds(base))
		} else if c.On != "" {
			x = c.openFloor(size(movie.Bounds(b.Outline())).X/2 + 2*elbowRoom)
		}
		if c.X == nil {
			if pose, ok := c.freeSpot(t, base, angle, x); ok {
				return pose, nil
			}
		}
		pose, err := c.restingPose(b, storyboard.Or(c.X, x), base)
		if err != nil {
			return pose, &misfit{reason: fmt.Sprintf("%q: %v", t.name, err)}
		}
		if other := c.collider(t, pose, 0, nil); other != nil {
			return pose, c.misfit(t, pose, `there %q would overlap %q; change "x", or place it "on" that`, t.name, other.name)
		}
		return pose, nil
	}})
}

// openFloor returns the middle of a stretch of floor with nothing on it or above it, with some room to either side and
// for the actor to stand. That is the nearest one ahead, or else behind, or else the place of what the actor holds.
func (c *stepContext) openFloor(room float64) float64 {
	a, load := c.actor, c.load(c.actor.grip)
	here, stand := middle(c.bounds(a.grip.thing)), 0.0
	if a.person != nil {
		stand = beyondLoad * a.person.Height
	}
	for _, direction := range []float64{a.Facing, -a.Facing} {
		for x := range outwards(here, math.Inf(-1), math.Inf(1)) {
			column := movie.Bounds([]movie.Segment{{A: movie.Point{X: x - direction*(room+stand)}, B: movie.Point{X: x + direction*room, Y: math.MaxFloat32}}})
			covers := func(t *thing) bool {
				return t.spec.Kind != storyboard.Ceiling && !slices.Contains(load, t) && c.bounds(t).Near(column, 0)
			}
			if a.toward(x) == direction && c.wallBetween(a.position(), x) == nil && !slices.ContainsFunc(c.things[1:], covers) {
				return x
			}
		}
	}
	return here
}
