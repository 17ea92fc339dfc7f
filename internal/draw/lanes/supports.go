package lanes

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/timeline"
)

// Supports returns the lanes that say what holds each object up. An object's lanes stand
// together, and objects whose support changes come before the others.
func Supports(a *timeline.Analysis) []Lane {
	supporters := map[string]*collector{}
	for _, object := range a.Objects {
		supporters[object.Name] = &collector{}
	}
	for i, r := range a.Relations {
		if r.Relation != timeline.Supports || len(r.Args) != 2 || supporters[r.Args[1]] == nil {
			continue
		}
		lane := Lane{Kind: Direct, Label: RelationLabel(r.Relation, r.Args), Subject: r.Args[1], By: r.Args[0]}
		if r.Indirect {
			lane.Kind, lane.Label = Indirect, lane.Label+" indirectly"
		}
		supporters[lane.Subject].add(lane, Bar{Span: r.Span, Index: i})
	}
	supported, unknown := SupportedSpans(a.Relations), SupportedSpans(a.Unknown)
	contacts := contactsByObject(a.Relations)
	var changing, steady []Lane
	for _, object := range a.Objects {
		all := supporters[object.Name].sorted()
		direct, truth := WithoutIndirect(all), timeline.Truth{True: supported[object.Name], Unknown: unknown[object.Name]}
		indirect := slices.DeleteFunc(all, func(l Lane) bool { return l.Kind != Indirect })
		touched, propped := framesInContact(object.Name, contacts[object.Name], supporters)
		if len(direct) > 0 {
			propped = touched // as it passes from one supporter to the next, a contact may end a frame before its support
		}
		own := slices.Concat(direct, indirect, remainder(object, direct, truth, propped, a.Frames))
		if slices.ContainsFunc(own, func(l Lane) bool { return l.Spans().Len() < a.Frames }) {
			changing = append(changing, own...)
		} else {
			steady = append(steady, own...)
		}
	}
	return append(changing, steady...)
}

// WithoutIndirect returns the lanes less those of indirect support, of which a tower has one for every pair of blocks.
func WithoutIndirect(lanes []Lane) []Lane {
	return slices.DeleteFunc(slices.Clone(lanes), func(l Lane) bool { return l.Kind == Indirect })
}

// Changing returns the lanes of the objects whose support changes during the frames, or all lanes if none does.
func Changing(lanes []Lane, during timeline.Span) []Lane {
	changes := map[string]bool{}
	for _, lane := range WithoutIndirect(lanes) {
		if covered := lane.Spans().Intersect(timeline.Spans{during}).Len(); 0 < covered && covered < during.Len() {
			changes[lane.Subject] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(lanes), func(l Lane) bool { return len(changes) > 0 && !changes[l.Subject] })
}

// contactsByObject returns the stretches of contact that each object takes part in, with that object as their first argument.
func contactsByObject(relations []timeline.Relation) map[string][]timeline.Relation {
	contacts := map[string][]timeline.Relation{}
	for _, r := range relations {
		if r.Relation == timeline.Contacts && len(r.Args) == 2 {
			x, y := r.Args[0], r.Args[1]
			contacts[x] = append(contacts[x], r)
			r.Args = []string{y, x}
			contacts[y] = append(contacts[y], r)
		}
	}
	return contacts
}

// framesInContact returns the frames in which an object touches at least one thing, and at least two, apart from those that it supports itself.
func framesInContact(object string, contacts []timeline.Relation, supporters map[string]*collector) (once, twice timeline.Spans) {
	for _, contact := range contacts {
		bears := timeline.Spans{contact.Span}
		if other := supporters[contact.Args[1]]; other != nil {
			for _, lane := range other.lanes {
				if lane.By == object {
					bears = bears.Subtract(lane.Spans())
				}
			}
		}
		once, twice = once.Union(bears), twice.Union(once.Intersect(bears))
	}
	return once, twice
}

// remainder accounts for the frames in which an object has no direct supporter. If it is supported all the same, then
// either several things prop it, none of which is needed, or it needs nothing.
func remainder(object timeline.Object, supporters []Lane, supported timeline.Truth, propped timeline.Spans, frames int) []Lane {
	unexplained := supported.True
	for _, lane := range supporters {
		unexplained = unexplained.Subtract(lane.Spans())
	}
	var all collector
	add := func(kind Kind, label string, spans timeline.Spans) {
		for _, span := range spans {
			all.add(Lane{Kind: kind, Label: label, Subject: object.Name}, Bar{Span: span, Index: -1})
		}
	}
	if object.Agent {
		add(Grounded, object.Name+" holds itself up", unexplained)
	} else {
		add(Shared, object.Name+" supported jointly", unexplained.Intersect(propped))
		add(Grounded, object.Name+" fixed in place", unexplained.Subtract(propped))
	}
	add(Unsupported, UnsupportedLabel(object.Name), timeline.Spans{{End: frames - 1}}.Subtract(supported.True).Subtract(supported.Unknown))
	add(Unknown, object.Name+": support unknown", supported.Unknown)
	return all.lanes
}

// SupportedSpans returns, by object, the frames in which the relations say that it is supported.
func SupportedSpans(relations []timeline.Relation) map[string]timeline.Spans {
	relations = slices.DeleteFunc(slices.Clone(relations), func(r timeline.Relation) bool {
		return r.Relation != timeline.Supported || len(r.Args) != 1
	})
	slices.SortStableFunc(relations, func(a, b timeline.Relation) int { return cmp.Compare(a.Start, b.Start) })
	spans := map[string]timeline.Spans{}
	for _, r := range relations {
		spans[r.Args[0]] = spans[r.Args[0]].Append(r.Span)
	}
	return spans
}
