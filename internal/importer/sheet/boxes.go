package sheet

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/importer/detection"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

// motHeader names the columns of MOTChallenge's rows, which have no header. The first six are always there.
var motHeader = []string{"frame", "id", "bb_left", "bb_top", "bb_width", "bb_height", "conf", "class", "visibility", "z"}

const motLeast = 6

// boxForm is what the four numbers of a box are.
type boxForm int

const (
	cornerAndSize boxForm = iota
	middleAndSize
	twoCorners
)

var (
	widthHeadings  = []string{"bbwidth", "bboxwidth", "bboxw", "width", "w"}
	heightHeadings = []string{"bbheight", "bboxheight", "bboxh", "height", "h"}
)

// boxHeadings has the names of the four columns in each form.
var boxHeadings = []struct {
	form    boxForm
	columns [4][]string
}{
	{twoCorners, [4][]string{{"xmin", "left", "x1"}, {"ymin", "top", "y1"}, {"xmax", "right", "x2"}, {"ymax", "bottom", "y2"}}},
	{middleAndSize, [4][]string{{"xcenter", "xcentre", "centerx", "cx", "xc"}, {"ycenter", "ycentre", "centery", "cy", "yc"}, widthHeadings, heightHeadings}},
	{cornerAndSize, [4][]string{{"bbleft", "bboxleft", "bboxx", "left", "xmin", "x"}, {"bbtop", "bboxtop", "bboxy", "top", "ymin", "y"}, widthHeadings, heightHeadings}},
}

// boxColumns are the places of a box's values. The track, the class and the score are -1 if absent.
type boxColumns struct {
	form                       boxForm
	sides                      [4]int
	frame, track, class, score int
}

func findBoxColumns(header []string) (c boxColumns, ok bool) {
	c.frame = column(header, frameHeadings...)
	c.track = column(header, slices.Concat(trackHeadings, []string{"id", "objectid"})...)
	c.score = column(header, confidenceHeadings...)
	c.class = column(header, "classname", "label", "name", "class", "cls", "classid", "category")
	for _, h := range boxHeadings {
		for i, names := range h.columns {
			c.sides[i] = column(header, names...)
		}
		// Without a track or a class, x1 to y2 are a segment's ends.
		isSegment := h.form == twoCorners && c.sides[0] == column(header, "x1") && c.track < 0 && c.class < 0
		c.form = h.form
		if c.frame >= 0 && !slices.Contains(c.sides[:], -1) && !isSegment {
			return c, true
		}
	}
	return c, false
}

// isMOTRow recognises a row that starts with a frame and an id. Its other cells are checked when it is read.
func isMOTRow(cells []string) bool {
	cells = filled(cells)
	if len(cells) < motLeast || len(cells) > len(motHeader) {
		return false
	}
	frame, errFrame := strconv.ParseFloat(cells[0], 64)
	id, errID := strconv.ParseFloat(cells[1], 64)
	return errFrame == nil && errID == nil && frame == math.Trunc(frame) && id == math.Trunc(id)
}

type boxTable struct {
	*Sheet
	boxColumns
	header []string
	// isMOT is set for rows without a header.
	isMOT bool
	boxes []detection.Box
}

// ReadBoxes draws MOTChallenge's rows, or a table of boxes under a header.
func (s *Sheet) ReadBoxes(ctx context.Context, o detection.Options, picture movie.Point) error {
	t := &boxTable{Sheet: s}
	err := s.each(ctx, func(r row) error {
		if t.header == nil {
			t.header, t.isMOT = slices.Clone(r.cells), isMOTRow(r.cells)
			if t.isMOT {
				t.header = motHeader[:len(filled(r.cells))]
			}
			t.boxColumns, _ = findBoxColumns(t.header)
		}
		if !t.isMOT && r.isHeading(t.header, s.table.FirstLine) {
			return nil
		}
		return t.readRow(r)
	})
	if err == nil && len(t.boxes) == 0 {
		err = errors.New("the table has no boxes")
	}
	if err != nil {
		return err
	}
	if t.isMOT || heading(t.header[t.sides[0]]) == "bbleft" {
		t.applyMOT(o.Cutoff)
	} else if heading(t.header[t.sides[0]]) == "x" {
		s.drawing.Notef("x and y are taken for a box's top left corner; if they are its middle, call them x_center and y_center")
	}
	if err := t.unscale(picture); err != nil {
		return err
	}
	return detection.Draw(ctx, t.boxes, o, s.drawing)
}

func (t *boxTable) readRow(r row) error {
	if err := cmp.Or(r.fits(t.header), t.drawing.ReservePose(len(t.sides))); err != nil {
		return err
	}
	frame, errFrame := t.Sheet.frame(r, t.boxColumns.frame, t.header)
	a, errA := t.point(r, t.sides[0], t.sides[1], t.header)
	b, errB := t.point(r, t.sides[2], t.sides[3], t.header)
	score, errScore := t.optional(r, t.score, t.header)
	if err := cmp.Or(errFrame, errA, errB, errScore); err != nil || !drawing.Seen(a) || !drawing.Seen(b) {
		return err
	}
	if t.form != twoCorners && (b.X < 0 || b.Y < 0) {
		return r.errorf("a box cannot be %g wide and %g high", b.X, b.Y)
	}
	switch t.form {
	case cornerAndSize:
		b = a.Add(b)
	case middleAndSize:
		a, b = a.Sub(b.Scale(0.5)), a.Add(b.Scale(0.5))
	}
	if score == -1 { // which MOTChallenge writes for none
		score = math.NaN()
	}
	t.boxes = append(t.boxes, detection.Box{Frame: frame, Track: t.identifier(r, t.track), Class: t.identifier(r, t.class), Corners: detection.Upright(a, b), Score: score})
	return nil
}

// applyMOT follows the benchmark's conventions: frames count from 1, the eighth column may be a place in the world and no class,
// and in ground truth the seventh is 0 for a box that is to be ignored.
func (t *boxTable) applyMOT(cutoff float64) {
	first := t.drawing.FirstFrame(slices.MinFunc(t.boxes, func(a, b detection.Box) int { return cmp.Compare(a.Frame, b.Frame) }).Frame)
	inWorld := slices.ContainsFunc(t.boxes, func(b detection.Box) bool { return t.isMOT && strings.ContainsAny(b.Class, ".,-") })
	for i := range t.boxes {
		t.boxes[i].Frame -= first
		if inWorld {
			t.boxes[i].Class = ""
		}
	}
	isFlag := !slices.ContainsFunc(t.boxes, func(b detection.Box) bool { return b.Score != 0 && b.Score != 1 })
	kept := slices.DeleteFunc(slices.Clone(t.boxes), func(b detection.Box) bool { return b.Score == 0 })
	if ignored := len(t.boxes) - len(kept); isFlag && math.IsInf(cutoff, -1) && ignored > 0 && len(kept) > 0 {
		t.drawing.Notef("left out %s that the seventh column marks as ignored; --min-confidence 0 keeps them", suggest.Plural(ignored, "row"))
		t.boxes = kept
	}
}

// unscale turns shares of the picture into pixels.
func (t *boxTable) unscale(picture movie.Point) error {
	var spread spread
	for _, b := range t.boxes {
		spread.add(b.Corners[0])
		spread.add(b.Corners[2])
	}
	if !spread.isScaled() {
		return nil
	}
	if picture.X == 0 {
		return errNoPicture
	}
	for i, b := range t.boxes {
		t.boxes[i] = b.InPixels(picture)
	}
	return nil
}
