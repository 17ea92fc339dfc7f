package envision

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/movie"
)

// The layout of a picture, in canvas units.
const (
	panelWidth, panelHeight = 560, 400
	panelsPerRow            = 2
	marginLeft, marginRight = 96, 24
	marginTop, marginBottom = 40, 56
	headingHeight           = 56
	stateRadius             = 4.5
	blockedWidth            = 7 // of the shading behind a curve
)

// mostPanels is the number of planes that a picture shows.
const mostPanels = 12

// Picture draws the planes of the configuration space, with the states and transitions in them.
func (e *Envisionment) Picture() *draw.Canvas {
	planes := e.device.planes[:min(len(e.device.planes), mostPanels)]
	rows := (len(planes) + panelsPerRow - 1) / panelsPerRow
	c := draw.New(float64(min(len(planes), panelsPerRow)*panelWidth), float64(headingHeight+rows*panelHeight))
	c.Title = fmt.Sprintf("%s, scenario %s: %s", e.Device, e.Scenario, suggest.Plural(len(e.States), "state"))
	if len(planes) < len(e.device.planes) {
		c.Title += fmt.Sprintf(" (the first %d planes of %d)", len(planes), len(e.device.planes))
	}
	heading := draw.Font{Size: 16, Bold: true}
	c.Text(draw.Pt(16, 26), heading.Shorten(c.Title, c.Width-32), heading)
	c.Text(draw.Pt(16, 46), "Shading is blocked space. A ring marks a final state, and red incompatible inputs.", draw.Font{Size: 12, Colour: draw.Grey})
	for i := range planes {
		p := panel{Canvas: c, device: e.device, plane: &planes[i], area: draw.Rect{
			X: float64(i%panelsPerRow*panelWidth + marginLeft), Y: float64(headingHeight + i/panelsPerRow*panelHeight + marginTop),
			W: panelWidth - marginLeft - marginRight, H: panelHeight - marginTop - marginBottom,
		}}
		p.axes()
		p.boundaries(e.States)
		for _, index := range p.plane.curves {
			p.curve(&e.device.curves[index])
		}
		p.graph(e)
	}
	return c
}

// panel draws one plane.
type panel struct {
	*draw.Canvas
	device *Device
	plane  *plane
	area   draw.Rect
}

func (p panel) body(axis int) body { return p.device.bodies[p.plane.bodies[axis]] }

// at returns the place of a point that is given in cells. Landmarks are evenly spaced.
func (p panel) at(x, y float64) draw.Point {
	share := func(place float64, axis int) float64 { return (place + 0.5) / float64(p.body(axis).outermost(+1)+1) }
	return draw.Pt(p.area.X+p.area.W*share(x, 0), p.area.Bottom()-p.area.H*share(y, 1))
}

// across returns the ends of the line on which one of the two bodies is at a landmark.
func (p panel) across(axis, place int) (draw.Point, draw.Point) {
	at := p.at(float64(place), float64(place))
	if axis == 0 {
		return draw.Pt(at.X, p.area.Y), draw.Pt(at.X, p.area.Bottom())
	}
	return draw.Pt(p.area.Right(), at.Y), draw.Pt(p.area.X, at.Y)
}

func (p panel) axes() {
	p.Rect(p.area, draw.Style{Stroke: draw.Rule, Width: 1})
	below, beside := draw.Font{Size: 11, Anchor: draw.Middle}, draw.Font{Size: 11, Anchor: draw.End}
	for axis := range p.plane.bodies {
		landmarks := p.body(axis).landmarks
		for i, name := range landmarks {
			far, near := p.across(axis, 2*i+1)
			p.Line(far, near, draw.Style{Stroke: draw.Pale, Width: 1})
			if axis == 0 {
				p.Text(near.Add(draw.Pt(0, 16)), below.Shorten(name, p.area.W/float64(len(landmarks)+1)), below)
			} else {
				p.Text(draw.Pt(near.X-6, beside.Baseline(near.Y)), beside.Shorten(name, marginLeft-12), beside)
			}
		}
	}
	title := draw.Font{Size: 13, Bold: true, Anchor: draw.End}
	p.Text(draw.Pt(p.area.Right(), p.area.Bottom()+38), title.Shorten(p.body(0).name, p.area.W), title)
	p.Text(draw.Pt(p.area.X-6, p.area.Y-6), title.Shorten(p.body(1).name, marginLeft-12), title)
}

// boundaries draws the neutral positions and limits of the drives that the scenario uses.
func (p panel) boundaries(states []State) {
	for _, d := range p.device.drives {
		axis := slices.Index(p.plane.bodies[:], d.body)
		used := func(s State) bool { return slices.Contains(s.Drives, d.name) }
		if axis < 0 || d.boundary == noBoundary || !slices.ContainsFunc(states, used) {
			continue
		}
		far, near := p.across(axis, d.boundary)
		p.Line(far, near, draw.Style{Stroke: draw.Green, Width: 1.2, Dash: 5})
		p.Text(far.Add(draw.Pt(-4, -5)), d.name, draw.Font{Size: 11, Colour: draw.Green, Anchor: draw.End, Halo: true})
	}
}

func (p panel) curve(c *curve) {
	var points []draw.Point
	normal := c.normal
	if c.isStop() {
		axis := slices.Index(p.plane.bodies[:], c.bodies[0])
		far, near := p.across(axis, c.points[0][0])
		points, normal = []draw.Point{near, far}, [2]sign{}
		normal[axis] = c.normal[0]
	} else {
		for _, point := range c.points {
			points = append(points, p.at(float64(point[0]), float64(point[1])))
		}
	}
	back := draw.Pt(-float64(normal[0]), float64(normal[1])).Unit().Scale(blockedWidth)
	band := slices.Clone(points)
	for _, point := range slices.Backward(points) {
		band = append(band, point.Add(back))
	}
	p.Polygon(band, draw.Style{Fill: draw.Grey.Faded(0.3)})
	p.Path(points, draw.Style{Stroke: draw.Ink, Width: 2})
	last := len(points) - 1
	label := points[last].Add(points[last-1].Sub(points[last]).Scale(0.25)).Sub(back.Scale(1.2))
	font := draw.Font{Size: 11, Halo: true, Anchor: bySign(normal[0], draw.End, draw.Middle, draw.Start)}
	p.Text(draw.Pt(label.X, font.Baseline(label.Y)), c.name, font)
}

// place returns the middle of a state's region, or the nearest point of a diagonal curve that it touches there.
func (p panel) place(s state) draw.Point {
	middle := func(axis int) float64 {
		extent := s.positions[p.plane.bodies[axis]]
		place := (extent.low + extent.high) / 2
		if extent.low < extent.high && isLandmark(place) {
			place-- // on a grid line, an interval would be taken for a landmark
		}
		return float64(place)
	}
	point := p.at(middle(0), middle(1))
	for _, i := range p.plane.curves {
		if c := &p.device.curves[i]; s.sides[i]&on != 0 && c.isDiagonal() {
			return p.onto(c, point, s)
		}
	}
	return point
}

// onto slides a point to a diagonal curve, along an axis on which the state is at no landmark.
func (p panel) onto(c *curve, point draw.Point, s state) draw.Point {
	reach := draw.Pt(0, panelHeight)
	if isLandmark(s.positions[p.plane.bodies[1]].low) {
		reach = draw.Pt(panelWidth, 0)
	}
	for i, to := range c.points[1:] {
		from := c.points[i]
		piece := movie.Segment{A: p.at(float64(from[0]), float64(from[1])), B: p.at(float64(to[0]), float64(to[1]))}
		if crossing, ok := piece.Intersection(movie.Segment{A: point.Sub(reach), B: point.Add(reach)}); ok {
			return crossing
		}
	}
	return point
}

// graph draws the transitions, and one dot for the states that share a place in this plane.
func (p panel) graph(e *Envisionment) {
	var dots []draw.Point
	places, at := make([]draw.Point, len(e.states)), map[draw.Point][]State{}
	for id, s := range e.states {
		if places[id] = p.place(s); at[places[id]] == nil {
			dots = append(dots, places[id])
		}
		at[places[id]] = append(at[places[id]], e.States[id])
	}
	drawn := map[[2]draw.Point]bool{}
	for _, t := range e.Transitions {
		if from, to := places[t.From], places[t.To]; from != to && !drawn[[2]draw.Point{from, to}] {
			drawn[[2]draw.Point{from, to}] = true
			p.Arrow(from, to.Sub(to.Sub(from).Unit().Scale(stateRadius+2)), draw.Style{Stroke: draw.Blue, Width: 1.4})
		}
	}
	for _, dot := range dots {
		colour := draw.Blue
		if slices.ContainsFunc(at[dot], func(s State) bool { return s.Incompatible != nil }) {
			colour = draw.Vermilion
		}
		p.Circle(dot, stateRadius, draw.Style{Fill: colour})
		if slices.ContainsFunc(at[dot], func(s State) bool { return s.Final }) {
			p.Circle(dot, stateRadius+3, draw.Style{Stroke: colour, Width: 1.2})
		}
		font := draw.Font{Size: 11, Bold: true, Colour: colour, Halo: true}
		ids := strings.Join(lists.Map(at[dot], func(s State) string { return strconv.Itoa(s.ID) }), ",")
		p.Text(dot.Add(draw.Pt(8, 17)), font.Shorten(ids, marginLeft), font)
	}
}
