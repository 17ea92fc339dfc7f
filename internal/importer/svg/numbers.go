package svg

import (
	"fmt"
	"math"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

const (
	separators = " \t\n\r,"
	digits     = "0123456789"
)

// lower returns the small form of an ASCII letter.
func lower(letter byte) byte { return letter | ('a' - 'A') }

// cursor reads the numbers of an attribute. After its first fault it reads only zeros.
type cursor struct {
	rest string
	err  error
}

// more skips separators, and reports whether anything is left.
func (c *cursor) more() bool {
	c.rest = strings.TrimLeft(c.rest, separators)
	return c.rest != "" && c.err == nil
}

func (c *cursor) fail(wanted string) {
	if c.err == nil && c.rest == "" {
		c.err = fmt.Errorf("it ends where %s should be", wanted)
	} else if c.err == nil {
		c.err = fmt.Errorf("found %.20q where %s should be", c.rest, wanted)
	}
}

// number reads as much as can be one number, so 1.5.5 and 10-5 are two each.
func (c *cursor) number() float64 {
	c.more()
	signed := func(text string) string {
		if text != "" && (text[0] == '-' || text[0] == '+') {
			return text[1:]
		}
		return text
	}
	after := strings.TrimLeft(signed(c.rest), digits)
	if fraction, ok := strings.CutPrefix(after, "."); ok {
		after = strings.TrimLeft(fraction, digits)
	}
	if after != "" && lower(after[0]) == 'e' {
		if exponent := signed(after[1:]); strings.IndexAny(exponent, digits) == 0 {
			after = strings.TrimLeft(exponent, digits)
		}
	}
	text := c.rest[:len(c.rest)-len(after)]
	if !strings.ContainsAny(text, digits) {
		c.fail("a number")
	}
	if c.err != nil {
		return 0
	}
	var n float64
	n, c.err = drawing.Number(text)
	c.rest = after
	return n
}

func (c *cursor) point() movie.Point { return movie.Point{X: c.number(), Y: c.number()} }

// flag reads an arc's flag, which needs no separator after it.
func (c *cursor) flag() bool {
	if !c.more() || c.rest[0] != '0' && c.rest[0] != '1' {
		c.fail("an arc's flag, 0 or 1,")
		return false
	}
	set := c.rest[0] == '1'
	c.rest = c.rest[1:]
	return set
}

func numbers(text string) ([]float64, error) {
	var all []float64
	c := cursor{rest: text}
	for c.more() {
		if len(all) > maxSteps {
			return nil, fmt.Errorf("more than the limit of %d numbers", maxSteps)
		}
		all = append(all, c.number())
	}
	return all, c.err
}

// pixelsPer gives each unit in pixels, at 96 to the inch. The font size is the usual default.
var pixelsPer = map[string]float64{"": 1, "px": 1, "in": 96, "pt": 96.0 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "q": 96 / 101.6, "em": 16, "rem": 16, "ex": 8}

// length reads a length in pixels. A percentage is of whole, and an absent length is 0.
func length(text string, whole float64) (float64, error) {
	if text == "" || text == "auto" {
		return 0, nil
	}
	c := cursor{rest: text}
	n := c.number()
	unit := strings.ToLower(strings.TrimSpace(c.rest))
	if unit == "%" {
		return n * whole / 100, c.err
	}
	if pixelsPer[unit] == 0 {
		c.fail("a unit, such as px or mm,")
	}
	return n * pixelsPer[unit], c.err
}

// affine takes (x, y) to x*X + y*Y + origin.
type affine struct{ x, y, origin movie.Point }

func scaling(x, y float64) affine { return affine{x: movie.Point{X: x}, y: movie.Point{Y: y}} }

func translation(by movie.Point) affine { return affine{movie.Point{X: 1}, movie.Point{Y: 1}, by} }

func (m affine) direction(p movie.Point) movie.Point { return m.x.Scale(p.X).Add(m.y.Scale(p.Y)) }

func (m affine) apply(p movie.Point) movie.Point { return m.direction(p).Add(m.origin) }

// zoom returns the factor by which lengths grow, as a mean over all directions.
func (m affine) zoom() float64 { return math.Sqrt(math.Abs(m.x.Cross(m.y))) }

// times returns the transform in which inner acts first.
func (m affine) times(inner affine) affine {
	return affine{m.direction(inner.x), m.direction(inner.y), m.apply(inner.origin)}
}

func radians(degrees float64) float64 { return degrees * math.Pi / 180 }

// fit returns the transform that shows a viewBox in a viewport, by the rule of preserveAspectRatio.
func fit(box []float64, size movie.Point, rule string) affine {
	x, y := size.X/box[2], size.Y/box[3]
	switch {
	case strings.Contains(rule, "none"):
	case strings.Contains(rule, "slice"):
		x, y = max(x, y), max(x, y)
	default:
		x, y = min(x, y), min(x, y)
	}
	share := func(axis string) float64 {
		if strings.Contains(rule, axis+"Min") {
			return 0
		} else if strings.Contains(rule, axis+"Max") {
			return 1
		}
		return 0.5
	}
	m := scaling(x, y)
	m.origin = movie.Point{X: share("x")*(size.X-x*box[2]) - x*box[0], Y: share("Y")*(size.Y-y*box[3]) - y*box[1]}
	return m
}
