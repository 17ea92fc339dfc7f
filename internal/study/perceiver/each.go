package perceiver

import (
	"context"
	"io"

	"github.com/abigail/abigail/internal/base/console"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
)

// digested is what became of one file. It may wait long for the files before it, and so holds only what was kept of the result.
type digested[T any] struct {
	kept     T
	warnings []string
	err      error
}

func digestFile[T any](ctx context.Context, p *Perceiver, file clips.File, stdin io.Reader, digest func(*batch.Input, *Result) (T, error)) (o digested[T]) {
	_, o.warnings, o.err = batch.Use(file, stdin, func(in *batch.Input) error {
		result, err := p.Perceive(ctx, in)
		if err == nil {
			o.kept, err = digest(in, result)
		}
		return err
	})
	return o
}

// Each perceives the files under a progress bar. It calls digest on several goroutines, and hands what that keeps to take, in order.
// A movie that cannot be read is reported on the console, and the others are still perceived.
func Each[T any](ctx context.Context, p *Perceiver, files []clips.File, jobs int, stdin io.Reader,
	digest func(*batch.Input, *Result) (T, error), take func(clips.File, T) error) error {
	bar := console.NewBar(len(files))
	defer bar.Clear()
	return batch.Each(ctx, files, jobs, func(ctx context.Context, file clips.File) digested[T] {
		return digestFile(ctx, p, file, stdin, digest)
	}, func(file clips.File, o digested[T]) error {
		defer bar.Step()
		for _, warning := range o.warnings {
			console.Warn(warning)
		}
		if o.err != nil {
			console.Complain(o.err)
			return nil
		}
		return take(file, o.kept)
	})
}
