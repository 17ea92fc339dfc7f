package planar

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// Sinking lets the bodies go from rest, and returns how fast each one's centre of mass starts to sink, as a share of
// free fall. Kinematic bodies stay still. Outlines no further apart than reach count as touching.
func Sinking(bodies []Body, reach float64) []float64 {
	w := World{Bodies: make([]Body, len(bodies))}
	for i, b := range bodies {
		if b.Velocity, b.Spin = (movie.Point{}), 0; b.free() {
			b.Motion, b.Velocity.Y = Dynamic, -1
		}
		w.Bodies[i] = b
	}
	w.place()
	for i := range bodies {
		for j := range i {
			if w.canCollide(i, j) {
				w.addContacts(i, j, reach)
			}
		}
	}
	for i := range w.contacts {
		if c := &w.contacts[i]; !c.atCorner || c.gap < sharedImpactGap {
			w.active = append(w.active, c)
		}
	}
	w.solve(w.active)
	sinking := make([]float64, len(bodies))
	for i := range sinking {
		sinking[i] = -w.Bodies[i].Velocity.Y
	}
	return sinking
}

// Gap returns the distance between two outlines, or limit if they are further apart than that. It is 0 where they cross.
func Gap(a, b []movie.Segment, limit float64) float64 {
	bounds := movie.Bounds(b)
	for i, s := range a {
		if movie.Bounds(a[i:i+1]).Near(bounds, limit) {
			for _, g := range b {
				limit = min(limit, s.Distance(g))
			}
		}
	}
	return limit
}

// Descent returns how far an outline must sink to rest on another, coming from high above it. The result is negative
// if it must rise instead, and there is none if the two would miss each other.
func Descent(outline, onto []movie.Segment) (float64, bool) {
	least := math.Inf(1)
	sweep := func(corners, edges []movie.Segment, sign float64) {
		for _, edge := range edges {
			run := edge.B.X - edge.A.X
			if math.Abs(run) < Skin {
				continue
			}
			for _, s := range corners {
				for _, p := range [2]movie.Point{s.A, s.B} {
					if t, spare := (p.X-edge.A.X)/run, overhang/math.Abs(run); t >= -spare && t <= 1+spare {
						least = min(least, sign*(p.Y-edge.At(t).Y)-Skin*edge.Len()/math.Abs(run))
					}
				}
			}
		}
	}
	sweep(outline, onto, 1)
	sweep(onto, outline, -1)
	return least, !math.IsInf(least, 1)
}

// Approach is [Descent] for an outline that comes from afar in any direction, given as a unit vector.
func Approach(outline, onto []movie.Segment, direction movie.Point) (float64, bool) {
	turn := Pose{Angle: -math.Pi/2 - math.Atan2(direction.Y, direction.X)}
	return Descent(turn.Place(outline), turn.Place(onto))
}

// Place returns segments turned about the origin by the pose's angle, and then moved by its centre.
func (p Pose) Place(segments []movie.Segment) []movie.Segment {
	return (&Shape{edges: segments}).Outline(p)
}

// Touch is a place where an outline meets a face of another, or a corner of another meets its face.
type Touch struct {
	// Normal is the way in which the outline is pressed at Point.
	Point, Normal movie.Point
}

// Touches returns where an outline is within reach of another. Two corners that meet have no normal, and are left out.
func Touches(outline, other []movie.Segment, reach float64) (touches []Touch) {
	sweep := func(corners, edges []movie.Segment, sign float64) {
		for _, s := range corners {
			for _, edge := range edges {
				for _, corner := range [2]movie.Point{s.A, s.B} {
					if c, near := cornerContact(corner, edge, reach); near && !c.atCorner {
						touches = append(touches, Touch{corner, c.normal.Scale(sign)})
					}
				}
			}
		}
	}
	sweep(outline, other, 1)
	sweep(other, outline, -1)
	return touches
}

// Nearest returns the point of an outline that is nearest to another outline, or a point where the two cross.
// Among equals, it is the one nearest to the start of the outline.
func Nearest(outline, other []movie.Segment) movie.Point {
	return geom.Meet(outline, other, math.Inf(1), outline[0].A).On
}

// Touching is the widest gap at which two outlines that the dynamics has brought together still touch.
// It is under two Skins, so that what lies in a cup does not touch the table through it.
const Touching = 1.5 * Skin

// RestsOn reports whether an outline touches another from above.
func RestsOn(outline, base []movie.Segment) bool {
	if Gap(outline, base, Touching) >= Touching {
		return false
	}
	descent, meets := Descent(outline, base)
	return meets && math.Abs(descent) < 4*Touching
}

// Overlap reports whether two outlines cross, or are so close that neither has a side of the other.
func Overlap(a, b []movie.Segment) bool { return Gap(a, b, Skin/10) < Skin/10 }

// Encloses reports whether an outline is a closed loop around another that does not cross it.
func Encloses(loop, inner []movie.Segment) bool {
	return loop[0].A == loop[len(loop)-1].B && geom.Encloses(loop, inner[0].A)
}

// Level returns the angle nearest to a given one at which the shape would stand on a flat floor.
func (s *Shape) Level(angle float64) float64 {
	best := math.Inf(1)
	for _, p := range s.corners {
		for _, q := range s.corners {
			along := q.Sub(p).Unit()
			beneath := func(r movie.Point) bool { return along.Cross(r.Sub(p)) < -Skin/100 }
			if along.Dot(p) < 0 && along.Dot(q) > 0 && !slices.ContainsFunc(s.corners, beneath) {
				if turn := math.Remainder(-math.Atan2(along.Y, along.X)-angle, 2*math.Pi); math.Abs(turn) < math.Abs(best) {
					best = turn
				}
			}
		}
	}
	if math.IsInf(best, 1) {
		return angle
	}
	return angle + best
}

// Overlapping reports whether two of the world's bodies [Overlap].
func (w *World) Overlapping(i, j int) bool {
	w.placed[i].update(&w.Bodies[i])
	w.placed[j].update(&w.Bodies[j])
	return w.placed[i].bounds.Near(w.placed[j].bounds, Skin) && Overlap(w.placed[i].edges, w.placed[j].edges)
}
