package video

import (
	"bytes"
	"image"
	"image/color"

	"github.com/abigail/abigail/internal/draw"
)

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

// quantiser holds a palette of the drawing colours in all their strengths, which smoothed edges need.
type quantiser struct {
	palette color.Palette
	nearest map[color.RGBA]uint8
}

func newQuantiser() *quantiser {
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
	return &quantiser{palette, map[color.RGBA]uint8{}}
}

// convert returns what has changed since the previous picture. All else is left clear, which takes next to no room.
func (q *quantiser) convert(picture *image.RGBA, previous []byte) *image.Paletted {
	box := changed(picture, previous)
	patch := image.NewPaletted(box, q.palette)
	last, index := color.RGBA{}, uint8(0)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if at := picture.PixOffset(x, y); previous != nil && [4]byte(picture.Pix[at:]) == [4]byte(previous[at:]) {
				continue
			}
			if pixel := picture.RGBAAt(x, y); pixel != last {
				var known bool
				if index, known = q.nearest[pixel]; !known {
					index = uint8(q.palette.Index(pixel))
					q.nearest[pixel] = index
				}
				last = pixel
			}
			patch.SetColorIndex(x, y, index)
		}
	}
	return patch
}
