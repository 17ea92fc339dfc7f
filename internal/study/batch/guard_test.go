package batch

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestAForeignFileStopsTheRunBeforeAnyWork(t *testing.T) {
	for _, name := range []string{"m002.json", "manifest.json", "all.txt"} {
		s := newShouter(t, 3)
		s.Tables = []string{"all.txt"}
		put(t, filepath.Join(s.Dir, name), "my own")
		err := s.Run(t.Context())
		if files := contents(t, s.Dir); !strings.Contains(fmt.Sprint(err), name) || s.made.Load() > 0 || !maps.Equal(files, map[string]string{name: "my own"}) {
			t.Errorf("%s: error %v, %d made, and the folder holds %v", name, err, s.made.Load(), files)
		}
	}
}

func TestAnEditedFileIsKeptWhetherItsInputSucceedsOrFails(t *testing.T) {
	s := newShouter(t, 2)
	s.run(t)
	for _, name := range []string{"m000.json", "m001.json", "manifest.json"} {
		put(t, filepath.Join(s.Dir, name), contents(t, s.Dir)[name]+" edited")
	}
	put(t, s.Files[0].Path, "panic")
	s.run(t)
	files := contents(t, s.Dir)
	kept := files["m000.json.bak"] == "MOVIE 0 edited" && files["m001.json.bak"] == "MOVIE 1 edited" && strings.HasSuffix(files["manifest.json.bak"], "edited")
	if !kept || files["m000.json"] != "" || files["m001.json"] != "MOVIE 1" || len(s.warnings) != 3 {
		t.Errorf("the folder holds %v, after the warnings %q", files, s.warnings)
	}
}

func TestACopyOfAFolderIsKnownByItsManifest(t *testing.T) {
	s := newShouter(t, 2)
	s.run(t)
	original := s.Dir
	s.Dir, s.Provenance.Build = s.Dir+"-copy", "two"
	if err := os.CopyFS(s.Dir, os.DirFS(original)); err != nil {
		t.Fatal(err)
	}
	put(t, s.Files[0].Path, "movie X")
	if s.run(t); len(contents(t, s.Dir)) != 3 || len(s.warnings) > 0 {
		t.Errorf("the folder holds %v, after the warnings %q", contents(t, s.Dir), s.warnings)
	}
}

func TestRunsIntoOneFolderTakeTurns(t *testing.T) {
	const count = 40
	runs := []*shouter{newShouter(t, count), newShouter(t, 0), newShouter(t, 0)}
	var all sync.WaitGroup
	for _, s := range runs[1:] {
		s.Dir, s.Files = runs[0].Dir, runs[0].Files
	}
	for _, s := range runs {
		all.Go(func() {
			if err := s.Run(t.Context()); err != nil || slices.ContainsFunc(s.outcomes, func(o Outcome) bool { return o.Err != nil }) {
				t.Errorf("a run failed: %v", err)
			}
		})
	}
	all.Wait()
	if made, files := runs[0].made.Load()+runs[1].made.Load()+runs[2].made.Load(), contents(t, runs[0].Dir); made != count || len(files) != count+1 {
		t.Errorf("%d results were made, and there are %d files", made, len(files))
	}
}
