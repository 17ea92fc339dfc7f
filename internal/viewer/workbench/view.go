package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/report/explain"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/internal/viewer/workbench/labelling"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// clipView is ClipView in web/clip.js.
type clipView struct {
	Path    string `json:"path"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Edition string `json:"edition"`
	// Corrections and Labels name the files that are read, or are empty. LabelsTo is where labels are saved.
	Corrections string   `json:"corrections"`
	Labels      string   `json:"labels"`
	LabelsTo    string   `json:"labelsTo"`
	Undo        string   `json:"undo"`
	Redo        string   `json:"redo"`
	Warnings    []string `json:"warnings"`
	// Settings are those that the corrections give.
	Settings settings `json:"settings"`
	// Failure says why there is nothing more.
	Failure string `json:"failure,omitempty"`

	Summary  string             `json:"summary,omitempty"`
	Player   json.RawMessage    `json:"player,omitempty"`
	Assumed  *timeline.Settings `json:"assumed,omitempty"`
	Things   []thing            `json:"things,omitzero"`
	Declared []declaration      `json:"declared,omitzero"`
	Review   []labelling.Item   `json:"review,omitzero"`
	Counts   corpus.Counts      `json:"counts"`
	Verbs    []events.Verb      `json:"verbs,omitzero"`
}

// thing is an object, in the order of the player's actors.
type thing struct {
	timeline.Object
	Fixed bool    `json:"fixed"`
	Mass  float64 `json:"mass,omitempty"`
	// Labelled is what the labels call it, if that is something else.
	Labelled string `json:"labelled,omitempty"`
}

type clipQuestion struct {
	Clip string `json:"clip"`
}

func (s *Server) view(ctx context.Context, q clipQuestion) (*clipView, error) {
	now, err := s.library.stateOf(ctx, q.Clip)
	if err != nil {
		return nil, err
	}
	v := &clipView{
		Path: now.path, Name: now.name, Version: now.version(), Edition: now.edition(), Labels: now.labelsFrom, LabelsTo: now.labelsName(),
		Warnings: append([]string{}, slices.Concat(now.warnings, now.scored.Warnings)...),
	}
	v.Undo, v.Redo = now.history(s.folder).Next()
	if file, err := now.parseCorrections(); err == nil {
		v.Settings = settingsOf(file)
	}
	if now.corrections != nil {
		v.Corrections = now.correctionsName()
	}
	if now.scored.Err != nil {
		v.Warnings = append(v.Warnings, "The labels cannot be read: "+now.scored.Err.Error())
	}
	if now.failure != nil {
		v.Failure = s.folder.Relative(now.failure.Error())
		return v, nil
	}
	shown := now.shown()
	recording, err := s.recorder.record(ctx, now.seen, shown)
	if err == nil {
		v.Player, err = recording.Data(shown)
	}
	v.describe(now, shown)
	return v, err
}

func (s *state) shown() viewer.Clip {
	return viewer.Show(s.movie, s.observed, s.analysis, pipeline.Options{Lexicon: s.vocabulary.lexicon}, s.scored.Labels)
}

func (v *clipView) describe(now *state, shown viewer.Clip) {
	a, comparison := shown.Analysis, cmp.Or(now.scored.Comparison, &corpus.Comparison{})
	v.Summary, v.Assumed, v.Verbs = viewer.Summary(a), &a.Settings, now.vocabulary.lexicon.Verbs()
	v.Review, v.Things, v.Declared = labelling.Review(shown.Labels, a), []thing{}, []declaration{}
	for _, counts := range comparison.Verbs {
		v.Counts = v.Counts.Add(counts)
	}
	for _, o := range a.Objects {
		t := thing{Object: o, Fixed: slices.Contains(a.Fixed, o.Name), Mass: now.movie.Mass[o.Name]}
		if labelled := comparison.Names[o.Name]; labelled != o.Name {
			t.Labelled = labelled
		}
		v.Things = append(v.Things, t)
	}
	for _, d := range now.movie.Declared {
		v.Declared = append(v.Declared, declaration{d.Assumption, d.Objects, d.Holds, d.Kind, timeline.Span{Start: d.Start, End: d.End}})
	}
}

// recorder keeps the recording of the clip that was shown last, so that a label costs no solving and a correction no decoding.
type recorder struct {
	mutex     sync.Mutex
	of        *seen
	recording *viewer.Recording
}

func (r *recorder) record(ctx context.Context, of *seen, shown viewer.Clip) (recording *viewer.Recording, err error) {
	r.mutex.Lock()
	last, earlier := r.of, r.recording
	r.mutex.Unlock()
	if last == of {
		return earlier, nil
	}
	if last == nil || last.film != of.film {
		earlier = nil
	}
	if err := withFootage(ctx, of, shown, func() (err error) {
		recording, err = viewer.Record(ctx, shown.Drawing, earlier)
		return err
	}); err != nil {
		return nil, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.of, r.recording = of, recording
	return recording, nil
}

// withFootage calls a function while the pictures that a clip was traced from, if any, lie beneath its drawing.
func withFootage(ctx context.Context, of *seen, shown viewer.Clip, use func() error) (err error) {
	if of.film.footage != nil {
		if shown.Drawing.Source, err = of.film.footage(ctx); err != nil {
			return err
		}
		defer shown.Drawing.Source.Close()
	}
	return use()
}

type holdsQuestion struct {
	Clip  string `json:"clip"`
	Thing string `json:"thing"`
	Frame int    `json:"frame"`
}

// holds says what holds a thing up, as the command explain does.
func (s *Server) holds(ctx context.Context, q holdsQuestion) (string, error) {
	seen, err := s.library.observed(ctx, q.Clip)
	if err == nil {
		err = checkFrame(seen.movie, q.Frame)
	}
	if err != nil {
		return "", err
	}
	holding, err := explain.Object(new(ontology.Engine), seen.observed, q.Thing, q.Frame)
	if err != nil {
		return "", err
	}
	return holding.String(), nil
}

func checkFrame(m *movie.Movie, frame int) error {
	if frame < 0 || frame >= len(m.Frames) {
		return fmt.Errorf("there is no frame %d: the clip has frames 0 to %d", frame, len(m.Frames)-1)
	}
	return nil
}

// observed returns what is seen in a clip, for a question that needs neither its verbs nor its labels.
func (l *library) observed(ctx context.Context, path string) (*seen, error) {
	c, err := l.find(path)
	if err != nil {
		return nil, err
	}
	c.working.Lock()
	defer c.working.Unlock()
	s, _, err := l.observation(ctx, c)
	if err != nil {
		return nil, err
	}
	return s, s.err
}
