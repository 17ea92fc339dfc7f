package predicates

import (
	"math"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// aimCosine is the cosine of the widest angle, 60 degrees, between a motion and what it is toward.
	aimCosine = 0.5
	// leastTravel is the part of its size that a thing must cover to have gone somewhere. A person who only leans covers less.
	leastTravel = 0.2
	// leastAlongShare is the least share of the motion across a direction that the motion along it must be, which leaves out the bob of a walk.
	leastAlongShare = 0.3
	// pauseTime is the longest halt, in seconds, within one stretch of travel: that between two slow steps.
	pauseTime = 0.25
	// leastTurn is the angle, in radians, below which a thing only rocks or its outline only wavers: 10 degrees.
	leastTurn = math.Pi / 18
)

// coursePredicates say where a motion leads.
func coursePredicates() []predicate {
	return []predicate{
		{Signature: withWord(signature("travels", "x is on a stretch of motion that takes it a fifth of its size or more that way.", events.Object),
			"direction", []string{"sideways", "up", "down"}), measure: (*source).travels},
		{Signature: signature("rotating", "x turns. Of a thing that bends its joints, only the parts do.", body), measure: (*source).rotating},
		{Signature: signature("toward", "x's own motion heads for y's centre.", body, body),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.aiming(args, 1) }},
		{Signature: signature("away", "x's own motion heads away from y's centre.", body, body),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.aiming(args, -1) }},
	}
}

func (s *source) travels(args []events.Term) timeline.Truth {
	x, directions := args[0].Entity, []movie.Point{right, right.Scale(-1)}
	switch args[1].Word {
	case "up":
		directions = []movie.Point{up}
	case "down":
		directions = []movie.Point{up.Scale(-1)}
	}
	object := &s.Tracks().Objects[x]
	var frames timeline.Spans
	for _, direction := range directions {
		going := s.Travels(s.Moving(x), object.Present, s.Size(x), func(from, to int) float64 {
			d := object.Poses[to].Centre.Sub(object.Poses[from].Centre)
			return d.Dot(direction) - leastAlongShare*math.Abs(d.Cross(direction))
		})
		frames = frames.Union(keep(bridge(going, s.Count(pauseTime)), func(span timeline.Span) bool {
			return object.Poses[span.End].Centre.Sub(object.Poses[span.Start-1].Centre).Dot(direction) >= leastTravel*s.Size(x)
		}))
	}
	return s.duringMotion(frames, x)
}

// mayMove returns the frames in which an object or a part may be in motion.
func (s *source) mayMove(of owner) timeline.Spans {
	if of.part == noPart {
		return s.Moving(of.object)
	}
	return s.Tracks().Objects[of.object].Present
}

// aiming returns when x heads for y or, for a sign of -1, away from it.
func (s *source) aiming(args []events.Term, sign float64) timeline.Truth {
	x, y := s.owners[args[0].Entity], s.owners[args[1].Entity]
	if x == y {
		return timeline.Truth{}
	}
	mover, target, seen := s.path(x), s.path(y), s.seen(x.object, y.object)
	return s.duringMotion(s.Travels(s.mayMove(x).Intersect(seen), seen, s.Size(x.object), func(from, to int) float64 {
		d := mover(to).Sub(mover(from))
		if headway := sign * d.Dot(target(from).Sub(mover(from)).Unit()); headway > aimCosine*d.Len() {
			return headway
		}
		return 0
	}), x.object, y.object)
}

func (s *source) rotating(args []events.Term) timeline.Truth {
	of := s.owners[args[0].Entity]
	object := &s.Tracks().Objects[of.object]
	if of.part == noPart && object.Articulated {
		return timeline.Truth{}
	}
	angle, size := func(frame int) float64 { return object.Poses[frame].Angle }, s.Size(of.object)
	if of.part != noPart {
		angle, size = s.limbAngles(of)
	}
	var frames timeline.Spans
	for _, sign := range [2]float64{1, -1} {
		turn := func(from, to int) float64 { return sign * (angle(to) - angle(from)) }
		turning := s.Travels(s.mayMove(of), object.Present, size, func(from, to int) float64 { return turn(from, to) * size / 2 })
		frames = frames.Union(keep(turning, func(span timeline.Span) bool { return turn(span.Start-1, span.End) >= leastTurn }))
	}
	return s.duringMotion(frames, of.object)
}

// limbAngles returns how far a part has turned by each frame, without wrapping, and the greatest length that its segments add up to.
func (s *source) limbAngles(of owner) (angle func(frame int) float64, size float64) {
	angles, members := make([]float64, s.Frames()), s.members(of)
	var before, now figure
	for _, span := range s.Tracks().Objects[of.object].Present {
		before = s.figure(of.object, span.Start, before)
		for f := span.Start + 1; f <= span.End; f++ {
			now = s.figure(of.object, f, now)
			var sine, cosine, length float64
			for _, at := range members {
				if before[at].Seen() && now[at].Seen() {
					a, b := before[at].B.Sub(before[at].A), now[at].B.Sub(now[at].A)
					sine, cosine, length = sine+a.Cross(b), cosine+a.Dot(b), length+b.Len()
				}
			}
			angles[f], size = angles[f-1]+math.Atan2(sine, cosine), max(size, length)
			before, now = now, before
		}
	}
	return func(frame int) float64 { return angles[frame] }, size
}
