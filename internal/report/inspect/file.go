package inspect

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/movie"
)

// Result is what was found in one file. It has an error, a summary, or both if only the model is wrong.
type Result struct {
	File string `json:"file"`
	OK   bool   `json:"ok"`
	*Summary
	Warnings []string `json:"warnings"`
	Error    string   `json:"error,omitempty"`

	// PassedOver is the warning about a file that proved to be no clip.
	PassedOver string `json:"-"`
}

// File loads a movie and examines it. The caller decides whether the result is OK.
func File(ctx context.Context, file clips.File, load func(path string) (*movie.Movie, []movie.Warning, error)) Result {
	result := Result{File: file.Path, Warnings: []string{}}
	if file.Path == clips.Stdin {
		result.File = clips.StdinName
	}
	if file.Err != nil {
		result.Error = file.Err.Error()
		return result
	}
	m, warnings, err := load(file.Path)
	if err != nil {
		result.Error, result.PassedOver = err.Error(), file.PassedOver(err)
		return result
	}
	for _, warning := range warnings {
		result.Warnings = append(result.Warnings, warning.Message)
	}
	result.Summary = new(Summarise(m))
	doubts, err := Examine(ctx, m)
	if result.Warnings = append(result.Warnings, doubts...); err != nil {
		result.Error = result.File + ": " + err.Error()
	}
	return result
}

// WriteText prints the summary and the warnings, or nothing if there is an error.
func (r Result) WriteText(w io.Writer) {
	if r.Error != "" {
		return
	}
	verdict := "ok"
	if len(r.Warnings) > 0 {
		verdict = "readable"
	}
	fmt.Fprintln(w, strings.Join(append([]string{fmt.Sprintf("%s: %s: %s", r.File, verdict, r.Summary)}, r.Warnings...), "\n  warning: "))
}
