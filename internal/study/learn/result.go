package learn

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/study/naming"
	"github.com/abigail/abigail/internal/study/score"
)

// Unit is what a result counts.
type Unit string

// Labels mark events, and speakers name clips.
const (
	Events Unit = "events"
	Clips  Unit = "clips"
)

// Result is a learned definition, and how it fares on the clips that it was learned from.
type Result struct {
	Verb    string `json:"verb"`
	Against string `json:"against,omitempty"`
	// Differences lists the conditions that hold of the verb and not of the word that it is set against.
	Differences []string `json:"differences,omitempty"`
	Roles       []string `json:"roles"`
	// Definition is lexicon source, with a comment that gives the counts.
	Definition string `json:"definition"`
	Senses     int    `json:"senses"`
	Clips      int    `json:"clips"`
	Unit       Unit   `json:"unit"`
	corpus.Counts
	Disagreements []Disagreement `json:"disagreements"`
	// CrossValidation is nil if none was asked for, or if a single clip has the verb.
	CrossValidation *CrossValidation `json:"cross_validation"`
}

// Disagreement is a labelled event or a named clip that the definition misses, or one that it finds and people did not.
type Disagreement struct {
	Clip string `json:"clip"`
	corpus.Disagreement
	// Usage is set for a named clip.
	Usage *naming.Usage `json:"usage,omitempty"`
}

func (d Disagreement) String() string {
	switch {
	case d.Usage == nil:
		return fmt.Sprintf("%s: frame %d: %s", d.Clip, d.Frame, d.Disagreement)
	case d.Fault == corpus.Missed:
		return fmt.Sprintf("%s: missed, though %d of %d speakers said %s", d.Clip, d.Usage.Used, d.Usage.Asked, d.Verb)
	}
	return fmt.Sprintf("%s: frame %d: %s, which %d of %d speakers said", d.Clip, d.Frame, d.Disagreement, d.Usage.Used, d.Usage.Asked)
}

// Warnings words the first few disagreements, to be printed beside the definition, and counts the rest.
func (r *Result) Warnings() (warnings []string) {
	const mostShown = 10
	for _, d := range r.Disagreements[:min(len(r.Disagreements), mostShown)] {
		warnings = append(warnings, d.String())
	}
	if more := len(r.Disagreements) - mostShown; more > 0 {
		warnings = append(warnings, fmt.Sprintf("and %d more disagreements, which --format json lists", more))
	}
	return warnings
}

// CrossValidation sums the counts on each fold of the clips, of a definition that was learned afresh from the other folds.
type CrossValidation struct {
	Folds int `json:"folds"`
	corpus.Counts
	Score score.Figure `json:"f1"`
}

// crossValidate deals the items' clips into folds, those with the verb first, so that every fold has its share of them.
// about gives an item's clip, and whether the item has the verb.
func crossValidate[T any](items []T, folds int, about func(T) (*Clip, bool), learnAndTest func(train, test []T) corpus.Counts) *CrossValidation {
	place, withVerb := map[*Clip]int{}, 0
	for _, wanted := range []bool{true, false} {
		withVerb = len(place)
		for _, item := range items {
			clip, has := about(item)
			if _, dealt := place[clip]; has == wanted && !dealt {
				place[clip] = len(place)
			}
		}
	}
	if folds < 2 || withVerb < 2 {
		return nil
	}
	v := &CrossValidation{Folds: min(folds, len(place))}
	for fold := range v.Folds {
		part := func(inFold bool) []T {
			return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
				clip, _ := about(item)
				return (place[clip]%v.Folds == fold) != inFold
			})
		}
		v.Counts = v.Add(learnAndTest(part(false), part(true)))
	}
	v.Score = score.Figure(v.F1())
	return v
}

// describe writes the definition into a result that has its counts. cases says what a hit is.
func (r *Result) describe(d definition, origin, cases string) {
	r.Roles = d.roles()
	r.Senses = len(d.senses)
	r.Disagreements = append([]Disagreement{}, r.Disagreements...)
	r.Definition = fmt.Sprintf("# %s Clips: %d. %s found: %d of %d. Other matches: %d.\n", origin, r.Clips, cases, r.Hit, r.Hit+r.Missed, r.False)
	if v := r.CrossValidation; v != nil {
		r.Definition += fmt.Sprintf("# Cross-validated in %d folds: F1 %.2f, with %d found, %d missed and %d false.\n", v.Folds, v.F1(), v.Hit, v.Missed, v.False)
	}
	if r.Against != "" {
		r.Differences = d.senses[0].differences()
		r.Definition += "# The difference: " + strings.Join(r.Differences, "; ") + ".\n"
	}
	r.Definition += d.source(r.Verb)
}
