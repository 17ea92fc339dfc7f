package corpus

import (
	"cmp"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/report/rename"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// fact is a relation among particular objects. For supported, first is empty.
type fact struct{ relation, first, last string }

// factSpans holds a fact's frames as they were listed, in any order.
type factSpans struct{ labelled, found, unscored []timeline.Span }

func (c *Comparison) compareRelations(labels *timeline.Labels, analysis *timeline.Analysis) {
	movable := movableObjects(labels)
	facts := map[fact]*factSpans{}
	spansOf := func(relation string, args []string) *factSpans {
		f, scored := factOf(relation, args, movable)
		if !scored {
			return new(factSpans)
		}
		if facts[f] == nil {
			facts[f] = new(factSpans)
		}
		return facts[f]
	}
	for _, r := range labels.Relations {
		s := spansOf(r.Relation, r.Args)
		s.labelled = append(s.labelled, r.Span)
	}
	for _, u := range labels.Unscored {
		s := spansOf(u.Relation, u.Args)
		s.unscored = append(s.unscored, u.Span)
	}
	for _, r := range analysis.Relations {
		s := spansOf(r.Relation, rename.Args(r.Args, c.labelledName))
		s.found = append(s.found, r.Span)
	}
	for _, f := range slices.SortedFunc(maps.Keys(facts), compareFacts) {
		c.compareFact(f, facts[f], labels.Frames)
	}
}

// movableObjects returns the objects whose relations are labelled. If the labels list no
// objects, those are the ones that they call supported, and one end at least of each other relation.
func movableObjects(labels *timeline.Labels) map[string]bool {
	movable := map[string]bool{}
	for _, o := range labels.Objects {
		movable[o.Name] = o.Movable
	}
	if len(labels.Objects) > 0 {
		return movable
	}
	for _, r := range labels.Relations {
		if len(r.Args) > 0 && (r.Relation == timeline.Supported || r.Relation == timeline.Supports) {
			movable[r.Args[len(r.Args)-1]] = true
		}
	}
	covered := maps.Clone(movable)
	for _, r := range labels.Relations {
		if _, scored := factOf(r.Relation, r.Args, covered); !scored {
			for _, name := range r.Args {
				movable[name] = name != movie.GroundName
			}
		}
	}
	return movable
}

// factOf puts the arguments of a symmetric relation in order, and reports whether the fact is one that labels cover.
func factOf(relation string, args []string, movable map[string]bool) (fact, bool) {
	switch {
	case relation == timeline.Supported && len(args) == 1:
		return fact{relation, "", args[0]}, movable[args[0]]
	case len(args) != 2:
	case relation == timeline.Supports:
		return fact{relation, args[0], args[1]}, movable[args[1]]
	case relation == timeline.Contacts || relation == timeline.Attached:
		return fact{relation, min(args[0], args[1]), max(args[0], args[1])}, movable[args[0]] || movable[args[1]]
	}
	return fact{}, false
}

func compareFacts(a, b fact) int {
	return cmp.Or(cmp.Compare(a.relation, b.relation), cmp.Compare(a.first, b.first), cmp.Compare(a.last, b.last))
}

func (c *Comparison) compareFact(f fact, s *factSpans, frames int) {
	unscored := frameSet(s.unscored, frames)
	labelled := frameSet(s.labelled, frames).Subtract(unscored)
	found := frameSet(s.found, frames).Subtract(unscored)
	missed, extra := labelled.Subtract(found), found.Subtract(labelled)
	c.Relations[f.relation] = c.Relations[f.relation].Add(Counts{labelled.Len() - missed.Len(), missed.Len(), extra.Len()})
	args := []string{f.first, f.last}
	if f.relation == timeline.Supported {
		args = args[1:]
	}
	report := func(fault Fault, spans timeline.Spans) {
		for _, span := range spans {
			c.Disagreements = append(c.Disagreements, Disagreement{Fault: fault, Relation: f.relation, Args: args, Span: span, Frame: span.Start})
		}
	}
	report(Missed, missed)
	report(False, extra)
}

// frameSet sorts spans in place, and returns the frames that they cover before the movie ends.
func frameSet(spans []timeline.Span, frames int) timeline.Spans {
	slices.SortFunc(spans, func(a, b timeline.Span) int { return cmp.Compare(a.Start, b.Start) })
	var set timeline.Spans
	for _, span := range spans {
		set = set.Append(timeline.Span{Start: span.Start, End: min(span.End, frames-1)})
	}
	return set
}
