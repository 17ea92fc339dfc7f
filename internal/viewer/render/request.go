// Package render perceives movies and draws them into a file: a figure, a frame or a video.
package render

import (
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/draw/figure"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Request says what to draw. Its fields are the flags of the render command, once they have been checked.
type Request struct {
	// Read loads a movie, and Options says how to perceive it. A plain drawing needs no options.
	Read    func(path string) (*movie.Movie, error)
	Options func() (pipeline.Options, error)
	// Source is as [viewer.OpenFootage] takes it.
	Source string

	// Out is the file to write, and Kind its extension in lower case.
	Out, Kind string
	// Plain draws only the lines. Figure asks for key frames above timeline bars, with Columns movies in a row.
	Plain, Figure  bool
	Columns, Width int

	Frame, From, To int
	Keys            []int
	// Window is nil, or two opposite corners in the file's coordinates.
	Window  []float64
	Objects []string
	Show    depict.Overlays
	// Renames has pairs of an old name and a new one.
	Renames [][2]string
	// These say whether Frame, To and Show were given.
	FrameGiven, ToGiven, ShowGiven bool
}

// Write draws the movies at the paths. Only a figure takes more than one.
func (r *Request) Write(ctx context.Context, paths []string) error {
	if r.Figure {
		return r.writeSheet(ctx, paths)
	}
	return r.withFigure(ctx, paths[0], func(f *figure.Figure) error { return r.writePixels(ctx, f) })
}

// windowIn returns the window in a movie's own coordinates, or nil if none was asked for.
func (r *Request) windowIn(m *movie.Movie) *movie.Box {
	if r.Window == nil {
		return nil
	}
	diagonal := movie.Segment{A: m.FilePoint(movie.Point{X: r.Window[0], Y: r.Window[1]}), B: m.FilePoint(movie.Point{X: r.Window[2], Y: r.Window[3]})}
	return new(movie.Bounds([]movie.Segment{diagonal}))
}

// span returns the frames to show, having checked every frame number against the movie.
func (r *Request) span(path string, frames int) (timeline.Span, error) {
	span := timeline.Span{Start: r.From, End: frames - 1}
	if r.ToGiven {
		span.End = r.To
	}
	asked := slices.Clone(r.Keys)
	if r.FrameGiven {
		asked = append(asked, r.Frame)
	}
	for _, frame := range append([]int{span.Start, span.End}, asked...) {
		if frame < 0 || frame >= frames {
			return span, fmt.Errorf("%s: there is no frame %d: the movie has frames 0 to %d", path, frame, frames-1)
		}
	}
	if span.Len() < 1 {
		return span, usage.Errorf("--from %d is after --to %d", span.Start, span.End)
	}
	if i := slices.IndexFunc(asked, func(frame int) bool { return !span.Contains(frame) }); i >= 0 {
		return span, usage.Errorf("frame %d is outside --from %d --to %d", asked[i], span.Start, span.End)
	}
	return span, nil
}
