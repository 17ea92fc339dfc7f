// Package video encodes a run of pictures as an animated GIF or, through ffmpeg, as MP4.
// Every picture becomes exactly one frame.
package video

import (
	"context"
	"errors"
	"image"
	"image/gif"
	"io"
	"math"
)

// Film is a run of pictures of one size.
type Film struct {
	FPS    float64
	Frames int
	// Picture is called for each frame in order, and may reuse its image.
	Picture func(frame int) (*image.RGBA, error)
}

// A GIF counts time in hundredths of a second, and browsers stretch a delay of less than two to ten.
const (
	ticksPerSecond = 100
	shortestDelay  = 2
	// FastestGIF is the highest frame rate that a GIF can keep. A faster film plays slowed down to it.
	FastestGIF = ticksPerSecond / shortestDelay
)

// mostGIFPixels bounds the changed pixels of all frames together, which the encoder holds in memory.
const mostGIFPixels = 1 << 30

// ErrTooLong says that a film does not fit in a GIF.
var ErrTooLong = errors.New("the movie is too long for a GIF")

// WriteGIF writes a film that loops. Delays are rounded so that no error builds up over the film.
func WriteGIF(ctx context.Context, w io.Writer, film Film) error {
	var out gif.GIF
	var previous []byte
	quantiser, pixels := newQuantiser(), 0
	tick := func(frame int) float64 {
		return math.Round(float64(frame) * ticksPerSecond / min(film.FPS, FastestGIF))
	}
	for frame := range film.Frames {
		picture, err := film.Picture(frame)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		patch := quantiser.convert(picture, previous)
		if pixels += len(patch.Pix); pixels > mostGIFPixels {
			return ErrTooLong
		}
		previous = append(previous[:0], picture.Pix...)
		out.Config = image.Config{ColorModel: quantiser.palette, Width: picture.Rect.Dx(), Height: picture.Rect.Dy()}
		out.Image = append(out.Image, patch)
		out.Delay = append(out.Delay, int(min(tick(frame+1)-tick(frame), math.MaxUint16)))
		out.Disposal = append(out.Disposal, gif.DisposalNone)
	}
	return gif.EncodeAll(w, &out)
}
