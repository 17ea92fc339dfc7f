package timeline

import (
	"fmt"
	"io"

	"github.com/abigail/abigail/internal/base/bounded"
	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/base/jsonrows"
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
	data, err := bounded.ReadFile(path, jsonfile.MaxBytes)
	if err != nil {
		return nil, err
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
