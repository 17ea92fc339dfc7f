package events_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cleanClip(name string) *movie.Movie {
	m, _, err := movie.ReadFile(testenv.Path("corpus", "data", "clean", name+"-clean-1.json.gz"), movie.Overrides{})
	return must(m, err)
}

// longMovie sets clips with 20 objects in all side by side, and plays them forward and backward for that many frames.
func longMovie(frames int) *movie.Movie {
	const turn, spacing = 250, 20 // frames, and metres
	period := make([]movie.Frame, 2*turn)
	for n, name := range []string{"move", "toss", "stack", "drop-low", "drop-high"} {
		clip, shift := cleanClip(name), movie.Point{X: float64(n * spacing)}
		for f := range period {
			for _, s := range clip.Frames[min(f, len(period)-1-f, len(clip.Frames)-1)] {
				period[f] = append(period[f], movie.Segment{A: s.A.Add(shift), B: s.B.Add(shift)})
			}
		}
	}
	m := &movie.Movie{Name: "long", FPS: 30, Frames: make([]movie.Frame, frames)}
	for f := range m.Frames {
		m.Frames[f] = period[f%len(period)]
	}
	return m
}

// remembering is a source that works nothing out twice.
type remembering struct {
	events.Source
	facts map[string][]events.Fact
}

func (r *remembering) Facts(predicate string, pattern []events.Term) []events.Fact {
	query := fmt.Sprint(predicate, pattern)
	if _, known := r.facts[query]; !known {
		r.facts[query] = r.Source.Facts(predicate, pattern)
	}
	return r.facts[query]
}

// BenchmarkLongMovie times matching, with the predicates that it asks for, and reports it as a share of all perceiving.
func BenchmarkLongMovie(b *testing.B) {
	for _, frames := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(frames), func(b *testing.B) {
			m, lexicon, started := longMovie(frames), must(abigail.Lexicon()), time.Now()
			observation := must(abigail.Observe(b.Context(), m, abigail.Options{}))
			observing, count := time.Since(started), 0
			for b.Loop() {
				count = len(must(lexicon.Match(observation.Source(), nil)))
			}
			matching := b.Elapsed() / time.Duration(b.N)
			b.ReportMetric(float64(matching)/float64(observing+matching), "share-of-perceiving")
			b.ReportMetric(float64(count), "events")
			known := &remembering{observation.Source(), map[string][]events.Fact{}}
			must(lexicon.Match(known, nil))
			started = time.Now()
			must(lexicon.Match(known, nil))
			b.ReportMetric(float64(time.Since(started))/float64(observing+matching), "share-without-predicates")
			b.ReportMetric(float64(len(must(abigail.Match(observation, abigail.Options{})).Objects)), "objects")
		})
	}
}

func BenchmarkClip(b *testing.B) {
	lexicon, observation := must(abigail.Lexicon()), must(abigail.Observe(b.Context(), cleanClip("toss"), abigail.Options{}))
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			must(events.Parse(predicates.Signatures(), events.Builtin()...))
		}
	})
	b.Run("match", func(b *testing.B) {
		for b.Loop() {
			must(lexicon.Match(observation.Source(), nil))
		}
	})
	b.Run("verdicts", func(b *testing.B) {
		for b.Loop() {
			must(lexicon.Verdicts(observation.Source(), nil))
		}
	})
}
