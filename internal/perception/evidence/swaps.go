package evidence

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/movie"
)

const (
	// leastJump is the share of its size that a track must jump, and suddenness how many times its pace before and after.
	leastJump, suddenness = 0.25, 4
	// swapMiss is the share of the jump by which each of two tracks may miss the place that the other has left.
	swapMiss = 0.35
)

// Swap is a frame in which each of two tracks jumps to where the other was.
type Swap struct{ A, B, Frame int }

// jump is a step of a track that is out of all keeping with its pace.
type jump struct {
	thing, frame int
	from, to     movie.Point
}

// Swaps lists the frames in which two tracks seem to exchange the things that they follow, in order.
func (e *Evidence) Swaps() []Swap {
	var jumps []jump
	for i := range e.Things {
		jumps = append(jumps, e.jumps(i)...)
	}
	slices.SortStableFunc(jumps, func(a, b jump) int { return cmp.Compare(a.frame, b.frame) })
	var swaps []Swap
	for n, a := range jumps {
		for _, b := range jumps[n+1:] {
			if b.frame-a.frame > e.Count(RestTime) {
				break
			}
			if miss := swapMiss * a.to.Sub(a.from).Len(); a.thing != b.thing && a.to.Sub(b.from).Len() <= miss && b.to.Sub(a.from).Len() <= miss {
				swaps = append(swaps, Swap{min(a.thing, b.thing), max(a.thing, b.thing), a.frame})
				break
			}
		}
	}
	return swaps
}

// jumps looks at the frames in which a thing is seen, so that it also finds a jump across a short gap.
func (e *Evidence) jumps(i int) []jump {
	t := &e.Things[i]
	if t.Immobile {
		return nil
	}
	var found []jump
	var recent [4]int // the last frames seen, the latest last
	count := 0
	pace := func(k int) float64 {
		return t.Centre(recent[k+1]).Sub(t.Centre(recent[k])).Len() / float64(recent[k+1]-recent[k])
	}
	for _, span := range t.Seen.Intersect(t.Present) {
		for f := span.Start; f <= span.End; f++ {
			recent, count = [4]int{recent[1], recent[2], recent[3], f}, count+1
			from, to := t.Centre(recent[1]), t.Centre(recent[2])
			if count >= len(recent) && to.Sub(from).Len() > leastJump*t.Size && pace(1) > suddenness*max(pace(0), pace(2)) {
				found = append(found, jump{i, recent[2], from, to})
			}
		}
	}
	return found
}
