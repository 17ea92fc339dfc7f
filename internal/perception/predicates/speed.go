package predicates

import (
	"math"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

const (
	// speedUnit does not depend on the drawing's scale.
	speedUnit = "sizes a second"
	// approachTime is the spacing, in seconds, of the three places from which a velocity beside an impact is found.
	// It is long enough to quieten a pixel's noise, and fits twice into a low bounce.
	approachTime = 0.06
)

func (s *source) speeds() (facts []events.Fact) {
	step := s.Count(speedTime)
	for n, of := range s.owners {
		if of.object == ontology.Floor {
			continue
		}
		present, centre := s.Tracks().Objects[of.object].Present, s.path(of)
		facts = append(facts, events.Fact{Args: []events.Term{{Entity: n}}, Truth: s.during(present, of.object), Value: func(frame int) float64 {
			if s.Frames() == 1 {
				return 0
			}
			seen, _ := present.At(frame)
			from := max(seen.Start, frame-1-(step-1)/2)
			to := min(seen.End, from+step) // a glimpse of one frame gives NaN, which is unknown
			return centre(to).Sub(centre(from)).Len() / float64(to-from) * s.FPS() / s.Size(of.object)
		}})
	}
	return facts
}

func (s *source) impacts() (facts []events.Fact) {
	for x := range s.Objects() {
		if len(s.Moving(x))+len(s.Absent(x)) == 0 {
			continue
		}
		var others []int
		for _, fact := range slices.Concat(s.factsAbout(observation.Collides, x), s.factsAbout(timeline.Contacts, x)) {
			others = append(others, fact.A+fact.B-x)
		}
		others = slices.Compact(slices.Sorted(slices.Values(others)))
		var all timeline.Spans // things that are met at once share one change of velocity
		for _, y := range others {
			meetings := s.meetings(x, y)
			all = all.Union(meetings)
			facts = append(facts, events.Fact{Args: []events.Term{s.term(x), s.term(y)}, Truth: s.during(meetings, x, y), Value: func(frame int) float64 {
				return s.velocityChange(x, all, frame)
			}})
		}
	}
	return slices.DeleteFunc(facts, func(f events.Fact) bool { return len(f.True)+len(f.Unknown) == 0 })
}

// meetings returns the frames in which x collides with y, or is seen to come into contact with it while in motion.
func (s *source) meetings(x, y int) (frames timeline.Spans) {
	for _, fact := range s.factsAbout(observation.Collides, x) {
		if fact.A == x && fact.B == y {
			frames = frames.Union(fact.Spans)
		}
	}
	seen, moving := s.seen(x, y), s.Moving(x)
	for _, touch := range s.related(timeline.Contacts, x, func(other int) bool { return other == y }) {
		if f := touch.Start; seen.Contains(f-1) && (moving.Contains(f-1) || moving.Contains(f)) {
			frames = frames.Union(timeline.Spans{{Start: f, End: f}})
		}
	}
	return frames
}

// velocityChange returns the change in an object's velocity across the one of its meetings that holds a frame.
// Both velocities are carried on to the middle of the meeting, so that what gravity adds meanwhile does not count.
func (s *source) velocityChange(object int, meetings timeline.Spans, frame int) float64 {
	i := slices.IndexFunc(meetings, func(span timeline.Span) bool { return span.Contains(frame) })
	meeting := meetings[i]
	room, _ := s.Tracks().Objects[object].Present.At(frame)
	if i > 0 {
		room.Start = max(room.Start, meetings[i-1].End)
	}
	if i+1 < len(meetings) {
		room.End = min(room.End, meetings[i+1].Start)
	}
	middle := float64(meeting.Len()-1) / 2
	before := s.velocityBeside(object, meeting.Start, -1, meeting.Start-room.Start, middle)
	after := s.velocityBeside(object, meeting.End, 1, room.End-meeting.End, middle)
	return after.Sub(before).Len() * s.FPS() / s.Size(object)
}

// velocityBeside follows an object's path on one side of a frame, after it for a side of 1 and before it for -1, where
// there is room for so many frames. It returns the velocity, per frame, that this path has at overshoot frames past the frame.
func (s *source) velocityBeside(object, frame, side, room int, overshoot float64) movie.Point {
	centre := s.path(owner{object, noPart})
	chord := func(near, far int) movie.Point {
		return centre(frame + side*far).Sub(centre(frame + side*near)).Scale(1 / float64(side*(far-near)))
	}
	step := min(s.Count(approachTime), (room-1)/2)
	switch {
	case room < 1:
		return movie.Point{X: math.NaN()}
	case step < 1:
		return chord(room-1, room)
	}
	// The frame itself is left out, since the contact may fall on either side of it. The path is taken for a parabola.
	inner, outer := chord(1, 1+step), chord(1+step, 1+2*step)
	return inner.Add(inner.Sub(outer).Scale((1 + overshoot + float64(step)/2) / float64(step)))
}
