package labelling

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/timeline"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func event(verb, patient string, key int) timeline.Event {
	return timeline.Event{Verb: verb, Roles: timeline.Roles{{Name: "patient", Object: patient}}, Span: timeline.Span{Start: key - 2, End: key + 2}, Key: key}
}

// The two bounces of the ball are nearer to each other than a key may be off.
var analysis = &timeline.Analysis{
	Movie: "clip", FPS: 30, Frames: 100,
	Objects: []timeline.Object{{Name: "object-1", Segments: []int{0, 1}}, {Name: "object-2", Segments: []int{2, 3}}},
	Events: []timeline.Event{
		event("fall", "object-1", 10), event("bounce", "object-1", 20), event("bounce", "object-1", 24), event("fall", "object-2", 50), event("hang", "object-2", 70),
	},
}

func score(data []byte) (*timeline.Labels, error) {
	labels, err := timeline.ParseLabels("labels", data)
	if err != nil {
		return nil, err
	}
	if labels = labels.For(analysis.FPS, analysis.Frames); labels.Verbs == nil {
		labels.Verbs = rubric.StandardVerbs()
	}
	return labels, nil
}

func apply(t rapid.TB, data string, edits ...Edit) string {
	t.Helper()
	for _, edit := range edits {
		edited, err := edit.Apply([]byte(data), analysis, score)
		if err != nil {
			t.Fatalf("%v in\n%s", err, edited)
		}
		data = string(edited)
	}
	return data
}

func statuses(t rapid.TB, data string) (all []Status) {
	t.Helper()
	labels, err := score([]byte(data))
	if err != nil {
		t.Fatal(err)
	}
	for _, item := range Review(labels, analysis) {
		all = append(all, item.Status)
	}
	return all
}

func TestAVerdictConcernsItsOwnEventAndNoOther(t *testing.T) {
	starts := []string{
		string(Blank(analysis)), `{"events": []}`,
		`{"partial": true, "objects": [{"name": "object-2", "segments": [0, 1]}], "events": []}`,
		`{"fps": 60, "events": [], "unscored": [{"verb": "bounce", "patient": "object-1", "start": 0, "end": 190, "why": "blurred"}]}`,
	}
	rapid.Check(t, func(t *rapid.T) {
		data := rapid.SampledFrom(starts).Draw(t, "start")
		want := statuses(t, data)
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(analysis.Events)-1), 1, 8).Draw(t, "events") {
			edit := Edit{Reject: analysis.Events[i : i+1]}
			if want[i] = Rejected; rapid.Bool().Draw(t, "accept") {
				edit, want[i] = Edit{Accept: edit.Reject}, Accepted
			}
			if data = apply(t, data, edit); !slices.Equal(statuses(t, data), want) {
				t.Fatalf("got %v, want %v, in\n%s", statuses(t, data), want, data)
			}
		}
	})
}

const annotated = `{
	"_coder": "second pass", "x-room": {"light": 1.50},
	"Events": [
		{"verb": "fall", "key": 10.0, "note": "sure", "roles": {"patient": "ball"}}
	],
	"objects": [{"name": "ball", "segments": [0, 1], "colour": "red"}]
}
`

func TestAnEditKeepsEveryOtherByte(t *testing.T) {
	added := `"ball"}},
		{"verb":"bounce","roles":{"patient":"ball"},"key":20,"start":18,"end":22}`
	want := strings.Replace(annotated, `"ball"}}`, added, 1)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(annotated)
	crlf := strings.NewReplacer("\n", "\r\n")
	for saved, want := range map[string]string{annotated: want, "\uFEFF" + annotated: want, utf16: want, crlf.Replace(annotated): crlf.Replace(want)} {
		if got := apply(t, saved, Edit{Accept: analysis.Events[1:2]}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := apply(t, want, Edit{Remove: new(1)}); got != annotated {
		t.Errorf("removing the label again leaves %q", got)
	}
}

func TestALabelIsChangedInPlace(t *testing.T) {
	mark := Mark{Verb: "fall", Roles: timeline.Roles{{Name: "patient", Object: "object-2"}}, Span: &timeline.Span{Start: 48, End: 52}}
	got := apply(t, annotated, Edit{Mark: &mark, Replace: new(0)})
	for _, part := range []string{
		`{"verb": "fall", "note": "sure", "roles": {"patient":"object-2"}, "start": 48, "end": 52}`,
		`"colour": "red"},{"name":"object-2","segments":[2,3],`,
	} {
		if !strings.Contains(got, part) {
			t.Errorf("%s lacks %s", got, part)
		}
	}
	if status := statuses(t, got); status[0] != Rejected || status[3] != Accepted {
		t.Errorf("the events are %v", status)
	}
}

func TestBadMarksAreRefused(t *testing.T) {
	for want, edit := range map[string]Edit{
		"0 to 99":           {Mark: &Mark{Verb: "fall", Key: new(100)}},
		"comes before":      {Mark: &Mark{Verb: "fall", Span: &timeline.Span{Start: 5, End: 4}}},
		"either a frame":    {Mark: &Mark{Verb: "fall"}},
		"control character": {Mark: &Mark{Verb: "a\x1b", Key: new(1)}},
		"no label number 1": {Remove: new(1)},
		"no such fall":      {Accept: []timeline.Event{event("fall", "object-1", 11)}},
	} {
		if _, err := edit.Apply([]byte(annotated), analysis, score); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLabelsThatGoByNameFollowARenaming(t *testing.T) {
	after := []timeline.Object{{Name: "cup", Segments: []int{0, 1}}, analysis.Objects[1]}
	byName := `{"note": "object-1", "events": [{"verb": "fall", "roles": {"patient": "object-1"}, "key": 1}],
		"relations": [{"relation": "supports", "args": ["object-2", "object-1"]}], "unscored": [{"verb": "hit", "patient": "object-1"}]}`
	want := strings.Replace(strings.ReplaceAll(byName, "object-1", "cup"), "cup", "object-1", 1)
	if got := Follow([]byte(byName), analysis.Objects, after); string(got) != want {
		t.Errorf("got %s", got)
	}
	if got := Follow([]byte(strings.ReplaceAll(annotated, "ball", "object-1")), analysis.Objects, after); got != nil {
		t.Errorf("an object with segments of its own was renamed: %s", got)
	}
}

func TestALabelledNameIsOursHoweverItsLettersAreComposed(t *testing.T) {
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	for _, listed := range []string{composed, decomposed} {
		labels, err := score(fmt.Appendf(nil, `{"objects": [{"name": %q, "segments": [0, 1]}],
			"events": [{"verb": "fall", "key": 10, "roles": {"patient": %q}}]}`, listed, decomposed))
		if err != nil {
			t.Fatal(err)
		}
		if item := Review(labels, analysis)[0]; item.Status != Accepted || item.Label.Roles.Get("patient") != "object-1" {
			t.Errorf("with the object listed as %+q, the label is %s: %+v", listed, item.Status, item.Label)
		}
	}
}
