package correspond

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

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
		if l := k[i].part(stretch{bare[0].from, bare[len(bare)-1].to}); !other.isTracingError(&l) {
			rest = append(rest, l)
		}
	}
	return rest
}

// isTracingError reports whether a short line is all so near the ink that it may only be a poor trace of it.
func (k ink) isTracingError(l *line) bool {
	const short, near = 10, 1.5 // a length, and a distance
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

// sample is a point of a line, and stands for a length of it.
type sample struct {
	at, along movie.Point
	weight    float64
}

// samples appends samples of the lines about a spacing apart.
func (k ink) samples(into []sample, spacing float64) []sample {
	for i := range k {
		l := &k[i]
		n := math.Ceil(l.length / spacing)
		for j := 0.5; j < n; j++ {
			into = append(into, sample{l.at(l.length * j / n), l.along, l.length / n})
		}
	}
	return into
}

// nearest returns the line that is nearest to a sample, of those that run its way, and its squared distance. It is nil if none is within reach.
func (k ink) nearest(d sample, reach float64) (best *line, least float64) {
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
