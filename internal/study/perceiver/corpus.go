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
	err = batch.Each(ctx, c.Files, c.Jobs, func(ctx context.Context, file clips.File) digested[T] {
		p := common
		if c.Rate != nil && p.Overrides.FPS == 0 && clips.IsFolder(file.Path) {
			p.Rate = c.Rate(file)
		}
		return digestFile(ctx, &p, file, c.Stdin, digest)
	}, func(_ clips.File, o digested[T]) error {
		for _, warning := range o.warnings {
			c.Warn(warning)
		}
		all = append(all, o.kept)
		return o.err
	})
	return all, err
}
