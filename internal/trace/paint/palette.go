package paint

import "image/color"

// Label says what a pixel shows: the backdrop, ink, or a later entry of the palette.
type Label uint8

const (
	// Backdrop is the ground on which the picture is drawn.
	Backdrop Label = iota
	// Ink is black on a light backdrop and white on a dark one, and any line too thin to show a colour of the palette.
	Ink
)

// Distances between shades, in steps of 8-bit Y'CbCr.
const (
	// sameShade exceeds what compression does to an area of one colour.
	sameShade = 14
	// inkShade is how far from black, or white, a solid area is still ink.
	inkShade = 30
	// inkContrast is the least step in luma of a line that counts. Ruled paper and the ringing of compression have less.
	inkContrast = 40
	// faintShade is how far from the backdrop a colour may be no more than a smear of compression.
	faintShade = 2 * sameShade
)

// greyChroma is the Cb and Cr of every grey.
const greyChroma = 128

// shade is a colour in studio range.
type shade struct{ y, cb, cr float32 }

func (s shade) sub(t shade) shade { return shade{s.y - t.y, s.cb - t.cb, s.cr - t.cr} }
func (s shade) add(t shade) shade { return shade{s.y + t.y, s.cb + t.cb, s.cr + t.cr} }

func (s shade) scale(k float32) shade { return shade{k * s.y, k * s.cb, k * s.cr} }

func (s shade) squaredDistance(t shade) float32 {
	d := s.sub(t)
	return d.y*d.y + d.cb*d.cb + d.cr*d.cr
}

// rgb stretches studio range, which is 16 to 235 in luma and 16 to 240 in chroma, to full range.
func (s shade) rgb() color.NRGBA {
	full := func(v float32) uint8 { return uint8(min(max(v+0.5, 0), 255)) }
	r, g, b := color.YCbCrToRGB(full((s.y-16)*255/219), full((s.cb-greyChroma)*255/224+greyChroma), full((s.cr-greyChroma)*255/224+greyChroma))
	return color.NRGBA{r, g, b, 255}
}

// inkOn returns the shade of ink on a backdrop.
func inkOn(backdrop shade) shade {
	const darkBackdrop, whiteInk, blackInk = 110, 228, 26 // lumas
	if backdrop.y < darkBackdrop {
		return shade{whiteInk, greyChroma, greyChroma}
	}
	return shade{blackInk, greyChroma, greyChroma}
}

// chromaMisfit returns the square of the distance from p's chroma to that of c, thinned with the backdrop down to a share of least.
// Video keeps chroma at half the resolution and blurs it further, so a narrow thing is paler than it was drawn.
func chromaMisfit(p, c, backdrop shade, least float32) float32 {
	const most = 1.2 // the palette's own entry may come from a narrow thing
	p, c = p.sub(backdrop), c.sub(backdrop)
	share := min(max((p.cb*c.cb+p.cr*c.cr)/(c.cb*c.cb+c.cr*c.cr+1), least), most)
	cb, cr := p.cb-share*c.cb, p.cr-share*c.cr
	return cb*cb + cr*cr
}

// palette has a shade for each label. That of Backdrop is its mean.
type palette []shade

// The least shares of its own chroma that a colour keeps inside an area, and in a line.
const areaChroma, lineChroma = 0.75, 0.4

// solid returns the label of a pixel that has the full luma of its colour and a share of its chroma, or unlabelled if the palette lacks it.
func (colours palette) solid(p, backdrop shade, leastChroma float32) Label {
	best, least := unlabelled, float32(sameShade*sameShade)
	for l := Ink + 1; int(l) < len(colours); l++ {
		dy := p.y - colours[l].y
		if misfit := dy*dy + chromaMisfit(p, colours[l], backdrop, leastChroma); misfit < least {
			best, least = l, misfit
		}
	}
	if best == unlabelled && p.squaredDistance(colours[Ink]) < inkShade*inkShade {
		return Ink
	}
	return best
}

// line returns the label of a pixel on the ridge of a line, which may cover only a part of it, or unlabelled.
// The chroma counts for less beside another colour, which bleeds into it.
func (colours palette) line(p, backdrop shade, chromaWeight float32) Label {
	const (
		leastCover = 0.45 // a line of one pixel that falls between two rows covers half of each
		worstFit   = 24   // steps
		// These weigh the luma that a pixel lacks of its colour. Ink is the likelier to be drawn thin.
		colourPenalty, inkPenalty = 0.3, 0.08
	)
	contrast := abs(p.y - backdrop.y)
	best, least := unlabelled, min(p.squaredDistance(backdrop), worstFit*worstFit)
	if contrast >= inkContrast {
		best = Ink
	}
	for l := Ink; int(l) < len(colours); l++ {
		c := colours[l]
		penalty := float32(colourPenalty)
		if l == Ink {
			if contrast < inkContrast {
				continue
			}
			penalty = inkPenalty
		}
		cover, step := float32(1), c.y-backdrop.y
		if abs(step) > 1 {
			cover = min(max((p.y-backdrop.y)/step, leastCover), 1)
		}
		dy, faint := p.y-backdrop.y-cover*step, penalty*(1-cover)*step
		if l == Ink && dy*step > 0 {
			dy = 0 // blacker than black
		}
		if misfit := dy*dy + faint*faint + chromaWeight*chromaMisfit(p, c, backdrop, lineChroma); misfit < least {
			best, least = l, misfit
		}
	}
	return best
}

func abs(v float32) float32 { return max(v, -v) }
