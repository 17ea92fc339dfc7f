package picture

import (
	"image"
	"math"

	"github.com/abigail/abigail/movie"
)

// discCorners is the number of corners that a round thing is given.
const discCorners = 24

// template is the shape of a rigid thing, about its centre, as one blob shows it.
type template struct {
	source *blob
	loops  [][]movie.Point
	// probes are spread evenly along the loops.
	probes []probe
	// reach is the distance of the furthest corner from the centre.
	reach float64
	// slack is how far a probe may be from the edge that it is taken to lie on.
	slack float64
}

// probe is a point on an edge, with the direction that leads out of the shape there.
type probe struct{ at, out movie.Point }

// pose places a template in a picture.
type pose struct {
	at    movie.Point
	angle float64
}

// placing returns a function that moves a probe of a template to where a pose has it.
func (p pose) placing() func(probe) probe {
	sin, cos := math.Sincos(p.angle)
	turn := func(v movie.Point) movie.Point { return movie.Point{X: cos*v.X - sin*v.Y, Y: sin*v.X + cos*v.Y} }
	return func(q probe) probe { return probe{p.at.Add(turn(q.at)), turn(q.out)} }
}

// place returns edges, which are given about a template's centre, where the pose has them.
func (p pose) place(edges []movie.Segment) movie.Frame {
	frame, place := make(movie.Frame, len(edges)), p.placing()
	for i, e := range edges {
		frame[i] = movie.Segment{A: place(probe{at: e.A}).at, B: place(probe{at: e.B}).at}
	}
	return frame
}

// outward returns the direction that leads out of a loop across one of its edges.
func outward(edge movie.Segment) movie.Point { return edge.A.Sub(edge.B).Unit().Perp() }

func edgesOf(loops [][]movie.Point) (edges []movie.Segment) {
	for _, loop := range loops {
		for i, corner := range loop {
			if edge := (movie.Segment{A: corner, B: loop[(i+1)%len(loop)]}); edge.Len() > 0 {
				edges = append(edges, edge)
			}
		}
	}
	return edges
}

func lengthOf(loop []movie.Point) (length float64) {
	for i, corner := range loop {
		length += loop[(i+1)%len(loop)].Sub(corner).Len()
	}
	return length
}

// shape returns a blob's loops, or a regular polygon if it is round.
func (b *blob) shape() [][]movie.Point {
	if b.radius == 0 {
		return b.loops
	}
	loop := make([]movie.Point, discCorners)
	for i := range loop {
		loop[i] = b.centre.Add(movie.Point{X: b.radius}.Rotate(2 * math.Pi * float64(i) / discCorners))
	}
	return [][]movie.Point{loop}
}

func templateOf(b *blob, slack float64) *template {
	const mostProbes, closest = 64, 3 // and the least spacing, in pixels
	t := &template{source: b, slack: slack}
	for _, loop := range b.shape() {
		centred := make([]movie.Point, len(loop))
		for i, corner := range loop {
			centred[i] = corner.Sub(b.centre)
			t.reach = max(t.reach, centred[i].Len())
		}
		t.loops = append(t.loops, centred)
	}
	spacing := max(b.perimeter/mostProbes, closest)
	for _, edge := range edgesOf(t.loops) {
		n := max(math.Round(edge.Len()/spacing), 1)
		for i := 0.5; i < n; i++ {
			t.probes = append(t.probes, probe{edge.At(i / n), outward(edge)})
		}
	}
	return t
}

// around returns a rectangle that holds the template at a pose, with a margin.
func (t *template) around(p pose, margin float64) image.Rectangle {
	return image.Rectangle{pixelAt(p.at), pixelAt(p.at)}.Inset(-int(t.reach + margin + 1))
}

// placed returns the template's edges at a pose.
func (t *template) placed(p pose) []movie.Segment { return p.place(edgesOf(t.loops)) }

// apart returns how far, at most, a point of the template moves between two poses.
func (t *template) apart(p, q pose) float64 {
	return p.at.Sub(q.at).Len() + t.reach*math.Abs(p.angle-q.angle)
}

// drawn returns the thing's own edges about its centre. Those of an outlined shape run along the middle of the outline.
func (t *template) drawn() []movie.Segment {
	const sharpest = 0.3 // keeps the tip of a very sharp corner within reach
	var loops [][]movie.Point
	for _, loop := range t.loops {
		grown := make([]movie.Point, len(loop))
		for i, corner := range loop {
			in := outward(movie.Segment{A: loop[(i+len(loop)-1)%len(loop)], B: corner})
			out := outward(movie.Segment{A: corner, B: loop[(i+1)%len(loop)]})
			grown[i] = corner.Add(in.Add(out).Scale(t.source.outline / 2 / max(1+in.Dot(out), sharpest)))
		}
		loops = append(loops, grown)
	}
	return edgesOf(loops)
}
