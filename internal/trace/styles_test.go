package trace_test

import (
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fogleman/gg"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

func ruled(pen *gg.Context, _ int) {
	pen.SetColor(color.RGBA{225, 230, 240, 255})
	for x := 0.0; x < 640; x += 24 {
		pen.DrawLine(x, 0, x, 480)
		pen.DrawLine(0, x, 640, x)
	}
	pen.Stroke()
}

func sky(pen *gg.Context, _ int) {
	for y := range 480 {
		pen.SetRGB255(140+y/5, 190+y/9, 250)
		pen.DrawRectangle(0, float64(y), 640, 1)
		pen.Fill()
	}
}

func captioned(pen *gg.Context, frame int) {
	pen.SetRGB(0, 0, 0)
	pen.SetLineWidth(3)
	pen.DrawRectangle(5, 5, 630, 470)
	pen.Stroke()
	pen.Scale(2, 2)
	pen.DrawString(fmt.Sprint("Trial 12, frame ", frame), 15, 18)
	pen.Identity()
}

func shadedSide(pen *gg.Context, shape geom.Hull, fill color.RGBA) {
	fillPolygon(pen, shape[:len(shape)/2+1], color.RGBA{fill.R / 4 * 3, fill.G / 4 * 3, fill.B / 4 * 3, 255})
}

func highlight(pen *gg.Context, shape geom.Hull, fill color.RGBA) {
	middle := shape[0].Add(shape[len(shape)/2]).Scale(0.5)
	for step := range 12 {
		lighter := func(v uint8) uint8 { return v + uint8((255-int(v))*step/24) }
		inner := slices.Clone(shape)
		for i, p := range inner {
			inner[i] = middle.Add(p.Sub(middle).Scale(1 - float64(step)/12))
		}
		fillPolygon(pen, inner, color.RGBA{lighter(fill.R), lighter(fill.G), lighter(fill.B), 255})
	}
}

func dithered(picture *image.RGBA) image.Image {
	few := image.NewRGBA(picture.Rect)
	for i, v := range picture.Pix {
		x, y := i/4%picture.Rect.Dx(), i/picture.Stride
		threshold := [2][2]int{{0, 2}, {3, 1}}[y%2][x%2]
		few.Pix[i] = uint8(min((int(v)+threshold*9)/36*36+3, 255))
	}
	return few
}

func noisy(picture *image.RGBA) image.Image {
	random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE(picture.Pix)), 1))
	for i, v := range picture.Pix {
		if i%4 < 3 {
			picture.Pix[i] = uint8(min(max(int(v)+random.IntN(25)-12, 0), 255))
		}
	}
	return picture
}

// TestStylesGiveTheLabelledEvents draws clips of the corpus, and wants their objects and events back.
func TestStylesGiveTheLabelledEvents(t *testing.T) {
	for _, c := range []struct {
		name, clip string
		style
	}{
		{"ink on ruled paper", "toss-clean-1", style{lines: true, onePen: true, behind: ruled}},
		{"chalk", "drop-high-clean-2", style{lines: true, onePen: true, dark: true}},
		{"a cup in ink", "throw-away-clean-1", style{lines: true, onePen: true}},
		{"a large picture", "drop-high-clean-2", style{lines: true, onePen: true, scale: 3}},
		{"several pens", "move-clean-2", style{lines: true, crf: "22"}},
		{"blocks that cut a table's top", "bridge-clean-1", style{outlined: true}},
		{"a plank that hides a table's corner", "counterweight-clean-2", style{outlined: true}},
		{"a caption and a frame", "stack-clean-2", style{outlined: true, behind: captioned}},
		{"the edge for a floor", "drop-high-clean-2", style{noBand: true}},
		{"a shaded side", "drop-high-clean-2", style{decorate: shadedSide}},
		{"a highlight", "toss-clean-1", style{decorate: highlight}},
		{"ordered dithering", "stack-clean-2", style{behind: sky, spoil: dithered}},
		{"noise", "drop-high-clean-2", style{spoil: noisy}},
		{"strong compression", "counterweight-clean-2", style{crf: "32"}},
		{"a dark ground", "dribble-clean-2", style{dark: true, outlined: true, crf: "22"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			path := testenv.Path("corpus", "data", "clean", c.clip)
			drawn, _, err := movie.ReadFile(path+".json.gz", movie.Overrides{})
			if err != nil {
				t.Fatal(err)
			}
			labels, err := timeline.ReadLabels(path + ".labels.json")
			if err != nil {
				t.Fatal(err)
			}
			traced, _, err := abigail.Load(t.Context(), c.film(t, drawn, labels.Objects), movie.Overrides{FPS: drawn.FPS / 2})
			if err != nil {
				t.Fatal(err)
			}
			found, err := abigail.Perceive(t.Context(), traced, abigail.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if len(found.Objects) != len(labels.Objects) {
				t.Errorf("%d objects are drawn, and these are traced: %v", len(labels.Objects), traced.Objects)
			}
			for _, want := range labels.Events {
				i := slices.IndexFunc(found.Events, func(e timeline.Event) bool {
					return e.Verb == want.Verb && math.Abs(float64(2*e.Key-want.Key)) <= 0.2*drawn.FPS
				})
				if i < 0 {
					t.Errorf("%s at frame %d is missed", want.Verb, want.Key)
					continue
				}
				found.Events = slices.Delete(found.Events, i, i+1)
			}
			for _, e := range found.Events {
				undecided := func(u timeline.Unscored) bool { return u.Verb == e.Verb && u.Start <= 2*e.Key && 2*e.Key <= u.End }
				if slices.Contains(rubric.StandardVerbs(), e.Verb) && !slices.ContainsFunc(labels.Unscored, undecided) {
					t.Errorf("%s at frame %d is false", e.Verb, 2*e.Key)
				}
			}
		})
	}
}

func TestASoftlyShadedPictureIsTakenForAPhotograph(t *testing.T) {
	picture, random := image.NewGray(image.Rect(0, 0, 320, 240)), rand.New(rand.NewPCG(1, 1))
	for i := range picture.Pix {
		x, y, wall := float64(i%320), float64(i/320), 200.0
		if x > 100 && x < 220 {
			wall = 110 + 50*math.Sin(x/17)*math.Cos(y/23)
		}
		picture.Pix[i] = uint8(wall + random.Float64()*2)
	}
	path := filepath.Join(t.TempDir(), "photograph.png")
	savePicture(t, path, picture)
	if _, _, err := abigail.Load(t.Context(), path, movie.Overrides{}); err == nil || !strings.Contains(err.Error(), "camera footage") {
		t.Errorf("got %v", err)
	}
}
