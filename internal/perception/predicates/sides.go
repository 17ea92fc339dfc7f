package predicates

import (
	"math"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// sidePredicates say on which side one thing touches another.
func sidePredicates() []predicate {
	from := signature("contact-from", "x touches y from below; or else from above; or else only from the side, as a wall does.", events.Object, events.Object)
	return yielding(predicate{Signature: withWord(from, "direction", directions()), measure: (*source).contactFrom})
}

func (s *source) contactFrom(args []events.Term) timeline.Truth {
	x, y, want := args[0].Entity, args[1].Entity, ontology.Direction(args[2].Word)
	touching := s.related(timeline.Contacts, y, func(other int) bool { return other == x })
	if x == y || len(touching) == 0 {
		return timeline.Truth{}
	}
	var borne timeline.Spans // where the forces have told already
	for _, fact := range s.factsAbout(timeline.Supports, y) {
		if fact.A == x && fact.B == y && fact.Kind == ontology.Resting && !fact.Indirect {
			borne = borne.Union(fact.Spans.Intersect(touching))
		}
	}
	var toucher, touched figure
	frames := s.judgeIn(touching.Intersect(s.seen(x, y)).Subtract(borne), x, y, func(frame int) bool {
		toucher, touched = s.figure(x, frame, toucher), s.figure(y, frame, touched)
		return toucher.sideOf(touched, s.Tracks().Objects[y].Poses[frame].Centre, s.Tracks().Tolerance) == want
	})
	if want == ontology.Below {
		frames = frames.Union(borne)
	}
	return s.during(frames, x, y)
}

// sideOf says where those lines of the figure lie that are nearest to another, whose centre is given. It spoils the figure.
func (g figure) sideOf(other figure, centre movie.Point, tolerance float64) ontology.Direction {
	side, box := ontology.Side, movie.Bounds(other)
	for _, line := range g.nearestLines(other, box, tolerance) {
		steep := math.Abs(line.B.X-line.A.X) < steepestCosine*line.Len()
		alongside := min(box.Max.Y, max(line.A.Y, line.B.Y))-max(box.Min.Y, min(line.A.Y, line.B.Y)) > tolerance
		switch {
		case steep && alongside:
		case line.Closest(centre).Y < centre.Y:
			return ontology.Below
		default:
			side = ontology.Above
		}
	}
	return side
}

// nearestLines returns the lines that come as near to another figure, whose box is given, as any does. It reuses the figure's storage.
func (g figure) nearestLines(other figure, box movie.Box, tolerance float64) figure {
	far := func(line movie.Segment) bool { return !geom.BoxOf(line).Near(box, evidence.NearGap*tolerance) }
	if slices.ContainsFunc(g, func(line movie.Segment) bool { return !far(line) }) {
		if g = slices.DeleteFunc(g, far); len(g) == 1 {
			return g
		}
	}
	least := geom.Meet(g, other, math.Inf(1), geom.Centre(box)).Gap
	return slices.DeleteFunc(g, func(line movie.Segment) bool { return !geom.Within([]movie.Segment{line}, other, least+tolerance) })
}
