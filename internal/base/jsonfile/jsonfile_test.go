package jsonfile

import (
	"cmp"
	"encoding/json"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/base/jsonscan"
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
	"{\n \"nmae\": \"a\"}":               `f.json:2:2: unknown key "nmae"; did you mean "name"?`,
	`{"parts": {"a": {"colour": 1}}}`:    `f.json:1:18: unknown key "colour"; the keys here are corner, name, parts, start`,
	`{"name": 1}`:                        `f.json:1:10: "name" must be text, not 1`,
	`{"start": 1.5}`:                     `f.json:1:11: "start" must be a whole number, not 1.5`,
	`{"corner": [1]}`:                    `f.json:1:12: "corner" must be a list of exactly 2 items`,
	`{"corner": [1, null]}`:              `f.json:1:16: an item of "corner" must be a number, not null`,
	`{"corner": [1, NaN]}`:               `f.json:1:16: an item of "corner" must be a finite number`,
	`{"name": "a", "Name": "b"}`:         `f.json:1:15: the key "Name" is given twice`,
	`{"name": "a"`:                       "f.json:1:13: the file ends too soon",
	`{"name": "a",}`:                     "f.json:1:14: a comma stands before the closing",
	`{"name": 'a'}`:                      "f.json:1:10: found '\\'' where a value should be; JSON takes only straight double quotes",
	`{"name": "é"} {}`:                   "f.json:1:15: more text follows",
	`{"corner": [1, .5]}`:                "f.json:1:16: invalid character '.'",
	"{\"gr\xf6\": 1}":                    "f.json:1:2: this text is not UTF-8",
	`{"parts": {"é": null, "é": null}}`:  `f.json:1:23: the key "é" is given twice`,
	strings.Repeat(`{"parts":{"a":`, 40): "f.json:1:449: nesting is deeper than the limit of 64 levels",
	" ":                                  "f.json: the file is empty",
	"null":                               "f.json:1:1: the file must be an object",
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

func TestRemarksMayRepeatAndEachUnknownKeyIsWarnedOf(t *testing.T) {
	var got sample
	warnings, err := DecodeWarning("f.json", []byte(`{"//": 1, "//": {"a": 1, "a": 2}, "nmae": 1, "name": "\udce9",`+"\n"+`"strat": 1}`), &got, nil)
	want := []string{
		`line 1: the key "nmae" is not known and is ignored; did you mean "name"?`,
		`line 2: the key "strat" is not known and is ignored; did you mean "start"?`,
	}
	if err != nil || got.Name != "\ufffd" || !slices.Equal(warnings, want) {
		t.Errorf("got %+v, %q, %v", got, warnings, err)
	}
}

// FuzzDecode checks that what is read is what encoding/json reads, whether it comes from the text or from its parsed values.
func FuzzDecode(f *testing.F) {
	for text := range faults {
		f.Add([]byte(text))
	}
	f.Add([]byte(`{"START": 3, "name": null, "corner": [1, 2e0], "parts": {"a": null, "b": {"parts": {}}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var got, fromTree, want sample
		if err := Decode("f.json", text, &got); err != nil {
			if !strings.HasPrefix(err.Error(), "f.json:") {
				t.Errorf("%v does not name the file", err)
			}
			return
		}
		var tree jsonscan.Value
		if err := Decode("f.json", text, &tree); err != nil {
			t.Fatal(err)
		}
		if err := DecodeValue("f.json", tree, &fromTree); err != nil || !reflect.DeepEqual(got, fromTree) {
			t.Errorf("the text gives %+v, and its values %+v, %v", got, fromTree, err)
		}
		if json.Unmarshal(text, &want) == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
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

func TestATypeThatDecodesItselfIsGivenItsText(t *testing.T) {
	var got []json.RawMessage
	if err := Decode("f.json", []byte(`[ {"a": [1]} , null]`), &got); err != nil || string(got[0]) != `{"a": [1]}` || string(got[1]) != "null" {
		t.Errorf("got %s, %v", got, err)
	}
	for text, want := range map[string]string{"[NaN]": "1:2: NaN is not", "[1 2]": "1:4: found '2'", "[[-Infinity]]": "1:3: -Infinity is not"} {
		if err := Decode("f.json", []byte(text), &got); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestALongListIsStoredInOrderAndCopiedOnce(t *testing.T) {
	want := make([]int, 50*chunkItems+1)
	for i := range want {
		want[i] = i
	}
	text, _ := json.Marshal(want)
	var before, after runtime.MemStats
	var got []int
	var large []struct{ Room [1000]byte }
	err := Decode("f.json", text, &got)
	runtime.ReadMemStats(&before)
	err = cmp.Or(err, Decode("f.json", []byte("["+strings.Repeat("{},", 10*chunkItems)+"{}]"), &large))
	runtime.ReadMemStats(&after)
	if taken := (after.TotalAlloc - before.TotalAlloc) / uint64(len(large)); err != nil || !slices.Equal(got, want) || taken > 3000 {
		t.Errorf("decoded %d of %d items, and took %d bytes for each of 1,000: %v", len(got), len(want), taken, err)
	}
}

func TestMemoryIsMeasuredBeforeItIsTaken(t *testing.T) {
	var got []struct{ Room [1 << 20]byte }
	err := Decode("f.json", []byte("["+strings.Repeat("{},", 1000)+"{}]"), &got)
	if err == nil || !strings.HasPrefix(err.Error(), "f.json:1:770: the values up to here would take more") || got != nil {
		t.Errorf("decoded %d items: %v", len(got), err)
	}
}
