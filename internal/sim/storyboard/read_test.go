package storyboard

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
)

const scenery = `"things": [{"name": "box", "kind": "box"}], "agents": [{"name": "ann", "kind": "person"}]`

func withStep(step string) string {
	return `{` + scenery + `, "steps": [{"do": "rest"}, ` + step + `]}`
}
func withThing(thing string) string {
	return `{"things": [{"name": "t", "kind": "table"}, ` + thing + `]}`
}

func TestFaultsAreNamedAndLocated(t *testing.T) {
	for _, c := range [][2]string{
		{`{"format": "abigail-storyboard/2"}`, `"format" is "abigail-storyboard/2"`},
		{`{}`, `nothing to draw`},
		{"{\n\"thngs\": []}", `b.json:2:`},
		{`{"fps": 0, ` + scenery + `}`, `"fps" must be from 1 to 240`},
		{withThing(`{"name": "b", "kind": "balll"}`), `thing 2 ("b"): "kind" cannot be "balll"; did you mean "ball"?`},
		{withThing(`{"name": "t", "kind": "box"}`), `that name is taken`},
		{withThing(`{"name": "ground", "kind": "box"}`), `the floor's name`},
		{withThing(`{"name": "b", "kind": "ball", "height": 1}`), `a ball takes no "height"; it takes width, sides`},
		{withThing(`{"name": "b", "kind": "box", "width": 0}`), `"width" must be from 0.01 to 100`},
		{withThing(`{"name": "b", "kind": "box", "on": "b"}`), `listed earlier`},
		{withThing(`{"name": "b", "kind": "shelf"}`), `a shelf needs "y"`},
		{withThing(`{"name": "b", "kind": "polygon", "points": [[0, 0], [1, 0], [1, 1], [0, 0]]}`), `points 4 and 1 are in one place`},
		{`{"agents": [{"name": "a", "kind": "person", "facing": "down"}]}`, `agent 1 ("a"): "facing" cannot be "down"`},
		{withThing(`{"name": "b", "kind": "peg"}`), `use a "hook"`},
		{withThing(`{"name": "w", "kind": "wall"}`), `a wall needs "x"`},
		{withThing(`{"name": "w", "kind": "wall", "x": 1, "angle": 5}`), `a wall takes no "angle"; it takes x, width, height`},
		{withThing(`{"name": "h", "kind": "hook", "on": "t"}`), `a hook must be "on" a wall or a ceiling`},
		{withThing(`{"name": "b", "kind": "ball", "in": "t"}`), `"in" must name a container, and "t" is none`},
		{withThing(`{"name": "b", "kind": "pole", "against": "t", "x": 1}`), `"against" decides where`},
		{withStep(`{"do": "pick up"}`), `use "lift"`},
		{withStep(`{"do": "hang", "on": "box"}`), `"box" is no hook and has none`},
		{withStep(`{"do": "stick", "on": "box"}`), `nothing can be stuck on "box"`},
		{withStep(`{"do": "place", "in": "box"}`), `use "put-in"`},
		{withStep(`{"do": "lean", "thing": "box", "against": "box"}`), `"box" is named twice`},
		{withStep(`{"do": "lift", "hands": 3}`), `"hands" must be from 1 to 2`},
		// The line is that of the step or the thing, also where it is written in a condition.
		{withStep("\n\n" + `{"do": "together", "tracks": [[` + "\n" + `{"do": "turn"}]]}`), `b.json:4: step 2 (together), track 1`},
		{`{"steps": "$s", ` + scenery + `, "conditions": [{"s": []},` + "\n" + `{"s": [` + "\n" + `{"do": "turn"}]}]}`, `b.json:3: condition "2": step 1 (turn)`},
		{`{"steps": "$s", ` + scenery + `, "conditions": [` + "\n" + `{"s": [{"doo": "turn"}]}]}`, `b.json:2:9: unknown key "doo"`},
		{`{"steps": "$s", "fsp": 1, "conditions": [{"s": [` + "\n\n" + `]}]}`, `b.json:1:17: unknown key "fsp"`},
		{withStep(`{"do": "grsap"}`), `step 2 (grsap): "do" cannot be "grsap"; did you mean "grasp"?`},
		{withStep(`{"do": "grasp"}`), `step 2 (grasp): it needs "thing"`},
		{withStep(`{"do": "grasp", "thing": "bax"}`), `did you mean "box"?`},
		{withStep(`{"do": "walk", "x": 1, "dx": 2}`), `give "x" or "dx", not both`},
		{withStep(`{"do": "release", "dy": 1}`), `release takes no "dy"`},
		{withStep(`{"do": "wait", "until": "impact"}`), `"thing" is missing`},
		{withStep(`{"do": "pose", "keys": [{"time": 1}, {"time": 1}]}`), `key 2: "time" must be later than 1`},
		{withStep(`{"do": "pose", "thing": "box", "keys": [{"time": 1, "lean": 3}]}`), `takes no "lean"`},
		{withStep(`{"do": "rest", "label": {"verb": "v", "roles": {"agent": "bo"}}}`), `label: "agent" cannot be "bo"`},
		{withStep(`{"do": "together", "tracks": [[], [{"do": "turn"}]]}`), `step 2 (together), track 2, step 1 (turn): it needs "angle"`},
		{withStep("\n" + `{"do": "walk", "x": "$far"}`), `b.json:2: "$far" needs a column "far"`},
		{`{"fps": "$f", "conditions": [{"f": 30}, {"name": "odd", "f": "x"}], ` + scenery + `}`, `(in condition "odd")`},
		{`{"conditions": [{"name": "a"}, {"name": "A"}]}`, `conditions 1 and 2 are both called`},
		{`{"conditions": [{"name": "../a"}]}`, `goes into a file's name`},
		{`{"conditions": []}`, `needs 1 to 1000 rows`},
	} {
		if _, err := Read("b.json", []byte(c[0]), nil); err == nil || !strings.Contains(err.Error(), c[1]) || !strings.HasPrefix(err.Error(), "b.json") {
			t.Errorf("%s\n got %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestConditionsFillInAnyValue(t *testing.T) {
	variants, err := Read("b.json", []byte(`{"note": "costs \"$5\"", "fps": "$fps", "steps": "$plot", `+scenery+`, "conditions": [
		{"name": "idle", "fps": 10, "plot": []}, {"fps": null, "Plot": [{"do": "jump"}]}]}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	idle, other := variants[0], variants[1]
	if idle.Condition != "idle" || *idle.FPS != 10 || len(idle.Steps) != 0 || !slices.Equal(idle.Tags, []string{"fps=10"}) || idle.Note != `costs "$5"` {
		t.Errorf("the first is %+v", idle.Storyboard)
	}
	if other.Condition != "2" || other.FPS != nil || other.Steps[0].Do != Jump || len(other.Tags) != 0 {
		t.Errorf("the second is %+v", other.Storyboard)
	}
}

func TestCellsOfASpreadsheetStandWhereTheirPlaceholdersDo(t *testing.T) {
	board := []byte(withStep("\n" + `{"do": "walk", "$way": 1},` + "\n" + `"$last"`))
	for row, want := range map[string]string{
		"dx\t" + `{"doo": "jump"}`: `b.json:3:1: unknown key "doo"`,
		"dx\t" + `{"do": "turn"}`:  `b.json:3: condition "1": step 3 (turn)`,
		"7\t" + `{"do": "jump"}`:   `b.json:2:16: "$way" stands for a key, so it must be text, not 7`,
	} {
		table, err := ReadTable("t.csv", []byte("way\tlast\n"+row))
		if err == nil {
			_, err = Read("b.json", board, table)
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", row, err, want)
		}
	}
}

func TestAnEscapedDollarSignBeginsNoPlaceholder(t *testing.T) {
	text := "\uFEFF" + `{"tags": ["\u0024cash", "é\"", "\u0024a", "$a", "$h\u00f6",` + "\r\n" + `"\u0024a"], ` + scenery + `, "conditions": [{"a": "x", "hö": "y"}]}`
	variants, err := Read("b.json", []byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := variants[0].Tags, []string{"$cash", `é"`, "$a", "x", "y", "$a", "a=x", "hö=y"}; !slices.Equal(got, want) {
		t.Errorf("the tags are %q, want %q", got, want)
	}
}

func TestTablesAsSpreadsheetsSaveThem(t *testing.T) {
	for _, text := range []string{
		"name,kind,height,keep\n01,cup,0.5,true\n",
		"\ufeffName;kind;height;keep\r\n\r\n01; cup ;0,5;TRUE\r\n;;;\r\n",
		"name\tkind\theight\tkeep\t\r01\t\"cup\"\t.5\tTrue\t\r",
		"Heights, second series\n\nname,kind,height,keep\n01,cup,+0.50,true",
		"sep=;\nname;kind;height;keep\n01;cup;0.5;true",
	} {
		table, err := ReadTable("t.csv", []byte(text))
		if err != nil || len(table) != 1 {
			t.Errorf("%q gives %v, %v", text, table, err)
			continue
		}
		row := table[0]
		if got := []string{row.text("name"), row["kind"].Describe(), row["height"].Describe(), row["keep"].Describe()}; !slices.Equal(got, []string{"01", `"cup"`, "0.5", "true"}) {
			t.Errorf("%q gives %q", text, got)
		}
	}
	if table, err := ReadTable("t.csv", []byte("a;b\n1.250;1.250\n0,5;0.5\n")); err != nil || table[0]["a"].Describe() != "1250" || table[0]["b"].Describe() != "1.25" {
		t.Errorf("thousands give %v, %v", table, err)
	}
	for text, want := range map[string]string{"a\tb\n1,250\t2\n": "fraction or over a thousand", "a,b\n1,2,3\n4,5\n": "t.csv:2: cell 3", "a,a\n1,2\n": "twice", "a,b\n": "needs 1 to", "a\n\"1\n": "t.csv"} {
		if _, err := ReadTable("t.csv", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	names, _ := fs.Glob(Examples(), "*.json")
	for _, name := range names {
		data, _ := fs.ReadFile(Examples(), name)
		f.Add(data, []byte("name,kind,height\na,cup,0.5\n"))
	}
	f.Fuzz(func(t *testing.T, data, sheet []byte) {
		table, _ := ReadTable("t.csv", sheet)
		variants, err := Read("b.json", data, table)
		if err != nil && !strings.HasPrefix(err.Error(), "b.json") || err == nil && len(variants) == 0 {
			t.Errorf("%d variants, and the error %v", len(variants), err)
		}
	})
}

func TestPlaceholdersCannotMultiplyACellWithoutBound(t *testing.T) {
	text := `{"tags": ["$a", "$a", "$a", "$a"], "conditions": [{"a": "` + strings.Repeat("a", maxBytes/2) + `"}]}`
	if _, err := Read("b.json", []byte(text), nil); err == nil || !strings.Contains(err.Error(), "with its conditions put in") {
		t.Errorf("got %.200v", err)
	}
}

func TestConditionsCannotMultiplyAStoryboardWithoutBound(t *testing.T) {
	text := `{"tags": ["` + strings.Repeat("a", maxBytes/2) + `"], ` + scenery + `, "steps": [{"do": "wait", "until": "rest"}]}`
	if _, err := Read("b.json", []byte(text), make([]Condition, maxConditions)); err == nil || !strings.Contains(err.Error(), "all conditions together") {
		t.Errorf("got %.200v", err)
	}
}
