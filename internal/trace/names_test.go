package trace

import (
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
	"golang.org/x/image/colornames"
)

// path joins points that are given as x, y, x, y and so on.
func path(xy ...float64) (frame movie.Frame) {
	for i := 2; i < len(xy); i += 2 {
		frame = append(frame, movie.Segment{A: movie.Point{X: xy[i-2], Y: xy[i-1]}, B: movie.Point{X: xy[i], Y: xy[i+1]}})
	}
	return frame
}

func polygon(corners int, x float64) movie.Frame {
	var xy []float64
	for i := range corners + 1 {
		sin, cos := math.Sincos(0.3 + 2*math.Pi*float64(i)/float64(corners))
		xy = append(xy, x+20*cos, 20*sin)
	}
	return path(xy...)
}

func TestShapeWords(t *testing.T) {
	for want, view := range map[string]movie.Frame{
		"ball": polygon(16, 0), "box": polygon(4, 0), "triangle": polygon(3, 0), "shape": polygon(5, 0),
		"table": slices.Concat(path(0, 0, 100, 0), path(10, 0, 10, 50), path(90, 0, 90, 50), movie.Frame{movie.Missing()}),
		"cup":   path(0, 0, 5, 40, 35, 40, 40, 0),
		"shelf": path(0, 0, 90, 0, 90, 5, 0, 5, 0, 0), "wall": path(0, 0, 0, 90), "slope": path(0, 0, 90, 40),
	} {
		if got := shapeWord(track.Still, view); got != want {
			t.Errorf("a %s is called a %s", want, got)
		}
	}
}

func TestColourWords(t *testing.T) {
	for _, want := range []string{"black", "white", "grey", "red", "pink", "orange", "yellow", "green", "cyan", "blue", "purple"} {
		if got := colourWord(color.NRGBA(colornames.Map[want])); got != want {
			t.Errorf("%s is called %s", want, got)
		}
	}
	if got := colourWord(color.NRGBA(colornames.Saddlebrown)); got != "brown" {
		t.Errorf("brown is called %s", got)
	}
}

func TestLookalikesAreNumberedFromTheLeft(t *testing.T) {
	red := color.NRGBA(colornames.Red)
	m := &movie.Movie{YDown: true, Ground: movie.Ground{Estimated: true}}
	err := fill(m, track.Scene{Floor: movie.Ground{Level: 20}, Things: []track.Thing{
		{Kind: track.Rigid, Colour: red, Frames: []movie.Frame{nil, polygon(12, 300)}},
		{Kind: track.Rigid, Colour: red, Frames: []movie.Frame{polygon(16, 100), polygon(16, 400)}},
		{Kind: track.Rigid, Colour: red, Frames: []movie.Frame{nil, nil}},
		{Kind: track.Figure, Frames: []movie.Frame{path(200, 0, 200, 20), nil}},
	}}, math.Round)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, object := range m.Objects {
		names = append(names, object.Name)
	}
	if !slices.Equal(names, []string{"red-ball-1", "figure", "red-ball-2"}) || len(m.Objects[0].Segments) != 16 {
		t.Errorf("objects: %v", m.Objects)
	}
	if m.Frames[0][16].B != (movie.Point{X: 200, Y: -20}) || m.Frames[1][16].Seen() || m.Ground != (movie.Ground{Level: -20}) {
		t.Errorf("the figure is at %v and %v, over %+v", m.Frames[0][16], m.Frames[1][16], m.Ground)
	}
}
