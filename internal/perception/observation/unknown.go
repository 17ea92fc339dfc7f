package observation

import (
	"slices"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// recordUnknown marks what cannot be known: the relations that rest on a doubtful state, and those of things out of view.
func (o *Observation) recordUnknown() {
	unsure := o.withholdDoubtful()
	falling, held := o.falling(), o.framesBy(o.Facts(timeline.Attached))
	for _, group := range o.story.Groups {
		for _, i := range group.Members {
			if len(o.Absent(i))+len(unsure[i]) > 0 {
				o.recordOutOfView(i, group.Members, unsure, falling, held)
			}
		}
	}
	o.unknown.subtract(&o.facts)
	var denied factTable
	for _, d := range o.declarations {
		if !d.Holds && d.Assumption != movie.SameLayer && d.Kind == "" {
			denied.add(key{string(d.Assumption), Link{A: d.A, B: d.B}}, d.Spans...)
		}
	}
	o.unknown.subtract(&denied)
}

// withholdDoubtful moves to the unknown what only a doubtful state asserts. It returns, for each thing,
// the frames in which it is not known to be supported, which spread to all that it bears.
func (o *Observation) withholdDoubtful() []timeline.Spans {
	s := o.story
	unsure, doubtful := make([]timeline.Spans, len(s.Things)), make([]timeline.Spans, len(s.Things))
	withheld := map[[2]int]timeline.Spans{} // by pair, the lesser first
	for i := range s.Roles {
		for _, stretch := range s.Roles[i].Stretches {
			unaccounted := stretch.Kind == model.Hidden || stretch.Kind == model.Unexplained
			if unaccounted || stretch.Doubtful && (stretch.Kind == model.Free || stretch.RunnerUp.Kind == model.Free) {
				unsure[i] = unsure[i].Append(stretch.Span)
			}
			if !stretch.Doubtful {
				continue
			}
			doubtful[i] = doubtful[i].Append(stretch.Span)
			for _, state := range [...]model.State{stretch.State, stretch.RunnerUp} {
				if other, ok := o.bearer(i, state); ok {
					pair := ordered(i, other)
					withheld[pair] = withheld[pair].Union(timeline.Spans{stretch.Span})
					o.unknown.add(key{timeline.Contacts, Link{A: i, B: other, Part: whole}}, stretch.Span)
					if other != ontology.Floor {
						o.unknown.add(key{timeline.Attached, Link{A: other, B: i, Part: whole}}, stretch.Span)
						o.unknown.add(key{timeline.Supports, Link{A: other, B: i, Part: whole}}, stretch.Span)
					}
				}
			}
		}
	}
	own := slices.Clone(unsure)
	for _, fact := range o.Facts(timeline.Supports) {
		if fact.A != ontology.Floor && own[fact.A] != nil {
			unsure[fact.B] = unsure[fact.B].Union(fact.Intersect(own[fact.A]))
		}
	}
	for _, fact := range o.Facts(timeline.Supports) {
		if fact.Declared {
			unsure[fact.B] = unsure[fact.B].Subtract(fact.Spans)
		}
	}
	for _, name := range [...]string{timeline.Contacts, timeline.Attached, RestsOn} {
		o.facts.withdraw(name, func(l Link) timeline.Spans {
			if l.Declared {
				return nil
			}
			return withheld[ordered(l.A, l.B)]
		})
	}
	o.facts.withdraw(timeline.Supported, func(l Link) timeline.Spans { return unsure[l.A] })
	for _, fact := range o.Facts(timeline.Supports) {
		o.unknown.add(key{timeline.Supports, Link{A: fact.A, B: fact.B, Part: whole}}, fact.Intersect(doubtful[fact.B])...)
	}
	o.facts.withdraw(timeline.Supports, func(l Link) timeline.Spans { return unsure[l.B].Union(doubtful[l.B]) })
	return unsure
}

func ordered(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

// bearer returns what a state of thing i assumes it to be joined to or to stand on.
func (o *Observation) bearer(i int, state model.State) (int, bool) {
	if state.Kind == model.Fixed {
		return ontology.Floor, o.story.Things[i].OnSurfaces()
	}
	return state.Partner, state.Kind == model.Held || state.Kind == model.Stuck
}

// recordOutOfView marks what cannot be known while a thing is absent: whether it is supported, and how it stands to the floor
// and to the things around it. While only its support is unsure, so is what supports it.
func (o *Observation) recordOutOfView(i int, members []int, unsure, falling, held []timeline.Spans) {
	s, absent := o.story, o.Absent(i)
	near := map[int]timeline.Spans{}
	for _, a := range s.Things[i].Approaches {
		near[a.Other(i)] = near[a.Other(i)].Union(a.Near())
	}
	o.unknown.add(key{timeline.Supported, Link{A: i, B: i, Part: whole}}, absent.Union(unsure[i])...)
	if !s.Ground.Absent {
		o.unknown.add(key{timeline.Supports, Link{A: ontology.Floor, B: i, Part: whole}}, absent.Union(unsure[i])...)
	}
	if !s.Ground.Absent || s.Things[i].Bound {
		o.unknown.add(key{timeline.Contacts, Link{A: i, B: ontology.Floor, Part: whole}}, absent...)
	}
	unexplained := s.Roles[i].In(model.Unexplained)
	for _, j := range members {
		if j == i {
			continue
		}
		// What j is seen to do needs no help from a thing that was not lost beside it.
		var accounted timeline.Spans
		switch other := &s.Things[j]; {
		case s.IsAgent(j):
			o.unknown.add(key{timeline.Attached, Link{A: j, B: i, Part: whole}}, unexplained...)
		case s.IsAgent(i):
			accounted = other.Present
		default:
			accounted = other.Moving.Union(falling[j]).Union(held[j])
		}
		open := absent.Subtract(accounted.Subtract(unsure[j])).Union(clock.Beside(absent, near[j]))
		o.unknown.add(key{timeline.Supports, Link{A: j, B: i, Part: whole}}, open.Union(unsure[i])...)
		o.unknown.add(key{timeline.Supports, Link{A: i, B: j, Part: whole}}, open...)
		if s.IsAgent(i) { // a hand that the story could have given the thing to, and did not
			open = open.Subtract(s.Roles[j].In(model.Free, model.Fixed, model.Held))
		}
		o.unknown.add(key{timeline.Contacts, Link{A: i, B: j, Part: whole}}, open...)
		o.unknown.add(key{timeline.Attached, Link{A: i, B: j, Part: whole}}, open...)
	}
}

// framesBy returns, for each thing, the frames of the facts that it is in.
func (o *Observation) framesBy(facts []Fact) []timeline.Spans {
	frames := make([]timeline.Spans, len(o.objects))
	for _, fact := range facts {
		for _, i := range (evidence.Pair{A: fact.A, B: fact.B}).Things() {
			frames[i] = frames[i].Union(fact.Spans)
		}
	}
	return frames
}

// falling returns, for each thing, the frames in which it is in view and not known to be supported.
func (o *Observation) falling() []timeline.Spans {
	frames := o.framesBy(o.Facts(timeline.Supported))
	for i, supported := range frames {
		frames[i] = o.story.Things[i].Present.Subtract(supported)
	}
	return frames
}
