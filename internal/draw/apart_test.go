package draw

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func cutAt(most int) func(string) string {
	return func(text string) string {
		if letters := []rune(text); len(letters) > most {
			return string(letters[:most-1]) + "…"
		}
		return text
	}
}

func TestShortenedTextsKeepWhereTheyDiffer(t *testing.T) {
	got := ShortenApart([]string{"put-down(agent-1, object-2, table)", "put-down(agent-1, object-2, shelf)", "a long row that stands alone"}, cutAt(16))
	if want := []string{"put-d…table)", "put-d…shelf)", "a long row that…"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextsThatDifferStillDoWhenShortened(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfDistinct(rapid.StringMatching(`(aaaaaaa|가 |b){0,6}`), rapid.ID).Draw(t, "texts")
		short := ShortenApart(texts, cutAt(rapid.IntRange(2, 20).Draw(t, "most")))
		if len(slices.Compact(slices.Sorted(slices.Values(short)))) != len(texts) {
			t.Fatalf("%q became %q", texts, short)
		}
	})
}
