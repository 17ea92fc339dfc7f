// Package underlay supplies the pictures of a video, to be shown beneath the lines that were traced from it.
package underlay

import (
	"context"
	"image"
	"image/color"
	"io"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/trace/footage"
	"github.com/abigail/abigail/movie"
)

// Pictures are those of one piece of footage. They come fastest in their order, and serve one goroutine.
type Pictures struct {
	// Box is where they lie in a movie whose file has their pixels for coordinates.
	Box movie.Box

	open   func() (*footage.Reader, error)
	reader *footage.Reader
	// latest is the picture that was read last, and read counts those so far.
	latest *image.YCbCr
	read   int
}

// Open opens a video, a picture or a folder of numbered pictures.
func Open(ctx context.Context, tree filetree.Tree, path string) (_ *Pictures, err error) {
	quiet := footage.WithProgress(ctx, func(string, int, int, bool) {}) // this is not tracing
	p := &Pictures{open: func() (*footage.Reader, error) { return footage.Open(quiet, path, footage.Options{Tree: tree}) }}
	if p.reader, err = p.open(); err != nil {
		return nil, err
	}
	p.Box = movie.Box{Min: movie.Point{Y: -float64(p.reader.Height)}, Max: movie.Point{X: float64(p.reader.Width)}}
	return p, nil
}

// Close ends the decoding. It takes nil too.
func (p *Pictures) Close() {
	if p != nil {
		p.reader.Close()
	}
}

// At returns a frame, shrunk by the least whole factor that leaves no side above longest pixels. It is nil past the end.
func (p *Pictures) At(frame, longest int) (*image.RGBA, error) {
	if frame+1 < p.read {
		again, err := p.open()
		if err != nil {
			return nil, err
		}
		p.Close()
		p.reader, p.read = again, 0
	}
	for ; p.read <= frame; p.read++ {
		next, err := p.reader.Next()
		if err == io.EOF {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		p.latest = next
	}
	return shrink(p.latest, (max(p.reader.Width, p.reader.Height)+longest-1)/longest), nil
}

// shrink averages the brightness over squares of some side, so that a thin line stays in view, and takes the hue at their middles.
func shrink(from *image.YCbCr, side int) *image.RGBA {
	width, height := from.Rect.Dx(), from.Rect.Dy()
	to := image.NewRGBA(image.Rect(0, 0, (width+side-1)/side, (height+side-1)/side))
	for row := range to.Rect.Dy() {
		for column := range to.Rect.Dx() {
			square, sum := image.Rect(column*side, row*side, min((column+1)*side, width), min((row+1)*side, height)), 0
			for y := square.Min.Y; y < square.Max.Y; y++ {
				for _, luma := range from.Y[from.YOffset(square.Min.X, y):][:square.Dx()] {
					sum += int(luma)
				}
			}
			c := from.COffset(square.Min.X+square.Dx()/2, square.Min.Y+square.Dy()/2)
			luma := uint8(sum / (square.Dx() * square.Dy()))
			to.SetRGBA(column, row, footage.Ordinary(color.YCbCr{Y: luma, Cb: from.Cb[c], Cr: from.Cr[c]}))
		}
	}
	return to
}
