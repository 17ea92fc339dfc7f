package storyboard

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/base/textenc"
)

var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\$[\pL_][\pL\pN_-]*$`) })

// substitution puts the cells of a row in the place of each "$column" of a storyboard.
type substitution struct {
	file string
	row  Condition
	// inFile says that the row is written in the same file, so that a fault in a cell can be shown where it is.
	inFile bool
	// escaped has the places of the texts that are no placeholders, whatever they say.
	escaped map[jsonscan.Position]bool
	// size is the length in bytes of the storyboard with the cells so far.
	size int
}

// escapedDollars returns the places at which a text begins with a dollar sign that is written as an escape.
func escapedDollars(data []byte) map[jsonscan.Position]bool {
	text, _ := textenc.UTF8(data) // parsing would have met any fault
	places := map[jsonscan.Position]bool{}
	for i, line := range bytes.Split(text, []byte("\n")) {
		quote := jsonscan.Position{Line: i + 1}
		for piece := range bytes.SplitAfterSeq(line, []byte(`"`)) {
			if bytes.HasPrefix(piece, []byte(`\u0024`)) {
				places[quote] = true
			}
			quote.Column += utf8.RuneCount(piece)
		}
	}
	return places
}

// apply returns a copy of a value with all placeholders replaced, in keys too.
func (s *substitution) apply(v jsonscan.Value) (jsonscan.Value, error) {
	key, err := s.replace(jsonscan.Value{Position: v.KeyAt, Kind: jsonscan.String, Text: v.Key})
	switch {
	case err != nil:
		return v, err
	case key.Kind != jsonscan.String:
		return v, jsonscan.InFile(s.file, key.Errorf("%q stands for a key, so it must be text, not %s", v.Key, key.Describe()))
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		if v.Items[i], err = s.apply(item); err != nil {
			return v, err
		}
	}
	v, err = s.replace(v)
	v.Key, v.KeyAt = key.Text, key.Position
	return v, err
}

// replace returns the cell that a placeholder stands for, and any other value as it is.
func (s *substitution) replace(v jsonscan.Value) (jsonscan.Value, error) {
	if !placeholder().MatchString(v.Text) || s.escaped[v.Position] {
		return v, nil
	}
	column := v.Text[1:]
	cell, known := s.row.cell(column)
	if !known {
		hint := suggest.Hint(column, slices.Sorted(maps.Keys(s.row)))
		return v, fmt.Errorf("%s:%d: %q needs a column %q in the table of conditions%s", s.file, v.Line, v.Text, column, hint)
	}
	if cell = s.insert(cell, v.Position); s.size > maxSubstitutedBytes {
		return v, fmt.Errorf("%s: with its conditions put in, the storyboard is over the limit of %d MiB", s.file, maxSubstitutedBytes>>20)
	}
	return cell, nil
}

// insert counts the bytes of a cell, and returns a copy of it. One from another file is given the position of its placeholder.
func (s *substitution) insert(cell jsonscan.Value, at jsonscan.Position) jsonscan.Value {
	s.size += len(cell.Key) + len(cell.Text) + len(",")
	if !s.inFile {
		cell.Position, cell.KeyAt = at, at
	}
	cell.Items = slices.Clone(cell.Items)
	for i, item := range cell.Items {
		cell.Items[i] = s.insert(item, at)
	}
	return cell
}
