package svg

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
)

// omissions collects what a browser would show and the movie does not, and what is in the files but does not show.
type omissions struct {
	skipped, animated, clipped, unstyled map[string]bool
}

func newOmissions() omissions {
	return omissions{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
}

func describe(e *source.Element) string {
	return "<" + strings.TrimSpace(e.Name+" "+cmp.Or(userName(e), e.Get("id"))) + ">"
}

func (o omissions) skip(e *source.Element, why string) {
	o.skipped[fmt.Sprintf("%s (%s)", describe(e), why)] = true
}

// noteEffects records what an element's style asks for that is not drawn.
func (o omissions) noteEffects(s style) {
	has := func(properties ...string) bool {
		return slices.ContainsFunc(properties, func(property string) bool { return cmp.Or(s.get(property), "none") != "none" })
	}
	if has("animation", "animation-name", "offset-path") {
		o.animated[describe(s.element)] = true
	}
	if has("clip-path", "mask") {
		o.clipped[describe(s.element)] = true
	}
	if has("marker", "marker-start", "marker-mid", "marker-end") {
		o.skip(s.element, "its markers only")
	}
}

// noteAnimation records an element that sets its parent, or another element, in motion.
func (o omissions) noteAnimation(e, parent *source.Element) {
	switch {
	case e.Name == "script":
		o.animated["<script>"] = true
	case e.Name != "set" && !strings.HasPrefix(e.Name, "animate"):
	case e.Get("href") != "":
		o.animated[e.Get("href")] = true
	default:
		o.animated[describe(parent)] = true
	}
}

func (o omissions) report(d *drawing.Drawing) {
	tell := func(say func(string, ...any), format string, set map[string]bool) {
		if len(set) > 0 {
			say(format, drawing.List(slices.Sorted(maps.Keys(set))))
		}
	}
	tell(d.Warnf, "skipped %s", o.skipped)
	tell(d.Warnf, "animation is left out, so these are drawn as they are before it starts: %s; export a file for each frame", o.animated)
	tell(d.Warnf, "these style rules are not applied: %s", o.unstyled)
	tell(d.Notef, "clipping and masks are left out, so these are drawn whole: %s", o.clipped)
}
