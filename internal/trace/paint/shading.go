package paint

import (
	"image"
	"slices"
)

// isShaded reports whether a picture has the soft gradations of a photograph. A tile of a drawing is of one luma, or has an edge with
// one luma over a good part of it.
func isShaded(picture *image.YCbCr) bool {
	const (
		flat, sharp = 4, 24 // ranges of luma
		mostSoft    = 0.1   // of the tiles; blurred drawings have a third as many, and a person before a bare wall has more
	)
	var crisp, soft, all float64
	var lumas [tile * tile]byte
	for y := 0; y+tile <= picture.Rect.Dy(); y += tile {
		for x := 0; x+tile <= picture.Rect.Dx(); x += tile {
			for row := range tile {
				copy(lumas[row*tile:], picture.Y[(y+row)*picture.YStride+x:][:tile])
			}
			if all++; slices.Max(lumas[:])-slices.Min(lumas[:]) <= flat {
				continue
			}
			slices.Sort(lumas[:])
			span, alike := lumas[len(lumas)-3]-lumas[2], 0
			for from, to := 0, 0; to < len(lumas); to++ {
				for lumas[to]-lumas[from] > max(flat-1, span/12) {
					from++
				}
				alike = max(alike, to-from+1)
			}
			switch {
			case alike >= 3*tile && span > sharp:
				crisp++
			case span <= flat, alike >= 5*tile && span > 2*flat: // as on ruled paper
			default:
				soft++
			}
		}
	}
	return soft > mostSoft*all && soft > 1.5*crisp
}
