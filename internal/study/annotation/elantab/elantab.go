// Package elantab reads what ELAN exports as tab-delimited text or CSV, with a row for each
// annotation or a column for each tier.
package elantab

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/study/annotation"
)

// unnamedTier stands in where the export has no column of tier names.
const unnamedTier = "default"

type row struct {
	line  int
	cells []string
}

// cell counts from 1, and gives "" for a column that the row lacks.
func (r row) cell(column int) string {
	if column < 1 || column > len(r.cells) {
		return ""
	}
	return r.cells[column-1]
}

func (r row) hasTime() bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return notationOf(cell) != notATime })
}

// Decode reads an export. Unless columns says where things stand, it guesses, and notes its guess.
func Decode(data []byte, columns *annotation.Columns) (*annotation.Document, error) {
	d := &annotation.Document{}
	text, err := d.Decode(data)
	if err != nil {
		return nil, err
	}
	rows, err := split(text)
	if err != nil {
		return nil, err
	}
	first := slices.IndexFunc(rows, row.hasTime)
	if first < 0 {
		return nil, errors.New("no line holds a time, so this is not an export of ELAN annotations; for a clip without any, give its .eaf")
	}
	var header row
	if first > 0 && len(rows[first-1].cells) > 2 { // anything shorter is a title
		header = rows[first-1]
	}
	rows = rows[first:]
	var l layout
	if columns != nil {
		l = given(*columns, rows)
	} else if l, err = guess(rows, header); err != nil {
		return nil, err
	} else {
		d.Notes = append(d.Notes, "the columns were taken to be "+l.String()+override)
	}
	if l.Label == 0 && header.cells == nil {
		return nil, errors.New(`there is no header to name the tiers; give "label" among the "columns"`)
	}
	if l.Label > 0 && !slices.ContainsFunc(rows, func(r row) bool { return len(r.cells) >= l.Label }) {
		return nil, fmt.Errorf("no line reaches column %d, where the labels should be%s", l.Label, override)
	}
	t := table{Document: d, layout: l, header: header, index: map[[2]string]int{}}
	for _, r := range rows {
		if err := t.add(r); err != nil {
			return nil, err
		}
	}
	for i := range d.Tiers {
		d.Tiers[i].Sort()
	}
	return d, nil
}

// split cuts text into rows, without the blank ones and the remarks that ELAN puts first.
func split(text []byte) ([]row, error) {
	table, err := delimited.Open(text, delimited.Options{BareTabs: true, IsRemark: func(line []byte) bool { return bytes.HasPrefix(line, []byte(`"#`)) }})
	if err != nil {
		return nil, err
	}
	var rows []row
	for r, err := range table.Rows() {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row{r.Line, r.Clone().Cells})
	}
	return rows, nil
}

// table fills a document from rows.
type table struct {
	*annotation.Document
	layout layout
	header row
	// index finds a tier by its file and its name.
	index map[[2]string]int
}

func (t *table) tier(file, name string) *annotation.Tier {
	key := [2]string{file, name}
	if _, ok := t.index[key]; !ok {
		t.index[key] = len(t.Tiers)
		t.Tiers = append(t.Tiers, annotation.Tier{Name: name, File: file})
	}
	return &t.Tiers[t.index[key]]
}

func (t *table) add(r row) error {
	l := &t.layout
	if slices.Equal(r.cells, t.header.cells) {
		return nil // exports joined end to end repeat their header
	}
	begin, end, err := l.times(r)
	if err != nil {
		return err
	}
	t.Duration = max(t.Duration, end)
	file := r.cell(l.File)
	if l.Label > 0 {
		t.tier(file, cmp.Or(r.cell(l.Tier), unnamedTier)).Add(annotation.Annotation{Start: begin, End: end, Label: r.cell(l.Label)})
		return nil
	}
	for column := l.lastTime + 1; column <= max(len(t.header.cells), len(r.cells)) && column != l.File; column++ {
		name, label := t.header.cell(column), r.cell(column)
		switch {
		case name == "" && label != "":
			return fmt.Errorf("line %d, column %d: the header names no tier for %q", r.line, column, label)
		case name == "":
		case label == "":
			t.tier(file, name)
		default:
			t.tier(file, name).Add(annotation.Annotation{Start: begin, End: end, Label: label})
		}
	}
	return nil
}
