package stage

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/journal"
	"github.com/abigail/abigail/internal/sim/sketch"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func pair(p movie.Point) []float64 { return []float64{p.X, p.Y} }

// note logs something that the script does to a thing.
func (s *stage) note(kind string, t *thing, others ...string) {
	b := s.body(t)
	s.log.Events = append(s.log.Events, journal.Event{Time: journal.Seconds(s.now()), Kind: kind,
		Bodies: append([]string{t.name}, others...), Position: pair(b.Centre), Velocity: pair(b.Velocity)})
}

func (s *stage) bodyName(index int) string {
	if index < len(s.things) {
		return s.things[index].name
	}
	return s.agents[index-len(s.things)].name
}

// watch takes in what the dynamics did in the last tick.
func (s *stage) watch() {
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
func (s *stage) land(t *thing, surface int, time, y float64) {
	if t.flight == nil {
		return
	}
	if surface >= len(s.things) {
		surface = truth.None // a fingertip
	}
	t.flight.End, t.flight.Bottom, t.flight.Surface = time, y, surface
	s.take.Flights, t.flight = append(s.take.Flights, *t.flight), nil
}

// checkClear stops the clip if a thing has been forced into another, or through the floor.
func (s *stage) checkClear(t *thing) {
	b := s.body(t)
	if t.fixed || b.Speed() == 0 {
		return
	}
	for _, other := range s.things {
		if other == t || !s.world.Overlapping(t.index, other.index) {
			continue
		}
		spot := planar.Nearest(b.Outline(), s.body(other).Outline())
		s.refuse(s.culprit(t, other), trouble{spot: &spot}, "at %.2f s %q would overlap %q near %s; change the path, or clear the way",
			s.now(), t.name, other.name, show(spot))
	}
}

// culprit returns the step that forces two things together: the one that drives either, or else the nearest thing
// that is driven, as when a held box squeezes a ball into a wall.
func (s *stage) culprit(t, other *thing) storyboard.Site {
	site, least := t.mover, math.Inf(1)
	for _, driver := range slices.Concat([]*thing{t, other}, s.things) {
		b := s.body(driver)
		if b.Motion != planar.Kinematic || b.Speed() == 0 {
			continue
		}
		if gap := min(planar.Gap(b.Outline(), s.body(t).Outline(), least), planar.Gap(b.Outline(), s.body(other).Outline(), least)); gap < min(least, berth) {
			site, least = driver.mover, gap
		}
	}
	return site
}

// shoot adds a frame to the movie and to the take.
func (s *stage) shoot() {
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
	s.frames, s.take.Frames = append(s.frames, sketch.Round(picture)), append(s.take.Frames, state)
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

// wrap turns what was recorded into a clip.
func (s *stage) wrap() (*Clip, error) {
	for _, t := range s.things[1:] {
		s.land(t, truth.None, math.Inf(1), s.body(t).Centre.Y)
		s.log.Bodies = append(s.log.Bodies, journal.Place{Name: t.name, Centre: pair(s.body(t).Centre)})
	}
	labels, err := truth.Label(s.ctx, &s.take)
	if err != nil {
		return nil, err
	}
	m := &movie.Movie{Name: s.board.Name, FPS: s.take.FPS, Frames: s.frames, Objects: s.objects()}
	random := rand.New(rand.NewPCG(s.board.Seed, 0))
	if s.board.Anonymous {
		shuffle(m, random)
	}
	labels.Movie, labels.Tags = m.Name, append([]string{}, s.board.Tags...)
	for i, object := range m.Objects {
		name := object.Name
		if i+1 < len(s.things) && s.take.Things[i+1].Part {
			name = s.things[i+1].spec.On
		}
		whole := &labels.Objects[slices.IndexFunc(labels.Objects, func(o timeline.LabelledObject) bool { return o.Name == name })]
		whole.Segments = slices.Sorted(slices.Values(slices.Concat(whole.Segments, object.Segments)))
	}
	if s.board.Anonymous {
		m.Objects = nil
	} else if err := m.Reweigh(s.masses()); err != nil {
		return nil, err
	}
	disturb(m, s.board.Jitter, s.board.Missing, random)
	return &Clip{m, labels, s.log, s.improvised}, nil
}

// masses returns those that the storyboard gives. Its metres are the movie's unit, so the others need no mention.
func (s *stage) masses() map[string]float64 {
	masses := map[string]float64{}
	for _, t := range s.things[1:] {
		if t.spec.Mass != nil {
			masses[t.name] = *t.spec.Mass
		}
	}
	return masses
}

// objects names the segments of a frame, in the order in which shoot draws them.
func (s *stage) objects() []movie.Object {
	var objects []movie.Object
	next := 0
	add := func(name string, tags []string, count int) {
		object := movie.Object{Name: name, Tags: tags}
		for range count {
			object.Segments = append(object.Segments, next)
			next++
		}
		objects = append(objects, object)
	}
	for _, t := range s.things[1:] {
		add(t.name, t.spec.Tags, len(s.body(t).Outline()))
	}
	for i, a := range s.agents {
		add(a.name, s.board.Agents[i].Tags, len(a.figure.Draw(a.Pose)))
	}
	return objects
}

// shuffle reorders a movie's segments and their ends, so that the order gives nothing away.
func shuffle(m *movie.Movie, random *rand.Rand) {
	place := random.Perm(len(m.Frames[0]))
	flip := make([]bool, len(place))
	for i := range flip {
		flip[i] = random.IntN(2) == 0
	}
	for _, frame := range m.Frames {
		for i, s := range slices.Clone(frame) {
			if flip[i] {
				s.A, s.B = s.B, s.A
			}
			frame[place[i]] = s
		}
	}
	for _, object := range m.Objects {
		for i, segment := range object.Segments {
			object.Segments[i] = place[segment]
		}
		slices.Sort(object.Segments)
	}
}

// disturb adds independent noise to every coordinate, and hides segments by chance.
func disturb(m *movie.Movie, jitter, missing float64, random *rand.Rand) {
	if jitter == 0 && missing == 0 {
		return
	}
	noise := func() movie.Point { return movie.Point{X: random.NormFloat64(), Y: random.NormFloat64()}.Scale(jitter) }
	for _, frame := range m.Frames {
		for i, s := range frame {
			frame[i] = movie.Segment{A: s.A.Add(noise()), B: s.B.Add(noise())}
			if random.Float64() < missing {
				frame[i] = movie.Missing()
			}
		}
		sketch.Round(frame)
	}
}
