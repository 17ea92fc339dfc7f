package picture

import (
	"github.com/abigail/abigail/internal/trace/paint"
)

// survey is what a film usually shows, and where it changes.
type survey struct {
	width, height int
	// usual has each pixel's label, or the backdrop if that is what it mostly shows.
	usual []paint.Label
	// rows and columns count the pixels that change in each, cuts and fades apart.
	rows, columns []int
}

func surveyOf(film *paint.Film) survey {
	const samples = 9
	s := survey{film.Width, film.Height, make([]paint.Label, film.Width*film.Height), make([]int, film.Height), make([]int, film.Width)}
	now, lead := make([]paint.Label, len(s.usual)), make([]uint8, len(s.usual))
	for t, taken := 0, 0; t < film.Len(); t++ {
		changed := 0
		for span := range film.Changes(t) {
			fill(now[span.At:][:span.Len], span.Label)
			changed += span.Len
		}
		if isCut := t == 0 || changed >= len(now)/5; !isCut {
			for span := range film.Changes(t) {
				s.rows[span.At/s.width] += span.Len
				s.columns[span.At%s.width+span.Len/2] += span.Len
			}
		}
		if t < (2*taken+1)*film.Len()/(2*samples) {
			continue
		}
		taken++
		for i, label := range now { // a majority vote in one pass, after Boyer and Moore
			switch {
			case label == s.usual[i]:
				lead[i]++
			case lead[i] == 0:
				s.usual[i], lead[i] = label, 1
			default:
				lead[i]--
			}
		}
	}
	return s
}

func fill(labels []paint.Label, label paint.Label) {
	for i := range labels {
		labels[i] = label
	}
}

// stretch is the pixels from one place in a row or column up to another.
type stretch struct{ from, to int }

func (s stretch) len() int { return s.to - s.from }

// longest returns the longest painted stretch among n pixels, a step apart.
func (s survey) longest(first, step, n int) (best stretch) {
	const gap = 2 // pixels that a thin line may lose
	from, last := 0, -gap-2
	for i := range n {
		if s.usual[first+i*step] == paint.Backdrop {
			continue
		}
		if i-last > gap+1 {
			from = i
		}
		if last = i; i+1-from > best.len() {
			best = stretch{from, i + 1}
		}
	}
	return best
}

// bar is neighbouring rows or columns, each with a long painted stretch.
type bar struct{ across, along stretch }

func bars(stretches []stretch, least int) (found []bar) {
	for i, s := range stretches {
		if s.len() < least {
			continue
		}
		if last := len(found) - 1; last >= 0 && found[last].across.to == i {
			found[last].across.to++
		} else {
			found = append(found, bar{stretch{i, i + 1}, s})
		}
	}
	return found
}

// quiet reports whether little of the change is outside a stretch. Some is allowed for a clock in a caption.
func quiet(changes []int, inside stretch) bool {
	var all, outside int
	for i, n := range changes {
		if all += n; i < inside.from || i >= inside.to {
			outside += n
		}
	}
	const mostPercent = 15
	return outside*100 <= all*mostPercent
}

// bare reports whether a stretch of a row shows only the backdrop. A row outside the picture does.
func (s survey) bare(along stretch, y int) bool {
	return y < 0 || y >= s.height || s.longest(y*s.width+along.from, 1, along.len()).len() == 0
}

// commonest returns the label that most of a row has, the backdrop apart.
func (s survey) commonest(y int) paint.Label {
	var counts histogram
	for _, label := range s.usual[y*s.width:][:s.width] {
		counts[label]++
	}
	return counts.commonest()
}
