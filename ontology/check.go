package ontology

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/abigail/abigail/movie"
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

// segmentName returns a segment's id, or else its index.
func (s *Scene) segmentName(i int) string {
	if i < len(s.SegmentIDs) {
		return s.SegmentIDs[i]
	}
	return strconv.Itoa(i)
}

func (w *world) mention(i int) string {
	text := "segment " + strconv.Itoa(i)
	if i < len(w.scene.SegmentIDs) {
		text = fmt.Sprintf("segment %q", w.scene.SegmentIDs[i])
	}
	if o := w.lines[i].object; o != none && w.scene.Objects[o].Name != w.scene.segmentName(i) {
		text += fmt.Sprintf(" of %q", w.scene.Objects[o].Name)
	}
	return text
}

func (w *world) beyond(distance float64) string {
	return fmt.Sprintf("%.4g, and the tolerance is %.4g", distance/w.zoom, w.tolerance/w.zoom)
}

func (w *world) checkJoints() error {
	for k, j := range w.scene.Model.Joints {
		f, g := &w.lines[j.A], &w.lines[j.B]
		if !f.Seen() || !g.Seen() {
			continue
		}
		// What meets a disc on its circle is clear of the polygon's side.
		if gap := f.Distance(g.Segment) - w.bodies[f.body].flat - w.bodies[g.body].flat; gap > w.tolerance+w.hair {
			return fmt.Errorf(`joints[%d] ties %s to %s, but they are apart by %s; make them meet, or raise "tolerance"`,
				k, w.mention(j.A), w.mention(j.B), w.beyond(gap))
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
			lowest = body.bottom().Y + body.flat
		}
		if depth := w.scene.Ground.Level*w.zoom - lowest; depth > w.tolerance+w.hair {
			return fmt.Errorf(`%s is below the floor by %s; set "ground" to the floor's y, or to null for no floor`, w.mention(i), w.beyond(depth))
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
		w.mention(worst[0]), w.mention(worst[1]), w.beyond(deepest))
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

// Without returns a copy of the scene in which the segments of some objects are missing. The [Floor] may be among them.
func (s *Scene) Without(objects ...int) *Scene {
	rest := *s
	rest.Segments = append([]movie.Segment(nil), s.Segments...)
	if !(s.Tolerance > 0) {
		rest.Tolerance = DefaultTolerance(s.Segments)
	}
	for _, o := range objects {
		if o == Floor {
			rest.Ground.Absent = true
			continue
		}
		for _, i := range s.Objects[o].Segments {
			rest.Segments[i] = movie.Missing()
		}
	}
	return &rest
}
