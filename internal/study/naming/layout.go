package naming

import (
	"errors"
	"fmt"
	"slices"
)

// column is what a column of the table holds.
type column int

const (
	clipColumn column = iota
	speakerColumn
	wordColumn
	languageColumn
	remarkColumn
	// A column with any other heading belongs to one speaker or one clip in a wide table, and is ignored in a long one.
	otherColumn
)

// headings lists the keys of the headings of each column. Where a table has several, the earliest here counts.
var headings = [otherColumn][]string{
	clipColumn:     {"clip-id", "clipid", "clip.id", "clip", "stimulus", "video", "movie"},
	speakerColumn:  {"speaker", "speaker-id", "participant", "participant-id", "consultant", "subject"},
	wordColumn:     {"word", "verb", "response", "answer"},
	languageColumn: {"language", "lang"},
	remarkColumn:   {"", "note", "notes", "comment", "comments", "remarks", "description"},
}

func columnOf(heading string) column {
	for c, keys := range headings {
		if slices.Contains(keys, Key(heading)) {
			return column(c)
		}
	}
	return otherColumn
}

// isHeader takes a line for the header if it has two headings, and one of them names the clips or the speakers.
func isHeader(cells []string) bool {
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
	return len(filled) > 1 && slices.ContainsFunc(filled, func(cell string) bool { return columnOf(cell) <= speakerColumn })
}

// layout says where a table has what. It is long if it has a column of words.
type layout struct {
	header []string
	// at gives each column's index, or -1.
	at [remarkColumn]int
	// spread lists the columns of a wide table that hold words.
	spread []int
}

func layoutOf(header []string) (l layout, err error) {
	l.header = header
	keys := make([]string, len(header))
	for i, heading := range header {
		keys[i] = Key(heading)
	}
	for c := range l.at {
		l.at[c] = -1
		for _, key := range slices.Backward(headings[c]) {
			if i := slices.Index(keys, key); i >= 0 {
				l.at[c] = i
			}
		}
		if i := l.at[c]; i >= 0 && slices.Contains(keys[i+1:], keys[i]) {
			return l, fmt.Errorf("two columns are headed %q", header[i])
		}
	}
	hasClips, hasSpeakers, hasWords := l.at[clipColumn] >= 0, l.at[speakerColumn] >= 0, l.at[wordColumn] >= 0
	switch {
	case hasWords && !hasClips:
		return l, errors.New("a table with a column of words needs a column clip_id too")
	case hasWords && !hasSpeakers:
		return l, errors.New("a table with a column of words needs a column speaker too, and a row for each answer")
	case hasClips && hasSpeakers && !hasWords:
		return l, errors.New("a table with columns of clips and of speakers needs a column word or verb too")
	case hasWords:
		return l, nil
	}
	for i, heading := range header {
		if columnOf(heading) == otherColumn {
			l.spread = append(l.spread, i)
		}
	}
	if l.spread == nil {
		return l, errors.New("no column holds words; add the columns speaker and word, or a column for each speaker")
	}
	return l, nil
}
