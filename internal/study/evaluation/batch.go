package evaluation

import (
	"context"
	"strconv"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/movie"
)

// Batch returns the batch that perceives the [Run.Files], and keeps its results in dir unless that is "".
// A folder of pictures states no rate, so it runs at that of its labels, unless its corrections give one.
func (r *Run) Batch(p *perceiver.Perceiver, dir string) *batch.Batch {
	r.overrides = p.Overrides
	b := &batch.Batch{Files: r.files, Dir: dir, Extension: ".json"}
	b.Basis = func(file clips.File) string {
		if fps := r.borrowedRate(file); fps > 0 {
			return strconv.FormatFloat(fps, 'g', -1, 64)
		}
		return ""
	}
	b.Make = func(ctx context.Context, in *batch.Input) ([]byte, error) {
		p := *p
		p.Rate = r.borrowedRate(in.File)
		result, err := p.Perceive(ctx, in)
		if err != nil {
			return nil, err
		}
		if _, needsMovie := r.Judge.Expect(in.File); needsMovie {
			r.traced.Store(in.Name, result.Film)
		}
		return result.Encode()
	}
	return b
}

func (r *Run) borrowedRate(file clips.File) (fps float64) {
	if r.overrides.FPS == 0 && clips.IsFolder(file.Path) {
		fps, _ = r.Judge.Expect(file)
	}
	return fps
}

// score judges a result. Boxes need its movie, which is read again unless the batch has just perceived it.
func (r *Run) score(ctx context.Context, file clips.File, result *perceiver.Result) score.Scored {
	traced, _ := r.traced.LoadAndDelete(file.Name)
	return r.Judge.Score(file, result, func() (*movie.Movie, error) {
		if m, ok := traced.(*movie.Movie); ok {
			return m, nil
		}
		o := r.overrides
		o.FPS = max(result.FPS, 0)
		m, _, err := corrections.Load(ctx, file.Path, o)
		return m, err
	})
}
