package observation

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// stage builds the scene of one frame under the model chosen so far. It reuses its storage from scene to scene.
type stage struct {
	*Observation
	engine *ontology.Engine
	scene  ontology.Scene
	// cast lists the thing behind each of the scene's objects, and figures has its outline.
	cast    []int
	figures [][]movie.Segment
	// role is, for a thing in the cast, its place there.
	role     []int
	indices  []int // 0, 1, 2, ...
	layers   disjoint.Sets
	layered  []int
	abutting []abutment
}

// abutment is two of the scene's segments that meet. Its cost is their gap, with ties settled by how near their middles are.
type abutment struct {
	a, b int
	cost float64
}

func (o *Observation) newStage(engine *ontology.Engine) *stage {
	s := &stage{Observation: o, engine: engine, role: make([]int, len(o.things)), figures: make([][]movie.Segment, len(o.things))}
	s.indices = disjoint.New(len(o.movie.Frames[0]))
	return s
}

// set builds the scene of one cluster, with its segments packed together. Agents take part
// only if hands is set, and only while they touch or hold something.
func (s *stage) set(c *cluster, frame int, hands bool) *ontology.Scene {
	s.clear()
	for _, i := range c.members {
		if t := &s.things[i]; t.Present.Contains(frame) && (!t.agent || hands && c.engaged(i, frame)) {
			figure := s.enter(i, frame)
			first := len(s.scene.Segments)
			s.scene.Segments = append(s.scene.Segments, figure...)
			s.scene.Objects = append(s.scene.Objects, movie.Object{Segments: s.indices[first:len(s.scene.Segments)]})
		}
	}
	s.model(frame, c)
	return &s.scene
}

// setAll builds the scene of the whole picture, with every segment and object at its own index.
func (s *stage) setAll(frame int) *ontology.Scene {
	s.clear()
	s.scene.SegmentIDs = s.movie.SegmentIDs
	s.scene.Segments = slices.Repeat([]movie.Segment{movie.Missing()}, len(s.indices))
	for i := range s.things {
		t := &s.things[i]
		s.scene.Objects = append(s.scene.Objects, movie.Object{Name: s.objects[i].Name, Segments: t.Segments, Tags: t.Tags})
		for n, segment := range s.enter(i, frame) {
			s.scene.Segments[t.Segments[n]] = segment
		}
	}
	if given := s.movie.Model; given != nil {
		scene := s.scene // a copy, so that the stage never reuses the movie's storage
		scene.Segments, scene.Model, scene.Hypothesised = s.movie.Frames[frame], *given, false
		scene.Model.Friction = s.friction
		return &scene
	}
	s.model(frame, s.clusters...)
	for _, j := range s.scene.Model.Joints { // a hand that strays is still on what it holds
		if gap := s.scene.Segments[j.A].Distance(s.scene.Segments[j.B]); gap > s.scene.Tolerance {
			s.scene.Tolerance = gap
		}
	}
	return &s.scene
}

func (s *stage) clear() {
	m := &s.scene.Model
	s.cast = s.cast[:0]
	s.scene = ontology.Scene{
		Segments: s.scene.Segments[:0], Objects: s.scene.Objects[:0],
		Ground: s.movie.Ground, Tolerance: s.tolerance, Hypothesised: true,
		Model: movie.Model{Rigid: m.Rigid[:0], Layers: m.Layers[:0], Joints: m.Joints[:0], Grounded: m.Grounded[:0], Friction: s.friction},
	}
}

func (s *stage) enter(i, frame int) []movie.Segment {
	s.role[i], s.cast = len(s.cast), append(s.cast, i)
	if s.figures[i] = s.figures[i][:0]; s.things[i].Present.Contains(frame) {
		s.figures[i] = s.outline(i, frame, s.figures[i])
	}
	return s.figures[i]
}

func (s *stage) onStage(i int) bool {
	return i != ontology.Floor && s.role[i] < len(s.cast) && s.cast[s.role[i]] == i && len(s.figures[i]) > 0
}

// index returns the scene's index for the nth segment of a thing.
func (s *stage) index(i, n int) int { return s.scene.Objects[s.role[i]].Segments[n] }

// engaged reports whether an agent touches or holds anything but the floor.
func (c *cluster) engaged(i, frame int) bool {
	return slices.ContainsFunc(c.joints, func(j joint) bool { return j.Contains(frame) && (j.a == i || j.b == i) }) ||
		slices.ContainsFunc(c.touches, func(t touch) bool { return t.b != ontology.Floor && (t.a == i || t.b == i) && t.Contains(frame) })
}

func (s *stage) model(frame int, clusters ...*cluster) {
	m := &s.scene.Model
	for n, i := range s.cast {
		t, segments := &s.things[i], s.scene.Objects[n].Segments
		if !s.onStage(i) {
			continue
		}
		m.Rigid = append(m.Rigid, segments)
		if t.agent || t.grounded.Contains(frame) {
			m.Grounded = append(m.Grounded, segments...)
		}
	}
	for _, c := range clusters {
		if c.rough.Contains(frame) {
			m.Friction = max(m.Friction, roughFriction)
		}
		if c.loose.Contains(frame) {
			s.scene.Tolerance = slack * s.tolerance
		}
		for _, t := range c.touches {
			if t.approach != nil && t.Contains(frame) && t.approach.at(frame).gap+t.approach.sole > s.tolerance {
				s.scene.Tolerance = max(s.scene.Tolerance, partingGap*s.tolerance+t.approach.sole)
			}
		}
		for _, j := range c.joints {
			if j.Contains(frame) && s.onStage(j.a) && s.onStage(j.b) {
				m.Joints = append(m.Joints, s.weld(j, frame))
			}
		}
	}
	s.stratify(frame, clusters)
}

// weld picks the two segments that a joint ties. A hand that ends inside what it holds is tied where its limb meets the outline.
func (s *stage) weld(j joint, frame int) movie.Joint {
	holder, held, focus := s.figures[j.a], s.figures[j.b], s.things[j.b].centre(frame)
	if j.segment != whole {
		focus = holder[j.segment].At(0.5)
		hand := meet(holder[j.segment:j.segment+1], held, math.Inf(1), focus)
		if hand.gap <= s.tolerance || !within(holder, held, s.tolerance) {
			return movie.Joint{A: s.index(j.a, j.segment), B: s.index(j.b, hand.second)}
		}
	}
	// Faces that lie on each other are tied as faces, since no one of their corners has the better claim.
	middles := make([]movie.Segment, len(held))
	for n, side := range held {
		middles[n] = movie.Segment{A: side.At(0.5), B: side.At(0.5)}
	}
	m := meet(holder, middles, s.tolerance, focus)
	if math.IsInf(m.gap, 1) {
		m = meet(holder, held, math.Inf(1), focus)
	}
	return movie.Joint{A: s.index(j.a, m.first), B: s.index(j.b, m.second)}
}

// stratify makes the least layers on which all touches hold: only segments that meet are put together.
// Hands come last, and stay off a layer that they would cross.
func (s *stage) stratify(frame int, clusters []*cluster) {
	s.layers, s.layered = append(s.layers[:0], s.indices[:len(s.scene.Segments)]...), s.layered[:0]
	for _, hands := range [...]bool{false, true} {
		for _, c := range clusters {
			for n := range c.touches {
				if t := &c.touches[n]; s.onStage(t.a) && s.onStage(t.b) && hands == (s.isAgent(t.a) || s.isAgent(t.b)) && t.Contains(frame) {
					s.layTogether(t, hands)
				}
			}
		}
	}
	slices.Sort(s.layered)
	s.layered = slices.Compact(s.layered)
	slices.SortStableFunc(s.layered, func(f, g int) int { return s.layers.Find(f) - s.layers.Find(g) })
	for start, end := 0, 0; start < len(s.layered); start = end {
		for end < len(s.layered) && s.layers.Find(s.layered[end]) == s.layers.Find(s.layered[start]) {
			end++
		}
		s.scene.Model.Layers = append(s.scene.Model.Layers, s.layered[start:end:end])
	}
}

// layTogether puts the segments that meet in a touch on one layer. Of a hand's, the nearest have first claim.
func (s *stage) layTogether(t *touch, hand bool) {
	s.abutting = s.abutting[:0]
	reach, theirs := s.scene.Tolerance, movie.Bounds(s.figures[t.b])
	for n, f := range s.figures[t.a] {
		box := boxOf(f)
		if t.segment != whole && n != t.segment || !box.Near(theirs, reach) {
			continue
		}
		for k, g := range s.figures[t.b] {
			if !box.Near(boxOf(g), reach) {
				continue
			}
			if gap := f.Distance(g); gap <= reach {
				s.abutting = append(s.abutting, abutment{s.index(t.a, n), s.index(t.b, k), gap + tieBreak*f.At(0.5).Sub(g.At(0.5)).Len()})
			}
		}
	}
	if hand {
		slices.SortFunc(s.abutting, func(x, y abutment) int { return cmp.Compare(x.cost, y.cost) })
	}
	for _, m := range s.abutting {
		if !hand || !s.layersCross(m.a, m.b) {
			s.layers.Join(m.a, m.b)
			s.layered = append(s.layered, m.a, m.b)
		}
	}
}

// layersCross reports whether any segment on a's layer crosses one on b's.
func (s *stage) layersCross(a, b int) bool {
	crosses := func(f, g int) bool { return cross(s.scene.Segments[f], s.scene.Segments[g], s.scene.Tolerance) }
	first, second := s.layers.Find(a), s.layers.Find(b)
	if first == second {
		return false
	}
	known := append(s.layered, a, b)
	for _, f := range known {
		if s.layers.Find(f) == first && slices.ContainsFunc(known, func(g int) bool { return s.layers.Find(g) == second && crosses(f, g) }) {
			return true
		}
	}
	return false
}
