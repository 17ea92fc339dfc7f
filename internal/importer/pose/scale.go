package pose

import (
	"errors"
	"iter"
	"slices"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

// ErrNoPicture asks for the size that coordinates were scaled by.
var ErrNoPicture = errors.New("the coordinates are scaled to the picture, which distorts shapes; give the video's size, as in --picture 1920x1080")

func (r *Recording) poses() iter.Seq[Pose] {
	return func(yield func(Pose) bool) {
		for _, who := range append(slices.Clip(r.Individuals), &Individual{Poses: r.Unlinked}) {
			for _, p := range who.Poses {
				if !yield(p) {
					return
				}
			}
		}
	}
}

// Seen yields every keypoint that is seen, for reading or for moving.
func (r *Recording) Seen() iter.Seq[*Keypoint] {
	return func(yield func(*Keypoint) bool) {
		for p := range r.poses() {
			for i := range p.Points {
				if drawing.Seen(p.Points[i].Point) && !yield(&p.Points[i]) {
					return
				}
			}
		}
	}
}

// Unscale turns coordinates that run from origin to 1 across the picture into pixels.
func (r *Recording) Unscale(origin float64, picture movie.Point) error {
	if picture.X == 0 {
		return ErrNoPicture
	}
	for k := range r.Seen() {
		k.Point = movie.Point{X: (k.X - origin) / (1 - origin) * picture.X, Y: (k.Y - origin) / (1 - origin) * picture.Y}
	}
	return nil
}
