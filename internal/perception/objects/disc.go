package objects

import (
	"math"

	"github.com/abigail/abigail/movie"
)

const (
	// discCorners is the fewest corners of an outline that stands for a circle.
	discCorners = 12
	// widestChord is the longest side of a disc, in radii. It spans 45 degrees, half as much again as a side of twelve does.
	widestChord = 0.77
	// roundShare is how far a corner may lie off its disc's circle, as a share of the radius, noise aside.
	roundShare = 0.02
	// roundSigmas is the same for noise, in standard deviations of a coordinate.
	roundSigmas = 3
	// roughestDisc bounds the two together, as a share of the radius, so that noise does not make a disc of any blob.
	roughestDisc = 0.12
)

// radius returns the radius of a rigid object that is a disc about its centre of mass, and otherwise 0.
func (f *follower) radius(o *Object) float64 {
	if f.movie.Model != nil || len(o.template) < discCorners {
		return 0
	}
	outermost := 0.0
	for _, s := range o.template {
		if s.Seen() {
			outermost = max(outermost, s.A.Len(), s.B.Len())
		}
	}
	slack := min(roundShare*outermost+roundSigmas*max(o.Error, f.noise.rounding), roughestDisc*outermost)
	onRim := func(p movie.Point) bool { return p.Len() >= outermost-2*slack }
	var sides, radii, swept float64
	for _, s := range o.template {
		if onRim(s.A) && onRim(s.B) && s.Len() <= widestChord*outermost+slack {
			sides, radii = sides+1, radii+(s.A.Len()+s.B.Len())/2
			swept += math.Abs(math.Atan2(s.A.Cross(s.B), s.A.Dot(s.B)))
		}
	}
	closed := swept > 2*math.Pi-math.Pi/sides // to within half a side
	if sides < discCorners || !closed {
		return 0
	}
	return radii / sides
}
