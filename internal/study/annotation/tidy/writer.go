package tidy

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/study/annotation"
)

// Options choose the tables and their dialect.
type Options struct {
	// Lexicon gives the roles, each of which has a column.
	Lexicon    []annotation.Verb
	Conditions Conditions
	// Frames and Sensitivity add those tables.
	Frames, Sensitivity bool
	// Raw leaves text that a spreadsheet would take for a formula as it is.
	Raw bool
	// Spreadsheet starts each file with a byte order mark.
	Spreadsheet bool
	// Suffix goes between each table's name and ".csv".
	Suffix string
}

// Writer fills the tables, a clip at a time.
type Writer struct {
	options *Options
	tables  map[string]*table
	further []string
	warn    func(string)
	warned  map[string]bool
}

type table struct {
	Table
	out *csv.Writer
}

// NewWriter writes the header of each of the options' tables to the file in the same place. It calls warn once for each doubtful cell.
func NewWriter(o *Options, files []io.Writer, warn func(string)) (*Writer, error) {
	w := &Writer{options: o, tables: map[string]*table{}, further: furtherRoles(o.Lexicon), warn: warn, warned: map[string]bool{}}
	for i, description := range o.Tables() {
		if o.Spreadsheet {
			if _, err := io.WriteString(files[i], "\uFEFF"); err != nil {
				return nil, err
			}
		}
		t := &table{description, csv.NewWriter(files[i])}
		w.tables[t.Name] = t
		var header []string
		for _, column := range t.Columns {
			header = append(header, w.text(column.Name))
		}
		_ = t.out.Write(header) // flush reports it
	}
	return w, w.flush()
}

// row guards the cells of the text columns, and writes them all.
func (w *Writer) row(name string, cells ...string) {
	t := w.tables[name]
	for i, cell := range cells {
		isCondition := name == clipsTable && i >= len(t.Columns)-len(w.options.Conditions.names)
		if t.Columns[i].Type == Text && !(isCondition && isPlainValue(cell)) {
			cells[i] = w.text(cell)
		}
	}
	_ = t.out.Write(cells) // flush reports it
}

func (w *Writer) flush() error {
	for _, t := range w.tables {
		t.out.Flush()
		if t.out.Error() != nil {
			return t.out.Error()
		}
	}
	return nil
}

func (w *Writer) warnOnce(format string, args ...any) {
	const most = 100 // after which more of the same helps nobody
	message := fmt.Sprintf(format, args...)
	if w.warned[message] || len(w.warned) > most {
		return
	}
	w.warned[message] = true
	if len(w.warned) > most {
		message = "further warnings about the tables are left out"
	}
	w.warn(message)
}

// formulaStarts holds the characters that can make a spreadsheet run a cell.
const formulaStarts = "=+-@＝＋－＠\t\r\n"

// text returns the cell for a name, and warns if that is altered or will be misread.
func (w *Writer) text(name string) string {
	if first, _ := utf8.DecodeRuneInString(name); !w.options.Raw && strings.ContainsRune(formulaStarts, first) {
		w.warnOnce("%q is written with an apostrophe in front, lest a spreadsheet run it as a formula; --raw leaves it as it is", name)
		return "'" + name
	}
	if isPlainValue(name) || isMissing(name) {
		w.warnOnce(`R and pandas will read the name %q as a number, a truth value or missing; rename it, or read the column as text`, name)
	}
	return name
}

// isPlainValue reports whether R takes a cell for a number, a truth value or missing.
func isPlainValue(cell string) bool {
	return delimited.IsNumber(cell) || slices.Contains([]string{"NA", "TRUE", "FALSE", "T", "F"}, cell)
}

func logical(value bool) string {
	if value {
		return "TRUE"
	}
	return "FALSE"
}
