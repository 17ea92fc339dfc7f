package cvat

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/movie"
)

// track is one thing's shapes, in order of frame, all of one kind.
type track struct {
	element    *source.Element
	name, kind string
	shapes     []shape
	// labels names the points of a skeleton or a set of points.
	labels []string
}

// shape is a track in one frame.
type shape struct {
	frame   int
	outside bool
	// points are a box's two corners, an ellipse's centre and radii, or a path from end to end.
	points []movie.Point
	// degrees turns a box or an ellipse about its centre, clockwise on the screen.
	degrees float64
}

func (r *reader) readTrack(e *source.Element) (*track, error) {
	label := cmp.Or(e.Get("label"), "track")
	t := &track{element: e, name: strings.TrimSuffix(label+"-"+e.Get("id"), "-")}
	for _, child := range e.Children {
		if !slices.Contains([]string{"box", "ellipse", "polygon", "polyline", "points", "skeleton"}, child.Name) {
			what := t.name + " (" + child.Name + ")"
			isRepeat := len(r.skipped) > 0 && r.skipped[len(r.skipped)-1] == what
			if child.Name != "attribute" && !isRepeat {
				r.skipped = append(r.skipped, what)
			}
			continue
		}
		if t.kind = cmp.Or(t.kind, child.Name); t.kind != child.Name {
			return nil, child.Errorf("the track %q changes from <%s> to <%s>", t.name, t.kind, child.Name)
		}
		// A skeleton's shape has a place for every point that the track has shown.
		if err := r.drawing.ReserveCells(int64(len(t.labels) + strings.Count(child.Get("points"), ";"))); err != nil {
			return nil, child.Errorf("%w", err)
		}
		s, err := t.readShape(child, label)
		if err != nil {
			return nil, err
		}
		t.shapes = append(t.shapes, s)
	}
	slices.SortStableFunc(t.shapes, func(a, b shape) int { return cmp.Compare(a.frame, b.frame) })
	for i := 1; i < len(t.shapes); i++ {
		if frame := t.shapes[i].frame; frame == t.shapes[i-1].frame {
			return nil, e.Errorf("the track %q has two shapes in frame %d", t.name, frame)
		}
	}
	return t, nil
}

func isOutside(e *source.Element) bool {
	return e.Get("outside") == "1" || strings.EqualFold(e.Get("outside"), "true")
}

func (t *track) readShape(e *source.Element, label string) (s shape, err error) {
	if s.frame, err = frameNumber(e, e.Get("frame")); err != nil {
		return s, err
	}
	s.outside = isOutside(e)
	switch t.kind {
	case "box":
		err = s.readFourNumbers(e, "xtl", "ytl", "xbr", "ybr")
	case "ellipse":
		err = s.readFourNumbers(e, "cx", "cy", "rx", "ry")
	case "skeleton":
		s.points, err = t.readSkeleton(e)
	default:
		s.points, err = readPoints(e)
	}
	switch {
	case err != nil:
	case t.kind == "points":
		t.labelPoints(label, len(s.points))
	case t.kind == "polygon" && len(s.points) > 2:
		s.points = append(s.points, s.points[0])
	case t.kind != "skeleton" && len(s.points) < 2:
		err = e.Errorf("a <%s> needs at least two points", t.kind)
	}
	return s, err
}

// readFourNumbers reads the four numbers and the rotation of a box or an ellipse.
func (s *shape) readFourNumbers(e *source.Element, names ...string) error {
	var values [5]float64
	for i, name := range append(names, "rotation") {
		if name == "rotation" && e.Get(name) == "" {
			continue
		}
		var err error
		if values[i], err = drawing.Number(e.Get(name)); err != nil {
			return e.Errorf("the %s of <%s>: %w", name, e.Name, err)
		}
	}
	s.points, s.degrees = []movie.Point{{X: values[0], Y: values[1]}, {X: values[2], Y: values[3]}}, values[4]
	return nil
}

func readPoints(e *source.Element) ([]movie.Point, error) {
	var points []movie.Point
	for pair := range strings.SplitSeq(strings.TrimSuffix(e.Get("points"), ";"), ";") {
		first, second, _ := strings.Cut(pair, ",")
		x, errX := drawing.Number(first)
		y, errY := drawing.Number(second)
		if err := cmp.Or(errX, errY); err != nil {
			return nil, e.Errorf(`the points of <%s> must be "x,y;x,y": %w`, e.Name, err)
		}
		points = append(points, movie.Point{X: x, Y: y})
	}
	return points, nil
}

// labelPoints calls a track's first point by its label, and further ones label.2, label.3 and so on.
func (t *track) labelPoints(label string, n int) {
	if len(t.labels) == 0 {
		t.labels = []string{label}
	}
	for len(t.labels) < n {
		t.labels = append(t.labels, fmt.Sprintf("%s.%d", label, len(t.labels)+1))
	}
}

func (t *track) readSkeleton(e *source.Element) ([]movie.Point, error) {
	var points []movie.Point
	for _, child := range e.Children {
		if child.Name != "points" {
			continue
		}
		i := slices.Index(t.labels, child.Get("label"))
		if i < 0 {
			i = len(t.labels)
			t.labels = append(t.labels, child.Get("label"))
		}
		if i == pose.MaxKeypoints {
			return nil, child.Errorf("%w", pose.ErrTooManyKeypoints)
		}
		for len(points) < len(t.labels) {
			points = append(points, drawing.Unseen())
		}
		if !isOutside(child) {
			given, err := readPoints(child)
			if err != nil {
				return nil, err
			}
			points[i] = given[0]
		}
	}
	return points, nil
}

// equalise gives every path as many points as the one with the most, and reports whether any had fewer.
func (t *track) equalise(allowance *drawing.Allowance) (changed bool, err error) {
	model := slices.MaxFunc(t.shapes, func(a, b shape) int { return cmp.Compare(len(a.points), len(b.points)) }).points
	if err := allowance.ReserveCells(int64(len(t.shapes)) * int64(len(model))); err != nil {
		return false, err
	}
	for i, s := range t.shapes {
		changed = changed || len(s.points) < len(model)
		t.shapes[i].points = drawing.Refit(s.points, model)
	}
	return changed, nil
}

// frames yields the track's shape in every frame in which it is present, up to the video's last.
func (t *track) frames(last int) iter.Seq2[int, shape] {
	return func(yield func(int, shape) bool) {
		for i, s := range t.shapes {
			next := s
			next.frame = last + 1
			if i+1 < len(t.shapes) {
				next = t.shapes[i+1]
			}
			for frame := s.frame; frame < next.frame && !s.outside; frame++ {
				if !yield(frame, t.between(s, next, float64(frame-s.frame)/float64(next.frame-s.frame))) {
					return
				}
			}
		}
	}
}

// between returns the shape a share of the way from a to b. As in CVAT, a set of several points does not move.
func (t *track) between(a, b shape, share float64) shape {
	if share == 0 || len(a.points) != len(b.points) || t.kind == "points" && len(a.points) > 1 {
		return a
	}
	s := shape{points: slices.Clone(a.points), degrees: a.degrees + share*math.Remainder(b.degrees-a.degrees, 360)}
	for i, p := range b.points {
		if drawing.Seen(p) {
			s.points[i] = movie.Segment{A: a.points[i], B: p}.At(share)
		}
	}
	return s
}

// outline returns a shape as a path from end to end.
func (t *track) outline(s shape) []movie.Point {
	var path []movie.Point
	centre := s.points[0]
	switch t.kind {
	case "box":
		path, centre = drawing.Rectangle(s.points[0], s.points[1]).Path(), centre.Add(s.points[1]).Scale(0.5)
	case "ellipse":
		path = drawing.Ellipse(centre, s.points[1]).Path()
	default:
		return s.points
	}
	if s.degrees != 0 {
		for i, p := range path {
			path[i] = centre.Add(p.Sub(centre).Rotate(s.degrees * math.Pi / 180))
		}
	}
	return path
}
