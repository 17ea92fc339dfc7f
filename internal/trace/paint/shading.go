package paint

import (
	"image"
	"slices"
)

// isShaded reports whether a picture has the soft gradations of a photograph.
func isShaded(picture *image.YCbCr) bool {
	const (
		mostSoft        = 0.1 // of the tiles; blurred drawings have a third as many, and a person before a bare wall has more
		mostSoftToCrisp = 1.5
	)
	var crisp, soft, all float64
	var lumas [tile * tile]byte
	for y := 0; y+tile <= picture.Rect.Dy(); y += tile {
		for x := 0; x+tile <= picture.Rect.Dx(); x += tile {
			for row := range tile {
				copy(lumas[row*tile:], picture.Y[(y+row)*picture.YStride+x:][:tile])
			}
			all++
			switch textureOf(&lumas) {
			case crispTile:
				crisp++
			case softTile:
				soft++
			}
		}
	}
	return soft > mostSoft*all && soft > mostSoftToCrisp*crisp
}

// texture is how the luma varies within a tile. In a drawing it is plain or crisp.
type texture int

const (
	// plainTile is of one luma, or has only a faint line, as on ruled paper.
	plainTile texture = iota
	// crispTile has an edge, with one luma over a good part of it.
	crispTile
	// softTile has a gradation.
	softTile
)

// textureOf reorders the lumas, which are given row by row.
func textureOf(lumas *[tile * tile]byte) texture {
	const (
		flat, sharp        = 4, 24              // ranges of luma
		outliers           = 2                  // pixels at either end of the range, which may be noise
		goodPart, mostPart = 3 * tile, 5 * tile // pixels
	)
	if slices.Max(lumas[:])-slices.Min(lumas[:]) <= flat {
		return plainTile
	}
	steepest := 0
	for i := tile; i < len(lumas); i++ {
		left, above := i-min(i%tile, 1), i-tile
		for _, other := range [...]int{left, above} {
			steepest = max(steepest, int(max(lumas[i], lumas[other])-min(lumas[i], lumas[other])))
		}
	}
	slices.Sort(lumas[:])
	span := lumas[len(lumas)-1-outliers] - lumas[outliers]
	alike, within := 0, max(flat-1, span/12) // the most pixels that are within so many steps of each other
	for from, to := 0, 0; to < len(lumas); to++ {
		for lumas[to]-lumas[from] > within {
			from++
		}
		alike = max(alike, to-from+1)
	}
	abrupt := steepest > flat && 3*steepest > 2*int(span)
	switch {
	case alike >= goodPart && span > sharp:
		return crispTile
	case span <= flat, alike >= mostPart && abrupt:
		return plainTile
	}
	return softTile
}
