package corpus

import (
	"fmt"
	"slices"
	"testing"

	"github.com/abigail/abigail/timeline"
)

func on(patient string) timeline.Roles { return timeline.Roles{{Name: "patient", Object: patient}} }

func TestEventsMatch(t *testing.T) {
	type label = timeline.LabelledEvent
	coded := func(start, end int64) label {
		return label{Verb: "lift", Period: &timeline.Period{Start: start, End: end}}
	}
	keyed := func(key, slack int) label { return label{Verb: "lift", Roles: on("cup"), Key: key, Slack: slack} }
	cases := []struct {
		name   string
		fps    float64
		labels []label
		keys   []int
		want   Counts
	}{
		{"at the edge of reach", 30, []label{keyed(10, 0)}, []int{16}, Counts{1, 0, 0}},
		{"beyond it", 30, []label{keyed(10, 0)}, []int{17}, Counts{0, 1, 1}},
		{"with slack", 30, []label{keyed(10, 1)}, []int{17}, Counts{1, 0, 0}},
		{"a reach of 2.5 frames is 2", 12.5, []label{keyed(10, 0)}, []int{13}, Counts{0, 1, 1}},
		{"reach is at least a frame", 1, []label{keyed(10, 0)}, []int{11}, Counts{1, 0, 0}},
		{"the nearest partner gives way", 30, []label{keyed(10, 0), keyed(16, 0)}, []int{11, 5}, Counts{2, 0, 0}},
		{"one to one", 30, []label{keyed(10, 0)}, []int{10, 10}, Counts{1, 0, 1}},
		{"another patient", 30, []label{{Verb: "lift", Roles: on("lid"), Key: 10}}, []int{10}, Counts{0, 1, 1}},
		{"half the union", 10, []label{coded(1000, 3000)}, []int{10}, Counts{1, 0, 0}},
		{"a millisecond less", 10, []label{coded(1000, 3001)}, []int{10}, Counts{0, 1, 1}},
		{"unscored", 30, nil, []int{85}, Counts{}},
	}
	for _, c := range cases {
		labels := &timeline.Labels{FPS: c.fps, Frames: 90, Events: c.labels,
			Objects:  []timeline.LabelledObject{{Name: "cup", Segments: []int{0, 1, 2}}},
			Unscored: []timeline.Unscored{{Verb: "lift", Patient: "cup", Span: timeline.Span{Start: 80, End: 89}}}}
		analysis := &timeline.Analysis{Objects: []timeline.Object{{Name: "object-1", Segments: []int{2, 1}}}}
		for _, key := range c.keys {
			analysis.Events = append(analysis.Events, timeline.Event{Verb: "lift", Roles: on("object-1"), Key: key, Span: timeline.Span{Start: key, End: key + 9}})
		}
		if got := Compare(labels, analysis).Verbs["lift"]; got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestRelationsAreComparedFrameByFrame(t *testing.T) {
	holds := func(relation string, start, end int, args ...string) timeline.Relation {
		return timeline.Relation{Relation: relation, Args: args, Span: timeline.Span{Start: start, End: end}}
	}
	labels := &timeline.Labels{FPS: 10, Frames: 20,
		Objects:   []timeline.LabelledObject{{Name: "cup", Segments: []int{0}, Movable: true}, {Name: "table", Segments: []int{1, 2}}},
		Relations: []timeline.Relation{holds("contacts", 0, 9, "cup", "table"), holds("supports", 0, 9, "table", "cup")},
		Unscored:  []timeline.Unscored{{Relation: "contacts", Args: []string{"table", "cup"}, Span: timeline.Span{Start: 10, End: 11}}}}
	analysis := &timeline.Analysis{
		Objects:   []timeline.Object{{Name: "a", Segments: []int{0}}, {Name: "b", Segments: []int{1, 2, 3}}},
		Relations: []timeline.Relation{holds("contacts", 2, 99, "b", "a"), holds("supports", 0, 9, "b", "a"), holds("supports", 0, 9, "ground", "b")}}
	c := Compare(labels, analysis)
	var got []string
	for _, d := range c.Disagreements {
		got = append(got, fmt.Sprint(d.Span, " ", d))
	}
	want := []string{"{0 19} object table not found exactly", "{0 1} missed contacts(cup, table)", "{12 19} false contacts(cup, table)"}
	if !slices.Equal(got, want) || c.Relations["contacts"] != (Counts{8, 2, 8}) || c.Relations["supports"] != (Counts{10, 0, 0}) {
		t.Errorf("got %q and %v", got, c.Relations)
	}
	if failed := Compare(labels, nil); failed.Relations["supports"] != (Counts{0, 10, 0}) || failed.Objects.Missed != 2 {
		t.Errorf("a failed analysis scored %+v", failed)
	}
}

func TestRelationsAreScoredWithoutAListOfObjects(t *testing.T) {
	relations := []timeline.Relation{
		{Relation: timeline.Supports, Args: []string{"table", "cup"}, Span: timeline.Span{End: 4}},
		{Relation: timeline.Attached, Args: []string{"lamp", "wall"}, Span: timeline.Span{End: 2}},
		{Relation: timeline.Supports, Args: []string{"ground", "table"}, Span: timeline.Span{End: 4}},
	}
	analysis := &timeline.Analysis{FPS: 30, Frames: 5, Relations: relations,
		Objects: []timeline.Object{{Name: "table"}, {Name: "cup"}, {Name: "lamp"}, {Name: "wall"}}}
	got := Compare(&timeline.Labels{Relations: relations[:2]}, analysis).Relations
	if got[timeline.Supports] != (Counts{Hit: 5}) || got[timeline.Attached] != (Counts{Hit: 3}) {
		t.Errorf("got %v", got)
	}
}
