package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/draw/figure"
	"github.com/abigail/abigail/internal/draw/video"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/report/stability"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/movie"
	"github.com/spf13/cobra"
)

func newRenderCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "render MOVIE... --out FILE",
		Short: "Draw a figure, a frame or a video of a movie or a scene",
		Long: "Draw a movie in the form that the extension of --out names:\n\n" +
			"  .svg, .pdf  a figure for a paper: key frames above timeline bars\n" +
			"  .png        one frame, or with --figure the figure\n" +
			"  .gif        an animation\n" +
			"  .mp4        a video, for which ffmpeg must be installed\n\n" +
			"Several movies give one figure, in which they stand side by side.\n" +
			"A scene is drawn with the forces that hold it up, or with the motion by which it falls.",
		Example: "  abigail render corpus/data/cartoon/paper.json.gz --out paper.svg\n" +
			"  abigail render drop.json throw.json --out both.pdf\n" +
			"  abigail render movie.json --frame 12 --show forces,motion --out frame.png\n" +
			"  abigail render movie.json --plain --out stimulus.mp4",
		Args: cobra.MinimumNArgs(1),
	}
	flags := addRenderFlags(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		if err := flags.check(paths); err != nil {
			return err
		}
		if flags.figure {
			return renderSheet(command, flags, paths)
		}
		return withFigure(command, flags, paths[0], func(f *figure.Figure) error { return renderPixels(command, flags, f) })
	}
	return command
}

// withFigure reads a movie, and calls use while its source is open.
func withFigure(command *cobra.Command, flags *renderFlags, path string, use func(*figure.Figure) error) error {
	m, err := flags.read(command, path)
	if err != nil {
		return err
	}
	f, err := renderFigure(command, flags, m, path)
	if err != nil {
		return err
	}
	if !flags.plain {
		if f.Stage.Source, err = flags.source.open(command.Context(), path, m); err != nil {
			return err
		}
		defer f.Stage.Source.Close()
	}
	return use(f)
}

func renderFigure(command *cobra.Command, flags *renderFlags, m *movie.Movie, path string) (*figure.Figure, error) {
	frames, err := flags.span(path, len(m.Frames))
	if err != nil {
		return nil, err
	}
	f := &figure.Figure{Stage: depict.Plain(m), Frames: frames, Window: flags.windowIn(m), Objects: flags.objects, Show: flags.overlays}
	if flags.plain {
		return f, nil
	}
	options, err := flags.options()
	if err != nil {
		return nil, err
	}
	if err := renderAnnotate(command.Context(), f, options); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(m.Frames) == 1 && !flags.given("show") {
		f.Show = depict.Overlays{Joints: true, Forces: true, Motion: true}
	}
	if err := f.Rename(flags.names); err != nil {
		return nil, usagef("--rename: %v", err)
	}
	if err := f.CheckObjects(flags.objects...); err != nil {
		return nil, usagef("--object: %v", err)
	}
	return f, nil
}

// renderAnnotate analyses the movie of a plain figure. Of a scene it needs only the verdict, which is far cheaper than what supports what.
func renderAnnotate(ctx context.Context, f *figure.Figure, options pipeline.Options) error {
	m := f.Stage.Movie
	if len(m.Frames) > 1 {
		clip, err := viewer.Perceive(ctx, m, options, nil)
		f.Stage, f.Analysis = clip.Stage, clip.Analysis
		return err
	}
	subject, err := stability.Choose(ctx, m, stability.Request{Friction: options.Friction})
	if err == nil {
		f.Stage, f.Analysis = figure.OfScene(m, subject.Scene())
	}
	return err
}

// renderSheet writes the figure of one movie, or those of several side by side.
func renderSheet(command *cobra.Command, flags *renderFlags, paths []string) error {
	width := float64(flags.width)
	if flags.kind == ".png" {
		width = min(width, float64(figure.ColumnWidth*flags.columns))
	}
	tiles, headings := make([]*draw.Canvas, len(paths)), make([]string, len(paths))
	for i, path := range paths {
		err := withFigure(command, flags, path, func(f *figure.Figure) (err error) {
			f.Width, headings[i] = width/float64(flags.columns), f.Stage.Movie.Name
			if flags.given("frame") || len(f.Stage.Movie.Frames) == 1 {
				tiles[i], err = f.Reel().Canvas(flags.frame)
			} else {
				tiles[i], err = f.Strip(flags.keys)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	sheet := tiles[0]
	if len(tiles) > 1 {
		sheet = draw.Tiled(tiles, headings, flags.columns)
	}
	return writeFigure(command, flags.out, sheet, float64(flags.width)/width)
}

// writeFigure writes a canvas in the form that the path's extension names. Only .png uses the scale.
func writeFigure(command *cobra.Command, path string, canvas *draw.Canvas, scale float64) error {
	kind := strings.ToLower(filepath.Ext(path))
	if kind != ".svg" {
		labels := canvas.Labels()
		if i := slices.IndexFunc(labels, func(l draw.Label) bool { return !draw.Drawable(l.Text) }); i >= 0 {
			warnOfLetters(command, labels[i].Text)
		}
	}
	return writeOut(command, path, canvas.Writer(kind, scale))
}

func warnOfLetters(command *cobra.Command, text string) {
	warn(command, fmt.Sprintf("no installed typeface has all the letters of %q, so they are drawn as boxes; install one, or write an .svg", text))
}

func renderPixels(command *cobra.Command, flags *renderFlags, f *figure.Figure) error {
	for _, actor := range f.Stage.Actors {
		if !draw.Drawable(actor.Name) {
			warnOfLetters(command, actor.Name)
		}
	}
	f.Width = min(figure.ScreenWidth, float64(flags.width))
	reel := f.Reel()
	film := video.Film{FPS: f.Stage.Movie.FPS, Frames: f.Frames.Len(), Picture: func(i int) (*image.RGBA, error) {
		return reel.Image(f.Frames.Start+i, flags.width)
	}}
	switch flags.kind {
	case ".mp4":
		return video.WriteMP4(command.Context(), flags.out, film)
	case ".gif":
		if film.FPS > video.FastestGIF {
			warn(command, fmt.Sprintf("a GIF shows at most %d frames a second, so this one keeps every frame and plays slower; an .mp4 keeps the rate", video.FastestGIF))
		}
		err := writeOut(command, flags.out, func(w io.Writer) error { return video.WriteGIF(command.Context(), w, film) })
		if errors.Is(err, video.ErrTooLong) {
			return fmt.Errorf("%w; choose a part with --from and --to, or write an .mp4", err)
		}
		return err
	}
	picture, err := reel.Image(max(flags.frame, f.Frames.Start), flags.width)
	if err != nil {
		return err
	}
	return writeOut(command, flags.out, func(w io.Writer) error { return png.Encode(w, picture) })
}
