package depict

import (
	"image"
	"math"

	"github.com/abigail/abigail/internal/draw"
)

const (
	// sourceStrength is how much of its colour a source picture keeps, so that lines show on it even where it is black.
	sourceStrength = 0.45
	// sourceSide is the most pixels on a side of a source picture in a figure.
	sourceSide = 1280
)

// Source draws the drawing's source picture, if it has one, as far as that lies in the panel.
func (s *Shot) Source(c *draw.Canvas, frame int) error {
	source := s.Drawing.Source
	if source == nil {
		return nil
	}
	picture, err := source.At(frame, sourceSide)
	if picture == nil {
		return err
	}
	for i, value := range picture.Pix {
		picture.Pix[i] = 0xff - uint8(sourceStrength*float64(0xff-value))
	}
	corner := s.View.At(draw.Pt(source.Box.Min.X, source.Box.Max.Y))
	size := source.Box.Max.Sub(source.Box.Min).Scale(s.View.Scale)
	pixel := draw.Pt(size.X/float64(picture.Rect.Dx()), size.Y/float64(picture.Rect.Dy()))
	within := func(pixels float64) int { return int(max(0, min(pixels, sourceSide))) }
	shown := picture.Rect.Intersect(image.Rectangle{
		Min: image.Pt(within(math.Ceil((s.Panel.X-corner.X)/pixel.X)), within(math.Ceil((s.Panel.Y-corner.Y)/pixel.Y))),
		Max: image.Pt(within((s.Panel.Right()-corner.X)/pixel.X), within((s.Panel.Bottom()-corner.Y)/pixel.Y)),
	})
	if !shown.Empty() {
		c.Picture(picture.SubImage(shown), draw.Rect{
			X: corner.X + pixel.X*float64(shown.Min.X), Y: corner.Y + pixel.Y*float64(shown.Min.Y),
			W: pixel.X * float64(shown.Dx()), H: pixel.Y * float64(shown.Dy()),
		})
	}
	return nil
}
