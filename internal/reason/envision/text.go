package envision

import (
	"fmt"
	"io"
	"strings"

	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/internal/base/suggest"
)

func (p Position) String() string {
	if p.At != "" {
		return p.Body + " = " + p.At
	}
	text := p.Body
	if p.Above != "" {
		text = p.Above + " < " + text
	}
	if p.Below != "" {
		text += " < " + p.Below
	}
	return text
}

func (e Event) String() string {
	switch e.Kind {
	case FacesMeet:
		return e.Name + " is met"
	case CurveEnds:
		return e.Name + " ends"
	case SpringRelaxes:
		return e.Name + " relaxes"
	case LimitReached:
		return e.Name + " reaches its limit"
	}
	return e.Name + " goes " + string(e.Kind)
}

func (m BodyMotion) String() string { return m.Body + " " + m.Direction }

func (f Force) String() string {
	source := f.Curve
	if f.From != "" {
		source = f.From + " at " + f.Curve
	}
	return fmt.Sprintf("%s on %s: %s, magnitude %d, %s, %s", source, f.On, f.Direction, f.Magnitude, f.Type, f.Interface)
}

func join[T fmt.Stringer](items []T, separator string) string {
	return strings.Join(lists.Map(items, T.String), separator)
}

func (m Motion) atRest() bool { return len(m.Planes) == 0 }

// remarks lists what a reader should know of a motion that its transitions do not show.
func (m Motion) remarks() []string {
	var out []string
	if m.MayJam {
		out = append(out, "the inputs are incompatible if one actuator outruns the other")
	}
	if m.Unbounded {
		out = append(out, "may go on without end")
	} else if !m.atRest() && len(m.Next) == 0 {
		out = append(out, "every path runs into the back of a face: a curve is missing, or the start is in blocked space")
	}
	return out
}

// verdict describes a state in which nothing can move, and is empty for any other.
func (s State) verdict() string {
	switch {
	case s.Incompatible != nil:
		return "incompatible inputs: " + s.Incompatible.Reason
	case len(s.Motions) == 0:
		return "no motion fits the forces"
	}
	return ""
}

// WriteText lists the states with their transitions. With reasons, it adds the forces and the events in each plane.
func (e *Envisionment) WriteText(w io.Writer, reasons bool) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s, scenario %s: %s, %s\n", e.Device, e.Scenario, suggest.Plural(len(e.States), "state"), suggest.Plural(len(e.Transitions), "transition"))
	transitions := e.Transitions
	for _, s := range e.States {
		fmt.Fprintf(&out, "\nstate %d: %s\n", s.ID, join(s.Positions, ", "))
		if len(s.Contacts) > 0 {
			fmt.Fprintf(&out, "  touching: %s\n", strings.Join(s.Contacts, ", "))
		}
		if verdict := s.verdict(); verdict != "" {
			fmt.Fprintf(&out, "  %s\n", verdict)
		}
		for index, m := range s.Motions {
			m.writeHeading(&out, s.Final)
			if reasons {
				m.writeReasons(&out)
			}
			for ; len(transitions) > 0 && transitions[0].From == s.ID && transitions[0].Motion == index; transitions = transitions[1:] {
				fmt.Fprintf(&out, "    -> %d: %s\n", transitions[0].To, join(transitions[0].Events, " and "))
			}
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (m Motion) writeHeading(out *strings.Builder, final bool) {
	switch {
	case !m.atRest():
		sets := "sets"
		if m.Candidates == 1 {
			sets = "set"
		}
		fmt.Fprintf(out, "  moves %s (%.12g candidate %s, %s)\n", join(m.Bodies, ", "), m.Candidates, sets, suggest.Plural(len(m.Next), "next state"))
	case final:
		out.WriteString("  at rest: final\n")
	default:
		out.WriteString("  at rest\n")
	}
	for _, remark := range m.remarks() {
		fmt.Fprintf(out, "    %s\n", remark)
	}
}

func (m Motion) writeReasons(out *strings.Builder) {
	for _, f := range m.Forces {
		fmt.Fprintf(out, "    force of %s\n", f)
	}
	rows := lists.Map(m.Bodies, func(b BodyMotion) string { return fmt.Sprintf("%s by row %d", b, b.Row) })
	fmt.Fprintf(out, "    %s\n", strings.Join(rows, ", "))
	for _, p := range m.Planes {
		fmt.Fprintf(out, "    plane of %s:\n", strings.Join(p.Bodies, " and "))
		for _, ending := range p.Endings {
			what := join(ending.Events, " and ")
			if what == "" {
				what = "null event"
			}
			where := lists.Map(ending.Where, func(region []Position) string { return join(region, ", ") })
			fmt.Fprintf(out, "      %s: %s\n", what, strings.Join(where, "; or "))
		}
	}
}

// WriteDOT writes the graph for Graphviz. Final states have a double border, and incompatible ones are red.
func (e *Envisionment) WriteDOT(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, "digraph %s {\n", dotLabel(e.Device))
	out.WriteString("  node [shape=box, style=rounded, fontname=Helvetica];\n  edge [fontname=Helvetica, fontsize=10];\n")
	for _, s := range e.States {
		lines := []string{fmt.Sprintf("%d: %s", s.ID, join(s.Positions, ", "))}
		if len(s.Contacts) > 0 {
			lines = append(lines, "touching "+strings.Join(s.Contacts, ", "))
		}
		for _, m := range s.Motions {
			lines = append(append(lines, join(m.Bodies, ", ")), m.remarks()...)
		}
		style := ""
		if verdict := s.verdict(); verdict != "" {
			lines, style = append(lines, verdict), ", color=red"
		} else if s.Final {
			style = ", peripheries=2"
		}
		fmt.Fprintf(&out, "  s%d [label=%s%s];\n", s.ID, dotLabel(lines...), style)
	}
	for _, t := range e.Transitions {
		fmt.Fprintf(&out, "  s%d -> s%d [label=%s];\n", t.From, t.To, dotLabel(lists.Map(t.Events, Event.String)...))
	}
	out.WriteString("}\n")
	_, err := io.WriteString(w, out.String())
	return err
}

// dotLabel quotes lines of text. Graphviz reads entities as well as backslashes in a label.
func dotLabel(lines ...string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	return `"` + strings.Join(lists.Map(lines, escape.Replace), `\n`) + `"`
}
