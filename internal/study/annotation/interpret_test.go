package annotation

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/timeline"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"
)

var lexicon = []Verb{{Name: "lift", Roles: []string{"agent", "patient", "source"}}, {Name: "끼다", Roles: []string{"patient", "goal"}}}

// tier has one annotation a second, for each label.
func tier(name string, labels ...string) Tier {
	t := Tier{Name: name}
	for i, label := range labels {
		t.Add(Annotation{Start: int64(1000 * i), End: int64(1000 * (i + 1)), Label: label})
	}
	return t
}

func TestTiersAreUnderstood(t *testing.T) {
	broken := Tier{Name: "gloss", Err: fmt.Errorf("a cycle")}
	dutch := Mapping{Tiers: map[string]string{"Handeling": "event@kopje", "2": "agent", "absent": "event"}, Labels: map[string]string{"til": "lift", "pauze": ""}, Objects: map[string]string{"kopje": "cup"}}
	cases := []struct {
		scheme Scheme
		tiers  []Tier
		want   string
	}{
		{Scheme{}, []Tier{tier("event@cup", "lift", norm.NFD.String("끼다")), tier("goal@cup", "", "holder"), broken}, "lift[{patient cup}] 끼다[{patient cup} {goal holder}] []"},
		{Scheme{Mapping: dutch}, []Tier{tier("Handeling", "til", "pauze"), tier("Wie", "Ans")}, "lift[{agent Ans} {patient cup}] []"},
		{Scheme{}, []Tier{tier("speech", "hello"), tier("Ann", " lift ")}, "lift[] []"},
		{Scheme{}, []Tier{tier("events", "", "lfit")}, `without a label were left out: 1 tier "events": unknown label "lfit" at 1.000 s was left out; did you mean "lift"?`},
		{Scheme{}, []Tier{tier("event"), tier("Ann", "lift")}, `tier "Ann": it holds verbs but was not read`},
		{Scheme{AnyLabel: true}, []Tier{tier("", "hello")}, "hello[] []"},
		{Scheme{Tiers: []string{"2"}}, []Tier{tier("x", "lift"), tier("x", "끼다")}, "끼다[] []"},
		{Scheme{Tiers: []string{"x"}}, []Tier{tier("x"), tier("x")}, `tiers 1, 2 are all called "x"`},
		{Scheme{Tiers: []string{"glos"}}, []Tier{broken}, `no tier "glos"; did you mean "gloss"?`},
		{Scheme{Tiers: []string{"gloss"}}, []Tier{tier("event", "lift"), broken}, `tier "gloss": a cycle`},
		{Scheme{}, []Tier{tier("speech", "hello")}, `no tier holds a verb of the lexicon; the tiers are 1 "speech"`},
	}
	for _, c := range cases {
		c.scheme.Lexicon = lexicon
		coding, notes, err := c.scheme.Interpret(&Document{Tiers: c.tiers})
		got := fmt.Sprint(err)
		if err == nil {
			got = ""
			for _, e := range coding.Events {
				got += fmt.Sprintf("%s%v ", e.Verb, e.Roles)
			}
			got += fmt.Sprint(notes)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf(" got %s\nwant %s", got, c.want)
		}
	}
}

func TestOnlyWhatWasCodedIsScored(t *testing.T) {
	whole := timeline.Span{End: 39}
	analysis := &timeline.Analysis{FPS: 10, Frames: 40, Objects: []timeline.Object{{Name: "cup"}, {Name: "table"}}, Relations: []timeline.Relation{
		{Relation: "supported", Args: []string{"cup"}, Span: whole}, {Relation: "supports", Args: []string{"table", "cup"}, Span: whole},
		{Relation: "contacts", Args: []string{"table", "cup"}, Span: whole}, {Relation: "supported", Args: []string{"table"}, Span: whole},
	}}
	coding, _, err := (&Scheme{}).Interpret(&Document{Tiers: []Tier{tier("supported@cup", "table", "unsupported", "unknown"), tier("contacts@cup")}})
	if err != nil {
		t.Fatal(err)
	}
	labels, _ := coding.Labels(analysis, false)
	got, half := corpus.Compare(labels, analysis).Relations, corpus.Counts{Hit: 10, False: 10}
	if got["supported"] != half || got["supports"] != half || got["contacts"] != (corpus.Counts{}) {
		t.Errorf("got %+v", got)
	}
}

func TestCodersTimesAndNames(t *testing.T) {
	analysis := &timeline.Analysis{FPS: 10, Frames: 40, Objects: []timeline.Object{{Name: "object-1"}}}
	coding := &Coding{Events: []Event{{Verb: "lift", Roles: timeline.Roles{{Name: "patient", Object: "cup"}}, Start: 149, End: 951}}}
	kept, notes := coding.Labels(analysis, false)
	snapped, _ := coding.Labels(analysis, true)
	if *kept.Events[0].Period != (timeline.Period{Start: 149, End: 951}) || *snapped.Events[0].Period != (timeline.Period{Start: 100, End: 900}) {
		t.Errorf("kept %v, snapped %v", kept.Events[0].Period, snapped.Events[0].Period)
	}
	if kept.Events[0].Roles != nil || len(notes) != 1 || !strings.Contains(notes[0], "none is called cup") {
		t.Errorf("roles %v, notes %q", kept.Events[0].Roles, notes)
	}
}

func FuzzParseState(f *testing.F) {
	f.Add(`table, "a, ""b""", unknown`)
	f.Add(`"unknown",,"`)
	f.Fuzz(func(t *testing.T, label string) {
		same := func(name string) string { return name }
		state := parseState(label, same)
		if again := parseState(state.Label(), same); !reflect.DeepEqual(again, state) {
			t.Errorf("%+v is written %q and read as %+v", state, state.Label(), again)
		}
	})
}

func TestLanesNeverOverlap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := &Coding{Verbs: lexicon}
		for _, start := range rapid.SliceOf(rapid.Int64Range(0, 20)).Draw(t, "starts") {
			c.Events = append(c.Events, Event{Verb: "lift", Start: start, End: start + 1 + start%5})
		}
		c.sortEvents()
		count := 0
		for _, tier := range c.Layout().Tiers {
			for i, a := range tier.Annotations {
				if count++; i > 0 && a.Start < tier.Annotations[i-1].End {
					t.Fatalf("overlap on %s", tier.Name)
				}
			}
		}
		if count != len(c.Events) {
			t.Fatalf("%d of %d events are on tiers", count, len(c.Events))
		}
	})
}
