package storyboard

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/textenc"
)

// ReadTable reads conditions from a spreadsheet's export: a header, then a row for each. Cells are parted by commas,
// semicolons or tabs, and a number may have a decimal comma. An empty cell leaves the default.
func ReadTable(name string, data []byte) ([]Condition, error) {
	if len(data) > maxBytes {
		return nil, fmt.Errorf("%s: a table of conditions may have at most %d MiB", name, maxBytes>>20)
	}
	data, err := textenc.UTF8(data)
	var records []record
	if err == nil {
		records, err = readRecords(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// A header that has the column "name" can be told from a title above it.
	if header := slices.IndexFunc(records, func(r record) bool { return slices.ContainsFunc(r.cells, isName) }); header > 0 {
		records = records[header:]
	}
	table := []Condition{}
	for i := 1; i < len(records); i++ {
		row, err := readRow(records[0], records[i])
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, records[i].line, err)
		}
		table = append(table, row)
	}
	if _, err := rowNames(table); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return table, nil
}

func isName(column string) bool { return strings.EqualFold(column, "name") }

// record is a line of a table that is not empty.
type record struct {
	line  int
	cells []string
}

func (r record) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

func readRecords(data []byte) (records []record, err error) {
	if !bytes.ContainsRune(data, '\n') {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	reader := csv.NewReader(bytes.NewReader(data))
	reader.FieldsPerRecord = -1
	lines := bytes.Count(bytes.TrimSpace(data), []byte("\n")) + 1
	for _, separator := range ";\t" { // commas also stand in numbers and lists, so they prove nothing
		if 2*bytes.Count(data, []byte(string(separator))) > lines {
			reader.Comma = separator
		}
	}
	reader.TrimLeadingSpace = reader.Comma != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return records, nil
		} else if err != nil {
			return nil, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if line, _ := reader.FieldPos(0); strings.Join(cells, "") != "" {
			records = append(records, record{line, cells})
		}
	}
}

func readRow(header, r record) (Condition, error) {
	row := Condition{}
	for i := range max(len(header.cells), len(r.cells)) {
		column, value := header.cell(i), cellValue(r.cell(i))
		if isName(column) {
			column, value = "name", quoted(r.cell(i))
		}
		switch _, twice := row[column]; {
		case column == "" && r.cell(i) != "":
			return nil, fmt.Errorf("cell %d, %q, is under no column's name", i+1, r.cell(i))
		case twice:
			return nil, fmt.Errorf("the header has the column %q twice", column)
		case column != "":
			row[column] = value
		}
	}
	return row, nil
}

// cellValue takes a cell as a number or other JSON if it is that, and otherwise as text.
func cellValue(cell string) json.RawMessage {
	if cell == "" {
		return json.RawMessage("null")
	}
	if number, err := strconv.ParseFloat(strings.NewReplacer(",", ".", "−", "-").Replace(cell), 64); err == nil {
		if text, err := json.Marshal(number); err == nil {
			return text
		}
	}
	for _, form := range []string{cell, strings.ToLower(cell)} {
		if json.Valid([]byte(form)) {
			return json.RawMessage(form)
		}
	}
	return quoted(cell)
}

func quoted(text string) json.RawMessage {
	data, _ := json.Marshal(text) // a string always encodes
	return data
}
