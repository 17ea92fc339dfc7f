// Package agreement measures how well two codings of the same clips agree, by the modified kappa that ELAN offers.
package agreement

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/rubric/pairing"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/score"
)

// Format is the value of a report's "format" field.
const Format = "abigail-agreement/1"

// Variant names the measure.
const Variant = "modified Cohen's kappa, with unmatched annotations as a category and chance by iterative proportional fitting"

// momentMillis is how far a marked moment may lie from the other side's annotation.
const momentMillis = 200

// eventsName names the section for events. The others are named by their relations.
const eventsName = "events"

// Options say when two annotations are about the same happening.
type Options struct {
	// Overlap is the least share of the longer annotation that the other must cover.
	Overlap float64
	// IgnoreRoles links events whichever objects' tiers they are on.
	IgnoreRoles bool
	// Mapping may list the verbs to compare.
	Mapping annotation.Mapping
}

// Pair is two codings of one clip.
type Pair struct {
	Clip string
	// Sides holds A and B. Tool says of each whether it is the tool's, which looks for more verbs than a coder does.
	Sides [2]*annotation.Coding
	Tool  [2]bool
}

// Report is the agreement over all clips. Its own Measures are those of the events.
type Report struct {
	Format  string  `json:"format"`
	Variant string  `json:"variant"`
	Overlap float64 `json:"overlap_threshold"`
	Clips   int     `json:"clips"`
	Measures
	Sections      []Section      `json:"sections"`
	Disagreements []Disagreement `json:"disagreements"`
}

// Section is the agreement on events, or on one kind of timeline.
type Section struct {
	Name string `json:"name"`
	Measures
	Cells []Cell `json:"table"`
	Table Table  `json:"-"`
}

// Cell counts the annotations that A gave one label and B another, or the same.
type Cell struct {
	A     string `json:"a"`
	B     string `json:"b"`
	Count int    `json:"count"`
}

// Disagreement is an annotation that has no partner, or one with another label.
type Disagreement struct {
	Clip    string       `json:"clip"`
	Section string       `json:"section"`
	Object  string       `json:"object,omitempty"`
	Start   score.Figure `json:"start_s"`
	End     score.Figure `json:"end_s"`
	A       string       `json:"a"`
	B       string       `json:"b"`
}

// item is an annotation. Two items with different groups are never linked, unless one has none.
type item struct {
	label, object, group string
	start, end           int64
}

// Compare pools the pairs into one table for events, and one for each kind of timeline that both sides coded.
func Compare(pairs []Pair, o Options) *Report {
	r := &Report{Format: Format, Variant: Variant, Overlap: o.Overlap, Clips: len(pairs), Disagreements: []Disagreement{}}
	var used [2][]string
	for _, p := range pairs {
		for side, coding := range p.Sides {
			for _, e := range coding.Events {
				used[side] = append(used[side], e.Verb)
			}
			used[side] = slices.Compact(slices.Sorted(slices.Values(used[side])))
		}
	}
	for _, name := range append([]string{eventsName}, annotation.Relations()...) {
		section := Section{Name: name, Table: Table{}, Cells: []Cell{}}
		for _, p := range pairs {
			if name == eventsName {
				r.link(section, p.Clip, o.eventsOf(p, 0, used[1]), o.eventsOf(p, 1, used[0]))
			} else {
				r.link(section, p.Clip, statesOf(p, 0, name), statesOf(p, 1, name))
			}
		}
		if name == eventsName || len(section.Table) > 0 {
			section.finish()
			r.Sections = append(r.Sections, section)
		}
	}
	r.Measures = r.Sections[0].Measures
	return r
}

func (s *Section) finish() {
	s.Measures = s.Table.Measure()
	for pair, count := range s.Table {
		s.Cells = append(s.Cells, Cell{pair[0], pair[1], count})
	}
	slices.SortFunc(s.Cells, func(x, y Cell) int { return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B)) })
}

// eventsOf returns one side's events. An object or a tier keeps events apart only if both sides know it by that name.
func (o Options) eventsOf(p Pair, side int, usedByOther []string) []item {
	other := p.Sides[1-side]
	verbs, otherTiers := o.Mapping.Verbs, map[string]bool{}
	if p.Tool[side] && !p.Tool[1-side] {
		verbs = other.LookedFor(o.Mapping, usedByOther)
	}
	for _, e := range other.Events {
		otherTiers[e.Tier] = true
	}
	var items []item
	for _, e := range p.Sides[side].Events {
		it := item{label: e.Verb, object: annotation.Clean(e.Subject), start: e.Start, end: e.End}
		if e.Tier != "" && otherTiers[e.Tier] {
			it.group = e.Tier
		} else if !o.IgnoreRoles && slices.ContainsFunc(other.Objects, func(name string) bool { return annotation.Clean(name) == it.object }) {
			it.group = it.object
		}
		if verbs == nil || slices.Contains(verbs, e.Verb) {
			items = append(items, it)
		}
	}
	return items
}

// statesOf returns one side's states, from the timelines that both sides coded. A coder's empty tier was not coded.
func statesOf(p Pair, side int, relation string) []item {
	var items []item
	for _, line := range p.Sides[side].Timelines {
		figure := annotation.Clean(line.Figure)
		shared := slices.ContainsFunc(p.Sides[1-side].Timelines, func(t annotation.Timeline) bool {
			return t.Relation == relation && annotation.Clean(t.Figure) == figure && (p.Tool[1-side] || len(t.States) > 0)
		})
		for _, s := range line.States {
			if shared && line.Relation == relation {
				items = append(items, item{annotation.Clean(s.Label()), figure, figure, s.Start, s.End})
			}
		}
	}
	return items
}

// distance reports whether two items may be linked, and how poor a link that is.
func (r *Report) distance(a, b item) (float64, bool) {
	if a.group != "" && b.group != "" && a.group != b.group {
		return 0, false
	}
	shared := float64(min(a.end, b.end) - max(a.start, b.start))
	if a.start == a.end || b.start == b.end {
		return -shared / momentMillis, -shared <= momentMillis
	}
	share := shared / float64(max(a.end-a.start, b.end-b.start))
	return 1 - share, share >= r.Overlap
}

// link pairs items with the same label first, since one object can undergo two events at once, and then the rest.
func (r *Report) link(s Section, clip string, a, b []item) {
	sameA, sameB := pairing.Maximum(len(a), len(b), func(i, j int) (float64, bool) {
		if a[i].label != b[j].label {
			return math.Inf(1), false
		}
		return r.distance(a[i], b[j])
	})
	otherA, otherB := pairing.Maximum(len(a), len(b), func(i, j int) (float64, bool) {
		if sameA[i] != pairing.Unpaired || sameB[j] != pairing.Unpaired {
			return math.Inf(1), false
		}
		return r.distance(a[i], b[j])
	})
	before := len(r.Disagreements)
	count := func(at item, labelA, labelB string) {
		if s.Table[[2]string{labelA, labelB}]++; labelA != labelB {
			r.Disagreements = append(r.Disagreements, Disagreement{clip, s.Name, at.object, score.Figure(at.start) / 1000, score.Figure(at.end) / 1000, labelA, labelB})
		}
	}
	for i, it := range a {
		if j := max(sameA[i], otherA[i]); j != pairing.Unpaired {
			count(it, it.label, b[j].label)
		} else {
			count(it, it.label, Unmatched)
		}
	}
	for j, it := range b {
		if max(sameB[j], otherB[j]) == pairing.Unpaired {
			count(it, Unmatched, it.label)
		}
	}
	slices.SortStableFunc(r.Disagreements[before:], func(x, y Disagreement) int { return cmp.Compare(x.Start, y.Start) })
}
