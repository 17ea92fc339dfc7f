package chance

import (
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

const (
	// A body keeps its place while no corner goes further than moveShare of a size, or of its own diagonal if that is less.
	moveShare = 0.1
	// A sample ends when all is at rest, and at the latest after settlingTime (s) and the time of fallsAllowed falls through the whole scene.
	settlingTime, fallsAllowed = 3, 2
)

// setup is what all samples of a scene share.
type setup struct {
	Question
	// scene is what is left after the removal.
	scene  *ontology.Scene
	units  normalisation
	rig    *planar.Rig
	bodies []body
	// movable lists the objects that have a body which is not grounded.
	movable []int
	// accelerations are those of the bodies in that scene as drawn.
	accelerations []float64
	// lowestLevel is the level below which nothing is left to land on, and steps the length of the longest sample.
	lowestLevel float64
	steps       int
}

// body is what is known of a rigid part before it is played.
type body struct {
	// object is negative for lines that belong to none.
	object   int
	segments []int
	// carried says that it lay on what is taken away.
	carried bool
	// onFloor says that its object touches the floor to begin with.
	onFloor bool
	// corners are about its centre, which is that of its mass as drawn.
	centre    movie.Point
	corners   []movie.Point
	tolerance float64
}

func newSetup(q Question) (*setup, error) {
	var engine ontology.Engine
	before, err := engine.Assemble(q.Scene)
	if err != nil {
		return nil, err
	}
	s := &setup{Question: q, scene: q.Scene.Without(q.Removed...), units: normalisationOf(q.Scene, before)}
	after, err := engine.Assemble(s.scene)
	if err != nil {
		return nil, err
	}
	free := 0
	for _, b := range after.Bodies {
		if b.Grounded {
			continue
		}
		if free++; b.Object >= 0 {
			s.movable = append(s.movable, b.Object)
		}
	}
	if free > mostBodies {
		return nil, fmt.Errorf("%d bodies can move, and chances are sampled for %d at most", free, mostBodies)
	}
	slices.Sort(s.movable)
	if s.movable = slices.Compact(s.movable); len(s.movable) == 0 {
		return s, nil
	}
	s.describe(s.units.drawing(s.scene, after, q.Agents), after)
	carried, was := carriedBy(before, q.Removed), bodyOfSegments(before)
	for b := range s.bodies {
		s.bodies[b].carried = carried[was[s.bodies[b].segments[0]]]
	}
	s.accelerations, err = s.accelerationsIn(&engine, s.scene)
	return s, err
}

// describe makes the rig, and notes what the reading of a sample needs of each body.
func (s *setup) describe(d *planar.Drawing, a ontology.Assembly) {
	s.rig = planar.NewRig(d)
	bodyOf, onFloor := bodyOfSegments(a), map[int]bool{}
	for _, c := range a.Contacts {
		if c.By == ontology.Floor {
			onFloor[a.Bodies[bodyOf[c.On]].Object] = true
		}
	}
	for _, part := range a.Bodies {
		outline := pick(d.Lines, part.Segments)
		_, centre := planar.NewShape(outline)
		var corners []movie.Point
		for _, g := range outline {
			corners = append(corners, g.A.Sub(centre), g.B.Sub(centre))
		}
		s.bodies = append(s.bodies, body{
			object: part.Object, segments: part.Segments, onFloor: onFloor[part.Object], centre: centre, corners: corners,
			tolerance: moveShare * min(1, geom.Diagonal(movie.Bounds(outline))),
		})
	}
	box := movie.Bounds(d.Lines)
	s.lowestLevel = min(0, box.Min.Y) - geom.Diagonal(box)
	s.steps = int((settlingTime + fallsAllowed*math.Sqrt(2*(box.Max.Y-s.lowestLevel)/planar.Gravity)) / planar.CoarseStep)
}
