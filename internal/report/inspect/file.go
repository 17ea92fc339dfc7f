package inspect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/console"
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

	// passedOver is the warning about a file that proved to be no clip.
	passedOver string
}

// Results has a result for each movie.
type Results []Result

// Loader reads the movie at a path.
type Loader func(path string) (*movie.Movie, []movie.Warning, error)

// Files loads the movies and examines them, and prints their errors as they come. With strict, a warning too keeps a movie from being OK.
func Files(ctx context.Context, files []clips.File, strict bool, load Loader) (results Results, err error) {
	for _, file := range files {
		result := examineFile(ctx, file, load)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		switch {
		case result.passedOver != "":
			console.Warn(result.passedOver)
			continue
		case result.Error != "":
			console.Complain(errors.New(result.Error))
		default:
			result.OK = !strict || len(result.Warnings) == 0
		}
		results = append(results, result)
	}
	return results, nil
}

func examineFile(ctx context.Context, file clips.File, load Loader) Result {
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
		result.Error, result.passedOver = err.Error(), file.PassedOver(err)
		return result
	}
	for _, warning := range warnings {
		result.Warnings = append(result.Warnings, warning.Message)
	}
	result.Summary = new(Summarise(m))
	doubts, err := Examine(ctx, m)
	result.Warnings = append(result.Warnings, doubts...)
	if err != nil {
		result.Error = result.File + ": " + err.Error()
	}
	return result
}

// OK reports whether every movie is.
func (results Results) OK() bool {
	return !slices.ContainsFunc(results, func(r Result) bool { return !r.OK })
}

// Text gives the summary and the warnings of each movie that has no error.
func (results Results) Text() string {
	var text strings.Builder
	for _, r := range results {
		if r.Error != "" {
			continue
		}
		verdict := "ok"
		if len(r.Warnings) > 0 {
			verdict = "readable"
		}
		fmt.Fprintf(&text, "%s: %s: %s\n", r.File, verdict, r.Summary)
		for _, warning := range r.Warnings {
			fmt.Fprintf(&text, "  warning: %s\n", warning)
		}
	}
	return text.String()
}
