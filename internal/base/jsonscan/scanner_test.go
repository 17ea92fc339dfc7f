package jsonscan

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestQuadIsExact(t *testing.T) {
	number := rapid.StringMatching(`-?[0-9]{1,10}(\.[0-9]{1,14})?([eE][-+]?[0-9]{1,2})?`)
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(number, 4, 4).Draw(t, "numbers")
		s := New(strings.NewReader("[" + strings.Join(texts, ",\n ") + "]"))
		defer s.Release()
		var got [4]float64
		if !s.Quad(&got) || s.Position().Line != 4 || s.End() != nil {
			t.Fatalf("stopped at %v", s.Position())
		}
		for i, text := range texts {
			if want, _ := strconv.ParseFloat(text, 64); math.Float64bits(got[i]) != math.Float64bits(want) {
				t.Fatalf("%s gave %v", text, got[i])
			}
		}
	})
}

func TestQuadTakesNullAndLeavesAllElse(t *testing.T) {
	for text, takes := range map[string]bool{"null, 1": true, "null]": true, "nullity]": false, "null": false, "[1, 2, 3]": false, "[1,\n2,3,1e999]": false, "[1,2,3,4": false} {
		s := New(strings.NewReader(text))
		var got [4]float64
		took, want := s.Quad(&got), Position{1, 1}
		if takes {
			want.Column += len("null")
		}
		if took != takes || s.Position() != want || takes && !(math.IsNaN(got[0]) && math.IsNaN(got[3])) {
			t.Errorf("%q gave %v and %v, and stopped at %v", text, got, took, s.Position())
		}
		s.Release()
	}
}

func TestParseNumber(t *testing.T) {
	for _, text := range []string{"", " ", "NaN", "-nan", "NA", "#N/A"} {
		if n, ok := ParseNumber(text); !ok || !math.IsNaN(n) {
			t.Errorf("%q gave %v, %v, want NaN", text, n, ok)
		}
	}
	for _, text := range []string{"1_0", "0x10", "1,5", "one", "-"} {
		if n, ok := ParseNumber(text); ok {
			t.Errorf("%q gave %v", text, n)
		}
	}
}

// FuzzValue checks that standard JSON is always taken, and that strings mean what they do to the standard library.
func FuzzValue(f *testing.F) {
	for _, seed := range []string{`{"a": [1, -2.5e3, true, null], "b": {}}`, `"\u00e9\n\\"`, `[NaN]`, `[1,`, "12"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s := New(strings.NewReader(text))
		defer s.Release()
		v, err := s.Value()
		if err == nil {
			err = s.End()
		}
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) || err != nil && strings.Contains(err.Error(), "limit") {
			return
		}
		var want string
		if err != nil || v.Kind == String && (json.Unmarshal([]byte(text), &want) != nil || v.Text != want) {
			t.Errorf("%q gave %q, %v", text, v.Text, err)
		}
	})
}
