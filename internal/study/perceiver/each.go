package perceiver

import (
	"context"
	"io"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
)

// Each perceives the files under a progress bar, and hands the results to take in order.
// A movie that cannot be read is reported on the console, and the others are still perceived.
func (p *Perceiver) Each(ctx context.Context, files []clips.File, jobs int, stdin io.Reader, take func(clips.File, *Result) error) error {
	type outcome struct {
		result   *Result
		warnings []string
		err      error
	}
	bar := console.NewBar(len(files))
	defer bar.Clear()
	return batch.Each(ctx, files, jobs, func(ctx context.Context, file clips.File) (o outcome) {
		_, o.warnings, o.err = batch.Use(file, stdin, func(in *batch.Input) (err error) {
			o.result, err = p.Perceive(ctx, in)
			return err
		})
		return o
	}, func(file clips.File, o outcome) error {
		defer bar.Step()
		for _, warning := range o.warnings {
			console.Warn(warning)
		}
		if o.err != nil {
			console.Complain(o.err)
			return nil
		}
		return take(file, o.result)
	})
}
