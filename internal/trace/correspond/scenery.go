package correspond

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

// persistent returns the lines that are there whenever nothing covers them, the floor apart.
func (f *film) persistent() (found ink) {
	const sources, witnesses = 5, 60 // the frames from which lines are taken, and those in which they are checked
	frames := f.spread(witnesses)
	for _, t := range f.spread(sources) {
		for _, l := range f.frames[t].without(slices.Concat(found, f.floor)).straightened() {
			for _, s := range f.persistentParts(&l, frames) {
				found = append(found, l.part(s))
			}
		}
	}
	var views []ink
	for _, t := range f.spread(viewsAveraged) {
		views = append(views, f.frames[t])
	}
	return found.straightened().averaged(views)
}

// persistentParts returns the stretches of a line that are seen in most of some frames, and never missed for longer than a dropout.
func (f *film) persistentParts(l *line, frames []int) (parts []stretch) {
	const mostMissed, leastSeen = 0.25, 0.4 // shares of the frames
	type record struct {
		seen, missed, run int
		gone              bool
	}
	records := make([]record, int(math.Ceil(l.length)))
	step, left := l.length/float64(len(records)), len(records)
	longest := max(2, f.dropout*len(frames)/len(f.frames))
	var bare []stretch
	for _, t := range frames {
		bare = f.frames[t].bare(bare[:0], l)
		for i := range records {
			r, at := &records[i], (float64(i)+0.5)*step
			switch {
			case r.gone:
			case !slices.ContainsFunc(bare, func(s stretch) bool { return s.from <= at && at <= s.to }):
				r.seen, r.run = r.seen+1, 0
			case !f.hidden(t, l.at(at)) && (f.inked == nil || !f.inked(t, l.at(at).Scale(f.unit))):
				r.missed, r.run = r.missed+1, r.run+1
				if r.gone = r.run > longest || float64(r.missed) > mostMissed*float64(len(frames)); r.gone {
					left--
				}
			}
		}
		if left == 0 {
			return nil
		}
	}
	from := 0
	for i := range len(records) + 1 {
		if i < len(records) && !records[i].gone && float64(records[i].seen) >= leastSeen*float64(len(frames)) {
			continue
		}
		if s := (stretch{float64(from) * step, float64(i) * step}); s.len() >= min(l.length-step/2, 2*speck) {
			parts = append(parts, s)
		}
		from = i + 1
	}
	return parts
}

// viewsAveraged is the number of views from which a line's place is taken.
const viewsAveraged = 15

// averaged moves each line sideways to where it usually is in some views.
func (k ink) averaged(views []ink) ink {
	const leastDrawn = 0.7 // of a line, in a view that counts
	moved := slices.Clone(k)
	for i := range k {
		l := &k[i]
		var atStart, atEnd []float64
		for _, view := range views {
			// The least squares of the offset of what is drawn over the line, against the distance from its middle.
			var n, x, xx, y, xy float64
			for j := range view {
				s := view[j].under(l)
				if s.len() <= 0 {
					continue
				}
				for _, share := range [...]float64{0.21, 0.79} { // Gauss's two points
					along, aside := l.locate(view[j].at(s.from + share*s.len()))
					along, w := along-l.length/2, s.len()/2
					n, x, xx, y, xy = n+w, x+w*along, xx+w*along*along, y+w*aside, xy+w*along*aside
				}
			}
			if n > leastDrawn*l.length && n*xx > x*x {
				slope := (n*xy - x*y) / (n*xx - x*x)
				middle := (y - slope*x) / n
				atStart, atEnd = append(atStart, middle-slope*l.length/2), append(atEnd, middle+slope*l.length/2)
			}
		}
		if len(atStart) > 0 {
			moved[i] = lineOf(l.A.Add(l.along.Perp().Scale(median.Of(atStart))), l.B.Add(l.along.Perp().Scale(median.Of(atEnd))))
		}
	}
	return moved
}

// ownLines returns the persistent lines less those that are only a part of something that moves: the side of a box that slides a
// little way, or a limb near its pivot. moving has the lines of the bodies in each frame.
func (f *film) ownLines(persistent ink, moving []ink) (own ink) {
	const often = 0.25 // of the frames
	frames := f.spread(2 * viewsAveraged)
	bodiesAlone := film{frames: moving, dropout: f.dropout}
	var carried ink
	for i := range persistent {
		for _, s := range bodiesAlone.persistentParts(&persistent[i], frames) {
			carried = append(carried, persistent[i].part(s))
		}
	}
	continued := make([]int, len(persistent))
	for _, t := range frames {
		rest := f.frames[t].without(slices.Concat(persistent, moving[t], f.floor))
		for i := range persistent {
			if slices.ContainsFunc(rest, func(g line) bool { return continues(&persistent[i], &g) }) {
				continued[i]++
			}
		}
	}
	for i, l := range persistent {
		if float64(continued[i]) < often*float64(len(frames)) && (ink{l}).without(carried) != nil {
			own = append(own, l)
		}
	}
	return own
}

// continues reports whether a line goes straight on from an end of another.
func continues(l, g *line) bool {
	const inLine = 0.12 // a sine
	near := func(p movie.Point) bool { return g.squaredDistance(p) < 2*snap*snap }
	return g.length > 2*speck && math.Abs(l.along.Cross(g.along)) < inLine+1/l.length && (near(l.A) || near(l.B))
}
