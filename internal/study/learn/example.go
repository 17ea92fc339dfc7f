package learn

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/timeline"
)

// example is one labelled event, as a timeline of the literals about its roles.
type example struct {
	casting
	label timeline.LabelledEvent
	// holds has, for each literal, the frames in which it is true.
	holds []timeline.Spans
}

// maxRoles bounds the vocabulary, which grows with the square of their number.
const maxRoles = 8

// commonRoles returns the roles that over half of the labels give, in the order in which they mostly give them.
func commonRoles(verb string, clips []*Clip) ([]string, error) {
	var roles []string
	counts, places, total := map[string]int{}, map[string]int{}, 0
	for _, c := range clips {
		for _, label := range c.labels.Events {
			total++
			for place, role := range label.Roles {
				places[role.Name] += place
				counts[role.Name]++
				if counts[role.Name] == 1 {
					roles = append(roles, role.Name)
				}
			}
		}
	}
	roles = slices.DeleteFunc(roles, func(role string) bool { return 2*counts[role] <= total })
	slices.SortStableFunc(roles, func(a, b string) int { return places[a]*counts[b] - places[b]*counts[a] })
	if len(roles) == 0 || len(roles) > maxRoles {
		return nil, fmt.Errorf(`most labels of %s must give the same 1 to %d roles, such as "roles": {"patient": "ball"}`, verb, maxRoles)
	}
	for _, name := range append([]string{verb}, roles...) {
		if err := checkName(name); err != nil {
			return nil, fmt.Errorf("%w; rename it in the labels", err)
		}
	}
	return roles, nil
}

func checkName(name string) error {
	if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r == '`' || unicode.IsControl(r) }) {
		return fmt.Errorf("%q cannot be a name in a lexicon", name)
	}
	return nil
}

// examplesIn returns the clip's labelled events whose objects were all found.
func (l *learner) examplesIn(c *Clip) (examples []example) {
	names := c.compare(nil).Names
	for _, label := range c.labels.Events {
		cast := make([]int, len(l.roles))
		for i, role := range l.roles {
			cast[i] = slices.IndexFunc(c.entities, func(e events.Entity) bool {
				name, matched := names[e.Name]
				return matched && e.Sort != events.Part && syntax.Normal(name) == syntax.Normal(label.Roles.Get(role))
			})
		}
		if slices.Contains(cast, -1) || label.Key < 0 || label.Key >= c.frames {
			continue
		}
		examples = append(examples, l.exampleOf(c, cast, label))
	}
	return examples
}

// counterexample returns a false match in the form of an example, and its key.
func (l *learner) counterexample(s falseMatch) (*example, int) {
	cast := make([]int, len(s.Roles))
	for i, role := range s.Roles {
		cast[i] = slices.IndexFunc(s.clip.entities, func(e events.Entity) bool { return e.Name == role.Object })
	}
	return new(l.exampleOf(s.clip, cast, timeline.LabelledEvent{Key: s.Key, Span: &s.Span})), s.Key
}

// casting is a clip, with an entity for each role.
type casting struct {
	clip *Clip
	cast [maxRoles]int
}

// exampleOf returns the example of a label. All that have the same entities in one clip share a timeline.
func (l *learner) exampleOf(c *Clip, cast []int, label timeline.LabelledEvent) example {
	key := casting{clip: c}
	copy(key.cast[:], cast)
	if l.timelines[key] == nil {
		l.timelines[key] = l.timeline(c, cast)
	}
	return example{key, label, l.timelines[key]}
}

// stretchOf returns the frames that a label covers: its key alone, unless it has a start and an end.
func (c *Clip) stretchOf(label timeline.LabelledEvent) timeline.Span {
	if p := label.Period; p != nil {
		frame := func(ms int64) int { return min(int(float64(ms)/1000*c.fps), c.frames-1) }
		return timeline.Span{Start: frame(p.Start), End: frame(max(p.Start, p.End-1))}
	}
	if label.Span != nil {
		return *label.Span
	}
	return timeline.Span{Start: label.Key, End: label.Key}
}

// keyWindow returns the frames that could pass for a label's key: a coder's whole period, or those that scoring allows.
func (c *Clip) keyWindow(label timeline.LabelledEvent) timeline.Span {
	if label.Period != nil {
		return c.stretchOf(label)
	}
	reach := rubric.KeyReach(label, c.fps)
	return timeline.Span{Start: label.Key - reach, End: label.Key + reach}
}

func (e *example) stretch() timeline.Span { return e.clip.stretchOf(e.label) }

// onset returns the frame nearest to the label's key in which the literal becomes true, if that could pass for the key.
func (e *example) onset(literal int) (frame int, found bool) {
	nearest, window := math.MaxInt, e.clip.keyWindow(e.label)
	for _, span := range overlapping(e.holds[literal], window) {
		distance := max(span.Start-e.label.Key, e.label.Key-span.Start)
		if window.Contains(span.Start) && distance < nearest && e.holds[negation(literal)].Contains(span.Start-1) {
			frame, nearest, found = span.Start, distance, true
		}
	}
	return frame, found
}

// overlapping returns the spans that share a frame with a window.
func overlapping(spans timeline.Spans, window timeline.Span) timeline.Spans {
	spans = spans[sort.Search(len(spans), func(i int) bool { return spans[i].End >= window.Start }):]
	count := 0
	for count < len(spans) && spans[count].Start <= window.End {
		count++
	}
	return spans[:count]
}
