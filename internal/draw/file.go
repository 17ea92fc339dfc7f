package draw

import (
	"io"
	"slices"
)

// PrintScale is the pixels to each unit of a canvas at which a PNG file has 300 to the inch.
const PrintScale = 300.0 / 96

// IsFigureFile reports whether [Canvas.Writer] knows an extension, which is in small letters.
func IsFigureFile(extension string) bool {
	return slices.Contains([]string{".svg", ".pdf", ".png"}, extension)
}

// Writer returns the function that writes the canvas in the form that an extension names. Only .png uses the scale.
func (c *Canvas) Writer(extension string, scale float64) func(io.Writer) error {
	switch extension {
	case ".pdf":
		return c.WritePDF
	case ".png":
		return func(w io.Writer) error { return c.WritePNG(w, scale) }
	}
	return c.WriteSVG
}
