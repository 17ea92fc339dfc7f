package fields

import (
	"strings"
	"testing"
)

type shelf struct {
	Header
	Books []string `json:"books"`
	Lent  string   `json:"lent"`
}

func check(text string) error {
	var file shelf
	c, err := Decode("s.json", []byte(text), "shelf/1", &file)
	if err != nil {
		return err
	}
	books := Names{Kind: "book"}
	c.Count(Path{"books"}, len(file.Books), 1, 3)
	for i, book := range file.Books {
		c.Declare(Path{"books"}.Item(i), &books, book)
	}
	c.Find(Path{"lent"}, &books, file.Lent)
	return c.Err()
}

func TestFaultsAreLocated(t *testing.T) {
	for text, want := range map[string]string{
		`{"format": "movie/1", "frames": []}`:       `the format is "movie/1", where "shelf/1" is needed`,
		`{}`:                                        `s.json:1:1: "books" needs at least 1 item`,
		`{"books": ["a", "b", "c", "d"]}`:           `"books" has 4 items; the limit is 3`,
		"{\"books\": [\"Emma\",\n  \"Emma\"]}":      `s.json:2:3: the book "Emma" is declared twice`,
		`{"books": [" "]}`:                          `s.json:1:12: each book needs a name`,
		`{"books": ["a\nb"]}`:                       `a name is one line`,
		`{"books": ["Emma"], "lent": "Ema"}`:        `unknown book "Ema"; did you mean "Emma"?`,
		`{"books": ["Emma"], "lent": "Persuasion"}`: `unknown book "Persuasion"; choose from Emma`,
		`{"books": ["Emma"]}`:                       `no book is named here`,
		"\x1f\x8b\x08":                              `the file is gzipped`,
		strings.Repeat(" ", MaxBytes+1):             `larger than 4 MiB`,
	} {
		if err := check(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50s: got %v, want %s", text, err, want)
		}
	}
	if err := check("\ufeff" + `{"format": "shelf/1", "books": ["Zo\u00eb"], "lent": "Zoe\u0308"}`); err != nil {
		t.Error(err)
	}
}

func TestAnItemThatIsNotThereIsLocatedAtItsList(t *testing.T) {
	c, err := Decode("s.json", []byte(`{"books": ["Emma"]}`), "shelf/1", new(shelf))
	if err != nil {
		t.Fatal(err)
	}
	for _, index := range []int{-1, 1} {
		if got, want := c.Errorf(Path{"books"}.Item(index), "lost").Error(), "s.json:1:11: lost"; got != want {
			t.Errorf("item %d: got %s, want %s", index, got, want)
		}
	}
}
