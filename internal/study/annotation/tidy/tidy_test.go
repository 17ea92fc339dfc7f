package tidy

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/timeline"
)

// write returns each table's text and all warnings, for one good clip and one that failed.
func write(t *testing.T, o Options) (map[string]string, string) {
	const cup, shelf = "=컵", `a "b", <&>`
	result := &perceiver.Result{
		Analysis: &timeline.Analysis{FPS: 29.97, Frames: 3, Verbs: []string{"-ko", "drop"},
			Objects:   []timeline.Object{{Name: cup}, {Name: shelf}},
			Relations: []timeline.Relation{{Relation: "supports", Args: []string{shelf, cup}, Span: timeline.Span{End: 1}, Kind: "resting"}},
			Unknown:   []timeline.Relation{{Relation: "supported", Args: []string{cup}, Span: timeline.Span{Start: 2, End: 2}}},
			Events:    []timeline.Event{{Verb: "-ko", Roles: timeline.Roles{{Name: "patient", Object: cup}, {Name: "ground", Object: shelf}}, Span: timeline.Span{Start: 1, End: 1}, Key: 1}}},
		Verdicts: []events.Verdict{{Verb: "drop", Failed: events.Condition{Text: "holds(a, x)"}}},
	}
	o.Lexicon = []annotation.Verb{{Name: "-ko", Roles: []string{"patient", "ground"}}}
	var files []io.Writer
	for range o.Tables() {
		files = append(files, new(strings.Builder))
	}
	var warnings string
	w, err := NewWriter(&o, files, func(message string) { warnings += message + "\n" })
	if err != nil || w.Add(batch.Record{Name: "one", InputSHA256: "ab"}, result) != nil || w.Add(batch.Record{Name: "007", Failure: "cut short"}, nil) != nil {
		t.Fatal("writing failed: ", err)
	}
	tables := map[string]string{}
	for i, table := range o.Tables() {
		tables[table.Name] = files[i].(*strings.Builder).String()
	}
	return tables, warnings
}

func TestTables(t *testing.T) {
	conditions, _, err := ParseConditions([]byte("Study 1\n\nheight;Clip ID;note\r\n-0,5;one.json;@home\n"))
	if err != nil {
		t.Fatal(err)
	}
	tables, warnings := write(t, Options{Frames: true, Conditions: conditions})
	for name, want := range map[string]string{
		"clips":     "failure,height,note\none,29.97002997002997,3,ok,ab,,-0.5,'@home\n007,,,failed,,cut short,,\n",
		"intervals": `one,supports,'=컵,"a ""b"", <&>",resting,inferred,0,1,0.000,0.067,0.067,TRUE,FALSE,,FALSE` + "\none,supported,'=컵,,,unknown,2,2,0.067,0.101,0.034,FALSE,TRUE,,\n",
		"events":    "cut_at_end,role_ground\n" + `one,event001,'-ko,,'=컵,,,,1,0.034,1,1,0.034,0.067,0.033,FALSE,FALSE,"a ""b"", <&>"` + "\n",
		"verdicts":  "one,'-ko,TRUE,,\none,drop,FALSE,\"holds(a, x)\",FALSE\n",
		"frames":    `one,2,0.067,'=컵,"a ""b"", <&>",,FALSE,FALSE,FALSE` + "\n",
	} {
		if !strings.Contains(tables[name], want) {
			t.Errorf("%s is\n%s\nwithout\n%s", name, tables[name], want)
		}
	}
	if rows := strings.Count(tables["frames"], "\n"); rows != 1+3*2*2 {
		t.Errorf("frames has %d lines", rows)
	}
	for _, want := range []string{`"=컵" is written with an apostrophe`, `will read the name "007"`, `no row for the clip "007"`} {
		if strings.Count(warnings, want) != 1 {
			t.Errorf("want %s once in\n%s", want, warnings)
		}
	}
}

func TestDialects(t *testing.T) {
	tables, warnings := write(t, Options{Raw: true, Spreadsheet: true})
	if text := tables["events"]; !strings.HasPrefix(text, "\uFEFFclip_id,") || !strings.Contains(text, ",-ko,,=컵,") || strings.Contains(warnings, "apostrophe") {
		t.Errorf("got %s with %s", text, warnings)
	}
}

func TestColumnsAreConvertedWhollyOrNotAtAll(t *testing.T) {
	for _, test := range []struct{ separator, column, want, note string }{
		{";", "1,5|1.250,25|NA|1.250|−2", "1.5|1250.25|NA|1250|-2", ""},
		{";", "1,250|3", "1.250|3", ""},
		{";", "1.250|007", "1.250|007", ""},
		{"\t", "1,250.5|2,000", "1250.5|2000", ""},
		{"\t", "0,5|1\u00a0000", "0.5|1000", "decimal commas"},
		{"\t", "1,250|3", "1,250|3", "a fraction or over a thousand"},
		{";", "1,5|2.5", "1,5|2.5", "both decimal"},
		{";", "1,5|heavy", "1,5|heavy", `"heavy" is not a number`},
		{";", "a,b|1,2,3", "a,b|1,2,3", ""},
		{",", `"1,2"|3`, "1,2|3", "may be a list"},
	} {
		text, cells := "clip_id"+test.separator+"w\n", strings.Split(test.column, "|")
		for i, cell := range cells {
			text += fmt.Sprint(i, test.separator, cell, "\n")
		}
		c, notes, err := ParseConditions([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		for i := range cells {
			cells[i] = c.byClip[fmt.Sprint(i)][0]
		}
		if got, note := strings.Join(cells, "|"), strings.Join(notes, ""); got != test.want || !strings.Contains(note, test.note) || (note == "") != (test.note == "") {
			t.Errorf("%q gives %s, with %q", text, got, note)
		}
	}
}

func TestConditionsAreBounded(t *testing.T) {
	_, _, err := ParseConditions([]byte("clip_id" + strings.Repeat(",a", 10_000) + strings.Repeat("\nx", 10_000)))
	if err == nil || !strings.Contains(err.Error(), "line 500: the table is larger than the limit") {
		t.Errorf("got %v", err)
	}
}

var badConditions = map[string]string{
	"clip,a\nx,1\n":         "no header has a column clip_id",
	"clip_id,fps\n":         `line 1: the table of clips already has a column "fps"`,
	"clip_id,a\nx,1\nx,2\n": `line 3: the clip "x" has a second row`,
	"clip_id,a\nx,1,5\n":    "line 2: this row has 3 cells",
	"clip_id,a\nx,\"1\n":    "line 2:",
}

func TestBadConditionsAreRefused(t *testing.T) {
	for text, want := range badConditions {
		if _, _, err := ParseConditions([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParseConditions(f *testing.F) {
	for text := range badConditions {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		c, _, err := ParseConditions(data)
		for clip, row := range c.byClip {
			if err == nil && len(row) != len(c.names) {
				t.Errorf("%s has %d values for %d columns", clip, len(row), len(c.names))
			}
		}
	})
}
