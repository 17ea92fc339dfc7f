package sheet

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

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

// optional reads a column that is -1 if the table lacks it.
func (s *Sheet) optional(r row, column int, header []string) (float64, error) {
	if column < 0 {
		return math.NaN(), nil
	}
	return s.number(r, column, header)
}

// identifier reads the name or number of a track, a class or a keypoint, where 3.0 is 3. It is empty for none, which -1 stands for too.
func (s *Sheet) identifier(r row, column int) string {
	if column < 0 {
		return ""
	}
	switch n, err := s.parse(r.cells[column]); {
	case err == nil && (math.IsNaN(n) || n == -1):
		return ""
	case err == nil && n == math.Trunc(n):
		return strconv.FormatFloat(n, 'f', 0, 64)
	}
	return strings.Clone(r.cells[column])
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
	text, err := s.table.Plain(cell, s.decimalMarks)
	if err != nil {
		return 0, err
	}
	if text == "-" || text == "None" {
		return math.NaN(), nil
	}
	n, ok := jsonscan.ParseNumber(text)
	if !ok {
		return 0, fmt.Errorf("%.40q is not a number; leave the cell empty if nothing was seen", cell)
	}
	return n, nil
}

// decimalMarks returns how the table writes its numbers.
func (s *Sheet) decimalMarks() delimited.Marks {
	if s.marks != nil {
		return *s.marks
	}
	s.marks = &delimited.Marks{}
	if !s.table.Contains(",") || s.table.Separator == ',' && !s.table.Contains(`"`) {
		return *s.marks // no cell has a comma
	}
	s.each(context.Background(), func(r row) error { // a fault in the table is reported when its row is read
		for _, cell := range r.cells {
			s.marks.Add(cell)
		}
		return nil
	})
	return *s.marks
}
