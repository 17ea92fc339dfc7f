package agreement

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/coded"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
)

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

// clipNames returns the clips that several sides have, and those that only one has.
func (l *Loader) clipNames() (several, one []string) {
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

// load reads every side of a clip, and returns any warnings with them. It is safe for concurrent use.
func (l *Loader) load(ctx context.Context, clip string) (c Clip, warnings []string, err error) {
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
		warnings = append(warnings, notes...)
		if err != nil {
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

// sharedClips returns the clips that several sides have, of which there must be one, and warns of the others.
func (l *Loader) sharedClips(warn func(string)) ([]string, error) {
	several, one := l.clipNames()
	if len(several) == 0 {
		var paths []string
		for _, side := range l.Sides {
			paths = append(paths, side.path)
		}
		last := len(paths) - 1
		return nil, fmt.Errorf("%s and %s have no clip in common; files are paired by their names", strings.Join(paths[:last], ", "), paths[last])
	}
	if len(one) > 0 {
		const shown = 5
		warn(fmt.Sprintf("clips that only one side has were passed over: %d, such as %s", len(one), strings.Join(one[:min(len(one), shown)], ", ")))
	}
	return several, nil
}

// LoadAll returns the clips that several sides have, and that could be read. It tells warn of doubts, and fail of each clip that could not.
func (l *Loader) LoadAll(ctx context.Context, jobs int, warn func(string), fail func(error)) ([]Clip, error) {
	names, err := l.sharedClips(warn)
	if err != nil {
		return nil, err
	}
	type loaded struct {
		clip     Clip
		warnings []string
		err      error
	}
	var read []Clip
	err = batch.Each(ctx, names, jobs, func(ctx context.Context, clip string) (one loaded) {
		one.clip, one.warnings, one.err = l.load(ctx, clip)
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
