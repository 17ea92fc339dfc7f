// Package delimited reads tables of text as spreadsheets, scripts and people save them: with any usual separator,
// a title above the header, and empty rows. It holds one row at a time.
package delimited

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"fmt"
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// maxRowBytes bounds a row, and so the memory that its cells take.
const maxRowBytes = 4 << 20

// Row is a row that is not empty. Its cells are trimmed, and in Unicode's composed form.
type Row struct {
	// Line is where the row starts in the file, counted from 1.
	Line  int
	Cells []string
}

// Cell counts from 0, and gives "" for a column that the row lacks.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Clone returns a row that stays valid after the next one is read.
func (r Row) Clone() Row { return Row{r.Line, slices.Clone(r.Cells)} }

// Errorf returns an error that starts with the row's line.
func (r Row) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", r.Line, fmt.Errorf(format, args...))
}

// Table is a text whose separator has been found.
type Table struct {
	Separator rune
	// HasHeader says that [Options.IsHeader] accepted a line, which is then the first row.
	HasHeader bool
	// FirstLine is the line of the file on which the table starts.
	FirstLine int

	body []byte
	// bare says that quotation marks are ordinary text.
	bare bool
}

// Contains reports whether the table's text has s anywhere, which can save a pass over its rows.
func (t *Table) Contains(s string) bool { return bytes.Contains(t.body, []byte(s)) }

// Rows yields the rows from the first on, and ends at an error, which names its line.
// A row's list of cells is reused for the next.
func (t *Table) Rows() iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for c := t.start(); len(c.rest) > 0; {
			row, err := c.next()
			if err != nil {
				yield(row, err)
				return
			}
			if !isEmpty(row.Cells) && !yield(row, nil) {
				return
			}
		}
	}
}

// All returns the rows of a table that is small enough to keep: its rows times its widest row make at most maxCells.
func (t *Table) All(maxCells int) (rows []Row, err error) {
	widest := 0
	for row, err := range t.Rows() {
		if err != nil {
			return nil, err
		}
		if widest = max(widest, len(row.Cells)); widest*(len(rows)+1) > maxCells {
			return nil, row.Errorf("the table is larger than the limit of %d cells", maxCells)
		}
		rows = append(rows, row.Clone())
	}
	return rows, nil
}

func isEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

// cursor is a place in a table. It shows its parser no more than one row may take.
type cursor struct {
	*Table
	rest []byte
	line int

	window bytes.Reader
	buffer *bufio.Reader
	parser *csv.Reader
}

func (t *Table) start() *cursor {
	const bufferBytes = 4096 // the least that encoding/csv takes without a buffer of its own
	c := &cursor{Table: t, rest: t.body, line: t.FirstLine, buffer: bufio.NewReaderSize(nil, bufferBytes)}
	c.parser = csv.NewReader(c.buffer)
	c.parser.Comma, c.parser.TrimLeadingSpace = t.Separator, t.Separator != '\t'
	c.parser.FieldsPerRecord, c.parser.ReuseRecord = -1, true
	return c
}

// next reads a row, which may be empty. After an error it has moved on by a line.
func (c *cursor) next() (Row, error) {
	row, line := Row{Line: c.line}, firstLine(c.rest)
	used := len(line)
	var err error
	switch {
	case used > maxRowBytes:
		err = row.Errorf("longer than the limit of %d MiB", maxRowBytes>>20)
	case len(bytes.TrimSpace(line)) == 0:
	case c.bare:
		row.Cells = strings.Split(string(line), string(c.Separator))
	default:
		var closed bool
		if row.Cells, used, closed = c.split(line); !closed {
			err = row.Errorf(`a quotation mark opens a cell and none closes it; inside a cell in quotes, write "" for "`)
		}
	}
	c.line += bytes.Count(c.rest[:used], []byte("\n"))
	c.rest = c.rest[used:]
	for i, cell := range row.Cells {
		row.Cells[i] = norm.NFC.String(strings.TrimSpace(cell))
	}
	return row, err
}

// split parses the row that starts with line. A stray quotation mark, as in 5" nail, is text,
// but a row that has one cannot go on to the next line: it would swallow the rows below.
func (c *cursor) split(line []byte) (cells []string, used int, closed bool) {
	window := line
	if bytes.IndexByte(line, '"') >= 0 {
		window = c.rest[:min(len(c.rest), maxRowBytes)]
	}
	if cells, used, err := c.parse(window, false); err == nil && (used < len(window) || len(window) < maxRowBytes) {
		return cells, used, true
	}
	cells, _, err := c.parse(slices.Concat(bytes.TrimSuffix(line, []byte("\n")), []byte("\n")), true)
	return cells, len(line), err == nil && !strings.HasSuffix(cells[len(cells)-1], "\n")
}

func (c *cursor) parse(text []byte, lazyQuotes bool) (cells []string, used int, err error) {
	c.window.Reset(text)
	c.buffer.Reset(&c.window)
	c.parser.LazyQuotes = lazyQuotes
	before := c.parser.InputOffset()
	cells, err = c.parser.Read()
	return cells, int(c.parser.InputOffset() - before), err
}

// firstLine includes the line's end.
func firstLine(text []byte) []byte {
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}
