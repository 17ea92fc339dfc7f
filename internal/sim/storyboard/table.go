package storyboard

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/textenc"
)

// ReadTable reads conditions from a spreadsheet's export: a header, then a row for each. Cells are parted by commas,
// semicolons or tabs, and a number may have a decimal comma. An empty cell leaves the default.
func ReadTable(name string, data []byte) ([]Condition, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s: a table of conditions may have at most %d MiB", name, maxBytes>>20)
	}
	sheet, records, err := readRecords(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	table, marks := []Condition{}, map[int]delimited.Marks{}
	for _, r := range records {
		for i, cell := range r.Cells {
			ofColumn := marks[i]
			ofColumn.Add(cell)
			marks[i] = ofColumn
		}
	}
	for i := 1; i < len(records); i++ {
		row, err := readRow(sheet, marks, records[0], records[i])
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, records[i].Line, err)
		}
		table = append(table, row)
	}
	if _, err := rowNames(table); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return table, nil
}

func isName(column string) bool { return strings.EqualFold(column, "name") }

func readRecords(data []byte) (*delimited.Table, []delimited.Row, error) {
	text, _, err := textenc.Decode(data)
	if err != nil {
		return nil, nil, err
	}
	// A header that has the column "name" can be told from a title above it.
	sheet, err := delimited.Open(text, delimited.Options{IsHeader: func(cells []string) bool { return slices.ContainsFunc(cells, isName) }})
	if err != nil {
		return nil, nil, err
	}
	records, err := sheet.All(maxBytes) // a cell takes at least a byte, unless rows are ragged
	return sheet, records, err
}

// readRow takes the decimal marks of each column, which say what a number such as 1,250 means there.
func readRow(sheet *delimited.Table, marks map[int]delimited.Marks, header, r delimited.Row) (Condition, error) {
	row := Condition{}
	for i := range max(len(header.Cells), len(r.Cells)) {
		column, value := "name", textValue(r.Cell(i))
		if !isName(header.Cell(i)) {
			plain, err := sheet.Plain(r.Cell(i), func() delimited.Marks { return marks[i] })
			if err != nil {
				return nil, fmt.Errorf("cell %d: %w", i+1, err)
			}
			column, value = header.Cell(i), cellValue(r.Cell(i), plain)
		}
		switch _, twice := row[column]; {
		case column == "" && r.Cell(i) != "":
			return nil, fmt.Errorf("cell %d, %q, is under no column's name", i+1, r.Cell(i))
		case twice:
			return nil, fmt.Errorf("the header has the column %q twice", column)
		case column != "":
			row[column] = value
		}
	}
	return row, nil
}

// cellValue takes a cell as a number if its plain form is one, as other JSON if it is that, and otherwise as text.
func cellValue(cell, plain string) jsonscan.Value {
	if cell == "" {
		return jsonscan.Value{Kind: jsonscan.Null}
	}
	if number, err := strconv.ParseFloat(plain, 64); err == nil {
		if text, err := json.Marshal(number); err == nil {
			return jsonscan.Value{Kind: jsonscan.Number, Text: string(text)}
		}
	}
	for _, form := range []string{cell, strings.ToLower(cell)} {
		var v jsonscan.Value
		if jsonfile.Decode("the cell", []byte(form), &v) == nil {
			return v
		}
	}
	return textValue(cell)
}

func textValue(text string) jsonscan.Value { return jsonscan.Value{Kind: jsonscan.String, Text: text} }
