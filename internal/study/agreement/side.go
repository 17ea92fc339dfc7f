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

// Loader reads the codings of two or more sides.
type Loader struct {
	Sides     []*Side
	Perceiver *perceiver.Perceiver
	Stdin     io.Reader
}

// areSingle reports whether each side is one file, so that all are of one clip, whatever their names.
func (l *Loader) areSingle() bool {
	return !slices.ContainsFunc(l.Sides, func(s *Side) bool { return !s.single })
}

// Clips returns the clips that several sides have, and those that only one has.
func (l *Loader) Clips() (several, one []string) {
	if l.areSingle() {
		return slices.Collect(maps.Keys(l.Sides[0].clips)), nil
	}
	sides := map[string]int{}
	for _, side := range l.Sides {
		for clip := range side.clips {
			sides[clip]++
		}
	}
	for _, clip := range slices.Sorted(maps.Keys(sides)) {
		if sides[clip] > 1 {
			several = append(several, clip)
		} else {
			one = append(one, clip)
		}
	}
	return several, one
}

// Load reads every side of a clip, and returns any warnings with them. It is safe for concurrent use.
func (l *Loader) Load(ctx context.Context, clip string) (c Clip, warnings []string, err error) {
	c = Clip{Name: clip, Codings: make([]*annotation.Coding, len(l.Sides))}
	for _, side := range l.Sides {
		c.Tool = append(c.Tool, side.tool)
	}
	for i, side := range l.Sides {
		var notes []string
		switch from := l.source(side, clip); {
		case from.path == "":
		case side.tool:
			c.Codings[i], notes, err = l.perceive(ctx, from.path, side.scheme.Lexicon)
		case from.document == nil && !coded.Is(from.path):
			c.Codings[i], notes, err = l.readLabels(ctx, from.path, clip)
		default:
			c.Codings[i], notes, err = side.read(from, !slices.Contains(c.Tool, true))
		}
		if warnings = append(warnings, notes...); err != nil {
			break
		}
	}
	return c, warnings, err
}

// source returns a side's file for a clip. Its path is "" if it has none.
func (l *Loader) source(s *Side, clip string) source {
	if l.areSingle() {
		return slices.Collect(maps.Values(s.clips))[0]
	}
	return s.clips[clip]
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

// LoadAll returns the clips that could be read. It tells warn of doubts, and fail of each clip that could not.
func (l *Loader) LoadAll(ctx context.Context, clips []string, jobs int, warn func(string), fail func(error)) ([]Clip, error) {
	type loaded struct {
		clip     Clip
		warnings []string
		err      error
	}
	var read []Clip
	err := batch.Each(ctx, clips, jobs, func(ctx context.Context, clip string) (one loaded) {
		one.clip, one.warnings, one.err = l.Load(ctx, clip)
		return one
	}, func(_ string, one loaded) error {
		for _, warning := range slices.Compact(one.warnings) {
			warn(warning)
		}
		if one.err != nil {
			fail(one.err)
		} else {
			read = append(read, one.clip)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return read, nil
}
