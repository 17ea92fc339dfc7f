package stage

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/journal"
	"github.com/abigail/abigail/internal/sim/sketch"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/movie"
)

func pair(p movie.Point) []float64 { return []float64{p.X, p.Y} }

// logEvent logs something that the script does to a thing.
func (s *simulation) logEvent(kind string, t *thing, others ...string) {
	b := s.body(t)
	s.log.Events = append(s.log.Events, journal.Event{Time: journal.Seconds(s.now()), Kind: kind,
		Bodies: append([]string{t.name}, others...), Position: pair(b.Centre), Velocity: pair(b.Velocity)})
}

func (s *simulation) bodyName(index int) string {
	if index < len(s.things) {
		return s.things[index].name
	}
	return s.agents[index-len(s.things)].name
}

// recordTick takes in what the dynamics did in the last tick.
func (s *simulation) recordTick() {
	for _, e := range s.world.Events {
		names := []string{s.bodyName(e.Body)}
		if e.Kind == planar.Impact {
			names = append(names, s.bodyName(e.Other))
			s.things[e.Body].impacts++
			s.land(s.things[e.Body], e.Other, e.Time, e.Centre.Y)
			if e.Other < len(s.things) {
				other := s.things[e.Other]
				other.impacts++
				s.land(other, e.Body, e.Time, s.body(other).Centre.Y)
			}
		}
		s.log.Events = append(s.log.Events, journal.Event{Time: journal.Seconds(e.Time), Kind: string(e.Kind),
			Bodies: names, Position: pair(e.Centre), Velocity: pair(e.Velocity)})
	}
	s.world.Events = s.world.Events[:0]
	for _, t := range s.things {
		switch y := s.body(t).Centre.Y; {
		case !s.world.Flying(t.index):
			s.land(t, truth.None, s.now(), y)
		case t.flight == nil:
			t.flight = &truth.Flight{Thing: t.index, Start: s.now() - s.dt, Top: y}
		default:
			t.flight.Top = max(t.flight.Top, y)
		}
		s.checkBond(t)
		s.checkClear(t)
	}
}

// land ends a thing's flight, if it is in one.
func (s *simulation) land(t *thing, surface int, time, y float64) {
	if t.flight == nil {
		return
	}
	if surface >= len(s.things) {
		surface = truth.None // a fingertip
	}
	t.flight.End, t.flight.Bottom, t.flight.Surface = time, y, surface
	s.transcript.Flights, t.flight = append(s.transcript.Flights, *t.flight), nil
}

// checkClear stops the clip if a thing has been forced into another, or through the floor.
func (s *simulation) checkClear(t *thing) {
	b := s.body(t)
	if t.fixed || b.Speed() == 0 {
		return
	}
	for _, other := range s.things {
		if other == t || !s.world.Overlapping(t.index, other.index) {
			continue
		}
		spot := planar.Nearest(b.Outline(), s.body(other).Outline())
		s.refuse(s.stepAtFault(t, other), highlight{spot: &spot}, "at %.2f s %q would overlap %q near %s; change the path, or clear the way",
			s.now(), t.name, other.name, formatPoint(spot))
	}
}

// stepAtFault returns the step that forces two things together: the one that drives either, or else the nearest thing
// that is driven, as when a held box squeezes a ball into a wall.
func (s *simulation) stepAtFault(t, other *thing) storyboard.Site {
	site, least := t.mover, math.Inf(1)
	for _, driver := range slices.Concat([]*thing{t, other}, s.things) {
		b := s.body(driver)
		if b.Motion != planar.Kinematic || b.Speed() == 0 {
			continue
		}
		if gap := min(planar.Gap(b.Outline(), s.body(t).Outline(), least), planar.Gap(b.Outline(), s.body(other).Outline(), least)); gap < min(least, clearance) {
			site, least = driver.mover, gap
		}
	}
	return site
}

// recordFrame adds a frame to the movie and to the transcript.
func (s *simulation) recordFrame() {
	var picture movie.Frame
	state := truth.Frame{Poses: make([]planar.Pose, len(s.things)), Posed: make([]bool, len(s.things))}
	for i, t := range s.things {
		state.Poses[i], state.Posed[i] = s.body(t).Pose, t.key != nil
		if i > 0 {
			picture = append(picture, s.body(t).Outline()...)
		}
	}
	for _, a := range s.agents {
		state.Tips = append(state.Tips, a.tips())
		picture = append(picture, a.figure.Draw(a.Pose)...)
	}
	s.frames, s.transcript.Frames = append(s.frames, sketch.Round(picture)), append(s.transcript.Frames, state)
	s.log.Energy = append(s.log.Energy, s.world.Balance(s.initial))
}

// tips returns the points with which an agent may be acting.
func (a *agent) tips() []movie.Point {
	tips := []movie.Point{a.Tip}
	if a.Engaged > 0 {
		tips = append(tips, a.Other)
	}
	if a.kicking != nil {
		tips = append(tips, a.kicking.Add(movie.Point{X: a.Facing * a.person.Toes()}))
	}
	return tips
}
