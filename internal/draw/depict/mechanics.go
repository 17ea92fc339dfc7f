package depict

import (
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// Mechanics is a frame's model and the certificate of its verdict, as marks in the movie's coordinates.
type Mechanics struct {
	// Segments is the cleaned geometry, valid until the next frame is asked for.
	Segments []movie.Segment
	// Layers has each segment's layer, or -1.
	Layers []int
	Joints []Joint
	Stable bool
	// Forces are in proportion to each other. Of a force and its reaction, the upward one is given.
	// In an unstable frame of a movie they are those among what stays, once all that would move is taken away.
	Forces []Arrow
	// Shifts has, for each segment, how far its two ends would go in a first small step.
	Shifts []movie.Segment
	// Falls has an arrow from the centre of each object that would move.
	Falls []Arrow
}

// Arrow is a vector that starts at a point.
type Arrow struct{ From, Vector draw.Point }

// Joint is a mark where two segments are tied together, or where an object is held by unseen means.
type Joint struct {
	At   draw.Point
	Kind JointKind
}

// JointKind says what a joint leaves free.
type JointKind uint8

// The kinds of joint.
const (
	Weld JointKind = iota
	Hinge
	Slider
	Anchor
)

const (
	// faintest is the share of the longest arrow below which one would be a dot.
	faintest = 0.02
	// faintestFall is the same for the heavier arrows of motion.
	faintestFall = 0.15
	// ghostStep is the furthest that a ghost is moved, as a share of the longest arrow.
	ghostStep = 0.5
	// ghostTurn is the furthest that a ghost is turned, in radians. A straight step stretches it by 2% there.
	ghostTurn = 0.2
)

// Mechanics solves one frame. If the solver fails, the model's marks are returned with the error.
func (s *Drawing) Mechanics(frame int) (*Mechanics, error) {
	scene := s.sceneAt(frame)
	m := &Mechanics{
		Segments: scene.Segments, Layers: slices.Repeat([]int{-1}, len(scene.Segments)),
		Joints: s.joints(scene), Shifts: make([]movie.Segment, len(scene.Segments)),
	}
	if s.Project != nil {
		defer m.project(func(p draw.Point) draw.Point { return s.Project(frame, p) })
	}
	for layer, segments := range scene.Model.Layers {
		for _, i := range segments {
			m.Layers[i] = layer
		}
	}
	verdict, err := s.verdict(scene)
	if err != nil {
		return m, fmt.Errorf("%s: frame %d: %w", s.Movie.Name, frame, err)
	}
	if m.Stable = verdict.Stable; m.Stable {
		m.Forces = s.forces(verdict.Forces, scene.Tolerance)
	} else {
		s.fall(m, verdict.Motion)
		if len(s.Movie.Frames) > 1 { // a scene's verdict is all that it is drawn for
			m.Forces = s.forcesOfTheRest(*scene, verdict.Motion)
		}
	}
	return m, nil
}

// forcesOfTheRest takes away what moves, and then what that held up, and returns the forces among what is left.
func (s *Drawing) forcesOfTheRest(rest ontology.Scene, motions []ontology.Motion) []Arrow {
	const mostRounds = 4 // each is a linear program, and a collapse may go on for many
	rest.Segments = slices.Clone(rest.Segments)
	for range mostRounds {
		least := faintest * fastestOf(motions)
		falling := map[int]bool{}
		for i, motion := range motions {
			if max(motion.A.Len(), motion.B.Len()) > least {
				falling[s.owners[i]] = true
			}
		}
		for i, owner := range s.owners {
			if falling[owner] {
				rest.Segments[i] = movie.Missing()
			}
		}
		verdict, err := s.verdict(&rest)
		if err != nil {
			return nil
		}
		if verdict.Stable {
			return s.forces(verdict.Forces, rest.Tolerance)
		}
		motions = verdict.Motion
	}
	return nil
}

func fastestOf(motions []ontology.Motion) (fastest float64) {
	for _, motion := range motions {
		fastest = max(fastest, motion.A.Len(), motion.B.Len())
	}
	return fastest
}

// project moves all marks from the scene into the picture.
func (m *Mechanics) project(point func(draw.Point) draw.Point) {
	vector := func(v draw.Point) draw.Point { return point(v).Sub(point(draw.Point{})) }
	m.Segments = slices.Clone(m.Segments)
	for i, g := range m.Segments {
		m.Segments[i] = movie.Segment{A: point(g.A), B: point(g.B)}
		m.Shifts[i] = movie.Segment{A: vector(m.Shifts[i].A), B: vector(m.Shifts[i].B)}
	}
	for i := range m.Joints {
		m.Joints[i].At = point(m.Joints[i].At)
	}
	for _, arrows := range [...][]Arrow{m.Forces, m.Falls} {
		for i, arrow := range arrows {
			arrows[i] = Arrow{point(arrow.From), vector(arrow.Vector)}
		}
	}
}

// verdict prefers forces that use little of the friction. With all of it, a table's feet may as well press apart, which only puzzles.
func (s *Drawing) verdict(scene *ontology.Scene) (ontology.Verdict, error) {
	verdict, err := s.engine.Verdict(scene)
	if err != nil || !verdict.Stable || scene.Model.Friction == 0 {
		return verdict, err
	}
	for _, share := range []float64{0, 0.125, 0.5} { // of the friction
		smoother := *scene
		smoother.Model.Friction *= share
		if plainer, err := s.engine.Verdict(&smoother); err == nil && plainer.Stable {
			return plainer, nil
		}
	}
	return verdict, nil
}

func (s *Drawing) joints(scene *ontology.Scene) []Joint {
	var joints []Joint
	for _, joint := range scene.Model.Joints {
		mark := Joint{At: meeting(scene.Segments[joint.A], scene.Segments[joint.B])}
		switch {
		case !scene.Segments[joint.A].Seen() || !scene.Segments[joint.B].Seen():
			continue
		case joint.SlidesA || joint.SlidesB:
			mark.Kind = Slider
		case joint.Turns:
			mark.Kind = Hinge
		}
		joints = append(joints, mark)
	}
	anchored := map[int]bool{}
	for _, i := range scene.Model.Grounded {
		if owner := s.owners[i]; owner != nobody && !anchored[owner] && scene.Segments[i].Seen() {
			anchored[owner] = true
			joints = append(joints, Joint{nearCentre(segmentsIn(scene.Segments, s.Actors[owner].Segments)), Anchor})
		}
	}
	return joints
}

// meeting returns the point of f at which it crosses g or comes closest.
func meeting(f, g movie.Segment) draw.Point {
	return geom.Meet([]movie.Segment{f}, []movie.Segment{g}, math.Inf(1), f.A).On
}

// nearCentre returns the point of the segments that is nearest to their centre of mass.
func nearCentre(segments []movie.Segment) draw.Point {
	nearest, _ := geom.Nearest(segments, centre(segments))
	return nearest
}

// forces adds up what two objects exert on each other at one place, which the solver may split among the segments there.
func (s *Drawing) forces(forces []ontology.Force, tolerance float64) []Arrow {
	var arrows []Arrow
	between := map[[2]int][]int{}
	for _, force := range forces {
		pair := [2]int{s.owners[force.On], nobody}
		if force.By != ontology.Floor {
			pair[1] = s.owners[force.By]
		}
		if pair[0] < pair[1] {
			pair, force.Vector = [2]int{pair[1], pair[0]}, force.Vector.Scale(-1)
		}
		k := slices.IndexFunc(between[pair], func(k int) bool { return arrows[k].From.Sub(force.At).Len() <= tolerance })
		if k >= 0 && pair[0] != pair[1] {
			sum := &arrows[between[pair][k]].Vector
			*sum = sum.Add(force.Vector)
			continue
		}
		between[pair] = append(between[pair], len(arrows))
		arrows = append(arrows, Arrow{force.At, force.Vector})
	}
	longest := 0.0
	for i, arrow := range arrows {
		if arrow.Vector.Y < 0 {
			arrows[i].Vector = arrow.Vector.Scale(-1)
		}
		longest = max(longest, arrow.Vector.Len())
	}
	return s.scaled(arrows, longest, faintest)
}

// scaled lengthens arrows so that one of the given length would have the drawing's reach, and drops those below a share of it.
func (s *Drawing) scaled(arrows []Arrow, longest, least float64) []Arrow {
	arrows = slices.DeleteFunc(arrows, func(a Arrow) bool { return !(a.Vector.Len() > least*longest) })
	for i := range arrows {
		arrows[i].Vector = arrows[i].Vector.Scale(s.reach / longest)
	}
	return arrows
}

func (s *Drawing) fall(m *Mechanics, motions []ontology.Motion) {
	fastest, spin := fastestOf(motions), 0.0
	for _, motion := range motions {
		spin = max(spin, motion.Spin, -motion.Spin)
	}
	if fastest == 0 {
		return
	}
	step := min(ghostStep*s.reach/fastest, ghostTurn/spin)
	for i, motion := range motions {
		if max(motion.A.Len(), motion.B.Len()) > faintest*fastest {
			m.Shifts[i] = movie.Segment{A: motion.A.Scale(step), B: motion.B.Scale(step)}
		}
	}
	longest := faintest * fastest
	for _, actor := range s.Actors {
		var momentum draw.Point
		mass := 0.0
		for _, i := range actor.Segments {
			if length := m.Segments[i].Len(); length > 0 {
				momentum, mass = momentum.Add(motions[i].A.Add(motions[i].B).Scale(length/2)), mass+length
			}
		}
		if mass > 0 {
			m.Falls = append(m.Falls, Arrow{centre(segmentsIn(m.Segments, actor.Segments)), momentum.Scale(1 / mass)})
			longest = max(longest, momentum.Len()/mass)
		}
	}
	m.Falls = s.scaled(m.Falls, 1.2*longest, faintestFall)
}
