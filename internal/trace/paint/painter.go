package paint

import (
	"errors"
	"image"
	"image/color"
	"math"
	"slices"
)

// ErrNotDrawn is the error for a picture with too little flat colour to be a drawing.
var ErrNotDrawn = errors.New("it has shading or texture throughout")

const (
	// maxColours bounds the palette. The labels above it are for marks of our own.
	maxColours = 250
	// unlabelled marks a pixel that has no label yet.
	unlabelled Label = 255
)

// Painter gives labels to the pixels of one picture after another, all of one size.
type Painter struct {
	bounds       image.Rectangle
	across, down int
	// grain is nil unless the first picture is dithered or noisy.
	grain    *grain
	changes  changeDetector
	backdrop backdrop
	colours  palette
	// solid has the labels of the pixels inside areas of one colour, and ridge has those of the middles of lines as well.
	solid, ridge []Label
	film         Film
	// now has the labels of the picture, tiles lists those that are being painted, and open their pixels that have no label yet.
	now   []Label
	tiles []int
	open  []image.Point
}

// NewPainter returns a painter for pictures of a size.
func NewPainter(width, height int) *Painter {
	p := &Painter{bounds: image.Rect(0, 0, width, height), across: (width + tile - 1) / tile, down: (height + tile - 1) / tile}
	p.solid, p.ridge, p.now = make([]Label, width*height), make([]Label, width*height), make([]Label, width*height)
	p.changes = changeDetector{across: p.across, drift: make([]uint16, p.across*p.down), step: make([]uint8, p.across*p.down)}
	p.film = Film{Width: width, Height: height, shown: make([]Label, width*height), borders: map[[2]Label]border{}}
	return p
}

// Add paints the next picture.
func (p *Painter) Add(picture *image.YCbCr) error {
	first := p.changes.last == nil
	if first || p.changes.last.SubsampleRatio != picture.SubsampleRatio {
		p.changes.last = image.NewYCbCr(p.bounds, picture.SubsampleRatio)
		p.grain = grainOf(picture)
	}
	if p.grain != nil {
		picture = p.grain.without(picture)
	}
	p.tiles = p.changes.changed(picture, p.tiles[:0])
	if first || len(p.tiles) > p.across*p.down/2 { // a cut or a fade
		if err := p.resetBackdrop(picture); err != nil {
			return err
		}
	}
	pixels := pixelsOf(picture)
	if p.admit(pixels, p.paintSolid(pixels)) {
		p.takeAllTiles()
		p.paintSolid(pixels)
	}
	p.paintRidges(pixels)
	p.paintEdges(pixels)
	const bordersEvery = 8 // pictures
	if p.film.Len()%bordersEvery == 0 {
		p.noteBorders(pixels)
	}
	p.film.record(p.now, p.tiles, p.across)
	return nil
}

// Film returns all that has been painted.
func (p *Painter) Film() *Film {
	p.film.Colours = make([]color.NRGBA, len(p.colours))
	for l, c := range p.colours {
		p.film.Colours[l] = c.rgb()
	}
	p.film.shades = p.colours
	return &p.film
}

func (p *Painter) resetBackdrop(picture *image.YCbCr) error {
	const leastPlain = 0.3 // of the tiles; a crowded drawing has twice as many
	if p.backdrop = findBackdrop(picture, p.across, p.down); p.backdrop.plain < leastPlain || isShaded(picture) {
		return ErrNotDrawn
	}
	if p.colours == nil {
		p.colours = make(palette, Ink+1)
	}
	p.colours[Backdrop], p.colours[Ink] = p.backdrop.mean, inkOn(p.backdrop.mean)
	p.takeAllTiles()
	return nil
}

func (p *Painter) takeAllTiles() {
	p.tiles = p.tiles[:0]
	for t := range p.across * p.down {
		p.tiles = append(p.tiles, t)
	}
}

// paintSolid labels the backdrop and the insides of areas, leaves the other pixels open, and returns the colours that it lacked.
func (p *Painter) paintSolid(pixels pixels) (missing newColours) {
	p.open = p.open[:0]
	for _, t := range p.tiles {
		r, behind := tileBounds(t, p.across, p.bounds), p.backdrop.shades[t]
		known, knownLabel := behind, Backdrop // neighbours in an area are often just alike
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x, i := r.Min.X, y*p.bounds.Max.X+r.Min.X; x < r.Max.X; x, i = x+1, i+1 {
				s, label := pixels.at(x, y), unlabelled
				switch {
				case s == known:
					label = knownLabel
				case s.squaredDistance(behind) < sameShade*sameShade:
					label = Backdrop
				case !p.evenLuma(pixels, x, y): // an edge or a line
				case !evenChroma(pixels, x, y):
					if abs(s.y-behind.y) >= inkContrast && p.colours.solid(s, behind, lineChroma) == unlabelled {
						missing.add(s, image.Pt(x, y), true)
					}
				default:
					if label = p.colours.solid(s, behind, areaChroma); label == unlabelled {
						missing.add(s, image.Pt(x, y), false)
					} else {
						known, knownLabel = s, label
					}
				}
				p.solid[i], p.ridge[i], p.now[i] = label, label, label
				if label == unlabelled {
					p.open = append(p.open, image.Pt(x, y))
				}
			}
		}
	}
	return missing
}

// even reports whether a sample of a plane is within some steps of its neighbours on all four sides.
func even(plane []byte, i, stride int, within byte) bool {
	a, b, c, d, e := plane[i-1], plane[i], plane[i+1], plane[i-stride], plane[i+stride]
	return max(a, b, c)-min(a, b, c) <= within && max(d, b, e)-min(d, b, e) <= within
}

// evenLuma reports whether a pixel has the luma of its neighbours. One at the picture's edge is not judged.
func (p *Painter) evenLuma(pixels pixels, x, y int) bool {
	const within = 9 // steps
	reach := 1 + pixels.halved
	interior := x >= reach && y >= reach && x < p.bounds.Max.X-reach && y < p.bounds.Max.Y-reach
	return interior && even(pixels.Y, y*pixels.YStride+x, pixels.YStride, within)
}

func evenChroma(pixels pixels, x, y int) bool {
	const within = 12 // steps
	c := y>>pixels.halved*pixels.CStride + x>>pixels.halved
	return even(pixels.Cb, c, pixels.CStride, within) && even(pixels.Cr, c, pixels.CStride, within)
}

// around returns the pixels within reach of one, as far as they are in the picture.
func (p *Painter) around(at image.Point, reach int) image.Rectangle {
	return image.Rectangle{
		image.Pt(max(at.X-reach, 0), max(at.Y-reach, 0)),
		image.Pt(min(at.X+reach+1, p.bounds.Max.X), min(at.Y+reach+1, p.bounds.Max.Y))}
}

func (p *Painter) behind(at image.Point) shade {
	return p.backdrop.shades[at.Y/tile*p.across+at.X/tile]
}

// paintRidges labels the open pixels that are no blend of their neighbours: the middles of lines, and the rims of areas.
func (p *Painter) paintRidges(pixels pixels) {
	const besideColour = 0.2 // the weight of chroma into which a neighbour bleeds
	var near []Label
	p.open = slices.DeleteFunc(p.open, func(at image.Point) bool {
		if p.isBlend(pixels, at) {
			return false
		}
		near = near[:0]
		r := p.around(at, 2)
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for _, l := range p.solid[y*p.bounds.Max.X+r.Min.X:][:r.Dx()] {
				if l != Backdrop && l != unlabelled && !slices.Contains(near, l) {
					near = append(near, l)
				}
			}
		}
		s, behind := pixels.at(at.X, at.Y), p.behind(at)
		label, least := unlabelled, float32(math.MaxFloat32)
		for _, l := range near {
			if d := s.squaredDistance(p.colours[l]); abs(s.y-p.colours[l].y) < sameShade && d < least {
				label, least = l, d
			}
		}
		switch {
		case label == unlabelled && p.isRinging(pixels, at): // left for paintEdges
		case len(near) == 0:
			label = p.colours.line(s, behind, 1)
		case abs(s.y-behind.y) < sameShade && s.squaredDistance(behind) < least:
			label = unlabelled
		case label == unlabelled:
			label = p.colours.line(s, behind, besideColour)
		}
		i := at.Y*p.bounds.Max.X + at.X
		p.ridge[i], p.now[i] = label, label
		return label != unlabelled
	})
}

// isRinging reports whether a pixel is only the overshoot of compression beside a much stronger step the other way.
func (p *Painter) isRinging(pixels pixels, at image.Point) bool {
	const stronger = 2.5
	behind := p.behind(at).y
	own, r := float32(pixels.Y[at.Y*pixels.YStride+at.X])-behind, p.around(at, 3)
	for y := r.Min.Y; y < r.Max.Y && abs(own) < inkContrast; y++ {
		for _, luma := range pixels.Y[y*pixels.YStride+r.Min.X:][:r.Dx()] {
			if (behind-float32(luma))*own > stronger*own*own {
				return true
			}
		}
	}
	return false
}

// isBlend reports whether a pixel's luma lies between those of its neighbours, in the direction in which they differ most.
func (p *Painter) isBlend(pixels pixels, at image.Point) bool {
	const step = 8 // of luma; less is noise
	r := p.around(at, 1)
	luma := func(x, y int) float32 { return float32(pixels.Y[y*pixels.YStride+x]) }
	own := luma(at.X, at.Y)
	a, b := luma(r.Min.X, at.Y)-own, luma(r.Max.X-1, at.Y)-own
	if c, d := luma(at.X, r.Min.Y)-own, luma(at.X, r.Max.Y-1)-own; abs(c)+abs(d) > abs(a)+abs(b) {
		a, b = c, d
	}
	return min(a, b) < -step && max(a, b) > step
}

// paintEdges gives each pixel that is still open the label of the labelled neighbour that it is most like.
// So an edge lies where the colour is halfway, however faint the line.
func (p *Painter) paintEdges(pixels pixels) {
	for _, at := range p.open {
		s := pixels.at(at.X, at.Y)
		label, least := Backdrop, s.squaredDistance(p.behind(at))
		for reach, found := 1, false; reach <= 2 && !found; reach++ {
			r := p.around(at, reach)
			for y := r.Min.Y; y < r.Max.Y; y++ {
				for x := r.Min.X; x < r.Max.X; x++ {
					if l := p.ridge[y*p.bounds.Max.X+x]; l != Backdrop && l != unlabelled {
						found = true
						if d := s.squaredDistance(pixels.at(x, y)); d < least {
							label, least = l, d
						}
					}
				}
			}
		}
		p.now[at.Y*p.bounds.Max.X+at.X] = label
	}
}
