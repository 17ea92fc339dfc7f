package agreement

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/coded"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
)

// Side is the clips of one coder, or of the tool.
type Side struct {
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
	s := &Side{scheme: scheme, clips: map[string]source{}, single: true}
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
	files = clips.Find([]string{folder}, clips.Options{Analyses: true})
	if hasMovies { // stray footage may prove to be no clip
		files = slices.DeleteFunc(files, func(file clips.File) bool { return file.Stray })
	}
	if s.tool = true; len(files) == 0 || files[0].Err != nil {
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

// Loader reads the codings of two sides.
type Loader struct {
	Sides     [2]*Side
	Perceiver *perceiver.Perceiver
	Stdin     io.Reader
}

// Clips returns the clips that both sides have, and those that only one has. Two single files are one clip.
func (l *Loader) Clips() (both, one []string) {
	a, b := l.Sides[0], l.Sides[1]
	if a.single && b.single {
		return slices.Collect(maps.Keys(a.clips)), nil
	}
	all := maps.Clone(a.clips)
	maps.Copy(all, b.clips)
	for _, clip := range slices.Sorted(maps.Keys(all)) {
		if a.clips[clip].path != "" && b.clips[clip].path != "" {
			both = append(both, clip)
		} else {
			one = append(one, clip)
		}
	}
	return both, one
}

// Load reads both sides of a clip, and returns any warnings with them. It is safe for concurrent use.
func (l *Loader) Load(ctx context.Context, clip string) (Pair, []string, error) {
	p := Pair{Clip: clip, Tool: [2]bool{l.Sides[0].tool, l.Sides[1].tool}}
	var warnings []string
	for i, side := range l.Sides {
		from := side.source(clip)
		var notes []string
		var err error
		if side.tool {
			p.Sides[i], notes, err = l.perceive(ctx, from.path, side.scheme.Lexicon)
		} else if from.document == nil && !coded.Is(from.path) {
			p.Sides[i], notes, err = l.readLabels(ctx, from.path, clip)
		} else {
			p.Sides[i], notes, err = side.read(from, !p.Tool[1-i])
		}
		if warnings = append(warnings, notes...); err != nil {
			return p, warnings, err
		}
	}
	return p, warnings, nil
}

// source returns the side's file for a clip, which may be a single file of another name.
func (s *Side) source(clip string) source {
	if from, ok := s.clips[clip]; ok {
		return from
	}
	return slices.Collect(maps.Values(s.clips))[0]
}

func (l *Loader) perceive(ctx context.Context, path string, lexicon []annotation.Verb) (coding *annotation.Coding, warnings []string, err error) {
	_, warnings, err = batch.Use(clips.File{Name: clips.Stem(path), Path: path}, l.Stdin, func(in *batch.Input) error {
		result, err := l.Perceiver.Perceive(ctx, in)
		if err != nil {
			return err
		}
		if coding, err = annotation.FromAnalysis(result.Analysis, lexicon); err != nil {
			return fmt.Errorf("%s: %w", in.Path, err)
		}
		return nil
	})
	return coding, warnings, err
}

func (s *Side) read(from source, anyLabel bool) (*annotation.Coding, []string, error) {
	var err error
	if from.document == nil {
		if from.document, err = coded.Read(from.path, s.scheme.Mapping.Columns); err != nil {
			return nil, nil, err
		}
		if len(coded.ByClip(from.document, "")) > 1 {
			return nil, nil, fmt.Errorf("%s: this export covers several clips; give it in place of its folder", from.path)
		}
	}
	scheme := s.scheme
	scheme.AnyLabel = anyLabel
	coding, notes, err := scheme.Interpret(from.document)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", from.path, err)
	}
	for i, note := range notes {
		notes[i] = from.path + ": " + note
	}
	return coding, notes, nil
}
