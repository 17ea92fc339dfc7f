package sheet

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/movie"
)

// landmarkCutoff is the visibility under which MediaPipe itself draws no landmark.
const landmarkCutoff = 0.5

// instance names one individual at one moment, which is a frame or a time.
type instance struct {
	track  string
	moment float64
	// line tells apart the rows of a wide table that have no track.
	line int
}

// landmarks reads a general table of keypoints.
type landmarks struct {
	*Sheet
	recording *pose.Recording
	header    []string
	clock     *clock
	// trackColumn is -1 if absent.
	trackColumn int
	// wide is nil for a long table, which has the other three in its place. Its series, such as pose or face, is -1 if absent.
	wide                         layout
	long                         keypointColumns
	keypointColumn, seriesColumn int
	keypoints                    map[string]int

	instances []instance
	poses     map[instance]*pose.Pose
	// short is the first row of a wide table that stops after some keypoints, and shortCounts has how many each such row gives.
	short       error
	shortCounts map[int]bool
}

// ReadKeypoints reads a table with columns for each keypoint, or with a row for each. Numbered keypoints are named unless a skeleton will be.
func (s *Sheet) ReadKeypoints(ctx context.Context, picture movie.Point, hasSkeleton bool) (*pose.Recording, error) {
	r := &pose.Recording{Cutoff: landmarkCutoff}
	t := &landmarks{Sheet: s, recording: r, keypoints: map[string]int{}, poses: map[instance]*pose.Pose{}, shortCounts: map[int]bool{}}
	err := s.eachUnderHeader(ctx, t.readHeader, func(next row) error {
		if t.wide != nil {
			return t.readWide(next)
		}
		return t.readLong(next)
	})
	if err == nil && len(t.instances) == 0 {
		err = errors.New("the table has a header but no rows")
	}
	if err == nil {
		err = t.gather()
	}
	if err != nil {
		return nil, err
	}
	r.OrderNumbered()
	if !hasSkeleton {
		r.NameNumbered(s.drawing)
	}
	hands := r.SplitHands()
	shortRowsHoldOneHand := hands && len(t.shortCounts) == 1 && t.shortCounts[len(r.Keypoints)]
	if t.short != nil && !shortRowsHoldOneHand {
		return nil, t.short
	}
	r.Noun = r.Kind("body")
	if r.TradePlaces() {
		s.drawing.Warnf("the individuals of the column %q trade places between frames, so they are linked by position instead", t.header[t.trackColumn])
		r.Unlink()
	}
	for _, who := range r.Individuals {
		if _, err := drawing.Number(who.Name); err == nil {
			who.Name = r.Noun + "-" + who.Name
		}
	}
	r.AssignIfAlone()
	return r, t.unscale(picture)
}

func (t *landmarks) readHeader(r row) error {
	t.header = slices.Clone(r.cells)
	t.clock, t.trackColumn = newClock(t.header), column(t.header, trackHeadings...)
	if isLong(t.header) {
		t.long = keypointColumns{column(t.header, "x"), column(t.header, "y"), column(t.header, append([]string{"visibility"}, confidenceHeadings...)...)}
		t.keypointColumn = column(t.header, keypointHeadings...)
		t.seriesColumn = column(t.header, "type", "landmarktype", "part")
		if id := column(t.header, "id"); t.trackColumn < 0 && id != t.keypointColumn {
			t.trackColumn = id
		}
		return nil
	}
	t.wide = layout{}
	t.trackColumn = column(t.header, append(slices.Clip(trackHeadings), "id")...)
	placed, repeats := map[string]bool{}, map[[2]string]int{}
	for _, cell := range t.header {
		if keypoint, value, _ := splitHeading(cell); value == "x" || value == "y" {
			placed[keypoint] = true
		}
	}
	for i, cell := range t.header {
		keypoint, value, _ := splitHeading(cell)
		if !placed[keypoint] {
			continue
		}
		repeats[[2]string{keypoint, value}]++
		if repeats[[2]string{keypoint, value}] > 1 {
			if value == "score" && repeats[[2]string{keypoint, "x"}] == 1 {
				continue // a second measure of one point
			}
			keypoint += " again"
			if value == "x" {
				t.drawing.Warnf("the header has %.40q twice, so the second keypoint is called %.50q", cell, keypoint)
			}
		}
		if err := t.wide.enter(t.recording, keypoint, value, i); err != nil {
			return r.errorf("%w", err)
		}
	}
	if err := t.wide.check(t.recording); err != nil {
		return r.errorf("%w", err)
	}
	return nil
}

func (t *landmarks) instanceOf(r row) (instance, error) {
	moment, err := t.clock.read(t.Sheet, r, t.header)
	return instance{track: t.identifier(r, t.trackColumn), moment: moment}, err
}

// readWide takes a row that ends before its first keypoint for a frame in which nobody was found.
func (t *landmarks) readWide(r row) error {
	if len(r.cells) < len(filled(t.header)) {
		given := 0
		for _, c := range t.wide {
			if min(c.x, c.y) < len(r.cells) {
				given++
			}
		}
		if given > 0 {
			t.short, t.shortCounts[given] = cmp.Or(t.short, r.fits(t.header)), true
		}
		r.cells = append(slices.Clone(r.cells), make([]string, len(t.header)-len(r.cells))...)
	}
	s, err := t.instanceOf(r)
	if err = cmp.Or(r.fits(t.header), err); err != nil {
		return err
	}
	p, err := t.pose(r, t.header, t.wide, 0, len(t.recording.Keypoints))
	if s.track == "" {
		s.line = r.line
	} else if t.poses[s] != nil {
		return r.errorf("%.40q has a second row for this frame; remove one", s.track)
	}
	t.instances = append(t.instances, s)
	t.poses[s] = &p
	return err
}

func (t *landmarks) readLong(r row) error {
	if err := r.fits(t.header); err != nil {
		return err
	}
	s, errInstance := t.instanceOf(r)
	point, errPoint := t.point(r, t.long.x, t.long.y, t.header)
	score, errScore := t.optional(r, t.long.score, t.header)
	name := t.identifier(r, t.keypointColumn)
	if err := cmp.Or(errInstance, errPoint, errScore); err != nil {
		return err
	}
	if t.poses[s] == nil {
		if err := t.drawing.ReservePose(0); err != nil {
			return r.errorf("%w", err)
		}
		t.instances = append(t.instances, s)
		t.poses[s] = &pose.Pose{}
	}
	if !drawing.Seen(point) {
		return nil
	}
	if name == "" {
		return r.errorf("the keypoint has no name or number")
	}
	if series := t.identifier(r, t.seriesColumn); series != "" {
		name = series + "_" + name
	}
	k, known := t.keypoints[name]
	if !known {
		var err error
		if k, err = t.recording.AddKeypoint(name); err != nil {
			return r.errorf("%w", err)
		}
		t.keypoints[name] = k
	}
	p := t.poses[s]
	if err := t.lengthen(p, k+1); err != nil {
		return r.errorf("%w", err)
	}
	if drawing.Seen(p.Points[k].Point) {
		return r.errorf(`the keypoint %.40q has a second row for this frame; if there are several individuals, tell them apart in a column "person"`, name)
	}
	p.Points[k] = pose.Keypoint{Point: point, Score: score}
	return nil
}

func (t *landmarks) lengthen(p *pose.Pose, n int) error {
	lacking := max(0, n-len(p.Points))
	if err := t.drawing.ReserveCells(int64(lacking)); err != nil {
		return err
	}
	p.Points = append(p.Points, pose.NewPose(0, lacking).Points...)
	return nil
}

// gather numbers the frames, and gives the poses to their individuals. A point at 0, 0 is how scripts write one not seen.
func (t *landmarks) gather() error {
	frames, err := t.clock.frames(t.drawing)
	if err != nil {
		return err
	}
	r, tracks := t.recording, map[string]*pose.Individual{}
	for _, s := range t.instances {
		p := t.poses[s]
		if err := t.lengthen(p, len(r.Keypoints)); err != nil {
			return err
		}
		for i, k := range p.Points {
			if k.X == 0 && k.Y == 0 {
				p.Points[i] = pose.Keypoint{Point: drawing.Unseen(), Score: math.NaN()}
			}
		}
		p.Frame = frames[s.moment]
		if s.track == "" {
			r.Unlinked = append(r.Unlinked, *p)
			continue
		}
		if tracks[s.track] == nil {
			tracks[s.track] = &pose.Individual{Name: s.track}
			r.Individuals = append(r.Individuals, tracks[s.track])
		}
		tracks[s.track].Poses = append(tracks[s.track].Poses, *p)
	}
	return nil
}

// unscale turns shares of the picture into pixels.
func (t *landmarks) unscale(picture movie.Point) error {
	var spread spread
	for k := range t.recording.Seen() {
		if !(k.Score < landmarkCutoff) {
			spread.add(k.Point)
		}
	}
	switch {
	case spread.isCentred():
		t.drawing.Warnf("the coordinates lie all round 0, as MediaPipe's world landmarks do; those move with the hips, so the body's own travel is lost")
	case spread.isScaled() && picture.X == 0:
		return errNoPicture
	case spread.isScaled():
		return t.recording.Unscale(0, picture)
	}
	return nil
}
