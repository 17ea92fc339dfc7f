package trace_test

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/fogleman/gg"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// style is a way of drawing a labelled movie. The zero value draws filled shapes and coloured strokes on white, above a band.
type style struct {
	dark bool
	// lines leaves all shapes hollow, and onePen draws them in ink.
	lines, onePen bool
	outlined      bool
	// noBand makes the picture's edge the floor.
	noBand bool
	// scale multiplies the picture's size.
	scale int
	// behind draws beneath all else, decorate draws on each filled shape, and spoil changes each finished picture.
	behind   func(pen *gg.Context, frame int)
	decorate func(pen *gg.Context, shape geom.Hull, fill color.RGBA)
	spoil    func(picture *image.RGBA) image.Image
	// crf, if set, compresses the pictures to an MP4 of that quality.
	crf string
}

var paints = []color.RGBA{
	{140, 100, 60, 255}, {40, 110, 200, 255}, {220, 60, 50, 255}, {60, 160, 80, 255},
	{240, 180, 30, 255}, {150, 80, 180, 255}, {30, 170, 180, 255}, {230, 120, 170, 255},
}

// film draws every other frame of a movie, and returns the path of the result.
func (s style) film(t *testing.T, m *movie.Movie, objects []timeline.LabelledObject) string {
	folder, scale := t.TempDir(), float64(max(s.scale, 1))
	width, height, floor := 640*scale, 480*scale, 420*scale
	if s.noBand {
		floor = height
	}
	bounds := movie.Bounds(nil)
	for _, frame := range m.Frames {
		bounds = bounds.Union(movie.Bounds(frame))
	}
	k := min(0.84*width/(bounds.Max.X-bounds.Min.X), 350*scale/(bounds.Max.Y-m.Ground.Level))
	place := func(p movie.Point) movie.Point {
		return movie.Point{X: width/2 + k*(p.X-geom.Centre(bounds).X), Y: floor - k*(p.Y-m.Ground.Level)}
	}
	paper, ink := color.Gray{255}, color.Gray{20}
	if s.dark {
		paper, ink = color.Gray{25}, color.Gray{240}
	}
	for frame := 0; frame < len(m.Frames); frame += 2 {
		pen := gg.NewContext(int(width), int(height))
		pen.SetColor(paper)
		if pen.Clear(); s.behind != nil {
			s.behind(pen, frame)
		}
		pen.SetColor(color.Gray{120})
		if pen.DrawRectangle(0, floor, width, height); s.lines {
			pen.ClearPath()
			pen.SetColor(ink)
			pen.DrawRectangle(0, floor-scale, width, 2*scale)
		}
		pen.Fill()
		for _, inFront := range []bool{false, true} {
			for i, object := range objects {
				var lines []movie.Segment
				for _, index := range object.Segments {
					lines = append(lines, movie.Segment{A: place(m.Frames[frame][index].A), B: place(m.Frames[frame][index].B)})
				}
				hull := geom.HullOf(lines)
				if solid := !object.Agent && hull.DrawnBy(lines, 1); inFront == (solid || object.Agent) {
					s.draw(pen, lines, solid, paints[i%len(paints)], ink, scale)
				}
			}
		}
		picture := pen.Image()
		if s.spoil != nil {
			picture = s.spoil(picture.(*image.RGBA))
		}
		savePicture(t, filepath.Join(folder, fmt.Sprintf("%d.png", frame/2)), picture)
	}
	if s.crf == "" {
		return folder
	}
	video := filepath.Join(t.TempDir(), "clip.mp4")
	if out, err := exec.Command(testenv.Program(t, "ffmpeg"), "-v", "error", "-r", fmt.Sprint(m.FPS/2), "-i", filepath.Join(folder, "%d.png"),
		"-threads", "1", "-pix_fmt", "yuv420p", "-crf", s.crf, video).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return video
}

func (s style) draw(pen *gg.Context, lines []movie.Segment, solid bool, paint color.RGBA, ink color.Gray, scale float64) {
	stroke, width := color.Color(paint), 3.75
	switch {
	case s.onePen:
		stroke, width = ink, 2.5
	case s.lines:
		width = 2.5
	case solid:
		hull := geom.HullOf(lines)
		if fillPolygon(pen, hull, paint); s.decorate != nil {
			s.decorate(pen, hull, paint)
		}
		if stroke, width = ink, 2; !s.outlined {
			return
		}
	}
	pen.SetColor(stroke)
	pen.SetLineWidth(width * scale)
	for _, line := range lines {
		pen.DrawLine(line.A.X, line.A.Y, line.B.X, line.B.Y)
		pen.Stroke()
	}
}

func fillPolygon(pen *gg.Context, corners []movie.Point, fill color.Color) {
	for _, p := range corners {
		pen.LineTo(p.X, p.Y)
	}
	pen.SetColor(fill)
	pen.Fill()
}

func savePicture(t *testing.T, path string, picture image.Image) {
	file, err := os.Create(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, picture); err != nil {
		t.Fatal(err)
	}
}
