package viewer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/report/explain"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func TestAStepShowsWhatWasMeasured(t *testing.T) {
	speed := events.Measurement{Quantity: "speed", Args: []string{"ball"}, Least: 2.5, Most: 3, Unit: "sizes a second"}
	flat := flatten([]events.Step{{Condition: events.Condition{Text: "speed(x) > 2"}, Measured: []events.Measurement{speed}}}, 0)
	if got, want := flat[0].Text, "speed(x) > 2; speed(ball) is 2.5 to 3 sizes a second"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// dropClip returns the clip in which a ball is dropped at frame 83, with its labels changed.
func dropClip(t testing.TB, change func(drop *timeline.LabelledEvent, labels *timeline.Labels)) Clip {
	t.Helper()
	path := testenv.Path("corpus", "data", "clean", "drop-high-clean-1")
	m, _, err := movie.ReadFile(path+".json.gz", movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	labels, err := timeline.ReadLabels(path + ".labels.json")
	if err != nil {
		t.Fatal(err)
	}
	change(&labels.Events[1], labels)
	return perceive(t, m, labels)
}

// faultNotes returns the notes of a clip's disagreements about events as its page has them, by the first word of their titles.
func faultNotes(clip Clip) map[string]Note {
	clip, _ = clip.underLabelledNames()
	told, notes := newStoryBuilder(clip).build(), map[string]Note{}
	for _, fault := range told.Faults {
		if word, _, _ := strings.Cut(told.Notes[fault.Note].Title, " "); fault.Key != nil {
			notes[word] = told.Notes[fault.Note]
		}
	}
	return notes
}

func TestAMissSaysWhatExplainSays(t *testing.T) {
	clip := dropClip(t, func(drop *timeline.LabelledEvent, _ *timeline.Labels) { drop.Verb = "throw" })
	missed := faultNotes(clip)["missed"]
	why, err := clip.Lexicon.Explain(clip.Source, "throw", 83)
	if err != nil {
		t.Fatal(err)
	}
	said := strings.NewReplacer("agent-1", "hand", "object-4", "ball").Replace(explain.Verb(why, 83))
	lines := slices.Concat(missed.Text[2:], missed.After)
	for _, s := range missed.Steps {
		outcome := map[bool]string{true: "no ", false: "yes"}[s.Failed]
		if !regexp.MustCompile(fmt.Sprintf(`%s  frames? %d\S* +%s`, outcome, s.Start, regexp.QuoteMeta(s.Text))).MatchString(said) {
			t.Errorf("explain does not say %s to %q:\n%s", outcome, s.Text, said)
		}
	}
	for _, line := range lines {
		if !strings.Contains(said, line+"\n") {
			t.Errorf("explain does not say %q:\n%s", line, said)
		}
	}
	if shown := len(lines) + len(missed.Steps); shown != strings.Count(said, "\n") || !missed.Steps[1].Failed {
		t.Errorf("the page has %+v, and explain says:\n%s", missed, said)
	}
}

func TestAMissIsAboutTheLabelsOwnObjects(t *testing.T) {
	missed := faultNotes(dropClip(t, func(drop *timeline.LabelledEvent, _ *timeline.Labels) {
		drop.Verb, drop.Roles[1].Object = "throw", "box"
	}))["missed"]
	if text := fmt.Sprint(missed); strings.Contains(text, "ball") || !strings.Contains(text, "holds(agent, patient)") {
		t.Errorf("the hand never holds the box, but the page says %s", text)
	}
}

func TestANearMatchNamesTheRuleThatFailed(t *testing.T) {
	for want, change := range map[string]func(*timeline.LabelledEvent, *timeline.Labels){
		"the verbs must agree: the label says throw, not drop":                func(e *timeline.LabelledEvent, _ *timeline.Labels) { e.Verb = "throw" },
		"the roles must agree: the label's patient is box, not ball":          func(e *timeline.LabelledEvent, _ *timeline.Labels) { e.Roles[1].Object = "box" },
		"the keys are 9 frames (0.30 s) apart, and may be at most 6 (0.20 s)": func(e *timeline.LabelledEvent, _ *timeline.Labels) { e.Key -= 9 },
		"share 100 ms of the 700 ms that they span, and must share 50%": func(e *timeline.LabelledEvent, _ *timeline.Labels) {
			e.Period = &timeline.Period{Start: 2700, End: 2800}
		},
		"paired one to one, and the label at frame 83 is paired with the event at frame 83": func(e *timeline.LabelledEvent, l *timeline.Labels) {
			l.Events = append(l.Events, timeline.LabelledEvent{Verb: e.Verb, Roles: e.Roles, Key: 86})
		},
		"may be at most 6 (0.20 s); and events are paired one to one": func(e *timeline.LabelledEvent, l *timeline.Labels) {
			l.Events = append(l.Events, timeline.LabelledEvent{Verb: e.Verb, Roles: e.Roles, Key: 74})
		},
		"they share 2 of 4 segments, and must share more than half": func(_ *timeline.LabelledEvent, l *timeline.Labels) {
			l.Objects[0].Segments = l.Objects[0].Segments[:2]
		},
	} {
		notes := faultNotes(dropClip(t, change))
		for _, n := range notes {
			if !strings.Contains(n.Text[1], want) {
				t.Errorf("%s: got %q, want %q", n.Title, n.Text[1], want)
			}
		}
		if len(notes) == 0 {
			t.Errorf("there is no disagreement where %s", want)
		}
	}
}
