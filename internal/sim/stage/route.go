package stage

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

// Lengths of a planned route, in metres.
const (
	// berth is how far a carried thing keeps from all else. It is more than the gap that a picture cannot show.
	berth = 0.02
	// probe is the most that a point moves between two checks of a route. Under two berths, it cannot skip an obstacle.
	probe = 0.02
	// shortestExit and longestExit bound the straight way by which a thing leaves its place.
	shortestExit, longestExit = 0.08, 0.5
	// detourStep parts the detours that are tried, up to longestDetour.
	detourStep, longestDetour = 0.06, 2.4
)

// legOverlap is how long before one leg of a route ends the next begins, in seconds. It rounds a corner by a millimetre or so.
const legOverlap = 0.12

// stop is a point of a route: the place of the hand, and the angle of its wrist.
type stop = planar.Pose

func (g *grip) stopFor(p planar.Pose) stop {
	return stop{Centre: g.tipFor(p), Angle: p.Angle - g.twist}
}

func (g *grip) poseAt(at stop) planar.Pose {
	return g.poseFor(puppet.Pose{Tip: at.Centre, Wrist: at.Angle})
}

func (a *agent) stop() stop { return stop{Centre: a.settling(), Angle: a.Wrist} }

func shifted(at stop, by movie.Point) stop { return stop{Centre: at.Centre.Add(by), Angle: at.Angle} }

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
	*cue
	// cargo is the outline of the held thing and all that rides on it, about the hand with the wrist at 0.
	cargo     []movie.Segment
	radius    float64
	obstacles []obstacle
	// blocked counts how often each thing was in the way, and where it first was.
	blocked map[*thing]int
	met     map[*thing]trouble
}

func (c *cue) newRouter() *router {
	a, r := c.actor, &router{cue: c, blocked: map[*thing]int{}, met: map[*thing]trouble{}}
	load, otherLoad := c.load(a.grip), c.load(a.otherGrip)
	for _, t := range c.things {
		outline := c.body(t).Outline()
		if slices.Contains(load, t) {
			r.cargo = append(r.cargo, r.about(t)...)
		} else {
			r.obstacles = append(r.obstacles, obstacle{t, outline, movie.Bounds(outline), slices.Contains(otherLoad, t)})
		}
	}
	for _, edge := range r.cargo {
		r.radius = max(r.radius, edge.A.Len(), edge.B.Len())
	}
	return r
}

// about returns a thing's outline about the actor's hand, with the wrist at 0.
func (r *router) about(t *thing) []movie.Segment {
	a := r.actor
	return planar.Pose{Centre: a.Tip.Rotate(-a.Wrist).Scale(-1), Angle: -a.Wrist}.Place(r.body(t).Outline())
}

// load returns a held thing, and all that rides on or in it.
func (s *stage) load(g *grip) []*thing {
	if g == nil {
		return nil
	}
	apart := s.obstacles(g.thing)
	return slices.DeleteFunc(slices.Clone(s.things), func(t *thing) bool {
		return slices.Contains(apart, t) && !slices.Contains(s.contents(g.thing), t)
	})
}

// contents returns the loose things that are in a container.
func (s *stage) contents(container *thing) []*thing {
	return slices.DeleteFunc(slices.Clone(s.things), func(t *thing) bool {
		return t == container || t.fixed || !container.spec.IsContainer() || s.hollow(container).Sunk(s.body(t).Outline()) == 0
	})
}

// free reports whether the cargo, at a stop, keeps some room from every obstacle, with the person standing at x.
// With x NaN the person is on the way, and what the other hand carries keeps pace.
func (r *router) free(at stop, room, x float64) bool {
	ours := at.Place(r.cargo)
	bounds := movie.Bounds(ours)
	for _, o := range r.obstacles {
		if o.along && math.IsNaN(x) {
			continue
		} else if o.along {
			o.outline = planar.Pose{Centre: movie.Point{X: x - r.actor.X}}.Place(o.outline)
			o.bounds = movie.Bounds(o.outline)
		}
		if bounds.Near(o.bounds, room) && planar.Gap(ours, o.outline, room) < room || o.index == 0 && bounds.Min.Y < -snap {
			if r.blocked[o.thing]++; r.blocked[o.thing] == 1 {
				r.met[o.thing] = trouble{new(planar.Nearest(ours, o.outline)), ours}
			}
			return false
		}
	}
	return true
}

// reaches reports whether a body can have its hand at a stop, and its other hand on the same thing if that helps.
func (r *router) reaches(body puppet.Pose, at stop) bool {
	a := r.actor
	if body.Tip = at.Centre; a.help != nil {
		body.Other, body.Engaged = a.help.tipFor(a.grip.poseAt(at)), 1
	}
	return r.holdsPose(a, body)
}

// everywhere reports whether a test holds all along the straight way from one stop to another.
func (r *router) everywhere(from, to stop, test func(stop) bool) bool {
	way, turn := to.Centre.Sub(from.Centre), to.Angle-from.Angle
	n := math.Ceil((way.Len()+math.Abs(turn)*r.radius)/probe) + 1
	for i := n; i > 0; i-- {
		if !test(stop{Centre: from.Centre.Add(way.Scale(i / n)), Angle: from.Angle + turn*i/n}) {
			return false
		}
	}
	return true
}

// exit returns the stops by which the cargo gets from one where it may touch things to one where it is well clear:
// off a hook, up out of a container, or straight away from what it is on. The first is the given one.
func (r *router) exit(from stop) []stop {
	g, x := r.actor.grip, r.actor.X
	if hook := r.hookOf(g.thing, g.poseAt(from)); hook != nil {
		raised := shifted(from, up.Scale(1.5*storyboard.LipDrop))
		return []stop{from, raised, shifted(raised, movie.Point{X: hook.spec.Side.Sign() * (max(size(r.bounds(g.thing)).X/2, shortestExit) + 2*berth)})}
	}
	least, ours := shortestExit, from.Place(r.cargo)
	for _, o := range r.obstacles {
		if o.spec.IsContainer() && planar.Hollow(o.outline).Sunk(ours) > 0 {
			least = max(least, o.bounds.Max.Y-movie.Bounds(ours).Min.Y+2*berth)
		}
	}
	if least == shortestExit && r.free(from, berth, x) {
		return []stop{from}
	}
	directions := []movie.Point{up, {X: -1}, {X: 1}, {Y: -1}, {X: -1, Y: 1}, {X: 1, Y: 1}, {X: -1, Y: -1}, {X: 1, Y: -1}}
	for length := least; length < least+longestExit; length += probe {
		for _, direction := range directions {
			to := shifted(from, direction.Unit().Scale(length))
			if r.free(to, berth, x) && r.everywhere(from, to, func(at stop) bool { return r.free(at, planar.Skin/2, x) }) {
				return []stop{from, to}
			}
		}
	}
	return nil
}

// opens reports whether the actor can take the cargo straight from where it is, and may touch things, to a stop that is well clear.
func (r *router) opens(to stop) bool {
	a := r.actor
	return r.free(to, berth, a.X) && r.everywhere(a.stop(), to, func(at stop) bool { return r.free(at, planar.Skin/2, a.X) && r.reaches(a.Pose, at) })
}

// route returns the stops after the first of a clear way that a body can make without a step: straight, or else by the
// least detour over, under or round what is between. Any turn is made on the middle leg.
func (r *router) route(body puppet.Pose, from, to stop) []stop {
	clear := func(stops ...stop) bool {
		last := from
		for _, at := range stops {
			if !r.free(at, berth, body.X) || !r.reaches(body, at) {
				return false
			}
		}
		for _, next := range stops {
			if !r.everywhere(last, next, func(at stop) bool { return r.free(at, berth, body.X) && r.reaches(body, at) }) {
				return false
			}
			last = next
		}
		return true
	}
	if clear(to) {
		return []stop{to}
	}
	span := movie.Bounds([]movie.Segment{{A: from.Centre, B: to.Centre}})
	byLevel := func(y float64) []stop {
		return []stop{shifted(from, up.Scale(y-from.Centre.Y)), shifted(to, up.Scale(y-to.Centre.Y)), to}
	}
	bySide := func(x float64) []stop {
		return []stop{shifted(from, movie.Point{X: x - from.Centre.X}), shifted(to, movie.Point{X: x - to.Centre.X}), to}
	}
	for extra := 0.0; extra < longestDetour; extra += detourStep {
		for _, stops := range [][]stop{byLevel(span.Max.Y + extra), bySide(span.Min.X - extra), bySide(span.Max.X + extra), byLevel(span.Min.Y - extra)} {
			if clear(stops...) {
				return stops
			}
		}
	}
	return nil
}

// follow takes the actor's hand through some stops.
func (c *cue) follow(stops ...stop) { c.followIn(nil, stops) }

// followIn is follow in a given number of seconds, or if that is nil at the natural pace.
func (c *cue) followIn(seconds *float64, stops []stop) {
	type leg struct {
		way            stop
		start, seconds float64
	}
	var legs []leg
	last, end := c.actor.stop(), legOverlap
	for _, next := range stops {
		way := stop{Centre: next.Centre.Sub(last.Centre), Angle: next.Angle - last.Angle}
		if length := way.Centre.Len() + math.Abs(way.Angle)/5; length > 1e-9 {
			legs = append(legs, leg{way, end - legOverlap, pace(length)})
			last, end = next, end-legOverlap+pace(length)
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
		if r.blocked[t] > 0 && (worst.index == 0 || r.blocked[t] > r.blocked[worst]) {
			worst = t
		}
	}
	if worst.index == 0 {
		r.fail(`%q cannot take %q %s without striking the floor; make it smaller, or the person taller`, a.name, a.grip.thing.name, where)
		return
	}
	r.refuse(r.site, r.met[worst], "%q cannot take %q %s, since %q is in the way near %s; move that, or leave more room",
		a.name, a.grip.thing.name, where, worst.name, show(*r.met[worst].spot))
}

// pickUp takes the held thing clear of its place.
func (c *cue) pickUp() {
	a, r := c.actor, c.newRouter()
	stops := r.exit(a.stop())
	if stops == nil {
		r.failBlocked("from its place")
		return
	}
	for _, at := range stops {
		c.canReach(a, at.Centre, "the way out for "+quote(a.grip.thing.name))
	}
	c.follow(stops...)
}
