package correspond

import (
	"math"

	"github.com/abigail/abigail/movie"
)

// line is a segment with its direction and length.
type line struct {
	movie.Segment
	along  movie.Point
	length float64
}

func lineOf(a, b movie.Point) line {
	d := b.Sub(a)
	length := math.Sqrt(d.Dot(d))
	if length == 0 {
		return line{Segment: movie.Segment{A: a, B: b}, along: movie.Point{X: 1}}
	}
	return line{movie.Segment{A: a, B: b}, d.Scale(1 / length), length}
}

// at returns the point at a distance from the line's start.
func (l *line) at(distance float64) movie.Point { return l.A.Add(l.along.Scale(distance)) }

// locate returns how far along the line a point is, and how far to its side.
func (l *line) locate(p movie.Point) (along, aside float64) {
	d := p.Sub(l.A)
	return l.along.Dot(d), l.along.Cross(d)
}

// squaredDistance is that from a point to the nearest of the line.
func (l *line) squaredDistance(p movie.Point) float64 {
	along, aside := l.locate(p)
	along = math.Abs(along-l.length/2) - l.length/2
	along = (along + math.Abs(along)) / 2 // a branch here could not be predicted
	return along*along + aside*aside
}

// crossing returns where two lines would cross if they were long enough.
func (l *line) crossing(g *line) (movie.Point, bool) {
	sine := l.along.Cross(g.along)
	if sine == 0 {
		return movie.Point{}, false
	}
	return l.at(g.A.Sub(l.A).Cross(g.along) / sine), true
}

func (l *line) part(s stretch) line { return lineOf(l.at(s.from), l.at(s.to)) }

// runsWith reports whether two lines may have one direction. That of a short line is less certain.
func (l *line) runsWith(g *line) bool {
	const leastSine, mostSine, play = 0.1, 0.7, 2.5 // play is how far to the side a line's end may be off
	sine := math.Abs(l.along.Cross(g.along))
	return sine < leastSine || sine*l.length < play || sine*g.length < play && sine < mostSine
}

// stretch is a part of a line, by distances from its start.
type stretch struct{ from, to float64 }

func (s stretch) len() float64 { return s.to - s.from }

// where narrows a stretch to the distances d at which value + d·slope is from low to high.
func (s stretch) where(value, slope, low, high float64) stretch {
	const level = 1e-9 // a slope that is only rounding, and not safe to divide by
	if math.Abs(slope) < level {
		if value < low || value > high {
			return stretch{}
		}
		return s
	}
	from, to := (low-value)/slope, (high-value)/slope
	if slope < 0 {
		from, to = to, from
	}
	return stretch{max(s.from, from), min(s.to, to)}
}

// under returns the stretch of a line that another is drawn over. Its length is not positive if there is none.
func (l *line) under(g *line) stretch {
	const overrun = 0.7 // how far a line covers beyond its ends
	along, aside := g.locate(l.A)
	sine := g.along.Cross(l.along)
	end := aside + sine*l.length
	if toOneSide := aside > 1 && end > 1 || aside < -1 && end < -1; toOneSide || !l.runsWith(g) {
		return stretch{}
	}
	return stretch{0, l.length}.where(aside, sine, -1, 1).where(along, g.along.Dot(l.along), -overrun, g.length+overrun)
}
