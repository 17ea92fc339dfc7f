package svg

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/movie"
)

// attributes reads an element's lengths, and keeps the first fault.
type attributes struct {
	*source.Element
	style    style
	viewport movie.Point
	// sag is set by [attributes.outlines]: how far the curves stray from the outlines.
	sag float64
	err error
}

func (a *attributes) length(name string, whole float64) float64 {
	text := a.Get(name)
	if isSizedByCSS := a.Name == "rect" || a.Name == "circle" || a.Name == "ellipse"; isSizedByCSS {
		text = a.style.get(name)
	}
	n, err := length(text, whole)
	a.fail(name, err)
	return n
}

func (a *attributes) point(x, y string) movie.Point {
	return movie.Point{X: a.length(x, a.viewport.X), Y: a.length(y, a.viewport.Y)}
}

// diagonal is what a percentage is of, in a length that has no direction.
func (a *attributes) diagonal() float64 { return a.viewport.Len() / math.Sqrt2 }

func (a *attributes) fail(name string, err error) {
	if err != nil && a.err == nil {
		a.err = a.Errorf("the %s of <%s>: %w", name, a.Name, err)
	}
}

// outlines returns what a shape element draws, in its own coordinates. A rectangle's rounded corners are drawn square.
func (a *attributes) outlines() []drawing.Outline {
	var o drawing.Outline
	switch a.Name {
	case "line":
		o.Points = []movie.Point{a.point("x1", "y1"), a.point("x2", "y2")}
	case "rect":
		if corner, size := a.point("x", "y"), a.point("width", "height"); size.X > 0 && size.Y > 0 {
			o = drawing.Rectangle(corner, corner.Add(size))
		}
	case "circle":
		r := a.length("r", a.diagonal())
		o, a.sag = drawing.Ellipse(a.point("cx", "cy"), movie.Point{X: r, Y: r}), arcSag(r, roundSide)
	case "ellipse":
		r := a.point("rx", "ry")
		o = drawing.Ellipse(a.point("cx", "cy"), movie.Point{X: cmp.Or(r.X, r.Y), Y: cmp.Or(r.Y, r.X)})
		a.sag = arcSag(max(r.X, r.Y), roundSide)
	case "polyline", "polygon":
		values, err := numbers(a.Get("points"))
		if err == nil && len(values)%2 != 0 {
			err = errors.New("the last point has no y")
		}
		a.fail("points", err)
		for i := 1; i < len(values); i += 2 {
			o.Points = append(o.Points, movie.Point{X: values[i-1], Y: values[i]})
		}
		o.Closed = a.Name == "polygon"
	case "path":
		data := a.Get("d")
		if quoted, declared := strings.CutPrefix(a.style.declared("d"), "path("); declared {
			data = strings.Trim(quoted, `"') `)
		}
		drawn := tracePath(data)
		a.sag = drawn.sag
		a.fail("d", drawn.err)
		return drawn.outlines
	}
	return []drawing.Outline{o}
}

// roundSide is the angle that one side of a circle spans, in radians.
const roundSide = 2 * math.Pi / drawing.RoundSides

// arcSag returns how far an arc strays from its chord.
func arcSag(radius, angle float64) float64 { return math.Abs(radius) * (1 - math.Cos(angle/2)) }

// closingGap is how near a path must end to its start, as a share of its size, to be closed there. Editors round relative steps.
const closingGap = 1e-3

// place turns outlines into paths on the page, without repeated points and without paths that draw nothing.
func place(outlines []drawing.Outline, m affine) ([][]movie.Point, error) {
	var paths [][]movie.Point
	for _, o := range outlines {
		o.Points = slices.Compact(o.Points)
		n := len(o.Points)
		fromStart := func(i int) float64 { return o.Points[i].Sub(o.Points[0]).Len() }
		if n > 2 && fromStart(n-1) <= closingGap*fromStart(n/2) {
			o.Points, o.Closed = o.Points[:n-1], true
		}
		path := o.Path()
		for i := range path {
			path[i] = m.apply(path[i])
			if size := max(math.Abs(path[i].X), math.Abs(path[i].Y)); !(size <= movie.MaxCoordinate) {
				return nil, fmt.Errorf("a point lies beyond the limit of ±%g", movie.MaxCoordinate)
			}
		}
		if len(path) > 1 {
			paths = append(paths, path)
		}
	}
	return paths, nil
}
