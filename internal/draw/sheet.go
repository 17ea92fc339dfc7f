package draw

import (
	"io"
	"math"
	"slices"
	"strings"
)

// Tiled sets canvases of one width in rows, each beneath its heading.
func Tiled(tiles []*Canvas, headings []string, columns int) *Canvas {
	width := tiles[0].Width
	sheet, font := New(width*float64(columns), 0), Font{Size: max(10.5, min(width/45, 15)), Bold: true}
	var titles []string
	for first := 0; first < len(tiles); first += columns {
		top := sheet.Height + 1.6*font.Size
		for i, tile := range tiles[first:min(first+columns, len(tiles))] {
			x := float64(i) * width
			sheet.Text(Pt(x+font.Size/2, top-0.2*font.Size), font.Shorten(headings[first+i], width-font.Size), font)
			sheet.Place(tile, Pt(x, top))
			sheet.Height, titles = max(sheet.Height, math.Ceil(top+tile.Height)), append(titles, tile.Title)
		}
	}
	sheet.Title = strings.Join(titles, "; ")
	return sheet
}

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
