package movie

import (
	"io"
	"strings"
	"testing"
)

func TestStrayKeysAreReported(t *testing.T) {
	const rest = `"objects": {"a": [0], "b": [1]}, "frames": [[[0, 0, 0, 1], [0, 1, 1, 1]]]}`
	for text, want := range map[string]string{
		`{"friction": 0.4, ` + rest:                                                         `"friction" is not known and is ignored; it belongs in "model"`,
		`{"fricton": 0.4, ` + rest:                                                          `did you mean "friction", in "model"?`,
		`{"colour": 1, ` + rest:                                                             `line 1: the key "colour" is not known and is ignored`,
		`{"model": {"tolerance": 1}, ` + rest:                                               `it belongs in the top level`,
		`{"model": {"fixed": ["a"]}, ` + rest:                                               `it belongs in the top level, or did you mean "grounded"?`,
		`{"model": {"turns": true}, ` + rest:                                                `it belongs in a joint`,
		`{"model": {"joints": [{"between": [0, 1], "friction": 1}]}, ` + rest:               `of a joint is not known and is ignored; it belongs in "model"`,
		`{"declared": [{"relation": "attached", "args": ["a", "b"], "hold": 0}], ` + rest:   `did you mean "holds"?`,
		`[[[{"x": 0, "y": 0, "z": 1}, {"x": 1, "y": 1, "z": 1}]]]`:                          `"z" of a point`,
		`{"source": "", "_mine": 1, "model": {"Note": ""}, "tags": {"a": ["fps"]}, ` + rest: "",
	} {
		_, warnings, err := Read(strings.NewReader(text), "m.json", Overrides{})
		if err != nil || len(warnings) != min(len(want), 1) || want != "" && !strings.Contains(warnings[0].Message, want) {
			t.Errorf("%s\n got %v, %v\nwant %s", text, warnings, err, want)
		}
	}
}

func TestSmallFilesCannotAskForMuchMemory(t *testing.T) {
	nulls := "[[" + strings.Repeat("null,", 99_999) + "null]" + strings.Repeat(",null", 900) + "]"
	if _, _, err := Read(strings.NewReader(nulls), "m.json", Overrides{}); err == nil || !strings.Contains(err.Error(), "null frames stand for more") {
		t.Errorf("null frames: %v", err)
	}
	if testing.Short() {
		return
	}
	long, parts := `"`+strings.Repeat("a", 4_000_000)+`",`, []io.Reader{strings.NewReader(`{"segments": [`)}
	for range 1000 {
		parts = append(parts, strings.NewReader(long))
	}
	if _, _, err := Read(io.MultiReader(parts...), "m.json", Overrides{}); err == nil || !strings.Contains(err.Error(), "256 MiB of names") {
		t.Errorf("long names: %v", err)
	}
}
