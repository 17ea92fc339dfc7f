package svg

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/movie"
)

// ownTransform returns what takes an element's coordinates to its parent's.
func (p *page) ownTransform(a *attributes, s scope) (affine, error) {
	list := a.style.transformList()
	if list == "" {
		return scaling(1, 1), nil
	}
	box := movie.Box{Max: s.viewport}
	if kind := a.style.get("transform-box"); slices.Contains([]string{"fill-box", "stroke-box", "content-box", "border-box"}, kind) {
		var err error
		if box, err = p.boundingBox(a, s); err != nil {
			return affine{}, err
		}
	}
	size := box.Max.Sub(box.Min)
	m, err := parseTransform(list, size)
	a.fail("transform", err)
	origin, err := parseOrigin(a.style.get("transform-origin"), size)
	a.fail("transform-origin", err)
	origin = origin.Add(box.Min)
	return translation(origin).times(m).times(translation(origin.Scale(-1))), a.err
}

// boundingBox returns the box around what an element draws, in its own coordinates.
func (p *page) boundingBox(a *attributes, s scope) (box movie.Box, err error) {
	if box, known := p.boxes[a.Element]; known {
		return box, nil
	}
	shapes, points := p.shapes, p.points
	p.shapes, s.toPage, s.included, s.measuring = nil, scaling(1, 1), true, true
	err = p.content(a, s)
	var corners []movie.Segment
	for _, measured := range p.shapes {
		for _, corner := range slices.Concat(measured.paths...) {
			corners = append(corners, movie.Segment{A: corner, B: corner})
		}
	}
	if len(corners) > 0 {
		box = movie.Bounds(corners)
	}
	p.shapes, p.points, p.boxes[a.Element] = shapes, points, box
	return box, err
}

// transformList joins the properties translate, rotate, scale and transform, in the order in which CSS applies them.
func (s style) transformList() string {
	isSet := func(value string) bool { return !slices.Contains([]string{"", "none", "initial", "unset"}, value) }
	list := ""
	for _, property := range []string{"translate", "rotate", "scale"} {
		if value := s.declared(property); isSet(value) {
			list += property + "(" + value + ")"
		}
	}
	if value := s.get("transform"); isSet(value) {
		list += value
	}
	return list
}

// parseOrigin reads a transform-origin, from the corner of a box of some size.
func parseOrigin(text string, size movie.Point) (origin movie.Point, err error) {
	words := strings.Fields(text)
	if len(words) == 0 || text == "initial" || text == "unset" {
		return origin, nil
	}
	words = append(words, "center")
	if words[0] == "top" || words[0] == "bottom" || words[1] == "left" || words[1] == "right" {
		words[0], words[1] = words[1], words[0]
	}
	along := func(word string, whole float64) (float64, error) {
		if share, named := originShares[word]; named {
			return share * whole, nil
		}
		return length(word, whole)
	}
	if origin.X, err = along(words[0], size.X); err == nil {
		origin.Y, err = along(words[1], size.Y)
	}
	return origin, err
}

var (
	originShares = map[string]float64{"left": 0, "top": 0, "center": 0.5, "right": 1, "bottom": 1}
	degreesPer   = map[string]float64{"deg": 1, "grad": 0.9, "rad": 180 / math.Pi, "turn": 360}
)

// parseTransform reads a list of transforms, as an attribute or as a style writes it. A shift by a percentage is of size.
func parseTransform(text string, size movie.Point) (affine, error) {
	whole := scaling(1, 1)
	for text = strings.Trim(text, separators); text != ""; text = strings.TrimLeft(text, separators) {
		call, rest, closed := strings.Cut(text, ")")
		name, list, _ := strings.Cut(call, "(")
		name = strings.TrimSpace(name)
		values, read := arguments(name, list, size)
		step, known := transform(name, values)
		if !closed || !read || !known {
			return whole, fmt.Errorf("cannot read %.40q; use matrix, translate, scale, rotate, skewX or skewY", text)
		}
		whole, text = whole.times(step), rest
	}
	return whole, nil
}

// arguments reads the arguments of a transform, with lengths in pixels and angles in degrees.
func arguments(name, list string, size movie.Point) (values []float64, ok bool) {
	c := cursor{rest: list}
	for c.more() {
		n := c.number()
		after := strings.TrimLeft(c.rest, "abcdefghijklmnopqrstuvwxyz%")
		unit := c.rest[:len(c.rest)-len(after)]
		c.rest = after
		switch {
		case unit == "%" && strings.HasPrefix(name, "scale"):
			n /= 100
		case unit == "%" && (name == "translatey" || len(values) == 1):
			n *= size.Y / 100
		case unit == "%":
			n *= size.X / 100
		case degreesPer[unit] != 0:
			n *= degreesPer[unit]
		case pixelsPer[unit] != 0:
			n *= pixelsPer[unit]
		default:
			return nil, false
		}
		values = append(values, n)
	}
	return values, c.err == nil
}

func transform(name string, v []float64) (affine, bool) {
	n := len(v)
	v = append(v, 0, 0, 0)
	m := scaling(1, 1)
	switch {
	case name == "matrix" && n == 6:
		m = affine{movie.Point{X: v[0], Y: v[1]}, movie.Point{X: v[2], Y: v[3]}, movie.Point{X: v[4], Y: v[5]}}
	case name == "translate" && (n == 1 || n == 2), name == "translatex" && n == 1, name == "translate3d" && n == 3:
		m.origin = movie.Point{X: v[0], Y: v[1]}
	case name == "translatey" && n == 1:
		m.origin.Y = v[0]
	case name == "scale" && (n == 1 || n == 2):
		m = scaling(v[0], v[n-1])
	case name == "scalex" && n == 1:
		m = scaling(v[0], 1)
	case name == "scaley" && n == 1:
		m = scaling(1, v[0])
	case name == "rotate" && (n == 1 || n == 3), name == "rotatez" && n == 1:
		centre := movie.Point{X: v[1], Y: v[2]}
		m.x = m.x.Rotate(radians(v[0]))
		m.y = m.x.Perp()
		m.origin = centre.Sub(m.direction(centre))
	case name == "skewx" && n == 1, name == "skew" && (n == 1 || n == 2):
		m.y.X, m.x.Y = math.Tan(radians(v[0])), math.Tan(radians(v[1]))
	case name == "skewy" && n == 1:
		m.x.Y = math.Tan(radians(v[0]))
	default:
		return m, false
	}
	return m, true
}
