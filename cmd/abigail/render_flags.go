package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/draw/figure"
	"github.com/abigail/abigail/internal/draw/video"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
	"github.com/spf13/cobra"
)

// The widths of a picture, in pixels: the least that has room for its text, the most that H.264 players take, and that of a raster by default.
const (
	renderNarrowest = 200
	renderWidest    = 4096
	renderWidth     = 960
)

// renderMostMovies is the most that fit a page side by side.
const renderMostMovies = 24

type renderFlags struct {
	*perceptionFlags
	source                 *sourceFlag
	given                  func(flag string) bool
	out                    string
	plain, figure          bool
	columns                int
	frame, from, to, width int
	keys                   []int
	window                 []float64
	objects, show, renames []string

	// check sets the rest.
	kind     string
	overlays depict.Overlays
	names    [][2]string
}

func addRenderFlags(command *cobra.Command) *renderFlags {
	set := command.Flags()
	f := &renderFlags{perceptionFlags: addPerceptionFlags(command), source: addSourceFlag(command), given: set.Changed}
	set.StringVar(&f.out, "out", "", "the file to write: .svg, .pdf, .png, .gif or .mp4")
	set.BoolVar(&f.plain, "plain", false, "draw only the lines and the floor, black on white, as a stimulus")
	set.BoolVar(&f.figure, "figure", false, "make a .png the figure of key frames, at 300 pixels to the inch, in place of one frame")
	set.IntVar(&f.columns, "columns", 2, "how many of several movies stand in a row")
	set.IntVar(&f.frame, "frame", 0, "the one frame to draw, for .png, .svg or .pdf (default the first, for .png)")
	set.IntSliceVar(&f.keys, "keys", nil, "the key frames of a figure, such as 0,12,26 (default those of the events)")
	set.IntVar(&f.from, "from", 0, "the first frame to show")
	set.IntVar(&f.to, "to", 0, "the last frame to show (default the movie's last)")
	set.Float64SliceVar(&f.window, "window", nil, "the part of the world to show, as two opposite corners `X,Y,X,Y` in the movie's units (default all that it holds)")
	set.Lookup("window").DefValue = "" // or the help would add "(default [])"
	set.IntVar(&f.width, "width", 0, fmt.Sprintf("width in pixels (default %d, or in an .svg or a .pdf %d for each column)", renderWidth, figure.ColumnWidth))
	set.StringArrayVar(&f.objects, "object", nil, "show only this object's support and events; may be repeated")
	set.StringArrayVar(&f.renames, "rename", nil, "call an object by another name, as OLD=NEW; may be repeated")
	set.StringSliceVar(&f.show, "show", nil, "overlays: layers, joints, forces, motion, or none (default joints,forces,motion for a scene)")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("show",
		cobra.FixedCompletions([]string{"layers", "joints", "forces", "motion", "none"}, cobra.ShellCompDirectiveNoFileComp)))
	return f
}

// check finds what is wrong with the flags, as far as that can be told before the movie is read.
func (f *renderFlags) check(paths []string) error {
	f.kind = strings.ToLower(filepath.Ext(f.out))
	moving := f.kind == ".gif" || f.kind == ".mp4"
	f.figure = f.figure || f.kind == ".svg" || f.kind == ".pdf" || len(paths) > 1
	f.columns = min(f.columns, len(paths))
	switch {
	case f.given("width"):
	case !f.figure:
		f.width = renderWidth
	case f.kind == ".png":
		f.width = min(int(figure.ColumnWidth*draw.PrintScale)*f.columns, renderWidest)
	default:
		f.width = figure.ColumnWidth * f.columns
	}
	slices.Sort(f.keys)
	f.keys = slices.Compact(f.keys)
	switch {
	case !draw.IsFigureFile(f.kind) && !moving:
		return usagef("--out must name a file that ends in .svg, .pdf, .png, .gif or .mp4")
	case moving && f.figure:
		return usagef("a video is of one movie; a figure is an .svg, a .pdf or a .png")
	case len(paths) > renderMostMovies:
		return usagef("a figure takes at most %d movies", renderMostMovies)
	case len(paths) > 1 && f.given("source") && f.source.path != "none":
		return usagef("--source is the footage of one movie; give the videos themselves")
	case f.columns < 1:
		return usagef("--columns must be 1 or more")
	case f.width < renderNarrowest*f.columns || f.width > renderWidest:
		return usagef("--width must be from %d to %d", renderNarrowest*f.columns, renderWidest)
	case f.kind == ".mp4" && f.width%2 != 0:
		return usagef("--width must be even for .mp4")
	case moving && f.given("frame"):
		return usagef("--frame is for .png, .svg and .pdf; choose a part of a video with --from and --to")
	case f.given("keys") && (!f.figure || f.given("frame")):
		return usagef("--keys is for an .svg or .pdf figure, or a .png with --figure, without --frame")
	case len(f.keys) > figure.MostKeys:
		return usagef("--keys takes at most %d frames", figure.MostKeys)
	case f.given("window") && !renderIsWindow(f.window):
		return usagef("--window takes two opposite corners, such as -1,0,3,2.5")
	case f.plain && slices.ContainsFunc([]string{"show", "object", "rename", "source"}, f.given):
		return usagef("--plain draws no annotation, so it cannot go with --show, --object, --rename or --source")
	}
	if err := f.parseLists(); err != nil {
		return err
	}
	if f.kind == ".mp4" {
		if _, err := video.FindFFmpeg(); err != nil {
			return err
		}
	}
	return spareInputs(f.out, slices.Concat(paths, []string{f.source.path}, f.lexicons)...)
}

// renderIsWindow reports whether the numbers are the corners of a box that has some finite width and height.
func renderIsWindow(n []float64) bool {
	if len(n) != 4 {
		return false
	}
	area := math.Abs((n[2] - n[0]) * (n[3] - n[1]))
	return area > 0 && !math.IsInf(area, 0)
}

// windowIn returns the window in a movie's own coordinates, or nil if none was asked for.
func (f *renderFlags) windowIn(m *movie.Movie) *movie.Box {
	if f.window == nil {
		return nil
	}
	diagonal := movie.Segment{A: m.FilePoint(movie.Point{X: f.window[0], Y: f.window[1]}), B: m.FilePoint(movie.Point{X: f.window[2], Y: f.window[3]})}
	return new(movie.Bounds([]movie.Segment{diagonal}))
}

func (f *renderFlags) parseLists() error {
	switches := map[string]*bool{
		"layers": &f.overlays.Layers, "joints": &f.overlays.Joints, "forces": &f.overlays.Forces, "motion": &f.overlays.Motion, "none": new(bool),
	}
	for _, word := range f.show {
		if switches[word] == nil {
			return usagef("--show takes layers, joints, forces, motion or none, not %q", word)
		}
		*switches[word] = true
	}
	for _, pair := range f.renames {
		cut := strings.LastIndex(pair, "=")
		if cut < 1 || cut == len(pair)-1 {
			return usagef("--rename takes OLD=NEW, not %q", pair)
		}
		f.names = append(f.names, [2]string{pair[:cut], pair[cut+1:]})
	}
	return nil
}

// span returns the frames to show, having checked every frame number against the movie.
func (f *renderFlags) span(path string, frames int) (timeline.Span, error) {
	span := timeline.Span{Start: f.from, End: frames - 1}
	if f.given("to") {
		span.End = f.to
	}
	asked := slices.Clone(f.keys)
	if f.given("frame") {
		asked = append(asked, f.frame)
	}
	for _, frame := range append([]int{span.Start, span.End}, asked...) {
		if frame < 0 || frame >= frames {
			return span, fmt.Errorf("%s: there is no frame %d: the movie has frames 0 to %d", path, frame, frames-1)
		}
	}
	if span.Len() < 1 {
		return span, usagef("--from %d is after --to %d", span.Start, span.End)
	}
	if i := slices.IndexFunc(asked, func(frame int) bool { return !span.Contains(frame) }); i >= 0 {
		return span, usagef("frame %d is outside --from %d --to %d", asked[i], span.Start, span.End)
	}
	return span, nil
}
