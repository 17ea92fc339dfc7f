package depict

import (
	"cmp"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/movie"
)

// crowd is the number of objects beyond which colours no longer tell them apart, and a name is written only if it fits inside its object.
const crowd = 40

// Distances of a name from its object, in units of the font's size. Beyond adjoining, it needs a leader line.
const (
	beside    = 0.35
	adjoining = 0.9
)

// What speaks against a place for a name, in units of one line covered.
const (
	ambiguityCost = 1.2  // it is nearer to another object than to its own
	leaderCost    = 0.25 // for each font size of leader line
	hopCost       = 0.5  // it stood elsewhere in the frame before
	rankCost      = 0.01 // for each place that is listed before it
)

// sides lists where a name may stand around a box, the best first: -1 is left of it or above it.
var sides = [...][2]float64{{0, -1}, {1, 0}, {-1, 0}, {0.5, -1}, {-0.5, -1}, {1, -1}, {-1, -1}, {0, 1}, {1, 0.7}, {-1, 0.7}, {1, 1}, {-1, 1}}

// NamePlacer finds room for the names in one frame.
type NamePlacer struct {
	shot *Shot
	font draw.Font
	// own has the lines of each actor on the canvas, and lines those and all others.
	own   [][]movie.Segment
	lines []movie.Segment
	taken []draw.Rect
	// order lists the actors that the frame shows.
	order []int
	// names is filled by [NamePlacer.shortNames].
	names []string
}

// placement is a place for a name, with what speaks against it.
type placement struct {
	box       draw.Rect
	leader    movie.Segment
	crossings int
	cost      float64
}

// NamePlacer prepares to write names, in a font of some size, into a frame. avoid lists further lines on the canvas.
func (s *Shot) NamePlacer(frame int, size float64, avoid []movie.Segment) *NamePlacer {
	n := &NamePlacer{shot: s, font: draw.Font{Size: size, Bold: true, Anchor: draw.Middle}, lines: slices.Clone(avoid)}
	if ground := s.Drawing.Movie.Ground; !ground.Absent {
		y := s.View.At(draw.Pt(0, ground.Level)).Y
		n.lines = append(n.lines, movie.Segment{A: draw.Pt(s.Panel.X, y), B: draw.Pt(s.Panel.Right(), y)})
	}
	for i, actor := range s.Drawing.Actors {
		own := s.visible(segmentsIn(s.Drawing.Movie.Frames[frame], actor.Segments))
		if n.own, n.lines = append(n.own, own), append(n.lines, own...); len(own) > 0 {
			n.order = append(n.order, i)
		}
	}
	// A small object has the fewest good places, so it chooses first.
	extent := func(i int) float64 { return math.Round(boundsOf(n.own[i]).W + boundsOf(n.own[i]).H) }
	slices.SortStableFunc(n.order, func(a, b int) int { return cmp.Compare(extent(a), extent(b)) })
	return n
}

// WriteNames writes each object's name once, in the first of the frames that has a clear place for it, or else where it covers least.
// A name never lies over another, and one for which there is no room is left out.
func WriteNames(c *draw.Canvas, frames ...*NamePlacer) {
	written := map[int]bool{}
	mostCosts := []float64{0.55, 1, 1.5, 2.5, math.MaxFloat64} // each round takes worse places
	if len(frames) == 1 {
		mostCosts = mostCosts[len(mostCosts)-1:]
	}
	for _, most := range mostCosts {
		for _, n := range frames {
			for _, i := range n.order {
				written[i] = written[i] || n.write(c, i, most)
			}
		}
	}
}

func boundsOf(lines []movie.Segment) draw.Rect {
	box := movie.Bounds(lines)
	return draw.Rect{X: box.Min.X, Y: box.Min.Y, W: box.Max.X - box.Min.X, H: box.Max.Y - box.Min.Y}
}

// shortNames returns each object's name as far as there is room for it.
func (n *NamePlacer) shortNames() []string {
	if n.names == nil {
		for _, actor := range n.shot.Drawing.Actors {
			n.names = append(n.names, draw.Printable(actor.Name))
		}
		room := min(0.7*n.shot.Panel.W, 14*n.font.Size)
		n.names = draw.ShortenApart(n.names, func(name string) string { return n.font.Shorten(name, room) })
	}
	return n.names
}

// write puts a name in its best place, if that costs less than most.
func (n *NamePlacer) write(c *draw.Canvas, i int, most float64) bool {
	actor, font := n.shot.Drawing.Actors[i], n.font
	text := n.shortNames()[i]
	best, place := placement{cost: most}, -1
	for k, box := range n.places(i, font.Width(text)) {
		handicap := rankCost * float64(k)
		if last, ok := n.shot.places[i]; ok && last != k {
			handicap += hopCost
		}
		if handicap >= best.cost {
			continue
		}
		if option := n.judge(i, box, k == 0); option.cost+handicap < best.cost {
			best, place = option, k
			best.cost += handicap
		}
	}
	if place < 0 {
		return false
	}
	n.shot.places[i], n.taken = place, append(n.taken, best.box.Inset(-0.15*font.Size))
	if best.leader.Len() > 0 {
		c.Line(best.leader.A, best.leader.B, draw.Style{Stroke: draw.Grey, Width: 0.4 * n.shot.Line})
		n.lines = append(n.lines, best.leader)
	}
	font.Colour, font.Halo = actor.Colour.Mix(draw.Ink, 0.35), best.crossings > 0
	c.Text(draw.Pt(best.box.Centre().X, font.Baseline(best.box.Centre().Y)), text, font)
	return true
}

// places lists the boxes in which a name might stand: first the object's middle, then rings around the object and around its head.
func (n *NamePlacer) places(i int, width float64) []draw.Rect {
	whole, size := boundsOf(n.own[i]), n.font.Size
	at := func(of draw.Rect, dx, dy, distance float64) draw.Rect {
		x := of.X + (of.W-width)/2 + dx*((of.W+width)/2+distance*size)
		if dx == 0 && dy != 0 {
			x = max(n.shot.Panel.X+2, min(x, n.shot.Panel.Right()-width-2))
		}
		return draw.Rect{X: x, Y: of.Y + (of.H-size)/2 + dy*((of.H+size)/2+distance*size), W: width, H: size}
	}
	boxes := []draw.Rect{at(whole, 0, 0, 0)}
	if len(n.own) > crowd {
		return boxes
	}
	anchors := []draw.Rect{whole}
	if n.shot.Drawing.Actors[i].Agent {
		head := slices.DeleteFunc(slices.Clone(n.own[i]), func(s movie.Segment) bool { return max(s.A.Y, s.B.Y) > whole.Y+whole.H/4 })
		anchors = []draw.Rect{boundsOf(head), whole}
	}
	for _, distance := range []float64{beside, 1.3, 2.8} {
		for _, of := range anchors {
			for _, side := range sides {
				boxes = append(boxes, at(of, side[0], side[1], distance))
			}
		}
	}
	return boxes
}

// judge says what speaks against a place. The cost is infinite where a name may not stand.
func (n *NamePlacer) judge(i int, box draw.Rect, inside bool) placement {
	panel, whole, s := n.shot.Panel, boundsOf(n.own[i]), placement{box: box}
	fitsInside := !n.shot.Drawing.Actors[i].Agent && box.W <= whole.W && box.H <= whole.H
	if !panel.Encloses(box) || slices.ContainsFunc(n.taken, box.Overlaps) || inside && !fitsInside {
		return placement{cost: math.Inf(1)}
	}
	for _, line := range n.lines {
		if _, _, hit := box.Inset(-0.5*n.shot.Line).Clip(line.A, line.B); hit {
			s.crossings++
		}
	}
	if s.cost = float64(s.crossings); inside {
		return s
	}
	way := shortestWay(box.Inset(-1), n.own[i])
	if way.Len() > adjoining*n.font.Size {
		s.leader = way
		s.cost += leaderCost * way.Len() / n.font.Size
		if slices.ContainsFunc(n.taken, func(name draw.Rect) bool { _, _, hit := name.Clip(way.A, way.B); return hit }) {
			s.cost += 2 * ambiguityCost
		}
	}
	for other, lines := range n.own {
		if other == i || len(lines) == 0 {
			continue
		}
		onOther := boundsOf(lines).Contains(box.Centre()) && !n.shot.Drawing.Actors[other].Agent
		asNearOther := s.leader.Len() == 0 && shortestWay(box.Inset(-1), lines).Len() < way.Len()+n.shot.Line
		if onOther || asNearOther {
			s.cost += ambiguityCost
		}
		if slices.ContainsFunc(lines, func(line movie.Segment) bool { _, hit := line.Intersection(s.leader); return hit }) {
			s.cost += ambiguityCost / 2
		}
	}
	return s
}

// shortestWay returns a short line from a name's box to an object.
func shortestWay(box draw.Rect, lines []movie.Segment) movie.Segment {
	middle := box.Centre()
	var shortest movie.Segment
	for i, segment := range lines {
		to := segment.Closest(middle)
		from := draw.Pt(max(box.X, min(to.X, box.Right())), max(box.Y, min(to.Y, box.Bottom())))
		if line := (movie.Segment{A: from, B: to}); i == 0 || line.Len() < shortest.Len() {
			shortest = line
		}
	}
	return shortest
}
