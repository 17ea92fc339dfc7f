package draw

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"math"

	"github.com/fogleman/gg"
	"golang.org/x/image/font/sfnt"
)

// reach is how far from the origin, in pixels, a shape is still drawn. The rasteriser counts in 26 bits.
const reach = 1 << 16

// Image returns the canvas as pixels, scale of them to each of its units.
func (c *Canvas) Image(scale float64) *image.RGBA {
	pixels := func(length float64) int { return max(1, int(math.Round(length*scale))) }
	picture := image.NewRGBA(image.Rect(0, 0, pixels(c.Width), pixels(c.Height)))
	context := gg.NewContextForRGBA(picture)
	context.SetColor(color.NRGBA(c.Background))
	context.Clear()
	c.Paint(picture, scale)
	return picture
}

// WritePNG writes [Canvas.Image] as a PNG file.
func (c *Canvas) WritePNG(w io.Writer, scale float64) error { return png.Encode(w, c.Image(scale)) }

// Paint draws the shapes, without the background, over an image.
func (c *Canvas) Paint(picture *image.RGBA, scale float64) {
	context := gg.NewContextForRGBA(picture)
	context.Scale(scale, scale)
	for _, s := range c.shapes {
		if !s.within(reach / scale) {
			continue
		}
		style := s.style
		switch s.kind {
		case textShape:
			traceText(context, s)
			if s.font.Halo {
				stroke(context, Style{Stroke: White, Width: haloWidth * s.font.Size}, scale)
			}
			style = Style{Fill: s.font.Colour}
		case pictureShape:
			from, size := s.picture.Bounds(), s.points[1].Sub(s.points[0])
			context.Push()
			context.Translate(s.points[0].X, s.points[0].Y)
			context.Scale(size.X/float64(from.Dx()), size.Y/float64(from.Dy()))
			context.DrawImage(s.picture, -from.Min.X, -from.Min.Y)
			context.Pop()
		case circleShape:
			context.DrawCircle(s.points[0].X, s.points[0].Y, s.radius)
		default:
			for _, p := range s.points {
				context.LineTo(p.X, p.Y)
			}
			if s.kind == polygonShape {
				context.ClosePath()
			}
		}
		if style.Fill.A > 0 {
			context.SetColor(color.NRGBA(style.Fill))
			context.FillPreserve()
		}
		if style.stroked() {
			stroke(context, style, scale)
		}
		context.ClearPath()
	}
}

func (s shape) within(limit float64) bool {
	for _, p := range s.points {
		if max(math.Abs(p.X), math.Abs(p.Y))+s.radius > limit {
			return false
		}
	}
	return true
}

func stroke(context *gg.Context, style Style, scale float64) {
	context.SetColor(color.NRGBA(style.Stroke))
	context.SetLineWidth(style.Width * scale)
	context.SetDash()
	if style.Dash > 0 {
		context.SetDash(style.Dash*scale, style.gap()*scale)
	}
	context.StrokePreserve()
}

// tracer builds a path.
type tracer interface {
	MoveTo(x, y float64)
	LineTo(x, y float64)
	QuadraticTo(cx, cy, x, y float64)
	CubicTo(x1, y1, x2, y2, x, y float64)
}

// traceText makes the outlines of the letters the current path.
func traceText(context tracer, s shape) {
	pen := Pt(s.font.Box(s.points[0], s.text).X, s.points[0].Y)
	for _, r := range s.text {
		for _, piece := range findGlyph(r, s.font.Bold).outline {
			var p [3]Point
			for i, arg := range piece.Args {
				p[i] = pen.Add(Pt(float64(arg.X), float64(arg.Y)).Scale(s.font.Size / float64(em)))
			}
			switch piece.Op {
			case sfnt.SegmentOpMoveTo:
				context.MoveTo(p[0].X, p[0].Y)
			case sfnt.SegmentOpLineTo:
				context.LineTo(p[0].X, p[0].Y)
			case sfnt.SegmentOpQuadTo:
				context.QuadraticTo(p[0].X, p[0].Y, p[1].X, p[1].Y)
			case sfnt.SegmentOpCubeTo:
				context.CubicTo(p[0].X, p[0].Y, p[1].X, p[1].Y, p[2].X, p[2].Y)
			}
		}
		pen.X += advance(r, s.font.Bold) * s.font.Size
	}
}
