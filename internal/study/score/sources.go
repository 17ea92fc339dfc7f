package score

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/coded"
)

// Sources knows where each clip's labels are. The zero value looks beside the movies.
type Sources struct {
	// elsewhere, unless nil, gives the path of the labels by clip, and "" for a name that several files have.
	elsewhere map[string]string
	// parts holds the documents of an export that covers several clips.
	parts map[string]*annotation.Document
}

// SourcesAt looks for the labels of the files in a folder, or in one file: that of the only clip, or an export of several.
func SourcesAt(path string, files []clips.File, columns *annotation.Columns) (*Sources, error) {
	s := &Sources{elsewhere: map[string]string{}}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, clips.Located(path, err)
	case info.IsDir():
		return s, s.search(path)
	}
	clip := coded.ClipOf(path)
	if len(files) == 1 {
		clip = annotation.Clean(files[0].Name)
	}
	if isLabelsFile(path) {
		s.elsewhere[clip] = path
		return s, nil
	}
	document, err := coded.Read(path, columns)
	if err != nil {
		return nil, err
	}
	s.parts = coded.ByClip(document, clip)
	for clip := range s.parts {
		s.elsewhere[clip] = path
	}
	return s, nil
}

func isLabelsFile(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

func (s *Sources) search(folder string) error {
	found, err := coded.Below(folder)
	if err != nil {
		return err
	}
	ours, err := coded.LabelsBelow(folder)
	if err != nil {
		return err
	}
	maps.Copy(found, ours)
	for _, key := range slices.Sorted(maps.Keys(found)) {
		// Clips that share a name go by their folders' names too.
		s.elsewhere[strings.ReplaceAll(filepath.ToSlash(key), "/", "-")] = found[key]
		name := filepath.Base(key)
		if known, ok := s.elsewhere[name]; !ok {
			s.elsewhere[name] = found[key]
		} else if known != found[key] {
			s.elsewhere[name] = ""
		}
	}
	return nil
}

// Path returns the path of a clip's labels, or "" if it has none.
func (s *Sources) Path(file clips.File) (string, error) {
	if s.elsewhere != nil {
		path, ok := s.elsewhere[annotation.Clean(file.Name)]
		if ok && path == "" {
			return "", fmt.Errorf("%s: several folders hold labels for %s; give --labels the one you mean", file.Path, file.Name)
		}
		return path, nil
	}
	return LabelsBeside(file.Path, clips.Exists), nil
}

// LabelsBeside returns the path of the labels beside a clip, ours before a coder's, or "" if none exists.
func LabelsBeside(clip string, exists func(path string) bool) string {
	stem := clips.Beside(clip)
	if exists(stem + clips.LabelsSuffix) {
		return stem + clips.LabelsSuffix
	}
	for _, extension := range coded.Extensions() {
		candidates := []string{".labels" + extension, extension, strings.ToLower(extension)}
		if extension == ".csv" {
			candidates = candidates[:1] // NAME.csv is more likely the tracks from which the movie was imported
		}
		for _, ending := range candidates {
			if exists(stem + ending) {
				return stem + ending
			}
		}
	}
	return ""
}

// Labelled returns the files that have labels, in the storage of those given. The
// failures are for paths that are missing, cannot be searched, or have rival labels.
func (s *Sources) Labelled(files []clips.File) (labelled []clips.File, failures []error) {
	labelled = files[:0]
	var last string
	for _, file := range files {
		path, err := s.Path(file)
		if path == "" && err == nil && file.Path != clips.Stdin {
			_, err = os.Stat(file.Path)
		}
		err = cmp.Or(file.Err, clips.Located(file.Path, err))
		switch {
		case err != nil:
			failures = append(failures, err)
		case path == last && s.elsewhere == nil: // NAME.json.gz after NAME.json is the same clip again
		case path != "":
			labelled = append(labelled, file)
			last = path
		}
	}
	return labelled, failures
}
