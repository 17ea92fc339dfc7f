package importer

import (
	"cmp"
	"context"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/trace"
	"github.com/abigail/abigail/internal/trace/footage"
	"github.com/abigail/abigail/movie"
)

func (in *input) needsTracing() bool {
	return in.Format == "" && (footage.Is(in.Path) || trace.IsLoose(in.Path))
}

// traceAlone gives the very movie that every other command makes of a video, or of a movie without correspondence.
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
