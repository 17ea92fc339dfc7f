package choose

import (
	"slices"

	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// bond is what is assumed between a supporter and the thing that it is said to support, or not to.
type bond uint8

const (
	asFound  bond = iota // whatever the search finds by itself
	contact              // a touch, with an allowance if that is needed
	pivot                // a joint that turns
	weld                 // a joint that does not
	undrawn              // a surface that is not drawn
	unjoined             // no joint
	parted               // neither a joint nor a touch
)

// means is one way to make a declaration of support true.
type means struct {
	bond bond
	// alone parts the thing from all others that could bear it.
	alone bool
}

// meansFor lists the ways to make a declaration true, from the one that assumes least.
func (c *Chooser) meansFor(d Declaration) []means {
	anyKind := d.Kind == ""
	ways := func(bonds ...bond) []means {
		list := []means{{bond: asFound}}
		for _, alone := range [...]bool{false, true} {
			for _, b := range bonds {
				list = append(list, means{b, alone})
			}
		}
		return list
	}
	switch {
	case !d.Holds:
		return []means{{bond: asFound}, {bond: unjoined}, {bond: parted}}
	case d.A == ontology.Floor && (anyKind || d.Kind == ontology.Resting):
		return append(ways(contact), means{bond: undrawn})
	case d.A == ontology.Floor, d.Kind == ontology.Leaning: // what leans must also stand on something
		return []means{{bond: asFound}, {bond: contact}}
	case d.Kind == ontology.Resting:
		return ways(contact)
	case d.Kind == ontology.Hanging && c.IsAgent(d.A):
		return ways(pivot)
	case d.Kind == ontology.Hanging:
		return ways(contact, pivot)
	case d.Kind == ontology.Held || c.IsAgent(d.A):
		return ways(weld)
	}
	// With a joint and nothing else, a cup would hold up its table. So that takes a kind, and not just two names in the wrong order.
	return []means{{bond: asFound}, {bond: contact}, {bond: pivot}, {bond: weld}, {contact, true}}
}

// possible returns the frames in which the picture leaves room for a bond.
func (c *Chooser) possible(d Declaration, b bond) timeline.Spans {
	t, tolerance := &c.Things[d.B], c.Tracks.Tolerance
	switch {
	case b == contact && !c.boxes(d):
		return c.sampled(d.A, d.B, func(s *evidence.Sample) bool {
			return s.Gap <= model.LooseGap*tolerance && s.Overlap != evidence.Crossing
		})
	case (b == pivot || b == weld) && c.IsAgent(d.A): // a hand may be drawn well clear, and tracked badly
		return c.sampled(d.A, d.B, func(*evidence.Sample) bool { return true })
	case b == contact:
		return c.meeting(d)
	case b == pivot, b == weld:
		meeting := c.meeting(d)
		slipping := meeting.Subtract(c.sampled(d.A, d.B, func(s *evidence.Sample) bool { return s.Slip <= evidence.Firm }))
		return meeting.Subtract(c.Lasting(slipping, evidence.GripTime))
	case b == undrawn && !t.Bound && !t.Immobile:
		return t.LevelRuns.Subtract(c.possible(d, contact))
	case b == undrawn:
		return t.Present.Subtract(c.possible(d, contact))
	}
	return d.Spans
}

// meeting returns the frames in which the two are near enough for a joint, or overlap.
func (c *Chooser) meeting(d Declaration) timeline.Spans {
	return c.sampled(d.A, d.B, func(s *evidence.Sample) bool {
		return s.Gap <= evidence.NearGap*c.Tracks.Tolerance || s.Overlap != evidence.Separate
	})
}

// boxes reports whether a declaration is about two boxes of a tracker, which only bound the things in them.
func (c *Chooser) boxes(d Declaration) bool {
	return d.A != ontology.Floor && c.Things[d.A].Bound && c.Things[d.B].Bound
}

// denials returns what must be ruled out for the means that the demands have come to.
func (c *Chooser) denials(demands []*demand) (list []Declaration) {
	deny := func(a, b int, frames timeline.Spans, assumptions ...movie.Assumption) {
		for _, assumption := range assumptions {
			list = append(list, Declaration{Assumption: assumption, A: min(a, b), B: max(a, b), Spans: frames})
		}
	}
	for _, d := range demands {
		for n, m := range d.means {
			switch frames := d.frames[n]; {
			case len(frames) == 0:
			case m.bond == unjoined && d.A != ontology.Floor:
				deny(d.A, d.B, frames, movie.Attached)
			case m.bond == parted && d.A != ontology.Floor:
				deny(d.A, d.B, frames, movie.Attached, movie.SameLayer)
			case m.bond == parted:
				deny(d.A, d.B, frames, movie.SameLayer)
			case m.alone:
				deny(ontology.Floor, d.B, frames.Subtract(d.exempt[ontology.Floor]), movie.SameLayer)
				for _, rival := range c.Partners(d.B) {
					deny(rival, d.B, frames.Subtract(d.exempt[rival]), movie.Attached, movie.SameLayer)
				}
			}
		}
	}
	return list
}

// impose gives each supported thing the state, and the touch or the joint, that its demands have come to.
// A thing has one state at a time, so joints come first, and a second joint is one of its ExtraJoints.
func (c *Chooser) impose(demands []*demand) {
	for _, b := range [...]bond{weld, pivot, undrawn, contact, parted} {
		for _, d := range demands {
			var frames timeline.Spans
			for n, m := range d.means {
				if m.bond == b {
					frames = frames.Union(d.frames[n])
				}
			}
			if len(frames) > 0 {
				c.imposeBond(d.Declaration, b, frames)
			}
		}
	}
}

func (c *Chooser) imposeBond(d Declaration, b bond, frames timeline.Spans) {
	open := frames.Subtract(c.forced(d.B))
	switch b {
	case weld, pivot:
		state := model.State{Kind: model.Stuck, Partner: d.A, Turns: b == pivot}
		if c.IsAgent(d.A) {
			state.Kind = model.Held
		}
		c.constrain(d.B, open, state)
		for _, span := range frames.Subtract(open) {
			c.Roles[d.B].ExtraJoints = append(c.Roles[d.B].ExtraJoints, model.Joint{A: d.A, B: d.B, Segment: evidence.Whole, Span: span, Turns: state.Turns, Declared: true})
		}
	case undrawn:
		c.constrain(d.B, open, model.State{Kind: model.Fixed})
		c.Roles[d.B].Undrawn = c.Roles[d.B].Undrawn.Union(frames)
	case contact:
		touch := declaredTouch(d.A, d.B, frames)
		touch.Seats = c.boxes(d) && d.Kind != ontology.Leaning && d.Kind != ontology.Hanging
		c.addTouch(touch)
		states := []model.State{{}, {Rough: true}, {Loose: true}, {Rough: true, Loose: true}}
		for n := range states {
			states[n].Kind = model.Borne
		}
		c.constrain(d.B, open, states...)
	case parted:
		if d.A == ontology.Floor && c.Things[d.B].OnSurfaces() {
			c.constrain(d.B, open)
		}
	}
}

// findExempt keeps for a thing, however alone it is to be, its supporter and what else it is declared to meet.
func (d *demand) findExempt(declarations []Declaration) {
	d.exempt = map[int]timeline.Spans{}
	for _, other := range declarations {
		if other.Holds && slices.Contains([]int{other.A, other.B}, d.B) {
			partner := other.A + other.B - d.B
			d.exempt[partner] = d.exempt[partner].Union(other.Spans)
		}
	}
}
