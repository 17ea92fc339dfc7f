package stage

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/lists"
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

// standingAt returns an agent's pose once it has gone to x and faces a way.
func (a *agent) standingAt(x, facing float64) puppet.Pose {
	if x == a.X && facing == a.Facing {
		return a.Pose
	}
	body := a.person.Standing(x, facing)
	body.Other, body.Engaged = a.Other.Add(movie.Point{X: x - a.X}), a.Engaged
	return body
}

// canAdopt reports whether a pose is within an agent's reach, and keeps a person's head and knees out of the walls.
func (s *simulation) canAdopt(a *agent, pose puppet.Pose) bool {
	if a.person == nil {
		return true
	}
	if a.otherGrip == nil && a.help == nil {
		pose.Engaged = 0
	}
	fold := func(p puppet.Pose) float64 { return p.Tip.Sub(a.person.Upright(p)).Len() }
	cramped := fold(pose) < min(tightestFold*a.person.Height, fold(a.Pose)-clearance) // a hand that is there already may get away
	return !cramped && a.figure.Shortfall(pose) == 0 && !slices.ContainsFunc(s.things, func(t *thing) bool {
		return t.spec.Kind == storyboard.Wall && planar.Overlap(a.person.Trunk(pose), s.body(t).Outline())
	})
}

// wallBetween returns a wall that stands between two places, or nil.
func (s *simulation) wallBetween(from, to float64) *thing {
	for _, t := range s.things {
		if t.spec.Kind == storyboard.Wall && s.bounds(t).Min.X <= max(from, to) && s.bounds(t).Max.X >= min(from, to) {
			return t
		}
	}
	return nil
}

// stances returns the bodies, the most natural first, with which the actor can work at a point and which pass a test.
// It would rather not stand in the box that the work takes up.
func (c *stepContext) stances(work movie.Point, taken movie.Box, suits func(puppet.Pose) bool) []puppet.Pose {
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
			bodies = append(bodies, a.standingAt(a.X, facing))
		}
		for ahead := nearestWork; ahead <= farthestWork; ahead += stanceStep {
			bodies = append(bodies, a.standingAt(work.X-facing*ahead*h, facing))
		}
	}
	bodies = slices.DeleteFunc(bodies, func(body puppet.Pose) bool { return c.wallBetween(a.X, body.X) != nil || !suits(body) })
	type ranked struct {
		body puppet.Pose
		cost float64
	}
	ranking := lists.Map(bodies, func(body puppet.Pose) ranked { return ranked{body, c.stanceCost(body, work.X, taken, best)} })
	slices.SortStableFunc(ranking, func(p, q ranked) int { return cmp.Compare(p.cost, q.cost) })
	return lists.Map(ranking, func(r ranked) puppet.Pose { return r.body })
}

// stanceCost says how unnatural it is for the actor to work at x with a body. The best distance is in shares of its height.
func (c *stepContext) stanceCost(body puppet.Pose, x float64, taken movie.Box, best float64) float64 {
	a, h := c.actor, c.actor.person.Height
	cost := math.Abs(math.Abs(x-body.X)/h - best)
	if math.Abs(x-body.X) > strainedWork*h {
		cost += strainCost
	}
	if body.X != a.X {
		cost += stepCost
	}
	if body.Facing != a.toward(x) {
		cost += wrongSideCost
	}
	if inTheWay := body.X > taken.Min.X-nearestCarry*h && body.X < taken.Max.X+nearestCarry*h; inTheWay {
		cost += wrongSideCost / 2
	}
	if c.cluttered(body.X, h) {
		cost += clutterCost
	}
	return cost
}

// cluttered reports whether a person who stood at x would be drawn across something that is not carried.
func (s *simulation) cluttered(x, height float64) bool {
	room := movie.Box{Min: movie.Point{X: x - footprint*height}, Max: movie.Point{X: x + footprint*height, Y: height}}
	return slices.ContainsFunc(s.things[1:], func(t *thing) bool {
		underfoot := s.body(t).Motion != planar.Kinematic && s.bounds(t).Min.Y < footprint*height
		return (underfoot || t.fixed) && s.bounds(t).Near(room, 0)
	})
}

// failUnreachable fails the step because there is nowhere to stand for a point.
func (c *stepContext) failUnreachable(what string, p movie.Point) {
	a, at := c.actor, highlight{spot: &p}
	switch wall := c.wallBetween(a.X, p.X-a.toward(p.X)*clearance); {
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
