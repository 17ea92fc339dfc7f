package stage

import (
	"math"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// Lengths of a planned route, in metres.
const (
	// clearance is how far a carried thing keeps from all else. It is more than the gap that a picture cannot show.
	clearance = 0.02
	// probeStep is the most that a point moves between two checks of a route. Under twice the clearance, it cannot skip an obstacle.
	probeStep = 0.02
	// shortestExit and longestExit bound the straight way by which a thing leaves its place.
	shortestExit, longestExit = 0.08, 0.5
	// detourStep parts the detours that are tried, up to longestDetour.
	detourStep, longestDetour = 0.06, 2.4
)

// legOverlap is how long before one leg of a route ends the next begins, in seconds. It rounds a corner by a millimetre or so.
const legOverlap = 0.12

// waypoint is a point of a route: the place of the hand, and the angle of its wrist.
type waypoint = planar.Pose

func (g *grip) waypointFor(p planar.Pose) waypoint {
	return waypoint{Centre: g.tipFor(p), Angle: p.Angle - g.twist}
}

func (g *grip) poseAt(at waypoint) planar.Pose {
	return g.poseFor(puppet.Pose{Tip: at.Centre, Wrist: at.Angle})
}

func (a *agent) waypoint() waypoint { return waypoint{Centre: a.settledTip(), Angle: a.Wrist} }

func shifted(at waypoint, by movie.Point) waypoint {
	return waypoint{Centre: at.Centre.Add(by), Angle: at.Angle}
}

// obstacle is a thing that a route must keep clear of.
type obstacle struct {
	*thing
	outline []movie.Segment
	bounds  movie.Box
	// along is set for what the other hand carries, which goes where the person goes.
	along bool
}

// router plans how the actor takes what it holds from one place to another.
type router struct {
	*stepContext
	// cargo is the outline of the held thing and all that rides on it, about the hand with the wrist at 0.
	cargo     []movie.Segment
	radius    float64
	obstacles []obstacle
	// blocked counts how often each thing was in the way, and where it first was.
	blocked map[*thing]int
	met     map[*thing]highlight
}

func (c *stepContext) newRouter() *router {
	a, r := c.actor, &router{stepContext: c, blocked: map[*thing]int{}, met: map[*thing]highlight{}}
	load, otherLoad := c.load(a.grip), c.load(a.otherGrip)
	for _, t := range c.things {
		outline := c.body(t).Outline()
		if slices.Contains(load, t) {
			r.cargo = append(r.cargo, r.outlineAboutHand(t)...)
		} else {
			r.obstacles = append(r.obstacles, obstacle{t, outline, movie.Bounds(outline), slices.Contains(otherLoad, t)})
		}
	}
	for _, edge := range r.cargo {
		r.radius = max(r.radius, edge.A.Len(), edge.B.Len())
	}
	return r
}

// outlineAboutHand returns a thing's outline about the actor's hand, with the wrist at 0.
func (r *router) outlineAboutHand(t *thing) []movie.Segment {
	a := r.actor
	return planar.Pose{Centre: a.Tip.Rotate(-a.Wrist).Scale(-1), Angle: -a.Wrist}.Place(r.body(t).Outline())
}

// load returns a held thing, and all that rides on or in it.
func (s *simulation) load(g *grip) []*thing {
	if g == nil {
		return nil
	}
	apart := s.obstacles(g.thing)
	return slices.DeleteFunc(slices.Clone(s.things), func(t *thing) bool {
		return slices.Contains(apart, t) && !slices.Contains(s.contents(g.thing), t)
	})
}

// contents returns the loose things that are in a container.
func (s *simulation) contents(container *thing) []*thing {
	return slices.DeleteFunc(slices.Clone(s.things), func(t *thing) bool {
		return t == container || t.fixed || !container.spec.IsContainer() || s.hollow(container).Sunk(s.body(t).Outline()) == 0
	})
}

// walking stands for the x of a person who is on the way, so that what the other hand carries keeps pace.
var walking = math.NaN()

// isClear reports whether the cargo, at a waypoint, keeps some room from every obstacle, with the person standing at x or [walking].
func (r *router) isClear(at waypoint, room, x float64) bool {
	ours := at.Place(r.cargo)
	bounds := movie.Bounds(ours)
	for _, o := range r.obstacles {
		if o.along && math.IsNaN(x) {
			continue
		} else if o.along {
			o.outline = planar.Pose{Centre: movie.Point{X: x - r.actor.X}}.Place(o.outline)
			o.bounds = movie.Bounds(o.outline)
		}
		tooNear := bounds.Near(o.bounds, room) && planar.Gap(ours, o.outline, room) < room
		if belowFloor := o.isFloor() && bounds.Min.Y < -snapDistance; tooNear || belowFloor {
			if r.blocked[o.thing]++; r.blocked[o.thing] == 1 {
				r.met[o.thing] = highlight{new(planar.Nearest(ours, o.outline)), ours}
			}
			return false
		}
	}
	return true
}

// reaches reports whether a body can have its hand at a waypoint, and its other hand on the same thing if that helps.
func (r *router) reaches(body puppet.Pose, at waypoint) bool {
	a := r.actor
	if body.Tip = at.Centre; a.help != nil {
		body.Other, body.Engaged = a.help.tipFor(a.grip.poseAt(at)), 1
	}
	return r.canAdopt(a, body)
}

// everywhere reports whether a test holds all along the straight way from one waypoint to another.
func (r *router) everywhere(from, to waypoint, test func(waypoint) bool) bool {
	way, turn := to.Centre.Sub(from.Centre), to.Angle-from.Angle
	n := math.Ceil((way.Len()+math.Abs(turn)*r.radius)/probeStep) + 1
	for i := n; i > 0; i-- {
		if !test(waypoint{Centre: from.Centre.Add(way.Scale(i / n)), Angle: from.Angle + turn*i/n}) {
			return false
		}
	}
	return true
}

// exit returns the waypoints by which the cargo gets from one where it may touch things to one where it is well clear:
// off a hook, up out of a container, or straight away from what it is on. The first is the given one.
func (r *router) exit(from waypoint) []waypoint {
	g, x := r.actor.grip, r.actor.X
	if hook := r.hookOf(g.thing, g.poseAt(from)); hook != nil {
		const overTheTip = 1.5 * storyboard.LipDrop
		raised, away := shifted(from, up.Scale(overTheTip)), max(size(r.bounds(g.thing)).X/2, shortestExit)+2*clearance
		return []waypoint{from, raised, shifted(raised, movie.Point{X: hook.spec.Side.Sign() * away})}
	}
	least, ours := shortestExit, from.Place(r.cargo)
	for _, o := range r.obstacles {
		if o.spec.IsContainer() && planar.Hollow(o.outline).Sunk(ours) > 0 {
			least = max(least, o.bounds.Max.Y-movie.Bounds(ours).Min.Y+2*clearance)
		}
	}
	if least == shortestExit && r.isClear(from, clearance, x) {
		return []waypoint{from}
	}
	directions := []movie.Point{up, {X: -1}, {X: 1}, {Y: -1}, {X: -1, Y: 1}, {X: 1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}}
	for length := least; length < least+longestExit; length += probeStep {
		for _, direction := range directions {
			to := shifted(from, direction.Unit().Scale(length))
			if r.isClear(to, clearance, x) && r.everywhere(from, to, func(at waypoint) bool { return r.isClear(at, planar.Skin/2, x) }) {
				return []waypoint{from, to}
			}
		}
	}
	return nil
}

// canGoStraightTo reports whether the actor can take the cargo straight from where it is, and may touch things, to a waypoint that is well clear.
func (r *router) canGoStraightTo(to waypoint) bool {
	a := r.actor
	passable := func(at waypoint) bool { return r.isClear(at, planar.Skin/2, a.X) && r.reaches(a.Pose, at) }
	return r.isClear(to, clearance, a.X) && r.everywhere(a.waypoint(), to, passable)
}

// route returns the waypoints after the first of a clear way that a body can make without a step: straight, or else by the
// least detour over, under or round what is between. Any turn is made on the middle leg.
func (r *router) route(body puppet.Pose, from, to waypoint) []waypoint {
	passable := func(waypoints ...waypoint) bool {
		last := from
		for _, at := range waypoints {
			if !r.isClear(at, clearance, body.X) || !r.reaches(body, at) {
				return false
			}
		}
		for _, next := range waypoints {
			if !r.everywhere(last, next, func(at waypoint) bool { return r.isClear(at, clearance, body.X) && r.reaches(body, at) }) {
				return false
			}
			last = next
		}
		return true
	}
	if passable(to) {
		return []waypoint{to}
	}
	span := movie.Bounds([]movie.Segment{{A: from.Centre, B: to.Centre}})
	byLevel := func(y float64) []waypoint {
		return []waypoint{shifted(from, up.Scale(y-from.Centre.Y)), shifted(to, up.Scale(y-to.Centre.Y)), to}
	}
	bySide := func(x float64) []waypoint {
		return []waypoint{shifted(from, movie.Point{X: x - from.Centre.X}), shifted(to, movie.Point{X: x - to.Centre.X}), to}
	}
	for extra := 0.0; extra < longestDetour; extra += detourStep {
		for _, waypoints := range [][]waypoint{byLevel(span.Max.Y + extra), bySide(span.Min.X - extra), bySide(span.Max.X + extra), byLevel(span.Min.Y - extra)} {
			if passable(waypoints...) {
				return waypoints
			}
		}
	}
	return nil
}

// follow takes the actor's hand through some waypoints.
func (c *stepContext) follow(waypoints ...waypoint) { c.followIn(nil, waypoints) }

// followIn is follow in a given number of seconds, or if that is nil at the natural pace.
func (c *stepContext) followIn(seconds *float64, waypoints []waypoint) {
	type leg struct {
		way            waypoint
		start, seconds float64
	}
	var legs []leg
	last, end := c.actor.waypoint(), legOverlap
	for _, next := range waypoints {
		way := waypoint{Centre: next.Centre.Sub(last.Centre), Angle: next.Angle - last.Angle}
		if length := way.Centre.Len() + math.Abs(way.Angle)/radiansPerMetre; length > roundoff {
			legs = append(legs, leg{way, end - legOverlap, moveSeconds(length)})
			last, end = next, end-legOverlap+moveSeconds(length)
		}
	}
	if legs == nil {
		return
	}
	c.shift(c.actor, storyboard.Or(seconds, end), func(u float64) (done planar.Pose) {
		for _, l := range legs {
			share := puppet.Ease((u*end - l.start) / l.seconds)
			done = planar.Pose{Centre: done.Centre.Add(l.way.Centre.Scale(share)), Angle: done.Angle + l.way.Angle*share}
		}
		return done
	})
}

// failBlocked fails the step, and names what was most often in the way.
func (r *router) failBlocked(where string) {
	a, worst := r.actor, r.things[0]
	for _, t := range r.things[1:] {
		if r.blocked[t] > 0 && (worst.isFloor() || r.blocked[t] > r.blocked[worst]) {
			worst = t
		}
	}
	if worst.isFloor() {
		r.fail(`%q cannot take %q %s without striking the floor; make it smaller, or the person taller`, a.name, a.grip.thing.name, where)
		return
	}
	r.refuse(r.site, r.met[worst], "%q cannot take %q %s, since %q is in the way near %s; move that, or leave more room",
		a.name, a.grip.thing.name, where, worst.name, formatPoint(*r.met[worst].spot))
}

// pickUp takes the held thing clear of its place.
func (c *stepContext) pickUp() {
	a, r := c.actor, c.newRouter()
	waypoints := r.exit(a.waypoint())
	if waypoints == nil {
		r.failBlocked("from its place")
		return
	}
	for _, at := range waypoints {
		c.canReach(a, at.Centre, "the way out for "+strconv.Quote(a.grip.thing.name))
	}
	c.follow(waypoints...)
}
