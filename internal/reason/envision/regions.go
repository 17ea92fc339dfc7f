package envision

import (
	"cmp"
	"slices"
)

// region is a rectangle of cells in a plane. Along each axis it is one landmark or an open interval.
type region [2]span

// cover returns a few regions that together hold exactly the cells of the path points.
func cover(points []pathPoint) []region {
	cells := make([]cell, len(points))
	for i, s := range points {
		cells[i] = s.at
	}
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(a[1]-b[1], a[0]-b[0]) })
	cells = slices.Compact(cells)

	var boxes []region
	latest := map[span]int{} // the last box of each width
	for len(cells) > 0 {
		run, y := span{cells[0][0], cells[0][0]}, cells[0][1]
		for cells = cells[1:]; len(cells) > 0 && cells[0] == (cell{run.high + 1, y}); cells = cells[1:] {
			run.high++
		}
		if i, ok := latest[run]; ok && boxes[i][1].high == y-1 {
			boxes[i][1].high = y
		} else {
			latest[run] = len(boxes)
			boxes = append(boxes, region{run, {y, y}})
		}
	}

	var regions []region
	for _, box := range boxes {
		for _, xs := range box[0].opened() {
			for _, ys := range box[1].opened() {
				regions = append(regions, region{xs, ys})
			}
		}
	}
	return regions
}

// opened splits off the landmarks at the ends of a span.
func (s span) opened() []span {
	pieces := []span{s}
	for _, end := range [...]int{s.low, s.high} {
		if isLandmark(end) {
			pieces = cutAll(pieces, end)
		}
	}
	return pieces
}

// cutAll splits each span that holds a landmark into what lies below it, the landmark and what lies above.
func cutAll(spans []span, landmark int) []span {
	var pieces []span
	for _, s := range spans {
		for _, part := range [...]span{{s.low, landmark - 1}, {landmark, landmark}, {landmark + 1, s.high}} {
			if piece, ok := s.meet(part); ok {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}
