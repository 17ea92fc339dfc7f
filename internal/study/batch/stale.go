package batch

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
)

// Stale returns warnings of saved analyses among the paths that no longer stand for a movie, as far as the manifests beside them tell.
func Stale(paths []string) (warnings []string) {
	byFolder := map[string][]string{}
	for _, path := range paths {
		byFolder[filepath.Dir(path)] = append(byFolder[filepath.Dir(path)], filepath.Base(path))
	}
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		results := readResults(dir)
		if len(results.records) == 0 {
			continue
		}
		byDoubt := map[doubt][]string{}
		for _, name := range byFolder[dir] {
			if d := results.doubtOf(name); d != noDoubt {
				byDoubt[d] = append(byDoubt[d], name)
			}
		}
		for _, d := range slices.Sorted(maps.Keys(byDoubt)) {
			warnings = append(warnings, fmt.Sprintf("%s: results %s are included: %s; delete them, or perceive their movies again", dir, d, Some(byDoubt[d])))
		}
	}
	return warnings
}

// doubt is a reason to distrust a result, worded to follow "results".
type doubt string

const (
	noDoubt   doubt = ""
	removed   doubt = "whose movies were not found"
	changed   doubt = "whose movies have changed since"
	corrected doubt = "whose corrections have changed since"
	unlisted  doubt = "that no manifest lists"
)

// results is what the manifests of a folder say of its analyses.
type results struct {
	dir string
	// records holds, by file name, what each manifest has.
	records map[string][]Record
	// inputsAtHand says that some input was found. Results may also be far from their movies, as when they come from a cluster.
	inputsAtHand bool
}

func readResults(dir string) *results {
	s := &results{dir: dir, records: map[string][]Record{}}
	eachRecord(dir, func(_ string, r Record) {
		if r.Output == r.Name+".json" {
			s.records[r.Output] = append(s.records[r.Output], r)
			s.inputsAtHand = s.inputsAtHand || findInput(dir, r) != ""
		}
	})
	return s
}

func (s *results) doubtOf(name string) doubt {
	path, records := filepath.Join(s.dir, name), s.records[name]
	if len(records) == 0 {
		if filepath.Ext(name) == ".json" && clips.KindOf(path) == clips.Analysis {
			return unlisted
		}
		return noDoubt
	}
	sum, found := SumOf(path), noDoubt
	isOutdated := func(r Record) bool { return r.OutputSHA256 != sum }
	if current := slices.DeleteFunc(slices.Clone(records), isOutdated); len(current) > 0 {
		records = current
	}
	for _, r := range records {
		input := findInput(s.dir, r)
		switch {
		case r.Input == clips.Stdin:
			return noDoubt
		case input != "" && SumOf(input) == r.InputSHA256:
			if corrections.Beside(input).Sum == r.CorrectionsSHA256 {
				return noDoubt
			}
			found = corrected
		case input != "":
			found = changed
		case s.expectsInput(r):
			found = removed
		}
	}
	return found
}

// expectsInput reports whether a record's input would have been found, had it not been removed.
func (s *results) expectsInput(r Record) bool {
	if r.Earlier || s.inputsAtHand {
		return true
	}
	folder := filepath.Dir(filepath.FromSlash(r.Input))
	return folder != "." && find(s.dir, folder) != ""
}

// findInput returns the path at which a record's input is, or "".
func findInput(dir string, r Record) string {
	path := find(dir, filepath.FromSlash(r.Input))
	if path != "" && clips.KindOf(path) == clips.Analysis && SumOf(path) != r.InputSHA256 {
		return "" // a result has its movie's name
	}
	return path
}

// find looks for a path from a manifest where its run most likely stood: here, or in the folder that holds dir.
func find(dir, path string) string {
	for _, candidate := range []string{path, filepath.Join(dir, "..", path)} {
		if clips.Exists(candidate) {
			return candidate
		}
	}
	return ""
}
