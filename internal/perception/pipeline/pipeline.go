// Package pipeline takes a movie to its analysis: it observes the movie, and matches a lexicon against what was seen.
// The root package wraps it for other programs. The project's own packages call it directly, since they need the observation's geometry.
package pipeline

import (
	"context"
	"slices"
	"sync"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Options has the fields of the root package's Options, which documents them.
type Options struct {
	Lexicon  *events.Lexicon
	Verbs    []string
	Friction *float64
	Models   bool
}

// Perceive observes a movie and names its events.
func Perceive(ctx context.Context, m *movie.Movie, options Options) (*timeline.Analysis, error) {
	o, err := Observe(ctx, m, options)
	if err != nil {
		return nil, err
	}
	return Match(o, options)
}

// Observe finds a movie's objects and relations. Of the options it uses only Friction.
func Observe(ctx context.Context, m *movie.Movie, options Options) (*observation.Observation, error) {
	return observation.Observe(ctx, m, observation.Options{Friction: options.Friction})
}

// Match names the events in an observation. It uses every option but Friction.
func Match(o *observation.Observation, options Options) (*timeline.Analysis, error) {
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
	found, err := lexicon.Match(predicates.New(o), options.Verbs)
	if err != nil {
		return nil, err
	}
	m := o.Movie()
	analysis := &timeline.Analysis{
		Format: timeline.AnalysisFormat, Movie: m.Name, FPS: m.FPS, Frames: len(m.Frames),
		Settings: settings(o), Agents: m.Agents, Fixed: m.Fixed, LexiconHash: lexicon.Hash(), Verbs: verbs,
		Objects: o.Objects(), Relations: o.Relations(), Unknown: o.Unknown(), Events: found, Corrections: Corrections(m, new(o.Friction())),
	}
	if options.Models {
		analysis.Models = o.Models()
	}
	return analysis, nil
}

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

// Corrections says which of a movie's corrections take effect. It is nil for a movie that has none.
// Friction, unless nil, is the coefficient under which the movie was observed.
func Corrections(m *movie.Movie, friction *float64) *timeline.Corrections {
	c := m.Corrected
	if c == nil {
		return nil
	}
	keys := slices.Clone(c.Keys)
	if overruled := c.Friction != nil && friction != nil && *c.Friction != *friction; overruled {
		keys = slices.DeleteFunc(keys, func(key string) bool { return key == "friction" })
	}
	return &timeline.Corrections{File: c.File, Keys: keys, Renamed: c.Renamed}
}
