package depict

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/underlay"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func TestSourceLiesWhereItsPixelsSay(t *testing.T) {
	// Each of three pictures is white, with a black band from x = 10 times its frame, above y = 10.
	folder := t.TempDir()
	for frame := range 3 {
		picture := image.NewGray(image.Rect(0, 0, 30, 20))
		for i := range picture.Pix {
			if i%30/10 != frame || i/30 >= 10 {
				picture.Pix[i] = 0xff
			}
		}
		var file bytes.Buffer
		if png.Encode(&file, picture) != nil || os.WriteFile(filepath.Join(folder, fmt.Sprintf("%d.png", frame)), file.Bytes(), 0o666) != nil {
			t.Fatal("cannot write the picture")
		}
	}
	source, err := underlay.Open(t.Context(), filetree.Tree{}, folder)
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	// The panel leaves out the first 5 columns of the source, and shows the rest at twice its size from x = 20.
	shot := (&Drawing{Source: source}).Shoot(movie.Box{Min: draw.Pt(5, -20), Max: draw.Pt(30, 0)}, draw.Rect{X: 20, W: 50, H: 40}, 0, 1)
	for _, frame := range []int{2, 0, 1, 3} {
		c := draw.New(80, 40)
		if err := shot.Source(c, frame); err != nil {
			t.Fatal(err)
		}
		pixels := c.Image(1)
		for at, band := range map[image.Point]int{{15, 10}: -1, {25, 10}: 0, {33, 10}: 1, {47, 10}: 1, {60, 10}: 2, {60, 30}: -1} {
			if dark := pixels.RGBAAt(at.X, at.Y).G < 200; dark != (band == frame) {
				t.Errorf("frame %d: %v is %v", frame, at, pixels.At(at.X, at.Y))
			}
		}
	}
}

func TestThingsHaveTheColoursOfTheirNames(t *testing.T) {
	s := &Drawing{Actors: []Actor{{Name: "green-box"}, {Name: "black-ball"}}}
	if s.colour([]timeline.Event{}); s.Actors[0].Colour != draw.Green || s.Actors[1].Colour != draw.Palette(0) {
		t.Errorf("got %v", s.Actors)
	}
}

func TestNoTwoThingsShareAColour(t *testing.T) {
	s := &Drawing{Actors: make([]Actor, crowd)}
	s.Actors[7].Name = "blue-ball"
	s.colour(nil)
	for i, a := range s.Actors {
		for j, b := range s.Actors[:i] {
			r, g, bl := int(a.Colour.R)-int(b.Colour.R), int(a.Colour.G)-int(b.Colour.G), int(a.Colour.B)-int(b.Colour.B)
			if least := map[bool]int{true: 50, false: 12}[i < draw.ChosenHues]; r*r+g*g+bl*bl < least*least {
				t.Errorf("things %d and %d are %s and %s", j, i, b.Colour.Hex(), a.Colour.Hex())
			}
		}
	}
}
