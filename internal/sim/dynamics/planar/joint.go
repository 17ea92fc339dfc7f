package planar

import (
	"math"

	"github.com/abigail/abigail/movie"
)

// Joint ties two lines of a [Drawing] at a point.
type Joint struct {
	movie.Joint
	At movie.Point
}

// maxJointRows is the most rows that a joint has: four stops and an angle.
const maxJointRows = 5

// joint is a [Joint] about the centres of its two bodies.
type joint struct {
	Joint
	bodies  [2]int
	anchors [2]movie.Point
	lines   [2]movie.Segment
	// sense is 1 or -1, as the second line runs to the left or to the right across the first.
	sense float64
}

func (r *Rig) newJoint(j Joint, lines []movie.Segment, a, b int) joint {
	made := joint{Joint: j, bodies: [2]int{a, b}}
	for side, line := range [2]movie.Segment{lines[j.A], lines[j.B]} {
		centre := r.bodies[made.bodies[side]].Centre
		made.anchors[side], made.lines[side] = j.At.Sub(centre), movie.Segment{A: line.A.Sub(centre), B: line.B.Sub(centre)}
	}
	made.sense = math.Copysign(1, lines[j.A].B.Sub(lines[j.A].A).Cross(lines[j.B].B.Sub(lines[j.B].A)))
	return made
}

// appendRows appends the rows of a joint, always the same ones in the same order.
func (j *joint) appendRows(to []contact, bodies []Body) []contact {
	var anchors [2]movie.Point
	var lines [2]movie.Segment
	for side, b := range j.bodies {
		place := bodies[b].placer()
		anchors[side], lines[side] = place(j.anchors[side]), movie.Segment{A: place(j.lines[side].A), B: place(j.lines[side].B)}
	}
	// add keeps a point of one side on, or in front of, the line through a point of the other.
	add := func(kind constraintKind, side int, point, base, normal movie.Point) {
		a, b := j.bodies[side], j.bodies[1-side]
		to = append(to, contact{feature: feature{a: a, b: b}, kind: kind, point: point, normal: normal, gap: point.Sub(base).Dot(normal),
			armA: point.Sub(bodies[a].Centre), armB: point.Sub(bodies[b].Centre)})
	}
	switch {
	case j.SlidesA && j.SlidesB: // each line keeps its ends on the two sides of the other
		for side, sense := range [2]float64{-j.sense, j.sense} {
			other := lines[1-side]
			left := other.B.Sub(other.A).Unit().Perp().Scale(sense)
			add(unilateral, side, lines[side].B, other.A, left)
			add(unilateral, side, lines[side].A, other.A, left.Scale(-1))
		}
	case j.SlidesA || j.SlidesB:
		pin := 0
		if j.SlidesA {
			pin = 1
		}
		slot := lines[1-pin]
		along := slot.B.Sub(slot.A).Unit()
		add(bilateral, pin, anchors[pin], anchors[1-pin], along.Perp())
		add(unilateral, pin, anchors[pin], slot.A, along)
		add(unilateral, pin, anchors[pin], slot.B, along.Scale(-1))
	default:
		add(bilateral, 0, anchors[0], anchors[1], movie.Point{X: 1})
		add(bilateral, 0, anchors[0], anchors[1], movie.Point{Y: 1})
	}
	if a, b := j.bodies[0], j.bodies[1]; !j.Turns {
		to = append(to, contact{feature: feature{a: a, b: b}, kind: angular, gap: bodies[a].Angle - bodies[b].Angle})
	}
	return to
}
