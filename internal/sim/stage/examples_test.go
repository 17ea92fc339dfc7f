package stage

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/timeline"
)

// playAll returns the clip of each condition of a storyboard.
func playAll(t *testing.T, files fs.FS, name string) map[string]*Clip {
	t.Helper()
	data, err := fs.ReadFile(files, name+".json")
	if err != nil {
		t.Fatal(err)
	}
	variants, err := storyboard.Read(name, data, nil)
	if err != nil {
		t.Fatal(err)
	}
	clips := map[string]*Clip{}
	for _, v := range variants {
		if clips[v.Condition], err = Play(t.Context(), v.Storyboard); err != nil {
			t.Fatal(v.Locate(name, err))
		}
		checkFigures(t, clips[v.Condition])
	}
	return clips
}

func TestTheKitShowsWhatItsNamesSay(t *testing.T) {
	want := map[string]string{
		"put-on-table":        "lift box table, put-down box desk; ground box, desk box resting",
		"put-on-floor":        "lift box table, put-down box ground; ground box resting",
		"put-on-shelf":        "lift box table, put-down box shelf; wall box, shelf box resting",
		"put-with-both-hands": "lift box table, put-down box desk; desk box resting",
		"lay-bottle-down":     "lift bottle table, put-down bottle table; table bottle resting",
		"put-in-bowl":         "lift apple table, put-down apple bowl, put-in apple bowl; bowl apple resting",
		"put-in-crate":        "lift box table, put-down box crate, put-in box crate; crate box resting",
		"drop-in-crate":       "lift block table, drop block; crate block resting",
		"take-out-of-bowl":    "lift apple bowl, take-out apple bowl, put-down apple desk; desk apple resting",
		"pour-into-crate":     "lift bowl table, dump apple bowl; crate apple resting",
		"pour-onto-floor":     "lift bowl table, dump block bowl; ground block resting",
		"hang-on-wall":        "lift bag table, hang bag hook; wall bag, hook bag hanging",
		"hang-from-ceiling":   "lift bag table, hang bag hook; ceiling bag, hook bag hanging",
		"take-off-hook":       "put-down bag table; table bag resting",
		"stick-on-wall":       "lift poster table, stick poster wall; wall poster held",
		"take-off-wall":       "put-down poster table; table poster resting",
		"lean-against-wall":   "lift pole ground, lean pole wall; ground pole resting, wall pole leaning",
		"lean-against-table":  "lift pole ground, lean pole desk; ground pole resting, desk pole leaning",
		"knock-over-bottle":   "knock-over bottle; table bottle resting",
		"kick-ball":           "kick ball; ground ball resting",
		"let-slip":            "lift bag table, drop bag; ground bag resting",
	}
	clips := playAll(t, storyboard.Examples(), "placement")
	if len(clips) != len(want) {
		t.Errorf("the kit has %d clips", len(clips))
	}
	for name, clip := range clips {
		events, supports, _ := strings.Cut(want[name], "; ")
		if deeds(clip.Labels) != events || !strings.Contains(supportsAtEnd(clip.Labels), supports) {
			t.Errorf("%s: got %s; %s", name, deeds(clip.Labels), supportsAtEnd(clip.Labels))
		}
	}
}

func TestEachEverydayVerbHasAClipAndANearMiss(t *testing.T) {
	for verb := range strings.FieldsSeq("hang stick lean put-in take-out dump knock-over kick") {
		for condition, clip := range playAll(t, os.DirFS(testenv.Path("examples", "verbs")), verb) {
			events := slices.DeleteFunc(clip.Labels.Events, func(e timeline.LabelledEvent) bool { return e.Verb != verb })
			unscored := slices.ContainsFunc(clip.Labels.Unscored, func(u timeline.Unscored) bool { return u.Verb == verb })
			if want := map[string]int{"yes": 1}[condition]; len(events) != want || condition == "miss" && unscored {
				t.Errorf("%s, %s: the events are %v, and unscored is %v", verb, condition, events, unscored)
			}
		}
	}
}
