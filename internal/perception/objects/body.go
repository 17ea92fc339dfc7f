package objects

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
)

// tie is a joint that was chosen between two pieces of an object, given by a segment of each. Their lines need not touch.
type tie struct {
	a, b  int
	turns bool
}

// body is an object with the links between its own segments.
// In its links, ties and corners, a segment is numbered by its place in Segments.
type body struct {
	movie.Object
	links []link
	ties  []tie
	// given holds the joints of the movie's model, and a weld for each segment of a rigid group.
	given []movie.Joint
	// corners lists the ends that meet at each corner, and each free end by itself.
	corners [][]int
}

// bodies makes a body of each group, except of segments that are neither named nor ever seen.
func (f *follower) bodies(groups disjoint.Sets, ties []tie) []body {
	var bodies []body
	index, place := make([]int, len(groups)), make([]int, len(groups))
	for _, segments := range groups.List() {
		root := segments[0]
		b := body{Object: movie.Object{Segments: segments}}
		if owner := f.segments[root].owner; owner >= 0 {
			b.Name, b.Tags = f.movie.Objects[owner].Name, f.movie.Objects[owner].Tags
		}
		if b.Name == "" && !slices.ContainsFunc(segments, func(s int) bool { return len(f.segments[s].seen) > 0 }) {
			index[root] = -1
			continue
		}
		for k, s := range segments {
			place[s] = k
		}
		index[root], bodies = len(bodies), append(bodies, b)
	}
	shared := func(i, j int) *body {
		if root := groups.Find(i); root == groups.Find(j) && index[root] >= 0 {
			return &bodies[index[root]]
		}
		return nil
	}
	for _, l := range f.links {
		if b := shared(l.a, l.b); b != nil {
			l.a, l.b = place[l.a], place[l.b]
			b.links = append(b.links, l)
		}
	}
	for _, t := range ties {
		if b := shared(t.a, t.b); b != nil {
			b.ties = append(b.ties, tie{place[t.a], place[t.b], t.turns})
		}
	}
	for _, j := range givenJoints(f.movie.Model) {
		if b := shared(j.A, j.B); b != nil {
			j.A, j.B = place[j.A], place[j.B]
			b.given = append(b.given, j)
		}
	}
	for i := range bodies {
		bodies[i].findCorners()
	}
	return bodies
}

func givenJoints(model *movie.Model) []movie.Joint {
	if model == nil {
		return nil
	}
	joints := slices.Clone(model.Joints)
	for _, group := range model.Rigid {
		for _, s := range group {
			joints = append(joints, movie.Joint{A: group[0], B: s})
		}
	}
	return joints
}

func (b *body) findCorners() {
	ends := disjoint.New(2 * len(b.Segments))
	for _, l := range b.links {
		if l.corner() {
			ends.Join(l.endA(), l.endB())
		}
	}
	b.corners = ends.List()
}

// movieEnd converts the number of one of the body's ends to the movie's numbering.
func (b *body) movieEnd(end int) int { return 2*b.Segments[end/2] + end&1 }

func (b *body) tips() []End {
	met := make([]bool, 2*len(b.Segments))
	for _, l := range b.links {
		if !l.crossing() {
			met[l.endA()] = true
		}
		if l.corner() {
			met[l.endB()] = true
		}
	}
	var tips []End
	for end := range met {
		if !met[end] {
			tips = append(tips, End{Segment: end / 2, B: end&1 == 1})
		}
	}
	return tips
}

// oneOutline reports whether the body is closed and has no limbs, as is a tracker's box round a thing.
func (b *body) oneOutline() bool {
	return !slices.ContainsFunc(b.corners, func(ends []int) bool { return len(ends) != 2 })
}

// hasLimbs reports whether an outline is usually much longer than its hull, as is the silhouette of a figure or of an open hand.
func (f *follower) hasLimbs(b body) bool {
	const fewestCorners, leastDetour = 12, 1.2
	if len(b.Segments) < fewestCorners {
		return false
	}
	var detours []float64
	for _, t := range spread(f.segments[b.Segments[0]].seen, nil) {
		var outline []movie.Segment
		var length, around float64
		for _, s := range b.Segments {
			if g := f.movie.Frames[t][s]; g.Seen() {
				outline, length = append(outline, g), length+g.Len()
			}
		}
		hull := geom.HullOf(outline)
		for i, p := range hull {
			around += hull[(i+1)%len(hull)].Sub(p).Len()
		}
		if around > 0 {
			detours = append(detours, length/around)
		}
	}
	return median.Of(detours) > leastDetour
}

// bends reports whether the body has limbs that turn at their joints.
func (b *body) bends() bool {
	if slices.ContainsFunc(b.ties, func(t tie) bool { return t.turns }) {
		return true
	}
	return !b.oneOutline() && slices.ContainsFunc(b.links, func(l link) bool { return l.turns })
}

// swings reports whether some segment clearly turns against the body's longest, joint or no joint.
// It finds the limbs of a named figure whose strokes do not meet, and a rope that bends a little at every link.
func (f *follower) swings(b body) bool {
	const clearTurn = 0.25 // the sine of about 15 degrees
	longest := slices.MaxFunc(b.Segments, func(i, j int) int { return cmp.Compare(f.segments[i].length, f.segments[j].length) })
	return slices.ContainsFunc(b.Segments, func(s int) bool {
		var angles []movie.Point
		for _, t := range f.together(s, longest, nil) {
			frame := f.movie.Frames[t]
			angles = append(angles, turnBack(direction(frame[s]), direction(frame[longest]).Unit()))
		}
		usual, limit := medianPoint(angles).Unit(), max(clearTurn*f.segments[s].length, 2*f.noise.stray())
		return len(slices.DeleteFunc(angles, func(p movie.Point) bool { return math.Abs(usual.Cross(p)) <= limit })) > 1
	})
}

// telescopes reports whether one segment clearly grows or shrinks while most keep their length, as a crane's
// cable does. A thing that turns in depth changes many of its lengths.
func (f *follower) telescopes(b body) bool {
	const clearStretch = 0.05 // share of its length
	stretching, steady := 0, 0
	for _, s := range b.Segments {
		if facts := &f.segments[s]; facts.lasting > max(clearStretch*facts.length, 2*f.noise.stray()) {
			stretching++
		} else if facts.lasting <= f.noise.stray() {
			steady++
		}
	}
	return stretching > 0 && steady > 2*stretching
}

// parts divides a body into rigid pieces, at the joints that are seen to turn or that the model leaves free.
func (b *body) parts(articulated bool) [][]int {
	free := func(j movie.Joint) bool { return j.Turns || j.SlidesA || j.SlidesB }
	if !articulated && !slices.ContainsFunc(b.given, free) {
		return [][]int{b.Segments}
	}
	welded := disjoint.New(len(b.Segments))
	for _, j := range b.given {
		if !free(j) {
			welded.Join(j.A, j.B)
		}
	}
	for _, l := range b.links {
		if !l.turns && len(b.given) == 0 { // a given model is complete
			welded.Join(l.a, l.b)
		}
	}
	for _, t := range b.ties {
		if !t.turns && len(b.given) == 0 {
			welded.Join(t.a, t.b)
		}
	}
	parts := welded.List()
	for _, part := range parts {
		for i, k := range part {
			part[i] = b.Segments[k]
		}
	}
	return parts
}

// hinge is a corner that stays on the middle of another segment, a fraction t along it.
type hinge struct {
	corner, host int
	t            float64
}

// hinges lists the corners that lie on a segment's middle, each with its closest host.
// Those that move a host come first, so that a spine meets the head before the arms are hung on it.
func (b *body) hinges() []hinge {
	closest := make([]*link, 2*len(b.Segments))
	for i := range b.links { // the closest come first
		if l := &b.links[i]; !l.corner() && !l.crossing() && closest[l.endA()] == nil {
			closest[l.endA()] = l
		}
	}
	var hinges []hinge
	hosts := make([]bool, len(b.Segments))
	for corner, ends := range b.corners {
		if slices.ContainsFunc(ends, func(end int) bool { return closest[end] == nil }) {
			continue
		}
		l := closest[slices.MinFunc(ends, func(i, j int) int { return cmp.Compare(closest[i].gap, closest[j].gap) })]
		hinges, hosts[l.b] = append(hinges, hinge{corner, l.b, l.t}), true
	}
	movesHost := func(h hinge) float64 {
		return oneIf(slices.ContainsFunc(b.corners[h.corner], func(end int) bool { return hosts[end/2] }))
	}
	slices.SortStableFunc(hinges, func(g, h hinge) int { return cmp.Compare(movesHost(h), movesHost(g)) })
	return hinges
}
