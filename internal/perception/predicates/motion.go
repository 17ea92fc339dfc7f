package predicates

import (
	"math"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// launchTime is how far ahead, in seconds, the speed of a thing is followed to judge a hand's share in it.
	launchTime = 0.2
	// launchShare is the least part of that speed that a hand must have to be driving the thing.
	// Where gravity gives the rest, this is about half a metre a second.
	launchShare = 0.25
	// clearlyBehind is the part of a thing's width by which another must trail its centre. Any nearer, it is above or beside it.
	clearlyBehind = 0.14
	// loftSine is the sine of the least angle, 15°, at which a thing is sent upward. A walker's bobbing gives less.
	loftSine = 0.26
	// wobbleShare is the part of its size by which a thing rises and sinks in just rolling, if it has six sides or more.
	wobbleShare = 0.05
	// speedTime is the time, in seconds, over which a hand's speed is measured.
	speedTime = 0.05
)

// motionPredicates are measured from the paths. A frame's motion is that since the frame before.
func motionPredicates() []predicate {
	return []predicate{
		{Signature: signature("moving", "x shifts or turns.", body), measure: (*source).moving},
		{Signature: signature("translating", "x's centre of mass moves into this frame or out of it, unless x stands on something here and is only setting out or arriving.", body),
			measure: (*source).translating},
		{Signature: signature("rising", "x's centre of mass goes up.", body),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.climbing(args[0], 1) }},
		{Signature: signature("descending", "x's centre of mass goes down.", body),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.climbing(args[0], -1) }},
		{Signature: signature("ahead", "x moves sideways over what it rests on, with y behind it.", events.Object, body),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.leading(args, 1) }},
		{Signature: signature("trails", "x moves sideways over what it rests on, with y in front of it.", events.Object, body),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.leading(args, -1) }},
		{Signature: signature("propels", "A hand of x that is about to leave y moves with it, at a fair part of the top speed that y is about to have. Unless y goes up, both are measured against x's body.", events.Object, events.Object),
			measure: (*source).propels},
	}
}

// path returns the centre of mass of an object or a part, by frame.
func (s *source) path(of owner) func(frame int) movie.Point {
	object := &s.Tracks().Objects[of.object]
	if of.part == noPart {
		return func(frame int) movie.Point { return object.Poses[frame].Centre }
	}
	members := s.members(of)
	// Callers step through the frames and look a little to each side, so a few recent answers save most of the work.
	var recent [32]struct {
		next   int // the frame plus one, so that the zero value is no frame
		centre movie.Point
	}
	buf := make([]movie.Segment, len(object.Segments))
	return func(frame int) movie.Point {
		slot := &recent[frame%len(recent)]
		if slot.next != frame+1 {
			slot.next, slot.centre = frame+1, movie.Point{}
			outline, mass := s.Tracks().Segments(of.object, frame, buf), 0.0
			for _, at := range members {
				if segment := outline[at]; segment.Seen() {
					slot.centre, mass = slot.centre.Add(segment.At(0.5).Scale(segment.Len())), mass+segment.Len()
				}
			}
			slot.centre = slot.centre.Scale(1 / mass)
		}
		return slot.centre
	}
}

func (s *source) moving(args []events.Term) timeline.Truth {
	if of := s.owners[args[0].Entity]; of.part == noPart {
		return s.during(s.Moving(of.object), of.object)
	}
	return s.heading(args[0], movie.Point.Len)
}

func (s *source) translating(args []events.Term) timeline.Truth {
	of, truth := s.owners[args[0].Entity], s.heading(args[0], movie.Point.Len)
	var resting, underWay timeline.Spans
	if of.part == noPart {
		resting = s.resting(of.object)
	}
	for _, span := range truth.True {
		if !resting.Contains(span.Start - 1) {
			span.Start--
		}
		if resting.Contains(span.End) && resting.Contains(span.End+1) {
			span.End--
		}
		underWay = underWay.Append(span)
	}
	truth.True = underWay
	return truth
}

// heading returns when a centre of mass makes headway, as measured by a function of its displacement.
func (s *source) heading(x events.Term, headway func(movie.Point) float64) timeline.Truth {
	of := s.owners[x.Entity]
	present, centre := s.Tracks().Objects[of.object].Present, s.path(of)
	return s.during(s.Travels(s.mayMove(of), present, s.Size(of.object), func(from, to int) float64 {
		return headway(centre(to).Sub(centre(from)))
	}), of.object)
}

// climbing returns when a centre of mass goes up or, for a sign of -1, down, by more than a wobble.
func (s *source) climbing(x events.Term, sign float64) timeline.Truth {
	of := s.owners[x.Entity]
	truth, centre := s.heading(x, func(d movie.Point) float64 { return sign * d.Y }), s.path(of)
	if of.part == noPart {
		truth.True = slices.DeleteFunc(truth.True, func(span timeline.Span) bool {
			return sign*(centre(span.End).Y-centre(span.Start-1).Y) < wobbleShare*s.Size(of.object)
		})
	}
	return truth
}

// resting returns the frames in which an object rests on anything.
func (s *source) resting(object int) timeline.Spans {
	var frames timeline.Spans
	for _, fact := range s.factsAbout(observation.RestsOn, object) {
		if fact.A == object {
			frames = frames.Union(fact.Spans)
		}
	}
	return frames
}

// leading returns when x moves sideways before y or, for a sign of -1, after it.
func (s *source) leading(args []events.Term, sign float64) timeline.Truth {
	x, y := s.owners[args[0].Entity], s.owners[args[1].Entity]
	front, back := s.path(x), s.path(y)
	seen := s.seen(x.object, y.object)
	var outline []movie.Segment
	return s.during(s.Travels(s.Moving(x.object).Intersect(s.resting(x.object)).Intersect(seen), seen, s.Size(x.object), func(from, to int) float64 {
		d, lead := front(to).Sub(front(from)), front(from).X-back(from).X
		outline = s.Tracks().Segments(x.object, from, outline)
		if box := movie.Bounds(outline); math.Abs(lead) < clearlyBehind*min(box.Max.X-box.Min.X, s.Size(x.object)/math.Sqrt2) {
			return 0
		}
		return d.X*math.Copysign(1, sign*lead) - math.Abs(d.Y)/2 // no steeper than about 60 degrees
	}), x.object, y.object)
}

func (s *source) propels(args []events.Term) timeline.Truth {
	x, y := args[0].Entity, args[1].Entity
	if !s.Objects()[x].Agent {
		return s.during(nil, x, y)
	}
	seen, body := s.seen(x, y), s.bodyPath(x)
	step, ahead := s.Count(speedTime), s.Count(launchTime)
	var frames, sent timeline.Spans
	for _, fact := range slices.Concat(s.factsAbout(observation.Grips, y), s.factsAbout(timeline.Contacts, y)) {
		if fact.A != x || fact.B != y {
			continue
		}
		hand, thing := owner{x, fact.Part}, s.path(owner{y, noPart})
		var launching timeline.Spans
		for _, span := range fact.Spans {
			limit, _ := seen.At(span.End)
			for f := max(span.Start, span.End-ahead, limit.Start+step); f <= span.End; f++ {
				// drives judges the step that ends in a frame, against a place that may itself move. Headway measures the thing's motion.
				drives := func(to int, against func(int) movie.Point, headway func(movie.Point) float64) bool {
					shift := func(path func(int) movie.Point, to int) movie.Point { return path(to).Sub(path(to - step)) }
					top := 0.0
					for later := f; later <= min(limit.End, f+ahead); later++ {
						top = max(top, shift(thing, later).Sub(shift(against, later)).Len())
					}
					own := shift(thing, to).Sub(shift(against, to))
					return headway(own) > launchShare*top && s.reach(hand, to-step, to, own.Unit())-shift(against, to).Dot(own.Unit()) > launchShare*top
				}
				// What is sent upward is thrown, even if the legs do the work.
				launches := func(to int) bool { return drives(to, stationary, upwardLength) || drives(to, body, movie.Point.Len) }
				// At a low frame rate the whole swing can fall between the last frame of the grip and the next.
				if lowRate := s.FPS()*speedTime < 1; launches(f) || lowRate && f < limit.End && launches(f+1) {
					launching = launching.Append(timeline.Span{Start: f, End: f})
				}
			}
			if s.fliesUp(y, timeline.Span{Start: span.End, End: min(limit.End, span.End+ahead)}) {
				sent = sent.Union(timeline.Spans{clock.At(span.End)})
			}
		}
		frames = frames.Union(launching)
	}
	return s.during(frames.Intersect(s.Moving(y)).Union(sent), x, y)
}

// fliesUp reports whether a thing that is let go at the start of a stretch rises unsupported by half its size.
// Only the hand can have sent it, however badly that was tracked.
func (s *source) fliesUp(object int, after timeline.Span) bool {
	centre := s.path(owner{object, noPart})
	supported := slices.ContainsFunc(s.factsAbout(timeline.Supported, object), func(fact observation.Fact) bool {
		return fact.A == object && clock.Meets(fact.Spans, timeline.Span{Start: after.Start + 1, End: after.End})
	})
	return !supported && after.Len() > 1 && centre(after.End).Y-centre(after.Start).Y > s.Size(object)/2
}

// upwardLength returns the length of a move that goes clearly upward, and otherwise 0.
func upwardLength(move movie.Point) float64 {
	if move.Y > loftSine*move.Len() {
		return move.Len()
	}
	return 0
}

// stationary is the path of what keeps still.
func stationary(int) movie.Point { return movie.Point{} }

// bodyPath returns, by frame, the place against which an agent's hand is still or moves. That is the centre of one
// that stands on feet. A hand or an arm that is drawn without its owner has only the scene.
func (s *source) bodyPath(agent int) func(frame int) movie.Point {
	if len(s.feetOf(agent)) == 0 {
		return stationary
	}
	return s.path(owner{agent, noPart})
}

// reach returns how far the fastest end of a part, or the centre of a whole, goes in a direction between two frames.
func (s *source) reach(of owner, from, to int, direction movie.Point) float64 {
	object := &s.Tracks().Objects[of.object]
	if of.part == noPart {
		return object.Poses[to].Centre.Sub(object.Poses[from].Centre).Dot(direction)
	}
	s.before, s.after = s.figure(of.object, from, s.before), s.figure(of.object, to, s.after)
	before, after, furthest := s.before, s.after, 0.0
	for _, at := range s.members(of) {
		if before[at].Seen() && after[at].Seen() {
			furthest = max(furthest, after[at].A.Sub(before[at].A).Dot(direction), after[at].B.Sub(before[at].B).Dot(direction))
		}
	}
	return furthest
}

// members returns a part's segments, as indices into those of its object.
func (s *source) members(of owner) []int {
	object := &s.Tracks().Objects[of.object]
	var members []int
	for _, segment := range object.Parts[of.part] {
		at, _ := slices.BinarySearch(object.Segments, segment)
		members = append(members, at)
	}
	return members
}
