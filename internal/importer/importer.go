// Package importer makes a movie from video, and from the output of trackers, annotation tools, motion capture and drawing programs.
//
// Each input is read into a drawing by the package for its format; keypoints pass through package pose on the way.
// The drawings are then placed in one movie, with the mapping's scenery.
package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/importer/bvh"
	"github.com/abigail/abigail/internal/importer/cvat"
	"github.com/abigail/abigail/internal/importer/detection"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/openpose"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/internal/importer/sheet"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/internal/importer/svg"
	"github.com/abigail/abigail/internal/importer/yolo"
	"github.com/abigail/abigail/movie"
)

// Formats lists the names of the formats that can be imported.
var Formats = []string{string(sheet.DeepLabCut), string(sheet.SLEAP), formatOpenPose, formatCVAT, formatBVH, string(sheet.Segments), formatSVG, formatVideo,
	string(sheet.Boxes), formatYOLO, string(sheet.Keypoints)}

const (
	formatOpenPose = "openpose"
	formatCVAT     = "cvat"
	formatBVH      = "bvh"
	formatSVG      = "svg"
	formatVideo    = "video"
	formatYOLO     = "yolo"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// tableCutoff is the least confidence for a plain table that has such a column, whose scale we cannot know.
const tableCutoff = 0

// input is one input while it is imported.
type input struct {
	Input
	drawing drawing.Drawing
	// recording is nil unless the input has keypoints.
	recording *pose.Recording
	plan      pose.Plan
	// borrowsSkeleton is set where the skeleton was named for several inputs, and so need not fit this one.
	borrowsSkeleton bool
}

// Import makes the movie that a mapping describes. The notes tell what was assumed or left out, and come with an error too.
func Import(ctx context.Context, m Mapping, stdin io.Reader) (*movie.Movie, []drawing.Note, error) {
	result, notes, err := importAll(ctx, m, stdin)
	return result, append(slices.Clip(m.unknownKeys), notes...), err
}

func importAll(ctx context.Context, m Mapping, stdin io.Reader) (*movie.Movie, []drawing.Note, error) {
	if err := m.Check(); err != nil {
		return nil, nil, err
	}
	if len(m.Inputs) == 0 {
		return nil, nil, errors.New("there is nothing to import")
	}
	inputs := make([]*input, len(m.Inputs))
	for i, given := range m.Inputs {
		inputs[i] = &input{Input: given, borrowsSkeleton: given.Skeleton == "" && len(inputs) > 1}
		inputs[i].fillFrom(m.Options)
	}
	if isAsGiven(m, inputs) && inputs[0].needsTracing() {
		return traceAlone(ctx, m, inputs[0])
	}
	var summary drawing.Drawing
	var result *movie.Movie
	err := draw(ctx, m, inputs, stdin)
	if err == nil {
		reportIdleOptions(m, inputs, &summary)
		result, err = merge(m, inputs, &summary)
	}
	var notes []drawing.Note
	for _, in := range inputs {
		for _, note := range in.drawing.Notes {
			notes = append(notes, drawing.Note{Text: in.name() + ": " + note.Text, Warning: note.Warning})
		}
	}
	return result, append(notes, summary.Notes...), cmp.Or(ctx.Err(), err)
}

func (in *input) name() string {
	if in.Path == Stdin {
		return "stdin"
	}
	return in.Path
}

// draw reads every input, and turns keypoints into lines.
func draw(ctx context.Context, m Mapping, inputs []*input, stdin io.Reader) error {
	for _, in := range inputs {
		if err := in.read(ctx, stdin, m.FPS); err != nil {
			return err
		}
		if err := in.prepare(ctx); err != nil {
			return source.Failure(in.name(), err)
		}
	}
	shared, err := m.plan()
	if err = cmp.Or(err, share(shared, inputs)); err != nil {
		return err
	}
	for _, in := range inputs {
		if in.recording != nil {
			err = in.recording.Draw(in.plan, &in.drawing)
		}
		if err == nil && !slices.ContainsFunc(in.drawing.Lines, func(line *drawing.Line) bool { return len(line.Views) > 0 }) {
			err = errors.New("nothing to draw is seen in any frame")
		}
		if err != nil {
			return source.Failure(in.name(), err)
		}
	}
	return nil
}

func (in *input) prepare(ctx context.Context) (err error) {
	if in.plan, err = in.Options.plan(); in.recording == nil || err != nil {
		return cmp.Or(err, needsNoKeypoints(in.plan))
	}
	skeleton := in.Skeleton
	if keypoints, _ := pose.Skeleton(skeleton); in.borrowsSkeleton && len(in.recording.Keypoints) < len(keypoints) {
		skeleton = ""
	}
	return in.recording.Prepare(ctx, in.cutoff(in.recording.Cutoff), skeleton, &in.drawing)
}

func (in *input) cutoff(usual float64) float64 { return *cmp.Or(in.MinConfidence, &usual) }

func (in *input) picture() movie.Point { return movie.Point{X: in.Picture[0], Y: in.Picture[1]} }

// boxOptions has no cutoff unless one is given, since a tracker has applied its own, and detectors' scores have no common scale.
func (in *input) boxOptions() detection.Options {
	return detection.Options{Cutoff: in.cutoff(math.Inf(-1)), Classes: in.Classes}
}

// read reads a folder or a file. Its errors start with the path of the file at fault.
func (in *input) read(ctx context.Context, stdin io.Reader, givenFPS float64) (err error) {
	in.drawing.Stored = source.Size(in.Path)
	if in.needsTracing() {
		return in.readTraced(ctx)
	}
	if in.Format == "" && in.Path != Stdin {
		if in.Format, err = frameFormat(in.Path); err != nil {
			return err
		}
	}
	var text []byte
	switch {
	case in.Format == formatOpenPose:
		options := openpose.Options{Skeleton: in.Skeleton, Picture: in.picture()}
		in.recording, err = openpose.Read(ctx, in.Path, options, &in.drawing)
		return err
	case in.Format == formatYOLO:
		in.recording, err = yolo.Read(ctx, in.Path, yolo.Options{Options: in.boxOptions(), Picture: in.picture(), HasSkeleton: in.Skeleton != ""}, &in.drawing)
		return err
	case in.Format == formatSVG:
		return svg.Read(ctx, in.Path, svg.Options{Include: in.Include, Exclude: in.Exclude, FPS: cmp.Or(in.FPS, givenFPS)}, &in.drawing)
	case in.Path == Stdin:
		text, in.drawing.Stored, err = source.Read(stdin, source.MaxFile)
	default:
		if text, err = source.ReadFile(in.Path, source.MaxFile); err != nil {
			return err
		}
	}
	if err == nil {
		err = in.readText(ctx, text, givenFPS != 0)
	}
	return source.Failure(in.name(), err)
}

// frameFormat recognises the formats that have a file for each frame. It returns "" for any other file.
func frameFormat(path string) (string, error) {
	info, err := os.Stat(path)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case err != nil:
		return "", source.Failure(path, err)
	case !info.IsDir() && extension == ".svg":
		return formatSVG, nil
	case !info.IsDir() && strings.HasSuffix(path, "_keypoints.json"):
		return formatOpenPose, nil
	case !info.IsDir():
		return "", nil
	}
	drawings, err := source.List(path, ".svg")
	poses, _ := source.List(path, ".json")
	rows, _ := source.List(path, ".txt")
	switch {
	case err != nil:
		return "", err
	case len(drawings)+len(poses) == 0 && slices.ContainsFunc(rows, func(name string) bool { return strings.ContainsAny(name, "0123456789") }):
		return formatYOLO, nil
	case len(drawings)+len(poses) == 0:
		return "", source.Failure(path, errors.New("this folder has neither OpenPose JSON files nor SVG frames nor numbered pictures nor YOLO's labels; name the folder that has them, or for other formats the file"))
	case len(drawings) >= len(poses):
		return formatSVG, nil
	}
	return formatOpenPose, nil
}

// readText reads a format that is one file, which is told by its content if no format is given.
func (in *input) readText(ctx context.Context, text []byte, rateGiven bool) error {
	start := bytes.TrimSpace(text)
	starts := func(word string) bool { return bytes.EqualFold(start[:min(len(start), len(word))], []byte(word)) }
	switch {
	case in.Format == formatBVH || in.Format == "" && starts("hierarchy"):
		in.Format = formatBVH
		return bvh.Read(text, bvh.Options{Plane: in.Plane, Up: in.Up, RateGiven: rateGiven || in.FPS != 0}, &in.drawing)
	case in.Format == formatCVAT || in.Format == "" && starts("<"):
		root, err := source.ParseXML(text, &in.drawing.Allowance)
		in.Format = formatCVAT
		if err == nil {
			in.recording, err = cvat.Read(ctx, root, string(in.Task), &in.drawing)
		}
		return err
	case in.Format == "" && (starts("{") || starts("[")):
		return errors.New("this is JSON: for OpenPose name the folder, for a mapping use --map, and a movie needs no import")
	}
	table, err := sheet.Open(text, sheet.Kind(in.Format), &in.drawing)
	if err != nil {
		return err
	}
	in.Format = string(table.Kind)
	switch table.Kind {
	case sheet.DeepLabCut:
		in.recording, err = table.ReadDeepLabCut(ctx)
	case sheet.SLEAP:
		in.recording, err = table.ReadSLEAP(ctx)
	case sheet.Keypoints:
		in.recording, err = table.ReadKeypoints(ctx, in.picture(), in.Skeleton != "")
	case sheet.Boxes:
		err = table.ReadBoxes(ctx, in.boxOptions(), in.picture())
	default:
		if err = table.ReadSegments(ctx, in.cutoff(tableCutoff)); err == nil && in.YAxis == "" {
			in.drawing.Notef("y is taken to point down, as in pixels; if it points up, give --y-axis up")
		}
	}
	return err
}
