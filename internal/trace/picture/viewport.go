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
	// floorTop is the top of the floor, into which a thing may be drawn, and ground lists the floor's own colours there.
	floorTop image.Rectangle
	ground   []paint.Label
	// floorLine is the width of the line that the floor is, or that runs along its top, or 0.
	floorLine int
	// walls are the bars on which the view ends at the sides.
	walls []image.Rectangle
	// behind lists the colours that are a second backdrop, such as a lawn on which things move about.
	behind []paint.Label
}

// Shares of the picture's width or height.
const (
	// spanning is the length of a band that is a floor or a frame whatever else is drawn, and leastBand is that of one that may be.
	spanning, leastBand = 0.9, 0.6
	// rimShare is how far from the picture's edge the inside of a frame may be.
	rimShare = 0.25
)

func viewportOf(film *paint.Film, widestStroke int) viewport {
	s := surveyOf(film)
	v := viewport{view: image.Rect(0, 0, s.width, s.height)}
	rows := make([]stretch, s.height)
	for y := range rows {
		rows[y] = s.longest(y*s.width, 1, s.width)
	}
	for _, b := range bars(rows, int(leastBand*float64(s.width))) {
		switch {
		case float64(b.across.to) < rimShare*float64(s.height):
			if quiet(s.rows, stretch{b.across.to, s.height}) && s.bare(b.along, b.across.from-3) {
				v.view.Min.Y = b.across.to
			}
		case v.floor.Empty():
			v.tryFloor(s, b, rows, widestStroke)
		}
	}
	v.findWalls(s, widestStroke)
	v.findFloorTop(s, widestStroke)
	return v
}

// findWalls narrows the view to the upright bars that stand at the ends of the floor, near the picture's sides.
func (v *viewport) findWalls(s survey, widestStroke int) {
	columns := make([]stretch, s.width)
	for x := range columns {
		columns[x] = s.longest(v.view.Min.Y*s.width+x, s.width, v.view.Dy())
	}
	ends := stretch{0, s.width}
	if !v.floor.Empty() {
		ends = stretch{v.floor.Min.X, v.floor.Max.X}
	}
	for _, b := range bars(columns, int(leastBand*float64(v.view.Dy()))) {
		wall := image.Rect(b.across.from, v.view.Min.Y+b.along.from, b.across.to, v.view.Min.Y+b.along.to)
		rim := int(rimShare * float64(s.width))
		switch {
		case wall.Max.Y < v.view.Max.Y: // it does not reach the floor
		case wall.Max.X < rim && wall.Min.X <= ends.from+widestStroke:
			v.view.Min.X, v.walls = wall.Max.X, append(v.walls, wall)
		case wall.Min.X > s.width-rim && wall.Max.X >= ends.to-widestStroke:
			v.view.Max.X, v.walls = min(v.view.Max.X, wall.Min.X), append(v.walls, wall)
		}
	}
}

func (v *viewport) findFloorTop(s survey, widestStroke int) {
	if v.floor.Dy() > widestStroke {
		v.floorTop = image.Rect(v.view.Min.X, v.floor.Min.Y, v.view.Max.X, min(v.floor.Min.Y+3*widestStroke/2, v.floor.Max.Y))
		v.ground = []paint.Label{paint.Ink}
		for y := v.floorTop.Min.Y; y < v.floorTop.Max.Y; y++ {
			if label := s.commonest(y); !slices.Contains(v.ground, label) {
				v.ground = append(v.ground, label)
			}
		}
	}
}

// tryFloor makes a level bar the floor if nothing happens beneath it, and it spans the picture or else all that happens.
func (v *viewport) tryFloor(s survey, b bar, rows []stretch, widestStroke int) {
	widest := slices.MaxFunc(rows[b.across.from:b.across.to], func(a, b stretch) int { return a.len() - b.len() })
	for rows[b.across.from].len()*10 < widest.len()*9 { // what lies on the floor
		b.across.from++
	}
	top := b.across.from
	spans := float64(widest.len()) >= spanning*float64(s.width)
	if !quiet(s.rows, stretch{0, top + 2*widestStroke}) {
		if spans && b.across.len() > 2*widestStroke {
			v.behind = append(v.behind, s.commonest(top+b.across.len()/2))
		}
		return
	}
	if !spans && !(quiet(s.columns, widest) && s.bare(widest, b.across.to+2)) {
		return
	}
	v.floor, v.view.Max.Y = image.Rect(widest.from, top, widest.to, b.across.to), top
	line := 1
	for line < b.across.len() && s.commonest(top+line) == s.commonest(top) {
		line++
	}
	if line <= widestStroke {
		v.floorLine = line
	}
}
