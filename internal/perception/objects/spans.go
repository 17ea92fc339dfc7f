package objects

import (
	"math"
	"slices"
)

const (
	// narrowestHandle is the least span of a handle, and mostOffCentre how far it may be from the middle,
	// both as shares of the side that bears it. An arch that is smaller or elsewhere is a cup upside down.
	narrowestHandle, mostOffCentre = 0.4, 0.1
)

// joinSpans joins the open pieces that have no free end to everything that they span.
// A forest would give each only one joint. The links of rungs are returned, to be joined last,
// since two legs with a crossbar would stand without their table.
func (a *assembly) joinSpans(pieces []*piece) (rungs []link) {
	var joints []link
	for _, p := range pieces {
		if p == nil || !p.open() || p.bends || len(p.links) > mostTried {
			continue
		}
		var ends []int
		for _, s := range p.segments {
			for end := 2 * s; end <= 2*s+1; end++ {
				if !a.joined[end] {
					ends = append(ends, end)
				}
			}
		}
		joints = append(append(joints, a.roof(pieces, p, ends)...), a.handle(p, ends)...)
		rungs = append(rungs, a.rung(p, ends)...)
	}
	for _, l := range joints {
		a.groups.Join(l.a, l.b)
		a.joined[l.endA()] = true
	}
	return rungs
}

// linksAt returns a link that suits for each of some ends of a piece, or nil if one has none.
func (p *piece) linksAt(ends []int, suits func(link) bool) []link {
	var links []link
	for _, end := range ends {
		i := slices.IndexFunc(p.links, func(l link) bool { return isEnd(l.s) && l.endA() == end && suits(l) })
		if i < 0 {
			return nil
		}
		links = append(links, p.links[i])
	}
	return links
}

// roof returns the links of a piece that runs from corner to corner of an outline, as a roof or the rest of a spoked wheel does.
// What runs between outlines that do not meet, as a finger or a pair of arms does, is none.
func (a *assembly) roof(pieces []*piece, p *piece, ends []int) []link {
	links := p.linksAt(ends, func(l link) bool { return l.corner() && a.closed[l.b] })
	for _, l := range links {
		one, other := a.groups.Find(links[0].b), a.groups.Find(l.b)
		if one != other && !slices.ContainsFunc(pieces[one].links, func(l link) bool { return a.groups.Find(l.b) == other }) {
			return nil
		}
	}
	return links
}

// rung returns the links of a stroke between the middles of two rails, which are steep or else travel with it.
func (a *assembly) rung(p *piece, ends []int) []link {
	if !p.lone() {
		return nil
	}
	return p.linksAt(ends, func(l link) bool {
		return !isEnd(l.t) && !a.closed[l.b] && (l.travels || steep(a.picture[l.b]))
	})
}

// handle returns the links of an arch across the middle of one side of a thing.
// What is slender and stands still may be a stool, with a bowl upside down on it.
func (a *assembly) handle(p *piece, ends []int) []link {
	if p.lone() || len(ends) != 2 {
		return nil
	}
	for _, side := range p.links {
		links := p.linksAt(ends, func(l link) bool { return l.b == side.b })
		if links == nil || !side.travels && a.boneOf[side.b].slender(slabAspect) && !a.boneOf[side.b].unsupported {
			continue
		}
		if from, to := links[0].t, links[1].t; math.Abs(to-from) >= narrowestHandle && math.Abs((from+to)/2-0.5) <= mostOffCentre {
			return links
		}
	}
	return nil
}
