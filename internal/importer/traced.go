package importer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/internal/trace"
	"github.com/abigail/abigail/movie"
)

// needsTracing reports whether an input is footage, or a movie without correspondence.
// Pictures beside SVG frames or OpenPose's files are only their previews.
func (in *input) needsTracing() bool {
	if in.Format != "" || in.Path == Stdin {
		return in.Format == formatVideo
	}
	drawings, _ := source.List(in.Path, ".svg") // a file has none
	poses, _ := source.List(in.Path, ".json")
	hasPoses := len(poses) > 1 || slices.ContainsFunc(poses, func(name string) bool { return strings.Contains(name, "_keypoints") })
	return len(drawings) == 0 && !hasPoses && (trace.IsFootage(in.Path) || trace.IsLoose(in.Path))
}

// isAsGiven reports whether a mapping leaves its one input as it is, but for what any command's flags can say.
func isAsGiven(m Mapping, inputs []*input) bool {
	in := inputs[0]
	placed := in.Offset != nil || in.Scale != nil || in.Shift != nil || in.FPS != 0 && m.FPS != 0
	plan, _ := in.Options.plan() // a fault shows again when the input is drawn
	shared, _ := m.plan()
	drawn := slices.ContainsFunc([]pose.Plan{plan, shared}, func(p pose.Plan) bool { return needsNoKeypoints(p) != nil })
	return len(inputs) == 1 && !placed && !drawn && len(m.Scenery)+len(m.Objects)+len(m.Tags) == 0
}

// traceAlone gives the very movie that every other command makes of the input.
func traceAlone(ctx context.Context, m Mapping, in *input) (*movie.Movie, []drawing.Note, error) {
	o := movie.Overrides{FPS: cmp.Or(m.FPS, in.FPS), YAxis: in.YAxis, Ground: m.Ground.Ground, Tolerance: m.Tolerance,
		Cast: &movie.Cast{Agents: texts(m.Agents), Fixed: texts(m.Fixed)}}
	result, warnings, err := trace.Loader{Overrides: o}.Load(ctx, in.Path)
	for _, warning := range warnings {
		in.drawing.Warnf("%s", warning)
	}
	if err == nil {
		result.Name = cmp.Or(printable(m.Name), result.Name)
	}
	return result, in.drawing.Notes, err
}

// readTraced traces an input into a drawing, to be placed or merged like any other.
func (in *input) readTraced(ctx context.Context) error {
	m, warnings, err := trace.Loader{Overrides: movie.Overrides{FPS: in.FPS, YAxis: in.YAxis}}.Load(ctx, in.Path)
	if err != nil {
		return err
	}
	d := &in.drawing
	for _, warning := range warnings {
		d.Warnf("%s", warning.Message)
	}
	in.Format, d.FPS, d.Tolerance, d.Floor = formatVideo, m.FPS, m.Tolerance, &m.Ground
	if !m.YDown {
		in.YAxis = "up"
	}
	return source.Failure(in.name(), d.Add(m, "", func(t int) int { return t }))
}

// tracedFloor returns, in the coordinates of the result's file, the floor of the first input that was traced, or nil.
func tracedFloor(result *movie.Movie, inputs []*input) *movie.Ground {
	for _, in := range inputs {
		if floor := in.drawing.Floor; floor != nil {
			level := result.FilePoint(movie.Point{Y: floor.Level}).Y*in.scale() + in.shift()[1]
			return &movie.Ground{Level: level, Absent: floor.Absent}
		}
	}
	return nil
}
