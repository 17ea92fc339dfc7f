package region

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

// line is fitted to the points from one break of a path to the next.
type line struct {
	through, along movie.Point
	from, to       int
}

func (l line) foot(p movie.Point) movie.Point {
	return l.through.Add(l.along.Scale(p.Sub(l.through).Dot(l.along)))
}

// path is points about a pixel apart. Indices go round if it is closed.
type path struct {
	points []movie.Point
	// blunt is how many points at either end of a straight stretch may belong to a rounded corner.
	blunt int
}

func (p path) at(i int) movie.Point {
	for i >= len(p.points) {
		i -= len(p.points)
	}
	return p.points[i]
}

// fit returns the line of least squares, and the greatest distance of a point from it.
func (p path) fit(from, to int) (l line, worst float64) {
	trim := min(p.blunt, (to-from)/4)
	var xx, xy, yy float64
	for i := from + trim; i <= to-trim; i++ {
		l.through = l.through.Add(p.at(i))
	}
	l.through = l.through.Scale(1 / float64(to-from-2*trim+1))
	for i := from + trim; i <= to-trim; i++ {
		d := p.at(i).Sub(l.through)
		xx, xy, yy = xx+d.X*d.X, xy+d.X*d.Y, yy+d.Y*d.Y
	}
	l.along.Y, l.along.X = math.Sincos(math.Atan2(2*xy, xx-yy) / 2)
	for i := from + trim; i <= to-trim; i++ {
		worst = max(worst, math.Abs(p.at(i).Sub(l.through).Cross(l.along)))
	}
	l.from, l.to = from, to
	return l, worst
}

// split appends the lines of a stretch, which it breaks at its furthest point for as long as that is further than within.
func (p path) split(lines []line, from, to int, within float64) []line {
	start, furthest, worst := p.at(from), 0, within*within
	along, length := movie.Point{X: 1}, p.at(to).Sub(start).Len()
	if length > 0 {
		along = p.at(to).Sub(start).Unit()
	}
	for i := from + 1; i < to; i++ {
		d := p.at(i).Sub(start)
		aside, beyond := along.Cross(d), along.Dot(d)
		if beyond > length {
			beyond -= length
		} else if beyond > 0 {
			beyond = 0
		}
		if squared := aside*aside + beyond*beyond; squared > worst {
			furthest, worst = i, squared
		}
	}
	if furthest == 0 {
		l, _ := p.fit(from, to)
		return append(lines, l)
	}
	return p.split(p.split(lines, from, furthest, within), furthest, to, within)
}

// Corners returns the corners of straight lines fitted to points about a pixel apart. A corner that is rounded over as many as
// blunt points each way is made sharp again. The first corner of a closed path is not repeated.
func Corners(points []movie.Point, closed bool, blunt int) []movie.Point {
	const (
		breakAt  = 1.0 // pixels; the staircase of a straight edge stays within it
		rejoinAt = 0.8 // pixels from one line that is fitted to two
	)
	p, from, to := path{points, blunt}, 0, len(points)-1
	if closed {
		for i, q := range points { // the furthest from any point is a corner
			if q.Sub(points[0]).Len() > points[from].Sub(points[0]).Len() {
				from = i
			}
		}
		to = from + len(points)
	}
	var lines []line
	for _, l := range p.split(nil, from, to, breakAt) {
		if last := len(lines) - 1; last >= 0 {
			if both, worst := p.fit(lines[last].from, l.to); worst < rejoinAt {
				lines[last] = both
				continue
			}
		}
		lines = append(lines, l)
	}
	lines = p.sharpen(lines, closed)
	var corners []movie.Point
	for i, l := range lines {
		if i == 0 && !closed {
			corners = append(corners, l.foot(p.at(l.from)))
		} else {
			corner, _ := p.meet(lines[(i+len(lines)-1)%len(lines)], l)
			corners = append(corners, corner)
		}
	}
	if last := lines[len(lines)-1]; !closed {
		corners = append(corners, last.foot(p.at(last.to)))
	}
	return corners
}

// meet returns where one line ends and the next begins, and whether that is where they cross.
func (p path) meet(a, b line) (corner movie.Point, sharp bool) {
	between := a.foot(p.at(a.to)).Add(b.foot(p.at(b.from))).Scale(0.5)
	if sine := a.along.Cross(b.along); sine != 0 {
		crossing := a.through.Add(a.along.Scale(b.through.Sub(a.through).Cross(b.along) / sine))
		if rounding := 1.5*float64(p.blunt) + 1; crossing.Sub(between).Len() < rounding {
			return crossing, true
		}
	}
	return between, false
}

// sharpen drops the short lines that only round a corner between two longer ones.
func (p path) sharpen(lines []line, closed bool) []line {
	size := func(l line) int { return l.to - l.from }
	for i := 0; i < len(lines) && len(lines) > 2; i++ {
		if closed && len(lines) == 3 || !closed && (i == 0 || i == len(lines)-1) {
			continue
		}
		before, own, after := lines[(i+len(lines)-1)%len(lines)], lines[i], lines[(i+1)%len(lines)]
		short := size(own) <= 2*p.blunt && 2*size(own) <= min(size(before), size(after))
		if _, sharp := p.meet(before, after); sharp && short {
			lines = slices.Delete(lines, i, i+1)
			i--
		}
	}
	return lines
}
