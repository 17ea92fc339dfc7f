// Package query makes a verb of a bare formula, so that it can be looked for without a lexicon file.
package query

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// source names the formula in errors.
const source = "formula"

// Query is a formula, as the only verb to look for in a lexicon.
type Query struct {
	Lexicon *events.Lexicon
	Verb    string
	// Roles are the formula's free variables, in the order in which they are first written.
	Roles []string
}

// Match is one stretch of a clip in which the formula holds.
type Match struct {
	Clip string `json:"clip"`
	timeline.Span
	Key   int            `json:"key"`
	Roles timeline.Roles `json:"roles"`
	// KeySeconds is the time of the key frame.
	KeySeconds float64 `json:"key_s"`
	// Corrected says that a corrections file was applied to the clip.
	Corrected bool `json:"corrected,omitempty"`
}

// Parse reads a formula, which may call the definitions of the files. A verb's name alone stands for that verb with its own roles.
func Parse(formula string, files ...events.File) (*Query, error) {
	known, err := pipeline.Lexicon(files...)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(formula) == "" {
		return nil, errors.New("the formula is empty; give one such as 'drop(a, x)'")
	}
	for _, verb := range known.Verbs() {
		if verb.Name == syntax.Normal(strings.TrimSpace(formula)) {
			return &Query{known, verb.Name, verb.Roles}, nil
		}
	}
	q := &Query{Verb: "match"}
	for _, taken := known.Text(q.Verb); taken == nil; _, taken = known.Text(q.Verb) {
		q.Verb += "'"
	}
	define := func(roles []string) events.File {
		return events.File{Name: source, Text: fmt.Sprintf("verb %s(%s) =\n%s", q.Verb, syntax.QuoteNames(roles, ", "), formula)}
	}
	definitions, err := syntax.Parse(source, define([]string{"x"}).Text)
	if err != nil {
		return nil, inFormula(err)
	}
	if len(definitions) > 1 {
		return nil, inFormula(definitions[1].Pos.Errorf("a formula cannot hold a definition; put that in a file, and give it with --lexicon"))
	}
	if q.Roles = freeVariables(definitions[0].Body, []string{movie.GroundName}, nil); q.Roles == nil {
		return nil, errors.New("the formula has no free variable, and so is about no object; write one as in 'drop(a, x)'")
	}
	if len(blank.FindAllString(formula, 2)) > 1 {
		return nil, errors.New("_ is a variable like any other, so both would be one object; give each a name, or write 'exists y: …'")
	}
	q.Lexicon, err = pipeline.Lexicon(append(slices.Clone(files), define(q.Roles))...)
	return q, inFormula(err)
}

// freeVariables appends to free those variables of a formula that are neither there already nor bound.
func freeVariables(e *syntax.Expr, bound, free []string) []string {
	for _, arg := range e.Args {
		switch name := syntax.Normal(arg.Text); {
		case e.Op == syntax.Exists:
			bound = append(slices.Clip(bound), name)
		case !arg.Quoted && !slices.Contains(bound, name) && !slices.Contains(free, name):
			free = append(free, name)
		}
	}
	for _, operand := range e.Operands {
		free = freeVariables(operand, bound, free)
	}
	return free
}

var (
	position = regexp.MustCompile(`^` + source + `:(\d+):(\d+):`)
	blank    = regexp.MustCompile(`[(,]\s*_\b`)
)

// inFormula takes the line that heads the definition out of an error's position. It keeps nil.
func inFormula(err error) error {
	if err == nil {
		return nil
	}
	found := position.FindStringSubmatch(err.Error())
	if found == nil {
		return err
	}
	where := source + ":"
	if line, _ := strconv.Atoi(found[1]); line > 1 {
		where += fmt.Sprintf("%d:%s:", line-1, found[2])
	}
	return errors.New(where + strings.Replace(strings.TrimPrefix(err.Error(), found[0]), "end of the file", "end of the formula", 1))
}

// Matches returns the events of an analysis that was made with the query.
func Matches(clip string, a *timeline.Analysis) (matches []Match) {
	for _, e := range a.Events {
		matches = append(matches, Match{clip, e.Span, e.Key, e.Roles, math.Round(1000*float64(e.Key)/a.FPS) / 1000, a.Corrections != nil})
	}
	return matches
}
