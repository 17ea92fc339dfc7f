package observation

import (
	"fmt"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/choose"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// resolveDeclarations looks up the names in what the movie declares, and refuses what the picture contradicts.
func (o *Observation) resolveDeclarations() ([]choose.Declaration, error) {
	var declarations []choose.Declaration
	for n, d := range o.given.Declared {
		if d.Assumption == movie.Supports {
			return nil, fmt.Errorf("declared[%d]: this version cannot be told what supports what", n)
		}
		var things [2]int
		for k, name := range d.Objects {
			var err error
			if things[k], err = o.find(name); err != nil {
				return nil, fmt.Errorf("declared[%d]: %w", n, err)
			}
		}
		a, b := min(things[0], things[1]), max(things[0], things[1])
		seen := clock.Clip(o.story.Things[a].Present.Intersect(o.story.Things[b].Present), timeline.Span{Start: d.Start, End: d.End})
		for _, span := range seen {
			for frame := span.Start; frame <= span.End && d.Holds; frame++ {
				if cause := o.contradiction(d.Assumption, a, b, frame); cause != "" {
					return nil, fmt.Errorf("declared[%d]: frame %d: %q and %q cannot be %s: %s", n, frame, o.nameOf(a), o.nameOf(b), d.Assumption, cause)
				}
			}
		}
		declarations = append(declarations, choose.Declaration{Assumption: d.Assumption, A: a, B: b, Holds: d.Holds, Spans: seen})
	}
	return declarations, nil
}

// contradiction says why the picture rules out an assumption in a frame, or returns "".
func (o *Observation) contradiction(assumption movie.Assumption, a, b, frame int) string {
	s, tolerance := o.story, o.story.Tracks.Tolerance
	first, second := s.Outline(a, frame, nil), s.Outline(b, frame, nil)
	reach := evidence.NearGap * tolerance
	holds := func(outer int, inner []movie.Segment) bool {
		return s.Invasion(outer, frame, inner, tolerance) != evidence.Separate
	}
	switch {
	case assumption == movie.Attached && !geom.Within(first, second, reach) && !holds(a, second) && !holds(b, first):
		return "they do not meet"
	case assumption == movie.SameLayer && !s.Things[a].Articulated && !s.Things[b].Articulated && geom.AnyCross(first, second, reach):
		return "they cross"
	}
	return ""
}
