package score

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/bounded"
	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/timeline"
)

// Saved is the results that earlier batches left in some folders.
type Saved struct {
	dirs    []string
	origins []*batch.Origins
}

// OpenSaved reads the folders' manifests, if they have any.
func OpenSaved(dirs []string) (*Saved, error) {
	s := &Saved{dirs: dirs}
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err != nil {
			return nil, clips.Located(dir, err)
		} else if !info.IsDir() {
			return nil, fmt.Errorf("%s: this is a file; give the folder that holds the results", dir)
		}
		s.origins = append(s.origins, batch.ReadOrigins(dir))
	}
	return s, nil
}

// Settings returns each distinct version and set of flags with which the folders' manifests
// say that analyses were made. Results are comparable only if there is one.
func (s *Saved) Settings() []string {
	var distinct []string
	for _, origins := range s.origins {
		for _, p := range origins.Provenances {
			if p.Command == "export" || p.Settings["format"] == "text" {
				continue
			}
			words := "version " + p.Version
			for _, flag := range slices.Sorted(maps.Keys(p.Settings)) {
				if !slices.Contains([]string{"format", "models", "sensitivity"}, flag) { // these change no answer
					words += fmt.Sprintf(" --%s %s", flag, p.Settings[flag])
				}
			}
			distinct = append(distinct, words)
		}
	}
	slices.Sort(distinct)
	return slices.Compact(distinct)
}

// Doubt says why results cannot be traced to their movies, though their folder has a manifest. It is "" if they can.
type Doubt string

// Load returns a clip's result, from the first folder that has one. It refuses a result that a manifest
// traces to other input than that with the given hash, which is "" if the movie is not at hand.
func (s *Saved) Load(file clips.File, inputSum string) (*perceiver.Result, Doubt, error) {
	for i, dir := range s.dirs {
		path := filepath.Join(dir, file.Name+".json")
		data, err := bounded.ReadFile(path, jsonfile.MaxBytes)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			return nil, "", err
		}
		var doubt Doubt
		switch origins, sum := s.origins[i], batch.SumOfData(data); {
		case origins.Empty(): // another program's results
		case inputSum == "":
			doubt = "their movies were not found"
		case !origins.Knows(sum):
			doubt = "no manifest lists them as they are"
		case origins.Denies(sum, inputSum, corrections.Beside(file.Path).Sum):
			return nil, "", fmt.Errorf("%s: this was made from other input than %s, or with other corrections; perceive that again", path, file.Path)
		}
		result, err := ParseResult(path, data)
		return result, doubt, err
	}
	return nil, "", fmt.Errorf("%s: no result %s.json in %s", file.Path, file.Name, strings.Join(s.dirs, " or "))
}

// ParseResult reads a result to be scored. It asks no more of it than scoring does, since
// another program may have written it: a frame out of range is a wrong answer, not a bad file.
func ParseResult(path string, data []byte) (*perceiver.Result, error) {
	result := &perceiver.Result{Analysis: &timeline.Analysis{}}
	if err := jsonfile.DecodeOpen(path, data, result); err != nil {
		return nil, err
	}
	if result.Format != timeline.AnalysisFormat && result.Events == nil {
		return nil, fmt.Errorf(`%s: this is not an analysis: it has no "events"`, path)
	}
	return result, nil
}
