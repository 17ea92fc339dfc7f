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

// Lengths in shares of a person's height.
const (
	// A person works at something that is from nearestWork to farthestWork ahead, and best at easyWork.
	// Past strainedWork the body bends double. Where the other hand holds something, the work is best done beyond that.
	nearestWork, easyWork, strainedWork, farthestWork, beyondLoad = 0.08, 0.3, 0.51, 0.62, 0.42
	// stanceStep parts the places at which a person might stand, and the heights at which it might carry.
	stanceStep = 0.03
	// A thing is carried between these distances ahead, and between these heights, at which the person neither stoops nor stretches.
	nearestCarry, farthestCarry, lowestCarry, highestCarry = 0.18, 0.28, 0.5, 1.12
	// tightestFold keeps a hand from the shoulder, past which the elbow would whip round.
	tightestFold = 0.11
	// footprint is the room that a person's feet take on either side.
	footprint = 0.08
)

// What a stance costs beyond its distance from the best one, in the same shares. The order is all that matters:
// to bend double is worse than to stand before the furniture, and that is worse than to go round, or to take a step.
const strainCost, clutterCost, wrongSideCost, stepCost = 2.0, 1.0, 0.5, 0.12

// maxStances bounds the stances for which a route is sought.
const maxStances = 12

func quote(name string) string { return strconv.Quote(name) }

// standing returns an agent's pose once it has gone to x and faces a way.
func (a *agent) standing(x, facing float64) puppet.Pose {
	if x == a.X && facing == a.Facing {
		return a.Pose
	}
	body := a.person.Standing(x, facing)
	body.Other, body.Engaged = a.Other.Add(movie.Point{X: x - a.X}), a.Engaged
	return body
}

// holdsPose reports whether a pose is within an agent's reach, and keeps a person's head and knees out of the walls.
func (s *stage) holdsPose(a *agent, pose puppet.Pose) bool {
	if a.person == nil {
		return true
	}
	if a.otherGrip == nil && a.help == nil {
		pose.Engaged = 0
	}
	fold := func(p puppet.Pose) float64 { return p.Tip.Sub(a.person.Upright(p)).Len() }
	cramped := fold(pose) < min(tightestFold*a.person.Height, fold(a.Pose)-berth) // a hand that is there already may get away
	return !cramped && a.figure.Shortfall(pose) == 0 && !slices.ContainsFunc(s.things, func(t *thing) bool {
		return t.spec.Kind == storyboard.Wall && planar.Overlap(a.person.Trunk(pose), s.body(t).Outline())
	})
}

// wallBetween returns a wall that stands between two places, or nil.
func (s *stage) wallBetween(from, to float64) *thing {
	for _, t := range s.things {
		if t.spec.Kind == storyboard.Wall && s.bounds(t).Min.X <= max(from, to) && s.bounds(t).Max.X >= min(from, to) {
			return t
		}
	}
	return nil
}

// stances returns the bodies, the most natural first, with which the actor can work at a point and which pass a test.
// It would rather not stand in the box that the work takes up.
func (c *cue) stances(work movie.Point, taken movie.Box, suits func(puppet.Pose) bool) []puppet.Pose {
	a := c.actor
	if a.person == nil {
		return []puppet.Pose{a.Pose}
	}
	h, best, facings := a.person.Height, easyWork, []float64{a.Facing, -a.Facing}
	if a.otherGrip != nil || a.grip != nil && c.fetching {
		best = beyondLoad
	}
	if a.otherGrip != nil { // two loads could not pass each other in a turn
		facings = facings[:1]
	}
	var bodies []puppet.Pose
	for _, facing := range facings {
		if ahead := facing * (work.X - a.X) / h; ahead >= nearestWork {
			bodies = append(bodies, a.standing(a.X, facing))
		}
		for ahead := nearestWork; ahead <= farthestWork; ahead += stanceStep {
			bodies = append(bodies, a.standing(work.X-facing*ahead*h, facing))
		}
	}
	cost := func(body puppet.Pose) float64 {
		sum := math.Abs(math.Abs(work.X-body.X)/h - best)
		if math.Abs(work.X-body.X) > strainedWork*h {
			sum += strainCost
		}
		if body.X != a.X {
			sum += stepCost
		}
		if body.Facing != a.toward(work.X) {
			sum += wrongSideCost
		}
		if body.X > taken.Min.X-nearestCarry*h && body.X < taken.Max.X+nearestCarry*h {
			sum += wrongSideCost / 2
		}
		if c.cluttered(body.X, h) {
			sum += clutterCost
		}
		return sum
	}
	bodies = slices.DeleteFunc(bodies, func(body puppet.Pose) bool { return c.wallBetween(a.X, body.X) != nil || !suits(body) })
	slices.SortStableFunc(bodies, func(p, q puppet.Pose) int { return cmp.Compare(cost(p), cost(q)) })
	return bodies
}

// cluttered reports whether a person who stood at x would be drawn across something that is not carried.
func (s *stage) cluttered(x, height float64) bool {
	room := movie.Box{Min: movie.Point{X: x - footprint*height}, Max: movie.Point{X: x + footprint*height, Y: height}}
	return slices.ContainsFunc(s.things[1:], func(t *thing) bool {
		underfoot := s.body(t).Motion != planar.Kinematic && s.bounds(t).Min.Y < footprint*height
		return (underfoot || t.fixed) && s.bounds(t).Near(room, 0)
	})
}

// failUnreachable fails the step because there is nowhere to stand for a point.
func (c *cue) failUnreachable(what string, p movie.Point) {
	a, at := c.actor, trouble{spot: &p}
	switch wall := c.wallBetween(a.X, p.X-a.toward(p.X)*berth); {
	case wall != nil:
		c.refuse(c.site, at, `%s is behind %q, through which %q cannot walk; put them on one side of it`, what, wall.name, a.name)
	case p.Y > a.person.Highest()-standoff*2:
		c.refuse(c.site, at, `%s, at a height of %.2f m, is too high for %q, who reaches %.2f m at a stretch; lower it, or give the person a greater "size"`,
			what, p.Y, a.name, a.person.Highest())
	case a.otherGrip != nil || a.help != nil:
		c.refuse(c.site, at, "%s is out of reach for %q while both hands are in use; do it with one", what, a.name)
	default:
		c.refuse(c.site, at, "there is nowhere for %q to stand within reach of %s; leave more room beside it", a.name, what)
	}
}

// journey is a walk with a load, which stays at one height all the way.
type journey struct {
	to puppet.Pose
	// ahead is how far before the person the hand is after any turn.
	ahead float64
	// setOut takes the hand to where it carries the load, and arrive takes it on from there after the walk.
	setOut, arrive []stop
}

// journey plans how the actor gets into a stance with what it holds, and then, unless goal is nil, gets its hand to that.
func (r *router) journey(to puppet.Pose, goal *stop) (journey, bool) {
	a, j := r.actor, journey{to: to}
	if a.person == nil || to.X == a.X && to.Facing == a.Facing {
		if goal != nil {
			j.arrive = r.route(a.Pose, a.stop(), *goal)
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
			start := stop{Centre: movie.Point{X: a.X + a.Facing*r.carryingDistance(a.Facing, angle), Y: level}, Angle: angle}
			end := stop{Centre: movie.Point{X: to.X + to.Facing*j.ahead, Y: level}, Angle: angle}
			if !r.reaches(to, end) || !r.laneFree(to, start, end) {
				continue
			}
			if goal != nil {
				if j.arrive = r.route(to, end, *goal); j.arrive == nil {
					continue
				}
			}
			if j.setOut = r.route(a.Pose, a.stop(), start); j.setOut != nil {
				return j, true
			}
		}
	}
	return j, false
}

// carryingDistance returns how far ahead a person who faces a way holds the cargo, at an angle, to keep it off the body.
func (r *router) carryingDistance(facing, angle float64) float64 {
	h, box := r.actor.person.Height, movie.Bounds(stop{Angle: angle}.Place(r.cargo))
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
func (r *router) laneFree(to puppet.Pose, start, end stop) bool {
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
		func(at stop) bool { return r.free(at, berth, math.NaN()) })
}

// travel carries out a journey, up to where the person stands at its end.
func (c *cue) travel(j journey) {
	a := c.actor
	c.follow(j.setOut...)
	if a.person != nil {
		if a.turnsFirst(j.to) {
			c.turnLaden(j)
		}
		if math.Abs(j.to.X-a.X) > 1e-9 {
			c.stride(j.to.X - a.X)
		}
		c.turnLaden(j)
	}
}

// turnLaden turns a person round with the load at one height. The arm is straight at the moment of turning, as in turnRound.
func (c *cue) turnLaden(j journey) {
	a, facing := c.actor, j.to.Facing
	if a.Facing == facing {
		return
	}
	turned, end := a.Pose, movie.Point{X: a.X + facing*j.ahead, Y: a.Tip.Y}
	turned.Facing = facing
	for i, to := range []movie.Point{a.person.Stretched(turned, end.Y), end} {
		way := to.Sub(a.settling())
		seconds := pace(way.Len())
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
func (c *cue) goTo(stances []puppet.Pose, where string) {
	a := c.actor
	c.improvised = true
	switch first := stances[0]; {
	case a.person == nil || first.X == a.X && first.Facing == a.Facing && !c.fetching:
	case a.grip == nil:
		c.goEmptyHanded(first)
	default:
		c.pickUp()
		r := c.newRouter()
		if j, ok := r.firstJourney(stances, nil); ok {
			c.travel(j)
		} else {
			r.failBlocked(where)
		}
	}
}

func (c *cue) goEmptyHanded(to puppet.Pose) {
	a := c.actor
	if math.Abs(to.X-a.X) > shortWalk*a.person.Height {
		c.turnRound(a.toward(to.X), turnSeconds)
	}
	if math.Abs(to.X-a.X) > 1e-9 {
		c.follow(stop{Centre: a.person.Standing(a.X, a.Facing).Tip, Angle: a.Wrist})
		c.stride(to.X - a.X)
	}
	c.turnRound(to.Facing, turnSeconds)
}

// comeWithinReach walks the actor to where it can put its hand on each of some points, which may depend on the way it faces.
func (c *cue) comeWithinReach(what string, points func(facing float64) []movie.Point) {
	a := c.actor
	first := points(a.toward(points(a.Facing)[0].X))
	stances := c.stances(first[0], movie.Box{Min: first[0], Max: first[0]}, func(body puppet.Pose) bool {
		return !slices.ContainsFunc(points(body.Facing), func(p movie.Point) bool {
			body.Tip = p
			return !c.holdsPose(a, body) || a.person != nil && c.wallBetween(body.X, p.X-body.Facing*berth) != nil
		})
	})
	if len(stances) == 0 {
		c.failUnreachable(what, first[0])
		return
	}
	c.goTo(stances, "to "+what)
}

// bring takes the held thing to a pose, walking if need be. The stance must also suit any poses that are to follow.
func (c *cue) bring(goal planar.Pose, where string, later ...planar.Pose) {
	a, g := c.actor, c.actor.grip
	c.improvised = true
	if c.pickUp(); c.err != nil {
		return
	}
	r := c.newRouter()
	entry := r.exit(g.stopFor(goal))
	if entry == nil {
		r.failBlocked(where)
		return
	}
	slices.Reverse(entry)
	needed := slices.Clone(entry)
	for _, pose := range later {
		needed = append(needed, g.stopFor(pose))
	}
	taken := movie.Bounds(nil)
	for _, at := range needed {
		taken = taken.Union(movie.Bounds(at.Place(r.cargo)))
	}
	stances := c.stances(g.tipFor(goal), taken, func(body puppet.Pose) bool {
		fixedToBody := c.aimsAtOtherHand && body.X != a.X
		return !fixedToBody && !slices.ContainsFunc(needed, func(at stop) bool { return !r.reaches(body, at) })
	})
	if len(stances) == 0 {
		highest := slices.MaxFunc(needed, func(p, q stop) int { return cmp.Compare(p.Centre.Y, q.Centre.Y) })
		c.failUnreachable("the place for "+quote(g.thing.name), highest.Centre)
		return
	}
	clear(r.blocked)
	j, ok := r.firstJourney(stances, &entry[0])
	if !ok && a.person != nil && stances[0].Facing != a.Facing { // no one height suits both the turn and the walk
		var turned []puppet.Pose
		for i := range maxStances {
			turned = append(turned, a.standing(a.X-a.Facing*float64(i)*nearestWork*a.person.Height, -a.Facing))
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
func (r *router) firstJourney(stances []puppet.Pose, goal *stop) (journey, bool) {
	for _, stance := range stances[:min(len(stances), maxStances)] {
		if j, ok := r.journey(stance, goal); ok {
			return j, true
		}
	}
	return journey{}, false
}
