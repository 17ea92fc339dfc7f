package correspond

import (
	"cmp"
	"math"
	"slices"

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
	const leastSine, play = 0.1, 2.5
	sine := math.Abs(l.along.Cross(g.along))
	return sine < leastSine || sine*l.length < play || sine*g.length < play && sine < 0.7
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
	const overrun = 0.7
	along, aside := g.locate(l.A)
	sine := g.along.Cross(l.along)
	end := aside + sine*l.length
	if toOneSide := aside > 1 && end > 1 || aside < -1 && end < -1; toOneSide || !l.runsWith(g) {
		return stretch{}
	}
	return stretch{0, l.length}.where(aside, sine, -1, 1).where(along, g.along.Dot(l.along), -overrun, g.length+overrun)
}

// ink is lines in no order.
type ink []line

func (k ink) length() (sum float64) {
	for i := range k {
		sum += k[i].length
	}
	return sum
}

func (k ink) segments() []movie.Segment {
	all := make([]movie.Segment, len(k))
	for i := range k {
		all[i] = k[i].Segment
	}
	return all
}

func (k ink) bounds() movie.Box { return movie.Bounds(k.segments()) }

// around appends the lines that may come within reach of a point.
func (k ink) around(into ink, p movie.Point, reach float64) ink {
	for i := range k {
		if k[i].squaredDistance(p) <= reach*reach {
			into = append(into, k[i])
		}
	}
	return into
}

// touches reports whether an end of some line is within a gap of other ink.
func (k ink) touches(other ink, gap float64) bool {
	return slices.ContainsFunc(k, func(l line) bool { return other.reaches(l.A, gap) || other.reaches(l.B, gap) })
}

// bare appends the stretches of a line over which none of the ink is drawn, in order.
func (k ink) bare(into []stretch, l *line) []stretch {
	var room [8]stretch
	covered := room[:0]
	for i := range k {
		if s := l.under(&k[i]); s.len() > 0 {
			covered = append(covered, s)
		}
	}
	slices.SortFunc(covered, func(a, b stretch) int { return cmp.Compare(a.from, b.from) })
	from := 0.0
	for _, s := range covered {
		if s.from > from {
			into = append(into, stretch{from, s.from})
		}
		from = max(from, s.to)
	}
	if from < l.length {
		into = append(into, stretch{from, l.length})
	}
	return into
}

// uncovered returns the length of a line over which none of the ink is drawn.
func (k ink) uncovered(l *line) (sum float64) {
	var room [4]stretch
	for _, s := range k.bare(room[:0], l) {
		sum += s.len()
	}
	return sum
}

// covers returns the share of other ink over which this is drawn.
func (k ink) covers(other ink) float64 {
	var bare float64
	for i := range other {
		bare += k.uncovered(&other[i])
	}
	return 1 - bare/other.length()
}

// speck is the length below which what is left of a line means nothing.
const speck = 1.5

// without returns the lines with their ends cut back to where other ink is not drawn. A line that goes on at both sides of the
// other ink is taken to pass beneath it.
func (k ink) without(other ink) (rest ink) {
	var room [4]stretch
	for i := range k {
		bare := slices.DeleteFunc(other.bare(room[:0], &k[i]), func(s stretch) bool { return s.len() < speck })
		if len(bare) == 0 {
			continue
		}
		if l := k[i].part(stretch{bare[0].from, bare[len(bare)-1].to}); !other.hugs(&l) {
			rest = append(rest, l)
		}
	}
	return rest
}

// hugs reports whether a short line is all so near the ink that it may be an error in tracing it.
func (k ink) hugs(l *line) bool {
	const short, near = 10, 1.5
	return l.length < short && k.reaches(l.At(0.5), near) && k.reaches(l.A, near) && k.reaches(l.B, near)
}

// reaches reports whether some line comes within a gap of a point.
func (k ink) reaches(p movie.Point, gap float64) bool {
	for i := range k {
		if k[i].squaredDistance(p) < gap*gap {
			return true
		}
	}
	return false
}

// dot is a sample of a line, and stands for a length of it.
type dot struct {
	at, along movie.Point
	weight    float64
}

// dots appends samples of the lines about a spacing apart.
func (k ink) dots(into []dot, spacing float64) []dot {
	for i := range k {
		l := &k[i]
		n := math.Ceil(l.length / spacing)
		for j := 0.5; j < n; j++ {
			into = append(into, dot{l.at(l.length * j / n), l.along, l.length / n})
		}
	}
	return into
}

// nearest returns the line that is nearest to a dot, of those that run its way, and its squared distance. It is nil if none is within reach.
func (k ink) nearest(d dot, reach float64) (best *line, least float64) {
	const across, stub = 0.65, 2 // a sine, and the length of a line that has no direction
	least = reach * reach
	for i := range k {
		l := &k[i]
		if aside := l.along.X*(d.at.Y-l.A.Y) - l.along.Y*(d.at.X-l.A.X); aside*aside >= least {
			continue
		}
		if sine := l.along.Cross(d.along); sine*sine < across*across || l.length < stub {
			if distance := l.squaredDistance(d.at); distance < least {
				best, least = l, distance
			}
		}
	}
	return best, least
}
