package paint

import (
	"image"
)

// border counts the places where two labels meet, and those of them at which the picture has no edge.
type border struct{ all, soft int }

// noteBorders looks at where the colours meet in the tiles that were painted.
func (p *Painter) noteBorders(pixels pixels) {
	const offset = 1 // pixels to either side, which clears a blended edge
	inner, width := p.bounds.Inset(offset+1), p.bounds.Dx()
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
						step := pixels.at(x-offset*d.X, y-offset*d.Y).squaredDistance(pixels.at(x+(offset+1)*d.X, y+(offset+1)*d.Y))
						count.all++
						if underHalf := 4*step < p.colours[a].squaredDistance(p.colours[b]); underHalf { // as both are squares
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
	const fewest = 12 // places
	count := f.borders[[2]Label{min(a, b), max(a, b)}]
	return f.SameHue(a, b) && count.soft >= fewest && 2*count.soft > count.all
}
