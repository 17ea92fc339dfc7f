package predicates

import (
	"math"

	"github.com/abigail/abigail/events"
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
	var toucher, touched figure
	return s.during(s.judgeIn(touching.Intersect(s.seen(x, y)), x, y, func(frame int) bool {
		toucher, touched = s.figure(x, frame, toucher), s.figure(y, frame, touched)
		return toucher.sideOf(touched, s.Tracks().Objects[y].Poses[frame].Centre, s.Tracks().Tolerance) == want
	}), x, y)
}

// sideOf says where those lines of the figure lie that are nearest to another, whose centre is given.
func (g figure) sideOf(other figure, centre movie.Point, tolerance float64) ontology.Direction {
	gaps, least := make([]float64, len(g)), math.Inf(1)
	for n, line := range g {
		gaps[n] = math.Inf(1)
		for _, s := range other {
			if line.Seen() && s.Seen() {
				gaps[n] = min(gaps[n], line.Distance(s))
			}
		}
		least = min(least, gaps[n])
	}
	side, box := ontology.Side, movie.Bounds(other)
	for n, line := range g {
		steep := math.Abs(line.B.X-line.A.X) < steepestCosine*line.Len()
		alongside := min(box.Max.Y, max(line.A.Y, line.B.Y))-max(box.Min.Y, min(line.A.Y, line.B.Y)) > tolerance
		switch {
		case !line.Seen() || gaps[n] > least+tolerance || steep && alongside:
		case line.Closest(centre).Y < centre.Y:
			return ontology.Below
		default:
			side = ontology.Above
		}
	}
	return side
}
