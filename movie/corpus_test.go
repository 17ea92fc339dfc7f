package movie_test

import (
	"bytes"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
)

// moviesUnder lists the movies in a folder and below it.
func moviesUnder(t testing.TB, folder string) []string {
	var paths []string
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if strings.Contains(path, ".json") && !strings.HasSuffix(path, ".labels.json") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil || len(paths) == 0 {
		t.Fatalf("no movies under %s: %v", folder, err)
	}
	return paths
}

func written(t testing.TB, m *movie.Movie) []byte {
	var text bytes.Buffer
	if err := movie.Write(&text, m); err != nil {
		t.Fatal(err)
	}
	return text.Bytes()
}

func TestGoodFilesAreQuiet(t *testing.T) {
	for _, folder := range []string{"movies", "scenes", "scenes-large", "real/movies", "real/scenes"} {
		for _, path := range moviesUnder(t, testenv.Shared(t, folder)) {
			_, warnings, err := movie.ReadFile(path, movie.Overrides{})
			warnings = slices.DeleteFunc(warnings, func(w movie.Warning) bool {
				return strings.Contains(w.Message, "is estimated at") || strings.Contains(w.Message, "zero length")
			})
			if (err != nil || len(warnings) > 0) && !strings.Contains(path, "refused") {
				t.Errorf("%v %v", err, warnings)
			}
		}
	}
}

func TestScenesSurviveWriting(t *testing.T) {
	for _, path := range moviesUnder(t, testenv.Path("testdata", "labelled", "scenes")) {
		m, _, err := movie.ReadFile(path, movie.Overrides{})
		if err != nil {
			continue
		}
		first := written(t, m)
		again, _, err := movie.Read(bytes.NewReader(first), path, movie.Overrides{})
		if err != nil || !bytes.Equal(first, written(t, again)) {
			t.Errorf("%s changes when written: %v", path, err)
		}
	}
}
