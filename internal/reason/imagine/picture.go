package imagine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/movie"
)

const (
	pictureWidth, pictureHeight = 760, 520
	// intermediateOutlines is the number of outlines that show the way from the drawing to the end.
	intermediateOutlines = 10

	// mostFrames and mostLines bound an imagined movie, which skips steps to keep within them.
	mostFrames, mostLines = 45, 2_000_000
	// heldFrames is how long the movie dwells on its first and last pictures.
	heldFrames = 10
)

// sampled returns at most count placements, evenly spaced, from the first to the last.
func (r *Result) sampled(count int) []placement {
	count = max(min(count, len(r.poses)), 2)
	poses := make([]placement, count)
	for i := range poses {
		poses[i] = r.poses[i*(len(r.poses)-1)/(count-1)]
	}
	return poses
}

// Film returns what was imagined as a movie of the whole scene. Its tolerance is wide enough for the grid's errors.
func (r *Result) Film() *movie.Movie {
	s := r.onGrid
	m := &movie.Movie{
		Name: r.source.Name + "-imagined", FPS: movie.DefaultFPS, YDown: r.source.YDown, SegmentIDs: r.source.SegmentIDs,
		Ground:    movie.Ground{Level: s.scene.Ground.Level, Absent: s.scene.Ground.Absent},
		Tolerance: restTolerance*s.size + s.tolerance, Objects: s.scene.Objects,
	}
	poses := r.sampled(min(mostFrames, mostLines/len(s.owners)))
	for i, p := range poses {
		frame := slices.Clone(s.scene.Segments)
		for _, segment := range s.scene.Objects[s.object].Segments {
			if frame[segment].Seen() {
				frame[segment] = s.moved(frame[segment], p)
			}
		}
		repeats := 1
		if i == 0 || i == len(poses)-1 {
			repeats = heldFrames
		}
		m.Frames = append(m.Frames, slices.Repeat([]movie.Frame{frame}, repeats)...)
	}
	return m
}

// title sets the two verdicts side by side, unless they answer different questions.
func (r *Result) title() string {
	if r.LinearProgram.Agrees != nil {
		return fmt.Sprintf("%s: %s; linear program: %s", r.Object, stability(r.Stable), stability(r.LinearProgram.Stable))
	}
	forces := lists.Map(r.Legs, func(leg Leg) string { return leg.Force })
	return fmt.Sprintf("%s, pushed %s", r.Object, strings.Join(forces, ", "))
}

// Picture draws the scene, with the object where it starts, on its way and where it ends.
func (r *Result) Picture() *draw.Canvas {
	s := r.onGrid
	c := draw.New(pictureWidth, pictureHeight)
	c.Title = r.title()
	heading := draw.Font{Size: 16, Bold: true}
	c.Text(draw.Pt(16, 26), heading.Shorten(c.Title, pictureWidth-32), heading)
	c.Text(draw.Pt(16, 46), "Blue is as drawn, faint on its way, and red where it ends. Black lines are obstacles, and grey ones are not.", draw.Font{Size: 12, Colour: draw.Grey})
	poses := r.sampled(intermediateOutlines + 2)
	view := draw.Fit(r.extent(poses), draw.Rect{Y: 48, W: pictureWidth, H: pictureHeight - 48}.Inset(32))
	if !s.scene.Ground.Absent {
		level := view.At(movie.Point{Y: s.scene.Ground.Level}).Y
		c.Rect(draw.Rect{Y: level, W: pictureWidth, H: pictureHeight - level}, draw.Style{Fill: draw.Pale})
		c.Line(draw.Pt(0, level), draw.Pt(pictureWidth, level), draw.Style{Stroke: draw.Ink, Width: 1})
	}
	for i, line := range s.scene.Segments {
		if s.blocks[i] {
			c.Line(view.At(line.A), view.At(line.B), draw.Style{Stroke: draw.Ink, Width: 2})
		} else if line.Seen() && s.owners[i] != s.object {
			c.Line(view.At(line.A), view.At(line.B), draw.Style{Stroke: draw.Rule, Width: 2})
		}
	}
	outline := func(p placement, style draw.Style) {
		for _, line := range s.lines {
			line = s.moved(line, p)
			c.Line(view.At(line.A), view.At(line.B), style)
		}
		c.Circle(view.At(p.centre), style.Width+1, draw.Style{Fill: style.Stroke})
	}
	for _, p := range poses[1 : len(poses)-1] {
		outline(p, draw.Style{Stroke: draw.Grey.Faded(0.35), Width: 1})
	}
	outline(poses[0], draw.Style{Stroke: draw.Blue, Width: 3})
	outline(r.final(), draw.Style{Stroke: draw.Vermilion, Width: 1.6})
	r.drawMarks(c, view)
	return c
}

func (r *Result) extent(poses []placement) movie.Box {
	s := r.onGrid
	lines := slices.Clone(s.scene.Segments)
	for _, p := range poses {
		for _, line := range s.lines {
			lines = append(lines, s.moved(line, p))
		}
	}
	if !s.scene.Ground.Absent {
		lines = append(lines, movie.Segment{A: s.centre, B: movie.Point{X: s.centre.X, Y: s.scene.Ground.Level}})
	}
	if r.Goal != nil {
		lines = append(lines, movie.Segment{A: s.centre, B: r.scenePoint(r.Goal.At)})
	}
	return movie.Bounds(lines)
}

func (r *Result) drawMarks(c *draw.Canvas, view draw.View) {
	mark := func(p Point, label string, colour draw.Colour) {
		at := view.At(r.scenePoint(p))
		c.Circle(at, 4.5, draw.Style{Stroke: colour, Fill: draw.White, Width: 2})
		c.Text(at.Add(draw.Pt(0, 20)), label, draw.Font{Size: 12, Colour: colour, Anchor: draw.Middle, Halo: true})
	}
	if r.Rest != nil {
		for _, p := range r.Rest.Fixed {
			mark(p, "fixed", draw.Vermilion)
		}
	}
	if r.Pivot != nil {
		mark(*r.Pivot, "pivot", draw.Blue)
	}
	if r.Goal != nil {
		mark(r.Goal.At, "goal", draw.Green)
	}
}
