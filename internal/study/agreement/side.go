package agreement

import (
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

// Side is the clips of one coder, or of the tool.
type Side struct {
	path   string
	scheme annotation.Scheme
	clips  map[string]source
	// single says that the side is one file for one clip, whatever its name.
	single bool
	tool   bool
}

// source is a file, with its document if that has been read.
type source struct {
	path     string
	document *annotation.Document
}

// OpenSide lists the clips at a path: a coder's file, labels, a movie or an analysis; or a folder
// of coders' files, or failing those of movies and analyses, or failing those of labels.
func OpenSide(path string, scheme annotation.Scheme) (*Side, error) {
	s := &Side{path: path, scheme: scheme, clips: map[string]source{}, single: true}
	info, err := os.Stat(path)
	switch {
	case err != nil && path != clips.Stdin:
		return nil, clips.Located(path, err)
	case err == nil && info.IsDir():
		s.single = false
		return s, s.search(path)
	case strings.HasSuffix(path, clips.LabelsSuffix) || clips.KindOf(path) == clips.Labels:
		s.clips[coded.ClipOf(path)] = source{path: path}
	case path == clips.Stdin || clips.Stem(path) != filepath.Base(path):
		s.tool, s.clips[annotation.Clean(clips.Stem(path))] = true, source{path: path}
	default:
		document, err := coded.Read(path, scheme.Mapping.Columns)
		if err != nil {
			return nil, err
		}
		for clip, part := range coded.ByClip(document, coded.ClipOf(path)) {
			s.clips[clip] = source{path, part}
		}
		s.single = len(s.clips) == 1
	}
	return s, nil
}

func (s *Side) search(folder string) error {
	found, err := coded.Below(folder)
	if err != nil {
		return err
	}
	files := clips.Find([]string{folder}, clips.Options{Analyses: true, NoFootage: true})
	hasMovies := len(files) > 0 && files[0].Err == nil
	if len(found) == 0 && !hasMovies {
		if found, err = coded.LabelsBelow(folder); err != nil {
			return err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		clip, path := filepath.Base(key), found[key]
		isMarkup := slices.Contains([]string{".eaf", ".textgrid"}, strings.ToLower(filepath.Ext(path)))
		if hasMovies && !isMarkup {
			continue // a table among movies is more likely their tracks or conditions
		}
		if known, ok := s.clips[clip]; ok {
			return fmt.Errorf("%s and %s are for clips of the same name; compare their folders one at a time", known.path, path)
		}
		s.clips[clip] = source{path: path}
	}
	if len(s.clips) > 0 {
		return nil
	}
	return s.searchForMovies(folder, hasMovies)
}

// searchForMovies makes the side the tool's. hasMovies says that the folder holds more than footage.
func (s *Side) searchForMovies(folder string, hasMovies bool) error {
	files := clips.Find([]string{folder}, clips.Options{Analyses: true})
	if hasMovies { // stray footage may prove to be no clip
		files = slices.DeleteFunc(files, func(file clips.File) bool { return file.Stray })
	}
	s.tool = true
	if len(files) == 0 || files[0].Err != nil {
		return fmt.Errorf("%s: this folder holds no coders' files, labels, movies or analyses", folder)
	}
	for _, file := range files {
		if file.Err != nil {
			return file.Err
		}
		s.clips[annotation.Clean(file.Name)] = source{path: file.Path}
	}
	return nil
}

// Paths returns the side's files.
func (s *Side) Paths() []string {
	var paths []string
	for _, clip := range slices.Sorted(maps.Keys(s.clips)) {
		paths = append(paths, s.clips[clip].path)
	}
	return paths
}
