package paint

import (
	"image"
	"slices"
)

// border counts the places where two labels meet, and those of them at which the picture has no edge.
type border struct{ all, soft int }

// noteBorders looks at where the colours meet in the tiles that were painted.
func (p *Painter) noteBorders(pixels pixels) {
	const apart = 1 // pixels to either side, which clears a blended edge
	inner, width := p.bounds.Inset(apart+1), p.bounds.Dx()
	for _, t := range p.tiles {
		r := tileBounds(t, p.across, p.bounds).Intersect(inner)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				a := p.now[y*width+x]
				if a <= Ink {
					continue
				}
				for _, d := range [...]image.Point{{1, 0}, {0, 1}} {
					if b := p.now[(y+d.Y)*width+x+d.X]; b > Ink && b != a && p.solid[y*width+x] == a {
						pair := [2]Label{min(a, b), max(a, b)}
						count := p.film.borders[pair]
						step := pixels.at(x-apart*d.X, y-apart*d.Y).apart(pixels.at(x+(apart+1)*d.X, y+(apart+1)*d.Y))
						if count.all++; 4*step < p.colours[a].apart(p.colours[b]) {
							count.soft++
						}
						p.film.borders[pair] = count
					}
				}
			}
		}
	}
}

// blend reports whether two colours shade into each other where they meet, and so are tones of one surface.
func (f *Film) blend(a, b Label) bool {
	const fewest = 12
	count := f.borders[[2]Label{min(a, b), max(a, b)}]
	return f.SameHue(a, b) && count.soft >= fewest && 2*count.soft > count.all
}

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
			steepest := 0
			for i := tile; i < len(lumas); i++ {
				for _, other := range [...]int{i - min(i%tile, 1), i - tile} {
					steepest = max(steepest, int(max(lumas[i], lumas[other])-min(lumas[i], lumas[other])))
				}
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
			case span <= flat, alike >= 5*tile && steepest > flat && 3*steepest > 2*int(span): // as on ruled paper
			default:
				soft++
			}
		}
	}
	return soft > mostSoft*all && soft > 1.5*crisp
}
