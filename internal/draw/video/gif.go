// Package video encodes a run of pictures as an animated GIF or, through ffmpeg, as MP4.
// Every picture becomes exactly one frame.
package video

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math"

	"github.com/abigail/abigail/internal/draw"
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
	inks, pixels := newInks(), 0
	tick := func(frame int) float64 {
		return math.Round(float64(frame) * ticksPerSecond / min(film.FPS, FastestGIF))
	}
	for frame := range film.Frames {
		picture, err := film.Picture(frame)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		patch := inks.convert(picture, previous)
		if pixels += len(patch.Pix); pixels > mostGIFPixels {
			return ErrTooLong
		}
		previous = append(previous[:0], picture.Pix...)
		out.Config = image.Config{ColorModel: inks.palette, Width: picture.Rect.Dx(), Height: picture.Rect.Dy()}
		out.Image = append(out.Image, patch)
		out.Delay = append(out.Delay, int(min(tick(frame+1)-tick(frame), math.MaxUint16)))
		out.Disposal = append(out.Disposal, gif.DisposalNone)
	}
	return gif.EncodeAll(w, &out)
}

// changed returns a rectangle, never empty, around the pixels that differ from the previous picture's.
func changed(picture *image.RGBA, previous []byte) image.Rectangle {
	if previous == nil {
		return picture.Rect
	}
	var box image.Rectangle
	for y := range picture.Rect.Dy() {
		now, before := picture.Pix[y*picture.Stride:][:picture.Stride], previous[y*picture.Stride:][:picture.Stride]
		if bytes.Equal(now, before) {
			continue
		}
		first, last := 0, len(now)-1
		for now[first] == before[first] {
			first++
		}
		for now[last] == before[last] {
			last--
		}
		box = box.Union(image.Rect(first/4, y, last/4+1, y+1))
	}
	return box.Union(image.Rectangle{box.Min, box.Min.Add(image.Pt(1, 1))})
}

// inks is a palette of the drawing colours in all their strengths, which smoothed edges need.
type inks struct {
	palette color.Palette
	nearest map[color.RGBA]uint8
}

func newInks() *inks {
	const strengths = 15
	bases := []draw.Colour{{A: 0xff}, draw.Ink, draw.Grey}
	for i := range draw.Hues {
		bases = append(bases, draw.Palette(i), draw.Palette(i).Mix(draw.Ink, 0.3))
	}
	palette := color.Palette{color.RGBA{}, color.RGBA(draw.White), color.RGBA(draw.Pale), color.RGBA(draw.Rule)}
	for _, base := range bases {
		for step := range strengths {
			palette = append(palette, color.RGBA(base.Mix(draw.White, float64(step)/strengths)))
		}
	}
	const fewerStrengths = 4 // all that fit into a GIF's 256 colours
	for i := draw.Hues; i < draw.ChosenHues; i++ {
		for step := range fewerStrengths {
			palette = append(palette, color.RGBA(draw.Palette(i).Mix(draw.White, 0.8*float64(step)/(fewerStrengths-1))))
		}
	}
	return &inks{palette, map[color.RGBA]uint8{}}
}

// convert returns what has changed since the previous picture. All else is left clear, which takes next to no room.
func (k *inks) convert(picture *image.RGBA, previous []byte) *image.Paletted {
	box := changed(picture, previous)
	patch := image.NewPaletted(box, k.palette)
	last, index := color.RGBA{}, uint8(0)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if at := picture.PixOffset(x, y); previous != nil && [4]byte(picture.Pix[at:]) == [4]byte(previous[at:]) {
				continue
			}
			if pixel := picture.RGBAAt(x, y); pixel != last {
				var known bool
				if index, known = k.nearest[pixel]; !known {
					index = uint8(k.palette.Index(pixel))
					k.nearest[pixel] = index
				}
				last = pixel
			}
			patch.SetColorIndex(x, y, index)
		}
	}
	return patch
}
