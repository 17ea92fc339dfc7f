package sheet

import (
	"fmt"
	"math"

	"github.com/abigail/abigail/internal/importer/pose"
)

// keypointColumns are the places of one keypoint's values in a row. The score is -1 if absent.
type keypointColumns struct{ x, y, score int }

// layout has the columns of each of one individual's keypoints, by the keypoint's index in the recording.
type layout map[int]*keypointColumns

// enter records that a column holds the x, y or score of a keypoint, which is added to the recording if new.
func (l layout) enter(r *pose.Recording, keypoint, value string, column int) error {
	k, err := r.AddKeypoint(keypoint)
	if err != nil {
		return err
	}
	if l[k] == nil {
		l[k] = &keypointColumns{-1, -1, -1}
	}
	place := map[string]*int{"x": &l[k].x, "y": &l[k].y, "score": &l[k].score}[value]
	if *place >= 0 {
		return fmt.Errorf("columns %d and %d are both the %s of %.40q", *place+1, column+1, value, keypoint)
	}
	*place = column
	return nil
}

func (l layout) check(r *pose.Recording) error {
	for k, name := range r.Keypoints {
		if c := l[k]; c != nil && (c.x < 0 || c.y < 0) {
			return fmt.Errorf("the keypoint %.40q lacks a column for x or for y", name)
		}
	}
	return nil
}

// pose reads one individual's n keypoints from a row.
func (s *Sheet) pose(r row, header []string, l layout, frame, n int) (p pose.Pose, err error) {
	if err := s.drawing.ReservePose(n); err != nil {
		return p, r.errorf("%w", err)
	}
	p = pose.NewPose(frame, n)
	for k := range n {
		c := l[k]
		if c == nil {
			continue
		}
		point := pose.Keypoint{Score: math.NaN()}
		if point.Point, err = s.point(r, c.x, c.y, header); err == nil && c.score >= 0 {
			point.Score, err = s.number(r, c.score, header)
		}
		if err != nil {
			return p, err
		}
		if padding := point.X == -1 && point.Y == -1 && point.Score == -1; !padding {
			p.Points[k] = point
		}
	}
	return p, nil
}
