package abigail

import (
	"context"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Options adjust perception. The zero value gives the defaults.
type Options struct {
	// Lexicon defines the verbs. Nil stands for the built-in one.
	Lexicon *events.Lexicon
	// Verbs picks some of the lexicon's verbs. Nil stands for all.
	Verbs []string
	// Friction, if set, replaces the Coulomb coefficient that is assumed, or that the movie's model gives.
	Friction *float64
	// Models adds the layer and joint models to the analysis.
	Models bool
}

// Observation is a movie's objects, the layer and joint models that explain it, and the support, contact
// and attachment that follow. It can be matched against any number of lexicons, also at the same time.
type Observation struct{ inner *observation.Observation }

// Load reads a movie, or makes one of a video, a picture, a folder of numbered pictures or a movie without correspondence.
// A traced movie is in the picture's pixels, and its objects are named by colour and shape. Videos other than GIF need ffmpeg.
// A NAME.corrections.json beside the path is applied, and the overrides take the place of what either file says.
func Load(ctx context.Context, path string, o movie.Overrides) (*movie.Movie, []movie.Warning, error) {
	return corrections.Load(ctx, path, o)
}

// Perceive observes a movie and names its events.
func Perceive(ctx context.Context, m *movie.Movie, options Options) (*timeline.Analysis, error) {
	return pipeline.Perceive(ctx, m, pipeline.Options(options))
}

// Observe finds a movie's objects and relations. Of the options it uses only Friction.
// The observation keeps the movie, which must not be changed afterwards.
func Observe(ctx context.Context, m *movie.Movie, options Options) (*Observation, error) {
	inner, err := pipeline.Observe(ctx, m, pipeline.Options(options))
	if err != nil {
		return nil, err
	}
	return &Observation{inner}, nil
}

// Match names the events in an observation. It uses every option but Friction.
func Match(observed *Observation, options Options) (*timeline.Analysis, error) {
	return pipeline.Match(observed.inner, pipeline.Options(options))
}

// Warnings says, each time with its remedy, if things move and no agent was found,
// if two tracks seem to swap, and if much of the movie stays unexplained.
func (o *Observation) Warnings() []string { return o.inner.Warnings() }

// Source answers the predicates of the event language, for use with the methods of an [events.Lexicon].
// Each source serves one goroutine.
func (o *Observation) Source() events.Source { return predicates.New(o.inner) }

// Lexicon returns the built-in verbs, with the definitions of the files added or put in their place.
func Lexicon(files ...events.File) (*events.Lexicon, error) { return pipeline.Lexicon(files...) }
