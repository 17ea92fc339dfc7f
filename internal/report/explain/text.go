package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// list joins names as in a sentence.
func list(names []string) string {
	switch last := len(names) - 1; last {
	case -1:
		return "nothing"
	case 0:
		return names[0]
	default:
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
}

// String puts the explanation in words.
func (h *Holding) String() string {
	var out strings.Builder
	switch {
	case !h.Seen:
		return fmt.Sprintf("%s is out of view in frame %d, so what holds it up is unknown.\n", h.Object, h.Frame)
	case h.Reading != nil && h.Reading.Unknown:
		fmt.Fprintf(&out, "Whether %s is supported in frame %d is unknown, and what follows is only the cheapest account.", h.Object, h.Frame)
	case h.Supported:
		fmt.Fprintf(&out, "%s is supported in frame %d.", h.Object, h.Frame)
	default:
		fmt.Fprintf(&out, "%s is not supported in frame %d: let go from rest, it would sink.", h.Object, h.Frame)
	}
	fmt.Fprintf(&out, " It touches %s, and holds up %s.\n", list(h.Touches), brief(h.HoldsUp))
	if h.Reading != nil {
		writeReading(&out, h.Reading)
	}
	if h.Supported {
		out.WriteString("\nWhat holds it up:\n")
		h.writeSupporters(&out)
	}
	if len(h.Assumptions) > 0 {
		out.WriteString("\nThe model:\n")
	}
	for _, a := range h.Assumptions {
		fmt.Fprintf(&out, "  [%s] %s; without that, %s would fall\n", a.Origin, a, brief(a.WouldFall))
	}
	if len(h.Declarations) > 0 {
		by := "the movie"
		if h.Declarations[0].Correction != "" { // corrections take the place of all the movie's own
			by = "its corrections"
		}
		fmt.Fprintf(&out, "\nDeclared by %s:\n", by)
	}
	for _, d := range h.Declarations {
		fmt.Fprintf(&out, "  %s\n", d)
	}
	if h.Corrections != nil {
		fmt.Fprintf(&out, "\nThe movie is %s.\n", h.Corrections)
	}
	return out.String()
}

// writeReading says which state was chosen, and which came next.
func writeReading(out *strings.Builder, r *observation.Reading) {
	fmt.Fprintf(out, "\nIts state: %s.\n", account(r.State, r.OnUndrawn))
	if r.Inferred {
		out.WriteString("  It is out of view, and its place follows from where it is before and after.\n")
	}
	if r.RunnerUp != nil {
		fmt.Fprintf(out, "  The runner-up, dearer by %g: %s.\n", *r.Margin, account(*r.RunnerUp, false))
	}
	if r.Close {
		out.WriteString("  That is a close call, so the relations on which the two differ are unknown.\n")
	}
}

// account puts a state in words.
func account(a observation.Account, onUndrawn bool) string {
	switch a.Kind {
	case "free":
		return "free, in flight or toppling"
	case "borne":
		return "borne by " + cmp.Or(a.Partner, "what it touches")
	case "held":
		return "held by " + a.Partner
	case "stuck":
		return "stuck to " + a.Partner
	case "fixed":
		if onUndrawn {
			return "on a surface that is not drawn"
		}
		return "fixed, on or by something that is not drawn"
	case "driven":
		return "an agent, which moves itself"
	case "hidden":
		return "borne by something that is out of view"
	}
	return "unexplained, since neither flight, nor a hand, nor a surface fits"
}

func (h *Holding) writeSupporters(out *strings.Builder) {
	direct := false
	for _, s := range h.Supporters {
		manner := "indirectly"
		if !s.Indirect {
			direct = true
			manner = fmt.Sprintf("%s, from %s", s.Kind, strings.Replace(string(s.Direction), "side", "the side", 1))
		}
		fmt.Fprintf(out, "  %s (%s); without it, %s would fall\n", s.Name, manner, brief(s.WouldFall))
	}
	for _, a := range h.Assumptions {
		if a.Kind == Grounded && a.Objects[0] == h.Object {
			out.WriteString("  itself: it keeps its own balance, or is fixed by something unseen\n")
			return
		}
	}
	if !direct && len(h.Touches) > 1 {
		fmt.Fprintf(out, "  %s together: any one of them could be taken away\n", list(h.Touches))
	}
}

// String says what is assumed.
func (a Assumption) String() string {
	switch a.Kind {
	case Joint:
		joint := map[[2]bool]string{
			{false, false}: "weld", {true, false}: "joint that turns", {false, true}: "joint that slides", {true, true}: "joint that turns and slides",
		}[[2]bool{a.Turns, a.Slides}]
		if len(a.Objects) == 1 {
			return fmt.Sprintf("%s has a %s, between segments %d and %d", a.Objects[0], joint, a.Segments[0], a.Segments[1])
		}
		return fmt.Sprintf("%s are attached by a %s, between segments %d and %d", list(a.Objects), joint, a.Segments[0], a.Segments[1])
	case Layer:
		return list(a.Objects) + " are on one layer where they touch"
	case Grounded:
		return list(a.Objects) + " is grounded"
	case Rigid:
		return list(a.Objects) + " is one rigid body"
	}
	return fmt.Sprintf("friction is %g", a.Coefficient)
}

// String says what is declared.
func (d Declaration) String() string {
	text := d.claim() + " in " + frames(timeline.Span{Start: d.Start, End: d.End})
	if d.Correction != "" {
		text += "  (" + d.Correction + ")"
	}
	return text
}

func (d Declaration) claim() string {
	if d.Assumption == movie.Supports {
		verb, kind := "supports", ""
		if !d.Holds {
			verb = "does not support"
		}
		if d.Kind != "" {
			kind = " as " + d.Kind
		}
		return fmt.Sprintf("%s %s %s%s", d.Objects[0], verb, d.Objects[1], kind)
	}
	claim := map[movie.Assumption]string{movie.Attached: "attached", movie.SameLayer: "on one layer"}[d.Assumption]
	if !d.Holds {
		claim = "not " + claim
	}
	return fmt.Sprintf("%s are %s", list(d.Objects[:]), claim)
}

func frames(span timeline.Span) string {
	if span.Len() == 1 {
		return fmt.Sprintf("frame %d", span.Start)
	}
	return fmt.Sprintf("frames %d-%d", span.Start, span.End)
}

// brief is list, cut short where there are too many to read.
func brief(items []string) string {
	const most = 8
	if len(items) > most {
		return suggest.Some("%s", items, most)
	}
	return list(items)
}
