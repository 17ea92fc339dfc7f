// Package evaluation takes a corpus through its scoring: it picks the labelled clips, scores each one's result, and says whether the run passed.
package evaluation

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/movie"
)

// Run is one evaluation. Its steps are Choose, Start, either ScoreNext for each clip or ScoreSaved, Report, Conclude and Close.
type Run struct {
	// Judge gets its Sources from [Run.Choose].
	Judge score.Judge
	Jobs  int
	Shard batch.Shard
	// Warn is told what makes the scores doubtful, and Fail what makes the run a failure without ending it.
	Warn func(message string)
	Fail func(error)
	// Scored is given each clip in turn, with its labels and analysis still in hand.
	Scored func(score.Scored)

	// files are the labelled clips, and waiting those of the shard that are yet to be scored.
	files, waiting []clips.File
	tally          *score.Tally
	// overrides are those of the batch, and traced holds by name the movies that wait to be scored against boxes.
	overrides movie.Overrides
	traced    sync.Map
	// unlisted is set if some path could not be searched for movies.
	unlisted bool
}

// Choose keeps the clips that have labels: at the path labels, or beside them if that is empty. It names
// place in the error if none has any. If every clip is a failure, it keeps none and returns no error.
func (r *Run) Choose(all []clips.File, labels, place string) (err error) {
	r.Judge.Sources = new(score.Sources)
	if labels != "" {
		if r.Judge.Sources, err = score.SourcesAt(labels, all, r.Judge.Scheme.Mapping.Columns); err != nil {
			return err
		}
	}
	files, failures := r.Judge.Sources.Labelled(all)
	for _, failure := range failures {
		r.Fail(failure)
	}
	r.files, r.waiting, r.unlisted = files, r.Shard.Pick(files), len(failures) > 0
	switch unlabelled := len(all) - len(files) - len(failures); {
	case unlabelled == 0:
	case len(files) == 0:
		return fmt.Errorf("%s: no movie has labels: a NAME.labels.json, NAME.eaf, NAME.TextGrid or NAME.txt for its NAME.json or its video", place)
	default:
		r.Warn(fmt.Sprintf("%d of %d movies have no labels, and were passed over", unlabelled, unlabelled+len(files)))
	}
	return nil
}

// Files returns the labelled clips of all shards.
func (r *Run) Files() []clips.File { return r.files }

// Paths lists the movies and their labels.
func (r *Run) Paths() (paths []string) {
	for _, file := range r.files {
		labels, _ := r.Judge.Sources.Path(file) // Choose has checked it
		paths = append(paths, file.Path, labels)
	}
	return paths
}

// Start surveys the labels and opens the tally. A run that has started must be closed.
func (r *Run) Start(ctx context.Context) (err error) {
	if err := r.Judge.Survey(ctx, r.files, r.Jobs); err != nil {
		return err
	}
	r.tally, err = score.NewTally()
	return err
}

// Close ends the run, and with it the life of its report.
func (r *Run) Close() { r.tally.Close() }

// ScoreNext scores the next outcome of the [Run.Batch].
func (r *Run) ScoreNext(ctx context.Context, o batch.Outcome) (err error) {
	var result *perceiver.Result
	if o.Err == nil {
		if result, err = score.ParseResult(o.Name, o.Result); err != nil {
			return err
		}
	}
	scored := r.score(ctx, r.waiting[0], result)
	r.waiting = r.waiting[1:]
	return r.add(scored, o.InputSHA256, o.Err)
}

// ScoreSaved scores the results of earlier batches, and calls step after each.
func (r *Run) ScoreSaved(ctx context.Context, saved *score.Saved, step func()) error {
	if settings := saved.Settings(); len(settings) > 1 {
		r.Warn("the results' manifests record different settings: " + strings.Join(settings, "; "))
	}
	type loaded struct {
		scored score.Scored
		sum    string
		doubt  score.Doubt
		err    error
	}
	untraced := map[score.Doubt][]string{}
	err := batch.Each(ctx, r.waiting, r.Jobs, func(ctx context.Context, file clips.File) loaded {
		sum := batch.SumOf(file.Path)
		result, doubt, err := saved.Load(file, sum)
		return loaded{r.score(ctx, file, result), sum, doubt, err}
	}, func(file clips.File, l loaded) error {
		defer step()
		if l.err != nil {
			r.Fail(l.err)
		} else if l.doubt != "" {
			untraced[l.doubt] = append(untraced[l.doubt], file.Name)
		}
		return r.add(l.scored, l.sum, l.err)
	})
	for _, doubt := range slices.Sorted(maps.Keys(untraced)) {
		r.Warn(fmt.Sprintf("these results are scored, but may be out of date, since %s: %s", doubt, batch.Some(untraced[doubt])))
	}
	return err
}

func (r *Run) add(scored score.Scored, inputSum string, failure error) error {
	for _, warning := range scored.Warnings {
		r.Warn(warning)
	}
	if scored.Err != nil {
		r.Fail(scored.Err)
	}
	r.Scored(scored)
	return r.tally.Add(scored, inputSum, failure)
}

// Report works out the scores.
func (r *Run) Report(provenance batch.Provenance, bootstrap score.Bootstrap) (*score.Report, error) {
	return r.tally.Report(provenance, bootstrap)
}

// Conclude says what makes the scores doubtful and which needs are not met, and reports whether the run passed.
func (r *Run) Conclude(report *score.Report, needs []Need) (passed bool) {
	if len(report.ResultLexicons) > 1 {
		r.Warn("the results were made with different lexicons: " + strings.Join(report.ResultLexicons, ", "))
	}
	if len(report.Unsought) > 0 {
		r.Warn("these verbs are labelled but were not looked for, and so count as missed: " + strings.Join(report.Unsought, ", ") +
			"; check their spelling, and the --lexicon and --verbs with which the movies were perceived")
	}
	passed = report.Failures == 0 && !r.unlisted
	for _, need := range needs {
		for _, shortfall := range need.shortfalls(report) {
			r.Fail(shortfall)
			passed = false
		}
	}
	return passed
}
