package timeline

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/base/timebase"
)

// Write writes the analysis as JSON, one object, relation or event a line.
func (a *Analysis) Write(w io.Writer) error {
	out := *a
	out.Format = AnalysisFormat
	out.Verbs, out.Objects, out.Events = jsonrows.List(a.Verbs), jsonrows.List(a.Objects), jsonrows.List(a.Events)
	out.Relations, out.Unknown = jsonrows.List(a.Relations), jsonrows.List(a.Unknown)
	return jsonrows.Write(w, &out)
}

// Write writes the labels as JSON, one object, relation or event a line.
func (l *Labels) Write(w io.Writer) error {
	out := *l
	out.Format = LabelsFormat
	out.Tags, out.Objects, out.Events = jsonrows.List(l.Tags), jsonrows.List(l.Objects), jsonrows.List(l.Events)
	return jsonrows.Write(w, &out)
}

// ReadAnalysis reads and checks a saved analysis.
func ReadAnalysis(path string) (*Analysis, error) { return readFile(path, ParseAnalysis) }

// ReadLabels reads and checks a labels file.
func ReadLabels(path string) (*Labels, error) { return readFile(path, ParseLabels) }

func readFile[T any](path string, parse func(name string, data []byte) (*T, error)) (*T, error) {
	data, err := os.ReadFile(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", path, failure.Err)
	}
	return parse(path, data)
}

// ParseAnalysis is [ReadAnalysis] for a file that is already in memory. Errors begin with name.
func ParseAnalysis(name string, data []byte) (*Analysis, error) {
	var a Analysis
	if err := jsonfile.DecodeOpen(name, data, &a); err != nil {
		return nil, err
	}
	if err := a.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &a, nil
}

// ParseLabels is [ReadLabels] for a file that is already in memory. Errors begin with name.
// An event with a start and an end but no key gets a [Period].
func ParseLabels(name string, data []byte) (*Labels, error) {
	var l Labels
	if err := jsonfile.DecodeOpen(name, data, &l); err != nil {
		return nil, err
	}
	err := l.check()
	if err == nil && slices.ContainsFunc(l.Events, func(e LabelledEvent) bool { return e.Key == 0 }) {
		err = l.fillKeys(name, data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &l, nil
}

// fillKeys reads the file again to tell a key of 0 from none, and dates the events that have none.
func (l *Labels) fillKeys(name string, data []byte) error {
	var given struct {
		Events []struct {
			Key *int `json:"key"`
			End *int `json:"end"`
		} `json:"events"`
	}
	if err := jsonfile.DecodeOpen(name, data, &given); err != nil {
		return err
	}
	rate := timebase.RateOf(l.FPS)
	for i := range min(len(l.Events), len(given.Events)) {
		switch e := &l.Events[i]; {
		case given.Events[i].Key != nil:
		case e.Period != nil:
			e.Key = rate.Frame((e.Period.Start + e.Period.End) / 2)
		case given.Events[i].End != nil && e.Span != nil:
			e.Key, e.Period = (e.Start+e.End)/2, &Period{rate.Millis(e.Start), rate.Millis(e.End + 1)}
		default:
			return fmt.Errorf(`events[%d]: give a "key" frame, or a "start" and an "end"`, i)
		}
	}
	return nil
}
