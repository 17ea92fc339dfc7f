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
	// hopTime is the longest, in seconds, that a thing may leave a surface and still be going along it. Such a hop is 3 cm high.
	hopTime = 0.15
	// paceTime is how far to each side of a frame, in seconds, shift and spin are compared. It evens out a polygon's corners.
	paceTime = 0.1
	// leastSpeed is the speed along a surface, in a thing's own sizes a second, below which it stays where it is.
	leastSpeed = 0.05
	// gripShare is the part of its way that a thing's spin must account for if it is rolling. Below that it mostly slips.
	gripShare = 0.5
	// leastSlide is the part of its size that a thing must slide. One that is set down or tips over slips by less.
	leastSlide = 0.1
	// leastRoll is the angle, in radians, through which a round thing must turn: 30 degrees.
	leastRoll = math.Pi / 6
	// leastTumble is the same for any other, and is more than the quarter turn of falling over.
	leastTumble = 3 * math.Pi / 4
	// steepestCosine is the cosine of 75 degrees, beyond which a slope is a wall.
	steepestCosine = 0.26
)

// surfacePredicates describe motion along what lies beneath.
func surfacePredicates() []predicate {
	return []predicate{
		{Signature: signature("sliding", "x moves along y, which is beneath it, and mostly slips.", events.Object, surface),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.surfaceMotion(args).sliding }, ofMovers: true},
		{Signature: signature("rolling", "x moves along y, which is beneath it, and turns to match.", events.Object, surface),
			measure: func(s *source, args []events.Term) timeline.Truth { return s.surfaceMotion(args).rolling }, ofMovers: true},
	}
}

// surfaceMotion is how one thing goes over another.
type surfaceMotion struct{ sliding, rolling timeline.Truth }

func (s *source) surfaceMotion(args []events.Term) surfaceMotion {
	x, y := args[0].Entity, s.owners[args[1].Entity].object
	if s.Tracks().Objects[x].Articulated || y != ontology.Floor && s.Objects()[y].Agent {
		return surfaceMotion{}
	}
	if p, known := s.surfaceMotions[[2]int{x, y}]; known {
		return p
	}
	touching := s.related(timeline.Contacts, x, func(other int) bool { return other == y })
	if len(touching) == 0 {
		return surfaceMotion{}
	}
	frames := bridge(touching, s.Count(hopTime)).Intersect(bridge(s.Moving(x), s.Count(hopTime))).Intersect(s.seen(x, y))
	for _, fact := range s.factsAbout(observation.RestsOn, x) {
		if fact.A == x && fact.B != y { // lines have no thickness, so what rides in a cup touches the table too
			frames = frames.Subtract(fact.Spans)
		}
	}
	if y != ontology.Floor && len(s.Moving(y)) > 0 {
		frames = frames.Intersect(s.staysUpWithout(y, x))
	}
	var sliding, rolling timeline.Spans
	for _, span := range frames {
		slides, rolls := s.classify(x, span, s.trail(x, y, span))
		sliding, rolling = append(sliding, slides...), append(rolling, rolls...)
	}
	p := surfaceMotion{s.duringMotion(sliding, x, y), s.duringMotion(rolling, x, y)}
	s.surfaceMotions[[2]int{x, y}] = p
	return p
}

// staysUpWithout returns the frames in which y is supported, and not by x. Only then is it a surface for x: a cup does not slide on what it spills.
func (s *source) staysUpWithout(y, x int) timeline.Spans {
	frames := s.related(timeline.Supported, y, func(int) bool { return true })
	for _, fact := range s.factsAbout(timeline.Supports, y) {
		if fact.A == x {
			frames = frames.Subtract(fact.Spans)
		}
	}
	return frames
}

// progress is how far a thing has got, relative to a surface: along it, off it, and in the spin that rolling along it would give.
type progress struct{ along, off, spin float64 }

// trail returns x's progress over y, from the frame before a span to its end. Where y is not beneath x there is none.
func (s *source) trail(x, y int, span timeline.Span) []progress {
	trail, poses := make([]progress, span.Len()+1), s.Tracks().Objects[x].Poses
	seen, _ := s.seen(x, y).At(span.Start)
	var base figure
	for f := max(span.Start, seen.Start+1); f <= span.End; f++ {
		from, turn, normal := poses[f-1].Centre, poses[f].Angle-poses[f-1].Angle, up
		if y != ontology.Floor {
			before, now := s.Tracks().Objects[y].Poses[f-1], s.Tracks().Objects[y].Poses[f]
			if base == nil || before != now {
				base = s.figure(y, f, base)
			}
			from = now.Centre.Add(from.Sub(before.Centre).Rotate(now.Angle - before.Angle))
			turn -= now.Angle - before.Angle
			normal = base.below(poses[f].Centre)
		}
		p := trail[f-span.Start]
		if d := poses[f].Centre.Sub(from); normal.Y > steepestCosine {
			p = progress{p.along + d.Cross(normal), p.off + d.Dot(normal), p.spin - turn}
		}
		trail[f-span.Start+1] = p
	}
	return trail
}

// below returns the direction to p from the nearest of the figure's sides that is lower than p and no wall, or else zero.
func (g figure) below(p movie.Point) (normal movie.Point) {
	least := math.Inf(1)
	for _, s := range g {
		if d := p.Sub(s.Closest(p)); d.Y > 0 && d.Dot(d) < least && d.Unit().Y > steepestCosine {
			normal, least = d.Unit(), d.Dot(d)
		}
	}
	return normal
}

// classify parts a span into the frames in which x slides and those in which it rolls.
func (s *source) classify(x int, span timeline.Span, trail []progress) (sliding, rolling timeline.Spans) {
	own, reach, tolerance := s.shape(x), s.Count(paceTime), s.Tracks().Tolerance
	least := max(leastSpeed*s.Size(x), tolerance) / s.FPS()
	for n := 1; n < len(trail); n++ {
		from, to := max(0, n-1-reach), min(len(trail)-1, n+reach)
		way, frame := trail[to].along-trail[from].along, timeline.Span{Start: span.Start + n - 1, End: span.Start + n - 1}
		switch {
		case math.Abs(way) <= max(least*float64(to-from), math.Abs(trail[to].off-trail[from].off)):
		case (trail[to].spin-trail[from].spin)*own.radius/way >= gripShare:
			rolling = rolling.Append(frame)
		default:
			sliding = sliding.Append(frame)
		}
	}
	covers := func(amount float64, of func(progress) float64) func(timeline.Span) bool {
		return func(run timeline.Span) bool {
			part := trail[run.Start-span.Start : run.End-span.Start+2]
			return slices.ContainsFunc(part, func(p progress) bool { return math.Abs(of(p)-of(part[0])) >= amount })
		}
	}
	turn := leastTumble
	if own.round {
		turn = leastRoll
	}
	rolling = keep(bridge(rolling, s.Count(hopTime)), covers(turn, func(p progress) float64 { return p.spin }))
	sliding = bridge(sliding, s.Count(hopTime)).Subtract(rolling)
	return keep(sliding, covers(max(leastSlide*s.Size(x), 2*tolerance), func(p progress) float64 { return p.along })), rolling
}
