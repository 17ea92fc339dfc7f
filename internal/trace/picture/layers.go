package picture

import (
	"slices"

	"github.com/abigail/abigail/internal/trace/paint"
	"github.com/abigail/abigail/internal/trace/region"
)

// The slenderness of what may be a stroke, and of what can only be strokes, such as a stick figure.
const slender, wiry = 36, 110

// layer is, for each frame, the blobs of one colour that no body explains.
type layer struct {
	label  paint.Label
	frames [][]*blob
}

// isLineDrawing reports whether nothing is filled, and either one pen drew it all or some shape is left hollow.
func (st *study) isLineDrawing() bool {
	const samples, seldom = 40, 0.2
	var frames, filled, hollow, coloured float64
	for t := 0; t < len(st.frames); t += 1 + len(st.frames)/samples {
		blobs := st.frames[t]
		if frames++; slices.ContainsFunc(blobs, st.isFilled) {
			filled++
		}
		if slices.ContainsFunc(blobs, (*blob).isHollow) {
			hollow++
		}
		if slices.ContainsFunc(blobs, func(b *blob) bool {
			return !st.alike(st.pen(b.label), st.pen(blobs[0].label)) && b.area > 8*float64(st.speck)
		}) {
			coloured++
		}
	}
	return filled < seldom*frames && (coloured < seldom*frames || hollow > seldom*frames)
}

func (st *study) isFilled(b *blob) bool {
	widest := float64(st.widestStroke)
	outlined, stout, width := b.outline > 0, b.slenderness() < slender, b.width()
	return outlined && width > widest/3 || stout && width > widest/2 || width > widest
}

// isHollow reports whether a blob is one line round one hole.
func (b *blob) isHollow() bool {
	return len(b.loops) == 2 && b.slenderness() >= slender && similar(lengthOf(b.loops[0]), lengthOf(b.loops[1]), 0.6)
}

// pen returns the label under which a colour's strokes are traced. A thin grey line cannot be told from a thinner black one.
func (st *study) pen(label paint.Label) paint.Label {
	if st.film.Neutral(label) {
		return paint.Ink
	}
	return label
}

// isStrokes reports whether a blob stands for its centre lines whether it moves or not. Among filled shapes, a bar is a board.
func (st *study) isStrokes(b *blob) bool {
	thin := b.width() <= float64(st.widestStroke)*0.4
	looped := len(b.loops) > 1 && b.width() <= float64(st.widestStroke)
	slenderInk := st.alike(b.label, paint.Ink) && b.slenderness() >= slender
	return st.lineDrawing || slenderInk && (thin || looped)
}

// findPens returns, for each colour, the width of its strokes if it is mostly drawn in thin ones, and otherwise 0.
func (st *study) findPens() []float64 {
	const samples, thin = 20, 0.62 // frames, and a share of the widest stroke
	pens := make([]float64, len(st.film.Colours))
	for label := range pens {
		var whole, area, perimeter float64
		branched := false // a lone bar is a board
		for t := 0; t < len(st.frames); t += 1 + len(st.frames)/samples {
			for _, b := range st.frames[t] {
				if !st.alike(b.label, paint.Label(label)) {
					continue
				}
				if whole += b.area; b.slenderness() > slender && b.outline == 0 && b.width() <= thin*float64(st.widestStroke) {
					area, perimeter, branched = area+b.area, perimeter+b.perimeter, branched || b.slenderness() > wiry && !b.isBar()
				}
			}
		}
		if branched && 2*area > whole {
			pens[label] = 2 * area / perimeter
		}
	}
	return pens
}

// isPenned reports whether a blob is no wider than the strokes that its colour is mostly drawn in.
func (st *study) isPenned(b *blob) bool { return b.width() <= 1.25*st.pens[b.label] }

// isHairline reports whether a blob is a line too thin to keep its colour through compression.
func (st *study) isHairline(b *blob) bool {
	const thinnest = 2.4 // pixels
	if pen := st.pens[b.label]; pen > 0 {
		return pen < thinnest && st.isPenned(b)
	}
	return b.width() < thinnest && b.slenderness() > slender && b.clear > 0.8
}

// leftovers sorts what the bodies do not explain by colour, and into strokes and filled shapes.
func (st *study) leftovers(bodies []body) (strokes, supple []layer) {
	add := func(layers *[]layer, t int, b *blob, label paint.Label) {
		i := slices.IndexFunc(*layers, func(l layer) bool { return st.alike(l.label, label) })
		if i < 0 {
			i, *layers = len(*layers), append(*layers, layer{label, make([][]*blob, len(st.frames))})
		}
		(*layers)[i].frames[t] = append((*layers)[i].frames[t], b)
	}
	var all []layer
	for t, blobs := range st.frames {
		for i, b := range blobs {
			switch {
			case st.lineDrawing, st.isHairline(b): // such lines lose their colours in places
				add(&strokes, t, b, paint.Ink)
			case st.isStrokes(b):
				add(&strokes, t, b, st.pen(b.label))
			case !st.explained(t, i):
				for _, rest := range st.uncovered(b, t, bodies) {
					add(&all, t, rest, b.label)
				}
			}
		}
	}
	for _, l := range all {
		if !l.isWiry() && st.pens[l.label] == 0 {
			supple = append(supple, l)
			continue
		}
		for t, blobs := range l.frames {
			for _, b := range blobs {
				add(&strokes, t, b, l.label)
			}
		}
	}
	return strokes, supple
}

// isWiry reports whether most of a layer's paint is in blobs that can only be strokes.
func (l layer) isWiry() bool {
	var limbs, whole float64
	for _, b := range slices.Concat(l.frames...) {
		if whole += b.area; b.slenderness() > wiry {
			limbs += b.area
		}
	}
	return 2*limbs >= whole
}

// uncovered returns what is left of a blob without the bodies of its colour that have run together with it in a frame.
func (st *study) uncovered(b *blob, t int, bodies []body) (rest []*blob) {
	pixels := b.pixels
	for _, body := range bodies {
		if p := body.places[t]; p != nil && p.met >= barely && st.hosts(b, body.template, p) {
			pixels = pixels.Without(region.Inside(body.placed(p.pose)).Dilated(onEdge))
		}
	}
	if len(pixels) == len(b.pixels) && pixels.Area() == b.pixels.Area() {
		return []*blob{b}
	}
	for _, part := range pixels.Components() {
		if cut := st.bare(b.label, part); part.Area() >= 2*st.speck {
			cut.outline = b.outline
			rest = append(rest, cut)
		}
	}
	return rest
}

// bare returns the blob of some pixels, with nothing known of what surrounds them.
func (st *study) bare(label paint.Label, pixels region.Region) *blob {
	border := st.canvas.Borders(pixels)[0]
	return &blob{label: label, pixels: pixels, bounds: pixels.Bounds(), centre: pixels.Centre(), area: float64(pixels.Area()),
		perimeter: region.Length(border)}
}
