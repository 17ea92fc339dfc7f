package perception_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 100) }

func TestResultsDoNotDependOnHowAMovieIsWritten(t *testing.T) {
	clips := clipsIn(t, testenv.Path("corpus", "data"))
	t.Run("any clip", func(t *testing.T) { checkInvariance(t, clips) })
	t.Run("exact ties on a grid", func(t *testing.T) {
		checkInvariance(t, slices.DeleteFunc(slices.Clone(clips), func(c corpus.Clip) bool { return c.Name != "tray-pixel-2" && c.Name != "stack-rough-1" }))
	})
	t.Run("a hand that fits on a layer only in part", func(t *testing.T) {
		checkInvariance(t, []corpus.Clip{{Name: "push-off", Movie: testenv.Path("testdata", "push-off.json.gz")}})
	})
	t.Run("two-handed holds", func(t *testing.T) { checkInvariance(t, clipsIn(t, testenv.Shared(t, "real", "movies"))) })
}

// checkInvariance changes the scale, side, place, segment order and endpoint order at once.
func checkInvariance(t *testing.T, clips []corpus.Clip) {
	rapid.Check(t, func(rt *rapid.T) {
		clip := rapid.SampledFrom(clips).Draw(rt, "clip")
		m := read(t, clip.Movie)
		identity := make([]int, len(m.Frames[0]))
		for i := range identity {
			identity[i] = i
		}
		scale := math.Pow(10, float64(rapid.IntRange(-40, 40).Draw(rt, "tenths of a decade"))/10)
		side := rapid.SampledFrom([]float64{1, -1}).Draw(rt, "side")
		shift := float64(rapid.IntRange(-5000, 5000).Draw(rt, "shift")) / 7
		order := rapid.Permutation(identity).Draw(rt, "order")
		swapped := rapid.SliceOfN(rapid.Bool(), len(order), len(order)).Draw(rt, "swapped")

		want := describe(rt, m, identity)
		got := describe(rt, rewrite(m, order, swapped, scale, func(p movie.Point) movie.Point {
			return movie.Point{X: side*p.X + shift, Y: p.Y}.Scale(scale)
		}), order)
		for i := range max(len(got), len(want)) {
			if i >= min(len(got), len(want)) || got[i] != want[i] {
				rt.Fatalf("%s differs\n got %q\nwant %q", clip.Name, got[i:min(len(got), i+3)], want[i:min(len(want), i+3)])
			}
		}
	})
}

// rewrite returns the movie whose segment i is the original's segment order[i], moved by a similarity.
func rewrite(m *movie.Movie, order []int, swapped []bool, scale float64, move func(movie.Point) movie.Point) *movie.Movie {
	out := &movie.Movie{FPS: m.FPS, Ground: movie.Ground{Level: m.Ground.Level * scale, Absent: m.Ground.Absent}, Tolerance: m.Tolerance * scale}
	for _, frame := range m.Frames {
		next := make(movie.Frame, len(frame))
		for i, from := range order {
			if next[i] = (movie.Segment{A: move(frame[from].A), B: move(frame[from].B)}); swapped[i] {
				next[i].A, next[i].B = next[i].B, next[i].A
			}
		}
		out.Frames = append(out.Frames, next)
	}
	for _, object := range m.Objects {
		moved := movie.Object{Name: object.Name}
		for _, segment := range object.Segments {
			moved.Segments = append(moved.Segments, slices.Index(order, segment))
		}
		out.Objects = append(out.Objects, moved)
	}
	return out
}

// describe lists all that is perceived, with segments under their original indices.
func describe(t *rapid.T, m *movie.Movie, original []int) []string {
	analysis, err := abigail.Perceive(t.Context(), m, abigail.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, object := range analysis.Objects {
		var segments []int
		for _, segment := range object.Segments {
			segments = append(segments, original[segment])
		}
		slices.Sort(segments)
		lines = append(lines, fmt.Sprint(object.Name, object.Agent, segments))
	}
	for _, event := range analysis.Events {
		lines = append(lines, fmt.Sprint(event))
	}
	for _, relations := range [][]timeline.Relation{analysis.Relations, analysis.Unknown} {
		for _, relation := range relations {
			lines = append(lines, fmt.Sprint(relation))
		}
	}
	return lines
}
