package perception_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/perception/film"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// figures are the least scores that a folder must reach.
type figures struct{ main, other, everyday, events, relations, kinds, objects float64 }

func TestAccuracyOnTheCorpus(t *testing.T) {
	for _, folder := range []string{"clean", "balance", "cartoon", "pixel", "noisy", "rough"} {
		t.Run(folder, func(t *testing.T) {
			score(t, testenv.Path("corpus", "data", folder), figures{main: 1, other: 1, relations: 0.995, objects: 1}, func(*movie.Movie) {})
		})
	}
}

func TestAccuracyOnTheSamplesOfTheGeneratedSets(t *testing.T) {
	tracked, traced := figures{events: 1, relations: 0.99, kinds: 0.99, objects: 1}, figures{events: 1, relations: 0.95}
	for folder, need := range map[string]figures{
		"boxes": {events: 1}, "camera": tracked, "household": tracked, "stills": tracked,
		"flat": traced, "cartoon": traced, "ink": traced, "loose": traced,
	} {
		t.Run(folder, func(t *testing.T) {
			if slices.Contains([]string{"flat", "cartoon", "ink"}, folder) {
				testenv.Program(t, "ffmpeg")
			}
			score(t, testenv.Path("testdata", "labelled", folder), need, func(*movie.Movie) {})
		})
	}
}

func TestAccuracyOnMotionCapture(t *testing.T) {
	folder := testenv.Shared(t, "real", "movies")
	score(t, folder, figures{main: 0.98, other: 0.97, objects: 1}, func(*movie.Movie) {})
	score(t, folder, figures{main: 0.98, other: 0.97, objects: 1}, func(m *movie.Movie) { m.Objects, m.Tolerance = nil, 0 })
}

func TestAccuracyOnMotionCaptureWithThePatientHalfHidden(t *testing.T) {
	for _, c := range []struct {
		seconds float64
		need    figures
	}{{0.1, figures{main: 0.97, other: 0.95}}, {0.25, figures{main: 0.93, other: 0.9}}, {0.5, figures{main: 0.9, other: 0.85}}} {
		t.Run(fmt.Sprint(c.seconds, "s"), func(t *testing.T) {
			score(t, testenv.Shared(t, "real", "movies"), c.need, func(m *movie.Movie) {
				patient, run := m.Objects[len(m.Objects)-1], int(c.seconds*m.FPS)
				for start := run; start < len(m.Frames); start += 2 * run {
					film.Sketch{Movie: m}.Hide(patient.Name, start, min(start+run, len(m.Frames))-1)
				}
			})
		})
	}
}

func TestAccuracyOnTrackedVideo(t *testing.T) {
	folder := testenv.Shared(t, "real", "tracked")
	score(t, folder, figures{events: 0.98}, func(*movie.Movie) {})
	score(t, folder, figures{events: 0.9}, func(m *movie.Movie) { m.Agents = nil })
}

func TestAccuracyOnFilmedScenes(t *testing.T) {
	score(t, testenv.Shared(t, "filmed", "boxes"), figures{main: 0.98, other: 0.98}, func(*movie.Movie) {})
	score(t, testenv.Shared(t, "filmed", "camera"), figures{main: 1, other: 1, relations: 0.99}, func(*movie.Movie) {})
}

func TestAccuracyOnEverydayScenes(t *testing.T) {
	score(t, testenv.Shared(t, "everyday", "household"), figures{main: 1, other: 1, everyday: 1, relations: 0.99, kinds: 0.99, objects: 1}, func(*movie.Movie) {})
	score(t, testenv.Shared(t, "everyday", "stills"), figures{relations: 1, kinds: 1, objects: 1}, func(*movie.Movie) {})
}

func TestAccuracyOnAnimations(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	for style, need := range map[string]figures{
		"flat": {main: 0.97, other: 0.93, relations: 0.95}, "cartoon": {main: 0.97, other: 0.93, relations: 0.95},
		"ink": {main: 0.95, other: 0.9, relations: 0.93}, "loose": {main: 0.95, other: 0.9, relations: 0.93},
	} {
		t.Run(style, func(t *testing.T) {
			t.Parallel()
			score(t, testenv.Shared(t, "animations", style), need, func(*movie.Movie) {})
		})
	}
}

func TestAccuracyOnOtherPeoplesAnimations(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	score(t, testenv.Shared(t, "real", "animations"), figures{events: 0.8}, func(*movie.Movie) {})
}

func score(t *testing.T, folder string, need figures, prepare func(*movie.Movie)) {
	t.Helper()
	tally := map[string]corpus.Counts{}
	for _, clip := range clipsIn(t, folder) {
		labels, err := timeline.ReadLabels(clip.Labels)
		if err != nil {
			t.Fatal(err)
		}
		m, _, err := abigail.Load(t.Context(), clip.Movie, movie.Overrides{FPS: labels.FPS})
		if err != nil {
			t.Fatal(err)
		}
		prepare(m)
		analysis, err := abigail.Perceive(t.Context(), m, abigail.Options{})
		if err != nil {
			t.Fatalf("%s: %v", clip.Name, err)
		}
		comparison := corpus.Compare(corpus.Locate(labels, m, analysis.Objects), analysis)
		for _, d := range comparison.Disagreements {
			t.Logf("%s, frame %d: %v", clip.Name, d.Frame, d)
		}
		for group, verbs := range map[string][]string{"main": rubric.MainVerbs(), "other": rubric.OtherVerbs(), "everyday": rubric.EverydayVerbs()} {
			for _, verb := range verbs {
				tally[group] = tally[group].Add(comparison.Verbs[verb])
			}
		}
		for _, counts := range comparison.Verbs {
			tally["events"] = tally["events"].Add(counts)
		}
		for _, counts := range comparison.Kinds {
			tally["kinds"] = tally["kinds"].Add(counts)
		}
		for relation, counts := range comparison.Relations {
			tally[relation] = tally[relation].Add(counts)
		}
		tally["objects"] = tally["objects"].Add(comparison.Objects)
	}
	for name, counts := range tally {
		least, ok := map[string]float64{
			"main": need.main, "other": need.other, "everyday": need.everyday, "events": need.events, "kinds": need.kinds, "objects": need.objects,
		}[name]
		if !ok {
			least = need.relations
		}
		t.Logf("%s scores %.3f (%+v)", name, counts.F1(), counts)
		if counts.F1() < least {
			t.Errorf("%s is below %v", name, least)
		}
	}
}

func clipsIn(t testing.TB, folder string) []corpus.Clip {
	t.Helper()
	clips, err := corpus.Find(folder)
	if err != nil {
		t.Fatal(err)
	}
	return clips
}

func read(t testing.TB, path string) *movie.Movie {
	t.Helper()
	m, _, err := movie.ReadFile(path, movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}
