package figure

import (
	"fmt"
	"image"
	"math"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/timeline"
)

// reelRows is the most rows of supports, and of events, beneath a single frame.
const reelRows = 7

// Reel draws single frames, all through one fixed camera: a caption, the picture, and the timeline with a mark at the frame.
// A movie of one frame has no timeline, and its caption says whether it is stable.
type Reel struct {
	*Figure
	shot  *depict.Shot
	chart *chart
	shown []timeline.Event
	// backdrop is what all frames share, and pixels that backdrop as last rasterised.
	backdrop        *draw.Canvas
	pixels, picture *image.RGBA
}

// Reel lays out the figure's single frames.
func (f *Figure) Reel() *Reel {
	r := &Reel{Figure: f, backdrop: draw.New(f.Width, 0)}
	world := f.world(f.Frames)
	const flattest, tallestPlain, tallestMovie, tallestScene = 0.3, 0.75, 0.5, 1.25 // the picture's height over its width
	panel, margin, tallest := draw.Rect{W: f.Width}, 2.4*f.size(), tallestPlain
	if f.Analysis != nil {
		panel = draw.Rect{X: f.margin(), Y: f.margin() + 1.5*f.size(), W: f.Width - 2*f.margin()}
		r.shown = f.events()
		if tallest = tallestMovie; r.isScene() {
			tallest = tallestScene
		}
	}
	panel.H = heightFor(world, panel.W, margin, flattest, tallest)
	// The more segments, the finer their lines, or a wall of a thousand bricks would be all mortar.
	line := 0.16 * f.size() * max(0.25, min(1, 14/math.Sqrt(float64(len(f.Drawing.Movie.Frames[0])))))
	r.shot = f.Drawing.Shoot(world, panel, margin, line)
	r.backdrop.Height = panel.Bottom()
	if f.Analysis != nil && !r.isScene() {
		r.chart = f.newChart(panel.Bottom()+0.7*f.size(), reelRows)
		r.backdrop.Height = r.chart.draw(r.backdrop) + f.margin()
	}
	r.backdrop.Height = math.Ceil(r.backdrop.Height)
	return r
}

func (r *Reel) isScene() bool { return len(r.Drawing.Movie.Frames) == 1 }

// Canvas returns the picture of one frame.
func (r *Reel) Canvas(frame int) (*draw.Canvas, error) {
	c := draw.New(r.Width, r.backdrop.Height)
	c.Title = fmt.Sprintf("Frame %d of %s", frame, r.title())
	c.Place(r.backdrop, draw.Point{})
	return c, r.foreground(c, frame)
}

// Image returns the picture of one frame, so many pixels wide and, as video needs, an even number high.
// It is valid until the next call.
func (r *Reel) Image(frame, width int) (*image.RGBA, error) {
	scale := float64(width) / r.Width
	if r.pixels == nil || r.pixels.Rect.Dx() != width {
		even := *r.backdrop
		even.Height = 2 * math.Ceil(even.Height*scale/2) / scale
		r.pixels, r.picture = even.Image(scale), even.Image(scale)
	}
	c := draw.New(r.Width, r.backdrop.Height)
	if err := r.foreground(c, frame); err != nil {
		return nil, err
	}
	copy(r.picture.Pix, r.pixels.Pix)
	c.Paint(r.picture, scale)
	return r.picture, nil
}

func (r *Reel) foreground(c *draw.Canvas, frame int) error {
	if err := r.shot.Source(c, frame); err != nil {
		return err
	}
	marks, err := r.paint(c, r.shot, frame)
	if err != nil || r.Analysis == nil {
		return err
	}
	depict.WriteNames(c, r.shot.NamePlacer(frame, r.size(), marks))
	if r.isScene() {
		return r.verdict(c)
	}
	var happening []string
	for _, event := range r.shown {
		if event.Contains(frame) {
			happening = append(happening, lanes.EventLabel(event.Verb, event.Roles))
		}
	}
	r.caption(c, strings.Join(happening, ", "), fmt.Sprintf("frame %d, %.2f s", frame, float64(frame)/r.Drawing.Movie.FPS))
	x, plot := r.chart.x(frame), r.chart.plot
	c.Line(draw.Pt(x, plot.Y-0.2*r.size()), draw.Pt(x, plot.Bottom()+0.2*r.size()), draw.Style{Stroke: draw.Ink, Width: 2 * hairline})
	return nil
}

func (r *Reel) verdict(c *draw.Canvas) error {
	mechanics, err := r.Drawing.Mechanics(0)
	switch {
	case err != nil:
		return err
	case mechanics.Stable && r.Show.Forces:
		r.caption(c, "stable", "arrows: forces that balance every weight")
	case mechanics.Stable:
		r.caption(c, "stable", "")
	case r.Show.Motion:
		r.caption(c, "unstable", "dashed: how it starts to move")
	default:
		r.caption(c, "unstable", "")
	}
	return nil
}

// caption writes a statement above the picture's left, and a remark above its right if there is room.
func (r *Reel) caption(c *draw.Canvas, statement, remark string) {
	panel := r.shot.Panel
	bold, grey := draw.Font{Size: r.size(), Bold: true}, draw.Font{Size: r.size(), Colour: draw.Grey, Anchor: draw.End}
	y := panel.Y - 0.55*r.size()
	remark = grey.Shorten(remark, 0.7*panel.W)
	c.Text(draw.Pt(panel.Right(), y), remark, grey)
	c.Text(draw.Pt(panel.X, y), bold.Shorten(statement, panel.W-grey.Width(remark)-r.size()), bold)
}
