package perceiver

import (
	"context"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
)

// Corpus is movies of which all must be read, since what was worked out from some would pass for the result of all.
type Corpus struct {
	Files []clips.File
	// For returns the perceiver of a file.
	For  func(clips.File) Perceiver
	Jobs int
	// Warn is told, in the order of the files, what is doubtful about each.
	Warn func(message string)
}

// Digest perceives the movies, and returns what digest keeps of each. That is called on several goroutines,
// and may add to the input's warnings. The first failure ends the run.
func Digest[T any](ctx context.Context, c Corpus, digest func(*batch.Input, *Result) (T, error)) ([]T, error) {
	type outcome struct {
		kept     T
		warnings []string
		err      error
	}
	var all []T
	err := batch.Each(ctx, c.Files, c.Jobs, func(ctx context.Context, file clips.File) (o outcome) {
		p := c.For(file)
		_, o.warnings, o.err = batch.Use(file, nil, func(in *batch.Input) error {
			result, err := p.Perceive(ctx, in)
			if err == nil {
				o.kept, err = digest(in, result)
			}
			return err
		})
		return o
	}, func(_ clips.File, o outcome) error {
		for _, warning := range o.warnings {
			c.Warn(warning)
		}
		all = append(all, o.kept)
		return o.err
	})
	return all, err
}
