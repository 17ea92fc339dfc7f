package evidence

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/perception/clock"
)

// A movie has no units, so the pull of gravity is judged from the sizes of things, in sizes a second squared.
const (
	// handyGravity is that for a thing that fits in the hand, 30 cm across.
	handyGravity = 33
	// A figure is from 80 cm to 2 m across.
	tallGravity, shortGravity = 5, 12
	// gravitySpread is the standard deviation of the logarithm of gravity about that guess: a factor of two.
	gravitySpread = 0.7
)

const (
	// dragShare is the part of its acceleration by which a flight may differ from a parabola, through drag and uneven frame times.
	dragShare = 0.2
	// hovering is the misfit of flight for a thing that does not fall at all.
	hovering = 4
	// In a cartoon, things rise and fall at one speed. cartoonish is the misfit of that, brisk the least such speed
	// in the thing's own sizes a second, and evenShare how much it may vary.
	cartoonish, brisk, evenShare = 1.7, 1.5, 0.05
	// glimpse is the misfit where too little is seen to tell.
	glimpse = 2
)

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
		return min(max(handyGravity*smallest, tallGravity*figure), shortGravity*figure)
	}
	return handyGravity * smallest
}

// flight measures how far each frame is from lying on a parabola. A frame takes the best of the windows that hold it,
// so that a bounce or a release nearby does not count against it.
func (e *Evidence) flight(t *Thing, gravity float64) []float32 {
	// The window is as short as lets a sag stand out from the noise, since flights between two bounces are short too.
	short, long := e.Count(min(GripTime, max(ImpactTime, math.Sqrt(noiseBound*math.Sqrt(6)*t.Error/gravity)))), e.Count(GripTime)
	misfits := slices.Repeat([]float32{hovering}, e.Frames)
	lower := func(from, to int, misfit float64) {
		for f := from; f <= to; f++ {
			misfits[f] = min(misfits[f], float32(misfit))
		}
	}
	for _, seen := range t.Present {
		if seen.Len() <= 2*long {
			lower(seen.Start, seen.End, glimpse)
		}
		for _, span := range clock.Clip(t.Stirring, seen) {
			for f := span.Start; f <= span.End; f++ {
				if f-short >= seen.Start && f+short <= seen.End {
					lower(f-short, f+short, t.parabola(f, short, gravity*e.Seconds(short)*e.Seconds(short), t.ErrorAt(f)))
				}
				if f-long >= seen.Start && f+long <= seen.End && t.glides(f-long, f, f+long, e.Seconds(long)) {
					lower(f-long, f+long, cartoonish)
				}
			}
		}
	}
	for _, gap := range e.Lasting(slices.Clone(t.guessed), ImpactTime) { // an interpolated path is no evidence against flight
		around := clock.Widen(gap, short, t.Present)
		lower(around.Start, around.End, glimpse)
	}
	return misfits
}

// parabola returns the misfit of flight over so many frames on each side of one, given the sag that is expected there and the error of a place.
func (t *Thing) parabola(frame, half int, sag, sigma float64) float64 {
	bend, noise := t.shift(frame, frame+half).minus(t.shift(frame-half, frame)).least(), math.Sqrt(6)*sigma
	fall := -bend.Y - noise/2
	if fall <= 0 || t.AtEdge(frame-half) || t.AtEdge(frame+half) {
		return hovering
	}
	// Gravity does pull, and it does not pull sideways.
	return math.Hypot(max(0, math.Log(sag/-bend.Y))/gravitySpread, bend.X/(noise+dragShare*fall))
}

// glides reports whether a thing rises or sinks briskly and evenly over two steps that each take so many seconds.
func (t *Thing) glides(from, via, to int, seconds float64) bool {
	first, second := t.shift(from, via), t.shift(via, to)
	bend := second.minus(first)
	return math.Abs(first.by.Y) >= brisk*t.Size*seconds && bend.by.Len()+bend.doubt.Len() <= evenShare*first.by.Len()
}
