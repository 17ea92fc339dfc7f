// Package agreement measures how well codings of the same clips agree, by the modified kappa that ELAN offers.
package agreement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/score"
)

// Format is the value of a report's "format" field.
const Format = "abigail-agreement/1"

// Variant names the measure.
const Variant = "modified Cohen's kappa, with unmatched annotations as a category and chance by iterative proportional fitting"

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
	Unequal       *Unequal       `json:"unequal_lengths,omitempty"`
}

// Section is the agreement on events, or on one kind of timeline.
type Section struct {
	Name string `json:"name"`
	Measures
	Cells []Cell `json:"table"`
	Table Table  `json:"-"`
	// scopes lists what both sides watched, and matches every annotation there with its partner.
	scopes  []scope
	matches []match
}

// match is two linked items, with the cost of their link, or one item that has no partner.
type match struct {
	scope
	items [2]*item
	cost  float64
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

// Compare pools the pairs into one table for events, and one for each kind of timeline that both sides coded.
func Compare(pairs []Pair, o Options) (*Report, error) {
	r := &Report{Format: Format, Variant: Variant, Overlap: o.Overlap, Clips: len(pairs), Disagreements: []Disagreement{}}
	used := [2][]string{verbsUsed(pairs, 0), verbsUsed(pairs, 1)}
	for _, name := range append([]string{eventsName}, annotation.Relations()...) {
		section := Section{Name: name, Table: Table{}, Cells: []Cell{}}
		for _, p := range pairs {
			var a, b []item
			if name == eventsName {
				a, b = o.eventsOf(p, 0, used[1]), o.eventsOf(p, 1, used[0])
				section.scopes = append(section.scopes, scope{clip: p.Clip})
			} else {
				a, b = statesOf(p, 0, name), statesOf(p, 1, name)
			}
			if err := r.link(&section, p.Clip, a, b); err != nil {
				return nil, fmt.Errorf("%s: %w", p.Clip, err)
			}
		}
		if name == eventsName || len(section.Table) > 0 {
			section.finish()
			r.Sections = append(r.Sections, section)
		}
	}
	r.Measures = r.Sections[0].Measures
	return r, nil
}

func verbsUsed(pairs []Pair, side int) []string {
	used := map[string]bool{}
	for _, p := range pairs {
		for _, e := range p.Sides[side].Events {
			used[e.Verb] = true
		}
	}
	return slices.Sorted(maps.Keys(used))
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
	verbs, otherTiers, otherObjects := o.Mapping.Verbs, map[string]bool{}, map[string]bool{}
	if p.Tool[side] && !p.Tool[1-side] {
		verbs = other.LookedFor(o.Mapping, usedByOther)
	}
	for _, e := range other.Events {
		otherTiers[e.Tier] = true
	}
	for _, name := range other.Objects {
		otherObjects[annotation.Clean(name)] = true
	}
	var items []item
	for number, e := range p.Sides[side].Events {
		it := item{number: number, label: e.Verb, object: annotation.Clean(e.Subject), start: e.Start, end: e.End}
		if e.Tier != "" && otherTiers[e.Tier] {
			it.group = e.Tier
		} else if !o.IgnoreRoles && otherObjects[it.object] {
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
	codedByOther := map[string]bool{}
	for _, t := range p.Sides[1-side].Timelines {
		if t.Relation == relation && (p.Tool[1-side] || len(t.States) > 0) {
			codedByOther[annotation.Clean(t.Figure)] = true
		}
	}
	var items []item
	for _, line := range p.Sides[side].Timelines {
		figure := annotation.Clean(line.Figure)
		for _, s := range line.States {
			if codedByOther[figure] && line.Relation == relation {
				items = append(items, item{label: annotation.Clean(s.Label()), object: figure, group: figure, start: s.Start, end: s.End})
			}
		}
	}
	return items
}
