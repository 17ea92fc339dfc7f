package svg

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/abigail/abigail/internal/importer/source"
)

func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

var (
	// serialID matches the ids that editors make up. They say nothing, but may last from frame to frame.
	serialID = pattern(`^(svg|g|use|path|rect|circle|ellipse|line|polyline|polygon|XMLID_|svg_)\d+(-\d+)*_?$`)
	// plotID matches matplotlib's ids, which shift with the number of ticks.
	plotID = pattern(`^(figure|axes|patch|line2d|text|legend|[xy]tick|matplotlib\.axis|\w*Collection)_\d+$`)
	// layerID matches the default names of layers.
	layerID = pattern(`(?i)^(layer|ebene|calque|capa)[ _]?\d+$`)
	// defaultName matches what Figma and Sketch call a shape until it is renamed. It serves to follow a shape, but says nothing of what it is.
	defaultName = pattern(`^(Vector|Line|Path|Rectangle|Ellipse|Oval|Polygon|Shape|Union|Subtract)([ _-](\d+|Copy))*$`)
	// escape matches Illustrator's way to write a character in an id, and suffix its way to keep ids apart.
	escape = pattern(`_x[0-9A-Fa-f]{2,4}_`)
	suffix = pattern(`_\d+_$`)
)

// userName returns the name that a person gave an element, or "".
func userName(e *source.Element) string {
	id := e.Get("id")
	if serialID().MatchString(id) || plotID().MatchString(id) {
		id = ""
	}
	if strings.Contains(id, "_") {
		id = suffix().ReplaceAllString(escape().ReplaceAllStringFunc(id, func(code string) string {
			n, _ := strconv.ParseInt(code[2:len(code)-1], 16, 32)
			return string(rune(n))
		}), "")
	}
	name := cmp.Or(e.Get("label"), e.Get("data-name"), id)
	if e.Name == "svg" || layerID().MatchString(name) {
		return ""
	}
	return name
}

// isPlotDecoration reports the parts of a matplotlib figure that show no data: axes, text, backgrounds and spines.
// Patches that do show data are clipped to the axes.
func isPlotDecoration(e *source.Element) bool {
	id := e.Get("id")
	if !plotID().MatchString(id) {
		return false
	}
	if strings.HasPrefix(id, "patch_") {
		return !slices.ContainsFunc(e.Children, func(child *source.Element) bool { return child.Get("clip-path") != "" })
	}
	return strings.HasPrefix(id, "matplotlib.") || strings.HasPrefix(id, "text_") || strings.HasPrefix(id, "legend_")
}
