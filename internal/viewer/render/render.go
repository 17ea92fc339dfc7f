package render

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/draw/figure"
	"github.com/abigail/abigail/internal/draw/video"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/report/stability"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/movie"
)

// withFigure reads a movie, and calls use while its source is open.
func (r *Request) withFigure(ctx context.Context, path string, use func(*figure.Figure) error) error {
	m, err := r.Read(path)
	if err != nil {
		return err
	}
	f, err := r.figureOf(ctx, m, path)
	if err != nil {
		return err
	}
	if !r.Plain {
		if f.Drawing.Source, err = viewer.OpenFootage(ctx, r.Source, path, m); err != nil {
			return err
		}
		defer f.Drawing.Source.Close()
	}
	return use(f)
}

func (r *Request) figureOf(ctx context.Context, m *movie.Movie, path string) (*figure.Figure, error) {
	frames, err := r.span(path, len(m.Frames))
	if err != nil {
		return nil, err
	}
	f := &figure.Figure{Drawing: depict.Plain(m), Frames: frames, Window: r.windowIn(m), Objects: r.Objects, Show: r.Show}
	if r.Plain {
		return f, nil
	}
	options, err := r.Options()
	if err != nil {
		return nil, err
	}
	if err := annotate(ctx, f, options); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(m.Frames) == 1 && !r.ShowGiven {
		f.Show = depict.Overlays{Joints: true, Forces: true, Motion: true}
	}
	if err := f.Rename(r.Renames); err != nil {
		return nil, usage.Errorf("--rename: %v", err)
	}
	if err := f.CheckObjects(r.Objects...); err != nil {
		return nil, usage.Errorf("--object: %v", err)
	}
	return f, nil
}

// annotate analyses the movie of a plain figure. Of a scene it needs only the verdict, which is far cheaper than what supports what.
func annotate(ctx context.Context, f *figure.Figure, options pipeline.Options) error {
	m := f.Drawing.Movie
	if len(m.Frames) > 1 {
		clip, err := viewer.Perceive(ctx, m, options, nil)
		f.Drawing, f.Analysis = clip.Drawing, clip.Analysis
		return err
	}
	subject, err := stability.Choose(ctx, m, stability.Request{Friction: options.Friction})
	if err == nil {
		f.Drawing, f.Analysis = figure.OfScene(m, subject.Scene())
	}
	return err
}

// writeSheet writes the figure of one movie, or those of several side by side.
func (r *Request) writeSheet(ctx context.Context, paths []string) error {
	width := float64(r.Width)
	if r.Kind == ".png" {
		width = min(width, float64(figure.ColumnWidth*r.Columns))
	}
	tiles, headings := make([]*draw.Canvas, len(paths)), make([]string, len(paths))
	for i, path := range paths {
		err := r.withFigure(ctx, path, func(f *figure.Figure) (err error) {
			f.Width, headings[i] = width/float64(r.Columns), f.Drawing.Movie.Name
			if r.FrameGiven || len(f.Drawing.Movie.Frames) == 1 {
				tiles[i], err = f.Reel().Canvas(r.Frame)
			} else {
				tiles[i], err = f.Strip(r.Keys)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	sheet := tiles[0]
	if len(tiles) > 1 {
		sheet = draw.Tiled(tiles, headings, r.Columns)
	}
	return output.WriteFigure(r.Out, sheet, float64(r.Width)/width)
}

// writePixels writes a frame or a video.
func (r *Request) writePixels(ctx context.Context, f *figure.Figure) error {
	for _, actor := range f.Drawing.Actors {
		if !draw.Drawable(actor.Name) {
			output.WarnOfLetters(actor.Name)
		}
	}
	f.Width = min(figure.ScreenWidth, float64(r.Width))
	reel := f.Reel()
	film := video.Film{FPS: f.Drawing.Movie.FPS, Frames: f.Frames.Len(), Picture: func(i int) (*image.RGBA, error) {
		return reel.Image(f.Frames.Start+i, r.Width)
	}}
	switch r.Kind {
	case ".mp4":
		return video.WriteMP4(ctx, r.Out, film)
	case ".gif":
		if film.FPS > video.FastestGIF {
			console.Warn(fmt.Sprintf("a GIF shows at most %d frames a second, so this one keeps every frame and plays slower; an .mp4 keeps the rate", video.FastestGIF))
		}
		err := output.Write(r.Out, func(w io.Writer) error { return video.WriteGIF(ctx, w, film) })
		if errors.Is(err, video.ErrTooLong) {
			return fmt.Errorf("%w; choose a part with --from and --to, or write an .mp4", err)
		}
		return err
	}
	picture, err := reel.Image(max(r.Frame, f.Frames.Start), r.Width)
	if err != nil {
		return err
	}
	return output.Write(r.Out, func(w io.Writer) error { return png.Encode(w, picture) })
}
