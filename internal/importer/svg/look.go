package svg

import (
	"cmp"
	"strings"

	"github.com/abigail/abigail/movie"
)

// properties are those of CSS that bear on whether a shape shows, and where.
var properties = map[string]bool{
	"display": true, "visibility": true, "opacity": true, "color": true, "fill": true, "fill-opacity": true,
	"stroke": true, "stroke-opacity": true, "stroke-width": true, "vector-effect": true,
	"transform": true, "transform-origin": true, "transform-box": true, "translate": true, "rotate": true, "scale": true,
	"x": true, "y": true, "width": true, "height": true, "cx": true, "cy": true, "r": true, "rx": true, "ry": true, "d": true,
	"animation": true, "animation-name": true, "offset-path": true, "clip-path": true, "mask": true,
	"marker": true, "marker-start": true, "marker-mid": true, "marker-end": true,
}

// look is what decides whether a shape shows, and how wide its stroke is. Each element inherits it from its parent.
// The values are as they are written, and empty where SVG's initial value holds.
type look struct {
	// removed is set within an element that is not displayed, or is wholly transparent.
	removed                      bool
	visibility, color            string
	fill, fillOpacity            string
	stroke, strokeOpacity, width string
	// unscaled keeps the stroke at its width under any transform. It alone is not inherited.
	unscaled bool
}

// of returns the look of a child.
func (l look) of(s style) look {
	inherit := func(value *string, property string) {
		switch given := s.get(property); given {
		case "", "inherit", "unset":
		case "initial":
			*value = ""
		default:
			*value = given
		}
	}
	l.removed = l.removed || s.hides()
	inherit(&l.visibility, "visibility")
	inherit(&l.color, "color")
	inherit(&l.fill, "fill")
	inherit(&l.fillOpacity, "fill-opacity")
	inherit(&l.stroke, "stroke")
	inherit(&l.strokeOpacity, "stroke-opacity")
	above := l.width
	inherit(&l.width, "stroke-width")
	if l.width != above {
		if n, err := length(l.width, 1); err != nil || n < 0 {
			l.width = above // a browser passes over it
		}
	}
	l.unscaled = s.get("vector-effect") == "non-scaling-stroke"
	return l
}

// hides reports whether nothing in an element can show.
func (s style) hides() bool { return s.get("display") == "none" || isNothing(s.get("opacity")) }

func (l look) hidden() bool {
	return l.removed || l.visibility == "hidden" || l.visibility == "collapse"
}

func (l look) filled() bool { return l.paints(cmp.Or(l.fill, "black"), l.fillOpacity) }

func (l look) stroked() bool {
	return l.paints(cmp.Or(l.stroke, "none"), l.strokeOpacity) && !isNothing(l.width)
}

func (l look) paints(paint, opacity string) bool {
	if paint == "currentcolor" {
		paint = l.color
	}
	return paint != "none" && !isTransparent(paint) && !isNothing(opacity)
}

// isNothing reports whether an opacity or a width is given, and is not above 0.
func isNothing(value string) bool {
	if value == "" {
		return false
	}
	c := cursor{rest: value}
	return c.number() <= 0 && c.err == nil
}

// isTransparent reports whether a colour has an alpha of 0.
func isTransparent(colour string) bool {
	switch {
	case strings.HasPrefix(colour, "#"):
		return len(colour) == len("#rgba") && strings.HasSuffix(colour, "0") || len(colour) == len("#rrggbbaa") && strings.HasSuffix(colour, "00")
	case strings.HasPrefix(colour, "url("):
		return false
	case strings.Contains(colour, "/") || strings.Count(colour, ",") == 3:
		return isNothing(colour[strings.LastIndexAny(colour, "/,")+1:])
	}
	return colour == "transparent"
}

// strokeWidth returns the stroke's width on the page, or 0 if there is none. A percentage is of whole.
func (l look) strokeWidth(whole, zoom float64) float64 {
	if !l.stroked() {
		return 0
	}
	width, _ := length(cmp.Or(l.width, "1"), whole) // of has checked it
	if l.unscaled {
		return width
	}
	return width * zoom
}

// hasArea reports whether any path encloses something that a fill could paint.
func hasArea(paths [][]movie.Point) bool {
	for _, path := range paths {
		for _, p := range path[2:] {
			if path[1].Sub(path[0]).Cross(p.Sub(path[0])) != 0 {
				return true
			}
		}
	}
	return false
}
