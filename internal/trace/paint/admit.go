package paint

import (
	"image"
	"slices"
)

// newColour is a colour that the palette lacks, with the pixels that have it.
type newColour struct {
	mean   shade
	pixels []image.Point
	// narrow says that the pixels are in a bar too narrow to show all of its chroma.
	narrow bool
}

type newColours []newColour

func (n *newColours) add(s shade, at image.Point, narrow bool) {
	for i := range *n {
		if c := &(*n)[i]; c.narrow == narrow && c.mean.squaredDistance(s) < sameShade*sameShade/2 {
			c.pixels = append(c.pixels, at)
			c.mean = c.mean.add(s.sub(c.mean).scale(1 / float32(len(c.pixels))))
			return
		}
	}
	const mostCandidates = 4 * maxColours // most will have too few pixels
	if len(*n) < mostCandidates {
		*n = append(*n, newColour{s, []image.Point{at}, narrow})
	}
}

// admit adds to the palette the colours that enough pixels have in their own right, and reports whether there were any.
// Those of areas come before those of bars, and the commonest first, since they are the purest.
func (p *Painter) admit(pixels pixels, missing newColours) bool {
	before := len(p.colours)
	slices.SortStableFunc(missing, func(a, b newColour) int { return len(b.pixels) - len(a.pixels) })
	for _, narrow := range []bool{false, true} {
		for _, c := range missing {
			if c.narrow == narrow && len(p.colours) < maxColours && p.deservesEntry(pixels, c) {
				p.colours = append(p.colours, c.mean)
			}
		}
	}
	return len(p.colours) > before
}

// deservesEntry reports whether the palette still lacks a colour, and enough of its pixels are not merely tinted.
func (p *Painter) deservesEntry(pixels pixels, c newColour) bool {
	const (
		leastInArea, leastInBar = 4, 16 // pixels; fewer come about where lines cross
		leastFaint              = 100   // and fewer of a colour near the backdrop's where compression smears a line
		later                   = 3     // times as many after the first picture, since each of many pictures is a chance for a flaw
	)
	needed, chroma := leastInArea, float32(areaChroma)
	if c.narrow {
		needed, chroma = leastInBar, lineChroma
	}
	if isFaint(c.mean, p.colours[Backdrop]) {
		needed = leastFaint
	} else if p.film.Len() > 0 {
		needed *= later
	}
	if len(c.pixels) < needed || p.colours.solid(c.mean, p.colours[Backdrop], chroma) != unlabelled {
		return false
	}
	own := 0
	for i := 0; i < len(c.pixels) && own < needed; i++ {
		if !p.isTinted(pixels, c.pixels[i]) {
			own++
		}
	}
	return own == needed
}

// isTinted reports whether a pixel may be of a known colour, into which the chroma of another has bled: whether a pixel close by has
// about its luma and is known. One with the backdrop's luma must be faint, or be near a stronger tone of its hue.
func (p *Painter) isTinted(pixels pixels, at image.Point) bool {
	const bleeds, likeLuma, stronger = 6, 20, 1.3 // pixels, steps of luma, and a ratio of chromas
	own, behind, r := pixels.at(at.X, at.Y), p.behind(at), p.around(at, bleeds)
	tint := own.sub(behind)
	for y := r.Min.Y; y < r.Max.Y; y += 2 {
		for x := r.Min.X; x < r.Max.X; x += 2 {
			s := pixels.at(x, y)
			d, like := s.sub(behind), abs(s.y-own.y) < likeLuma
			if like && s.squaredDistance(behind) < sameShade*sameShade {
				if isFaint(own, behind) {
					return true
				}
				continue
			}
			known := like && p.colours.solid(s, behind, areaChroma) != unlabelled
			strongerTone := abs(tint.y) < likeLuma && d.cb*tint.cb+d.cr*tint.cr > stronger*(tint.cb*tint.cb+tint.cr*tint.cr)
			if known || strongerTone {
				return true
			}
		}
	}
	return false
}

func isFaint(s, backdrop shade) bool { return s.squaredDistance(backdrop) < faintShade*faintShade }
