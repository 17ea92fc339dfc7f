// Package text prints results for people to read.
package text

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/termtext"
	"github.com/abigail/abigail/internal/report/table"
	"github.com/abigail/abigail/timeline"
)

// The columns of the event table that hold roles.
const (
	whoColumn = iota
	whatColumn
	fromColumn
	toColumn
	otherColumn
)

// Shown returns the events for people, which leave out the minor verbs unless all is set.
func Shown(found []timeline.Event, all bool, lexicon *events.Lexicon) []timeline.Event {
	verbs := lexicon.Verbs()
	return slices.DeleteFunc(slices.Clone(found), func(event timeline.Event) bool {
		return !all && slices.ContainsFunc(verbs, func(v events.Verb) bool { return v.Minor && v.Name == event.Verb })
	})
}

// Events prints a table of the events that are [Shown], and says what was corrected.
func Events(w io.Writer, analysis *timeline.Analysis, all bool, lexicon *events.Lexicon) error {
	rows := [][]string{{"time", "frame", "verb", "who", "what", "from", "to", ""}}
	for _, event := range Shown(analysis.Events, all, lexicon) {
		when := []string{fmt.Sprintf("%.2f s", float64(event.Key)/analysis.FPS), strconv.Itoa(event.Key), event.Verb}
		rows = append(rows, append(when, roleCells(event.Roles)...))
	}
	var err error
	if len(rows) == 1 {
		_, err = fmt.Fprintln(w, "no events")
	} else {
		err = table.Write(w, rows)
	}
	if c := analysis.Corrections; c != nil && err == nil {
		_, err = fmt.Fprintln(w, termtext.Line(c.String()))
	}
	return err
}

// roleCells sorts the usual roles into their columns. Any other is given with its name.
func roleCells(roles timeline.Roles) []string {
	cells := make([]string, otherColumn+1)
	for _, role := range roles {
		column := otherColumn
		switch role.Name {
		case "agent":
			column = whoColumn
		case "patient":
			column = whatColumn
		case "source":
			column = fromColumn
		case "goal", "recipient", "surface":
			column = toColumn
		}
		if column != otherColumn && cells[column] == "" {
			cells[column] = role.Object
		} else {
			cells[otherColumn] = strings.TrimPrefix(cells[otherColumn]+", "+role.Name+": "+role.Object, ", ")
		}
	}
	return cells
}
