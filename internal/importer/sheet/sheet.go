// Package sheet reads the inputs that are tables: DeepLabCut's and SLEAP's CSV files, MOTChallenge's rows, and plain lists of segments, boxes or keypoints.
// It takes them as spreadsheets save them, with any usual separator, decimal commas, titles and empty rows.
package sheet

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
)

// Kind is the program that wrote a table.
type Kind string

// The kinds of table.
const (
	DeepLabCut Kind = "deeplabcut"
	SLEAP      Kind = "sleap"
	Segments   Kind = "table"
	Boxes      Kind = "mot"
	Keypoints  Kind = "keypoints"
)

// Sheet is a table whose header has been found.
type Sheet struct {
	Kind  Kind
	table *delimited.Table
	// marks is worked out when a number first needs it.
	marks *delimited.Marks
	// drawing takes the notes, and is charged for the memory.
	drawing *drawing.Drawing
}

// row is one line of a table, with its cells trimmed. The cells are valid until the next row is read.
type row struct {
	line  int
	cells []string
}

func (r row) errorf(format string, args ...any) error {
	return source.LineError(r.line, format, args...)
}

// Open finds the header of a table, and by it the separator and the kind. With an empty kind, any will do.
func Open(text []byte, kind Kind, d *drawing.Drawing) (*Sheet, error) {
	s := &Sheet{drawing: d}
	table, err := delimited.Open(text, delimited.Options{Spaces: true, IsHeader: func(cells []string) bool {
		s.Kind = recognise(cells, kind)
		return s.Kind != ""
	}})
	if err == nil && !table.HasHeader && (kind == "" || kind == Boxes) {
		s.Kind = Boxes
		table, err = delimited.Open(text, delimited.Options{Spaces: true, IsHeader: isMOTRow})
		// Rows of numbers under a header that was not understood could be anything.
		if err == nil && kind == "" && hasHeadings(text, table) {
			table.HasHeader = false
		}
	}
	if err != nil {
		return nil, err
	}
	s.table = table
	if !table.HasHeader {
		return nil, noHeader(text, kind)
	}
	return s, nil
}

// recognise returns the first kind that has this header, or none. If a kind is wanted, only that one is tried.
func recognise(cells []string, wanted Kind) Kind {
	first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
	may := func(kind Kind) bool { return wanted == "" || wanted == kind }
	if first < 0 || len(cells) < minColumns || len(cells) > maxColumns {
		return ""
	}
	_, hasBoxes := findBoxColumns(cells)
	missing, points := len(missingColumns(cells)), widePoints(cells)
	switch {
	case may(DeepLabCut) && slices.Contains([]string{"scorer", "individuals", "bodyparts"}, heading(cells[first])):
		return DeepLabCut
	case may(SLEAP) && column(cells, "frameidx") >= 0 && slices.ContainsFunc(cells, func(cell string) bool { return strings.HasSuffix(strings.ToLower(cell), ".x") }):
		return SLEAP
	case may(Segments) && missing == 0:
		return Segments
	case may(Keypoints) && (isLong(cells) && !hasBoxes || points > boxPoints):
		return Keypoints
	case may(Boxes) && hasBoxes:
		return Boxes
	case may(Segments) && missing <= mostMisspelt:
		return Segments
	case may(Keypoints) && (isLong(cells) || points > 0 && (wanted == Keypoints || newClock(cells).isGiven())):
		return Keypoints
	}
	return ""
}

const (
	// minColumns and maxColumns bound a header.
	minColumns, maxColumns = 3, 1 << 16
	// mostMisspelt is how many of its columns a header of segments may lack, and still be told what is wrong with it.
	mostMisspelt = 2
	// boxPoints is how many pairs of x and y a table of boxes or segments may have, such as corners, a middle and a speed.
	boxPoints = 4
)

// hasHeadings reports whether the line above a table has as many words as a header of it would.
func hasHeadings(text []byte, table *delimited.Table) bool {
	if table.FirstLine <= 1 || table.Separator == ' ' {
		return false
	}
	above := bytes.SplitN(text, []byte("\n"), table.FirstLine)
	cells := strings.Split(string(above[table.FirstLine-2]), string(table.Separator))
	return len(filled(cells)) >= motLeast
}

func noHeader(text []byte, kind Kind) error {
	const table = "a table needs the header frame, segment, x1, y1, x2, y2"
	switch kind {
	case DeepLabCut:
		return errors.New(`found no header rows that start with "scorer", "bodyparts" and "coords", as DeepLabCut writes them`)
	case SLEAP:
		return errors.New(`found no header with "frame_idx" and columns such as "head.x", as SLEAP's analysis CSV has`)
	case Segments:
		return errors.New("found no header; " + table)
	case Boxes:
		return errors.New("found neither rows of frame, id, left, top, width, height, as MOTChallenge has, nor a header that names such columns")
	case Keypoints:
		return errors.New(`found no header with columns such as "nose_x" and "nose_y", or with frame, keypoint, x, y`)
	}
	line, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return fmt.Errorf("cannot tell the format of a file that starts with %.40q; %s, and \"abigail import --help\" lists the other formats", line, table)
}

// each calls visit for every row from the header on, but for empty rows and comments.
func (s *Sheet) each(ctx context.Context, visit func(row) error) error {
	for next, err := range s.table.Rows() {
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		r := row{next.Line, next.Cells}
		if r.line != s.table.FirstLine && isComment(r.cells) {
			continue
		}
		if isSummary(r.cells[0]) {
			return r.errorf("this row is a %s, not a frame; remove it", strings.ToLower(r.cells[0]))
		}
		if err := visit(r); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// eachUnderHeader hands the first row to readHeader, and each row of data to readRow.
func (s *Sheet) eachUnderHeader(ctx context.Context, readHeader, readRow func(row) error) error {
	var header []string
	return s.each(ctx, func(r row) error {
		switch {
		case header == nil:
			header = slices.Clone(r.cells)
			return readHeader(r)
		case r.isHeading(header, s.table.FirstLine):
			return nil
		}
		return readRow(r)
	})
}

// isComment tells a remark from a row whose first cell is a name such as #1.
func isComment(cells []string) bool {
	return cells[0] == "#" || strings.HasPrefix(cells[0], "# ") || strings.HasPrefix(cells[0], "#") && len(cells) == 1
}

// isSummary recognises the rows that a spreadsheet adds under a table, whose numbers could pass for data.
func isSummary(first string) bool {
	mayBeWord := first != "" && first[0] > '9' // which spares the rows of data the rest
	return mayBeWord && slices.Contains([]string{"total", "sum", "mean", "average"}, strings.ToLower(first))
}

// isHeading reports a row that holds no data: the header again, or a row of units under it.
func (r row) isHeading(header []string, headerLine int) bool {
	hasDigit := func(cell string) bool { return strings.ContainsAny(cell, "0123456789") }
	return slices.Equal(r.cells, header) || r.line == headerLine+1 && !slices.ContainsFunc(r.cells, hasDigit)
}

// fits checks a row against the header's width. Empty cells at the end do not count.
func (r row) fits(header []string) error {
	switch {
	case len(r.cells) < len(filled(header)):
		return r.errorf("this row has only %d of the header's %d cells; the file is truncated, or the row, which starts with %.40q, is not data", len(r.cells), len(filled(header)), r.cells[0])
	case len(filled(r.cells)) > len(header):
		return r.errorf("this row has %d cells, but the header has %d; if commas are decimal marks, separate the cells with semicolons", len(filled(r.cells)), len(header))
	}
	return nil
}

// filled drops the empty cells at the end.
func filled(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}
