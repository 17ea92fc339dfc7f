package objects

import (
	"math"

	"github.com/abigail/abigail/movie"
)

// placement puts a template in the picture: turned by the unit vector heading, with its origin at shift.
type placement struct{ shift, heading movie.Point }

func (p placement) apply(q movie.Point) movie.Point { return p.shift.Add(turn(q, p.heading)) }
func (p placement) undo(q movie.Point) movie.Point  { return turnBack(q.Sub(p.shift), p.heading) }

// match is an end as the template has it and as a frame shows it.
type match struct {
	end            int
	model, sighted movie.Point
}

// fitter places a rigid template on frame after frame.
type fitter struct {
	body body
	// template has a point for each of the body's ends, NaN where it is not known.
	template []movie.Point
	// limit is the distance from its place beyond which an end is wild, and radius the template's radius of gyration.
	limit, radius float64
	// matches holds the ends seen in the last frame, those that fit first.
	matches []match
	fitting int
}

// fit places the template on a frame by least squares, leaving out wild ends. It fails if they are not a minority.
// Where too little is seen to fix the angle well, the previous heading is kept if it fits.
func (r *fitter) fit(frame movie.Frame, previous movie.Point) (placement, bool) {
	r.matches = r.matches[:0]
	for k, s := range r.body.Segments {
		if g := frame[s]; g.Seen() && seenPoint(r.template[2*k]) {
			r.matches = append(r.matches, match{2 * k, r.template[2*k], g.A}, match{2*k + 1, r.template[2*k+1], g.B})
		}
	}
	for r.fitting = len(r.matches); 2*r.fitting > len(r.matches); {
		matches := r.matches[:r.fitting]
		model, sighted, heading, inertia := align(matches)
		if r.fitting < len(r.template) && inertia < square(r.radius) && previous != (movie.Point{}) {
			if p := (placement{sighted.Sub(turn(model, previous)), previous}); worstFit(matches, p) <= square(r.limit/2) {
				return p, true
			}
		}
		p := placement{sighted.Sub(turn(model, heading)), heading}
		worst := worstFit(matches, p)
		if worst <= square(r.limit) {
			return p, true
		}
		// The worst end drags the others off their places too, but by less than this share of its own distance.
		const dragged = 0.9
		for i := r.fitting - 1; i >= 0; i-- {
			if !(distanceSquared(p.apply(matches[i].model), matches[i].sighted) < square(dragged)*worst) {
				r.fitting--
				matches[i], matches[r.fitting] = matches[r.fitting], matches[i]
			}
		}
	}
	return placement{}, false
}

// align returns the centroids of the two sides of some matches, the best turn from one to the other,
// and the sum of the model's squared distances from its centroid.
func align(matches []match) (model, sighted, heading movie.Point, inertia float64) {
	for _, m := range matches {
		model, sighted = model.Add(m.model), sighted.Add(m.sighted)
	}
	share := 1 / float64(len(matches))
	model, sighted = model.Scale(share), sighted.Scale(share)
	for _, m := range matches {
		arm := m.model.Sub(model)
		heading, inertia = heading.Add(turnBack(m.sighted.Sub(sighted), arm)), inertia+arm.Dot(arm)
	}
	if heading = heading.Unit(); heading == (movie.Point{}) {
		heading.X = 1
	}
	return model, sighted, heading, inertia
}

// worstFit returns the largest squared distance of an end from its place.
func worstFit(matches []match, p placement) float64 {
	worst := 0.0
	for _, m := range matches {
		worst = max(worst, distanceSquared(p.apply(m.model), m.sighted))
	}
	return worst
}

// centre moves the template's origin to its centre of mass, and returns where that was.
func (r *fitter) centre() movie.Point {
	centre, _ := massCentre(segmentsOf(r.template))
	sum, n := 0.0, 0.0
	for i, p := range r.template {
		if r.template[i] = p.Sub(centre); seenPoint(p) {
			sum, n = sum+distanceSquared(p, centre), n+1
		}
	}
	r.radius = max(math.Sqrt(sum/n), r.limit)
	return centre
}

func segmentsOf(ends []movie.Point) []movie.Segment {
	segments := make([]movie.Segment, len(ends)/2)
	for k := range segments {
		segments[k] = movie.Segment{A: ends[2*k], B: ends[2*k+1]}
	}
	return segments
}
