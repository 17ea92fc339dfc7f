package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/abigail/abigail/events"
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
		direct = direct || !s.Indirect
		if !s.Indirect {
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

func assignments(roles timeline.Roles) string {
	parts := make([]string, len(roles))
	for i, role := range roles {
		parts[i] = role.Name + " = " + role.Object
	}
	return strings.Join(parts, ", ")
}

// Verb puts in words the explanation of a verb at a frame, or at [events.Anywhere].
func Verb(e events.Explanation, at int) string {
	var blocks []string
	for _, o := range e.Occurrences {
		blocks = append(blocks, fmt.Sprintf("%s(%s) applies in %s, with its key at frame %d:\n%s",
			e.Verb, assignments(o.Event.Roles), frames(o.Event.Span), o.Event.Key, steps(o.Steps, 1)))
	}
	if e.Miss != nil {
		blocks = append(blocks, miss(e.Verb, e.Miss, at))
	}
	if len(e.OtherKeys) > 0 {
		keys := make([]string, len(e.OtherKeys))
		for i, key := range e.OtherKeys {
			keys[i] = fmt.Sprint(key)
		}
		blocks = append(blocks, fmt.Sprintf("Elsewhere, %s applies at frame %s.\n", e.Verb, brief(keys)))
	}
	return strings.Join(blocks, "\n")
}

// brief is list, cut short where there are too many to read.
func brief(items []string) string {
	const most = 8
	if len(items) > most {
		return suggest.Some("%s", items, most)
	}
	return list(items)
}

func steps(all []events.Step, depth int) string {
	const spanWidth = len("frames 100-100")
	var out strings.Builder
	indent := strings.Repeat("  ", depth)
	for _, step := range all {
		where := ""
		if len(step.Where) > 0 {
			where = "  where " + assignments(step.Where)
		}
		outcome := "yes"
		if step.Failed {
			outcome = "no "
		}
		fmt.Fprintf(&out, "%s%s  %-*s  %s%s  (%s)\n", indent, outcome, spanWidth, frames(step.Span), step.Text, where, step.Position)
		for _, measured := range step.Measured {
			fmt.Fprintf(&out, "%s     %-*s  %s\n", indent, spanWidth, "", measured)
		}
		out.WriteString(steps(step.Steps, depth+1))
	}
	return out.String()
}

func miss(verb string, m *events.Miss, at int) string {
	var out strings.Builder
	if at == events.Anywhere {
		fmt.Fprintf(&out, "%s does not apply in this movie.\n", verb)
	} else {
		fmt.Fprintf(&out, "%s does not apply at frame %d.\n", verb, at)
	}
	if m.Met > 0 {
		fmt.Fprintf(&out, "The nearest miss, %s(%s), meets %d of %d conditions:\n%s", verb, assignments(m.Roles), m.Met, m.Conditions, steps(m.Steps, 1))
	}
	outcome := "fails"
	if m.Unknown {
		outcome = "cannot be known, since something is out of view or in doubt,"
	}
	fmt.Fprintf(&out, "The first condition that %s is:\n  %s  (%s)\n", outcome, m.Failed.Text, m.Failed.Position)
	for _, measured := range m.Measured {
		fmt.Fprintf(&out, "In %s, %s.\n", frames(measured.Span), measured)
	}
	if len(m.Elsewhere) > 0 {
		spans := make([]string, len(m.Elsewhere))
		for i, span := range m.Elsewhere {
			spans[i] = frames(span)
		}
		fmt.Fprintf(&out, "Taken alone, its state holds in %s.\n", brief(spans))
	}
	return out.String()
}
