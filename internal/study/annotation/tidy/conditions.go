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

// maxConditionCells allows 50 columns for 100,000 clips.
const maxConditionCells = 5_000_000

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
	rows, err := table.All(maxConditionCells)
	if err != nil {
		return Conditions{}, nil, err
	}
	c, id := Conditions{byClip: map[string][]string{}}, -1
	var values [][]string
	for _, row := range rows {
		cells := row.Cells
		for cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if id < 0 {
			id, err = c.readHeader(cells)
		} else if cells, err = c.readRow(cells, id); err == nil {
			values = append(values, cells)
		}
		if err != nil {
			return c, nil, row.Errorf("%w", err)
		}
	}
	return c, append(d.Notes, convertNumbers(table, c.names, values)...), nil
}

func isClipID(cell string) bool {
	return strings.EqualFold(strings.ReplaceAll(cell, " ", "_"), clipID().Name)
}

// readHeader returns the index of the clip_id column.
func (c *Conditions) readHeader(cells []string) (int, error) {
	id := slices.IndexFunc(cells, isClipID)
	taken := map[string]bool{}
	for i, name := range cells {
		switch {
		case i == id:
		case name == "":
			return id, fmt.Errorf("column %d has no name", i+1)
		case hasColumn(clipColumns(), name) || taken[name]:
			return id, fmt.Errorf("the table of clips already has a column %q; rename this one", name)
		default:
			c.names = append(c.names, name)
			taken[name] = true
		}
	}
	return id, nil
}

func (c *Conditions) readRow(cells []string, id int) (values []string, err error) {
	width := len(c.names) + 1
	if len(cells) > width {
		return nil, fmt.Errorf("this row has %d cells and the header %d; put quotes around a value that holds the separator", len(cells), width)
	}
	cells = append(cells, make([]string, width-len(cells))...)
	clip := clips.Stem(cells[id])
	switch {
	case cells[id] == "":
		return nil, errors.New("the clip_id is empty")
	case c.byClip[clip] != nil:
		return nil, fmt.Errorf("the clip %q has a second row", clip)
	}
	c.byClip[clip] = slices.Delete(cells, id, id+1)
	return c.byClip[clip], nil
}
