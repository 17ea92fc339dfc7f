package stage

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/journal"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/movie"
)

const (
	floorFriction = 0.6
	// reboundLoss is κ of the restitution law, in m/s. It ends bouncing once a rebound would be 3 mm high.
	reboundLoss = 0.25
	// snapDistance is how near, in metres, a thing must be given to a surface to be set down on it.
	snapDistance = 0.002
	// The defaults of a hand, in metres.
	handLength, handLevel = 0.16, 1.2
)

func newSimulation(ctx context.Context, board *storyboard.Storyboard) *simulation {
	fps := storyboard.Or(board.FPS, defaultFPS)
	s := &simulation{
		ctx: ctx, board: board, log: journal.New(board.Name), ticksPerFrame: int(math.Ceil(tickRate / fps)),
		latest:     storyboard.Site{Name: "before the first step"},
		world:      &planar.World{Loss: reboundLoss, Bodies: []planar.Body{planar.Floor(floorFriction)}},
		things:     []*thing{{name: movie.GroundName, fixed: true}},
		transcript: truth.Transcript{FPS: fps, Things: []truth.Thing{{Name: movie.GroundName, Base: truth.None}}},
	}
	s.dt = 1 / (fps * float64(s.ticksPerFrame))
	for _, spec := range board.Fitted() {
		s.addThing(spec)
	}
	for i, spec := range board.Agents {
		s.addAgent(spec, spec.Site(i))
	}
	for _, t := range s.things[1:] {
		s.checkStart(t)
	}
	for _, a := range s.agents {
		s.checkAgentPose(a)
	}
	for i, t := range s.things {
		if s.transcript.Things[i].Body = *s.body(t); t.bond != nil {
			s.transcript.Things[i].Body.Motion = planar.Dynamic // the transcript has its bond
		}
	}
	start := s.world.Balance(0)
	s.initial = start.Kinetic + start.Potential
	return s
}

func (s *simulation) thingNamed(name string) *thing {
	for _, t := range s.things {
		if t.name == name {
			return t
		}
	}
	return nil
}

func (s *simulation) agentNamed(name string) *agent {
	for _, a := range s.agents {
		if a.name == name || name == "" {
			return a
		}
	}
	return nil
}

func (s *simulation) addThing(spec storyboard.Thing) {
	shape, centre := planar.NewShape(spec.Outline())
	if spec.Mass != nil {
		shape = shape.Weighing(*spec.Mass)
	}
	velocity := storyboard.Or(spec.Velocity, [2]float64{})
	b := planar.Body{Shape: shape, Pose: planar.Pose{Centre: centre, Angle: storyboard.Radians(spec.Angle)},
		Velocity: movie.Point{X: velocity[0], Y: velocity[1]}, Spin: storyboard.Radians(spec.Spin)}
	b.Friction, b.Elasticity = spec.Material()
	if !spec.IsFixed() {
		b.Motion = planar.Dynamic
	}
	t := &thing{name: spec.Name, index: len(s.things), fixed: spec.IsFixed(), spec: spec, mover: spec.Site(len(s.things) - 1)}
	s.world.Bodies = append(s.world.Bodies, b)
	base, m := s.setUp(t)
	if m != nil {
		s.refuse(t.mover, m.highlight, "%s", m.reason)
	}
	record := truth.Thing{Name: spec.Name, Movable: !t.fixed, Base: truth.None, Container: spec.IsContainer(),
		Built: spec.Kind == storyboard.Wall || spec.Kind == storyboard.Ceiling, Part: spec.Kind == storyboard.Hook && s.board.Anonymous}
	if base != nil && !record.Built {
		record.Base = base.index
	}
	s.hasFixtures = s.hasFixtures || spec.IsBuilt() || spec.HasHandle()
	s.things, s.transcript.Things = append(s.things, t), append(s.transcript.Things, record)
}

// setUp gives a new thing its first pose, and returns what it stands or hangs on, if anything.
func (s *simulation) setUp(t *thing) (base *thing, m *misfit) {
	spec, b := t.spec, s.body(t)
	base = s.thingNamed(cmp.Or(spec.Base(), movie.GroundName))
	switch host := base.spec.Kind; {
	case spec.Kind == storyboard.Hook:
		b.Centre = b.Centre.Add(movie.Point{X: *spec.X, Y: *spec.Y})
		if span := s.bounds(base); !span.Near(s.bounds(t), snapDistance) {
			m = s.misfit(t, b.Pose, `it misses %q, which runs from %s to %s; change "x" or "y"`, base.name, formatPoint(span.Min), formatPoint(span.Max))
		}
	case host == storyboard.Hook:
		b.Pose, m = s.hanging(t, base)
	case host == storyboard.Wall || host == storyboard.Ceiling:
		if b.Pose, m = s.sticking(t, base, s.board.ActionSide(middle(s.bounds(base))), spec.X, spec.Y); !t.fixed {
			b.Motion = planar.Kinematic
			s.stickOn(t, base)
		}
	case spec.Against != "":
		goal := s.thingNamed(spec.Against)
		b.Pose, m = s.leaning(t, goal, base, s.board.ActionSide(middle(s.bounds(goal))))
	case spec.In != "" && spec.X == nil:
		b.Pose, m = s.inside(t, base)
	case spec.Y != nil:
		base = s.suspend(b, storyboard.Or(spec.X, middle(s.bounds(t))), *spec.Y)
	default:
		m = s.setOn(t, base)
	}
	return base, m
}

// setOn lowers a new thing onto a base. If it has no x and the middle is taken, it goes to the nearest free spot.
func (s *simulation) setOn(t, base *thing) *misfit {
	b, x := s.body(t), middle(s.bounds(t))
	if !base.isFloor() {
		x = s.slot(t, base)
	}
	pose, err := s.restingPose(*b, storyboard.Or(t.spec.X, x), base)
	if err != nil {
		pose.Centre.Y += s.bounds(base).Max.Y - s.bounds(t).Min.Y
		return s.misfit(t, pose, "%v", err)
	}
	if b.Pose = pose; t.spec.X == nil && t.spec.On != "" && s.overlapped(t) != nil {
		free, ok := s.freeSpot(t, base, b.Angle, x)
		if !ok {
			return s.misfit(t, pose, `it overlaps %q, and there is no other room on %q; give that a greater "width", or each thing on it an "x"`, s.overlapped(t).name, base.name)
		}
		b.Pose, s.improvised = free, true
	}
	return nil
}

// slot returns the middle of a base, or, where several things without an x would all stand there, a thing's place
// when they are spread along it from left to right.
func (s *simulation) slot(t, base *thing) float64 {
	span := s.bounds(base)
	var count, rank, before, total float64
	for _, spec := range s.board.Things {
		straddles := spec.Kind == storyboard.Table || spec.Kind == storyboard.Polygon || spec.Angle != 0 // it may stand over another
		hasOwnPlace := spec.X != nil || spec.Against != "" || spec.IsFixed()
		if spec.On != base.name || hasOwnPlace || straddles {
			continue
		}
		width := size(movie.Bounds(spec.Outline())).X
		if count++; spec.Name == t.name {
			rank, before = count, total+width/2
		}
		total += width
	}
	uneven := base.spec.IsContainer() || base.spec.Kind == storyboard.Polygon
	if count < 2 || rank == 0 || total > size(span).X || uneven {
		return middle(span)
	}
	s.improvised = true
	return span.Min.X + before + rank*(size(span).X-total)/(count+1)
}

func middle(b movie.Box) float64 { return (b.Min.X + b.Max.X) / 2 }

// restingPose returns the pose in which a body, at its present angle and about x, rests on top of base.
func (s *simulation) restingPose(b planar.Body, x float64, base *thing) (planar.Pose, error) {
	b.Centre.X += x - middle(movie.Bounds(b.Outline()))
	descent, meets := planar.Descent(b.Outline(), s.body(base).Outline())
	if !meets {
		span := s.bounds(base)
		return b.Pose, fmt.Errorf(`at x = %.2f it would float beside %q, which spans x = %.2f to %.2f; change "x"`, x, base.name, span.Min.X, span.Max.X)
	}
	b.Centre.Y -= descent
	return b.Pose, nil
}

// suspend puts a body about x with its lowest point at y. If that is on a surface, it returns the thing beneath.
func (s *simulation) suspend(b *planar.Body, x, y float64) *thing {
	box := movie.Bounds(b.Outline())
	b.Centre = b.Centre.Add(movie.Point{X: x - middle(box), Y: y - box.Min.Y})
	for _, t := range s.things {
		if descent, meets := planar.Descent(b.Outline(), s.body(t).Outline()); meets && math.Abs(descent) < snapDistance {
			b.Centre.Y -= descent
			return t
		}
	}
	return nil
}

// overlapped returns an earlier thing that a thing overlaps, or nil. Fixed things may overlap each other.
func (s *simulation) overlapped(t *thing) *thing {
	ours := s.body(t).Outline()
	for _, other := range s.things[:t.index] {
		if !(t.fixed && other.fixed) && intersect(ours, s.body(other).Outline()) {
			return other
		}
	}
	return nil
}

// checkStart refuses a thing that overlaps an earlier one, or floats without saying so.
func (s *simulation) checkStart(t *thing) {
	if other := s.overlapped(t); other != nil {
		spot, remedy := planar.Nearest(s.body(t).Outline(), s.body(other).Outline()), `give one of them another "x"`
		if !t.spec.IsBuilt() && !other.spec.IsBuilt() && !t.fixed {
			remedy += `, or put it "on" that`
		}
		s.refuse(t.mover, highlight{spot: &spot}, "it overlaps %q near %s; %s", other.name, formatPoint(spot), remedy)
	}
	if !t.fixed && t.spec.Velocity == nil && !s.touchesAny(t) {
		s.refuse(t.mover, highlight{spot: new(s.body(t).Centre)},
			`it floats in mid-air; put it "on" something, make it "fixed", or give it a "velocity" such as [0, 0] to let it fall`)
	}
}

func (s *simulation) addAgent(spec storyboard.Agent, site storyboard.Site) {
	a := &agent{name: spec.Name, index: len(s.agents), finger: len(s.world.Bodies), step: site, lastMoved: site}
	facing, wrist := 1.0, 0.0
	switch spec.Facing {
	case storyboard.Left:
		facing, wrist = -1, math.Pi
	case storyboard.Down:
		wrist = -math.Pi / 2
	}
	if spec.Kind == storyboard.Person {
		a.person = &puppet.Person{Height: storyboard.Or(spec.Size, storyboard.PersonHeight), HasFeet: spec.Style == "feet"}
		a.figure, a.Pose = a.person, a.person.Standing(spec.X, facing)
	} else {
		a.figure = puppet.Hand{Length: storyboard.Or(spec.Size, handLength), Style: spec.Style}
		a.Pose = puppet.Pose{Tip: movie.Point{X: spec.X, Y: storyboard.Or(spec.Y, handLevel)}, Wrist: wrist, Facing: facing}
	}
	a.home, a.before = a.Pose, a.Pose
	point, _ := planar.NewShape([]movie.Segment{{}})
	s.world.Bodies = append(s.world.Bodies, planar.Body{Shape: point, Motion: planar.Absent, Pose: planar.Pose{Centre: a.Tip}})
	s.agents = append(s.agents, a)
	s.transcript.Agents = append(s.transcript.Agents, truth.Agent{Name: spec.Name, Stands: a.person != nil})
}
