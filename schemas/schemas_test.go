// Package schemas_test holds the JSON Schemas in this folder to real files, and to what abigail writes.
package schemas_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/abigail/abigail"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/importer"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func schema(name string) *jsonschema.Schema {
	return jsonschema.NewCompiler().MustCompile(name + ".schema.json")
}

func validate(s *jsonschema.Schema, text []byte) error {
	return s.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(text))))
}

// checkFolder validates every labels file and unzipped movie, and the first zipped movie of each folder: those are long.
func checkFolder(t *testing.T, folder string) {
	movies, labels := schema("movie"), schema("labels")
	sampled, count := map[string]bool{}, 0
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		s := movies
		switch {
		case strings.HasSuffix(path, ".labels.json"):
			s = labels
		case strings.HasSuffix(path, ".json.gz") && !sampled[filepath.Dir(path)]:
			sampled[filepath.Dir(path)] = true
		case !strings.HasSuffix(path, ".json"):
			return err
		}
		if err := validate(s, must(source.ReadFile(path, source.MaxFile))); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		count++
		return err
	})
	if err != nil || count == 0 {
		t.Errorf("%d files under %s: %v", count, folder, err)
	}
}

func TestCorpus(t *testing.T) {
	checkFolder(t, testenv.Path("corpus", "data"))
	checkFolder(t, testenv.Path("testdata", "labelled"))
}

func TestOutsideFiles(t *testing.T) {
	for _, folder := range []string{"real/movies", "real/scenes"} {
		checkFolder(t, testenv.Shared(t, folder))
	}
}

func TestOwnOutput(t *testing.T) {
	imported, _, err := importer.Import(t.Context(), must(importer.ReadMapping(testenv.Path("examples", "import", "lift.map.json"))), nil)
	paper, _, _ := movie.ReadFile(testenv.Path("corpus", "data", "cartoon", "paper.json.gz"), movie.Overrides{})
	if err != nil {
		t.Fatal(err)
	}
	imported.Objects[1].Tags = []string{"round"}
	imported.Declared = []movie.Declaration{{Assumption: movie.Attached, Objects: [2]string{"ann", "ball"}, Holds: true, Start: 20, End: 30}}
	for _, m := range []*movie.Movie{imported, paper} {
		var text bytes.Buffer
		if err := movie.Write(&text, m); err != nil {
			t.Fatal(err)
		}
		if err := validate(schema("movie"), text.Bytes()); err != nil {
			t.Errorf("%s: %v", m.Name, err)
		}
		analysis := must(abigail.Perceive(t.Context(), m, abigail.Options{Models: true}))
		if err := validate(schema("analysis"), must(json.Marshal(analysis))); err != nil || len(analysis.Events) == 0 {
			t.Errorf("%s, with %d events: %v", m.Name, len(analysis.Events), err)
		}
	}
}

func TestCorrections(t *testing.T) {
	stored := must(os.ReadFile(testenv.Path("testdata", "compat", "2", "movie.corrections.json")))
	file, _, err := corrections.Parse("sample", stored)
	if err != nil {
		t.Fatal(err)
	}
	m, _, err := movie.ReadFile(testenv.Path("testdata", "compat", "1", "movie.json"), file.Settings(movie.Overrides{}))
	if err != nil {
		t.Fatal(err)
	}
	m = must(file.Apply(t.Context(), m, movie.Overrides{}))
	var written bytes.Buffer
	if err := movie.Write(&written, m); err != nil {
		t.Fatal(err)
	}
	analysis := must(json.Marshal(must(abigail.Perceive(t.Context(), m, abigail.Options{}))))
	for name, text := range map[string][]byte{"corrections": stored, "movie": written.Bytes(), "analysis": analysis} {
		if err := validate(schema(name), text); err != nil || !bytes.Contains(text, []byte(`"resting"`)) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWrongFilesFail(t *testing.T) {
	for _, c := range []struct{ schema, text string }{
		{"movie", `{"fps": 30}`},
		{"movie", `{"frames": [[[0, 0, 1]]]}`},
		{"movie", `{"frames": [[[0, 0, 1, 1]]], "fps": 0}`},
		{"movie", `{"frames": [[[0, 0, 1, 1]]], "objects": {"ground": [0]}}`},
		{"movie", `{"frames": [[[0, 0, 1, 1]]], "model": {"joints": [{"between": [0]}]}}`},
		{"analysis", `{"format": "abigail-analysis/1", "movie": "m", "fps": 1, "frames": 1, "objects": [], "relations": [], "events": [{"verb": "fall"}]}`},
		{"labels", `{"events": [{"verb": "fall", "roles": {}}]}`},
		{"labels", `{"stable": "yes"}`},
		{"corrections", `{"objects": {"cup": []}}`},
		{"corrections", `{"declared": [{"relation": "supports", "args": ["a", "b"], "kind": "glued"}]}`},
	} {
		if validate(schema(c.schema), []byte(c.text)) == nil {
			t.Errorf("the %s schema allows %s", c.schema, c.text)
		}
	}
}

func TestStoredSamples(t *testing.T) {
	for name, kind := range map[string]string{
		"1/movie.json": "movie", "1/scene.json": "movie", "1/movie.labels.json": "labels", "1/analysis.json": "analysis",
		"2/scene.json": "movie", "2/loose.json": "movie", "2/loose.labels.json": "labels",
	} {
		if err := validate(schema(kind), must(os.ReadFile(testenv.Path("testdata", "compat", name)))); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
