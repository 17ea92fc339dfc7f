package annotation

import (
	"cmp"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/timeline"
)

// edge is a frame at which one stretch of a relation begins (+1) or is over (-1).
type edge struct {
	frame, step int
	// partner is "" for the relation supported itself.
	partner string
	unknown bool
}

// statesOf sweeps over the stretches that involve one object, and starts a new state wherever the set of them changes.
func statesOf(a *timeline.Analysis, relation string, figure timeline.Object, rate timebase.Rate) []State {
	edges := append(edgesOf(a.Relations, relation, figure.Name, false), edgesOf(a.Unknown, relation, figure.Name, true)...)
	if len(edges) == 0 && figure.Agent {
		return nil // an agent keeps its own balance, so silence about it does not mean that it falls
	}
	slices.SortFunc(edges, func(a, b edge) int { return cmp.Compare(a.frame, b.frame) })
	var states []State
	open, unknown := map[string]int{}, 0
	for frame := 0; frame < a.Frames; {
		for ; len(edges) > 0 && edges[0].frame <= frame; edges = edges[1:] {
			e := edges[0]
			if e.unknown {
				unknown += e.step
				continue
			}
			open[e.partner] += e.step
			if open[e.partner] == 0 {
				delete(open, e.partner)
			}
		}
		next := a.Frames
		if len(edges) > 0 {
			next = min(next, edges[0].frame)
		}
		state := State{Start: rate.Millis(frame), End: rate.Millis(next), Holds: len(open) > 0, Unknown: unknown > 0}
		state.Partners = slices.DeleteFunc(slices.Sorted(maps.Keys(open)), func(name string) bool { return name == "" })
		if n := len(states) - 1; n >= 0 && states[n].End == state.Start && states[n].Label() == state.Label() {
			states[n].End = state.End
		} else if state.Holds || state.Unknown || relation == timeline.Supported {
			states = append(states, state)
		}
		frame = next
	}
	return states
}

func edgesOf(stretches []timeline.Relation, relation, figure string, unknown bool) []edge {
	var edges []edge
	for _, r := range stretches {
		at, partner := slices.Index(r.Args, figure), ""
		givesSupporter := relation == timeline.Supported && r.Relation == timeline.Supports && at == 1
		switch {
		case at < 0:
			continue
		case relation == timeline.Supported && r.Relation == timeline.Supported:
		case givesSupporter, relation == r.Relation:
			partner = r.Args[1-at]
		default:
			continue
		}
		edges = append(edges, edge{r.Start, +1, partner, unknown}, edge{r.End + 1, -1, partner, unknown})
	}
	return edges
}
