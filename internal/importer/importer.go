// Package importer makes a movie from video, and from the output of trackers, annotation tools, motion capture and drawing programs.
//
// Each input is read into a drawing by the package for its format; keypoints pass through package pose on the way.
// The drawings are then placed in one movie, with the mapping's scenery.
package importer

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/importer/detection"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/internal/importer/sheet"
	"github.com/abigail/abigail/internal/importer/source"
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
		reportUnusedOptions(m, inputs, &summary)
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
	if in.plan, err = in.Options.plan(); err != nil {
		return err
	}
	if in.recording == nil {
		return needsNoKeypoints(in.plan)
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
