package ontology

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
)

// labels are what is known of a scene. What they do not list is not scored.
type labels struct {
	Error, Stable          bool
	Supported, Unsupported []string
	Supports               [][2]string
	SupportsNot            [][2]string `json:"supports_not"`
}

// drawnScenes is the folder of the labelled scenes that come with the project.
var drawnScenes = testenv.Path("testdata", "labelled", "scenes")

// scenePaths lists the scenes in the folders that match a pattern.
func scenePaths(t testing.TB, folder string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, "*.json*"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenes in %s: %v", folder, err)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, ".labels.json") })
}

func readScene(path string) (*Scene, error) {
	m, _, err := movie.ReadFile(path, movie.Overrides{})
	if err != nil {
		return nil, err
	}
	s := &Scene{Segments: m.Frames[0], SegmentIDs: m.SegmentIDs, Objects: m.Objects, Masses: m.MassesOf(m.Objects), Ground: m.Ground, Tolerance: m.Tolerance, Model: *m.Model}
	return s, s.Check()
}

func readLabels(t testing.TB, path string) (l labels) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(filepath.Dir(path), movie.NameOf(path)+".labels.json"))
	if err == nil {
		err = json.Unmarshal(data, &l)
	}
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func nameOf(s *Scene, o int) string {
	if o == Floor {
		return movie.GroundName
	}
	return s.Objects[o].Name
}

// faults lists where the engine departs from a scene's labels.
func faults(e *Engine, path string, want labels) (found []string) {
	s, err := readScene(path)
	if want.Error != (err != nil) {
		return []string{fmt.Sprintf("the error is %v", err)}
	} else if err != nil {
		return nil
	}
	verdict, err := e.Verdict(s)
	if err == nil {
		err = checkPhysically(s, verdict)
	}
	if err != nil || verdict.Stable != want.Stable {
		return []string{fmt.Sprintf("stable is %v, with the error %v", verdict.Stable, err)}
	}
	if len(want.Supported)+len(want.Unsupported) == 0 {
		return nil
	}
	support, err := e.Support(s)
	if err != nil {
		return []string{err.Error()}
	}
	for o, held := range support.Supported {
		if name := nameOf(s, o); held && slices.Contains(want.Unsupported, name) || !held && slices.Contains(want.Supported, name) {
			found = append(found, fmt.Sprintf("supported(%s) is %v", name, held))
		}
	}
	pairs := map[[2]string]bool{}
	for _, r := range support.Supports {
		pairs[[2]string{nameOf(s, r.By), nameOf(s, r.Of)}] = true
	}
	for k, pair := range slices.Concat(want.Supports, want.SupportsNot) {
		if pairs[pair] != (k < len(want.Supports)) {
			found = append(found, fmt.Sprintf("supports%v is %v", pair, pairs[pair]))
		}
	}
	return found
}

func TestLabelledScenes(t *testing.T) {
	t.Run("drawn", func(t *testing.T) { checkLabelled(t, drawnScenes) })
	t.Run("large", func(t *testing.T) { checkLabelled(t, testenv.Shared(t, "scenes-large")) })
	t.Run("towers", func(t *testing.T) { checkLabelled(t, filepath.Join(testenv.Shared(t, "real", "scenes"), "*")) })
	t.Run("beams", func(t *testing.T) { checkLabelled(t, testenv.Shared(t, "real", "beams")) })
}

func checkLabelled(t *testing.T, folder string) {
	var e Engine
	for _, path := range scenePaths(t, folder) {
		if found := faults(&e, path, readLabels(t, path)); len(found) > 0 {
			t.Errorf("%s: %s", movie.NameOf(path), strings.Join(found, "; "))
		}
	}
}
