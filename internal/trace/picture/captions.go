package picture

import (
	"image"
	"slices"
)

// dropCaptions takes writing out of the frames.
// Writing is a row of three or more small, wiry blobs, which stays where it is though its letters may change.
func (st *study) dropCaptions() {
	const samples = 40
	type caption struct {
		bounds image.Rectangle
		seen   int
	}
	var captions []caption
	step := 1 + len(st.frames)/samples
	for t := 0; t < len(st.frames); t += step {
		for _, row := range st.rowsOfLetters(st.frames[t]) {
			level := func(c caption) bool {
				return c.bounds.Overlaps(row) && max(c.bounds.Max.Y-row.Max.Y, row.Max.Y-c.bounds.Max.Y) <= 2
			}
			if i := slices.IndexFunc(captions, level); i >= 0 {
				captions[i] = caption{captions[i].bounds.Union(row), captions[i].seen + 1}
			} else {
				captions = append(captions, caption{row, 1})
			}
		}
	}
	captions = slices.DeleteFunc(captions, func(c caption) bool { return c.seen < min(3, len(st.frames)) })
	written := func(b *blob) bool {
		return slices.ContainsFunc(captions, func(c caption) bool {
			high := c.bounds.Dy()
			line := image.Rect(c.bounds.Min.X-3*high, c.bounds.Min.Y-high/2, c.bounds.Max.X+3*high, c.bounds.Max.Y+high/2)
			return b.bounds.In(line) && b.width() < float64(high)/3
		})
	}
	for t, blobs := range st.frames {
		if slices.ContainsFunc(blobs, written) {
			st.frames[t] = slices.DeleteFunc(slices.Clone(blobs), written)
		}
	}
}

func (st *study) rowsOfLetters(blobs []*blob) (rows []image.Rectangle) {
	const (
		tallest      = 0.1 // of the picture's height
		leastLetters = 3
		wiry         = 20 // the slenderness of a bold letter
	)
	letters := slices.DeleteFunc(slices.Clone(blobs), func(b *blob) bool {
		standing := b.bounds.Max.Y >= st.view.Max.Y
		return standing || b.slenderness() < wiry || float64(b.bounds.Dy()) > tallest*float64(st.film.Height) || b.bounds.Dx() > 5*b.bounds.Dy()
	})
	slices.SortStableFunc(letters, func(a, b *blob) int { return a.bounds.Min.X - b.bounds.Min.X })
	for len(letters) > 0 {
		first := letters[0]
		row, count := first.bounds, 1
		letters = slices.DeleteFunc(letters[1:], func(b *blob) bool {
			shared := min(row.Max.Y, b.bounds.Max.Y) - max(row.Min.Y, b.bounds.Min.Y)
			next := 2*shared > max(row.Dy(), b.bounds.Dy()) && b.bounds.Min.X-row.Max.X < 2*row.Dy() && st.alike(first.label, b.label)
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
