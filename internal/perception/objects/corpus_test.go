package objects

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// bareMovies reads the movies that match a pattern, without their named objects and tolerance.
func bareMovies(t testing.TB, pattern string) (paths []string, movies []*movie.Movie) {
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no movies at %s: %v", pattern, err)
	}
	for _, path := range paths {
		m, _, err := movie.ReadFile(path, movie.Overrides{})
		if err != nil {
			t.Fatal(err)
		}
		m.Objects, m.Tolerance = nil, 0
		movies = append(movies, m)
	}
	return paths, movies
}

// checkLabelled requires every labelled object exactly, and hands each movie's tracks to check.
func checkLabelled(t *testing.T, pattern string, check func(*testing.T, *Tracks, *timeline.Labels)) {
	paths, movies := bareMovies(t, pattern)
	for i, path := range paths {
		t.Run(movie.NameOf(path), func(t *testing.T) {
			labels, err := timeline.ReadLabels(strings.TrimSuffix(path, ".json.gz") + ".labels.json")
			if err != nil {
				t.Fatal(err)
			}
			tracks := follow(t, movies[i])
			for _, o := range labels.Objects {
				wantObjects(t, tracks, [][]int{o.Segments})
			}
			check(t, tracks, labels)
		})
	}
}

func TestCorpusObjects(t *testing.T) {
	checkLabelled(t, testenv.Path("corpus", "data", "*", "*.json.gz"), func(t *testing.T, tracks *Tracks, labels *timeline.Labels) {
		if tracks.Tolerance > max(0.02, 6*tracks.Jitter) {
			t.Errorf("the tolerance is %g with a jitter of %g", tracks.Tolerance, tracks.Jitter)
		}
		for _, want := range labels.Objects {
			o := tracks.Objects[objectOf(tracks, want.Segments)]
			if figure := strings.HasPrefix(want.Name, "person") || want.Name == "john"; o.Articulated != figure || o.Rigid() == figure {
				t.Errorf("%s: articulated %v, rigid %v", want.Name, o.Articulated, o.Rigid())
			}
			for frame, pose := range o.Poses {
				if strings.HasPrefix(want.Name, "table") && o.Present.Contains(frame) && pose != o.Poses[o.Present[0].Start] {
					t.Fatalf("%s has moved by frame %d", want.Name, frame)
				}
			}
		}
	})
}

func TestMotionCaptureObjects(t *testing.T) {
	checkLabelled(t, filepath.Join(testenv.Shared(t, "real", "movies"), "*", "*.json.gz"), func(t *testing.T, tracks *Tracks, _ *timeline.Labels) {
		if tracks.Tolerance < 0.04 || tracks.Tolerance > 0.07 {
			t.Errorf("the tolerance is %g m, want 0.04 to 0.07", tracks.Tolerance)
		}
	})
}

func TestJitterDoesNotHideThatLimbsAreProjected(t *testing.T) {
	paths, movies := bareMovies(t, filepath.Join(testenv.Shared(t, "real", "movies"), "omomo", "*.json.gz"))
	for i, m := range movies {
		if got := follow(t, tracker{white: 0.005}.watch(m)).Tolerance; got < 0.04 {
			t.Errorf("%s: the tolerance is %g m, want 0.04 or more", paths[i], got)
		}
	}
}

func BenchmarkCorpus(b *testing.B) {
	_, movies := bareMovies(b, testenv.Path("corpus", "data", "*", "*.json.gz"))
	frames := 0
	for b.Loop() {
		for _, m := range movies {
			follow(b, m)
			frames += len(m.Frames)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(frames), "ns/frame")
}
