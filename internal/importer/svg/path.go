package svg

import (
	"fmt"
	"math"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

// Curves are cut into fixed numbers of pieces, so that a shape has the same segments in every frame.
// A circle of four Béziers, or of two arcs, gets as many sides as a <circle>.
const (
	curvePieces = drawing.RoundSides / 4
	arcPieces   = drawing.RoundSides / 2
)

// maxSteps bounds a path's commands, or a list's numbers: a move and a line for each segment that a frame may have.
const maxSteps = 2 * movie.MaxSegments

// pen follows a path's commands.
type pen struct {
	cursor
	outlines []drawing.Outline
	// down tells whether the last outline is still being drawn.
	down      bool
	at, start movie.Point
	// control is the last control point, and degree that curve's degree, or 0 after anything but a curve.
	control movie.Point
	degree  int
	// sag is the furthest that a curve has strayed from its pieces.
	sag float64
}

// tracePath returns the pen that has drawn the subpaths of a "d" attribute.
func tracePath(data string) pen {
	p := pen{cursor: cursor{rest: data}}
	var command byte
	for steps := 0; p.more(); steps++ {
		letter := p.rest[0]
		isCommand := letter >= 'A' && strings.IndexByte("mlhvcsqtaz", lower(letter)) >= 0
		switch {
		case steps > maxSteps:
			p.err = fmt.Errorf("more than the limit of %d steps", maxSteps)
		case isCommand && (command != 0 || lower(letter) == 'm'): // a path starts with a move
			command, p.rest = letter, p.rest[1:]
		case command == 0 || lower(command) == 'z':
			p.fail("a command, such as M,")
		case command == 'M': // further pairs are lines
			command = 'L'
		case command == 'm':
			command = 'l'
		}
		p.execute(command)
	}
	return p
}

func (p *pen) execute(command byte) {
	var origin movie.Point
	if command >= 'a' {
		origin = p.at
	}
	next := func() movie.Point { return origin.Add(p.point()) }
	previous := p.degree
	mirrored := func(degree int) movie.Point {
		if previous != degree {
			return p.at
		}
		return p.at.Scale(2).Sub(p.control)
	}
	p.degree = 0
	switch lower(command) {
	case 'm':
		p.at, p.down = next(), false
		p.start = p.at
	case 'l':
		p.lineTo(next())
	case 'h':
		p.lineTo(movie.Point{X: origin.X + p.number(), Y: p.at.Y})
	case 'v':
		p.lineTo(movie.Point{X: p.at.X, Y: origin.Y + p.number()})
	case 'c':
		p.curve(next(), next(), next())
	case 's':
		p.curve(mirrored(3), next(), next())
	case 'q':
		p.curve(next(), next())
	case 't':
		p.curve(mirrored(2), next())
	case 'a':
		p.arc(p.point(), radians(p.number()), p.flag(), p.flag(), next())
	case 'z':
		if p.down {
			p.outlines[len(p.outlines)-1].Closed = true
		}
		p.at, p.down = p.start, false
	}
}

func (p *pen) lineTo(to movie.Point) {
	if !p.down {
		p.outlines = append(p.outlines, drawing.Outline{Points: []movie.Point{p.at}})
		p.down = true
	}
	last := &p.outlines[len(p.outlines)-1]
	last.Points = append(last.Points, to)
	p.at = to
}

// curve draws a Bézier curve through de Casteljau's construction.
func (p *pen) curve(controls ...movie.Point) {
	from, degree := p.at, len(controls)
	at := func(piece float64) movie.Point {
		points := append([]movie.Point{from}, controls...)
		for n := degree; n > 0; n-- {
			for i := range n {
				points[i] = movie.Segment{A: points[i], B: points[i+1]}.At(piece / curvePieces)
			}
		}
		return points[0]
	}
	for piece := 1.0; piece <= curvePieces; piece++ {
		chord, middle := movie.Segment{A: p.at, B: at(piece)}, at(piece-0.5)
		if piece == curvePieces {
			chord.B = controls[degree-1] // exactly, so that a closed path closes
		}
		p.sag = max(p.sag, chord.Closest(middle).Sub(middle).Len())
		p.lineTo(chord.B)
	}
	p.control, p.degree = controls[degree-2], degree
}

// arc draws part of an ellipse. It works where the ellipse is the unit circle, and the chord's middle the origin.
func (p *pen) arc(radii movie.Point, tilt float64, large, sweep bool, to movie.Point) {
	rx, ry := math.Abs(radii.X), math.Abs(radii.Y)
	half := p.at.Sub(to).Scale(0.5).Rotate(-tilt)
	half = movie.Point{X: half.X / rx, Y: half.Y / ry}
	if reach := half.Len(); reach > 0 && !math.IsInf(reach, 0) {
		grow := max(1, reach) // radii that are too small grow until the arc fits
		half = half.Scale(1 / grow)
		centre := half.Perp().Unit().Scale(math.Sqrt(max(0, 1-half.Dot(half))))
		if large != sweep {
			centre = centre.Scale(-1)
		}
		turn := 2 * math.Asin(min(1, half.Len()))
		if large {
			turn = 2*math.Pi - turn
		}
		if !sweep {
			turn = -turn
		}
		p.sag = max(p.sag, arcSag(max(rx, ry)*grow, turn/arcPieces))
		middle := p.at.Add(to).Scale(0.5)
		for piece := 1; piece < arcPieces; piece++ {
			q := centre.Add(half.Sub(centre).Rotate(turn * float64(piece) / arcPieces))
			p.lineTo(middle.Add(movie.Point{X: q.X * rx * grow, Y: q.Y * ry * grow}.Rotate(tilt)))
		}
	}
	p.lineTo(to)
}
