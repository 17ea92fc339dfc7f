package observation

import (
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// recordUnknown marks what cannot be known while a thing is out of view: whether it is supported, and how it
// stands to the floor and to the things around it. The same goes for the support of whatever it may be bearing.
func (o *Observation) recordUnknown() {
	doubtful, falling, held := o.framesBy(o.UnknownFacts(timeline.Supported)), o.falling(), o.framesBy(o.Facts(timeline.Attached))
	for _, c := range o.clusters {
		var near map[[2]int]timeline.Spans
		for _, i := range c.members {
			absent := o.Absent(i)
			unsure := absent.Union(doubtful[i])
			if len(unsure) == 0 {
				continue
			}
			if near == nil {
				near = c.nearFrames()
			}
			o.unknown.add(key{timeline.Supported, Link{A: i, B: i, Part: whole}}, absent...)
			if !o.movie.Ground.Absent {
				o.unknown.add(key{timeline.Supports, Link{A: ontology.Floor, B: i, Part: whole}}, unsure...)
				o.unknown.add(key{timeline.Contacts, Link{A: i, B: ontology.Floor, Part: whole}}, absent...)
			}
			for _, j := range c.members {
				if j == i {
					continue
				}
				// What j is seen to do needs no help from a thing that was not lost beside it.
				var accounted timeline.Spans
				switch other := &o.things[j]; {
				case other.agent:
				case o.things[i].agent:
					accounted = other.Present
				default:
					accounted = other.moving.Union(falling[j]).Union(held[j])
				}
				open := absent.Subtract(accounted.Subtract(doubtful[j])).Union(o.lostBeside(i, near[[2]int{min(i, j), max(i, j)}]))
				o.unknown.add(key{timeline.Supports, Link{A: j, B: i, Part: whole}}, open.Union(doubtful[i])...)
				o.unknown.add(key{timeline.Supports, Link{A: i, B: j, Part: whole}}, open...)
				o.unknown.add(key{timeline.Contacts, Link{A: i, B: j, Part: whole}}, open...)
				o.unknown.add(key{timeline.Attached, Link{A: i, B: j, Part: whole}}, open...)
			}
		}
	}
}

// nearFrames returns the frames in which each two things are near, under their indices in ascending order.
func (c *cluster) nearFrames() map[[2]int]timeline.Spans {
	near := map[[2]int]timeline.Spans{}
	for _, a := range c.approaches {
		both := [2]int{min(a.a, a.b), max(a.a, a.b)}
		near[both] = near[both].Union(a.near())
	}
	return near
}

// framesBy returns, for each thing, the frames of the facts that it is in.
func (o *Observation) framesBy(facts []Fact) []timeline.Spans {
	frames := make([]timeline.Spans, len(o.things))
	for _, fact := range facts {
		frames[fact.A], frames[fact.B] = frames[fact.A].Union(fact.Spans), frames[fact.B].Union(fact.Spans)
	}
	return frames
}

// falling returns, for each thing, the frames in which it is in view and not known to be supported.
func (o *Observation) falling() []timeline.Spans {
	frames := o.framesBy(o.Facts(timeline.Supported))
	for i, supported := range frames {
		frames[i] = o.things[i].Present.Subtract(supported)
	}
	return frames
}
