package draw

import (
	"math"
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
