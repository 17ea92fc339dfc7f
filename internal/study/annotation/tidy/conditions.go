package tidy

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/annotation"
)

// Conditions are the user's own columns for the table of clips. The zero value has none.
type Conditions struct {
	names  []string
	byClip map[string][]string
}

// ParseConditions reads a table with a clip_id column, parted by commas, semicolons or tabs.
// Lines above the header are passed over. It also returns notes on what it assumed.
func ParseConditions(data []byte) (Conditions, []string, error) {
	var d annotation.Document
	text, err := d.Decode(data)
	if err != nil {
		return Conditions{}, nil, err
	}
	table, err := delimited.Open(text, delimited.Options{IsHeader: func(cells []string) bool { return slices.ContainsFunc(cells, isClipID) }})
	if err != nil {
		return Conditions{}, nil, err
	}
	if !table.HasHeader {
		return Conditions{}, nil, errors.New("no header has a column clip_id, which is needed to name each row's clip")
	}
	c, id := Conditions{byClip: map[string][]string{}}, -1
	for row, err := range table.Rows() {
		if err != nil {
			return c, nil, err
		}
		cells := row.Clone().Cells
		for i := range cells {
			cells[i] = annotation.Clean(cells[i])
			if dotted := strings.Replace(cells[i], ",", ".", 1); table.Separator == ';' && i != id && isPlainValue(dotted) {
				cells[i] = dotted // a spreadsheet that parts fields with semicolons writes decimal commas
			}
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if id < 0 {
			id, err = c.readHeader(cells)
		} else if len(cells) > 0 {
			err = c.readRow(cells, id)
		}
		if err != nil {
			return c, nil, row.Errorf("%w", err)
		}
	}
	return c, d.Notes, nil
}

func isClipID(cell string) bool {
	return strings.EqualFold(strings.ReplaceAll(cell, " ", "_"), clipID().Name)
}

// readHeader returns the index of the clip_id column, or -1 if these cells are not the header.
func (c *Conditions) readHeader(cells []string) (int, error) {
	id := slices.IndexFunc(cells, isClipID)
	for i := 0; id >= 0 && i < len(cells); i++ {
		switch name := cells[i]; {
		case i == id:
		case name == "":
			return id, fmt.Errorf("column %d has no name", i+1)
		case hasColumn(clipColumns(), name) || slices.Contains(c.names, name):
			return id, fmt.Errorf("the table of clips already has a column %q; rename this one", name)
		default:
			c.names = append(c.names, name)
		}
	}
	return id, nil
}

func (c *Conditions) readRow(cells []string, id int) error {
	width := len(c.names) + 1
	if len(cells) > width {
		return fmt.Errorf("this row has %d cells and the header %d; put quotes around a value that holds the separator", len(cells), width)
	}
	cells = append(cells, make([]string, width-len(cells))...)
	clip := clips.Stem(cells[id])
	switch {
	case cells[id] == "":
		return errors.New("the clip_id is empty")
	case c.byClip[clip] != nil:
		return fmt.Errorf("the clip %q has a second row", clip)
	}
	c.byClip[clip] = slices.Delete(cells, id, id+1)
	return nil
}
