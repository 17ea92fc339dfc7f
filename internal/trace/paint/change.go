package paint

import (
	"bytes"
	"encoding/binary"
	"image"
)

// changeDetector notices which tiles have changed since they were last painted.
type changeDetector struct {
	across int
	// last is the picture before.
	last *image.YCbCr
	// drift sums, for each tile, its largest change in each picture since it was painted.
	drift []uint16
	// step is the largest change of each tile in this picture.
	step []uint8
}

// changed lists the tiles that must be painted again.
func (d *changeDetector) changed(picture *image.YCbCr, tiles []int) []int {
	const noticed = 12 // steps; compression's flicker stays below it
	width, height, halved := picture.Rect.Dx(), picture.Rect.Dy(), pixelsOf(picture).halved
	clear(d.step)
	d.compare(picture.Y, picture.YStride, d.last.Y, d.last.YStride, width, height, tile)
	width, height = (width+halved)>>halved, (height+halved)>>halved
	d.compare(picture.Cb, picture.CStride, d.last.Cb, d.last.CStride, width, height, tile>>halved)
	d.compare(picture.Cr, picture.CStride, d.last.Cr, d.last.CStride, width, height, tile>>halved)
	for t, step := range d.step {
		if step == 0 {
			continue
		}
		if d.drift[t] += uint16(step); d.drift[t] >= noticed {
			d.drift[t], tiles = 0, append(tiles, t)
		}
	}
	return tiles
}

// compare records the largest change of one plane in each tile, whose side there is given, and remembers the plane.
func (d *changeDetector) compare(now []byte, stride int, before []byte, strideBefore, width, height, side int) {
	const word = 8
	for y := range height {
		row, old := now[y*stride:][:width], before[y*strideBefore:][:width]
		if bytes.Equal(row, old) {
			continue
		}
		steps := d.step[y/side*d.across:]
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
