package stage

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// place carries the held thing up, across and down onto its goal, and lets go.
func (c *stepContext) place() {
	g := c.inHand("")
	if g == nil {
		return
	}
	base, angle := c.destination(g)
	if base == g.thing {
		c.fail("%q cannot be placed on itself", base.name)
		return
	}
	goal, plain := c.plainSpot(g, base, angle)
	if !plain {
		c.placeFreely(base, angle)
		return
	}
	from := g.poseFor(c.actor.Pose)
	way, turn := g.tipFor(goal).Sub(c.actor.settledTip()), goal.Angle-from.Angle
	rise := c.rise(g.thing, from, goal)
	fall := rise - way.Y

	// Each leg begins shortly before the last one ends.
	const overlap = 0.15
	leg := func(distance float64) float64 {
		if distance < planar.Touching {
			return overlap
		}
		return moveSeconds(distance)
	}
	up, across, down := leg(rise), leg(math.Abs(way.X)+math.Abs(turn)/radiansPerMetre), leg(fall)
	total := up + across + down - 2*overlap
	c.shift(c.actor, c.seconds(total), func(u float64) planar.Pose {
		t := u * total
		crossed := puppet.Ease((t - up + overlap) / across)
		return planar.Pose{Centre: movie.Point{X: way.X * crossed, Y: rise*puppet.Ease(t/up) - fall*puppet.Ease((t-total+down)/down)}, Angle: turn * crossed}
	})
	if c.err == nil && !c.Keep {
		c.open(c.actor)
		c.actor.placed = g.thing
	}
}

// destination returns what the held thing is to rest on, and at which angle.
func (c *stepContext) destination(g *grip) (base *thing, angle float64) {
	b, base := c.body(g.thing), c.things[0]
	if c.On != "" {
		base = c.thingNamed(c.On)
	} else if c.X == nil {
		base = c.beneath(g.thing)
	}
	if c.Angle != nil {
		return base, b.Angle + math.Remainder(storyboard.Radians(*c.Angle)-b.Angle, 2*math.Pi)
	}
	if g.thing.spec.Kind == storyboard.Plank && c.planned() { // taken from a wall, it is not stood on its edge
		return base, c.aligned(g.thing, 0)
	}
	return base, b.Shape.Level(b.Angle)
}

// plainSpot returns the pose in which the held thing is to rest, and whether the actor can simply put it there from above.
func (c *stepContext) plainSpot(g *grip, base *thing, angle float64) (planar.Pose, bool) {
	b, x := *c.body(g.thing), middle(c.bounds(g.thing))
	if b.Angle = angle; c.On != "" && !base.isFloor() {
		x = middle(c.bounds(base))
	}
	pose, err := c.restingPose(b, storyboard.Or(c.X, x), base)
	taken := slices.ContainsFunc(c.obstacles(g.thing), func(other *thing) bool {
		ours, theirs := b.Shape.Outline(pose), c.body(other).Outline()
		return planar.Overlap(ours, theirs) || planar.Encloses(theirs, ours)
	})
	if err != nil || taken || !c.withinReach(c.actor, g.tipFor(pose)) {
		return pose, false
	}
	return pose, len(c.holders(g.thing)) > 1 || !c.planned() && c.openAbove(g, pose)
}

// openAbove reports whether the held thing can come straight down to a pose, from the height at which it crosses over to it.
// The top of that way is left out, since the thing cuts the corner there.
func (c *stepContext) openAbove(g *grip, goal planar.Pose) bool {
	a, r, end := c.actor, c.newRouter(), g.waypointFor(goal)
	fall := a.settledTip().Y + c.rise(g.thing, g.poseFor(a.Pose), goal) - end.Centre.Y - headroom/2
	r.cargo = r.outlineAboutHand(g.thing)
	r.obstacles = slices.DeleteFunc(r.obstacles, func(o obstacle) bool { return !o.fixed }) // what is loose may give way
	return fall <= 0 || r.everywhere(end, shifted(end, up.Scale(fall)), func(at waypoint) bool {
		return r.isClear(at, planar.Skin/10, a.X) && c.withinReach(a, at.Centre)
	})
}

// beneath returns the first thing that lies under the centre of a carried one and would stop it on its way down, or the floor.
func (s *simulation) beneath(carried *thing) *thing {
	b, first, least := s.body(carried), s.things[0], s.bounds(carried).Min.Y-snapDistance
	for _, other := range s.obstacles(carried) {
		descent, meets := planar.Descent(b.Outline(), s.body(other).Outline())
		span := s.bounds(other)
		underCentre := span.Min.X < b.Centre.X && b.Centre.X < span.Max.X
		if meets && underCentre && descent > -snapDistance && descent < least {
			first, least = other, descent
		}
	}
	return first
}

// obstacles returns the floor and all things but one and what rides on it.
func (s *simulation) obstacles(carried *thing) []*thing {
	riding, settingUp := map[*thing]bool{carried: true}, s.frames == nil
	for stack := []*thing{carried}; len(stack) > 0 && !settingUp; stack = stack[1:] {
		for _, t := range s.things {
			if !t.fixed && t.bond == nil && !riding[t] && planar.RestsOn(s.body(t).Outline(), s.body(stack[0]).Outline()) {
				riding[t], stack = true, append(stack, t)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(s.things), func(t *thing) bool { return riding[t] })
}

// rise returns how far a thing must go up to pass over all that lies between two poses.
func (s *simulation) rise(t *thing, from, to planar.Pose) float64 {
	shape := s.body(t).Shape
	start, end := movie.Bounds(shape.Outline(from)), movie.Bounds(shape.Outline(to))
	if to.Centre.Y <= from.Centre.Y && math.Abs(to.Centre.X-from.Centre.X)+math.Abs(to.Angle-from.Angle) < planar.Touching {
		return 0
	}
	swing := min(math.Abs(to.Angle-from.Angle), 1) * start.Max.Sub(start.Min).Len() // how far a turn about the hand can lower it
	return s.clearingHeight(t, start.Union(end), max(start.Min.Y, end.Min.Y+headroom+swing), headroom+swing) - start.Min.Y
}

// clearingHeight returns the lowest height, from bottom up, at which a thing can cross a lane with some room beneath it.
func (s *simulation) clearingHeight(t *thing, lane movie.Box, bottom, room float64) float64 {
	own, obstacles := s.bounds(t), s.obstacles(t)
	for again := true; again; {
		again = false
		lane.Min.Y, lane.Max.Y = bottom-room, bottom+own.Max.Y-own.Min.Y
		for _, other := range obstacles {
			if box := s.bounds(other); box.Near(lane, 0) && box.Max.Y+room > bottom {
				bottom, again = box.Max.Y+room, true
			}
		}
	}
	return bottom
}

// riseToCarry returns how far the actor must raise what it holds, once displaced by shift, to take it sideways over a distance.
func (c *stepContext) riseToCarry(shift movie.Point, distance float64) float64 {
	t := c.actor.grip.thing
	lane := c.bounds(t)
	lane.Min, lane.Max = lane.Min.Add(shift), lane.Max.Add(shift)
	lane.Min.X, lane.Max.X = lane.Min.X+min(distance, 0), lane.Max.X+max(distance, 0)
	return c.clearingHeight(t, lane, lane.Min.Y, headroom/2) - lane.Min.Y
}
