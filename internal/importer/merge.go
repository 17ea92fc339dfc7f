package importer

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

// merge places the inputs' drawings and the scenery in one movie.
func merge(m Mapping, inputs []*input, notes *drawing.Drawing) (*movie.Movie, error) {
	first := inputs[0]
	stem, _, _ := strings.Cut(filepath.Base(first.name()), ".")
	result := &movie.Movie{Name: printable(cmp.Or(m.Name, stem)), FPS: m.FPS, Tolerance: m.Tolerance}
	result.YDown = m.YAxis == "down"
	if m.YAxis == "" {
		result.YDown = first.yDown()
	}
	for _, in := range inputs {
		result.FPS = cmp.Or(result.FPS, in.FPS, in.drawing.FPS)
	}
	if result.FPS == 0 {
		result.FPS = movie.DefaultFPS
		notes.Warnf("no frame rate is stated, so %d fps is assumed; give the video's with --fps", movie.DefaultFPS)
	}
	if err := nameSegments(result, m, inputs, notes); err != nil {
		return nil, err
	}
	if err := recast(result, m, inputs); err != nil {
		return nil, err
	}
	if err := fill(result, m, inputs); err != nil {
		return nil, err
	}
	if result.Tolerance == 0 {
		setTolerance(result, inputs, notes)
	}
	setFloor(result, cmp.Or(m.Ground.Ground, tracedFloor(result, inputs)), notes)
	for _, doubt := range result.Doubts() {
		notes.Warnf("%s", doubt)
	}
	return result, nil
}

func (in *input) yDown() bool { return in.Format != formatBVH && in.YAxis != "up" }

// setTolerance takes the widest that the drawings call for. A tracker's noise may call for more, so with one it is left to be estimated.
func setTolerance(result *movie.Movie, inputs []*input, notes *drawing.Drawing) {
	widest := 0.0
	for _, in := range inputs {
		if in.Format != formatSVG && in.Format != formatVideo {
			return
		}
		widest = max(widest, in.drawing.Tolerance*in.scale())
	}
	if widest > 0 {
		result.Tolerance, _ = strconv.ParseFloat(fmt.Sprintf("%.3g", min(widest, movie.MaxCoordinate)), 64)
		notes.Notef("lines within %g of each other count as touching, since their strokes do; --tolerance changes that", result.Tolerance)
	}
}

// setFloor takes the floor that was given, or else finds it and says so.
func setFloor(result *movie.Movie, given *movie.Ground, notes *drawing.Drawing) {
	inFile := func(y float64) float64 { return result.FilePoint(movie.Point{Y: y}).Y }
	if given != nil && !given.Estimated {
		result.Ground = movie.Ground{Level: inFile(given.Level), Absent: given.Absent}
		return
	}
	result.Ground = result.EstimateGround()
	// Motion capture is calibrated to a floor at 0, above which the joints of the feet hover.
	const footShare = 0.06
	box := movie.Bounds(result.Frames[len(result.Frames)/2])
	if !result.YDown && given == nil && math.Abs(result.Ground.Level) <= footShare*(box.Max.Y-box.Min.Y) {
		result.Ground.Level = 0
	}
	notes.Warnf("no floor is given, so it is put at y = %.6g, where things stand; --ground changes that", inFile(result.Ground.Level))
}
