package evidence

import (
	"math"

	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/timeline"
)

// A movie has no units, so the pull of gravity is judged from the sizes of things, in sizes a second squared.
const (
	// handheldGravity is that for a thing that fits in the hand, 30 cm across.
	handheldGravity = 33
	// A figure is from 80 cm to 2 m across.
	tallGravity, shortGravity = 5, 12
	// gravitySigma is the standard deviation of the logarithm of gravity about that guess: a factor of two.
	gravitySigma = 0.7
)

// gravity is the acceleration of flight, in the movie's units.
type gravity struct {
	pull float64
	// slowness is how many times longer a flight takes than the sizes of things suggest.
	slowness float64
}

// findGravity goes by the sizes of things, unless long flights show a much weaker pull, as in slow motion and many simulations.
func (e *Evidence) findGravity() gravity {
	guess := e.guessGravity()
	var pulls []float64
	for i := range e.Things {
		if t := &e.Things[i]; !t.Jointed && !t.Immobile && !t.Bound {
			pulls = append(pulls, e.longFlights(t)...)
		}
	}
	if pull := median.Of(pulls); len(pulls) > 0 && math.Log(guess/pull) > gravitySigma {
		return gravity{pull, math.Sqrt(guess / pull)}
	}
	return gravity{guess, 1}
}

// guessGravity returns the acceleration that flight probably has in the movie's units.
func (e *Evidence) guessGravity() float64 {
	smallest, figure := math.Inf(1), 0.0
	for i := range e.Things {
		if t := &e.Things[i]; t.Jointed {
			figure = max(figure, t.Size)
		} else if !t.Immobile {
			smallest = min(smallest, t.Size)
		}
	}
	if figure > smallest {
		return min(max(handheldGravity*smallest, tallGravity*figure), shortGravity*figure)
	}
	return handheldGravity * smallest
}

// longFlights returns the pull in each frame about which a thing keeps to one parabola for twice RestTime, and follows it to a collision
// or out of view. A hand may gather speed as evenly, but it eases off again.
func (e *Evidence) longFlights(t *Thing) (pulls []float64) {
	const evenShare = 0.15 // by which the pull may vary
	quarter := e.Count(RestTime / 2)
	half, noise := 2*quarter, bendError(t.Error)
	pullAt := func(f, reach int) (down, sideways float64) {
		bend := t.shift(f, f+reach).minus(t.shift(f-reach, f)).by
		return -bend.Y, math.Abs(bend.X)
	}
	arcs := func(f int) bool {
		sag, sideways := pullAt(f, half)
		if sag < max(noiseBound*noise, NearGap*t.tolerance) || sideways > noise+evenShare*sag {
			return false
		}
		early, _ := pullAt(f-quarter, quarter)
		late, _ := pullAt(f+quarter, quarter)
		return max(math.Abs(early-sag/4), math.Abs(late-sag/4)) <= 2*noise+evenShare*sag/4
	}
	for _, seen := range t.Present {
		for _, span := range clock.Clip(t.Moving, timeline.Span{Start: seen.Start + half, End: seen.End - half}) {
			for _, run := range timeline.Where(span, arcs) {
				end := run.End + half
				sank := -t.shift(run.End, end).by.Y
				struck := t.Kinked(timeline.Span{Start: end - quarter, End: end + e.Count(ImpactTime)}) && sank > t.Size/4
				if leaves := end == seen.End && sank > t.Size; !struck && !leaves {
					continue
				}
				for f := run.Start; f <= run.End; f++ {
					sag, _ := pullAt(f, half)
					pulls = append(pulls, sag/(e.Seconds(half)*e.Seconds(half)))
				}
			}
		}
	}
	return pulls
}
