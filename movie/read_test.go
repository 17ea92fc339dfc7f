package movie_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/abigail/abigail/movie"
	"golang.org/x/text/encoding/unicode"
)

func read(text string) (*movie.Movie, []movie.Warning, error) {
	return movie.Read(strings.NewReader(text), "m.json", movie.Overrides{})
}

func mustRead(t testing.TB, text string) *movie.Movie {
	t.Helper()
	m, _, err := read(text)
	if err != nil {
		t.Fatalf("%v\nin %.300s", err, text)
	}
	return m
}

func zipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	io.WriteString(w, text)
	w.Close()
	return packed.String()
}

func utf16(order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	wide, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return wide
}

const clean = `{"fps": 30, "y_axis": "up", "frames": [[[0, 0, 1.5, 2], null]]}`

var looseForms = map[string]string{
	"bare frames":        `[[[0, 0, 1.5, 2], null]]`,
	"two points":         `[[[[0, 0], [1.5, 2]], [null, [1, 1]]]]`,
	"keyed":              `[[{"X1": 0, "y2": 2, "y1": 0, "x2": 1.5, "note": [1]}, {"x1": null, "y1": 1, "x2": 2, "y2": 2}]]`,
	"keyed points":       `[[[{"x": 0, "y": 0}, {"y": 2, "x": 1.5}], NaN]]`,
	"quoted numbers":     `{"fps": "30", "frames": [[["0", " 0", "1.5", "2e0"], ["", "NaN", "NA", "nan"]]]}`,
	"Python's NaN":       `[[[-0.0, 0, 15e-1, 2], [NaN, NaN, 3, 4]]]`,
	"letter case":        `{"FRAMES": [[[0, 0, 1.5, 2], null]], "Y-Axis": "UP", "Fps": 30, "tags": ["a list"], "notes": {"a": []}}`,
	"byte order mark":    "\ufeff" + clean,
	"CRLF":               strings.ReplaceAll(clean, " ", "\r\n\t"),
	"UTF-16":             utf16(unicode.LittleEndian, unicode.UseBOM, clean),
	"UTF-16 unmarked":    utf16(unicode.BigEndian, unicode.IgnoreBOM, clean),
	"gzip":               zipped(clean),
	"gzipped UTF-16":     zipped(utf16(unicode.BigEndian, unicode.UseBOM, clean)),
	"very long decimals": `[[[0, 0, 1.5` + strings.Repeat("0", 700) + `, 2], null]]`,
}

func TestLooseFormsGiveTheSameMovie(t *testing.T) {
	want := written(t, mustRead(t, clean))
	for name, text := range looseForms {
		m, warnings, err := movie.Read(iotest.OneByteReader(strings.NewReader(text)), "m.json", movie.Overrides{})
		if err != nil || len(warnings) > 0 || !bytes.Equal(written(t, m), want) {
			t.Errorf("%s: %v, %v, %v", name, m, warnings, err)
		}
	}
}

// with returns a movie of three segments, a, b and c, with further fields.
func with(fields string) string {
	return `{"frames": [[[0,0,1,0], [1,0,1,1], [1,1,0,0]]], "segments": ["a", "b", "c"], ` + fields + `}`
}

var refusals = map[string]string{
	"":                                      "m.json: the file is empty",
	"frame,segment":                         `use "abigail import"`,
	"\x89PNG":                               "not JSON text",
	"{\"frames\": [\n[[0,0,1,1]],\n[[0,0,1": "m.json:3:8: frame 1, segment 0: the file ends too soon",
	"[[[0,0,1,1]],\n [[0,0,1,1], null]]":    "m.json:2:2: frame 1 has 2 segments, but frame 0 has 1",
	"[[[0,\n0,\n1,1], [0,0,1,Infinity]]]":   "m.json:3:7: frame 0, segment 1: a coordinate is infinite",
	`{"é": 1, "frames": [[[0,0,1,1e999]]]}`: "m.json:1:22: frame 0, segment 0: a coordinate is infinite",
	zipped(clean)[:40]:                      "truncated",
	zipped(clean)[:len(zipped(clean))-8] + "12345678": "damaged",

	`[[[0,0,1,1e300]]]`:                  "1e+300 is beyond the limit",
	`[[[0,0,1]]]`:                        "needs 4 numbers, not 3",
	`[[[0,0,1,1,1]]]`:                    "more than 4 numbers",
	`[[[0,0]]]`:                          "needs 4 numbers, not 2",
	`[[0,0,1,1]]`:                        "three levels of brackets",
	`[[[0,0,1,"1,5"]]]`:                  "write a decimal point",
	`[[[0,0,1,1_0]]]`:                    "not a JSON value",
	`[[[0,0,1,true]]]`:                   "true is not a number",
	`[[None]]`:                           "write null",
	`[[[0,0,1,1],]]`:                     "remove the comma",
	`[[{"x1":0,"y1":0,"x2":1,"yy2":1}]]`: `"y2" is missing; is "yy2"`,
	`[]`:                                 "no frames",
	`[[], []]`:                           "no segments",
	`[[[0,0,1,1]]] []`:                   "more text follows",
	`{'frames': []}`:                     "double quotes",
	`{"frmaes": []}`:                     `is "frmaes" a misspelling`,
	`{"format": "abigail-labels/1"}`:     "labels file",
	`{"format": "abigail-analysis/1"}`:   "an analysis",
	`{"frames": 90, "events": []}`:       "an analysis or a labels file",
	`{"format": "abigail-movie/2"}`:      "reads only",
	`{"a":` + strings.Repeat("[", 100):   "limit of 64 levels",
	`{"segments": ["a"], "frames": [[null, null]]}`:      "has 1 ids, but each frame has 2",
	`{"segments": ["a", "a"], "frames": [[null, null]]}`: "both have the id",

	`{"segmnets": ["a"], "objects": {"x": ["a"]}, "frames": [[null]]}`: `did you mean "segments"`,

	with(`"fps": 0`):                                     "above 0",
	with(`"fps": "fast"`):                                "finite number",
	with(`"fps": 1, "FPS": 2`):                           "given twice",
	with(`"y_axis": "left"`):                             `"up" or "down"`,
	with(`"tolerance": -1`):                              "tolerance must be",
	with(`"name": "a\u001b[2J"`):                         "control character",
	with("\"name\": \"caf\xe9\""):                        "not UTF-8",
	with(`"objects": {"ground": [0]}`):                   "reserved",
	with(`"objects": {"x": [0], "y": ["a"]}`):            `in both "x" and "y"`,
	with(`"objects": {"é": [0], "e\u0301": [1]}`):        "given twice",
	with(`"objects": {"x": [3]}`):                        "from 0 to 2",
	with(`"objects": {"x": [0.5]}`):                      "whole numbers",
	with(`"objects": {"x": []}`):                         "no segments",
	with(`"objects": {"cup": [0]}, "tags": {"cpu": []}`): `did you mean "cup"`,
	with(`"model": {"layers": [["ghost"]]}`):             `"ghost", which does not exist`,
	with(`"model": {"layers": ["a", "b"]}`):              "list of lists",
	with(`"model": {"layers": [["a"], [0]]}`):            "two of the model's layers",
	with(`"model": {"friction": -1}`):                    "friction",
	with(`"model": {"joints": [{"between": ["a", 0]}]}`): "to itself",

	with(`"model": {"joints": [{"between": ["a", "b"], "slides": ["c"]}]}`):          "not one of the two",
	with(`"objects": {"x": [0, 1]}, "model": {"joints": [{"between": ["x", "c"]}]}`): `"x" is an object`,
	with(`"declared": [{"relation": "atached", "args": ["x", "y"]}]`):                `did you mean "attached"`,
	with(`"declared": [{"relation": "attached", "args": ["x", "y"], "end": 1}]`):     "a frame from 0 to 0",
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range refusals {
		if _, _, err := read(text); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "m.json:") {
			t.Errorf("%q\n got %v\nwant %s", text, err, want)
		}
	}
}

var full = with(`"name": "cafe\u0301", "y_axis": "down", "ground": 1, "tolerance": 0.01, "objects": {"vee": ["b", 0], "a": [2]}, "tags": {"vee": ["sharp"]},
	"model": {"rigid": ["vee"], "layers": [["vee", "a"]], "joints": [{"between": ["a", "c"], "turns": true, "slides": ["c"]}], "grounded": [2], "friction": 0.5},
	"declared": [{"relation": "same-layer", "args": ["vee", "object-2"], "holds": false}]`)

func TestEveryFieldIsReadAndWritten(t *testing.T) {
	p := func(x, y float64) movie.Point { return movie.Point{X: x, Y: y} }
	want := &movie.Movie{
		Name: "café", FPS: 30, YDown: true, Ground: movie.Ground{Level: -1}, Tolerance: 0.01, SegmentIDs: []string{"a", "b", "c"},
		Objects: []movie.Object{{Name: "vee", Segments: []int{1, 0}, Tags: []string{"sharp"}}, {Name: "a", Segments: []int{2}}},
		Model: &movie.Model{Rigid: [][]int{{1, 0}}, Layers: [][]int{{1, 0, 2}}, Grounded: []int{2}, Friction: 0.5,
			Joints: []movie.Joint{{A: 0, B: 2, Turns: true, SlidesB: true}}},
		Declared: []movie.Declaration{{Assumption: movie.SameLayer, Objects: [2]string{"vee", "object-2"}}},
		Frames:   []movie.Frame{{{A: p(0, 0), B: p(1, 0)}, {A: p(1, 0), B: p(1, -1)}, {A: p(1, -1), B: p(0, 0)}}},
	}
	for _, text := range []string{full, string(written(t, want))} {
		if got := mustRead(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v from %s", got, text)
		}
	}
}

func TestOverrides(t *testing.T) {
	o := movie.Overrides{FPS: 60, YAxis: "down", Ground: &movie.Ground{Level: 5}, Tolerance: 2}
	m, _, err := movie.Read(strings.NewReader(with(`"fps": 0, "y_axis": "up", "ground": null, "tolerance": 1`)), "m.json", o)
	if err != nil || m.FPS != 60 || m.Frames[0][1].B.Y != -1 || m.Ground != (movie.Ground{Level: -5}) || m.Tolerance != 2 {
		t.Errorf("got %+v, %v", m, err)
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		with(`"tolerence": 1`):                                   `did you mean "tolerance"`,
		with(`"frame_rate": 60`):                                 `did you mean "fps"`,
		with(`"model": {"fricton": 1}`):                          `did you mean "friction"`,
		with(`"ground": 0.5`):                                    "reaches y = 0, below its floor at y = 0.5",
		with(`"ground": 1`):                                      "--y-axis down",
		`{"y_axis": "down", "frames": [[[0,1,1,1], [0,0,0,1]]]}`: "estimated at y = 1,",
		`{"y_axis": "down", "ground": 9, "frames": [[[0,0,0,1], [2,0,2,0.5]]]}`: "looks upside down",
		`[null, [[0,0,1,0]]]`:                 "nothing is seen",
		`[[[0,0,1,0], [1,1,1,1], [2,2,2,2]]]`: "frame 0, segment 1 has zero length and is skipped (and 1 more",
	} {
		if _, warnings, err := read(text); err != nil || len(warnings) != 1 || !strings.Contains(warnings[0].String(), want) {
			t.Errorf("%s\n got %v, %v\nwant %s", text, warnings, err, want)
		}
	}
}

func TestThingsMayHangWhereThereIsNoFloor(t *testing.T) {
	if _, warnings, err := read(`{"ground": null, "frames": [[[0,5,0,4], [2,5,2,4.5]]]}`); err != nil || len(warnings) > 0 {
		t.Errorf("got %v, %v", warnings, err)
	}
}

// endless repeats a text for ever, so a reader of it stops only at a limit.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i], e.at = e.text[e.at], (e.at+1)%len(e.text)
	}
	return len(p), nil
}

func TestLimitsStopEndlessInput(t *testing.T) {
	for _, c := range []struct{ start, repeated, want string }{
		{"[[", "[0,0,1,1],", "limit of 250000 segments"},
		{"[", "[],", "limit of 5000000 frames"},
		{"[", " ", "run of blanks"},
		{`{"name": "`, "x", "longer than the limit"},
		{"[[[", "1", "longer than the limit"},
	} {
		_, _, err := movie.Read(io.MultiReader(strings.NewReader(c.start), &endless{text: c.repeated}), "m.json", movie.Overrides{})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s%s...: %v", c.start, c.repeated, err)
		}
	}
}

func TestLargeFrame(t *testing.T) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, ",[%d,0,%[1]d,1]", i)
	}
	frame := "[" + text.String()[1:] + "]"
	if m := mustRead(t, "["+frame+","+frame+"]"); len(m.Frames[1]) != 100_000 || m.Frames[1][99_999].B.X != 99_999 {
		t.Error("the frame is not whole")
	}
}

// FuzzRead checks that whatever is read can be written, and then reads the same.
func FuzzRead(f *testing.F) {
	f.Add(full)
	for _, text := range looseForms {
		f.Add(text)
	}
	for text := range refusals {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, _, err := read(text); err == nil {
			first := written(t, m)
			if second := written(t, mustRead(t, string(first))); !bytes.Equal(first, second) {
				t.Errorf("%s\nbecame\n%s", first, second)
			}
		}
	})
}
