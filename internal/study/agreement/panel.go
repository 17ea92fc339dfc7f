package agreement

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/reliability"
	"github.com/abigail/abigail/internal/study/score"
)

// panelFormat is the value of the "format" field of a report on more than two coders.
const panelFormat = "abigail-panel/1"

// Clip is every side's coding of one clip. That of a side which lacks the clip is nil.
type Clip struct {
	Name    string
	Codings []*annotation.Coding
	// Tool says of each side whether it is the tool's.
	Tool []bool
}

// Pairs returns two sides' codings of the clips that both have.
func Pairs(clips []Clip, a, b int) (pairs []Pair) {
	for _, c := range clips {
		if c.Codings[a] != nil && c.Codings[b] != nil {
			pairs = append(pairs, Pair{c.Name, [2]*annotation.Coding{c.Codings[a], c.Codings[b]}, [2]bool{c.Tool[a], c.Tool[b]}})
		}
	}
	return pairs
}

// PanelReport is the agreement of more than two coders. Its own PanelMeasures are those of the events.
type PanelReport struct {
	Format  string   `json:"format"`
	Coders  []string `json:"coders"`
	Overlap float64  `json:"overlap_threshold"`
	Clips   int      `json:"clips"`
	PanelMeasures
	Sections []PanelSection `json:"sections"`
	Pairs    []PairReport   `json:"pairs"`
}

// PanelMeasures are the figures of all the coders together. Their units are sets of linked annotations, at most one of each coder.
type PanelMeasures struct {
	reliability.Measures
	// MeanKappa is that of the pairs' modified kappas, where those are defined.
	MeanKappa score.Figure `json:"mean_kappa"`
}

// PanelSection is the agreement on events, or on one kind of timeline.
type PanelSection struct {
	Name string `json:"name"`
	PanelMeasures
}

// PairReport is the agreement of two of the coders, on the clips that both have.
type PairReport struct {
	A string `json:"coder_a"`
	B string `json:"coder_b"`
	*Report
}

// ComparePanel compares every two coders, and then all of them.
func ComparePanel(coders []string, clips []Clip, o Options) (*PanelReport, error) {
	r := &PanelReport{Format: panelFormat, Coders: coders, Overlap: o.Overlap, Clips: len(clips)}
	sections := map[string]*panel{}
	for a := range coders {
		for b := a + 1; b < len(coders); b++ {
			report, err := Compare(Pairs(clips, a, b), o)
			if err != nil {
				return nil, fmt.Errorf("%s and %s: %w", coders[a], coders[b], err)
			}
			if report.Clips > 0 {
				r.Pairs = append(r.Pairs, PairReport{coders[a], coders[b], report})
			}
			for _, s := range report.Sections {
				if sections[s.Name] == nil {
					sections[s.Name] = &panel{units: map[mark]*unit{}, watched: map[scope][]int{}}
				}
				sections[s.Name].add(s, [2]int{a, b})
			}
		}
	}
	for _, name := range append([]string{eventsName}, annotation.Relations()...) {
		if p := sections[name]; p != nil {
			r.Sections = append(r.Sections, PanelSection{name, p.measure()})
		}
	}
	r.PanelMeasures = r.Sections[0].PanelMeasures
	return r, nil
}

// mark is an annotation: a coder's item in a clip.
type mark struct {
	clip  string
	coder int
	item
}

// scope is what a coder watched or did not: a clip's events, or one object's timeline in it.
type scope struct{ clip, figure string }

// unit is the marks that are about one happening.
type unit struct {
	scope
	marks []mark
}

// panel gathers one section of every pair.
type panel struct {
	kappas []float64
	// units has the unit of each mark, and order has every unit that was made.
	units   map[mark]*unit
	order   []*unit
	watched map[scope][]int
	links   []link
}

type link struct {
	ends [2]mark
	cost float64
}

func (p *panel) add(s Section, coders [2]int) {
	if s.Kappa.Defined() {
		p.kappas = append(p.kappas, float64(s.Kappa))
	}
	for _, at := range s.scopes {
		for _, coder := range coders {
			if !slices.Contains(p.watched[at], coder) {
				p.watched[at] = append(p.watched[at], coder)
			}
		}
	}
	for _, m := range s.matches {
		l := link{cost: m.cost}
		for side, it := range m.items {
			if it == nil {
				continue
			}
			own := mark{m.clip, coders[side], *it}
			own.group = "" // it depends on the other side
			l.ends[side] = own
			if p.units[own] == nil {
				p.units[own] = &unit{m.scope, []mark{own}}
				p.order = append(p.order, p.units[own])
			}
		}
		if m.items[0] != nil && m.items[1] != nil {
			p.links = append(p.links, l)
		}
	}
}

// measure joins marks along the pairs' links, the closest first, as long as no unit gets two of one coder.
func (p *panel) measure() PanelMeasures {
	slices.SortStableFunc(p.links, func(a, b link) int { return cmp.Compare(a.cost, b.cost) })
	for _, l := range p.links {
		into, from := p.units[l.ends[0]], p.units[l.ends[1]]
		if slices.ContainsFunc(from.marks, func(m mark) bool { return into.labelOf(m.coder) != Unmatched }) {
			continue
		}
		for _, m := range from.marks {
			p.units[m] = into
		}
		into.marks = append(into.marks, from.marks...)
		from.marks = nil
	}
	var units [][]string
	for _, u := range p.order {
		var labels []string
		for _, coder := range p.watched[u.scope] {
			labels = append(labels, u.labelOf(coder))
		}
		if u.marks != nil {
			units = append(units, labels)
		}
	}
	var sum float64
	for _, kappa := range p.kappas {
		sum += kappa
	}
	return PanelMeasures{reliability.Measure(units), score.Figure(sum / float64(len(p.kappas)))}
}

func (u *unit) labelOf(coder int) string {
	if i := slices.IndexFunc(u.marks, func(m mark) bool { return m.coder == coder }); i >= 0 {
		return u.marks[i].label
	}
	return Unmatched
}
