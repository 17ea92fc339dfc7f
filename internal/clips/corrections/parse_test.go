package corrections_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/clips/corrections"
	"golang.org/x/text/encoding/unicode"
)

// everyKey is in the form that Encode writes.
const everyKey = `{
  "format": "abigail-corrections/1",
  "comment": {"by": ["coder <2>", 1.50, null]},
  "fps": 25,
  "y_axis": "down",
  "ground": "auto",
  "tolerance": 0.5,
  "friction": 0,
  "objects": {
    "tasse à thé": ["object-2", 7],
    "old": null
  },
  "tags": {"old": [], "tasse à thé": ["container"]},
  "agents": [],
  "fixed": ["wall"],
  "mass": {"beam": null, "wall": 4},
  "declared": [
    {"relation": "supports", "args": ["wall", "beam"], "kind": "hanging", "start": 3, "why": "a nail"},
    {"relation": "attached", "args": ["ground", "beam"], "holds": false, "end": 9}
  ]
}
`

func parse(t testing.TB, text string) *corrections.File {
	t.Helper()
	f, warnings, err := corrections.Parse("clips/c.corrections.json", []byte(text))
	if err != nil || len(warnings) > 0 {
		t.Fatalf("%s: %v, %v", text, err, warnings)
	}
	return f
}

func TestEncodingKeepsAllThatWasParsed(t *testing.T) {
	windows := strings.ReplaceAll(everyKey, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{everyKey, "\ufeff" + windows, wide} {
		if got := string(parse(t, text).Encode()); got != everyKey {
			t.Errorf("%q gives\n%s", text[:8], got)
		}
	}
}

func TestOtherSpellings(t *testing.T) {
	for loose, standard := range map[string]string{
		`{"Y-Axis": "Down", "FPS": "2.5e1", "ground": "none"}`:      `{"y_axis": "down", "fps": 25, "ground": null}`,
		`{"settings": {"friction": 0.5}, "agents": null}`:           `{"friction": 0.5}`,
		`{"fixed": "wall", "objects": {"a": "b", "c": 3.0}}`:        `{"fixed": ["wall"], "objects": {"a": ["b"], "c": [3]}}`,
		`{"objects": [], "mass": [], "tags": {"e\u0301": "round"}}`: `{"tags": {"é": ["round"]}}`,
	} {
		if got, want := parse(t, loose).Encode(), parse(t, standard).Encode(); !bytes.Equal(got, want) {
			t.Errorf("%s gives\n%s", loose, got)
		}
	}
}

func TestStrayKeysGetAWarning(t *testing.T) {
	for text, want := range map[string]string{
		`{"agent": ["a"]}`:    `line 1: the key "agent" is not known and is ignored; did you mean "agents"?`,
		`{"kind": "hanging"}`: "it belongs in a declaration",
		`{"model": {}}`:       "it belongs in the movie's own file",
		`{"declared": [{"relation": "attached", "args": ["a", "b"], "fixed": ["a"]}]}`: "it belongs in the top level",
		`{"declared": [{"relation": "attached", "args": ["a", "b"], "kind": "glue"}]}`: `only "supports" has one`,
	} {
		_, warnings, err := corrections.Parse("c", []byte(text))
		if err != nil || len(warnings) != 1 || !strings.Contains(warnings[0].Message, want) {
			t.Errorf("%s: got %v, %v; want a warning with %s", text, warnings, err, want)
		}
	}
}

var badFiles = map[string]string{
	``:                                    "empty",
	`[]`:                                  "c:1:1: corrections must be an object",
	`{"fixed": ["a"]`:                     "c:1:16: ",
	`{"format": "abigail-corrections/2"}`: `c:1:12: "format" is "abigail-corrections/2"`,
	`{"fps": 0}`:                          `c:1:9: "fps" must be above 0`,
	`{"fps": 1e9}`:                        "c:1:9: fps must be above 0, within the limits",
	`{"fps": 1, "settings": {"fps": 2}}`:  `the key "fps" is given twice`,
	`{"y_axis": 1}`:                       `c:1:12: "y_axis" must be "up" or "down"`,
	`{"ground": "low"}`:                   `c:1:12: "ground" must be a finite number`,
	`{"friction": -1}`:                    `c:1:14: "friction" must be from 0`,
	`{"agents": 2}`:                       `c:1:12: "agents" must be a list`,
	`{"fixed": ["a\n"]}`:                  "c:1:12: an object's name has a control character",
	`{"objects": ["a"]}`:                  `c:1:13: "objects" must be an object`,
	`{"objects": {"a": []}}`:              `c:1:19: the object "a" has no segments`,
	`{"objects": {"a": [-1]}}`:            `c:1:20: the object "a" must list segments`,
	`{"objects": {"a": [1], "a": [2]}}`:   `c:1:24: "objects" has "a" twice`,
	`{"mass": {"a": 0}}`:                  `c:1:16: the mass of "a" must be from`,
	`{"declared": [{"relation": "support", "args": ["a", "b"]}]}`:                        `did you mean "supports"?`,
	`{"declared": [{"relation": "supports", "args": ["a", "ground"]}]}`:                  "c:1:48: nothing supports the ground",
	`{"declared": [{"relation": "supports", "args": ["a", "b"], "kind": "hanged"}]}`:     `c:1:68: the "kind" of a support must be`,
	`{"declared": [{"relation": "supports", "args": ["a", "b"], "start": 2, "end": 1}]}`: `"end" must be a frame from 2`,
}

func TestBadValuesAreLocated(t *testing.T) {
	for text, want := range badFiles {
		if _, _, err := corrections.Parse("c", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

// FuzzParse holds that any bytes give an error that names the file, or a file that encodes to JSON which reads back as itself.
func FuzzParse(f *testing.F) {
	f.Add([]byte(everyKey))
	for text := range badFiles {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, _, err := corrections.Parse("c", data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c:") {
				t.Fatalf("%v does not name the file", err)
			}
			return
		}
		encoded := file.Encode()
		again, _, err := corrections.Parse("c", encoded)
		if err != nil || !json.Valid(encoded) || !bytes.Equal(again.Encode(), encoded) {
			t.Fatalf("%s does not read back: %v", encoded, err)
		}
	})
}
