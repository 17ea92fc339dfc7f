package picture

import (
	"image"
	"slices"
)

// dropCaptions takes writing out of the frames.
// Writing is a row of three or more small, slender blobs, which stays where it is though its letters may change.
func (tr *tracer) dropCaptions() {
	const samples, leastSeen = 40, 3 // frames
	const sameBaseline = 2           // pixels
	type caption struct {
		bounds image.Rectangle
		seen   int
	}
	var captions []caption
	for t := range sampled(len(tr.frames), samples) {
		for _, row := range tr.rowsOfLetters(tr.frames[t]) {
			level := func(c caption) bool {
				return c.bounds.Overlaps(row) && max(c.bounds.Max.Y-row.Max.Y, row.Max.Y-c.bounds.Max.Y) <= sameBaseline
			}
			if i := slices.IndexFunc(captions, level); i >= 0 {
				captions[i] = caption{captions[i].bounds.Union(row), captions[i].seen + 1}
			} else {
				captions = append(captions, caption{row, 1})
			}
		}
	}
	captions = slices.DeleteFunc(captions, func(c caption) bool { return c.seen < min(leastSeen, len(tr.frames)) })
	written := func(b *blob) bool {
		return slices.ContainsFunc(captions, func(c caption) bool {
			high := c.bounds.Dy()
			line := image.Rect(c.bounds.Min.X-3*high, c.bounds.Min.Y-high/2, c.bounds.Max.X+3*high, c.bounds.Max.Y+high/2)
			return b.bounds.In(line) && b.width() < float64(high)/3
		})
	}
	for t, blobs := range tr.frames {
		if slices.ContainsFunc(blobs, written) {
			tr.frames[t] = slices.DeleteFunc(slices.Clone(blobs), written)
		}
	}
}

func (tr *tracer) rowsOfLetters(blobs []*blob) (rows []image.Rectangle) {
	const (
		tallest      = 0.1 // of the picture's height
		leastLetters = 3
		boldest      = 20 // the slenderness of a bold letter
		widest       = 5  // times its height, for letters that run together
	)
	letters := slices.DeleteFunc(slices.Clone(blobs), func(b *blob) bool {
		standing := b.bounds.Max.Y >= tr.view.Max.Y
		return standing || b.slenderness() < boldest || float64(b.bounds.Dy()) > tallest*float64(tr.film.Height) || b.bounds.Dx() > widest*b.bounds.Dy()
	})
	slices.SortStableFunc(letters, func(a, b *blob) int { return a.bounds.Min.X - b.bounds.Min.X })
	for len(letters) > 0 {
		first := letters[0]
		row, count := first.bounds, 1
		letters = slices.DeleteFunc(letters[1:], func(b *blob) bool {
			shared := min(row.Max.Y, b.bounds.Max.Y) - max(row.Min.Y, b.bounds.Min.Y)
			next := 2*shared > max(row.Dy(), b.bounds.Dy()) && b.bounds.Min.X-row.Max.X < 2*row.Dy() && tr.alike(first.label, b.label)
			if next {
				row, count = row.Union(b.bounds), count+1
			}
			return next
		})
		if count >= leastLetters {
			rows = append(rows, row)
		}
	}
	return rows
}
