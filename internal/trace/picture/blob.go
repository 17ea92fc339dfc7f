package picture

import (
	"image"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/trace/paint"
	"github.com/abigail/abigail/internal/trace/region"
	"github.com/abigail/abigail/movie"
)

// blob is a connected area of one colour. Frames in which it has just the same pixels share it.
type blob struct {
	label     paint.Label
	pixels    region.Region
	bounds    image.Rectangle
	centre    movie.Point
	area      float64
	perimeter float64
	// loops are its outer edge and the edges of the holes through which the backdrop shows, each with the blob on its right.
	loops [][]movie.Point
	// radius is that of a round blob, and otherwise 0.
	radius float64
	// unoccluded is the share of its edge that nothing can be hiding.
	unoccluded float64
	// outline is the width of the line drawn round it, in the colour outlineLabel, or 0. halo covers that line.
	outline      float64
	outlineLabel paint.Label
	halo         region.Region
	// joinsOutline says that it ran together with another blob's outline, as a limb drawn with the same pen does.
	joinsOutline bool
}

// width is the mean width, if the blob is made of strokes.
func (b *blob) width() float64 { return 2 * b.area / b.perimeter }

// slenderness is 13 for a disc, 16 for a square, and for strokes four times their length over their width.
func (b *blob) slenderness() float64 { return b.perimeter * b.perimeter / b.area }

// isCompact reports whether a blob is thick, and has no limbs.
func (b *blob) isCompact() bool {
	const leastWidth, mostDetour = 6 * edgeError, 1.08 // pixels, and its edge over that of its hull
	return b.width() >= leastWidth && lengthOf(b.loops[0]) <= mostDetour*lengthOf(geom.HullOf(edgesOf(b.loops[:1])))
}

// isBar reports whether a slender blob is one straight piece.
func (b *blob) isBar() bool { return geom.HullOf(edgesOf(b.loops)).Area() < 2*b.area }

// isSeam reports whether a blob is a hairline along another colour, as comes about where the luma of one meets the chroma of another.
func (b *blob) isSeam() bool {
	const widest, mostClear = 2, 0.6 // pixels, and a share of its edge
	return b.width() < widest && b.unoccluded < mostClear
}

func (b *blob) has(p movie.Point) bool {
	at := pixelAt(p)
	return at.In(b.bounds) && b.pixels.Has(at.X, at.Y)
}

func pixelAt(p movie.Point) image.Point { return image.Pt(int(math.Floor(p.X)), int(math.Floor(p.Y))) }

// blobOf returns the blob of some pixels, with nothing yet known of its edge.
func blobOf(label paint.Label, pixels region.Region) *blob {
	return &blob{label: label, pixels: pixels, bounds: pixels.Bounds(), centre: pixels.Centre(), area: float64(pixels.Area())}
}

// describe measures a blob against the frame that the scanner shows.
func (s *scanner) describe(label paint.Label, pixels region.Region) *blob {
	const leastHole = 24 // cracks round a hole that is more than a flaw
	b := blobOf(label, pixels)
	for i, border := range s.canvas.Borders(pixels) {
		if i == 0 && label != paint.Ink {
			s.findOutline(b, border)
		}
		open, shown := make([]bool, len(border)), 0
		for k, crack := range border {
			if open[k] = s.isOpen(b, crack); open[k] {
				shown++
			}
		}
		showsBackdrop := len(border) >= leastHole && 2*shown >= len(border) && b.outline == 0
		if isHole := i > 0; isHole && !showsBackdrop {
			continue
		}
		points := withoutNotches(border, open)
		if b.perimeter += region.Length(border); i == 0 {
			b.unoccluded = float64(shown) / float64(len(border))
			b.fitCircle(points)
		}
		b.loops = append(b.loops, region.Corners(points, true, 2))
	}
	return b
}

// isOpen reports whether the blob is seen to end at a crack, and does not pass behind something there.
func (s *scanner) isOpen(b *blob, crack region.Crack) bool {
	beyond := s.at(crack.Outside)
	return beyond == paint.Backdrop || b.outline > 0 && beyond == b.outlineLabel ||
		beyond != outOfView && s.at(crack.Outside.Add(crack.Out)) == paint.Backdrop // a fringe of one pixel hides nothing
}

// findOutline looks for a thin line of one colour and one width round most of a blob.
func (s *scanner) findOutline(b *blob, border []region.Crack) {
	const mostOfIt = 0.6
	var counts histogram
	for _, crack := range border {
		counts[s.at(crack.Outside)]++
	}
	inView := len(border) - counts[outOfView]
	counts[outOfView] = 0
	label := counts.commonest()
	if counts[label] == 0 || float64(counts[label]) < mostOfIt*float64(inView) {
		return
	}
	var widths []float64
	chord := func(from, to int) movie.Point {
		return border[(to+4*len(border))%len(border)].Point().Sub(border[(from+4*len(border))%len(border)].Point()).Unit()
	}
	for k, crack := range border {
		const straight, across, span = 0.85, 0.6, 3 // cosines, and the cracks each way that give a direction
		square := math.Abs(chord(k-span, k+span).Cross(movie.Point{X: float64(crack.Out.X), Y: float64(crack.Out.Y)}))
		if square < across || chord(k-span, k).Dot(chord(k, k+span)) < straight {
			continue
		}
		steps := 0
		for at := crack.Outside; steps <= 2*s.widestStroke && s.at(at) == label; at = at.Add(crack.Out) {
			steps++
		}
		if steps > 0 {
			widths = append(widths, float64(steps)*square)
		}
	}
	slices.Sort(widths)
	if len(widths) == 0 || widths[len(widths)/2] > float64(s.widestStroke) {
		return
	}
	usual := widths[len(widths)/4 : len(widths)*5/8+1] // it is wider where it meets other lines
	for _, width := range usual {
		b.outline += width / float64(len(usual))
	}
	const blur = 1.2 // pixels beyond the outline that may still have its colour
	b.outlineLabel, b.halo = label, b.pixels.Dilated(b.outline+blur)
}

// withoutNotches returns the points of a border, carried straight across each notch that something in front has cut in it.
func withoutNotches(border []region.Crack, open []bool) []movie.Point {
	const shallow, narrow = 3, 10 // pixels: the overlap of an outline, and the width of a limb
	first := slices.Index(open, true)
	var points []movie.Point
	at := func(k int) movie.Point { return border[(max(first, 0)+k)%len(border)].Point() }
	for k := 0; k < len(border); {
		next := k + 1
		for first >= 0 && next < len(border) && !open[(first+next)%len(border)] {
			next++
		}
		from, chord := at(k), at(next).Sub(at(k))
		var deepest, highest float64
		for i := k + 1; i < next; i++ {
			depth := chord.Unit().Cross(at(i).Sub(from))
			deepest, highest = max(deepest, depth), max(highest, -depth)
		}
		notch := next > k+1 && chord.Len() > 0 && highest < 1 && (deepest <= shallow || chord.Len() <= narrow)
		for i := k; i < next; i++ {
			if !notch {
				points = append(points, at(i))
			} else if along := float64(i - k); along < chord.Len() {
				points = append(points, from.Add(chord.Unit().Scale(along)))
			}
		}
		k = next
	}
	return points
}

func (b *blob) fitCircle(points []movie.Point) {
	const staircase, flats = 0.36, 0.016 // the misfit of a true circle in pixels, and of a decagon in radii
	const leastRadius = 2                // pixels
	if centre, radius, misfit := region.Circle(points); radius > leastRadius && misfit < max(staircase, flats*radius) {
		b.centre, b.radius = centre, radius
	}
}
