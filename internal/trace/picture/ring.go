package picture

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// rings gives outlines, whose corners differ from frame to frame, one number of points. Each corner has a point, and
// each point moves as little as that allows, so the tip of a finger stays the same point.
func rings(outlines [][]movie.Point) []movie.Frame {
	const fewest, most = 12, 96
	size := fewest
	for _, corners := range outlines {
		size = max(size, min(len(corners)*3/2, most))
	}
	frames := make([]movie.Frame, len(outlines))
	var ring []movie.Point
	for t, corners := range outlines {
		switch {
		case len(corners) < 3:
		case t > 0 && slices.Equal(corners, outlines[t-1]):
			frames[t] = frames[t-1]
		default:
			corners = simplified(corners, size*3/4)
			if ring == nil {
				ring = divided(corners, size)
			} else {
				ring = reseat(carried(ring, corners), corners)
			}
			for i, p := range ring {
				frames[t] = append(frames[t], movie.Segment{A: p, B: ring[(i+1)%size]})
			}
		}
	}
	return frames
}

// simplified drops the corners that cut off least, until few enough are left.
func simplified(corners []movie.Point, most int) []movie.Point {
	corners = slices.Clone(corners)
	for n := len(corners); n > most; n-- {
		slightest, least := 0, math.Inf(1)
		for i, p := range corners {
			if area := math.Abs(corners[(i+n-1)%n].Sub(p).Cross(corners[(i+1)%n].Sub(p))); area < least {
				slightest, least = i, area
			}
		}
		corners = slices.Delete(corners, slightest, slightest+1)
	}
	return corners
}

// divided halves a loop's longest edge until it has a number of points.
func divided(corners []movie.Point, size int) []movie.Point {
	ring := slices.Clone(corners)
	for n := len(ring); n < size; n++ {
		longest, most := 0, 0.0
		for i, p := range ring {
			if length := ring[(i+1)%n].Sub(p).Len(); length > most {
				longest, most = i, length
			}
		}
		ring = slices.Insert(ring, longest+1, ring[longest].Add(ring[(longest+1)%n]).Scale(0.5))
	}
	return ring
}

// carried moves a ring as far as the middle of its line has gone in becoming an outline.
func carried(ring, corners []movie.Point) []movie.Point {
	middle := func(loop []movie.Point) (sum movie.Point) {
		for _, e := range edgesOf([][]movie.Point{loop}) {
			sum = sum.Add(e.At(0.5).Scale(e.Len()))
		}
		return sum.Scale(1 / lengthOf(loop))
	}
	edges := edgesOf([][]movie.Point{corners})
	misfit := func(shift movie.Point) (sum float64) {
		for _, p := range ring {
			sum += geom.DistanceTo(edges, p.Add(shift))
		}
		return sum
	}
	shift := middle(corners).Sub(middle(ring))
	if misfit(movie.Point{}) < misfit(shift) { // only a limb has moved
		return ring
	}
	moved := make([]movie.Point, len(ring))
	for i, p := range ring {
		moved[i] = p.Add(shift)
	}
	return moved
}

// seat is a place on an outline that a point of a ring may take. A corner must be taken.
type seat struct {
	at     movie.Point
	corner bool
}

// reseat puts a ring's points on an outline in their order, with the least sum of squared moves, by dynamic programming.
func reseat(ring, corners []movie.Point) []movie.Point {
	const seatsForPoint = 4
	var seats []seat
	spacing := lengthOf(corners) / float64(seatsForPoint*len(ring))
	for _, e := range edgesOf([][]movie.Point{corners}) {
		for i, n := 0.0, math.Ceil(e.Len()/spacing); i < n; i++ {
			seats = append(seats, seat{e.At(i / n), i == 0})
		}
	}
	move := func(p, q movie.Point) float64 { return p.Sub(q).Dot(p.Sub(q)) }

	// 1. Begin with the point that is nearest to a corner.
	var first, start int
	for k, s := range seats {
		for i := 0; s.corner && i < len(ring); i++ {
			if move(ring[i], s.at) < move(ring[first], seats[start].at) {
				first, start = i, k
			}
		}
	}
	seats = slices.Concat(seats[start:], seats[:start+1])

	// 2. cost[k] is the least for the points so far, with the last of them in seat k. Going round, the first point ends in the last seat.
	cost, from := slices.Repeat([]float64{math.Inf(1)}, len(seats)), make([][]int, len(ring)+1)
	cost[0] = 0
	for i := 1; i <= len(ring); i++ {
		from[i] = make([]int, len(seats))
		best, least := 0, math.Inf(1)
		for k, s := range seats {
			before := cost[k]
			cost[k], from[i][k] = least+move(ring[(first+i)%len(ring)], s.at), best
			if s.corner || before < least {
				best, least = k, before
			}
		}
	}

	// 3. Read the seats back.
	seated := make([]movie.Point, len(ring))
	for i, k := len(ring), len(seats)-1; i > 0; i, k = i-1, from[i][k] {
		seated[(first+i)%len(ring)] = seats[k].at
	}
	return seated
}
