package perception_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/timeline"
)

// seen is an analysis, with ways to ask about it.
type seen struct {
	*testing.T
	*timeline.Analysis
}

func perceive(t *testing.T, s film.Sketch) seen {
	t.Helper()
	analysis, err := abigail.Perceive(t.Context(), s.Movie, abigail.Options{Verbs: coreVerbs})
	if err != nil {
		t.Fatal(err)
	}
	return seen{t, analysis}
}

var coreVerbs = []string{"lift", "put-down", "throw", "drop", "catch", "give", "push", "hit", "fall", "bounce"}

func relationsAt(relations []timeline.Relation, frame int) []string {
	var out []string
	for _, r := range relations {
		if args := slices.Clone(r.Args); r.Contains(frame) {
			if r.Relation == timeline.Contacts || r.Relation == timeline.Attached {
				slices.Sort(args)
			}
			out = append(out, r.Relation+" "+strings.Join(args, " "))
		}
	}
	return out
}

// at checks claims about a frame, such as "supports table box". One that starts with "not " must be false,
// and one that starts with "unknown " neither. Symmetric relations have their arguments in alphabetical order.
func (s seen) at(frame int, claims ...string) {
	s.Helper()
	holding, unknown := relationsAt(s.Relations, frame), relationsAt(s.Unknown, frame)
	for _, claim := range claims {
		bare := strings.TrimPrefix(strings.TrimPrefix(claim, "not "), "unknown ")
		if slices.Contains(holding, bare) != (bare == claim) || slices.Contains(unknown, bare) != strings.HasPrefix(claim, "unknown ") {
			s.Errorf("frame %d: want %q\ntrue: %q\nunknown: %q", frame, claim, holding, unknown)
		}
	}
}

// throughout checks claims about a stretch of frames, up to the first in which one fails.
func (s seen) throughout(from, to int, claims ...string) {
	s.Helper()
	for frame := from; frame <= to && !s.Failed(); frame++ {
		s.at(frame, claims...)
	}
}

// events checks the whole list of events, each as its verb and participants.
func (s seen) events(want ...string) {
	s.Helper()
	var got []string
	for _, e := range s.Events {
		text := e.Verb
		for _, role := range e.Roles {
			text += " " + role.Object
		}
		got = append(got, text)
	}
	if !slices.Equal(got, want) {
		s.Errorf("events are %q, want %q\n%s", got, want, fmt.Sprint(s.Relations))
	}
}

func (s seen) has(verb string) bool {
	return slices.ContainsFunc(s.Events, func(e timeline.Event) bool { return e.Verb == verb })
}
