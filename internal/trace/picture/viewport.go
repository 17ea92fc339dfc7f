package picture

import (
	"image"
	"slices"

	"github.com/abigail/abigail/internal/trace/paint"
)

// viewport is the part of the picture in which things happen: above the floor, and inside any frame.
type viewport struct {
	view image.Rectangle
	// floor is the band on which the view ends, or is empty.
	floor image.Rectangle
	// footing is the top of the floor, into which a thing may be drawn, and ground lists the floor's own colours there.
	footing image.Rectangle
	ground  []paint.Label
	// floorLine is the width of the line that the floor is, or that runs along its top, or 0.
	floorLine int
	// walls are the bars on which the view ends at the sides.
	walls []image.Rectangle
	// behind lists the colours that are a second backdrop, such as a lawn on which things move about.
	behind []paint.Label
}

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
		if t > 0 && changed < len(now)/5 {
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
	return outside*100 <= all*15
}

// Shares of the picture's width or height.
const (
	// spanning is the length of a band that is a floor or a frame whatever else is drawn, and long is that of one that may be.
	spanning, long = 0.9, 0.6
	// rimShare is how far from the picture's edge the inside of a frame may be.
	rimShare = 0.25
)

func viewportOf(film *paint.Film, widestStroke int) viewport {
	s := surveyOf(film)
	st := viewport{view: image.Rect(0, 0, s.width, s.height)}
	rows := make([]stretch, s.height)
	for y := range rows {
		rows[y] = s.longest(y*s.width, 1, s.width)
	}
	for _, b := range bars(rows, int(long*float64(s.width))) {
		switch {
		case float64(b.across.to) < rimShare*float64(s.height):
			if quiet(s.rows, stretch{b.across.to, s.height}) && s.bare(b.along, b.across.from-3) {
				st.view.Min.Y = b.across.to
			}
		case st.floor.Empty():
			st.tryFloor(s, b, rows, widestStroke)
		}
	}
	columns := make([]stretch, s.width)
	for x := range columns {
		columns[x] = s.longest(st.view.Min.Y*s.width+x, s.width, st.view.Dy())
	}
	ends := stretch{0, s.width}
	if !st.floor.Empty() {
		ends = stretch{st.floor.Min.X, st.floor.Max.X}
	}
	for _, b := range bars(columns, int(long*float64(st.view.Dy()))) {
		wall := image.Rect(b.across.from, st.view.Min.Y+b.along.from, b.across.to, st.view.Min.Y+b.along.to)
		rim := int(rimShare * float64(s.width))
		switch {
		case wall.Max.Y < st.view.Max.Y:
		case wall.Max.X < rim && wall.Min.X <= ends.from+widestStroke:
			st.view.Min.X, st.walls = wall.Max.X, append(st.walls, wall)
		case wall.Min.X > s.width-rim && wall.Max.X >= ends.to-widestStroke:
			st.view.Max.X, st.walls = min(st.view.Max.X, wall.Min.X), append(st.walls, wall)
		}
	}
	if st.floor.Dy() > widestStroke {
		st.footing = image.Rect(st.view.Min.X, st.floor.Min.Y, st.view.Max.X, min(st.floor.Min.Y+3*widestStroke/2, st.floor.Max.Y))
		st.ground = []paint.Label{paint.Ink}
		for y := st.footing.Min.Y; y < st.footing.Max.Y; y++ {
			if label := s.commonest(y); !slices.Contains(st.ground, label) {
				st.ground = append(st.ground, label)
			}
		}
	}
	return st
}

// bare reports whether a stretch of a row shows only the backdrop. A row outside the picture does.
func (s survey) bare(along stretch, y int) bool {
	return y < 0 || y >= s.height || s.longest(y*s.width+along.from, 1, along.len()).len() == 0
}

// tryFloor makes a level bar the floor if nothing happens beneath it, and it spans the picture or else all that happens.
func (st *viewport) tryFloor(s survey, b bar, rows []stretch, widestStroke int) {
	widest := slices.MaxFunc(rows[b.across.from:b.across.to], func(a, b stretch) int { return a.len() - b.len() })
	for rows[b.across.from].len()*10 < widest.len()*9 { // what lies on the floor
		b.across.from++
	}
	top := b.across.from
	spans := float64(widest.len()) >= spanning*float64(s.width)
	if !quiet(s.rows, stretch{0, top + 2*widestStroke}) {
		if spans && b.across.len() > 2*widestStroke {
			st.behind = append(st.behind, s.commonest(top+b.across.len()/2))
		}
		return
	}
	if !spans && !(quiet(s.columns, widest) && s.bare(widest, b.across.to+2)) {
		return
	}
	st.floor, st.view.Max.Y = image.Rect(widest.from, top, widest.to, b.across.to), top
	line := 1
	for ; line < b.across.len() && s.commonest(top+line) == s.commonest(top); line++ {
	}
	if line <= widestStroke {
		st.floorLine = line
	}
}

// commonest returns the label that most of a row has, the backdrop apart.
func (s survey) commonest(y int) paint.Label {
	var counts [256]int
	for _, label := range s.usual[y*s.width:][:s.width] {
		counts[label]++
	}
	counts[paint.Backdrop] = 0
	return paint.Label(slices.Index(counts[:], slices.Max(counts[:])))
}
