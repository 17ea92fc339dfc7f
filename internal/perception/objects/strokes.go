package objects

import "slices"

// busiestSplit is the most ends at a corner that may still be two things touching there.
const busiestSplit = 8

// joinStrokes joins the open segments that meet end to end.
func (a *assembly) joinStrokes() {
	surfaces := a.surfaces()
	for _, ends := range a.corners.ends {
		if len(ends) > 1 {
			above, below := a.splitAtSurface(ends, surfaces)
			a.joinCorner(above)
			a.joinCorner(below)
		}
	}
	a.closeMeshes()
}

// surfaces gives for each corner a level segment on whose middle it lies without turning, or -1.
func (a *assembly) surfaces() []int {
	surfaces := slices.Repeat([]int{-1}, len(a.joined))
	for _, l := range a.links {
		if !l.corner() && !l.crossing() && !l.turns && !steep(a.picture[l.b]) {
			surfaces[a.corners.of[l.endA()]] = l.b
		}
	}
	return surfaces
}

// splitAtSurface parts what stands on a surface from what bears it at the same spot: a cup from the table's leg.
func (a *assembly) splitAtSurface(ends, surfaces []int) (above, below []int) {
	surface := surfaces[a.corners.of[ends[0]]]
	if surface < 0 {
		return ends, nil
	}
	along := direction(a.picture[surface])
	for _, end := range ends {
		if along.Cross(a.ray(end))*along.X < 0 && !a.flush(end/2, surface) {
			below = append(below, end)
		} else {
			above = append(above, end)
		}
	}
	return above, below
}

// joinCorner joins the open segments that end at one corner, unless they are two things that touch there.
func (a *assembly) joinCorner(ends []int) {
	if len(ends) < 2 {
		return
	}
	ends = slices.DeleteFunc(slices.Clone(ends), func(end int) bool { return !a.open(end/2) || a.planted(end) })
	one, other := a.splitAtFace(ends)
	for _, side := range [][]int{one, other} {
		if len(side) < 2 {
			continue
		}
		for _, end := range side {
			a.joined[end] = true
			a.groups.Join(side[0]/2, end/2)
		}
	}
}

// planted reports whether an end stays on one spot of the floor. Different things often meet there,
// as a toe meets a table's leg, so such a corner is only a candidate joint.
func (a *assembly) planted(end int) bool {
	travels := slices.ContainsFunc(a.corners.links[end], func(k int) bool { return a.links[k].travels })
	return !travels && a.onFloor(endOf(a.picture, end))
}

// splitAtFace divides the ends of a corner between two things, if two of its segments lie along each other.
// The shorter takes the ends on the side to which its own far end continues.
func (a *assembly) splitAtFace(ends []int) (one, other []int) {
	short, long, ok := a.faceAt(ends)
	if !ok {
		return ends, nil
	}
	normal := a.ray(short).Perp().Unit()
	side := 0.0
	if a.corners.of[short^1] == a.corners.of[long^1] {
		// Twins. Either choice will do, so long as both of their corners make the same.
		side = direction(a.picture[short/2]).Perp().Dot(normal)
	} else {
		for _, end := range a.corners.mates(short ^ 1) {
			if end != short^1 && a.open(end/2) {
				side += a.ray(end).Dot(normal)
			}
		}
	}
	for _, end := range ends {
		if end == short || end != long && side*a.ray(end).Dot(normal) > 0 {
			one = append(one, end)
		} else {
			other = append(other, end)
		}
	}
	return one, other
}

// faceAt finds two ends of a corner whose segments lie along each other. It finds none at a figure's joint,
// where something turns, or where upright segments travel together although neither can carry the other.
func (a *assembly) faceAt(ends []int) (short, long int, ok bool) {
	if len(ends) > busiestSplit {
		return 0, 0, false
	}
	for k, i := range ends {
		for _, j := range ends[k+1:] {
			if l := a.linkBetween(i, j); l != nil && (l.turns || l.travels && steep(a.picture[i/2])) {
				return 0, 0, false
			}
			if !ok && a.flush(i/2, j/2) {
				short, long, ok = i, j, true
			}
		}
	}
	if ok && a.segments[short/2].length > a.segments[long/2].length {
		short, long = long, short
	}
	return short, long, ok
}

// closeMeshes marks as closed the pieces without a free end, such as a wheel with a spoke at every corner,
// from which no outline could be peeled.
func (a *assembly) closeMeshes() {
	for _, segments := range a.groups.List() {
		if !slices.ContainsFunc(segments, func(s int) bool { return !a.joined[2*s] || !a.joined[2*s+1] }) {
			for _, s := range segments {
				a.closed[s] = true
			}
		}
	}
}
