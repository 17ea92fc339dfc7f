package explain

import (
	"fmt"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/timeline"
)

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
