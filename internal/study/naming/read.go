package naming

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/abigail/abigail/internal/base/bounded"
	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/base/textenc"
	"github.com/abigail/abigail/internal/clips"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

const (
	// maxFileBytes and maxCells allow a million answers in a long table with a few columns to spare.
	maxFileBytes = 256 << 20
	maxCells     = 10_000_000
	// wordSeparators part the words of a speaker who gave several.
	wordSeparators = ",;/|"
	// sentenceEnds are no part of the word before them.
	sentenceEnds = ".!?。"
)

// missing lists what R and spreadsheets write for no answer. In small letters, "na" is a word.
var missing = []string{"", "NA", "N/A", "n/a", "#N/A", "NULL", "NaN"}

// ReadFile reads a table, and returns notes on what it assumed. Errors and notes begin with the path.
func ReadFile(path string) (Table, []string, error) {
	data, err := bounded.ReadFile(path, maxFileBytes)
	if err != nil {
		return Table{}, nil, err
	}
	t, notes, err := Parse(data)
	if err != nil {
		return Table{}, nil, fmt.Errorf("%s: %w", path, err)
	}
	for i := range notes {
		notes[i] = path + ": " + notes[i]
	}
	return t, notes, nil
}

// Parse reads a long table, with a row for each answer, or a wide one, with a row for each clip or for each speaker.
func Parse(data []byte) (t Table, notes []string, err error) {
	text, note, err := textenc.Decode(data)
	if err != nil {
		return t, nil, err
	}
	sheet, err := delimited.Open(text, delimited.Options{IsHeader: isHeader})
	if err != nil {
		return t, nil, err
	}
	if !sheet.HasHeader {
		return t, nil, errors.New("no header names the columns; save the table as CSV, with the columns clip_id, speaker and word")
	}
	rows, err := sheet.All(maxCells)
	if err != nil {
		return t, nil, err
	}
	r := reader{words: map[respondent][]string{}, spellings: map[spellingKey]string{}}
	if r.layout, err = layoutOf(rows[0].Cells); err != nil {
		return t, nil, rows[0].Errorf("%w", err)
	}
	for _, row := range rows[1:] {
		if err := r.read(row); err != nil {
			return t, nil, row.Errorf("%w", err)
		}
	}
	if t = r.table(); len(t.Responses) == 0 {
		return t, nil, errors.New("the table has no answers")
	}
	if note != "" {
		notes = append(notes, note)
	}
	if r.blanks > 0 {
		notes = append(notes, fmt.Sprintf(`left out for having no word: %s; where a speaker found that no word fits, write one such as "none"`, suggest.Plural(r.blanks, "answer")))
	}
	if !slices.ContainsFunc(t.Words(), func(w Word) bool { return !delimited.IsNumber(w.Text) }) {
		notes = append(notes, "every answer is a number, and is taken for a word; a table of counts or ratings is not a naming table")
	}
	return t, notes, nil
}

// respondent is a speaker before a clip. Its names are folded.
type respondent struct{ language, clip, speaker string }

// spellingKey identifies a name of some kind, however it is written.
type spellingKey struct {
	kind          column
	language, key string
}

type reader struct {
	layout
	// languages is the row of a wide table that gives each speaker's language.
	languages delimited.Row
	// words holds the keys of what each respondent said.
	words     map[respondent][]string
	spellings map[spellingKey]string
	blanks    int
}

func (r *reader) read(row delimited.Row) error {
	if slices.Equal(row.Cells, r.header) { // where tables were joined
		return nil
	}
	for i := len(r.header); i < len(row.Cells); i++ {
		if row.Cells[i] != "" {
			return fmt.Errorf("this row has %d cells and the header %d; put quotes around a value that holds the separator", len(row.Cells), len(r.header))
		}
	}
	clip := row.Cell(r.at[clipColumn])
	speaker := row.Cell(r.at[speakerColumn])
	language := row.Cell(r.at[languageColumn])
	if r.spread == nil {
		return r.add(language, clip, speaker, row.Cell(r.at[wordColumn]))
	}
	if columnOf(clip) == languageColumn && len(r.words) == 0 {
		r.languages = row
		return nil
	}
	for _, i := range r.spread {
		switch {
		case r.at[clipColumn] < 0:
			clip = r.header[i]
		case r.languages.Cells != nil:
			speaker, language = r.header[i], cmp.Or(r.languages.Cell(i), language) // a merged cell is saved in its first column
		default:
			speaker = r.header[i]
		}
		if err := r.add(language, clip, speaker, row.Cell(i)); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) add(language, clip, speaker, answer string) error {
	words := slices.DeleteFunc(strings.FieldsFunc(answer, func(r rune) bool { return strings.ContainsRune(wordSeparators, r) }),
		func(word string) bool {
			return !strings.ContainsFunc(word, unicode.IsLetter) && !strings.ContainsFunc(word, unicode.IsNumber)
		})
	switch {
	case len(words) == 0 || slices.Contains(missing, answer):
		if clip != "" && speaker != "" { // and not a remark below the table
			r.blanks++
		}
		return nil
	case clip == "":
		return fmt.Errorf("the answer %.60q has no clip", answer)
	case speaker == "":
		return fmt.Errorf("the answer %.60q has no speaker", answer)
	case language == "" && (r.at[languageColumn] >= 0 || r.languages.Cells != nil):
		return fmt.Errorf("the answer %.60q has no language", answer)
	}
	clip = clips.Stem(strings.ReplaceAll(clip, `\`, "/"))
	who := respondent{fold(language), fold(clip), fold(speaker)}
	r.spell(spellingKey{languageColumn, "", who.language}, language)
	r.spell(spellingKey{clipColumn, "", who.clip}, clip)
	r.spell(spellingKey{speakerColumn, who.language, who.speaker}, speaker)
	for _, word := range words {
		r.spell(spellingKey{wordColumn, who.language, Key(word)}, strings.TrimRight(strings.Join(strings.Fields(word), " "), sentenceEnds))
		r.words[who] = append(r.words[who], Key(word))
	}
	return nil
}

// spell keeps the spelling that sorts last. That has the small letters, and does not depend on the order of the rows.
func (r *reader) spell(name spellingKey, spelling string) {
	r.spellings[name] = max(r.spellings[name], width.Fold.String(norm.NFC.String(spelling)))
}

func (r *reader) table() (t Table) {
	order := func(a, b respondent) int {
		return cmp.Or(cmp.Compare(a.language, b.language), cmp.Compare(a.clip, b.clip), cmp.Compare(a.speaker, b.speaker))
	}
	for _, who := range slices.SortedFunc(maps.Keys(r.words), order) {
		response := Response{
			Clip: r.spellings[spellingKey{clipColumn, "", who.clip}], Language: r.spellings[spellingKey{languageColumn, "", who.language}],
			Speaker: r.spellings[spellingKey{speakerColumn, who.language, who.speaker}],
		}
		for _, key := range slices.Compact(slices.Sorted(slices.Values(r.words[who]))) {
			response.Words = append(response.Words, r.spellings[spellingKey{wordColumn, who.language, key}])
		}
		t.Responses = append(t.Responses, response)
	}
	return t
}
