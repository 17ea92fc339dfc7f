package abigail

import (
	"context"
	"slices"
	"sync"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/perception/observation"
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
type Observation observation.Observation

// Load reads a movie, or makes one of a video, a picture, a folder of numbered pictures or a movie without correspondence.
// A traced movie is in the picture's pixels, and its objects are named by colour and shape. Videos other than GIF need ffmpeg.
// A NAME.corrections.json beside the path is applied, and the overrides take the place of what either file says.
func Load(ctx context.Context, path string, o movie.Overrides) (*movie.Movie, []movie.Warning, error) {
	return corrections.Load(ctx, path, o)
}

// Perceive observes a movie and names its events.
func Perceive(ctx context.Context, m *movie.Movie, options Options) (*timeline.Analysis, error) {
	observation, err := Observe(ctx, m, options)
	if err != nil {
		return nil, err
	}
	return Match(observation, options)
}

// Observe finds a movie's objects and relations. Of the options it uses only Friction.
// The observation keeps the movie, which must not be changed afterwards.
func Observe(ctx context.Context, m *movie.Movie, options Options) (*Observation, error) {
	o, err := observation.Observe(ctx, m, observation.Options{Friction: options.Friction})
	return (*Observation)(o), err
}

// Match names the events in an observation. It uses every option but Friction.
func Match(observed *Observation, options Options) (*timeline.Analysis, error) {
	lexicon, err := options.Lexicon, error(nil)
	if lexicon == nil {
		if lexicon, err = Lexicon(); err != nil {
			return nil, err
		}
	}
	verbs, err := lexicon.Select(options.Verbs)
	if err != nil {
		return nil, err
	}
	found, err := lexicon.Match(observed.Source(), options.Verbs)
	if err != nil {
		return nil, err
	}
	o := (*observation.Observation)(observed)
	m := o.Movie()
	analysis := &timeline.Analysis{
		Format: timeline.AnalysisFormat, Movie: m.Name, FPS: m.FPS, Frames: len(m.Frames),
		Settings: settings(o), Agents: m.Agents, Fixed: m.Fixed, LexiconHash: lexicon.Hash(), Verbs: verbs,
		Objects: o.Objects(), Relations: o.Relations(), Unknown: o.Unknown(), Events: found,
	}
	if c := m.Corrected; c != nil {
		analysis.Corrections = &timeline.Corrections{File: c.File, Keys: slices.Clone(c.Keys), Renamed: c.Renamed}
		if f := c.Friction; f != nil && *f != o.Friction() { // an option took its place
			analysis.Corrections.Keys = slices.DeleteFunc(analysis.Corrections.Keys, func(key string) bool { return key == "friction" })
		}
	}
	if options.Models {
		analysis.Models = o.Models()
	}
	return analysis, nil
}

// Warnings says, each time with its remedy, if things move and no agent was found,
// if two tracks seem to swap, and if much of the movie stays unexplained.
func (o *Observation) Warnings() []string { return (*observation.Observation)(o).Warnings() }

// Source answers the predicates of the event language, for use with the methods of an [events.Lexicon].
// Each source serves one goroutine.
func (o *Observation) Source() events.Source { return predicates.New((*observation.Observation)(o)) }

// Lexicon returns the built-in verbs, with the definitions of the files added or put in their place.
func Lexicon(files ...events.File) (*events.Lexicon, error) {
	if len(files) == 0 {
		return builtin()
	}
	return events.Parse(predicates.Signatures(), append(events.Builtin(), files...)...)
}

var builtin = sync.OnceValues(func() (*events.Lexicon, error) {
	return events.Parse(predicates.Signatures(), events.Builtin()...)
})

func settings(o *observation.Observation) timeline.Settings {
	m, floor := o.Movie(), o.FloorAt(0)
	s := timeline.Settings{
		YAxis: "up", GroundEstimated: floor.Estimated, Tolerance: o.Tracks().Tolerance, Jitter: o.Tracks().Jitter,
		Friction: o.Friction(), CameraMoves: o.Shot().Moves(),
	}
	if m.YDown {
		s.YAxis = "down"
	}
	if !floor.Absent {
		s.Ground = new(m.FilePoint(movie.Point{Y: floor.Level}).Y)
	}
	return s
}
