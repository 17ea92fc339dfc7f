package draw

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"image/png"
	"io"
	"math"
	"strconv"
	"strings"
)

// WriteSVG writes the canvas as an SVG file. Text stays text, which a drawing program can edit.
func (c *Canvas) WriteSVG(w io.Writer) error {
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]s" height="%[2]s" viewBox="0 0 %[1]s %[2]s" role="img"`+
		` font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" stroke-linecap="round" stroke-linejoin="round">`+"\n",
		number(c.Width), number(c.Height))
	if c.Title != "" {
		fmt.Fprintf(&out, "<title>%s</title>\n", html.EscapeString(Printable(c.Title)))
	}
	if c.Background.A > 0 {
		fmt.Fprintf(&out, `<rect width="%s" height="%s"%s/>`+"\n", number(c.Width), number(c.Height), paint("fill", c.Background))
	}
	for i := 0; i < len(c.shapes); i++ {
		switch s := c.shapes[i]; s.kind {
		case textShape:
			writeText(&out, s)
		case pictureShape:
			if err := writePicture(&out, s); err != nil {
				return err
			}
		case circleShape:
			fmt.Fprintf(&out, `<circle cx="%s" cy="%s" r="%s"%s/>`+"\n",
				number(s.points[0].X), number(s.points[0].Y), number(s.radius), s.style.attributes())
		case polygonShape:
			fmt.Fprintf(&out, `<path d="%sZ"%s/>`+"\n", pathData(s.points), s.style.attributes())
		case pathShape:
			// A run of lines in one style becomes one path, so that an object is one thing to an editor.
			out.WriteString(`<path d="` + pathData(s.points))
			for ; i+1 < len(c.shapes) && c.shapes[i+1].kind == pathShape && c.shapes[i+1].style == s.style; i++ {
				out.WriteString(pathData(c.shapes[i+1].points))
			}
			out.WriteString(`"` + s.style.attributes() + "/>\n")
		}
	}
	out.WriteString("</svg>\n")
	_, err := io.WriteString(w, out.String())
	return err
}

// writePicture embeds a PNG file under the older name of the link, which every drawing program knows.
func writePicture(out *strings.Builder, s shape) error {
	var file bytes.Buffer
	if err := png.Encode(&file, s.picture); err != nil {
		return err
	}
	size := s.points[1].Sub(s.points[0])
	fmt.Fprintf(out, `<image x="%s" y="%s" width="%s" height="%s" preserveAspectRatio="none"`+
		` xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href="data:image/png;base64,%s"/>`+"\n",
		number(s.points[0].X), number(s.points[0].Y), number(size.X), number(size.Y), base64.StdEncoding.EncodeToString(file.Bytes()))
	return nil
}

// writeText draws a halo as a second copy beneath, since few converters to PDF know paint-order.
func writeText(out *strings.Builder, s shape) {
	place := fmt.Sprintf(`x="%s" y="%s" font-size="%s"`, number(s.points[0].X), number(s.points[0].Y), number(s.font.Size))
	place += [...]string{Start: "", Middle: ` text-anchor="middle"`, End: ` text-anchor="end"`}[s.font.Anchor]
	if s.font.Bold {
		place += ` font-weight="bold"`
	}
	text := html.EscapeString(s.text)
	if s.font.Halo {
		halo := Style{Stroke: White, Fill: White, Width: haloWidth * s.font.Size}
		fmt.Fprintf(out, `<text %s%s aria-hidden="true">%s</text>`+"\n", place, halo.attributes(), text)
	}
	fmt.Fprintf(out, "<text %s%s>%s</text>\n", place, paint("fill", s.font.Colour), text)
}

func (s Style) attributes() string {
	out := paint("fill", s.Fill)
	if s.stroked() {
		out += paint("stroke", s.Stroke) + ` stroke-width="` + number(s.Width) + `"`
		if s.Dash > 0 {
			out += ` stroke-dasharray="` + number(s.Dash) + " " + number(s.gap()) + `"`
		}
	}
	return out
}

func (s Style) stroked() bool { return s.Stroke.A > 0 && s.Width > 0 }

// gap is the space between dashes, of which their round ends take one width.
func (s Style) gap() float64 { return 0.6*s.Dash + s.Width }

func paint(attribute string, c Colour) string {
	switch c.A {
	case 0:
		return fmt.Sprintf(` %s="none"`, attribute)
	case 0xff:
		return fmt.Sprintf(` %s="%s"`, attribute, c.Hex())
	}
	return fmt.Sprintf(` %[1]s="%[2]s" %[1]s-opacity="%[3]s"`, attribute, c.Hex(), number(float64(c.A)/0xff))
}

func pathData(points []Point) string {
	var out strings.Builder
	command := "M"
	for _, p := range points {
		out.WriteString(command + number(p.X) + " " + number(p.Y))
		command = "L"
	}
	return out.String()
}

// number keeps a hundredth of a pixel, which is finer than any press prints. Adding 0 makes a plain zero of -0.
func number(v float64) string { return strconv.FormatFloat(math.Round(100*v)/100+0, 'f', -1, 64) }
