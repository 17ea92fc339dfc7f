package termtext

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

// written passes text through a Writer, so many bytes at a time.
func written(text string, step int) string {
	var out strings.Builder
	w := NewWriter(&out)
	for ; text != ""; text = text[min(step, len(text)):] {
		w.Write([]byte(text[:min(step, len(text))]))
	}
	w.Flush()
	return out.String()
}

func TestControlsAreSpelledOut(t *testing.T) {
	for text, want := range map[string]string{
		"li\x1b[31mft\a":    `li\u001b[31mft\u0007`,
		"a\x7f\u009b\u202e": `a\u007f\u009b\u202e`,
		"a\x9b\xe2\x80":     `a\x9b\xe2\x80`,
		"a\rb\r\n\tc\r":     "a\\u000db\n\tc\\u000d",
		"Šárka 猫 👩\u200d🔬":  "Šárka 猫 👩\u200d🔬",
	} {
		for _, step := range []int{1, 2, len(text)} {
			if got := written(text, step); got != want {
				t.Errorf("%q in steps of %d gives %q, want %q", text, step, got, want)
			}
		}
	}
	if got := Line("a\tb\n"); got != `a\u0009b\u000a` {
		t.Errorf("Line gives %q", got)
	}
}

func FuzzJSONKeepsItsValue(f *testing.F) {
	f.Add("\\\u009b\x1b\u2066\x7f")
	f.Fuzz(func(t *testing.T, text string) {
		if once := written(text, 1); written(once, 3) != once || !utf8.ValidString(once) {
			t.Errorf("%q is not wholly escaped", once)
		}
		encoded, _ := json.Marshal(text)
		var back string
		if err := json.Unmarshal([]byte(written(string(encoded), 1)), &back); err != nil || utf8.ValidString(text) && back != text {
			t.Errorf("%q came back as %q: %v", text, back, err)
		}
	})
}
