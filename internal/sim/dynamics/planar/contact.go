package planar

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

const (
	// cornerSkin is the distance at which two corners meet. It is under Skin, so that a body slides past
	// the corners that lie in its supporting face.
	cornerSkin = Skin / 2
	// overhang lengthens each edge, so that equal boxes stack face to face, corner over corner.
	overhang = Skin / 4
)

// feature names a corner of body a and an edge of body b.
type feature struct{ a, b, corner, edge int }

// constraintKind is what a contact does along its normal.
type constraintKind uint8

const (
	unilateral constraintKind = iota // it only pushes
	bilateral                        // it pulls too
	angular                          // it has no normal, and holds the angle between the bodies
)

// contact is a place where two bodies meet or are about to. The normal points from b to a.
type contact struct {
	feature
	point, normal movie.Point
	armA, armB    movie.Point
	gap           float64
	atCorner      bool
	// onSurface tells a contact of a coarse world from a row of one of its joints.
	onSurface bool
	kind      constraintKind
	friction  float64
	// minSpeed is the lowest speed of separation that the solver may leave. It finds the two impulses.
	minSpeed, normalImpulse, tangentImpulse float64
}

// placed is a body's geometry at a pose, kept from step to step.
type placed struct {
	pose    Pose
	edges   []movie.Segment
	corners []movie.Point
	bounds  movie.Box
}

func (p *placed) update(b *Body) {
	if p.edges != nil && p.pose == b.Pose {
		return
	}
	p.pose, p.edges, p.corners = b.Pose, b.Shape.appendEdges(p.edges[:0], b.Pose), p.corners[:0]
	place := b.Pose.placer()
	for _, corner := range b.Shape.corners {
		p.corners = append(p.corners, place(corner))
	}
	p.bounds = movie.Bounds(p.edges)
}

func (w *World) place() {
	if len(w.placed) != len(w.Bodies) {
		w.placed = make([]placed, len(w.Bodies))
	}
	for i := range w.Bodies {
		w.placed[i].update(&w.Bodies[i])
	}
}

func (w *World) canCollide(i, j int) bool {
	a, b := &w.Bodies[i], &w.Bodies[j]
	return (a.free() || b.free()) && a.Motion != Absent && b.Motion != Absent &&
		(a.Only == 0 || a.Only == j) && (b.Only == 0 || b.Only == i)
}

// findContacts finds the contacts that could close within dt, even at twice the speed, and wakes the bodies that they involve.
func (w *World) findContacts(dt float64) {
	w.place()
	for again := true; again; {
		again, w.contacts = false, w.contacts[:0]
		for i := range w.Bodies {
			if !w.Bodies[i].active() {
				continue
			}
			for j := range w.Bodies {
				a, b := &w.Bodies[i], &w.Bodies[j]
				if j == i || j < i && b.active() || !w.canCollide(i, j) {
					continue
				}
				reach := 2*Skin + 2*(a.Speed()+b.Speed()+Gravity*dt)*dt
				if w.addContacts(i, j, reach) && b.Motion == Asleep {
					b.Motion, b.stillFor, again = Dynamic, 0, true
					w.record(Woke, j, j)
				}
			}
		}
	}
}

// addContacts adds the contacts of two bodies that are no further apart than reach, and reports whether there are any.
func (w *World) addContacts(i, j int, reach float64) bool {
	if !w.placed[i].bounds.Near(w.placed[j].bounds, reach) {
		return false
	}
	first := len(w.contacts)
	w.addCornerContacts(i, j, reach, first)
	w.addCornerContacts(j, i, reach, first)
	return len(w.contacts) > first
}

func (w *World) addCornerContacts(i, j int, reach float64, first int) {
	a, b := &w.Bodies[i], &w.Bodies[j]
	for k, corner := range w.placed[i].corners {
		if !w.placed[j].bounds.Near(movie.Box{Min: corner, Max: corner}, reach) {
			continue
		}
		for e, edge := range w.placed[j].edges {
			c, near := cornerContact(corner, edge, reach)
			if !near || c.atCorner && slices.ContainsFunc(w.contacts[first:], c.repeats) {
				continue
			}
			c.feature, c.friction = feature{i, j, k, e}, math.Sqrt(a.Friction*b.Friction)
			c.armA, c.armB = c.point.Sub(a.Centre), c.point.Sub(b.Centre)
			w.contacts = append(w.contacts, c)
		}
	}
}

// repeats reports whether c and d are the same two corners, found from different edges.
func (c contact) repeats(d contact) bool { return d.atCorner && c.point == d.point }

func cornerContact(corner movie.Point, edge movie.Segment, reach float64) (contact, bool) {
	nearest := edge.Closest(corner)
	away := corner.Sub(nearest)
	if away.Dot(away) > reach*reach {
		return contact{}, false
	}
	along := edge.B.Sub(edge.A).Unit()
	if along == (movie.Point{}) || math.Abs(away.Dot(along)) > overhang {
		return contact{point: corner.Add(nearest).Scale(0.5), normal: away.Unit(), gap: away.Len() - cornerSkin, atCorner: true}, true
	}
	normal := along.Perp()
	if normal.Dot(away) < 0 {
		normal = normal.Scale(-1)
	}
	return contact{point: corner, normal: normal, gap: normal.Dot(away) - Skin}, true
}

// relativeVelocity returns the velocity of a's point of a contact relative to b's.
func (w *World) relativeVelocity(c *contact) movie.Point {
	return w.Bodies[c.a].velocityAt(c.armA).Sub(w.Bodies[c.b].velocityAt(c.armB))
}

func (w *World) separationSpeed(c *contact) float64 { return w.relativeVelocity(c).Dot(c.normal) }

func (w *World) apply(c *contact, impulse movie.Point) {
	w.Bodies[c.a].applyImpulse(c.armA, impulse)
	w.Bodies[c.b].applyImpulse(c.armB, impulse.Scale(-1))
}

func (c *contact) impulse() movie.Point {
	return c.normal.Scale(c.normalImpulse).Add(c.normal.Perp().Scale(c.tangentImpulse))
}
