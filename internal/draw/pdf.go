package draw

import (
	"bytes"
	"image/png"
	"io"
	"strconv"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
)

// pointsPerPixel converts a canvas's unit to that of print.
const pointsPerPixel = 0.75

// WritePDF writes the canvas as one page, with its typeface embedded. Text with a letter which that lacks is drawn as outlines.
func (c *Canvas) WritePDF(w io.Writer) error {
	page := pdfPage{fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: c.Width * pointsPerPixel, Ht: c.Height * pointsPerPixel}})}
	page.SetCreationDate(time.Unix(0, 0).UTC()) // so that a rerun gives the same bytes
	page.SetModificationDate(time.Unix(0, 0).UTC())
	page.SetCatalogSort(true)
	page.SetTitle(Printable(c.Title), true)
	page.AddUTF8FontFromBytes(pdfFamily, "", goregular.TTF)
	page.AddUTF8FontFromBytes(pdfFamily, "B", gobold.TTF)
	page.AddPage()
	page.SetLineCapStyle("round")
	page.SetLineJoinStyle("round")
	page.TransformBegin()
	page.TransformScale(100*pointsPerPixel, 100*pointsPerPixel, 0, 0)
	page.paint(Style{Fill: c.Background}, func(how string) { page.Rect(0, 0, c.Width, c.Height, how) })
	for i, s := range c.shapes {
		switch s.kind {
		case textShape:
			page.text(s)
		case pictureShape:
			page.picture(strconv.Itoa(i), s)
		case circleShape:
			page.paint(s.style, func(how string) { page.Circle(s.points[0].X, s.points[0].Y, s.radius, how) })
		default:
			page.paint(s.style, func(how string) { page.path(s, how) })
		}
	}
	page.TransformEnd()
	return page.Output(w)
}

const pdfFamily = "Go"

type pdfPage struct{ *fpdf.Fpdf }

// paint calls trace to fill a shape and again to stroke it, since each has an opacity of its own.
func (p pdfPage) paint(style Style, trace func(how string)) {
	if c := style.Fill; c.A > 0 {
		p.SetAlpha(float64(c.A)/0xff, "Normal")
		p.SetFillColor(int(c.R), int(c.G), int(c.B))
		trace("F")
	}
	if c := style.Stroke; style.stroked() {
		var dashes []float64
		if style.Dash > 0 {
			dashes = []float64{style.Dash, style.gap()}
		}
		p.SetAlpha(float64(c.A)/0xff, "Normal")
		p.SetDrawColor(int(c.R), int(c.G), int(c.B))
		p.SetLineWidth(style.Width)
		p.SetDashPattern(dashes, 0)
		trace("D")
	}
}

func (p pdfPage) path(s shape, how string) {
	p.MoveTo(s.points[0].X, s.points[0].Y)
	for _, to := range s.points[1:] {
		p.LineTo(to.X, to.Y)
	}
	if s.kind == polygonShape {
		p.ClosePath()
	}
	p.DrawPath(how)
}

func (p pdfPage) text(s shape) {
	outlines := func(how string) {
		traceText(p, s)
		p.DrawPath(how)
	}
	if s.font.Halo {
		p.paint(Style{Stroke: White, Width: haloWidth * s.font.Size}, outlines)
	}
	if strings.ContainsFunc(s.text, func(r rune) bool { return !builtinGlyph(r, s.font.Bold).found }) {
		p.paint(Style{Fill: s.font.Colour}, outlines)
		return
	}
	weight, c := "", s.font.Colour
	if s.font.Bold {
		weight = "B"
	}
	p.paint(Style{Fill: c}, func(string) {
		p.SetFont(pdfFamily, weight, s.font.Size)
		p.SetTextColor(int(c.R), int(c.G), int(c.B))
		p.Text(s.font.Box(s.points[0], s.text).X, s.points[0].Y, s.text)
	})
}

// QuadraticTo raises the curve to a cubic, which is all that PDF has.
func (p pdfPage) QuadraticTo(cx, cy, x, y float64) {
	x0, y0 := p.GetXY()
	p.CubicTo((x0+2*cx)/3, (y0+2*cy)/3, (x+2*cx)/3, (y+2*cy)/3, x, y)
}

func (p pdfPage) CubicTo(x1, y1, x2, y2, x, y float64) { p.CurveBezierCubicTo(x1, y1, x2, y2, x, y) }

func (p pdfPage) picture(name string, s shape) {
	var file bytes.Buffer
	p.SetError(png.Encode(&file, s.picture))
	options, size := fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}, s.points[1].Sub(s.points[0])
	p.RegisterImageOptionsReader(name, options, &file)
	p.SetAlpha(1, "Normal")
	p.ImageOptions(name, s.points[0].X, s.points[0].Y, size.X, size.Y, false, options, 0, "")
}
