package ontology

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

// crossingAllowance is how many tolerances deep two segments on one layer may cross. It is above 1
// because a simulator's blocks sink into each other under load, by a little more than its slop.
const crossingAllowance = 1.25

// Check reports the first way in which the model contradicts the picture by more than the tolerance:
// a joint between segments that do not meet, segments that cross on one layer, or a loose segment below the floor.
// Segments may cross if they are joined, or if neither can move against the other.
func (s *Scene) Check() error {
	var w world
	if err := w.load(s); err != nil {
		return err
	}
	err := cmp.Or(w.checkJoints(), w.checkFloor(), w.checkLayers())
	if err != nil && !errors.Is(err, errTangled) {
		return fmt.Errorf("the model contradicts the picture: %w", err)
	}
	return err
}

// validate refuses numbers and indices that no scene may have.
func (s *Scene) validate() error {
	if f := s.Model.Friction; !(f >= 0) || math.IsInf(f, 0) {
		return fmt.Errorf("friction is %g; it must be 0 or more", f)
	}
	for i, g := range s.Segments {
		if sum := (g.B.X - g.A.X) + (g.B.Y - g.A.Y); g.Seen() && (math.IsNaN(sum) || math.IsInf(sum, 0)) {
			return fmt.Errorf("segment %d has a coordinate that is not finite", i)
		}
	}
	if len(s.Masses) > 0 && len(s.Masses) != len(s.Objects) {
		return fmt.Errorf("there are %d masses for %d objects", len(s.Masses), len(s.Objects))
	}
	for o, mass := range s.Masses {
		if !(mass >= 0) || math.IsInf(mass, 0) {
			return fmt.Errorf("the mass of object %d is %g; it must be finite, and 0 or more", o, mass)
		}
	}
	valid := s.has(s.Model.Grounded...)
	for _, groups := range [][][]int{s.Model.Rigid, s.Model.Layers} {
		for _, group := range groups {
			valid = valid && s.has(group...)
		}
	}
	for _, o := range s.Objects {
		valid = valid && s.has(o.Segments...)
	}
	for _, j := range s.Model.Joints {
		valid = valid && s.has(j.A, j.B)
	}
	if !valid {
		return fmt.Errorf("an object or the model names a segment beyond the scene's %d", len(s.Segments))
	}
	return nil
}

func (s *Scene) has(segments ...int) bool {
	return !slices.ContainsFunc(segments, func(i int) bool { return i < 0 || i >= len(s.Segments) })
}

// segmentName returns a segment's id, or else its index.
func (s *Scene) segmentName(i int) string {
	if i < len(s.SegmentIDs) {
		return s.SegmentIDs[i]
	}
	return strconv.Itoa(i)
}

func (w *world) segmentText(i int) string {
	text := "segment " + strconv.Itoa(i)
	if i < len(w.scene.SegmentIDs) {
		text = fmt.Sprintf("segment %q", w.scene.SegmentIDs[i])
	}
	if o := w.lines[i].object; o != none && w.scene.Objects[o].Name != w.scene.segmentName(i) {
		text += fmt.Sprintf(" of %q", w.scene.Objects[o].Name)
	}
	return text
}

func (w *world) excessText(distance float64) string {
	return fmt.Sprintf("%.4g, and the tolerance is %.4g", distance/w.scale, w.tolerance/w.scale)
}

func (w *world) checkJoints() error {
	for k, j := range w.scene.Model.Joints {
		f, g := &w.lines[j.A], &w.lines[j.B]
		if !f.Seen() || !g.Seen() {
			continue
		}
		// What meets a disc on its circle is clear of the polygon's side.
		if gap := f.Distance(g.Segment) - w.bodies[f.body].sagitta - w.bodies[g.body].sagitta; gap > w.tolerance+w.epsilon {
			return fmt.Errorf(`joints[%d] ties %s to %s, but they are apart by %s; make them meet, or raise "tolerance"`,
				k, w.segmentText(j.A), w.segmentText(j.B), w.excessText(gap))
		}
	}
	return nil
}

func (w *world) checkFloor() error {
	for i := range w.lines {
		l := &w.lines[i]
		if w.scene.Ground.Absent || !l.Seen() || !w.free(l.body) {
			continue
		}
		lowest := min(l.A.Y, l.B.Y)
		if body := &w.bodies[l.body]; w.round(l.body) {
			lowest = body.bottom().Y + body.sagitta
		}
		if depth := w.scene.Ground.Level*w.scale - lowest; depth > w.tolerance+w.epsilon {
			return fmt.Errorf(`%s is below the floor by %s; set "ground" to the floor's y, or to null for no floor`, w.segmentText(i), w.excessText(depth))
		}
	}
	return nil
}

func (w *world) checkLayers() error {
	joined := map[[2]int]bool{}
	for _, j := range w.scene.Model.Joints {
		joined[w.pairOf(j.A, j.B)] = true
		if isWeld(j) {
			w.sets.Join(j.A, j.B)
		}
	}
	for _, group := range w.scene.Model.Rigid {
		for _, i := range group {
			w.sets.Join(group[0], i)
		}
	}
	deepest, worst := crossingAllowance*w.tolerance, [2]int{none, none}
	err := w.eachPair(func(f, g int) {
		if depth := w.penetration(f, g); depth > deepest && !joined[w.pairOf(f, g)] && w.sets.Find(f) != w.sets.Find(g) {
			deepest, worst = depth, [2]int{min(f, g), max(f, g)}
		}
	})
	if worst[0] == none {
		return err
	}
	return fmt.Errorf(`%s and %s share a layer, but cross by %s; put them on different layers, or raise "tolerance"`,
		w.segmentText(worst[0]), w.segmentText(worst[1]), w.excessText(deepest))
}

// pairOf returns two segments in ascending order, with a disc's first segment standing for any of its others.
func (w *world) pairOf(f, g int) [2]int {
	pair := [2]int{f, g}
	for k, i := range pair {
		if b := w.lines[i].body; b != none && w.round(b) {
			pair[k] = w.members.of(b)[0]
		}
	}
	return [2]int{min(pair[0], pair[1]), max(pair[0], pair[1])}
}

// penetration returns how deeply two segments cross, or the discs that they stand for. It is not above 0 if they are clear.
func (w *world) penetration(f, g int) float64 {
	lf, lg := &w.lines[f], &w.lines[g]
	switch {
	case w.round(lf.body):
		return w.approach(f, g).depth
	case w.round(lg.body):
		return w.approach(g, f).depth
	}
	if _, crosses := lf.Intersection(lg.Segment); crosses {
		return w.depth(lf, lg)
	}
	return 0
}
