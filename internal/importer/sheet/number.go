package sheet

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

// marks records which decimal marks a table plainly uses.
type marks struct{ point, comma bool }

// number reads a cell. An empty one, or one that says "no value", is NaN.
func (s *Sheet) number(r row, column int, header []string) (float64, error) {
	n, err := s.parse(r.cells[column])
	if err == nil {
		err = drawing.CheckCoordinate(n)
	}
	if err != nil {
		return 0, r.errorf("column %d (%.40s): %w", column+1, header[column], err)
	}
	return n, nil
}

func (s *Sheet) point(r row, x, y int, header []string) (p movie.Point, err error) {
	if p.X, err = s.number(r, x, header); err == nil {
		p.Y, err = s.number(r, y, header)
	}
	return p, err
}

func (s *Sheet) frame(r row, column int, header []string) (int, error) {
	n, err := s.number(r, column, header)
	if err != nil {
		return 0, err
	}
	frame, err := drawing.FrameNumber(n)
	if err != nil {
		return 0, r.errorf("%w", err)
	}
	return frame, nil
}

func (s *Sheet) parse(cell string) (float64, error) {
	text := bare(cell)
	mark := decimalMark(text)
	if mark == undecided {
		var err error
		if mark, err = s.settle(text); err != nil {
			return 0, err
		}
	}
	if thousands := other(mark); strings.Contains(text, thousands) {
		whole, _, _ := strings.Cut(text, mark)
		if !grouped(whole, thousands) {
			return 0, fmt.Errorf("%.40q is not a number", cell)
		}
		text = strings.ReplaceAll(text, thousands, "")
	}
	if text == "-" || text == "None" {
		return math.NaN(), nil
	}
	n, ok := jsonscan.ParseNumber(strings.Replace(text, ",", ".", 1))
	if !ok {
		return 0, fmt.Errorf("%.40q is not a number; leave the cell empty if nothing was seen", cell)
	}
	return n, nil
}

// bare drops the typography of a number: a true minus sign, and spaces or apostrophes between thousands.
func bare(cell string) string {
	if !strings.ContainsAny(cell, "−\u00a0\u202f '’") {
		return cell
	}
	cell = strings.TrimPrefix(strings.Replace(cell, "−", "-", 1), "'")
	whole := cell[:strings.IndexAny(cell+".", ".,")]
	for _, gap := range []string{"\u00a0", "\u202f", " ", "'", "’"} {
		if grouped(whole, gap) {
			return strings.ReplaceAll(cell, gap, "")
		}
	}
	return cell
}

const undecided = ""

func other(mark string) string {
	if mark == "." {
		return ","
	}
	return "."
}

// decimalMark returns the mark that a number uses, or undecided for the likes of 1,234 and 1.234.
func decimalMark(text string) string {
	last := strings.LastIndexAny(text, ".,")
	if last < 0 {
		return "."
	}
	mark := text[last : last+1]
	switch {
	case !grouped(text, mark):
		return mark
	case strings.Count(text, mark) > 1:
		return other(mark)
	}
	return undecided
}

// grouped reports whether text is a whole number with a separator between its thousands.
func grouped(text, separator string) bool {
	head, rest, found := strings.Cut(strings.TrimLeft(text, "+-"), separator)
	if !found || len(head) == 0 || len(head) > 3 || head[0] == '0' || !digits(head) {
		return false
	}
	for group := range strings.SplitSeq(rest, separator) {
		if len(group) != 3 || !digits(group) {
			return false
		}
	}
	return true
}

func digits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// settle decides between 1,234 as a fraction and as over a thousand, by how the table writes its other numbers.
func (s *Sheet) settle(text string) (string, error) {
	if s.marks == nil {
		s.marks = s.findMarks()
	}
	m := s.marks
	switch hasComma := strings.Contains(text, ","); {
	case m.comma && !m.point, hasComma && !m.point && s.table.Separator == ';':
		return ",", nil
	case m.point && !m.comma, !hasComma && !m.comma:
		return ".", nil
	}
	return "", fmt.Errorf("%q could be a fraction or over a thousand; use one decimal mark throughout, and nothing between thousands", text)
}

func (s *Sheet) findMarks() *marks {
	found := &marks{}
	if !s.table.Contains(",") || s.table.Separator == ',' && !s.table.Contains(`"`) {
		return found // no cell has a comma
	}
	s.each(context.Background(), func(r row) error { // a fault in the table is reported when its row is read
		for _, cell := range r.cells {
			if text := bare(cell); strings.ContainsAny(text, ".,") && strings.Trim(text, "+-0123456789.,eE") == "" {
				mark := decimalMark(text)
				found.point, found.comma = found.point || mark == ".", found.comma || mark == ","
			}
		}
		return nil
	})
	return found
}
