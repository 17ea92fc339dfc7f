package tidy

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/delimited"
)

// convertNumbers rewrites, in place, the columns of numbers that R would not read, each wholly or not at all.
// The notes name those that it leaves.
func convertNumbers(table *delimited.Table, names []string, rows [][]string) (notes []string) {
	var ofTable delimited.Marks
	ofColumn := make([]delimited.Marks, len(names))
	for _, row := range rows {
		for i, cell := range row {
			ofTable.Add(cell)
			ofColumn[i].Add(cell)
		}
	}
	for i, name := range names {
		marks := cmp.Or(ofColumn[i], ofTable)
		plain, err := plainColumn(table, rows, i, marks)
		switch {
		case err == nil && plain == nil:
			continue
		case err == nil && ofColumn[i].Comma && ofColumn[i].Point:
			err = errors.New("it has both decimal commas and decimal points")
		case err == nil && marks.Comma && table.Separator == ',':
			err = errors.New("a comma in quotes may be a list; for numbers, write decimal points")
		}
		if err != nil {
			notes = append(notes, fmt.Sprintf("the column %q was left as text: %v", name, err))
			continue
		}
		if isEvident := ofColumn[i].Comma && table.Separator == ';'; marks.Comma && !isEvident {
			notes = append(notes, fmt.Sprintf("the column %q was read as numbers with decimal commas", name))
		}
		for k, row := range rows {
			row[i] = plain[k]
		}
	}
	return notes
}

// plainColumn returns nil for a column in which no number needs converting.
func plainColumn(table *delimited.Table, rows [][]string, column int, marks delimited.Marks) ([]string, error) {
	plain, needed := make([]string, len(rows)), false
	var obstacle error
	for i, row := range rows {
		cell := row[column]
		text, err := table.Plain(cell, func() delimited.Marks { return marks })
		switch {
		case err != nil:
			return nil, err
		case delimited.IsNumber(text):
			plain[i], needed = text, needed || text != cell
		case cell == "" || cell == "NA" || isMissing(cell):
			plain[i] = cell
		case obstacle == nil:
			obstacle = fmt.Errorf("%q is not a number", cell)
		}
	}
	if !needed {
		return nil, nil
	}
	return plain, obstacle
}

// isMissing reports whether R or pandas takes a cell for missing.
func isMissing(cell string) bool {
	return slices.Contains([]string{"none", "null", "nan", "n/a", "<na>", "#n/a"}, strings.ToLower(cell))
}
