package sheet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/importer/drawing"
)

// tableColumns lists the columns that a table of segments needs, each with its other names.
var tableColumns = [...][]string{
	{"frame", "frameidx", "frameindex", "framenumber", "frameno", "frameid", "frames"},
	{"segment", "segmentid", "seg", "line", "id", "name", "segments"},
	{"x1"}, {"y1"}, {"x2"}, {"y2"},
}

func missingColumns(header []string) []string {
	var missing []string
	for _, names := range tableColumns {
		if column(header, names...) < 0 {
			missing = append(missing, names[0])
		}
	}
	return missing
}

// table reads rows of frame, segment, x1, y1, x2, y2.
type table struct {
	*Sheet
	header []string
	// columns has the places of tableColumns. The object and the confidence are -1 if absent.
	columns            [len(tableColumns)]int
	object, confidence int
	cutoff             float64
	dropped            int
	lines              map[[2]string]*tableLine
}

// tableLine is a segment, and a bit for each frame that has a row for it.
type tableLine struct {
	*drawing.Line
	given map[int]uint64
}

// ReadSegments draws a plain table. Rows with a confidence under the cutoff are not seen.
func (s *Sheet) ReadSegments(ctx context.Context, cutoff float64) error {
	d := s.drawing
	t := &table{Sheet: s, cutoff: cutoff, lines: map[[2]string]*tableLine{}}
	err := s.eachUnderHeader(ctx, t.readHeader, t.readRow)
	if err == nil && len(d.Lines) == 0 {
		err = errors.New("the table has a header but no rows")
	}
	if t.dropped > 0 {
		d.Notef("%d rows have a confidence under %g and count as not seen; --min-confidence changes that", t.dropped, cutoff)
	}
	sortIfNumbered(d.Lines)
	return err
}

func (t *table) readHeader(r row) error {
	t.header = slices.Clone(r.cells)
	if missing := missingColumns(t.header); len(missing) > 0 {
		unknown := slices.DeleteFunc(slices.Clone(t.header), func(cell string) bool { return len(missingColumns([]string{cell})) < len(tableColumns) })
		if likely, ok := suggest.Closest(missing[0], unknown); ok {
			return r.errorf("the header has no column %q; is %.40q a misspelling of it?", missing[0], likely)
		}
		return r.errorf("the header has no column %q; a table needs frame, segment, x1, y1, x2, y2", missing[0])
	}
	for i, names := range tableColumns {
		at := column(t.header, names...)
		if column(t.header[at+1:], heading(t.header[at])) >= 0 {
			return r.errorf("the header has two columns called %q", t.header[at])
		}
		t.columns[i] = at
	}
	t.object, t.confidence = column(t.header, "object"), column(t.header, "confidence", "likelihood", "score")
	return nil
}

func (t *table) readRow(r row) error {
	if err := r.fits(t.header); err != nil {
		return err
	}
	frame, err := t.frame(r, t.columns[0], t.header)
	if err != nil {
		return err
	}
	a, errA := t.point(r, t.columns[2], t.columns[3], t.header)
	b, errB := t.point(r, t.columns[4], t.columns[5], t.header)
	line, errLine := t.lineOf(r)
	confidence, errConfidence := t.optional(r, t.confidence, t.header)
	if err := cmp.Or(errA, errB, errLine, errConfidence); err != nil {
		return err
	}
	word, bit := frame/64, uint64(1)<<(frame%64)
	if line.given[word]&bit != 0 {
		return r.errorf("segment %.40q has a second row for frame %d; remove one", line.ID, frame)
	}
	if line.given[word] == 0 {
		if err := t.drawing.ReserveCells(1); err != nil {
			return r.errorf("%w", err)
		}
	}
	line.given[word] |= bit
	if confidence < t.cutoff {
		a = drawing.Unseen()
		t.dropped++
	}
	if err := t.drawing.Show(line.Line, frame, a, b); err != nil {
		return r.errorf("%w", err)
	}
	return nil
}

func (t *table) lineOf(r row) (*tableLine, error) {
	id, object := r.cells[t.columns[1]], ""
	if t.object >= 0 {
		object = r.cells[t.object]
	}
	if id == "" {
		return nil, r.errorf("the segment has no name or number")
	}
	if line, ok := t.lines[[2]string{object, id}]; ok {
		return line, nil
	}
	id, object = strings.Clone(id), strings.Clone(object)
	line, err := t.drawing.NewLine(id, object)
	if err != nil {
		return nil, r.errorf("%w", err)
	}
	t.lines[[2]string{object, id}] = &tableLine{line, map[int]uint64{}}
	return t.lines[[2]string{object, id}], nil
}

// sortIfNumbered puts segments that are all numbered in that order, so that the order of rows does not matter.
func sortIfNumbered(lines []*drawing.Line) {
	numbers := map[*drawing.Line]int{}
	for _, line := range lines {
		n, err := strconv.Atoi(line.ID)
		if err != nil {
			return
		}
		numbers[line] = n
	}
	slices.SortStableFunc(lines, func(a, b *drawing.Line) int { return cmp.Compare(numbers[a], numbers[b]) })
}
