package workbench

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"sync"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/draw/underlay"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/internal/trace"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/internal/viewer/workbench/folder"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// clip is a movie or a video in the folder, with the last result of each costly step.
type clip struct {
	// path is its name in the folder.
	path string
	// listing is guarded by the library's mutex.
	listing

	// working is held while a step runs, and guards the rest.
	working  sync.Mutex
	seen     *seen
	analysis *timeline.Analysis
	// analysedBy is the vocabulary that the analysis was made with.
	analysedBy *vocabulary
}

func (c *clip) stem() string            { return filepath.ToSlash(clips.Beside(c.path)) }
func (c *clip) correctionsName() string { return c.stem() + clips.CorrectionsSuffix }
func (c *clip) labelsName() string      { return c.stem() + clips.LabelsSuffix }

// film is a movie as its file gives it, under some settings.
type film struct {
	stamp, settings string
	movie           *movie.Movie
	warnings        []movie.Warning
	sha256          string
	// footage opens the pictures that it was traced from. It is nil for a movie.
	footage func(context.Context) (*underlay.Pictures, error)
}

// seen is what was observed in a film under some corrections. It never changes.
type seen struct {
	version string
	// film may be set though there is an error.
	film     *film
	movie    *movie.Movie
	observed *observation.Observation
	warnings []string
	err      error
}

// size is the number of segments in all frames.
func (s *seen) size() int {
	if s == nil || s.film == nil {
		return 0
	}
	return len(s.film.movie.Frames) * len(s.film.movie.Frames[0])
}

// state is a clip as its files are at one time.
type state struct {
	*clip
	*seen
	name        string
	corrections []byte
	vocabulary  *vocabulary
	// analysis is nil if there is a failure.
	analysis *timeline.Analysis
	failure  error
	// labelsFrom is the file that the labels are read from, ours or a coder's, or empty.
	labelsFrom string
	labels     []byte
	judge      score.Judge
	scored     score.Scored
}

// version changes with all that an edit of the clip is made from.
func (s *state) version() string {
	return digest([]byte(s.seen.version), []byte(s.labelsFrom), s.labels)
}

// edition also changes with the verbs, and so with all that is shown.
func (s *state) edition() string { return s.version() + s.vocabulary.version }

func (s *state) history(f *folder.Folder) folder.History {
	return folder.History{Folder: f, Names: []string{s.correctionsName(), s.labelsName()}}
}

// observation returns what is seen in a clip under its corrections as they are now, and those. Its own fault is in the result.
// The caller holds the clip's lock.
func (l *library) observation(ctx context.Context, c *clip) (*seen, []byte, error) {
	corrected, err := l.folder.Read(c.correctionsName(), corrections.MaxBytes)
	if err != nil {
		return &seen{version: digest([]byte(err.Error())), err: err}, nil, nil
	}
	if c.seen == nil || c.seen.version != digest([]byte(l.filmStamp(c)), corrected) {
		fresh := l.observe(ctx, c, c.seen, corrected)
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		l.keep(c, fresh)
		return fresh, corrected, nil
	}
	return c.seen, corrected, nil
}

// observe perceives a clip under some corrections. It takes the film from an earlier observation if that still serves.
func (l *library) observe(ctx context.Context, c *clip, earlier *seen, corrected []byte) *seen {
	l.observations.Add(1)
	stamp := l.filmStamp(c)
	s := &seen{version: digest([]byte(stamp), corrected)}
	s.err = batch.Recovering(func() (err error) {
		file, remarks := new(corrections.File), []movie.Warning(nil)
		if corrected != nil {
			if file, remarks, err = corrections.Parse(c.correctionsName(), corrected); err != nil {
				return err
			}
		}
		settings := file.Settings(movie.Overrides{})
		sameFilm := earlier != nil && earlier.film != nil && earlier.film.stamp == stamp && earlier.film.settings == fingerprint(settings)
		if sameFilm {
			s.film = earlier.film
		} else if s.film, err = l.load(ctx, c.path, stamp, settings); err != nil {
			return err
		}
		for _, warning := range slices.Concat(s.film.warnings, remarks) {
			s.warnings = append(s.warnings, l.folder.Relative(warning.String()))
		}
		if s.movie = s.film.movie; corrected != nil {
			if s.movie, err = file.Apply(ctx, s.movie, movie.Overrides{}); err != nil {
				return err
			}
		}
		if s.observed, err = pipeline.Observe(ctx, s.movie, pipeline.Options{}); err == nil {
			s.warnings = append(s.warnings, s.observed.Warnings()...)
		}
		return err
	})
	return s
}

func fingerprint(o movie.Overrides) string { return fmt.Sprint(o.FPS, o.YAxis, o.Tolerance, o.Ground) }

// load reads a movie, or traces footage.
func (l *library) load(ctx context.Context, name, stamp string, settings movie.Overrides) (f *film, err error) {
	f = &film{stamp: stamp, settings: fingerprint(settings)}
	loader, tree := trace.Loader{Overrides: settings}, l.folder.Tree()
	if trace.IsFootageIn(tree, name) {
		if f.movie, f.warnings, err = loader.Trace(ctx, tree, name); err != nil {
			return nil, err
		}
		f.sha256 = batch.SumIn(tree, name)
		f.footage = func(ctx context.Context) (*underlay.Pictures, error) { return underlay.Open(ctx, tree, name) }
		return f, nil
	}
	file, err := l.folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	hash := sha256.New()
	if f.movie, f.warnings, err = loader.Read(ctx, io.TeeReader(file, hash), name); err != nil {
		return nil, err
	}
	if _, err := io.Copy(hash, file); err != nil {
		return nil, clips.Located(name, err)
	}
	f.sha256 = hex.EncodeToString(hash.Sum(nil))
	return f, nil
}

// state brings a clip up to date with its files. It fails only if the context ends.
func (l *library) state(ctx context.Context, c *clip) (s *state, err error) {
	c.working.Lock()
	defer c.working.Unlock()
	s = &state{clip: c, vocabulary: l.verbs.current()}
	if s.seen, s.corrections, err = l.observation(ctx, c); err != nil {
		return nil, err
	}
	if s.failure = s.seen.err; s.failure == nil {
		s.analysis = c.analysis
		if stale := s.analysis == nil || c.seen != s.seen || c.analysedBy != s.vocabulary; stale {
			s.failure = batch.Recovering(func() (err error) {
				s.analysis, err = pipeline.Match(s.observed, pipeline.Options{Lexicon: s.vocabulary.lexicon})
				return err
			})
			if s.failure != nil {
				s.analysis = nil
			}
			c.analysis, c.analysedBy = s.analysis, s.vocabulary
		}
	}
	s.judge.Scheme.Lexicon = annotation.LexiconVerbs(s.vocabulary.lexicon)
	s.name = l.prepare(c, &s.judge)
	l.readLabels(s)
	return s, nil
}

// readLabels scores a clip against the labels that eval would take for it, or against those of a scene.
func (l *library) readLabels(s *state) {
	path := score.LabelsBeside(s.path, l.folder.Has)
	if path == "" {
		return
	}
	s.labelsFrom = filepath.ToSlash(path)
	if s.labels, s.scored.Err = l.folder.Read(s.labelsFrom, jsonfile.MaxBytes); s.scored.Err != nil {
		return
	}
	if s.analysis != nil {
		if scene, warnings := viewer.ParseSceneLabels(s.labelsFrom, s.labels, s.analysis.Frames); scene != nil {
			labels := scene.Against(s.analysis)
			s.scored = score.Scored{Labels: labels, Comparison: corpus.Compare(labels, s.analysis), Warnings: warnings}
			return
		}
	}
	s.scored = s.against(s.labelsFrom, s.labels)
}

func (s *state) against(name string, labels []byte) (scored score.Scored) {
	var result *perceiver.Result
	if s.analysis != nil {
		result = &perceiver.Result{Analysis: s.analysis}
	}
	scored.Err = batch.Recovering(func() error {
		scored = s.judge.ScoreData(name, labels, result, func() (*movie.Movie, error) { return s.movie, nil })
		return scored.Err
	})
	return scored
}
