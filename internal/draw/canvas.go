// Package draw describes a picture once, and writes it as SVG, as PDF or as pixels.
//
// A canvas has its origin at the top left and y pointing down, and its unit is the CSS pixel.
// A [View] maps a movie's coordinates onto it.
package draw

import (
	"image"
	"math"
)

// Style says how a shape is painted. A zero colour paints nothing.
type Style struct {
	Stroke, Fill Colour
	// Width is the width of the stroke.
	Width float64
	// Dash is the length of a dash, or 0 for an unbroken stroke.
	Dash float64
}

// Canvas is a list of shapes, each painted over those before it.
// Its size may be set at any time before it is written.
type Canvas struct {
	Width, Height float64
	// Title describes the picture to a screen reader.
	Title      string
	Background Colour
	shapes     []shape
}

type shapeKind uint8

const (
	pathShape shapeKind = iota
	polygonShape
	circleShape
	textShape
	pictureShape
)

type shape struct {
	kind    shapeKind
	points  []Point
	radius  float64
	style   Style
	text    string
	font    Font
	picture image.Image
}

// New returns an empty white canvas.
func New(width, height float64) *Canvas {
	return &Canvas{Width: width, Height: height, Background: White}
}

// add leaves out a shape that has no place, such as a segment that is not seen.
func (c *Canvas) add(s shape) {
	for _, p := range s.points {
		if sum := p.X + p.Y; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return
		}
	}
	if len(s.points) > 0 {
		c.shapes = append(c.shapes, s)
	}
}

// Line draws a straight line with round ends.
func (c *Canvas) Line(a, b Point, style Style) { c.Path([]Point{a, b}, style) }

// Path draws a line through the points, which the canvas keeps.
func (c *Canvas) Path(points []Point, style Style) {
	style.Fill = Colour{}
	c.add(shape{kind: pathShape, points: points, style: style})
}

// Polygon draws a closed shape through the points, which the canvas keeps.
func (c *Canvas) Polygon(points []Point, style Style) {
	c.add(shape{kind: polygonShape, points: points, style: style})
}

// Rect draws a rectangle.
func (c *Canvas) Rect(r Rect, style Style) {
	c.Polygon([]Point{Pt(r.X, r.Y), Pt(r.Right(), r.Y), Pt(r.Right(), r.Bottom()), Pt(r.X, r.Bottom())}, style)
}

// Diamond draws a square on its corner.
func (c *Canvas) Diamond(centre Point, radius float64, style Style) {
	x, y := centre.X, centre.Y
	c.Polygon([]Point{Pt(x-radius, y), Pt(x, y-radius), Pt(x+radius, y), Pt(x, y+radius)}, style)
}

// Circle draws a circle.
func (c *Canvas) Circle(centre Point, radius float64, style Style) {
	c.add(shape{kind: circleShape, points: []Point{centre}, radius: radius, style: style})
}

// Picture draws an image, which the canvas keeps, stretched to fill a rectangle.
func (c *Canvas) Picture(picture image.Image, r Rect) {
	c.add(shape{kind: pictureShape, points: []Point{Pt(r.X, r.Y), Pt(r.Right(), r.Bottom())}, picture: picture})
}

// Arrow draws an arrow in the colour of the stroke. Its head grows with the stroke's width.
func (c *Canvas) Arrow(from, to Point, style Style) {
	length := to.Sub(from).Len()
	if length == 0 {
		return
	}
	head := to.Sub(from).Unit().Scale(min(2.5+2.5*style.Width, 0.8*length))
	neck, side := to.Sub(head), head.Perp().Scale(0.42)
	c.Line(from, neck, style)
	c.Polygon([]Point{to, neck.Add(side), neck.Sub(side)}, Style{Fill: style.Stroke})
}

// Text draws one line of text whose baseline passes through at. Any string is safe.
func (c *Canvas) Text(at Point, text string, font Font) {
	if font.Colour == (Colour{}) {
		font.Colour = Ink
	}
	if text != "" {
		c.add(shape{kind: textShape, points: []Point{at}, text: Printable(text), font: font})
	}
}

// Place draws the shapes of another canvas, with its origin at the given point.
func (c *Canvas) Place(other *Canvas, origin Point) {
	for _, s := range other.shapes {
		moved := make([]Point, len(s.points))
		for i, p := range s.points {
			moved[i] = p.Add(origin)
		}
		s.points = moved
		c.add(s)
	}
}

// Label is a piece of text on a canvas, with the room that it takes.
type Label struct {
	Text string
	Box  Rect
}

// Labels lists the canvas's text in the order in which it was drawn.
func (c *Canvas) Labels() []Label {
	var labels []Label
	for _, s := range c.shapes {
		if s.kind == textShape {
			labels = append(labels, Label{s.text, s.font.Box(s.points[0], s.text)})
		}
	}
	return labels
}
