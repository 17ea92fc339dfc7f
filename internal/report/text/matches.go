package text

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/termtext"
	"github.com/abigail/abigail/internal/report/table"
	"github.com/abigail/abigail/internal/study/query"
)

// Matches prints a row for each match, with a column for each role.
func Matches(w io.Writer, roles []string, matches []query.Match) error {
	if len(matches) == 0 {
		_, err := fmt.Fprintln(w, "no matches")
		return err
	}
	err := table.Write(w, table.Of(matches, append([]string{"clip", "time", "start", "key", "end"}, roles...), func(m query.Match) []string {
		cells := append([]string{m.Clip, fmt.Sprintf("%.2f s", m.KeySeconds)}, table.Cells(m.Start, m.Key, m.End)...)
		for _, role := range roles {
			cells = append(cells, m.Roles.Get(role))
		}
		return cells
	}))
	var corrected []string
	for _, m := range matches {
		if m.Corrected {
			corrected = append(corrected, m.Clip)
		}
	}
	if err == nil && corrected != nil {
		_, err = fmt.Fprintf(w, "with corrections: %s\n", termtext.Line(strings.Join(slices.Compact(corrected), ", ")))
	}
	return err
}
