package ontology

import (
	"math"

	"github.com/abigail/abigail/movie"
)

// describe fills in how each of the objects that one supporter holds is held, just after the trial without it.
// An indirect support is described by its last step.
func (e *Engine) describe(supports []Supporter) {
	if len(supports) == 0 {
		return
	}
	by := supports[0].By
	e.measureSteps(by)
	for i := range supports {
		s := &supports[i]
		nearest := math.MaxInt
		e.eachLinkInPlay(s.Of, func(_, other int) { nearest = min(nearest, e.steps(by, other)) })
		s.Direct = nearest == 0
		s.Kind, s.Direction = e.manner(s.Of, func(other int) bool { return e.steps(by, other) == nearest })
	}
}

// measureSteps counts the links between an object and each body that the last solve reached.
func (e *Engine) measureSteps(o int) {
	e.distance = resized(e.distance, len(e.bodies))
	for _, b := range e.solved {
		e.distance[b] = math.MaxInt
	}
	queue := e.seeds[:0]
	reach := func(b, steps int) {
		if b != Floor && e.reached.has(b) && e.distance[b] > steps {
			e.distance[b], queue = steps, append(queue, b)
		}
	}
	e.eachLinkInPlay(o, func(_, other int) { reach(other, 1) })
	for next := 0; next < len(queue); next++ {
		b := queue[next]
		for _, k := range e.linksByBody.of(b) {
			if e.inPlay(k) {
				reach(e.links[k].other(b), e.distance[b]+1)
			}
		}
	}
	e.seeds = queue
}

func (e *Engine) steps(o, b int) int {
	switch {
	case e.objectOf(b) == o:
		return 0
	case b != Floor && e.reached.has(b):
		return e.distance[b]
	}
	return math.MaxInt
}

// linkSum sums up links of one sort between an object and its supporter.
type linkSum struct {
	count       float64
	push, place movie.Point // the direction of the force on the object, and the offset from its centre
}

func (h *linkSum) add(push, place movie.Point) {
	h.count, h.push, h.place = h.count+1, h.push.Add(push), h.place.Add(place)
}

// manner says how the chosen bodies hold object o. It goes by the geometry alone, since the split
// of the forces is often open. A joint decides before a contact that lifts, and that before any other.
func (e *Engine) manner(o int, chosen func(body int) bool) (Kind, Direction) {
	centre, _ := e.centreOf(o)
	var joint, lifting linkSum
	welded, standing, pressedDown := false, false, false
	e.eachLinkInPlay(o, func(k, other int) {
		l := &e.links[k]
		push, place := l.along.Scale(signed(other == l.b, 1)), l.at.Sub(centre)
		standing = standing || l.isContact() && push.Y > uprightSine && place.Y < 0
		switch {
		case !chosen(other):
		case !l.isContact():
			joint.add(push, place)
			welded = welded || l.axiom == fixedAngle
		case push.Y > uprightSine:
			lifting.add(push, place)
		default:
			pressedDown = pressedDown || directionOf(push, straightSine) == Below
		}
	})
	if joint.count > 0 {
		from := directionOf(joint.place.Scale(1/joint.count), e.tolerance)
		if from == Above && !welded {
			return Hanging, Above
		}
		return Held, from
	}
	high := lifting.place.Y > e.tolerance*lifting.count
	switch {
	case lifting.count == 0 && pressedDown:
		return Held, Above
	case directionOf(lifting.push.Unit(), straightSine) == Side || high && standing:
		return Leaning, Side
	case high:
		return Hanging, Above
	}
	return Resting, Below
}

// directionOf names the quarter in which an offset points. One within slack of a diagonal is to the side.
func directionOf(offset movie.Point, slack float64) Direction {
	switch {
	case math.Abs(offset.Y) <= math.Abs(offset.X)+slack:
		return Side
	case offset.Y > 0:
		return Above
	}
	return Below
}

func (e *Engine) centreOf(o int) (centre movie.Point, mass float64) {
	for _, b := range e.parts.of(o) {
		body := &e.bodies[b]
		centre, mass = centre.Add(body.centre.Scale(body.mass)), mass+body.mass
	}
	return centre.Scale(1 / mass), mass
}
