package events_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/internal/sim/stage"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// shown gives the cast of each further verb in its own clip, and its key in seconds.
var shown = map[string]struct {
	cast string
	key  float64
}{
	"carry": {"ann box", 1.9}, "raise": {"ann box", 1.1}, "jump": {"ann", 0.8}, "step": {"ann", 0.9},
	"stack": {"hand box block", 4}, "unstack": {"hand box block", 1.9}, "move": {"hand box table shelf", 5.1},
	"assemble": {"hand box block table", 12.1}, "disassemble": {"hand box block table", 6.6},
	"slide": {"box ground", 1.5}, "roll": {"ball ground", 1.9}, "pull": {"ann box", 1.2}, "topple": {"bottle", 2},
	"hang": {"ann bag hook", 7.7}, "stick": {"ann poster wall", 7.6}, "lean": {"ann pole wall", 6.9},
	"put-in": {"ann apple bowl", 7.3}, "take-out": {"ann apple bowl", 2.2}, "dump": {"ann block bowl", 7.6},
	"knock-over": {"ann bottle", 2}, "kick": {"ann ball", 2.6},
}

func castOf(event timeline.Event) string {
	var names []string
	for _, role := range event.Roles {
		names = append(names, role.Object)
	}
	return strings.Join(names, " ")
}

func TestEachFurtherVerbHasAClipAndANearMiss(t *testing.T) {
	for _, verb := range must(abigail.Lexicon()).Verbs() {
		if !verb.Minor {
			continue
		}
		want := shown[verb.Name]
		for _, variant := range must(storyboard.Read(verb.Name, must(os.ReadFile(testenv.Path("examples", "verbs", verb.Name+".json"))), nil)) {
			for _, style := range []struct{ fps, jitter float64 }{{30, 0}, {15, 0.002}} {
				t.Run(fmt.Sprint(verb.Name, "-", variant.Condition, style), func(t *testing.T) {
					board := *variant.Storyboard
					board.FPS, board.Jitter = &style.fps, style.jitter
					found := must(abigail.Perceive(t.Context(), must(stage.Play(t.Context(), &board)).Movie, abigail.Options{Verbs: []string{verb.Name}})).Events
					if variant.Condition == "miss" {
						if len(found) > 0 {
							t.Errorf("the near miss has %+v", found)
						}
					} else if len(found) != 1 || castOf(found[0]) != want.cast || max(float64(found[0].Key)/style.fps-want.key, want.key-float64(found[0].Key)/style.fps) > 0.25 {
						t.Errorf("got %+v, want one event %+v", found, want)
					}
				})
			}
		}
	}
}

func TestFurtherVerbsInTheCorpus(t *testing.T) {
	verbs := []string{"carry", "jump", "stack", "move", "slide", "pull", "topple"}
	for plot, want := range map[string]string{
		"stack": "carry stack move", "tray": "carry carry move", "hold": "carry", "push": "slide", "slide": "slide", "touch": "", "hit": "",
	} {
		for _, style := range []string{"clean", "pixel", "noisy", "rough"} {
			m, _, err := movie.ReadFile(testenv.Path("corpus", "data", style, plot+"-"+style+"-1.json.gz"), movie.Overrides{})
			var got []string
			for _, event := range must(abigail.Perceive(t.Context(), must(m, err), abigail.Options{Verbs: verbs})).Events {
				got = append(got, event.Verb)
			}
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(strings.FieldsSeq(want))) {
				t.Errorf("%s, %s: got %v, want %s", plot, style, got, want)
			}
		}
	}
}

func TestThePageOfVerbsListsThemAll(t *testing.T) {
	page := string(must(os.ReadFile(testenv.Path("docs", "reference", "verbs.md"))))
	for _, verb := range must(abigail.Lexicon()).Verbs() {
		if row := fmt.Sprintf("\n| `%s` | %s |", verb.Name, strings.Join(verb.Roles, ", ")); !strings.Contains(page, row) {
			t.Errorf("no row begins with %q", row)
		}
	}
}
