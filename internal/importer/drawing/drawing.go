// Package drawing holds what an importer has read: named lines, each seen in some frames, in the input's own coordinates.
package drawing

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/movie"
)

// Drawing is one input, on its way to being part of a movie.
type Drawing struct {
	Lines []*Line
	// Frames is the length of the recording, which may go on after the last line is seen.
	Frames int
	// FPS is the rate that the input states, or 0.
	FPS float64
	// Tolerance is the distance within which lines look as if they touch, or 0 if that is not known.
	Tolerance float64
	// Floor is the one that tracing found, with y up, or nil.
	Floor *movie.Ground
	// Notes tell the user what was assumed, chosen or left out.
	Notes []Note
	// Classes has, for each object that a tracker gave a class, all that the class is called.
	Classes map[string][]string
	Allowance
	// start is the first frame in which any line is seen, if isSeen.
	start  int
	isSeen bool
}

// Line is one segment over time.
type Line struct {
	ID string
	// Object names the object that the line belongs to, or is empty.
	Object string
	// Views are in no set order, with at most one for a frame.
	Views []View
}

// View is a segment in one frame.
type View struct {
	Frame int
	movie.Segment
}

// Note is a message for the user. One that is no warning only records a choice.
type Note struct {
	Text    string
	Warning bool
}

// Notef records a choice.
func (d *Drawing) Notef(format string, args ...any) {
	d.Notes = append(d.Notes, Note{Text: fmt.Sprintf(format, args...)})
}

// Warnf records a guess or a loss.
func (d *Drawing) Warnf(format string, args ...any) {
	d.Notes = append(d.Notes, Note{fmt.Sprintf(format, args...), true})
}

// WarnOfRefit says that a shape's paths were given to [Refit].
func (d *Drawing) WarnOfRefit(name string) {
	d.Warnf("the number of points in %q changes, so points are added along its outline where it has fewer", name)
}

// Classify records the names of an object's class.
func (d *Drawing) Classify(object string, names ...string) {
	if d.Classes == nil {
		d.Classes = map[string][]string{}
	}
	d.Classes[object] = append(d.Classes[object], names...)
}

// FirstFrame returns the number of the video's first frame in a format that counts from 1, given the lowest in the input.
func (d *Drawing) FirstFrame(lowest int) int {
	if lowest == 0 {
		return 0
	}
	d.Notef("this format counts frames from 1, so its frame 1 is the movie's frame 0; --offset 1 keeps its numbers")
	return 1
}

// NewLine adds a line that is not yet seen anywhere.
func (d *Drawing) NewLine(id, object string) (*Line, error) {
	if len(d.Lines) == movie.MaxSegments {
		return nil, fmt.Errorf("more than the limit of %d segments", movie.MaxSegments)
	}
	line := &Line{ID: id, Object: object}
	d.Lines = append(d.Lines, line)
	return line, nil
}

// NewLines adds the n lines of a shape, called name.0, name.1 and so on, or just name if there is one.
func (d *Drawing) NewLines(name, object string, n int) ([]*Line, error) {
	var lines []*Line
	for i := range n {
		id := name
		if n > 1 {
			id = fmt.Sprintf("%s.%d", name, i)
		}
		line, err := d.NewLine(id, object)
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// Add draws the objects of a traced movie, under one name if that is given. frameOf says where each of its frames goes.
func (d *Drawing) Add(m *movie.Movie, name string, frameOf func(int) int) error {
	for _, object := range m.Objects {
		lines, err := d.NewLines(strings.TrimPrefix(name+"-"+object.Name, "-"), cmp.Or(name, object.Name), len(object.Segments))
		for t := 0; t < len(m.Frames) && err == nil; t++ {
			for k, i := range object.Segments {
				err = cmp.Or(err, d.Show(lines[k], frameOf(t), m.FilePoint(m.Frames[t][i].A), m.FilePoint(m.Frames[t][i].B)))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Show records where a line is in a frame. If either end is NaN, the line is not seen there.
func (d *Drawing) Show(line *Line, frame int, a, b movie.Point) error {
	d.Frames = max(d.Frames, frame+1)
	if !Seen(a) || !Seen(b) {
		return nil
	}
	if !d.isSeen || frame < d.start {
		d.start, d.isSeen = frame, true
	}
	if err := cmp.Or(CheckSize(d.Frames-d.Start(), len(d.Lines)), d.Reserve(1)); err != nil {
		return err
	}
	line.Views = append(line.Views, View{frame, movie.Segment{A: a, B: b}})
	return nil
}

// Start returns the first frame in which any line is seen, or 0 if none is.
func (d *Drawing) Start() int { return d.start }

// ShowPath shows each line between two neighbouring points. With as many lines as points, the path is closed.
func (d *Drawing) ShowPath(lines []*Line, frame int, points []movie.Point) error {
	for i, line := range lines {
		if err := d.Show(line, frame, points[i], points[(i+1)%len(points)]); err != nil {
			return err
		}
	}
	return nil
}

// Unseen returns the point that stands for one not seen.
func Unseen() movie.Point { return movie.Missing().A }

// Seen reports whether p has both of its coordinates.
func Seen(p movie.Point) bool { return !math.IsNaN(p.X) && !math.IsNaN(p.Y) }

// List quotes names for a message, up to a number that can still be read.
func List(names []string) string {
	const most = 30
	return suggest.Some("%.60q", names, most)
}
