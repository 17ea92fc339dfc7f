package events_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/predicates"
)

func heatSource() *fakeSource {
	source := newFakeSource(10)
	source.draw("12345.?!21", "heat", "a")
	source.draw("0000000000", "heat", "b")
	source.draw("9999999999", "heat", "b.arm")
	source.draw("..###.....", "p", "a")
	source.draw("######....", "new", "b")
	return source
}

func TestComparisons(t *testing.T) {
	for text, want := range map[string][]string{
		"verb v(x) = heat(x) > 3":                                 {"v a 3 3 4"},
		"verb v(x) = heat(x) ≥ 3":                                 {"v a 2 2 4"},
		"verb v(x) = heat(x) > 0 and heat(x) < 2":                 {"v a 0 0 0", "v a 9 9 9"},
		"verb v(x) = heat(x) > -.5 and heat(x) <= 0":              {"v b 0 0 9"},
		"verb v(x) = not heat(x) < 3":                             {"v a 2 2 5"},
		"verb v(x) = heat(x) < 2 ; heat(x) >= 2 lasting >= 0.3 s": {"v a 0 1 4"},
		"verb v(x) = new(x) and exists part z: heat(z) > 8":       {"v b 0 0 5"},
		"define hot(y) = heat(y) > 4 verb v(x) = hot(x)":          {"v a 4 4 4"},

		// Names that yield.
		"define new(x) = p(x) verb v(x) = new(x)":                   {"v a 2 2 4"},
		"verb v(x) = new(x) verb new(x) = p(x)":                     {"v a 2 2 4", "new a 2 2 4"},
		"verb new(x) = new(x)":                                      {"new b 0 0 5"},
		"define new(x, y) = p(x) and p(y) verb v(x) = new(x)":       {"v b 0 0 5"},
		"define heat(x) = heat(x) > 4 verb v(heat) = heat(heat)":    {"v a 4 4 4"},
		"define heat(x) = p(x) verb v(x) = heat(x) and heat(x) < 4": {"v a 2 2 2"},
	} {
		if got := describe(t, mustParse(t, text), heatSource()); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestHashFollowsThresholds(t *testing.T) {
	hash := func(comparison string) string { return mustParse(t, "verb v(x) = heat(x) "+comparison).Hash() }
	if hash("> 2") != hash("> 2.0") || hash("> 2") == hash("> 3") || hash("> 2") == hash(">= 2") {
		t.Error("the hash does not follow the meaning of a comparison")
	}
}

func TestExplanationsGiveWhatWasMeasured(t *testing.T) {
	for formula, want := range map[string]string{
		"p(x) and heat(x) > 1 and heat(x) < 5": "[heat(a) is 3 to 4 degrees]",
		"p(x) and not heat(x) < 5":             "[heat(a) is 5 degrees]",
		"new(x) and exists y: heat(y) > 8":     "[heat(b.arm) is 9 degrees]",
		"p(x) and heat(x) > 7":                 "miss [heat(a) is 3 to 5 degrees]",
		"heat(x) > 7":                          "miss [heat(a) is 1 to 5 degrees]",
		"heat(x) < 0":                          "miss [heat(b) is 0 degrees]",
		"new(x) and hot(x)":                    "miss [heat(b) is 0 degrees]",
	} {
		e, err := mustParse(t, "define hot(y) = heat(y) > 4 verb v(x) = "+formula).Explain(heatSource(), "v", events.Anywhere)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		if e.Miss != nil {
			got = fmt.Sprint("miss ", e.Miss.Measured)
		} else {
			got = fmt.Sprint(e.Occurrences[0].Steps[0].Measured)
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", formula, got, want)
		}
	}
}

func TestBuiltInVerbsKeepAPredicateThatYields(t *testing.T) {
	yielding := predicates.Signatures()
	for i := range yielding {
		yielding[i].Yields = true
	}
	plain, err := events.Parse(yielding, events.Builtin()...)
	if err != nil {
		t.Fatal(err)
	}
	own, err := events.Parse(yielding, append(events.Builtin(), events.File{Name: "own.ev", Text: "define agent(x) = moving(x)"})...)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := own.Text()
	printed, err := events.Parse(yielding, events.File{Name: "printed.ev", Text: text})
	if err != nil || own.Hash() != plain.Hash() || printed.Hash() != plain.Hash() {
		t.Errorf("a definition of agent changes the built-in verbs; error %v", err)
	}
}
