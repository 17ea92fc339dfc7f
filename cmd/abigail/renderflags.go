package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/usage"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/figure"
	"github.com/abigail/abigail/internal/draw/video"
	"github.com/abigail/abigail/internal/report/output"
	"github.com/abigail/abigail/internal/viewer/render"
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
	render.Request
	source        *sourceFlag
	given         func(flag string) bool
	show, renames []string
}

func addRenderFlags(command *cobra.Command) *renderFlags {
	set := command.Flags()
	f := &renderFlags{perceptionFlags: addPerceptionFlags(command), source: addSourceFlag(command), given: set.Changed}
	set.StringVar(&f.Out, "out", "", "the file to write: .svg, .pdf, .png, .gif or .mp4")
	set.BoolVar(&f.Plain, "plain", false, "draw only the lines and the floor, black on white, as a stimulus")
	set.BoolVar(&f.Figure, "figure", false, "make a .png the figure of key frames, at 300 pixels to the inch, in place of one frame")
	set.IntVar(&f.Columns, "columns", 2, "how many of several movies stand in a row")
	set.IntVar(&f.Frame, "frame", 0, "the one frame to draw, for .png, .svg or .pdf (default the first, for .png)")
	set.IntSliceVar(&f.Keys, "keys", nil, "the key frames of a figure, such as 0,12,26 (default those of the events)")
	set.IntVar(&f.From, "from", 0, "the first frame to show")
	set.IntVar(&f.To, "to", 0, "the last frame to show (default the movie's last)")
	set.Float64SliceVar(&f.Window, "window", nil, "the part of the world to show, as two opposite corners `X,Y,X,Y` in the movie's units (default all that it holds)")
	set.Lookup("window").DefValue = "" // or the help would add "(default [])"
	set.IntVar(&f.Width, "width", 0, fmt.Sprintf("width in pixels (default %d, or in an .svg or a .pdf %d for each column)", renderWidth, figure.ColumnWidth))
	set.StringArrayVar(&f.Objects, "object", nil, "show only this object's support and events; may be repeated")
	set.StringArrayVar(&f.renames, "rename", nil, "call an object by another name, as OLD=NEW; may be repeated")
	set.StringSliceVar(&f.show, "show", nil, "overlays: layers, joints, forces, motion, or none (default joints,forces,motion for a scene)")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("show",
		cobra.FixedCompletions([]string{"layers", "joints", "forces", "motion", "none"}, cobra.ShellCompDirectiveNoFileComp)))
	return f
}

// check finds what is wrong with the flags, as far as that can be told before the movie is read.
func (f *renderFlags) check(paths []string) error {
	f.Kind = strings.ToLower(filepath.Ext(f.Out))
	moving := f.Kind == ".gif" || f.Kind == ".mp4"
	f.Figure = f.Figure || f.Kind == ".svg" || f.Kind == ".pdf" || len(paths) > 1
	f.Columns = min(f.Columns, len(paths))
	switch {
	case f.given("width"):
	case !f.Figure:
		f.Width = renderWidth
	case f.Kind == ".png":
		f.Width = min(int(figure.ColumnWidth*draw.PrintScale)*f.Columns, renderWidest)
	default:
		f.Width = figure.ColumnWidth * f.Columns
	}
	slices.Sort(f.Keys)
	f.Keys = slices.Compact(f.Keys)
	switch {
	case !draw.IsFigureFile(f.Kind) && !moving:
		return usage.Errorf("--out must name a file that ends in .svg, .pdf, .png, .gif or .mp4")
	case moving && f.Figure:
		return usage.Errorf("a video is of one movie; a figure is an .svg, a .pdf or a .png")
	case len(paths) > renderMostMovies:
		return usage.Errorf("a figure takes at most %d movies", renderMostMovies)
	case len(paths) > 1 && f.given("source") && f.source.path != "none":
		return usage.Errorf("--source is the footage of one movie; give the videos themselves")
	case f.Columns < 1:
		return usage.Errorf("--columns must be 1 or more")
	case f.Width < renderNarrowest*f.Columns || f.Width > renderWidest:
		return usage.Errorf("--width must be from %d to %d", renderNarrowest*f.Columns, renderWidest)
	case f.Kind == ".mp4" && f.Width%2 != 0:
		return usage.Errorf("--width must be even for .mp4")
	case moving && f.given("frame"):
		return usage.Errorf("--frame is for .png, .svg and .pdf; choose a part of a video with --from and --to")
	case f.given("keys") && (!f.Figure || f.given("frame")):
		return usage.Errorf("--keys is for an .svg or .pdf figure, or a .png with --figure, without --frame")
	case len(f.Keys) > figure.MostKeys:
		return usage.Errorf("--keys takes at most %d frames", figure.MostKeys)
	case f.given("window") && !renderIsWindow(f.Window):
		return usage.Errorf("--window takes two opposite corners, such as -1,0,3,2.5")
	case f.Plain && slices.ContainsFunc([]string{"show", "object", "rename", "source"}, f.given):
		return usage.Errorf("--plain draws no annotation, so it cannot go with --show, --object, --rename or --source")
	}
	if err := f.parseLists(); err != nil {
		return err
	}
	if f.Kind == ".mp4" {
		if _, err := video.FindFFmpeg(); err != nil {
			return err
		}
	}
	return output.Spare(f.Out, slices.Concat(paths, []string{f.source.path}, f.lexicons)...)
}

// renderIsWindow reports whether the numbers are the corners of a box that has some finite width and height.
func renderIsWindow(n []float64) bool {
	if len(n) != 4 {
		return false
	}
	area := math.Abs((n[2] - n[0]) * (n[3] - n[1]))
	return area > 0 && !math.IsInf(area, 0)
}

func (f *renderFlags) parseLists() error {
	switches := map[string]*bool{
		"layers": &f.Show.Layers, "joints": &f.Show.Joints, "forces": &f.Show.Forces, "motion": &f.Show.Motion, "none": new(bool),
	}
	for _, word := range f.show {
		if switches[word] == nil {
			return usage.Errorf("--show takes layers, joints, forces, motion or none, not %q", word)
		}
		*switches[word] = true
	}
	for _, pair := range f.renames {
		cut := strings.LastIndex(pair, "=")
		if cut < 1 || cut == len(pair)-1 {
			return usage.Errorf("--rename takes OLD=NEW, not %q", pair)
		}
		f.Renames = append(f.Renames, [2]string{pair[:cut], pair[cut+1:]})
	}
	return nil
}
