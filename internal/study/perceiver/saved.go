package perceiver

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/abigail/abigail/internal/base/bounded"
	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/sensitivity"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// holdsZippedAnalysis reports whether the start of a file is that of a gzipped analysis.
func holdsZippedAnalysis(head []byte) bool {
	unzipped, err := gzip.NewReader(bytes.NewReader(head))
	if err != nil {
		return false
	}
	start, _ := io.ReadAll(io.LimitReader(unzipped, clips.HeadBytes)) // the head is cut short by design
	return clips.KindOfData(start) == clips.Analysis
}

// readSaved reads an analysis from the content of an input, and refuses to answer what it does not record.
func (p *Perceiver) readSaved(in *batch.Input, content io.Reader) (*Result, error) {
	data, err := bounded.ReadAll(in.Path, content, jsonfile.MaxBytes)
	switch {
	case err != nil:
		return nil, err
	case p.Overrides != movie.Overrides{} || p.Options.Friction != nil:
		return nil, fmt.Errorf("%s: a saved analysis cannot be perceived again with other settings; give its movie", in.Path)
	}
	result := &Result{}
	if result.Analysis, err = timeline.ParseAnalysis(in.Path, data); err != nil {
		return nil, err
	}
	if p.Sensitivity {
		if result.Sensitivity, err = savedSensitivity(in.Path, data); err != nil {
			return nil, err
		}
	}
	if p.Options.Verbs != nil {
		if unsought := result.keepOnly(p.Options.Verbs); len(unsought) > 0 {
			in.Warnings = append(in.Warnings, fmt.Sprintf("%s: this analysis did not look for %q; give its movie to get those events", in.Path, unsought))
		}
	}
	return result, nil
}

func savedSensitivity(path string, data []byte) ([]sensitivity.Variation, error) {
	var saved struct {
		Sensitivity []sensitivity.Variation `json:"sensitivity"`
	}
	if err := jsonfile.DecodeOpen(path, data, &saved); err != nil {
		return nil, err
	}
	if saved.Sensitivity == nil {
		return nil, fmt.Errorf("%s: this analysis was saved without --sensitivity; give its movie", path)
	}
	return saved.Sensitivity, nil
}

// keepOnly drops the other verbs and their events, and returns those of the verbs that were not looked for.
func (r *Result) keepOnly(verbs []string) (unsought []string) {
	isOther := func(verb string) bool { return !slices.Contains(verbs, verb) }
	if len(r.Verbs) > 0 {
		unsought = slices.DeleteFunc(slices.Clone(verbs), func(verb string) bool { return slices.Contains(r.Verbs, verb) })
	}
	r.Verbs = slices.DeleteFunc(r.Verbs, isOther)
	r.Events = slices.DeleteFunc(r.Events, func(e timeline.Event) bool { return isOther(e.Verb) })
	for i := range r.Sensitivity {
		v := &r.Sensitivity[i]
		v.Changes = slices.DeleteFunc(v.Changes, func(c sensitivity.Change) bool { return c.Verb != "" && isOther(c.Verb) })
	}
	return unsought
}
