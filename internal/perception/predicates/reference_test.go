package predicates_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func TestReferenceListsEveryPredicate(t *testing.T) {
	var got, want []string
	for _, row := range rows("predicates.md") {
		got = append(got, row[0])
	}
	for _, signature := range predicates.Signatures() {
		var params []string
		for _, param := range signature.Params {
			params = append(params, param.Name)
		}
		want = append(want, signature.Name+"("+strings.Join(params, ", ")+")")
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("the page has\n%v\nand the program\n%v", got, want)
	}
}

func TestReferenceExamplesHoldAtAnyScaleAndMirrored(t *testing.T) {
	sources := map[string][2]events.Source{}
	for _, row := range rows("predicates.md") {
		t.Run(row[0], func(t *testing.T) {
			name, claims := row[3], strings.Split(row[4], "` `")
			if _, known := sources[name]; !known {
				sources[name] = [2]events.Source{observe(t, clip(t, name)), observe(t, mirrored(clip(t, name)))}
			}
			if predicate, _, _ := strings.Cut(row[0], "("); !strings.HasPrefix(claims[0], predicate+"(") {
				t.Errorf("the first example, %s, is not of this predicate", claims[0])
			}
			expect(t, sources[name][0], claims...)
			for _, claim := range claims {
				call := strings.TrimPrefix(claim, "not ")
				if a, b := ask(t, sources[name][0], call), ask(t, sources[name][1], call); !reflect.DeepEqual(a, b) {
					t.Errorf("%s: %v, but mirrored %v", call, a, b)
				}
			}
		})
	}
}

// everyFact asks for all the facts of a predicate, with each word that it lists.
func everyFact(source events.Source, signature events.Signature) (facts []events.Fact) {
	pattern := slices.Repeat([]events.Term{{Entity: events.Free}}, len(signature.Params))
	last := signature.Params[len(pattern)-1]
	if last.Sort != events.Word {
		return source.Facts(signature.Name, pattern)
	}
	for _, word := range last.Words {
		pattern[len(pattern)-1] = events.Term{Word: word}
		facts = append(facts, source.Facts(signature.Name, pattern)...)
	}
	return facts
}

func TestTruthsAreWellFormed(t *testing.T) {
	flicker := func(f, i int, s movie.Segment) movie.Segment {
		if f%45 >= 25 || (f+i)%17 == 0 {
			return movie.Missing()
		}
		return s
	}
	two := *clip(t, "carry-yes")
	two.Frames = two.Frames[70:72]
	for _, m := range []*movie.Movie{clip(t, "room"), &two, clip(t, "carry-yes"), redrawn(clip(t, "carry-yes"), flicker), redrawn(clip(t, "bounce"), flicker)} {
		source := observe(t, m)
		for _, signature := range predicates.Signatures() {
			for _, fact := range everyFact(source, signature) {
				all := timeline.Spans{{Start: 0, End: len(m.Frames) - 1}}
				if !slices.Equal(fact.True, fact.True.Intersect(all)) || !slices.Equal(fact.Unknown, fact.Unknown.Intersect(all).Subtract(fact.True)) {
					t.Errorf("%s%v in %d frames: %v", signature.Name, fact.Args, len(m.Frames), fact.Truth)
				}
			}
		}
	}
}

func TestWhatIsOutOfViewIsUnknown(t *testing.T) {
	const from, to = 40, 90 // the whole slide, so that where it went cannot be worked out
	m := clip(t, "slide-yes")
	box := m.Objects[slices.IndexFunc(m.Objects, func(o movie.Object) bool { return o.Name == "box" })]
	source := observe(t, redrawn(m, func(f, i int, s movie.Segment) movie.Segment {
		if from <= f && f <= to && slices.Contains(box.Segments, i) {
			return movie.Missing()
		}
		return s
	}))
	for _, call := range []string{"supported(box)", "contacts(box, ground)", "rests-on(box, ground)", "moving(box)", "rising(box)", "rotating(box)",
		"lying(box)", "upright(box)", "sliding(box, ground)", "rolling(box, ground)", "toward(box, ball)", "away(ball, box)",
		`travels(box, "sideways")`, "above(hand, box)", "inside(hand, box)", "tight-fit(hand, box)", "trails(box, hand)"} {
		if unknown := ask(t, source, call).Unknown; !unknown.Contains((from+to)/2) || unknown.Contains(from-2) || unknown.Contains(to+2) {
			t.Errorf("%s is unknown in %v, want %d..%d", call, unknown, from, to)
		}
	}
}
