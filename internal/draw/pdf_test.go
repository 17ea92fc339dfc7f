package draw

import (
	"bytes"
	"image/png"
	"os/exec"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
)

func TestAPDFShowsWhatThePixelsDo(t *testing.T) {
	c, patch := New(200, 120), New(10, 10)
	patch.Background = Green
	c.Rect(Rect{10, 10, 80, 50}, Style{Fill: Blue.Faded(0.4), Stroke: Ink, Width: 3})
	c.Circle(Pt(150, 40), 25, Style{Fill: Vermilion})
	c.Line(Pt(10, 75), Pt(190, 75), Style{Stroke: Ink, Width: 4, Dash: 10})
	c.Picture(patch.Image(1), Rect{150, 85, 30, 30})
	c.Text(Pt(10, 105), "Łódź (1)", Font{Size: 20, Halo: true})
	poppler := func(program string, args ...string) []byte {
		var file bytes.Buffer
		if err := c.WritePDF(&file); err != nil {
			t.Fatal(err)
		}
		command := exec.Command(testenv.Program(t, program), args...)
		command.Stdin = &file
		out, err := command.Output()
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	if text := string(poppler("pdftotext", "-", "-")); !strings.Contains(text, "Łódź (1)") {
		t.Errorf("the text is %q", text)
	}
	got, err := png.Decode(bytes.NewReader(poppler("pdftoppm", "-r", "192", "-png", "-")))
	if err != nil {
		t.Fatal(err)
	}
	want, unlike := c.Image(2), 0
	for i := range want.Rect.Dx() * want.Rect.Dy() {
		x, y := i%want.Rect.Dx(), i/want.Rect.Dx()
		red, _, _, _ := got.At(x, y).RGBA()
		if d := int(red>>8) - int(want.RGBAAt(x, y).R); d*d > 60*60 {
			unlike++
		}
	}
	if got.Bounds() != want.Rect || unlike > want.Rect.Dx()*want.Rect.Dy()/100 {
		t.Errorf("of %v, %d pixels differ", got.Bounds(), unlike)
	}
}
