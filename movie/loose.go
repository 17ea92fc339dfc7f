package movie

import (
	"errors"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/lenient"
)

// Follower finds out which segment is which in a movie that says "correspondence": false. The movie comes with its settings,
// and with frames that hold any number of segments, all seen. The follower puts ordinary frames in their place, may name objects
// and set the floor and the tolerance, and returns its warnings.
type Follower func(m *Movie) (warnings []string, err error)

func lacksCorrespondence(header lenient.Fields) bool {
	return strings.EqualFold(header["correspondence"].Text, "false")
}

// findCorrespondence hands a movie without correspondence to the follower. Tags, agents and declarations may then name what it found.
func (r *reader) findCorrespondence(header lenient.Fields) error {
	if v, given := header.Given("correspondence"); given {
		if _, err := lenient.Truth(v, `"correspondence"`); err != nil {
			r.warnf(`line %d: "correspondence" is ignored, since it is neither true nor false`, v.Line)
		}
	}
	const useLoad = "this movie is without correspondence, which only abigail.Load finds"
	switch {
	case !lacksCorrespondence(header):
		return nil
	case r.follow == nil && r.ragged != nil:
		return errors.New(useLoad)
	case r.follow == nil:
		r.warnf("%s; its segments are taken in their order", useLoad)
		return nil
	}
	for _, key := range []string{"segments", "objects", "model"} {
		if v, given := header.Given(key); given {
			return v.Errorf(`%q needs the segments in the same order in every frame, so it does not go with "correspondence": false; remove one of them`, key)
		}
	}
	for t, frame := range r.movie.Frames {
		r.movie.Frames[t] = slices.DeleteFunc(frame, func(s Segment) bool { return !s.Seen() })
	}
	warnings, err := r.follow(r.movie)
	for _, warning := range warnings {
		r.warnf("%s", warning)
	}
	return err
}
