package delimited

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

const (
	// headerRows is how many lines with text are searched for the header.
	headerRows = 100
	// sampleRows is how many rows decide the separator of a table without a header.
	sampleRows = 50
	// usualSeparators are in order of preference: a comma is the likeliest to be part of a number or a phrase.
	usualSeparators = "\t;,"
	rareSeparators  = "| "
)

// separatorLine is how a file tells Excel its separator.
var separatorLine = regexp.MustCompile(`^"?sep=([` + usualSeparators + rareSeparators + `])"?\n`)

// Options say what is known of a kind of table.
type Options struct {
	// IsHeader recognises the header. It is asked about each line under each separator, until it accepts one.
	IsHeader func(cells []string) bool
	// Spaces admits runs of spaces, and vertical bars, as separators.
	Spaces bool
	// BareTabs is for programs that quote nothing between tabs: quotation marks are then text, unless every cell has them.
	BareTabs bool
}

// Open finds the separator and the start of a table, in text from textenc.Decode. The separator is the one that
// Excel's line sep=X names, or that makes a line the header, or failing those the one that parts the rows most evenly.
func Open(text []byte, o Options) (*Table, error) {
	top := Table{body: text, FirstLine: 1}
	separators := usualSeparators
	if o.Spaces {
		separators += rareSeparators
	}
	if named := separatorLine.FindSubmatch(text); named != nil {
		separators = string(named[1])
		top.skipLine()
	}
	top.skipBlanks()
	t, err := top.findHeader(separators, o.IsHeader)
	if err != nil {
		return nil, err
	}
	if t == nil {
		t = top.with(top.evenest(separators))
	}
	t.bare = o.BareTabs && t.Separator == '\t' && !quotesEveryCell(t.body)
	return t, nil
}

func (t Table) with(separator rune) *Table {
	t.Separator = separator
	return &t
}

func (t *Table) skipLine() { t.body, t.FirstLine = t.body[len(firstLine(t.body)):], t.FirstLine+1 }

func (t *Table) skipBlanks() {
	for len(t.body) > 0 && len(bytes.TrimSpace(firstLine(t.body))) == 0 {
		t.skipLine()
	}
}

// findHeader returns nil if there is none.
func (t Table) findHeader(separators string, isHeader func([]string) bool) (*Table, error) {
	for tried := 0; isHeader != nil && tried < headerRows && len(t.body) > 0; tried++ {
		for _, separator := range separators {
			row, err := t.with(separator).start().next()
			if len(firstLine(t.body)) > maxRowBytes {
				return nil, err
			}
			if err == nil && isHeader(row.Cells) {
				t.HasHeader = true
				return t.with(separator), nil
			}
		}
		t.skipLine()
		t.skipBlanks()
	}
	return nil, nil
}

// evenness is how a separator parts the first rows.
type evenness struct {
	// parted counts the rows that have the separator.
	parted int
	// rows counts those that have the commonest number of cells, which is width.
	rows, width int
}

func (t Table) evenness(separator rune) (e evenness) {
	rowsOfWidth := map[int]int{}
	t.bare = separator == '\t' // a stray quotation mark must not hide tabs
	for c, seen := t.with(separator).start(), 0; seen < sampleRows && len(c.rest) > 0; {
		row, err := c.next()
		if len(row.Cells) > 0 || err != nil {
			seen++
		}
		if width := len(row.Cells); err == nil && width > 1 {
			e.parted++
			if rowsOfWidth[width]++; slices.Compare([]int{rowsOfWidth[width], width}, []int{e.rows, e.width}) > 0 {
				e.rows, e.width = rowsOfWidth[width], width
			}
		}
	}
	return e
}

// evenest prefers tabs, which seldom stand inside a cell, and takes a rare separator, which often does, as a last resort.
func (t Table) evenest(separators string) rune {
	best, most := rune(separators[0]), t.evenness(rune(separators[0]))
	tabbed := most.parted
	for _, separator := range separators[1:] {
		e := t.evenness(separator)
		isOutnumbered := 2*tabbed >= e.parted || strings.ContainsRune(rareSeparators, separator) && 2*most.parted >= e.parted
		if !isOutnumbered && slices.Compare([]int{e.rows, e.width}, []int{most.rows, most.width}) > 0 {
			best, most = separator, e
		}
	}
	return best
}

func quotesEveryCell(text []byte) bool {
	for cell := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\t' || r == '\n' }) {
		if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' {
			return false
		}
	}
	return true
}
