package batch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/abigail/abigail/internal/clips"
)

// shouter is a batch that turns its inputs to upper case, and counts how often.
type shouter struct {
	Batch
	in       string
	made     atomic.Int32
	outcomes []Outcome
	warnings []string
}

func newShouter(t *testing.T, count int) *shouter {
	root := t.TempDir()
	s := &shouter{in: filepath.Join(root, "in")}
	for i := range count {
		put(t, filepath.Join(s.in, fmt.Sprintf("m%03d.json", i)), fmt.Sprint("movie ", i))
	}
	s.Batch = Batch{
		Jobs: 3, Dir: filepath.Join(root, "out"), Extension: ".json",
		Provenance: Provenance{Build: "one", Settings: map[string]string{"fps": "30"}, LexiconHash: "abc"},
		Make: func(_ context.Context, in *Input) ([]byte, error) {
			s.made.Add(1)
			data, err := io.ReadAll(in)
			if string(data) == "panic" {
				panic("out of range")
			}
			return bytes.ToUpper(data), err
		},
		Warn: func(message string) { s.warnings = append(s.warnings, message) },
		Done: func(o Outcome) error {
			s.outcomes, s.warnings = append(s.outcomes, o), append(s.warnings, o.Warnings...)
			return nil
		},
	}
	s.Files = clips.Find([]string{s.in}, clips.Options{})
	return s
}

// run returns how many results were made afresh.
func (s *shouter) run(t *testing.T) int {
	t.Helper()
	s.made.Store(0)
	s.outcomes, s.warnings = nil, nil
	if err := s.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	return int(s.made.Load())
}

func put(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(dir, path))
			files[path] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestResultsAreReusedOnlyWhenNothingChanged(t *testing.T) {
	cases := map[string]struct {
		change func(*shouter)
		redone int
	}{
		"nothing":          {func(*shouter) {}, 0},
		"shard":            {func(s *shouter) { s.Shard = Shard{1, 2} }, 0},
		"input":            {func(s *shouter) { put(t, s.Files[1].Path, "movie X") }, 1},
		"edited result":    {func(s *shouter) { put(t, filepath.Join(s.Dir, "m001.json"), "MOVIE 2") }, 1},
		"truncated result": {func(s *shouter) { put(t, filepath.Join(s.Dir, "m001.json"), "") }, 1},
		"damaged manifest": {func(s *shouter) { put(t, filepath.Join(s.Dir, "manifest.json"), "{") }, 4},
		"settings":         {func(s *shouter) { s.Provenance.Settings["fps"] = "25" }, 4},
		"lexicon":          {func(s *shouter) { s.Provenance.LexiconHash = "abd" }, 4},
		"build":            {func(s *shouter) { s.Provenance.Build = "two" }, 4},
	}
	for name, c := range cases {
		s := newShouter(t, 4)
		s.run(t)
		c.change(s)
		if redone := s.run(t); redone != c.redone {
			t.Errorf("%s changed: %d redone, want %d", name, redone, c.redone)
		}
	}
}

func TestStoppedRunResumesToTheSameBytes(t *testing.T) {
	const count = 120
	for _, pieces := range []bool{false, true} {
		var table io.Writer
		begin := func(tables []io.Writer) error {
			table = tables[0]
			return nil
		}
		tabulate := func(o Outcome) error {
			_, err := table.Write(o.Result)
			return err
		}
		whole, stopped := newShouter(t, count), newShouter(t, count)
		for _, s := range []*shouter{whole, stopped} {
			s.Pieces, s.Tables, s.Begin, s.Done = pieces, []string{"all.txt"}, begin, tabulate
		}
		whole.run(t)

		stopped.Jobs = 1
		stopped.Done = func(o Outcome) error {
			if o.Name == "m049" {
				return context.Canceled
			}
			return nil
		}
		if err := stopped.Run(t.Context()); err == nil || clips.Exists(filepath.Join(stopped.Dir, "all.txt")) {
			t.Fatalf("the stopped run ended as if complete: %v", err)
		}
		stopped.Done = tabulate
		if redone := stopped.run(t); redone == 0 || redone > count-50 {
			t.Errorf("%d made after the stop", redone)
		}
		if !maps.Equal(contents(t, whole.Dir), contents(t, stopped.Dir)) {
			t.Errorf("pieces %v: the folders differ", pieces)
		}
	}
}

func TestManifestRecordsFailuresAndTheRestGoAhead(t *testing.T) {
	s := newShouter(t, 3)
	put(t, s.Files[0].Path, "panic")
	put(t, filepath.Join(s.Dir, "m000.json"), `{"format": "abigail-analysis/1"}`)
	s.run(t)
	files := contents(t, s.Dir)
	var manifest struct {
		Clips    []Record
		Failures int
	}
	if err := json.Unmarshal([]byte(files["manifest.json"]), &manifest); err != nil {
		t.Fatal(err)
	}
	if first := manifest.Clips[0]; manifest.Failures != 1 || !strings.HasPrefix(first.Failure, "in/m000.json: internal error") || first.InputSHA256 != SumOfData([]byte("panic")) {
		t.Errorf("manifest: %+v", manifest)
	}
	if names := slices.Sorted(maps.Keys(files)); !slices.Equal(names, []string{"m000.json.bak", "m001.json", "m002.json", "manifest.json"}) {
		t.Errorf("the folder holds %v", names)
	}
}

func TestInputsAreNeverOverwritten(t *testing.T) {
	s := newShouter(t, 2)
	if err := os.Symlink(s.in, s.Dir); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	err := s.Run(t.Context())
	if got := contents(t, s.in)["m001.json"]; got != "movie 1" || !strings.Contains(fmt.Sprint(err), "is an input") {
		t.Errorf("the input now holds %q; error %v", got, err)
	}
}

func TestManifestMakesWayForAMovieOfItsName(t *testing.T) {
	s := newShouter(t, 1)
	s.Files[0].Name = "manifest"
	s.run(t)
	if got := contents(t, s.Dir)["manifest.json"]; got != "MOVIE 0" || s.run(t) != 0 {
		t.Errorf("manifest.json holds %q", got)
	}
}

func TestShardsCoverEveryFileOnce(t *testing.T) {
	s := newShouter(t, 7)
	made := 0
	for i := range 9 {
		s.Shard = Shard{i + 1, 9}
		made += s.run(t)
	}
	if s.Shard = (Shard{}); made != 7 || s.run(t) != 0 {
		t.Errorf("the shards made %d of 7", made)
	}
	for _, bad := range []string{"0/4", "5/4", "1", "a/b", "1/0", "1/2/3"} {
		if new(Shard).Set(bad) == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}

func TestBuildIsKnown(t *testing.T) {
	if len(Build()) != 64 {
		t.Errorf("Build() = %q", Build())
	}
}
