package svg

import (
	"cmp"
	"strings"

	"github.com/abigail/abigail/internal/importer/source"
)

// styleSheet has the declarations for each simple selector: a tag, .class, #id or tag.class.
type styleSheet map[string]string

func (s styleSheet) add(css string) {
	var plain strings.Builder
	for css != "" {
		var before string
		before, css, _ = strings.Cut(css, "/*")
		_, css, _ = strings.Cut(css, "*/")
		plain.WriteString(before)
	}
	const mostDeclarations = 4 << 10 // in bytes, for one selector
	for rule := range strings.SplitSeq(plain.String(), "}") {
		selectors, declarations, _ := strings.Cut(rule, "{")
		for selector := range strings.SplitSeq(selectors, ",") {
			if selector = strings.TrimSpace(selector); len(s[selector])+len(declarations) < mostDeclarations {
				s[selector] += ";" + declarations
			}
		}
	}
}

// property returns the value that an element has by its attribute, the style sheet or its own style, or "".
func (s styleSheet) property(e *source.Element, name string) string {
	value := e.Get(name)
	overrule := func(declarations string) {
		for declaration := range strings.SplitSeq(declarations, ";") {
			if key, given, _ := strings.Cut(declaration, ":"); strings.EqualFold(strings.TrimSpace(key), name) {
				value = strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(given), "!important"))
			}
		}
	}
	if len(s) > 0 {
		overrule(s[e.Name])
		for class := range strings.FieldsSeq(e.Get("class")) {
			overrule(s["."+class])
			overrule(s[e.Name+"."+class])
		}
		overrule(s["#"+e.Get("id")])
	}
	overrule(e.Get("style"))
	return value
}

// look is what decides whether a shape shows, and how wide its stroke is. Each element inherits it from its parent.
type look struct {
	removed, hidden     bool
	unfilled, unstroked bool
	// inked is set once a stroke has a colour, which by default it has not. width is the stroke-width as it is written.
	inked bool
	width string
	// unscaled keeps the stroke at its width under any transform. It alone is not inherited.
	unscaled bool
}

func (l look) visible() bool { return !l.removed && !l.hidden && !(l.unfilled && l.unstroked) }

// of returns the look of a child.
func (l look) of(e *source.Element, s styleSheet) look {
	inherit := func(flag *bool, name string, set func(value string) bool) {
		if value := strings.ToLower(s.property(e, name)); value != "" && value != "inherit" {
			*flag = set(value)
		}
	}
	inherit(&l.removed, "display", func(v string) bool { return l.removed || v == "none" })
	inherit(&l.removed, "opacity", func(v string) bool { return l.removed || strings.Trim(v, "0.%") == "" })
	inherit(&l.hidden, "visibility", func(v string) bool { return v != "visible" })
	inherit(&l.unfilled, "fill", func(v string) bool { return v == "none" })
	inherit(&l.unstroked, "stroke", func(v string) bool { return v == "none" })
	inherit(&l.inked, "stroke", func(v string) bool { return v != "none" && v != "transparent" })
	if width := s.property(e, "stroke-width"); width != "" {
		if n, err := length(width, 1); err == nil && n >= 0 { // a browser passes over any other
			l.width = width
		}
	}
	l.unscaled = s.property(e, "vector-effect") == "non-scaling-stroke"
	return l
}

// strokeWidth returns the stroke's width on the page, or 0 if there is none. A percentage is of whole.
func (l look) strokeWidth(whole, zoom float64) float64 {
	if !l.inked {
		return 0
	}
	width, _ := length(cmp.Or(l.width, "1"), whole) // of has checked it
	if l.unscaled {
		return width
	}
	return width * zoom
}
