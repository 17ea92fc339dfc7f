// Package figure lays out pictures of a movie: key frames above a timeline for a paper, and single frames for stills and video.
package figure

import (
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// ColumnWidth is the 3.5 inches of one column of a journal's page, in CSS pixels.
const ColumnWidth = 336

// ScreenWidth is the width at which a frame is laid out for a raster, which then has more pixels than that.
const ScreenWidth = 600

// hairline is the thinnest stroke drawn: 0.45 pt, above the quarter point that presses ask for.
const hairline = 0.6

// Figure is what is to be drawn.
type Figure struct {
	Drawing *depict.Drawing
	// Analysis is nil for a plain picture, which has nothing but the movie's lines and the floor.
	Analysis *timeline.Analysis
	// Frames is the part of the movie that is shown.
	Frames timeline.Span
	// Window, if set, is the part of the world that is shown, in place of all that the frames hold.
	Window *movie.Box
	// Objects, if any, are the only ones whose support and events are shown.
	Objects []string
	Show    depict.Overlays
	Width   float64
}

// OfScene returns the drawing and the analysis for a figure of a movie's one frame.
func OfScene(m *movie.Movie, scene *ontology.Scene) (*depict.Drawing, *timeline.Analysis) {
	analysis := &timeline.Analysis{Frames: 1}
	for _, object := range scene.Objects {
		analysis.Objects = append(analysis.Objects, timeline.Object{Name: object.Name, Segments: object.Segments})
	}
	return depict.New(m, analysis, func(int) *ontology.Scene { return scene }), analysis
}

// size is that of all text: the smallest at column width, and a little more in a wide figure.
func (f *Figure) size() float64 { return max(draw.SmallestText, min(f.Width/56, 13)) }

func (f *Figure) font() draw.Font { return draw.Font{Size: f.size()} }
func (f *Figure) margin() float64 { return 0.6 * f.size() }

func (f *Figure) events() []timeline.Event {
	return slices.DeleteFunc(slices.Clone(f.Analysis.Events), func(e timeline.Event) bool {
		return len(f.Objects) > 0 && !slices.ContainsFunc(e.Roles, func(r timeline.Role) bool { return slices.Contains(f.Objects, r.Object) })
	})
}

// title names the movie, and gives in full the names that a picture may have had to shorten.
func (f *Figure) title() string {
	if f.Analysis == nil || len(f.Analysis.Objects) == 0 || len(f.Analysis.Objects) > mostListed {
		return f.Drawing.Movie.Name
	}
	return f.Drawing.Movie.Name + " (" + strings.Join(f.objectNames(), ", ") + ")"
}

// world returns what a picture of some frames must take in.
func (f *Figure) world(frames ...timeline.Span) movie.Box {
	if f.Window != nil {
		return *f.Window
	}
	return f.Drawing.Bounds(frames...)
}

// heightFor returns the height of a panel that shows the world with a margin, within limits on its shape.
func heightFor(world movie.Box, width, margin, flattest, tallest float64) float64 {
	size := world.Max.Sub(world.Min)
	if size.X == 0 {
		return tallest * width
	}
	return max(flattest*width, min((width-2*margin)*size.Y/size.X+2*margin, tallest*width))
}

// paint draws one frame in a shot, with the figure's overlays, and returns the lines that those take up.
func (f *Figure) paint(c *draw.Canvas, shot *depict.Shot, frame int) ([]movie.Segment, error) {
	shot.Floor(c, f.Analysis != nil)
	if !f.Show.Any() {
		shot.Actors(c, frame)
		return nil, nil
	}
	mechanics, err := f.Drawing.Mechanics(frame)
	if err != nil {
		return nil, err
	}
	shot.Under(c, mechanics, f.Show)
	shot.Actors(c, frame)
	return shot.Over(c, mechanics, f.Show), nil
}
