package evaluation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/study/annotation"
	"github.com/abigail/abigail/internal/study/score"
	"github.com/abigail/abigail/timeline"
)

// Need is the least that a figure may be. With no name, it holds for each headline figure that there is.
type Need struct {
	name  string
	least float64
}

// ParseNeeds reads texts such as "0.9" and "lift=0.95".
func ParseNeeds(texts []string, lexicon *events.Lexicon) ([]Need, error) {
	names := slices.Concat(score.SummaryNames(), annotation.Relations(), []string{timeline.Supports})
	for _, verb := range lexicon.Verbs() {
		names = append(names, verb.Name)
	}
	var needs []Need
	for _, text := range texts {
		name, number, named := strings.Cut(text, "=")
		if !named {
			name, number = "", text
		} else if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%q is not %s, a verb or a relation%s", name, strings.Join(score.SummaryNames(), ", "), suggest.Hint(name, names))
		}
		least, err := strconv.ParseFloat(number, 64)
		if err != nil || !(least >= 0) {
			return nil, fmt.Errorf("%q is not a score from 0 to 1", number)
		}
		needs = append(needs, Need{name, least})
	}
	return needs, nil
}

// figures returns the names of the figures for which the need holds.
func (n Need) figures(report *score.Report) []string {
	if n.name != "" {
		return []string{n.name}
	}
	names := slices.DeleteFunc(score.SummaryNames(), func(name string) bool { return !report.Figure(name).Defined() })
	if len(names) == 0 {
		return score.SummaryNames()[:1] // nothing to score is no pass
	}
	return names
}

// shortfalls returns an error for each figure that is too low.
func (n Need) shortfalls(report *score.Report) (short []error) {
	for _, name := range n.figures(report) {
		switch figure := report.Figure(name); {
		case n.least == 0 || float64(figure) >= n.least:
		case figure.Defined():
			short = append(short, fmt.Errorf("%s is %s, and --fail-under asks for %g", name, figure, n.least))
		default:
			short = append(short, fmt.Errorf("%s has nothing to score, and --fail-under asks for %g", name, n.least))
		}
	}
	return short
}
