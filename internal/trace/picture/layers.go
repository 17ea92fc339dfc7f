package picture

import (
	"slices"

	"github.com/abigail/abigail/internal/trace/paint"
	"github.com/abigail/abigail/internal/trace/region"
)

// The least slenderness of what may be a stroke, and of what can only be strokes, such as a stick figure.
const slender, stickLike = 36, 110

// layer is, for each frame, the blobs of one colour that no body explains.
type layer struct {
	label  paint.Label
	frames [][]*blob
}

// isLineDrawing reports whether nothing is filled, and either one pen drew it all or some shape is left hollow.
func (tr *tracer) isLineDrawing() bool {
	const samples, seldom = 40, 0.2 // frames, and a share of them
	const leastSpecks = 8           // the area of a blob whose colour can be trusted
	var frames, filled, hollow, coloured float64
	for t := range sampled(len(tr.frames), samples) {
		blobs := tr.frames[t]
		if frames++; slices.ContainsFunc(blobs, tr.isFilled) {
			filled++
		}
		if slices.ContainsFunc(blobs, (*blob).isHollow) {
			hollow++
		}
		if slices.ContainsFunc(blobs, func(b *blob) bool {
			return !tr.alike(tr.pen(b.label), tr.pen(blobs[0].label)) && b.area > leastSpecks*float64(tr.speck)
		}) {
			coloured++
		}
	}
	return filled < seldom*frames && (coloured < seldom*frames || hollow > seldom*frames)
}

func (tr *tracer) isFilled(b *blob) bool {
	widest := float64(tr.widestStroke)
	outlined, compact, width := b.outline > 0, b.slenderness() < slender, b.width()
	return outlined && width > widest/3 || compact && width > widest/2 || width > widest
}

// isHollow reports whether a blob is one line round one hole.
func (b *blob) isHollow() bool {
	const likeLength = 0.6 // the inner edge over the outer
	return len(b.loops) == 2 && b.slenderness() >= slender && similar(lengthOf(b.loops[0]), lengthOf(b.loops[1]), likeLength)
}

// pen returns the label under which a colour's strokes are traced. A thin grey line cannot be told from a thinner black one.
func (tr *tracer) pen(label paint.Label) paint.Label {
	if tr.film.Neutral(label) {
		return paint.Ink
	}
	return label
}

// isStrokes reports whether a blob stands for its centre lines whether it moves or not. Among filled shapes, a bar is a board.
func (tr *tracer) isStrokes(b *blob) bool {
	const thinShare = 0.4 // of the widest stroke
	thin := b.width() <= float64(tr.widestStroke)*thinShare
	looped := len(b.loops) > 1 && b.width() <= float64(tr.widestStroke)
	slenderInk := tr.alike(b.label, paint.Ink) && b.slenderness() >= slender
	return tr.lineDrawing || slenderInk && (thin || looped)
}

// findPens returns, for each colour, the width of its strokes if it is mostly drawn in thin ones, and otherwise 0.
func (tr *tracer) findPens() []float64 {
	const samples, thin = 20, 0.62 // frames, and a share of the widest stroke
	pens := make([]float64, len(tr.film.Colours))
	for label := range pens {
		var whole, area, perimeter float64
		branched := false // a lone bar is a board
		for t := range sampled(len(tr.frames), samples) {
			for _, b := range tr.frames[t] {
				if !tr.alike(b.label, paint.Label(label)) {
					continue
				}
				whole += b.area
				if b.slenderness() > slender && b.outline == 0 && b.width() <= thin*float64(tr.widestStroke) {
					area, perimeter = area+b.area, perimeter+b.perimeter
					branched = branched || b.slenderness() > stickLike && !b.isBar()
				}
			}
		}
		if branched && 2*area > whole {
			pens[label] = 2 * area / perimeter
		}
	}
	return pens
}

// hasPenWidth reports whether a blob is no wider than the strokes that its colour is mostly drawn in.
func (tr *tracer) hasPenWidth(b *blob) bool {
	const uneven = 1.25 // how much wider than the mean a stroke may come out
	return b.width() <= uneven*tr.pens[b.label]
}

// isHairline reports whether a blob is a line too thin to keep its colour through compression.
func (tr *tracer) isHairline(b *blob) bool {
	const thinnest, leastClear = 2.4, 0.8 // pixels, and a share of its edge
	if pen := tr.pens[b.label]; pen > 0 {
		return pen < thinnest && tr.hasPenWidth(b)
	}
	return b.width() < thinnest && b.slenderness() > slender && b.unoccluded > leastClear
}

// leftovers sorts what the bodies do not explain by colour, and into strokes and filled shapes that change their shape.
func (tr *tracer) leftovers(bodies []body) (strokes, deformable []layer) {
	add := func(layers *[]layer, t int, b *blob, label paint.Label) {
		i := slices.IndexFunc(*layers, func(l layer) bool { return tr.alike(l.label, label) })
		if i < 0 {
			i, *layers = len(*layers), append(*layers, layer{label, make([][]*blob, len(tr.frames))})
		}
		(*layers)[i].frames[t] = append((*layers)[i].frames[t], b)
	}
	var all []layer
	for t, blobs := range tr.frames {
		for i, b := range blobs {
			switch {
			case tr.lineDrawing, tr.isHairline(b): // such lines lose their colours in places
				add(&strokes, t, b, paint.Ink)
			case tr.isStrokes(b):
				add(&strokes, t, b, tr.pen(b.label))
			case !tr.explained(t, i):
				for _, rest := range tr.uncovered(b, t, bodies) {
					add(&all, t, rest, b.label)
				}
			}
		}
	}
	for _, l := range all {
		if !l.isStickLike() && tr.pens[l.label] == 0 {
			deformable = append(deformable, l)
			continue
		}
		for t, blobs := range l.frames {
			for _, b := range blobs {
				add(&strokes, t, b, l.label)
			}
		}
	}
	return strokes, deformable
}

// isStickLike reports whether most of a layer's paint is in blobs that can only be strokes.
func (l layer) isStickLike() bool {
	var limbs, whole float64
	for _, b := range slices.Concat(l.frames...) {
		if whole += b.area; b.slenderness() > stickLike {
			limbs += b.area
		}
	}
	return 2*limbs >= whole
}

// uncovered returns what is left of a blob without the bodies of its colour that have run together with it in a frame.
func (tr *tracer) uncovered(b *blob, t int, bodies []body) (rest []*blob) {
	pixels := b.pixels
	for _, body := range bodies {
		if p := body.places[t]; p != nil && p.met >= weakMatch && tr.contains(b, body.template, p) {
			pixels = pixels.Without(region.Inside(body.placed(p.pose)).Dilated(edgeError))
		}
	}
	if len(pixels) == len(b.pixels) && pixels.Area() == b.pixels.Area() {
		return []*blob{b}
	}
	for _, part := range pixels.Components() {
		if part.Area() >= 2*tr.speck {
			cut := blobOf(b.label, part)
			cut.outline, cut.perimeter = b.outline, region.Length(tr.canvas.Borders(part)[0])
			rest = append(rest, cut)
		}
	}
	return rest
}
