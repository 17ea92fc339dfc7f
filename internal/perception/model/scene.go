package model

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// Builder makes the scene of one frame of a story. It reuses its storage, so a scene is good until the next is made.
type Builder struct {
	*Story
	scene ontology.Scene
	// included lists the thing behind each of the scene's objects, and figures has its outline.
	included []int
	figures  [][]movie.Segment
	// place is, for a thing that is included, its index there.
	place   []int
	indices []int // 0, 1, 2, ...
	// touches and joints are those of the frame.
	touches  []*Touch
	joints   []Joint
	layers   disjoint.Sets
	layered  []int
	abutting []abutment
	middles  []movie.Segment
	// nextOnLayer links the segments of each layer in a ring.
	nextOnLayer []int
}

// NewBuilder returns a builder for a movie of so many segments.
func NewBuilder(s *Story, segments int) *Builder {
	return &Builder{Story: s, place: make([]int, len(s.Things)), figures: make([][]movie.Segment, len(s.Things)), indices: disjoint.New(segments)}
}

// Whole builds the scene of the whole picture, with every segment and thing at its own index.
func (b *Builder) Whole(frame int) *ontology.Scene {
	everyone := b.indices[:len(b.Things)]
	b.begin(everyone, frame)
	b.scene.Segments = slices.Repeat([]movie.Segment{movie.Missing()}, len(b.indices))
	for _, i := range everyone {
		t := &b.Things[i]
		b.scene.Objects = append(b.scene.Objects, movie.Object{Segments: t.Segments, Tags: t.Tags})
		for n, segment := range b.enter(i, frame) {
			b.scene.Segments[t.Segments[n]] = segment
		}
	}
	b.finish(frame)
	return &b.scene
}

// group builds the scene of one group, with its segments packed together. It leaves out agents
// that meet nothing, which cannot change an answer.
func (b *Builder) group(members []int, frame int) *ontology.Scene {
	b.begin(members, frame)
	for _, i := range members {
		if b.takesPart(i, frame) {
			figure := b.enter(i, frame)
			first := len(b.scene.Segments)
			b.scene.Segments = append(b.scene.Segments, figure...)
			b.scene.Objects = append(b.scene.Objects, movie.Object{Segments: b.indices[first:len(b.scene.Segments)]})
		}
	}
	b.finish(frame)
	return &b.scene
}

// welds is group for things that touch only the agents to which they are welded. There no touch matters, nor any segment
// of an agent but those that hold, so the scene is far smaller and has the same answer.
func (b *Builder) welds(members []int, frame int) *ontology.Scene {
	b.begin(members, frame)
	b.touches = b.touches[:0]
	for _, i := range members {
		if b.takesPart(i, frame) {
			b.enter(i, frame)
		}
	}
	b.joints = slices.DeleteFunc(b.joints, func(j Joint) bool { return !b.inScene(j.A) || !b.inScene(j.B) })
	ties, segments := b.scene.Model.Joints, b.scene.Segments
	for _, j := range b.joints {
		ties = append(ties, b.jointSegments(j, frame))
	}
	for _, i := range b.included {
		first := len(segments)
		if !b.IsAgent(i) {
			segments = append(segments, b.figures[i]...)
		}
		for k, j := range b.joints {
			if j.B == i {
				ties[k].B += first
			} else if j.A == i {
				segments = append(segments, b.figures[i][ties[k].A])
				ties[k].A = len(segments) - 1
			}
		}
		b.scene.Objects = append(b.scene.Objects, movie.Object{Segments: b.indices[first:len(segments)]})
	}
	b.scene.Segments, b.scene.Model.Joints = segments, ties
	b.addBodies(frame)
	return &b.scene
}

// begin clears the scene, and collects what the states and touches of some things say of a frame.
func (b *Builder) begin(members []int, frame int) {
	m := &b.scene.Model
	b.included, b.touches, b.joints = b.included[:0], b.touches[:0], b.joints[:0]
	b.scene = ontology.Scene{
		Segments: b.scene.Segments[:0], Objects: b.scene.Objects[:0], Apart: b.scene.Apart[:0], Discs: b.scene.Discs[:0], Masses: b.scene.Masses[:0],
		Ground: b.Ground, Tolerance: b.Tracks.Tolerance, Hypothesised: true,
		Model: movie.Model{Rigid: m.Rigid[:0], Layers: m.Layers[:0], Joints: m.Joints[:0], Grounded: m.Grounded[:0], Friction: b.Friction},
	}
	rough, loose := b.rough.Contains(frame), b.loose.Contains(frame)
	for _, i := range members {
		role := &b.Roles[i]
		state := role.At(frame)
		if state == nil {
			continue
		}
		rough, loose = rough || state.Rough, loose || state.Loose
		for _, t := range role.Touches {
			if t.A == i && t.Contains(frame) {
				b.touches = append(b.touches, t)
			}
		}
		for _, t := range role.Granted {
			if t.Contains(frame) {
				b.touches = append(b.touches, t)
			}
		}
		role.eachJoint(frame, func(j Joint) { b.joints = append(b.joints, j) })
	}
	if rough {
		m.Friction = max(m.Friction, roughFriction)
	}
	if loose {
		b.scene.Tolerance *= LooseGap
	} else if b.Wide.Contains(frame) {
		b.scene.Tolerance *= evidence.PartingGap
	}
}

// takesPart reports whether a thing is in view, and is not an agent that meets nothing.
func (b *Builder) takesPart(i, frame int) bool {
	return b.Things[i].Present.Contains(frame) && (!b.Roles[i].Agent || b.meetsAnything(i))
}

// meetsAnything reports whether a thing touches or holds anything but the floor.
func (b *Builder) meetsAnything(i int) bool {
	return slices.ContainsFunc(b.joints, func(j Joint) bool { return j.A == i || j.B == i }) ||
		slices.ContainsFunc(b.touches, func(t *Touch) bool { return t.B != ontology.Floor && (t.A == i || t.B == i) })
}

func (b *Builder) enter(i, frame int) []movie.Segment {
	b.place[i], b.included = len(b.included), append(b.included, i)
	if b.figures[i] = b.figures[i][:0]; b.Things[i].Present.Contains(frame) {
		b.figures[i] = b.Outline(i, frame, b.figures[i])
		b.seat(i, frame)
	}
	return b.figures[i]
}

// seat moves the bottom of a tracker's box onto the box that it is declared to stand on: onto the top or, from inside, the bottom.
// Boxes only bound their things, so those of a cup and its saucer overlap.
func (b *Builder) seat(i, frame int) {
	if !b.Things[i].Bound {
		return
	}
	n := slices.IndexFunc(b.touches, func(t *Touch) bool { return t.Seats && t.B == i })
	if n < 0 {
		return
	}
	own, host := movie.Bounds(b.figures[i]), movie.Bounds(b.Snapshot(b.touches[n].A, frame))
	level := host.Max.Y
	if own.Max.Y <= level+b.scene.Tolerance {
		level = host.Min.Y
	}
	middle := geom.Centre(own).Y
	for k := range b.figures[i] {
		for _, end := range [...]*movie.Point{&b.figures[i][k].A, &b.figures[i][k].B} {
			if end.Y < middle {
				end.Y = level
			}
		}
	}
}

func (b *Builder) inScene(i int) bool {
	return i != ontology.Floor && b.place[i] < len(b.included) && b.included[b.place[i]] == i && len(b.figures[i]) > 0
}

// index returns the scene's index for the nth segment of a thing.
func (b *Builder) index(i, n int) int { return b.scene.Objects[b.place[i]].Segments[n] }

// finish adds the model to a scene that has all its things.
func (b *Builder) finish(frame int) {
	b.addBodies(frame)
	for _, j := range b.joints {
		if b.inScene(j.A) && b.inScene(j.B) {
			tie := b.jointSegments(j, frame)
			tie.A, tie.B = b.index(j.A, tie.A), b.index(j.B, tie.B)
			b.scene.Model.Joints = append(b.scene.Model.Joints, tie)
		}
	}
	b.assignLayers()
}

// addBodies makes each thing that is included one body of its mass, which is grounded or not.
func (b *Builder) addBodies(frame int) {
	m := &b.scene.Model
	for n, i := range b.included {
		if b.Masses != nil {
			b.scene.Masses = append(b.scene.Masses, b.Masses[i])
		}
		if !b.inScene(i) {
			continue
		}
		if radius := b.Things[i].Radius; radius > 0 && len(b.scene.Objects[n].Segments) == len(b.figures[i]) {
			b.scene.Discs = append(b.scene.Discs, ontology.Disc{Object: n, Radius: radius})
		}
		segments := b.scene.Objects[n].Segments
		if m.Rigid = append(m.Rigid, segments); b.grounded(i, frame) {
			m.Grounded = append(m.Grounded, segments...)
		} else {
			b.keepApart(i, frame)
		}
	}
}

// keepApart sees to it that a thing is blocked by nothing that is near it and does not touch it. The floor would block
// all within the tolerance, and a layer all that shares it by way of a third thing.
func (b *Builder) keepApart(i, frame int) {
	for _, a := range b.Things[i].Approaches {
		other := a.Other(i)
		if tipOverFloor := a.Tip != evidence.Whole && other == ontology.Floor; tipOverFloor {
			continue
		}
		if s := a.At(frame); s == nil || s.Gap > b.scene.Tolerance || b.inTouch(i, other, frame) {
			continue
		}
		if other == ontology.Floor {
			b.scene.Apart = append(b.scene.Apart, [2]int{b.place[i], ontology.Floor})
		} else if b.inScene(other) {
			b.scene.Apart = append(b.scene.Apart, [2]int{b.place[i], b.place[other]})
		}
	}
}

// inTouch reports whether a thing touches another, or the floor, in a frame.
func (b *Builder) inTouch(i, other, frame int) bool {
	between := func(t *Touch) bool { return t.A+t.B == i+other && (t.A == i || t.B == i) && t.Contains(frame) }
	return slices.ContainsFunc(b.Roles[i].Touches, between) || slices.ContainsFunc(b.Roles[i].Granted, between) ||
		other != ontology.Floor && slices.ContainsFunc(b.Roles[other].Granted, between)
}

// jointSegments picks the two segments of a joint, each as an index into its own thing's.
// A hand that ends inside what it holds is tied where its limb meets the outline.
func (b *Builder) jointSegments(j Joint, frame int) movie.Joint {
	holder, held, focus, tolerance := b.figures[j.A], b.figures[j.B], b.Things[j.B].Centre(frame), b.Tracks.Tolerance
	if j.Turns { // a thing hangs by the meeting that is most nearly above its centre
		focus.Y += b.Things[j.B].Size
		m := geom.Meet(holder, held, math.Inf(1), focus)
		if j.Declared {
			m = highestMeeting(holder, held, m.Gap+tolerance, focus)
		}
		return movie.Joint{A: m.First, B: m.Second, Turns: true}
	}
	if j.Segment != evidence.Whole && holder[j.Segment].Seen() {
		focus = holder[j.Segment].At(0.5)
		hand := geom.Meet(holder[j.Segment:j.Segment+1], held, math.Inf(1), focus)
		if hand.Gap <= tolerance || !geom.Within(holder, held, tolerance) {
			return movie.Joint{A: j.Segment, B: hand.Second}
		}
	}
	// Faces that lie on each other are tied as faces, since no one of their corners has the better claim.
	b.middles = b.middles[:0]
	for _, side := range held {
		b.middles = append(b.middles, movie.Segment{A: side.At(0.5), B: side.At(0.5)})
	}
	m := geom.Meet(holder, b.middles, tolerance, focus)
	if math.IsInf(m.Gap, 1) {
		m = geom.Meet(holder, held, math.Inf(1), focus)
	}
	return movie.Joint{A: m.First, B: m.Second}
}

// highestMeeting returns where a holder meets the highest segment within its reach. A poster that is said to hang does so by its top edge.
func highestMeeting(holder, held []movie.Segment, reach float64, focus movie.Point) (best geom.Meeting) {
	height := math.Inf(-1)
	for k, side := range held {
		if m := geom.Meet(holder, held[k:k+1], reach, focus); !math.IsInf(m.Gap, 1) && side.At(0.5).Y > height {
			best, height = m, side.At(0.5).Y
			best.Second = k
		}
	}
	return best
}
