package stage

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/abigail/abigail/internal/sim/journal"
	"github.com/abigail/abigail/internal/sim/sketch"
	"github.com/abigail/abigail/internal/sim/truth"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Clip is all that playing a storyboard makes.
type Clip struct {
	Movie  *movie.Movie
	Labels *timeline.Labels
	Log    *journal.Log
	// Improvised is set if the simulation chose a place, a route or a hand that the storyboard does not spell out.
	Improvised bool
}

// finish turns what was recorded into a clip.
func (s *simulation) finish() (*Clip, error) {
	for _, t := range s.things[1:] {
		s.land(t, truth.None, math.Inf(1), s.body(t).Centre.Y)
		s.log.Bodies = append(s.log.Bodies, journal.Place{Name: t.name, Centre: pair(s.body(t).Centre)})
	}
	labels, err := truth.Label(s.ctx, &s.transcript)
	if err != nil {
		return nil, err
	}
	m := &movie.Movie{Name: s.board.Name, FPS: s.transcript.FPS, Frames: s.frames, Objects: s.objects()}
	random := rand.New(rand.NewPCG(s.board.Seed, 0))
	if s.board.Anonymous {
		shuffle(m, random)
	}
	labels.Movie, labels.Tags = m.Name, append([]string{}, s.board.Tags...)
	for i, object := range m.Objects {
		name := object.Name
		if i+1 < len(s.things) && s.transcript.Things[i+1].Part {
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
	addNoise(m, s.board.Jitter, s.board.Missing, random)
	return &Clip{m, labels, s.log, s.improvised}, nil
}

// masses returns those that the storyboard gives. Its metres are the movie's unit, so the others need no mention.
func (s *simulation) masses() map[string]float64 {
	masses := map[string]float64{}
	for _, t := range s.things[1:] {
		if t.spec.Mass != nil {
			masses[t.name] = *t.spec.Mass
		}
	}
	return masses
}

// objects names the segments of a frame, in the order in which recordFrame draws them.
func (s *simulation) objects() []movie.Object {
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

// addNoise adds independent noise to every coordinate, and hides segments by chance.
func addNoise(m *movie.Movie, jitter, missing float64, random *rand.Rand) {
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
