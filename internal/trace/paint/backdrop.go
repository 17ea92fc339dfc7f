package paint

import (
	"image"

	"github.com/abigail/abigail/internal/base/disjoint"
)

// tile is the side, in pixels, of the squares in which change is noticed and the backdrop is kept.
const tile = 8

// backdrop has the shade behind each tile, so it may be a gradient.
type backdrop struct {
	shades []shade
	mean   shade
	// plain is the share of tiles that are of one colour, whichever that is.
	plain float64
}

// findBackdrop takes the largest area over which the colour changes only gently, and continues it behind all else.
func findBackdrop(picture *image.YCbCr, across, down int) backdrop {
	const (
		gentle = 5 // the most that a gradient changes from tile to tile
		rough  = 6 // the mean deviation in luma of a tile with an edge in it
	)
	shades, plain := make([]shade, across*down), make([]bool, across*down)
	areas, plainTiles := disjoint.New(len(shades)), 0
	for t := range shades {
		var deviation float32
		shades[t], deviation = tileShade(picture, tileBounds(t, across, picture.Rect))
		if plain[t] = deviation < rough; !plain[t] {
			continue
		}
		plainTiles++
		if t%across > 0 && plain[t-1] && shades[t].squaredDistance(shades[t-1]) < gentle*gentle {
			areas.Join(t, t-1)
		}
		if t >= across && plain[t-across] && shades[t].squaredDistance(shades[t-across]) < gentle*gentle {
			areas.Join(t, t-across)
		}
	}
	var known []int
	for _, area := range areas.List() {
		if len(area) > len(known) {
			known = area
		}
	}
	b := backdrop{shades: shades, plain: float64(plainTiles) / float64(len(shades))}
	for _, t := range known {
		b.mean = b.mean.add(shades[t].scale(1 / float32(len(known))))
	}
	continueBehind(shades, plain, known, across)
	return b
}

// continueBehind spreads from the known tiles, breadth first, and gives each tile that hides the backdrop the shade of the nearest that shows it.
func continueBehind(shades []shade, plain []bool, known []int, across int) {
	reached := make([]bool, len(shades))
	for _, t := range known {
		reached[t] = true
	}
	for hidden := []int(nil); len(known)+len(hidden) > 0; {
		queue := &known
		if len(known) == 0 {
			queue = &hidden
		}
		from := (*queue)[0]
		*queue = (*queue)[1:]
		for _, t := range [...]int{from - 1, from + 1, from - across, from + across} {
			wraps := t%across != from%across && t/across != from/across // round the end of a row
			if t < 0 || t >= len(shades) || wraps || reached[t] {
				continue
			}
			if reached[t] = true; plain[t] && shades[t].squaredDistance(shades[from]) <= sameShade*sameShade/2 {
				known = append(known, t)
			} else {
				shades[t], hidden = shades[from], append(hidden, t)
			}
		}
	}
}

func tileBounds(t, across int, picture image.Rectangle) image.Rectangle {
	x, y := t%across*tile, t/across*tile
	return image.Rect(x, y, x+tile, y+tile).Intersect(picture)
}

// tileShade returns the mean shade of a tile, and the mean deviation of its luma.
func tileShade(picture *image.YCbCr, r image.Rectangle) (mean shade, deviation float32) {
	pixels := pixelsOf(picture)
	n := float32(r.Dx() * r.Dy())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			mean = mean.add(pixels.at(x, y))
		}
	}
	mean = mean.scale(1 / n)
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for _, luma := range picture.Y[y*picture.YStride+r.Min.X:][:r.Dx()] {
			deviation += abs(float32(luma) - mean.y)
		}
	}
	return mean, deviation / n
}
