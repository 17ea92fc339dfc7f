package jsonfile

import (
	"slices"
	"strings"
	"testing"
)

type span struct {
	Start int `json:"start"`
}

type sample struct {
	span
	Name   string             `json:"name"`
	Corner [2]float64         `json:"corner"`
	Parts  map[string]*sample `json:"parts"`
}

var faults = map[string]string{
	"{\n \"nmae\": \"a\"}":            `f.json:2:2: unknown key "nmae"; did you mean "name"?`,
	`{"parts": {"a": {"colour": 1}}}`: `f.json:1:18: unknown key "colour"; the keys here are corner, name, parts, start`,
	`{"name": 1}`:                     `f.json:1:10: "name" must be text, not 1`,
	`{"start": 1.5}`:                  `f.json:1:11: "start" must be a whole number, not 1.5`,
	`{"corner": [1]}`:                 `f.json:1:12: "corner" must be a list of exactly 2 items`,
	`{"corner": [1, null]}`:           `f.json:1:16: an item of "corner" must be a number, not null`,
	`{"corner": [1, NaN]}`:            `f.json:1:16: an item of "corner" must be a finite number`,
	`{"name": "a", "Name": "b"}`:      `f.json:1:15: the key "Name" is given twice`,
	`{"name": "a"`:                    "f.json:1:13: the file ends too soon",
	"null":                            "f.json:1:1: the file must be an object",
}

func TestFaultsAreLocated(t *testing.T) {
	for text, want := range faults {
		if err := Decode("f.json", []byte(text), new(sample)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestOpenFormatsTakeOtherKeys(t *testing.T) {
	var got sample
	if err := DecodeOpen("f.json", []byte("\ufeff"+`{"START": 3, "remark": [], "name": null}`), &got); err != nil || got.Start != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func FuzzDecode(f *testing.F) {
	for text := range faults {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := Decode("f.json", text, new(sample)); err != nil && !strings.HasPrefix(err.Error(), "f.json:") {
			t.Errorf("%v does not name the file", err)
		}
	})
}

func TestWholeNumbersMayHaveAPointOrAnExponent(t *testing.T) {
	var got []int
	if err := Decode("f.json", []byte(`[12.0, 1.2e1, 7, 1E3, -0.0, 120e-1]`), &got); err != nil || !slices.Equal(got, []int{12, 12, 7, 1000, 0, 12}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, text := range []string{"[1e30]", "[NaN]", "[1e-1]", "[9007199254740993.0]"} {
		if err := Decode("f.json", []byte(text), &got); err == nil || !strings.Contains(err.Error(), "must be a whole number") {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestMemoryIsMeasuredBeforeItIsTaken(t *testing.T) {
	var got []struct{ Room [1 << 20]byte }
	err := Decode("f.json", []byte("["+strings.Repeat("{},", 1000)+"{}]"), &got)
	if err == nil || !strings.HasPrefix(err.Error(), "f.json:1:770: the values up to here would take more") || got != nil {
		t.Errorf("decoded %d items: %v", len(got), err)
	}
}
