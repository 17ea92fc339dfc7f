package viewer

import (
	"context"
	"errors"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Clip is a movie with all that its page says about it.
type Clip struct {
	Drawing *depict.Drawing
	// Analysis holds the events to show, which the Lexicon found in the Source.
	Analysis *timeline.Analysis
	Lexicon  *events.Lexicon
	Source   events.Source
	// Labels may be nil.
	Labels *timeline.Labels
	// Back, if set, is the address of the scores that lead to the page.
	Back string
}

// Perceive analyses a movie for drawing. Minor verbs are left out unless they were asked for or labelled.
func Perceive(ctx context.Context, m *movie.Movie, options pipeline.Options, labels *timeline.Labels) (clip Clip, err error) {
	if options.Lexicon == nil {
		if options.Lexicon, err = pipeline.Lexicon(); err != nil {
			return clip, err
		}
	}
	observed, err := pipeline.Observe(ctx, m, options)
	if err != nil {
		return clip, err
	}
	sought := options
	if len(options.Verbs) == 0 {
		sought.Verbs = shownVerbs(options.Lexicon, labels)
	}
	analysis, err := pipeline.Match(observed, sought)
	if err != nil {
		return clip, err
	}
	return Show(m, observed, analysis, options, labels), nil
}

// Revisit is [Perceive] with an analysis that was made before. The movie is observed again for its mechanics and explanations.
func Revisit(ctx context.Context, m *movie.Movie, options pipeline.Options, labels *timeline.Labels, made *timeline.Analysis) (Clip, error) {
	foreign := func(segments []int) bool {
		return slices.ContainsFunc(segments, func(i int) bool { return i < 0 || i >= len(m.Frames[0]) })
	}
	hasForeign := func(o timeline.Object) bool {
		return foreign(o.Segments) || slices.ContainsFunc(o.Parts, func(p timeline.Part) bool { return foreign(p.Segments) })
	}
	if made.Frames != len(m.Frames) || slices.ContainsFunc(made.Objects, hasForeign) {
		return Clip{}, errors.New("the analysis has other frames or segments than the movie")
	}
	observed, err := pipeline.Observe(ctx, m, options)
	if err != nil {
		return Clip{}, err
	}
	return Show(m, observed, made, options, labels), nil
}

// Show is [Perceive] for a movie that has been observed and analysed. The options must have a Lexicon.
func Show(m *movie.Movie, observed *observation.Observation, analysis *timeline.Analysis, options pipeline.Options, labels *timeline.Labels) Clip {
	if len(options.Verbs) == 0 {
		analysis = Shown(analysis, options.Lexicon, labels)
	} else {
		if labels != nil {
			labels = onlyVerbs(*labels, options.Verbs)
		}
		analysis = onlyEvents(*analysis, options.Verbs, labels)
	}
	clip := Seen(m, observed, analysis)
	clip.Lexicon, clip.Source = options.Lexicon, predicates.New(observed)
	if labels != nil {
		clip.Labels = corpus.Locate(labels, m, analysis.Objects)
	}
	return clip
}

// Shown returns an analysis without the events of minor verbs, unless those are labelled.
func Shown(analysis *timeline.Analysis, lexicon *events.Lexicon, labels *timeline.Labels) *timeline.Analysis {
	return onlyEvents(*analysis, shownVerbs(lexicon, labels), labels)
}

func onlyEvents(analysis timeline.Analysis, verbs []string, labels *timeline.Labels) *timeline.Analysis {
	analysis.Events = slices.DeleteFunc(slices.Clone(analysis.Events), func(e timeline.Event) bool {
		return !slices.Contains(verbs, e.Verb) && !isLabelled(e.Verb, labels)
	})
	return &analysis
}

func shownVerbs(lexicon *events.Lexicon, labels *timeline.Labels) (verbs []string) {
	for _, verb := range lexicon.Verbs() {
		if !verb.Minor || isLabelled(verb.Name, labels) {
			verbs = append(verbs, verb.Name)
		}
	}
	return verbs
}

// drawingOf draws the movie as it was given. A floor is drawn only if perception assumed one, and it keeps its place in the picture.
func drawingOf(m *movie.Movie, analysis *timeline.Analysis, o *observation.Observation) *depict.Drawing {
	shown := *m
	shown.Ground.Absent = o.Ground().Absent || o.Shot().Moves()
	drawing := depict.New(&shown, analysis, o.SceneAt)
	if o.Shot().Moves() {
		drawing.Project = func(frame int, p movie.Point) movie.Point { return o.Shot().View(frame).Point(p) }
	}
	return drawing
}

func isLabelled(verb string, labels *timeline.Labels) bool {
	return labels != nil && (slices.Contains(labels.Verbs, verb) ||
		slices.ContainsFunc(labels.Events, func(e timeline.LabelledEvent) bool { return e.Verb == verb }))
}

// onlyVerbs drops the labelled events that were not looked for, which would otherwise count as missed.
func onlyVerbs(labels timeline.Labels, verbs []string) *timeline.Labels {
	labels.Events = slices.DeleteFunc(slices.Clone(labels.Events), func(e timeline.LabelledEvent) bool { return !slices.Contains(verbs, e.Verb) })
	return &labels
}

// Seen is [Perceive] for a movie that has just been perceived, as far as figures need it.
func Seen(m *movie.Movie, observed *observation.Observation, analysis *timeline.Analysis) Clip {
	return Clip{Drawing: drawingOf(m, analysis, observed), Analysis: analysis}
}
