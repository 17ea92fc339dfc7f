package perceiver

import (
	"context"
	"io"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/movie"
)

// Corpus is movies of which all must be read, since what was worked out from some would pass for the result of all.
type Corpus struct {
	Files     []clips.File
	Overrides movie.Overrides
	Friction  *float64
	// Rate, if set, gives the rate of a folder of pictures, or 0.
	Rate  func(clips.File) float64
	Jobs  int
	Stdin io.Reader
	// Warn is told, in the order of the files, what is doubtful about each.
	Warn func(message string)
}

// Digest observes the movies, looking for no verb, and returns what digest keeps of each. That is called
// on several goroutines, and may add to the input's warnings. The first failure ends the run.
func Digest[T any](ctx context.Context, c Corpus, digest func(*batch.Input, *Result) (T, error)) (all []T, err error) {
	common := Perceiver{Overrides: c.Overrides}
	common.Options.Friction = c.Friction
	if common.Options.Lexicon, err = events.Parse(nil); err != nil {
		return nil, err
	}
	type outcome struct {
		kept     T
		warnings []string
		err      error
	}
	err = batch.Each(ctx, c.Files, c.Jobs, func(ctx context.Context, file clips.File) (o outcome) {
		p := common
		if c.Rate != nil && p.Overrides.FPS == 0 && clips.IsFolder(file.Path) {
			p.Rate = c.Rate(file)
		}
		_, o.warnings, o.err = batch.Use(file, c.Stdin, func(in *batch.Input) error {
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
