package semmap

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// beside returns the box of a given size that lies beyond a point in a direction, and whether it is free.
func (d *drawing) beside(at, direction draw.Point, width, height float64) (draw.Rect, bool) {
	toEdge := min(width/2/math.Abs(direction.X), height/2/math.Abs(direction.Y))
	middle := at.Add(direction.Scale(toEdge))
	box := draw.Rect{X: middle.X - width/2, Y: middle.Y - height/2, W: width, H: height}
	return box, d.plot.Encloses(box) && !slices.ContainsFunc(d.taken, box.Overlaps)
}

// write sets lines of text as near to some points as there is room, each point having its direction. Further off, a line leads to them.
func (d *drawing) write(lines []string, font draw.Font, from []movie.Segment) bool {
	const farthest = 8 // in lines of text
	width := 0.0
	for _, line := range lines {
		width = max(width, font.Width(line))
	}
	for gap := 0.3; gap < farthest; gap += 0.8 {
		for _, way := range from {
			direction := way.B.Sub(way.A).Unit()
			at := way.A.Add(direction.Scale(gap * d.size))
			box, free := d.beside(at, direction, width+2, 1.1*font.Size*float64(len(lines)))
			if !free || d.crosses(way.A, at) {
				continue
			}
			if d.taken = append(d.taken, box); gap > 1 {
				d.canvas.Line(way.A, at, draw.Style{Stroke: font.Colour.Faded(0.6), Width: 0.6})
			}
			for i, line := range lines {
				d.canvas.Text(draw.Pt(box.X+1, font.Baseline(box.Y+1.1*font.Size*(float64(i)+0.5))), line, font)
			}
			return true
		}
	}
	return false
}

// crosses reports whether a line would pass through a name.
func (d *drawing) crosses(from, to draw.Point) bool {
	line := movie.Segment{A: from, B: to}
	for gone := d.size / 2; gone < line.Len(); gone += d.size / 2 {
		if slices.ContainsFunc(d.taken, func(r draw.Rect) bool { return r.W > 1.5*d.size && r.Contains(line.At(gone/line.Len())) }) {
			return true
		}
	}
	return false
}

// nameExtent writes a word outside its ring, above it if there is room.
func (d *drawing) nameExtent(i int, ring geom.Hull) {
	font := draw.Font{Size: 1.1 * d.size, Bold: true, Halo: true, Colour: draw.Palette(i%draw.Hues).Mix(draw.Ink, 0.25)}
	var ways []movie.Segment
	for k, p := range ring {
		side := movie.Segment{A: p, B: ring[(k+1)%len(ring)]}
		ways = append(ways, movie.Segment{A: side.At(0.5), B: side.At(0.5).Sub(side.B.Sub(side.A).Unit().Perp())})
	}
	slices.SortStableFunc(ways, func(a, b movie.Segment) int { return cmp.Compare(a.B.Y-a.A.Y, b.B.Y-b.A.Y) })
	if word := font.Shorten(d.Extents[i].Word, d.plot.W/3); !d.write([]string{word}, font, ways) {
		d.canvas.Text(ways[0].B, word, font)
	}
}

// nameSpot writes the names of a spot's clips and reports true, or else writes a number.
func (d *drawing) nameSpot(spot []int, number int) bool {
	const mostLines, directions = 6, 16
	font, at := draw.Font{Size: d.size, Halo: true, Colour: draw.Ink}, d.points[spot[0]]
	var ways []movie.Segment
	for k := range directions {
		turn := float64(k/4)*math.Pi/8 + float64(k%2)*math.Pi + float64(k/2%2)*math.Pi/2 // right and left first
		out := draw.Pt(1, 0).Rotate(turn)
		from := at.Add(out.Scale(d.radius(spot) + 1))
		ways = append(ways, movie.Segment{A: from, B: from.Add(out)})
	}
	var names []string
	for _, clip := range spot {
		names = append(names, d.Clips[clip].Name)
	}
	if len(names) <= mostLines && d.write(names, font, ways) {
		return true
	}
	if mark := fmt.Sprint("[", number, "]"); !d.write([]string{mark}, font, ways) {
		d.canvas.Text(ways[0].B, mark, font)
	}
	return false
}

// key lists the clips of the numbered spots beneath the map.
func (d *drawing) key(spots [][]int) {
	const mostLines = 40
	font, line, lines := draw.Font{Size: d.size}, "", []string(nil)
	for number, spot := range spots {
		for k, clip := range spot {
			entry := font.Shorten(d.Clips[clip].Name, d.plot.W/2) + ", "
			if k == 0 {
				entry = fmt.Sprint("[", number+1, "] ", entry)
			}
			if font.Width(line+entry) > d.plot.W {
				lines, line = append(lines, line), ""
			}
			line += entry
		}
	}
	if line != "" {
		lines = append(lines, strings.TrimSuffix(line, ", "))
	}
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], "and more, for which there is no room")
	}
	for _, line := range lines {
		d.canvas.Text(draw.Pt(d.plot.X, d.canvas.Height+0.6*d.size), line, font)
		d.canvas.Height += math.Ceil(1.3 * d.size)
	}
}
