// Package naming holds the answers of a naming task: which word each speaker used for each clip.
// It reads them, maps them, and sets definitions against them. It perceives nothing.
package naming

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/abigail/abigail/internal/base/suggest"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Word is a word of one language. The language is "" if the table names none.
type Word struct {
	Language string `json:"language,omitempty"`
	Text     string `json:"word"`
}

func (w Word) String() string {
	if w.Language == "" {
		return w.Text
	}
	return w.Text + " (" + w.Language + ")"
}

// Key returns the form in which words are compared with each other and with verbs: "Put down." is put-down.
func Key(word string) string {
	parts := strings.FieldsFunc(strings.TrimRight(fold(word), sentenceEnds), func(r rune) bool { return unicode.IsSpace(r) || r == '-' || r == '_' })
	return strings.Join(parts, "-")
}

func fold(name string) string { return strings.ToLower(width.Fold.String(norm.NFC.String(name))) }

// Response is what one speaker said of one clip: one word or several, each once.
type Response struct {
	Clip, Language, Speaker string
	Words                   []string
}

// Table is the responses, in the order of language, clip and speaker. Each word has one spelling in its language.
type Table struct{ Responses []Response }

func distinct(responses []Response, of func(Response) string) []string {
	names := make([]string, len(responses))
	for i, r := range responses {
		names[i] = of(r)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Clips lists the clips that somebody named, in order.
func (t Table) Clips() []string {
	return distinct(t.Responses, func(r Response) string { return r.Clip })
}

// Languages lists the languages in order.
func (t Table) Languages() []string {
	return distinct(t.Responses, func(r Response) string { return r.Language })
}

// Speakers counts the speakers. Those of two languages are two, even under one name.
func (t Table) Speakers() int {
	return len(distinct(t.Responses, func(r Response) string { return r.Language + "\n" + r.Speaker }))
}

// Words lists the words in the order of language and spelling.
func (t Table) Words() (words []Word) {
	for _, r := range t.Responses {
		for _, text := range r.Words {
			words = append(words, Word{r.Language, text})
		}
	}
	slices.SortFunc(words, func(a, b Word) int { return cmp.Or(cmp.Compare(a.Language, b.Language), cmp.Compare(a.Text, b.Text)) })
	return slices.Compact(words)
}

func (t Table) where(keep func(Response) bool) Table {
	return Table{slices.DeleteFunc(slices.Clone(t.Responses), func(r Response) bool { return !keep(r) })}
}

// In returns the responses in the named languages, or all for no names.
func (t Table) In(languages ...string) (Table, error) {
	known := t.Languages()
	for _, language := range languages {
		switch {
		case slices.ContainsFunc(known, func(k string) bool { return fold(k) == fold(language) }):
		case slices.Equal(known, []string{""}):
			return t, fmt.Errorf("the table has no column language, and so no answers in %q", language)
		default:
			return t, fmt.Errorf("the table has no answers in %q, only in %s%s", language, Some(known), suggest.Hint(language, known))
		}
	}
	return t.where(func(r Response) bool {
		return len(languages) == 0 || slices.ContainsFunc(languages, func(l string) bool { return fold(l) == fold(r.Language) })
	}), nil
}

// Spelt returns the words, of any language, that are spelt as the texts are. Each text must have one.
func (t Table) Spelt(texts ...string) (found []Word, err error) {
	words := t.Words()
	for _, text := range texts {
		var known []string
		before := len(found)
		for _, w := range words {
			known = append(known, w.Text)
			if Key(w.Text) == Key(text) {
				found = append(found, w)
			}
		}
		if len(found) == before {
			return nil, fmt.Errorf("no speaker used %q, only %s%s", text, Some(known), suggest.Hint(text, known))
		}
	}
	return found, nil
}

// Word finds a word as the table spells it. One that several languages have is an error.
func (t Table) Word(text string) (Word, error) {
	found, err := t.Spelt(text)
	if err != nil {
		return Word{}, err
	}
	var languages []string
	for _, w := range found {
		languages = append(languages, w.Language)
	}
	if len(found) > 1 {
		return Word{}, fmt.Errorf("%q is a word of several languages, %s; choose one with --language", text, Some(languages))
	}
	return found[0], nil
}

// Usage is how many speakers named a clip, and how many of them used some word.
type Usage struct {
	Used  int `json:"used"`
	Asked int `json:"speakers"`
}

// Share is NaN if nobody named the clip.
func (u Usage) Share() float64 { return float64(u.Used) / float64(u.Asked) }

// Usage counts the word's uses by clip, for every clip that speakers of its language named.
func (t Table) Usage(w Word) map[string]Usage {
	usage := map[string]Usage{}
	for _, r := range t.Responses {
		if r.Language != w.Language {
			continue
		}
		u := usage[r.Clip]
		u.Asked++
		if slices.Contains(r.Words, w.Text) {
			u.Used++
		}
		usage[r.Clip] = u
	}
	return usage
}

// Some lists the first few names, and counts the rest.
func Some(names []string) string {
	const mostListed = 10
	return suggest.Some("%.60q", names, mostListed)
}
