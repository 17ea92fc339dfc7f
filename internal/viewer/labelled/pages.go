package labelled

import (
	"context"
	"errors"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/base/folderlock"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Pages writes the pages of eval --html. Without a Folder, its methods do nothing.
type Pages struct {
	Folder string

	site      *viewer.Site
	options   pipeline.Options
	overrides func(*timeline.Analysis) movie.Overrides
}

// Start claims the folder for the pages of the files, and returns a function that waits for those under way and lets go of it.
// saved says that the analyses were made by an earlier run.
func (v *Pages) Start(ctx context.Context, p *perceiver.Perceiver, jobs int, files []clips.File, saved bool) (end func(), err error) {
	if v.Folder == "" {
		return func() {}, nil
	}
	release, err := folderlock.Claim{Dir: v.Folder, Kind: "pages", Warn: console.Warn}.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	v.site, v.options = viewer.NewSite(ctx, v.Folder, jobs), p.Options
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = file.Name
	}
	others, err := v.site.Check(names)
	if err != nil {
		release()
		return nil, err
	}
	if len(others) > 0 {
		console.Warn(batch.LeftOver(v.Folder, others))
	}
	v.overrides = func(a *timeline.Analysis) movie.Overrides {
		if saved {
			return movie.Overrides{FPS: a.FPS, YAxis: a.Settings.YAxis, Cast: &movie.Cast{Agents: a.Agents, Fixed: a.Fixed}}
		}
		return p.Overrides
	}
	return func() {
		v.site.Close() // Finish reports a failure
		release()
	}, nil
}

// Add queues the page of a scored clip.
func (v *Pages) Add(s score.Scored) {
	if v.site == nil {
		return
	}
	v.site.Add(s.Name, func(ctx context.Context) (viewer.Clip, error) {
		if s.Result == nil || s.Path == clips.Stdin {
			return viewer.Clip{}, errors.New("the movie cannot be read again")
		}
		m, _, err := corrections.Load(ctx, s.Path, v.overrides(s.Result.Analysis))
		if err != nil {
			return viewer.Clip{}, errors.New(batch.PortableError(err, s.Path))
		}
		clip, err := viewer.Revisit(ctx, m, v.options, s.Labels, s.Result.Analysis)
		if err == nil {
			clip.Drawing.Source, err = viewer.OpenFootage(ctx, "", s.Path, m)
		}
		return clip, err
	})
}

// Finish writes the index, which has the scores.
func (v *Pages) Finish(report *score.Report) error {
	if v.site == nil {
		return nil
	}
	return v.site.WriteIndex(report)
}
