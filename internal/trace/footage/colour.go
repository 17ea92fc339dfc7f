package footage

import (
	"image"
	"image/color"
	"image/draw"
)

// The levels of studio range.
const (
	blackLuma  = 16
	whiteLuma  = 235
	greyChroma = 128
)

// studio converts a colour by the matrix of BT.601, in 16-bit fixed point.
func studio(red, green, blue uint8) color.YCbCr {
	const half = 1 << 15
	r, g, b := int32(red), int32(green), int32(blue)
	return color.YCbCr{
		Y:  uint8(blackLuma + (16829*r+33039*g+6416*b+half)>>16),
		Cb: uint8(greyChroma + (-9714*r-19070*g+28784*b+half)>>16),
		Cr: uint8(greyChroma + (28784*r-24103*g-4681*b+half)>>16),
	}
}

// Ordinary converts a colour of a frame. The frame's own At method would take it to be in full range.
func Ordinary(c color.YCbCr) color.RGBA {
	level := func(fixed int32) uint8 { return uint8(min(max((fixed+1<<15)>>16, 0), 255)) }
	luma, cb, cr := 76309*(int32(c.Y)-blackLuma), int32(c.Cb)-greyChroma, int32(c.Cr)-greyChroma
	return color.RGBA{level(luma + 104597*cr), level(luma - 25675*cb - 53279*cr), level(luma + 132201*cb), 255}
}

// flatten puts a picture of the frame's size over white, into a 4:4:4 frame.
func flatten(frame *image.YCbCr, picture image.Image) {
	row := image.NewRGBA(image.Rect(0, 0, frame.Rect.Dx(), 1))
	for y := range frame.Rect.Dy() {
		draw.Draw(row, row.Rect, picture, picture.Bounds().Min.Add(image.Pt(0, y)), draw.Src)
		for x := range frame.Rect.Dx() {
			p, i := row.Pix[4*x:4*x+4], y*frame.YStride+x
			paper := 255 - p[3]
			c := studio(p[0]+paper, p[1]+paper, p[2]+paper)
			frame.Y[i], frame.Cb[i], frame.Cr[i] = c.Y, c.Cb, c.Cr
		}
	}
}

// blendOverWhite puts a 4:4:4 frame with a plane of opacity over white.
func blendOverWhite(frame *image.YCbCr, alpha []byte) {
	mix := func(ink, paper, opacity uint8) uint8 {
		return uint8((int(ink)*int(opacity) + int(paper)*int(255-opacity) + 127) / 255)
	}
	for i, a := range alpha {
		if a != 255 {
			frame.Y[i], frame.Cb[i], frame.Cr[i] = mix(frame.Y[i], whiteLuma, a), mix(frame.Cb[i], greyChroma, a), mix(frame.Cr[i], greyChroma, a)
		}
	}
}

// whiten clears a part of a 4:4:4 frame.
func whiten(frame *image.YCbCr, part image.Rectangle) {
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for i := y*frame.YStride + part.Min.X; i < y*frame.YStride+part.Max.X; i++ {
			frame.Y[i], frame.Cb[i], frame.Cr[i] = whiteLuma, greyChroma, greyChroma
		}
	}
}
