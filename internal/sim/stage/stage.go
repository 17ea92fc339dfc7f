// Package stage plays a storyboard: agents follow their steps, and the planar dynamics moves whatever nobody holds.
package stage

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/journal"
	"github.com/abigail/abigail/internal/sim/puppet"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/movie"
)

const (
	defaultFPS = 30
	// tickRate is how often a second, at least, the agents are posed.
	tickRate = 240
	// leadTime is the time, in seconds, that passes before the first step and after all has come to rest.
	leadTime = 0.3
	// settlingTimeout is how long a clip goes on after its last step, in seconds, for things that still move.
	settlingTimeout = 5
	// roundoff is the length in metres, or the speed in m/s, below which a movement is only an error of rounding.
	roundoff = 1e-9
	// maxSegmentFrames bounds a clip's segments times its frames, and so its memory.
	maxSegmentFrames = 20_000_000
)

// Play makes the clip of a storyboard. The same storyboard always gives the same clip.
// A step that cannot be taken, or a thing that cannot start as it is described, gives a [Refusal].
func Play(ctx context.Context, board *storyboard.Storyboard) (*Clip, error) {
	if err := board.Check(); err != nil {
		return nil, err
	}
	s := newSimulation(ctx, board)
	if s.err != nil {
		return nil, s.err
	}
	s.recordFrame()
	c := &stepContext{simulation: s, site: s.latest, tick: s.tick}
	if s.allStill() {
		c.pause(leadTime)
	}
	c.run(storyboard.Site{}, board.Steps)
	s.latest.Name = "after the last step"
	c.until(settlingTimeout, s.allStill)
	c.pause(leadTime)
	if s.err != nil {
		return nil, s.err
	}
	return s.finish()
}

// simulation is the state of a clip in the making. The first error stops the clock, after which every action returns at once.
type simulation struct {
	ctx   context.Context
	board *storyboard.Storyboard
	// world has the floor, then the storyboard's things, then a fingertip for each agent.
	world  *planar.World
	things []*thing // parallel to the first of the world's bodies
	agents []*agent

	dt            float64
	ticksPerFrame int
	ticks         int
	latest        storyboard.Site // the step that began last
	err           error
	// hasFixtures is set if there is a wall, a ceiling, a hook or a handle, around which routes must be planned.
	hasFixtures, improvised bool

	transcript truth.Transcript
	frames     []movie.Frame
	log        *journal.Log
	initial    float64
}

// thing is the floor or one of the storyboard's things.
type thing struct {
	name  string
	index int
	fixed bool
	spec  storyboard.Thing // as fitted to the room
	bond  *bond
	// mover is the step that last held, posed or struck it, or else its own entry.
	mover storyboard.Site
	// key, unless nil, is the pose that key poses give it for the end of this tick. posedBy names that step.
	key     *planar.Pose
	posedBy string
	flight  *truth.Flight
	impacts int
}

func (t *thing) isFloor() bool { return t.index == 0 }

// agent is a person or a hand.
type agent struct {
	name   string
	index  int
	figure puppet.Figure
	person *puppet.Person // nil for a hand
	puppet.Pose
	home, before puppet.Pose // at the start of the clip, and of this tick
	// drift is a velocity of the tip that dies away by itself, as after a throw.
	drift movie.Point
	grip  *grip
	// otherGrip is the other hand's on a thing of its own, and help its place on the same thing. While rising, it is on its way to act.
	otherGrip, help *grip
	rising          bool
	kicking         *movie.Point // the foot that is in a kick
	placed          *thing       // what it put down and let go, until it next takes hold
	finger          int          // the body with which it pushes
	// step is the last that it began, or else its own entry. It is busy until that ends.
	step storyboard.Site
	busy bool
	// lastMoved is the step in which it last moved.
	lastMoved storyboard.Site
	// lastRelease says in which step it last let go of what, for a message.
	lastRelease string
}

// grip ties a thing to an agent's tip.
type grip struct {
	thing *thing
	// at is the tip's place, and out the way away from the thing, in the thing's own frame.
	at, out movie.Point
	// twist is the thing's angle less the wrist's.
	twist float64
	hold  int // its index among the transcript's holds
}

// driftTime is the time constant, in seconds, with which a moving hand stops.
const driftTime = 0.03

// settledTip returns where the tip will be once its drift has died away.
func (a *agent) settledTip() movie.Point { return a.Tip.Add(a.drift.Scale(driftTime)) }

func (g *grip) tipFor(p planar.Pose) movie.Point { return p.Centre.Add(g.at.Rotate(p.Angle)) }

func (g *grip) poseFor(p puppet.Pose) planar.Pose {
	angle := p.Wrist + g.twist
	return planar.Pose{Centre: p.Tip.Sub(g.at.Rotate(angle)), Angle: angle}
}

func (s *simulation) body(t *thing) *planar.Body { return &s.world.Bodies[t.index] }

func (s *simulation) bounds(t *thing) movie.Box { return movie.Bounds(s.body(t).Outline()) }

func (s *simulation) now() float64 { return float64(s.ticks) * s.dt }

// isStill reports whether a thing is at rest, or is moved by something other than the dynamics.
func (s *simulation) isStill(t *thing) bool {
	b := s.body(t)
	return b.Motion != planar.Dynamic || s.ticks == 0 && s.isSupported(t) && b.Speed() == 0
}

func (s *simulation) allStill() bool {
	return !slices.ContainsFunc(s.things, func(t *thing) bool { return !s.isStill(t) })
}

// isSupported reports whether a thing touches another, or the floor, from above, or hangs on a hook.
func (s *simulation) isSupported(t *thing) bool {
	if s.hookOf(t, s.body(t).Pose) != nil {
		return true
	}
	for _, other := range s.things {
		if other != t && planar.RestsOn(s.body(t).Outline(), s.body(other).Outline()) {
			return true
		}
	}
	return false
}

// holders returns the agents that hold a thing.
func (s *simulation) holders(t *thing) []*agent {
	var holders []*agent
	for _, a := range s.agents {
		if a.gripOn(t) != nil {
			holders = append(holders, a)
		}
	}
	return holders
}

// tick moves the world on to the poses that the agents now have.
func (s *simulation) tick() {
	if s.err != nil {
		return
	}
	for _, a := range s.agents {
		a.Tip = a.settledTip()
		if a.drift = a.drift.Scale(math.Exp(-s.dt / driftTime)); a.drift.Len() < roundoff {
			a.drift = movie.Point{}
		}
		a.Tip = a.Tip.Sub(a.drift.Scale(driftTime))
	}
	for _, t := range s.things {
		s.carry(t)
	}
	for _, a := range s.agents {
		s.steer(&s.world.Bodies[a.finger], planar.Pose{Centre: a.Tip})
		if a.Pose != a.before {
			a.lastMoved = a.step
		}
		a.before = a.Pose
	}
	s.world.Advance(s.dt)
	s.ticks++
	for _, a := range s.agents {
		s.moveOtherHand(a)
	}
	s.recordTick()
	if s.ticks%s.ticksPerFrame == 0 {
		s.checkFrame()
		s.recordFrame()
	}
}

// carry steers a thing that is held or posed. Of several holders, one that moves leads and the others follow.
func (s *simulation) carry(t *thing) {
	holders := s.holders(t)
	if len(holders) == 0 {
		if t.key != nil {
			s.steer(s.body(t), *t.key)
		}
		return
	}
	leader := holders[0]
	if g := leader.otherGrip; g != nil && g.thing == t && len(holders) == 1 {
		s.steer(s.body(t), g.poseAt(waypoint{Centre: leader.Other, Angle: leader.OtherWrist}))
		return
	}
	for _, a := range holders {
		if a.Tip != a.before.Tip || a.Wrist != a.before.Wrist {
			leader = a
		}
	}
	t.mover = leader.step
	pose := leader.gripOn(t).poseFor(leader.Pose)
	s.steer(s.body(t), pose)
	for _, a := range holders {
		if a != leader {
			a.Tip, a.Wrist = a.gripOn(t).tipFor(pose), pose.Angle-a.gripOn(t).twist
		}
	}
}

// steer gives a kinematic body the velocity that takes it to a pose in one tick.
func (s *simulation) steer(b *planar.Body, to planar.Pose) {
	b.Velocity, b.Spin = to.Centre.Sub(b.Centre).Scale(1/s.dt), (to.Angle-b.Angle)/s.dt
	if b.Speed() < roundoff { // it would keep its neighbours awake
		b.Velocity, b.Spin = movie.Point{}, 0
	}
}

// reachTolerance is the shortfall of a limb, in metres, that is put down to rounding.
const reachTolerance = 1e-4

// checkFrame stops a clip that has become impossible.
func (s *simulation) checkFrame() {
	switch {
	case s.ctx.Err() != nil:
		s.err = s.ctx.Err()
	case s.now() > storyboard.MaxSeconds:
		s.refuse(s.latest, highlight{}, "the clip would last over %d s, which is the limit", storyboard.MaxSeconds)
	case len(s.frames)*len(s.frames[0]) > maxSegmentFrames:
		s.refuse(s.latest, highlight{}, `the clip would have over %d segments in all its frames, which is the limit; lower "fps"`, maxSegmentFrames)
	}
	for _, a := range s.agents {
		s.checkAgentPose(a)
	}
}

func (s *simulation) checkAgentPose(a *agent) {
	hand := highlight{spot: new(a.Tip)}
	if a.figure.Shortfall(a.Pose) > reachTolerance {
		s.refuse(a.lastMoved, hand, "at %.2f s the pose is out of reach for %q, whose hand is at %s; %s", s.now(), a.name, formatPoint(a.Tip), a.remedy(a.Tip))
	}
	if a.Tip.Y < -reachTolerance {
		s.refuse(a.lastMoved, hand, "at %.2f s the hand of %q would go through the floor; keep it higher", s.now(), a.name)
	}
	if a.person == nil {
		return
	}
	for _, t := range s.things {
		if t.spec.Kind != storyboard.Wall && t.spec.Kind != storyboard.Ceiling {
			continue
		}
		if trunk, built := a.person.Trunk(a.Pose), s.body(t).Outline(); planar.Overlap(trunk, built) || planar.Encloses(built, trunk) {
			spot := planar.Nearest(trunk, built)
			s.refuse(a.lastMoved, highlight{spot: &spot}, "at %.2f s %q would be in %q, near %s; stay further from it, or move it", s.now(), a.name, t.name, formatPoint(spot))
		}
	}
}

// remedy says how a point that is out of an agent's reach could be brought within it.
func (a *agent) remedy(p movie.Point) string {
	switch {
	case a.person != nil && p.Y > highestCarry*a.person.Height:
		return fmt.Sprintf(`keep it under %.2f m, or give the person a greater "size"`, highestCarry*a.person.Height)
	case a.otherGrip != nil || a.help != nil:
		return "walk closer first, or use one hand at a time"
	}
	return "walk closer first, or bring it nearer"
}

func formatPoint(p movie.Point) string { return fmt.Sprintf("(%.2f, %.2f)", p.X, p.Y) }
