package paint

import (
	"bytes"
	"encoding/binary"
	"image"
)

// watch notices which tiles have changed since they were last painted.
type watch struct {
	across int
	// last is the picture before.
	last *image.YCbCr
	// drift sums, for each tile, its largest change in each picture since it was painted.
	drift []uint16
	step  []uint8
}

// changed lists the tiles that must be painted again.
func (w *watch) changed(picture *image.YCbCr, tiles []int) []int {
	const noticed = 12 // compression's flicker stays below it
	width, height, halved := picture.Rect.Dx(), picture.Rect.Dy(), view(picture).halved
	clear(w.step)
	w.compare(picture.Y, picture.YStride, w.last.Y, w.last.YStride, width, height, tile)
	width, height = (width+halved)>>halved, (height+halved)>>halved
	w.compare(picture.Cb, picture.CStride, w.last.Cb, w.last.CStride, width, height, tile>>halved)
	w.compare(picture.Cr, picture.CStride, w.last.Cr, w.last.CStride, width, height, tile>>halved)
	for t, step := range w.step {
		if step == 0 {
			continue
		}
		if w.drift[t] += uint16(step); w.drift[t] >= noticed {
			w.drift[t], tiles = 0, append(tiles, t)
		}
	}
	return tiles
}

// compare records the largest change of one plane in each tile, whose side there is given, and remembers the plane.
func (w *watch) compare(now []byte, stride int, before []byte, strideBefore, width, height, side int) {
	const word = 8
	for y := range height {
		row, old := now[y*stride:][:width], before[y*strideBefore:][:width]
		if bytes.Equal(row, old) {
			continue
		}
		steps := w.step[y/side*w.across:]
		for x := 0; x < width; x += word {
			if x+word <= width && binary.LittleEndian.Uint64(row[x:]) == binary.LittleEndian.Uint64(old[x:]) {
				continue
			}
			for from, t := x, x/side; from < min(x+word, width); from, t = from+side, t+1 {
				step := steps[t]
				for i := from; i < min(from+side, width); i++ {
					step = max(step, max(row[i], old[i])-min(row[i], old[i]))
				}
				steps[t] = step
			}
		}
		copy(old, row)
	}
}
