// Package elantab reads what ELAN exports as tab-delimited text or CSV, with a row for each
// annotation or a column for each tier.
package elantab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/study/annotation"
)

const (
	// unnamedTier stands in where the export has no column of tier names.
	unnamedTier = "default"
	// sampleCells is how much of an export is kept for guessing its layout: some 10,000 rows.
	sampleCells = 100_000
)

type row struct{ delimited.Row }

// cell counts from 1, and gives "" for a column that the row lacks.
func (r row) cell(column int) string { return r.Cell(column - 1) }

func (r row) hasTime() bool {
	return slices.ContainsFunc(r.Cells, func(cell string) bool { return notationOf(cell) != notATime })
}

// remark reports a line that names the media, or the file whose rows follow. It returns the name of that file.
func (r row) remark() (file string, isRemark bool) {
	if slices.ContainsFunc(r.Cells[1:], func(cell string) bool { return cell != "" }) {
		return "", false
	}
	text, marked := strings.CutPrefix(strings.Trim(r.Cells[0], `"`), "#")
	if isFileName(text) {
		return text, true
	}
	return "", marked
}

func isFileName(cell string) bool {
	const extension = ".eaf"
	return len(cell) > len(extension) && strings.EqualFold(cell[len(cell)-len(extension):], extension)
}

// Decode reads an export. Unless columns says where things stand, it guesses, and notes its guess.
func Decode(data []byte, columns *annotation.Columns) (*annotation.Document, error) {
	d := &annotation.Document{}
	text, err := d.Decode(data)
	if err != nil {
		return nil, err
	}
	table, err := delimited.Open(text, delimited.Options{BareTabs: true})
	if err != nil {
		return nil, err
	}
	s, err := takeSample(table)
	if err != nil {
		return nil, err
	}
	told := cmp.Or(columns, &annotation.Columns{})
	l, err := s.layout(*told)
	if err != nil {
		return nil, err
	}
	if told.Begin == 0 {
		d.Notes = append(d.Notes, "the columns were taken to be "+l.String()+overrideHint)
	}
	r := reader{Builder: annotation.NewBuilder(d), sample: s, layout: l}
	if l.Label == 0 {
		r.byColumn = newTierColumns(s, l)
	}
	for next, err := range table.Rows() {
		if err == nil {
			err = r.read(row{next})
		}
		if err != nil {
			return nil, err
		}
	}
	return r.finish()
}

// sample is the start of an export.
type sample struct {
	// header has no cells if there is none.
	header row
	rows   []row
}

func takeSample(table *delimited.Table) (s sample, err error) {
	cells := 0
	for next, err := range table.Rows() {
		if err != nil {
			return s, err
		}
		r := row{next.Clone()}
		_, isRemark := r.remark()
		switch {
		case isRemark || slices.Equal(r.Cells, s.header.Cells):
		case s.rows != nil || r.hasTime() && !titlesTimes(r):
			s.rows = append(s.rows, r)
			cells += len(r.Cells)
		case len(r.Cells) > 2 && r.Cells[1]+r.Cells[2] != "": // anything less is a title
			s.header = r
		}
		if cells > sampleCells {
			break
		}
	}
	if s.rows == nil {
		return s, errors.New("no line holds a time, so this is not an export of ELAN annotations; for a clip without any, give its .eaf")
	}
	return s, nil
}

// reader fills a document from rows.
type reader struct {
	*annotation.Builder
	sample sample
	layout layout
	// byColumn is nil if there is a row for each annotation.
	byColumn *tierColumns
	// named holds the files that lines of their own have named, the current one last.
	named []string
	// justNamed says that no annotation has followed the last of them.
	justNamed bool
}

func (r *reader) read(next row) error {
	file, isRemark := next.remark()
	if file != "" {
		r.name(file)
	}
	isHeading := next.Line < r.sample.rows[0].Line || slices.Equal(next.Cells, r.sample.header.Cells) // joined exports repeat it
	var err error
	if isRemark || isHeading {
		err = annotation.CheckSize(len(r.named), 0)
	} else {
		err = r.add(next)
	}
	if err != nil {
		return next.Errorf("%w", err)
	}
	return nil
}

// name starts a file's rows. A path that follows its file's name takes the place of that.
func (r *reader) name(file string) {
	if last := len(r.named) - 1; r.justNamed && r.named[last] == file[strings.LastIndexAny(file, `/\`)+1:] {
		r.named = r.named[:last]
	}
	r.named = append(r.named, file)
	r.justNamed = true
}

func (r *reader) add(next row) error {
	l := &r.layout
	begin, end, err := l.times(next)
	if err != nil {
		return err
	}
	r.justNamed = false
	file := cmp.Or(next.cell(l.File), r.fileOf(next))
	if r.byColumn != nil {
		return r.byColumn.add(r.Builder, file, next, span{begin, end})
	}
	_, err = r.Add(file, cmp.Or(next.cell(l.Tier), unnamedTier), annotation.Annotation{Start: begin, End: end, Label: next.cell(l.Label)})
	return err
}

// fileOf looks in every row anew, since a description may push the name and the path to the right.
func (r *reader) fileOf(next row) string {
	for column := len(next.Cells); column > 0; column-- {
		if column != r.layout.Label && isFileName(next.cell(column)) {
			return next.cell(column)
		}
	}
	if len(r.named) > 0 {
		return r.named[len(r.named)-1]
	}
	return ""
}

func (r *reader) finish() (*annotation.Document, error) {
	if r.byColumn != nil {
		r.byColumn.join(r.Document)
	}
	hasTiers := map[string]bool{}
	for _, t := range r.Tiers {
		hasTiers[t.File] = true
	}
	switch {
	case len(hasTiers) == 1 && len(r.named) == 1:
		for i := range r.Tiers {
			r.Tiers[i].File = "" // an export of one file goes by its own name
		}
	case len(r.named) > 0 && hasTiers[""]:
		return nil, fmt.Errorf("the rows above the line that names %s belong to no file", r.named[0])
	default:
		for _, file := range r.named {
			if hasTiers[file] {
				continue
			}
			if _, err := r.Add(file, unnamedTier); err != nil { // the coder saw nothing happen
				return nil, err
			}
		}
	}
	return r.Finish(), nil
}
