package paint

import (
	"image"
)

// pixels reads a picture of either chroma resolution.
type pixels struct {
	*image.YCbCr
	// halved is 1 if a chroma sample serves two pixels each way, and otherwise 0.
	halved int
}

func pixelsOf(picture *image.YCbCr) pixels {
	if picture.SubsampleRatio == image.YCbCrSubsampleRatio420 {
		return pixels{picture, 1}
	}
	return pixels{picture, 0}
}

func (p pixels) at(x, y int) shade {
	c := y>>p.halved*p.CStride + x>>p.halved
	return shade{float32(p.Y[y*p.YStride+x]), float32(p.Cb[c]), float32(p.Cr[c])}
}

// plane is samples in rows.
type plane struct {
	samples               []byte
	stride, width, height int
}

func (p plane) row(y int) []byte { return p.samples[y*p.stride:][:p.width] }

func planesOf(picture *image.YCbCr) [3]plane {
	width, height, halved := picture.Rect.Dx(), picture.Rect.Dy(), pixelsOf(picture).halved
	across, down := (width+halved)>>halved, (height+halved)>>halved
	return [3]plane{{picture.Y, picture.YStride, width, height}, {picture.Cb, picture.CStride, across, down}, {picture.Cr, picture.CStride, across, down}}
}
