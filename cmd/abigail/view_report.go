package main

import (
	"context"
	"errors"

	"github.com/abigail/abigail/internal/base/folderlock"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
	"github.com/spf13/cobra"
)

// viewReport writes the pages of eval --html. Without that flag, its methods do nothing.
type viewReport struct {
	folder    string
	site      *viewer.Site
	options   pipeline.Options
	overrides func(*timeline.Analysis) movie.Overrides
}

func addViewReportFlag(command *cobra.Command) *viewReport {
	v := &viewReport{}
	command.Flags().StringVar(&v.folder, "html", "", "also write web pages into this `folder`: index.html, with each mistake linked to a player")
	return v
}

// start claims the folder for the pages of the files, and returns a function that waits for those under way and lets go of it.
// saved says that the analyses were made by an earlier run.
func (v *viewReport) start(command *cobra.Command, flags *batchFlags, options pipeline.Options, files []clips.File, saved bool) (end func(), err error) {
	if v.folder == "" {
		return func() {}, nil
	}
	release, err := folderlock.Claim{Dir: v.folder, Kind: "pages", Warn: warner(command)}.Acquire(command.Context())
	if err != nil {
		return nil, err
	}
	v.site, v.options = viewer.NewSite(command.Context(), v.folder, flags.jobs.count()), options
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
		warn(command, batch.LeftOver(v.folder, others))
	}
	v.overrides = func(a *timeline.Analysis) movie.Overrides {
		if saved {
			return movie.Overrides{FPS: a.FPS, YAxis: a.Settings.YAxis, Cast: &movie.Cast{Agents: a.Agents, Fixed: a.Fixed}}
		}
		return flags.overrides()
	}
	return func() {
		v.site.Close() // finish reports a failure
		release()
	}, nil
}

func (v *viewReport) add(s score.Scored) {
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
			clip.Stage.Source, err = sourceFlag{}.open(ctx, s.Path, m)
		}
		return clip, err
	})
}

func (v *viewReport) finish(report *score.Report) error {
	if v.site == nil {
		return nil
	}
	return v.site.WriteIndex(report)
}
