package agreement

import (
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/timeline"
)

// readLabels reads a labels file. A rate or length that it leaves out is that of
// the movie beside it, or else that of the clip on another side, if that is a movie or an analysis.
func (l *Loader) readLabels(ctx context.Context, path, clip string) (coding *annotation.Coding, warnings []string, err error) {
	labels, err := timeline.ReadLabels(path)
	if err != nil {
		return nil, nil, err
	}
	movies := []string{clips.MovieFor(path)}
	for _, side := range l.Sides {
		if side.tool {
			movies = append(movies, l.source(side, clip).path)
		}
	}
	switch found := slices.IndexFunc(movies, clips.Exists); {
	case labels.FPS > 0 && labels.Frames > 0:
	case found >= 0:
		_, _, err = batch.Use(clips.File{Name: clip, Path: movies[found]}, nil, func(in *batch.Input) error {
			result, err := l.Perceiver.Perceive(ctx, in)
			if err == nil {
				labels = labels.For(result.FPS, result.Frames)
			}
			return err
		})
	case labels.FPS > 0:
		labels = labels.For(0, 0)
	default:
		err = fmt.Errorf(`%s: give "fps", or put the movie beside the labels`, path)
	}
	if err != nil {
		return nil, nil, err
	}
	for _, warning := range labels.Warnings {
		warnings = append(warnings, path+": "+warning)
	}
	return annotation.FromLabels(labels), warnings, nil
}
