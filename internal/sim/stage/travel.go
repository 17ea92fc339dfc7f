package stage

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// journey is a walk with a load, which stays at one height all the way.
type journey struct {
	to puppet.Pose
	// ahead is how far before the person the hand is after any turn.
	ahead float64
	// setOut takes the hand to where it carries the load, and arrive takes it on from there after the walk.
	setOut, arrive []waypoint
}

// journey plans how the actor gets into a stance with what it holds, and then, unless goal is nil, gets its hand to that.
func (r *router) journey(to puppet.Pose, goal *waypoint) (journey, bool) {
	a, j := r.actor, journey{to: to}
	if a.person == nil || to.X == a.X && to.Facing == a.Facing {
		if goal != nil {
			j.arrive = r.route(a.Pose, a.waypoint(), *goal)
		}
		return j, goal == nil || j.arrive != nil
	}
	h, angles := a.person.Height, []float64{a.Wrist}
	if goal != nil && goal.Angle != a.Wrist {
		angles = append(angles, goal.Angle)
	}
	if _, ratio := r.axis(a.grip.thing); ratio >= slenderness && len(r.load(a.grip)) == 1 { // level, it passes under a shelf
		angles = append(angles, r.aligned(a.grip.thing, 0)-a.grip.twist)
	}
	for _, angle := range angles {
		j.ahead = r.carryingDistance(to.Facing, angle)
		for _, level := range carryLevels(a.Tip.Y, h) {
			start := waypoint{Centre: movie.Point{X: a.X + a.Facing*r.carryingDistance(a.Facing, angle), Y: level}, Angle: angle}
			end := waypoint{Centre: movie.Point{X: to.X + to.Facing*j.ahead, Y: level}, Angle: angle}
			if !r.reaches(to, end) || !r.laneFree(to, start, end) {
				continue
			}
			if goal != nil {
				if j.arrive = r.route(to, end, *goal); j.arrive == nil {
					continue
				}
			}
			if j.setOut = r.route(a.Pose, a.waypoint(), start); j.setOut != nil {
				return j, true
			}
		}
	}
	return j, false
}

// carryingDistance returns how far ahead a person who faces a way holds the cargo, at an angle, to keep it off the body.
func (r *router) carryingDistance(facing, angle float64) float64 {
	h, box := r.actor.person.Height, movie.Bounds(waypoint{Angle: angle}.Place(r.cargo))
	behind, least := max(-facing*box.Min.X, -facing*box.Max.X), (nearestCarry+farthestCarry)/2*h
	if r.fetching || r.actor.help != nil {
		least = nearestCarry * h
	}
	return min(max(least, behind+nearestWork*h), (farthestCarry+nearestWork)*h)
}

// carryLevels returns the heights at which a person may carry a thing, the nearest to the present one first.
// A thing that is held high is brought down.
func carryLevels(now, height float64) (levels []float64) {
	const highestAtEase = 0.66
	now = min(max(now, lowestCarry*height), highestAtEase*height)
	for level := lowestCarry; level <= highestCarry; level += stanceStep {
		levels = append(levels, level*height)
	}
	slices.SortStableFunc(levels, func(a, b float64) int { return cmp.Compare(math.Abs(a-now), math.Abs(b-now)) })
	return slices.Insert(levels, 0, now)
}

// turnsFirst reports whether a person who must turn round for a stance does so before the walk, which is then forward.
func (a *agent) turnsFirst(to puppet.Pose) bool { return to.Facing*(to.X-a.X) >= 0 }

// laneFree reports whether the load is clear all through a walk and any turn.
func (r *router) laneFree(to puppet.Pose, start, end waypoint) bool {
	a, low, high := r.actor, min(start.Centre.X, end.Centre.X), max(start.Centre.X, end.Centre.X)
	if to.Facing != a.Facing {
		turning, ahead := to, max(math.Abs(start.Centre.X-a.X), math.Abs(end.Centre.X-to.X))
		if a.turnsFirst(to) {
			turning.X, turning.Feet = a.X, a.Feet
		}
		if math.Abs(start.Centre.Y-a.person.Upright(turning).Y) < tightestFold*a.person.Height {
			return false
		}
		widest := a.person.Stretched(turning, start.Centre.Y).X
		low, high = min(low, widest, turning.X-ahead), max(high, widest, turning.X+ahead)
	}
	return r.everywhere(shifted(start, movie.Point{X: low - start.Centre.X}), shifted(start, movie.Point{X: high - start.Centre.X}),
		func(at waypoint) bool { return r.isClear(at, clearance, walking) })
}

// travel carries out a journey, up to where the person stands at its end.
func (c *stepContext) travel(j journey) {
	a := c.actor
	c.follow(j.setOut...)
	if a.person != nil {
		if a.turnsFirst(j.to) {
			c.turnWithLoad(j)
		}
		if math.Abs(j.to.X-a.X) > roundoff {
			c.stride(j.to.X - a.X)
		}
		c.turnWithLoad(j)
	}
}

// turnWithLoad turns a person round with the load at one height. The arm is straight at the moment of turning, as in turnRound.
func (c *stepContext) turnWithLoad(j journey) {
	a, facing := c.actor, j.to.Facing
	if a.Facing == facing {
		return
	}
	turned, end := a.Pose, movie.Point{X: a.X + facing*j.ahead, Y: a.Tip.Y}
	turned.Facing = facing
	for i, to := range []movie.Point{a.person.Stretched(turned, end.Y), end} {
		way := to.Sub(a.settledTip())
		seconds := moveSeconds(way.Len())
		if c.Do == storyboard.Face {
			seconds = c.seconds(2*seconds) / 2
		}
		c.shift(a, seconds, func(u float64) planar.Pose {
			a.Straight = puppet.Ease(math.Abs(float64(i) - u))
			return planar.Pose{Centre: way.Scale(puppet.Ease(u))}
		})
		a.Facing = facing
	}
}

// goTo takes the actor into the first of some stances that it can get to, with whatever it holds.
func (c *stepContext) goTo(stances []puppet.Pose, where string) {
	a := c.actor
	c.improvised = true
	first := stances[0]
	if isThere := first.X == a.X && first.Facing == a.Facing; a.person == nil || isThere && !c.fetching {
		return
	}
	if a.grip == nil {
		c.goEmptyHanded(first)
		return
	}
	c.pickUp()
	r := c.newRouter()
	if j, ok := r.firstJourney(stances, nil); ok {
		c.travel(j)
	} else {
		r.failBlocked(where)
	}
}

func (c *stepContext) goEmptyHanded(to puppet.Pose) {
	a := c.actor
	if math.Abs(to.X-a.X) > shortWalk*a.person.Height {
		c.turnRound(a.toward(to.X), turnSeconds)
	}
	if math.Abs(to.X-a.X) > roundoff {
		c.follow(waypoint{Centre: a.person.Standing(a.X, a.Facing).Tip, Angle: a.Wrist})
		c.stride(to.X - a.X)
	}
	c.turnRound(to.Facing, turnSeconds)
}

// comeWithinReach walks the actor to where it can put its hand on each of some points, which may depend on the way it faces.
func (c *stepContext) comeWithinReach(what string, points func(facing float64) []movie.Point) {
	a := c.actor
	first := points(a.toward(points(a.Facing)[0].X))
	stances := c.stances(first[0], movie.Box{Min: first[0], Max: first[0]}, func(body puppet.Pose) bool {
		return !slices.ContainsFunc(points(body.Facing), func(p movie.Point) bool {
			body.Tip = p
			return !c.canAdopt(a, body) || a.person != nil && c.wallBetween(body.X, p.X-body.Facing*clearance) != nil
		})
	})
	if len(stances) == 0 {
		c.failUnreachable(what, first[0])
		return
	}
	c.goTo(stances, "to "+what)
}

// bring takes the held thing to a pose, walking if need be. The stance must also suit any poses that are to follow.
func (c *stepContext) bring(goal planar.Pose, where string, later ...planar.Pose) {
	a, g := c.actor, c.actor.grip
	c.improvised = true
	if c.pickUp(); c.err != nil {
		return
	}
	r := c.newRouter()
	entry := r.exit(g.waypointFor(goal))
	if entry == nil {
		r.failBlocked(where)
		return
	}
	slices.Reverse(entry)
	needed := slices.Clone(entry)
	for _, pose := range later {
		needed = append(needed, g.waypointFor(pose))
	}
	taken := movie.Bounds(nil)
	for _, at := range needed {
		taken = taken.Union(movie.Bounds(at.Place(r.cargo)))
	}
	stances := c.stances(g.tipFor(goal), taken, func(body puppet.Pose) bool {
		fixedToBody := c.aimsAtOtherHand && body.X != a.X
		return !fixedToBody && !slices.ContainsFunc(needed, func(at waypoint) bool { return !r.reaches(body, at) })
	})
	if len(stances) == 0 {
		highest := slices.MaxFunc(needed, func(p, q waypoint) int { return cmp.Compare(p.Centre.Y, q.Centre.Y) })
		c.failUnreachable("the place for "+strconv.Quote(g.thing.name), highest.Centre)
		return
	}
	clear(r.blocked)
	j, ok := r.firstJourney(stances, &entry[0])
	if !ok && a.person != nil && stances[0].Facing != a.Facing { // no one height suits both the turn and the walk
		var turned []puppet.Pose
		for i := range maxStances {
			turned = append(turned, a.standingAt(a.X-a.Facing*float64(i)*nearestWork*a.person.Height, -a.Facing))
		}
		if turn, can := c.newRouter().firstJourney(turned, nil); can {
			c.travel(turn)
			j, ok = r.firstJourney(stances, &entry[0])
		}
	}
	if !ok {
		r.failBlocked(where)
		return
	}
	c.travel(j)
	c.followIn(c.Seconds, slices.Concat(j.arrive, entry[1:]))
}

// firstJourney plans the journey to the first of some stances for which there is one.
func (r *router) firstJourney(stances []puppet.Pose, goal *waypoint) (journey, bool) {
	for _, stance := range stances[:min(len(stances), maxStances)] {
		if j, ok := r.journey(stance, goal); ok {
			return j, true
		}
	}
	return journey{}, false
}
