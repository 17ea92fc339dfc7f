// Package score scores a corpus: it sets each clip's analysis against its labels, ours or a coder's, and sums up.
package score

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/annotation/coded"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Judge scores single clips. After [Judge.Survey] it is safe for concurrent use.
type Judge struct {
	Sources *Sources
	Scheme  annotation.Scheme
	// Verbs, unless nil, are the only ones to score.
	Verbs []string
	// Snap moves coders' times to the boundaries of frames.
	Snap bool
	// IgnoreRoles matches events on verb and time alone.
	IgnoreRoles bool

	// used lists the verbs that occur anywhere in the labels.
	used []string
}

// Scored is one clip, with all that went into its score. If its labels cannot be read, only File, LabelsPath and Err are set.
type Scored struct {
	clips.File
	LabelsPath string
	Labels     *timeline.Labels
	// VerbsAssumed marks labels that had no list of verbs, and were given one.
	VerbsAssumed bool
	// Result is nil if the clip could not be analysed.
	Result     *perceiver.Result
	Comparison *corpus.Comparison
	Warnings   []string
	Err        error
}

// given is a clip's labels as they were read: either ours, or a coder's.
type given struct {
	path   string
	labels *timeline.Labels
	coding *annotation.Coding
	notes  []string
}

func (j *Judge) read(file clips.File) (g given, err error) {
	if g.path, err = j.Sources.Path(file); err != nil {
		return g, err
	}
	if isLabelsFile(g.path) {
		g.labels, err = timeline.ReadLabels(g.path)
		return g, err
	}
	document := j.Sources.parts[annotation.Clean(file.Name)]
	if document == nil {
		if document, err = coded.Read(g.path, j.Scheme.Mapping.Columns); err != nil {
			return g, err
		}
	}
	return j.interpret(g, document)
}

// parse is read for a file that is already in memory.
func (j *Judge) parse(path string, data []byte) (g given, err error) {
	g.path = path
	if isLabelsFile(path) {
		g.labels, err = timeline.ParseLabels(path, data)
		return g, err
	}
	document, err := coded.Parse(path, data, j.Scheme.Mapping.Columns)
	if err != nil {
		return g, err
	}
	return j.interpret(g, document)
}

func (j *Judge) interpret(g given, document *annotation.Document) (_ given, err error) {
	if parts := coded.ByClip(document, ""); len(parts) > 1 {
		return g, fmt.Errorf("%s: this export covers several clips; give it with --labels", g.path)
	}
	if g.coding, g.notes, err = j.Scheme.Interpret(document); err != nil {
		return g, fmt.Errorf("%s: %w", g.path, err)
	}
	return g, nil
}

// Survey learns which verbs the labels use. A verb that is labelled in one clip was presumably
// looked for in the others, so finding it there is a mistake. Faults in the labels are left for [Judge.Score].
func (j *Judge) Survey(ctx context.Context, files []clips.File, jobs int) error {
	verbsOf := func(_ context.Context, file clips.File) (verbs []string) {
		g, err := j.read(file)
		if err != nil {
			return nil
		}
		if g.coding == nil {
			g.coding = annotation.FromLabels(g.labels.For(0, 0))
		}
		for _, e := range g.coding.Events {
			verbs = append(verbs, e.Verb)
		}
		return verbs
	}
	return batch.Each(ctx, files, jobs, verbsOf, func(_ clips.File, verbs []string) error {
		j.used = slices.Compact(slices.Sorted(slices.Values(append(j.used, verbs...))))
		return nil
	})
}

// Used lists the verbs that [Judge.Survey] met, in order.
func (j *Judge) Used() []string { return j.used }

// Assume takes the place of [Judge.Survey], for a caller that knows which verbs the labels use.
func (j *Judge) Assume(used []string) { j.used = used }

// Score compares a clip's result, which is nil if there is none, with its labels. It asks for the movie only if the labels have boxes.
func (j *Judge) Score(file clips.File, result *perceiver.Result, film func() (*movie.Movie, error)) Scored {
	g, err := j.read(file)
	if err != nil {
		return Scored{File: file, LabelsPath: g.path, Err: err}
	}
	return j.score(file, g, result, film)
}

// ScoreData is [Judge.Score] against the content of a file of labels, ours or a coder's.
func (j *Judge) ScoreData(path string, data []byte, result *perceiver.Result, film func() (*movie.Movie, error)) Scored {
	g, err := j.parse(path, data)
	if err != nil {
		return Scored{LabelsPath: path, Err: err}
	}
	return j.score(clips.File{}, g, result, film)
}

func (j *Judge) score(file clips.File, g given, result *perceiver.Result, film func() (*movie.Movie, error)) Scored {
	s := Scored{File: file, LabelsPath: g.path}
	var analysis *timeline.Analysis
	s.Result = result
	if result != nil {
		analysis = result.Analysis
	}
	if g.labels != nil {
		found := cmp.Or(analysis, &timeline.Analysis{})
		g.labels = g.labels.For(found.FPS, found.Frames)
		g.notes = slices.Concat(g.labels.Warnings, strayRoles(g.labels, found))
		if analysis != nil && hasBoxes(g.labels) {
			m, err := film()
			if err != nil {
				return Scored{File: file, LabelsPath: g.path, Err: err}
			}
			g.labels = corpus.Locate(g.labels, m, analysis.Objects)
		}
	}
	s.Labels = g.labels
	if g.coding != nil {
		s.Labels = j.fromCoding(&g, analysis)
	} else if s.Labels.Verbs == nil {
		s.Labels.Verbs, s.VerbsAssumed = slices.Concat(rubric.StandardVerbs(), j.used), true
	}
	if j.Verbs != nil {
		s.Labels.Verbs = slices.DeleteFunc(s.Labels.Verbs, func(verb string) bool { return !slices.Contains(j.Verbs, verb) })
	}
	if j.IgnoreRoles {
		for i := range s.Labels.Events {
			s.Labels.Events[i].Roles = nil
		}
	}
	if analysis != nil && analysis.Frames > 0 && analysis.Frames != s.Labels.Frames {
		g.notes = append(g.notes, fmt.Sprintf("the labels are for %d frames, but the movie has %d", s.Labels.Frames, analysis.Frames))
	}
	if unlisted := unlistedObjects(s.Labels); len(unlisted) > 0 {
		g.notes = append(g.notes, fmt.Sprintf(`nothing can match %q, since "objects" has no such name`, unlisted))
	}
	for _, note := range g.notes {
		s.Warnings = append(s.Warnings, g.path+": "+note)
	}
	s.Comparison = corpus.Compare(s.Labels, analysis)
	return s
}

func hasBoxes(labels *timeline.Labels) bool {
	return slices.ContainsFunc(labels.Objects, func(o timeline.LabelledObject) bool { return len(o.Boxes) > 0 && len(o.Segments) == 0 })
}

// Expect returns the rate that a clip's labels state, or 0, and whether scoring will ask for its movie.
func (j *Judge) Expect(file clips.File) (fps float64, needsMovie bool) {
	if path, _ := j.Sources.Path(file); !isLabelsFile(path) {
		return 0, false
	}
	g, err := j.read(file)
	if err != nil { // which is left for scoring
		return 0, false
	}
	return g.labels.FPS, hasBoxes(g.labels)
}

func (j *Judge) fromCoding(g *given, analysis *timeline.Analysis) *timeline.Labels {
	if analysis == nil || analysis.FPS <= 0 { // everything is missed, at whatever rate
		analysis = &timeline.Analysis{FPS: movie.DefaultFPS, Frames: timebase.RateOf(movie.DefaultFPS).Frame(g.coding.Duration) + 1}
	}
	if j.IgnoreRoles {
		g.coding = g.coding.WithoutRoles()
	}
	labels, notes := g.coding.Labels(analysis, j.Snap)
	g.notes = append(g.notes, notes...)
	labels.Verbs = g.coding.LookedFor(j.Scheme.Mapping, j.used)
	return labels
}
