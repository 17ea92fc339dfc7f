package timeline

import (
	"reflect"
	"slices"
	"testing"
)

func parsed(t *testing.T, text string) *Labels {
	t.Helper()
	labels, err := ParseLabels("l", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return labels
}

func TestStrayKeysInLabelsAreReportedOnce(t *testing.T) {
	labels := parsed(t, `{"why": "", "settings": {"a": 1}, "slack": 2, "objects": [{"name": "a", "boxes": [], "moveable": true}],
		"events": [{"verb": "lift", "key": 1, "source": "a"}, {"verb": "lift", "key": 2, "source": "a", "note": ""}]}`)
	want := []string{
		`line 1: the key "slack" is not known and is ignored; it belongs in an item of "events"`,
		`line 1: the key "moveable" of an item of "objects" is not known and is ignored; did you mean "movable"?`,
		`line 2: the key "source" of an item of "events" is not known and is ignored; it belongs in "roles"`,
	}
	if !slices.Equal(labels.Warnings, want) {
		t.Errorf("got %q", labels.Warnings)
	}
}

func TestTheMovieSuppliesWhatLabelsLeaveOut(t *testing.T) {
	const events = `"events": [{"verb": "a", "start": 1, "end": 9}, {"verb": "b", "period": {"start_ms": 900, "end_ms": 1100}}]}`
	got, want := parsed(t, "{"+events).For(25, 90), parsed(t, `{"fps": 25, "frames": 90, `+events)
	if !reflect.DeepEqual(got, want) || got.Events[1].Key != 25 {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestLabelsAtAnotherRateAreConvertedByTime(t *testing.T) {
	const text = `{"fps": 10, "frames": 30, "events": [{"verb": "a", "key": 12, "slack": 1, "start": 10, "end": 19}],
		"relations": [{"relation": "supported", "args": ["a"], "start": 0, "end": 29}], "unscored": [{"verb": "a", "start": 2, "end": 2}]}`
	labels := parsed(t, text)
	want := parsed(t, `{"fps": 30, "frames": 89, "events": [{"verb": "a", "key": 36, "slack": 4, "start": 30, "end": 59}],
		"relations": [{"relation": "supported", "args": ["a"], "start": 0, "end": 89}], "unscored": [{"verb": "a", "start": 6, "end": 8}]}`)
	if got := labels.For(30, 89); !reflect.DeepEqual(got, want) || !reflect.DeepEqual(got.For(30, 89), want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if got := labels.For(30, 200); got.Frames != 90 {
		t.Errorf("labels for a shorter movie have %d frames", got.Frames)
	}
	if got := labels.For(30, 30); got.Events[0].Key != 12 || len(got.Warnings) != 1 {
		t.Errorf("labels of the same frames: %+v", got)
	}
	if !reflect.DeepEqual(labels, parsed(t, text)) {
		t.Error("the labels were changed")
	}
}
