package paint

import (
	"encoding/binary"
	"image"
	"image/color"
	"iter"
)

// Film is the painted pictures of a movie, kept as the pixels that change from each to the next.
type Film struct {
	Width, Height int
	// Colours has the colour of each label.
	Colours []color.NRGBA
	shades  palette
	borders map[[2]Label]border
	// changes has, for each frame, its spans of changed pixels: the offset from the span before, the length and the label.
	changes [][]byte
	// shown is the last frame recorded.
	shown   []Label
	scratch []byte
}

// Len returns the number of frames.
func (f *Film) Len() int { return len(f.changes) }

// record adds a frame, which differs from the one before only within the tiles. Those are in ascending order.
func (f *Film) record(now []Label, tiles []int, across int) {
	spans, last, bounds := f.scratch[:0], 0, image.Rect(0, 0, f.Width, f.Height)
	for len(tiles) > 0 {
		r, n := tileBounds(tiles[0], across, bounds), 1
		for ; n < len(tiles) && tiles[n] == tiles[0]+n && tiles[n]%across > 0; n++ {
			r.Max.X = min(r.Max.X+tile, f.Width)
		}
		tiles = tiles[n:]
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for i, end := y*f.Width+r.Min.X, y*f.Width+r.Max.X; i < end; {
				from, label := i, now[i]
				for ; i < end && now[i] == label && f.shown[i] != label; i++ {
					f.shown[i] = label
				}
				if i == from {
					i++
					continue
				}
				spans = binary.AppendVarint(spans, int64(from-last))
				spans = binary.AppendUvarint(spans, uint64(i-from))
				spans = append(spans, byte(label))
				last = from
			}
		}
	}
	f.changes, f.scratch = append(f.changes, append([]byte(nil), spans...)), spans
}

// Span is a stretch of one row whose pixels take a new label.
type Span struct {
	// At indexes the first pixel, row by row.
	At, Len int
	Label   Label
}

// Changes yields what a frame changes in the one before. Before the first, all is backdrop.
func (f *Film) Changes(frame int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		at := 0
		for data := f.changes[frame]; len(data) > 0; {
			offset, n := binary.Varint(data)
			length, m := binary.Uvarint(data[n:])
			at += int(offset)
			if !yield(Span{at, int(length), Label(data[n+m])}) {
				return
			}
			data = data[n+m+1:]
		}
	}
}

// Alike reports whether two labels may be one colour, which shading, compression or a thin line has made two.
func (f *Film) Alike(a, b Label) bool {
	const within, inkWithin = 22, 55 // steps
	const leastChroma = 0.6          // the share of the other's chroma that the paler keeps
	if a, b := min(a, b), max(a, b); a == Ink && f.Neutral(b) && abs(f.shades[a].y-f.shades[b].y) < inkWithin {
		return true // a dark grey line fades to ink where it is thin
	}
	p, c, backdrop := f.shades[a], f.shades[b], f.shades[Backdrop]
	misfit := (p.y-c.y)*(p.y-c.y) + min(chromaMisfit(p, c, backdrop, leastChroma), chromaMisfit(c, p, backdrop, leastChroma))
	return f.blend(a, b) || misfit < within*within
}

// Neutral reports whether a label is of a grey, black and white included.
func (f *Film) Neutral(l Label) bool {
	const within = 10 // steps
	return f.shades[l].squaredDistance(shade{f.shades[l].y, greyChroma, greyChroma}) < within*within
}

// SameHue reports whether two labels may be a lighter and a darker tone of one colour that is not grey.
func (f *Film) SameHue(a, b Label) bool {
	const within = 0.12 // a tangent
	grey := shade{0, greyChroma, greyChroma}
	p, q := f.shades[a].sub(grey), f.shades[b].sub(grey)
	return !f.Neutral(a) && !f.Neutral(b) && abs(p.cb*q.cr-p.cr*q.cb) < within*(p.cb*q.cb+p.cr*q.cr)
}
