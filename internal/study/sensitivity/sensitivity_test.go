package sensitivity

import (
	"errors"
	"strings"
	"testing"

	"github.com/abigail/abigail/timeline"
)

func TestChangesAreListed(t *testing.T) {
	analysis := func(verb string, key, supportEnds int) *timeline.Analysis {
		span := timeline.Span{End: supportEnds}
		return &timeline.Analysis{FPS: 10, Frames: 30, Verbs: []string{"lift", "drop"}, Settings: timeline.Settings{Tolerance: 2, Friction: 0.25},
			Objects:   []timeline.Object{{Name: "cup", Segments: []int{0}}},
			Relations: []timeline.Relation{{Relation: "supports", Args: []string{"ground", "cup"}, Span: span}, {Relation: "contacts", Args: []string{"cup", "ground"}, Span: span}},
			Events:    []timeline.Event{{Verb: verb, Roles: timeline.Roles{{Name: "patient", Object: "cup"}}, Key: key, Span: timeline.Span{Start: key, End: key}}}}
	}
	variations := Vary(analysis("lift", 10, 9), func(setting Setting, value float64) (*timeline.Analysis, error) {
		switch {
		case setting == Tolerance && value == 1:
			return nil, errors.New("the joint is too wide")
		case setting == Tolerance && value == 4:
			return analysis("lift", 12, 11), nil
		case value == 0.125:
			return analysis("drop", 10, 9), nil
		}
		return analysis("lift", 10, 9), nil
	})
	var got strings.Builder
	if err := Write(&got, variations, 10); err != nil {
		t.Fatal(err)
	}
	const want = `tolerance halved to 1: failed: the joint is too wide
tolerance doubled to 4:
  1.000 s  frames 10..11  gained supports(ground, cup)
friction halved to 0.125:
  1.000 s  frames 10..10  lost lift(patient=cup)
  1.000 s  frames 10..10  gained drop(patient=cup)
friction doubled to 0.5: no change
`
	if got.String() != want {
		t.Errorf("got\n%s", &got)
	}
}
