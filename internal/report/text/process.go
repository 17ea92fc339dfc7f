package text

import (
	"fmt"
	"io"
	"strconv"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/reason/process"
	"github.com/abigail/abigail/internal/report/table"
)

// Process prints the changes in turn, the quantities at the end, and the [Events].
func Process(w io.Writer, result *process.Result, all bool, lexicon *events.Lexicon) error {
	changes := [][]string{{"time", "frame", "change"}}
	for i, change := range result.Changes {
		row := []string{"", "", change.String()}
		if i == 0 || change.Time != result.Changes[i-1].Time {
			row[0] = fmt.Sprintf("%.2f s", change.Time)
			if change.Frame != nil {
				row[1] = strconv.Itoa(*change.Frame)
			}
		}
		changes = append(changes, row)
	}
	if len(changes) == 1 {
		changes = [][]string{{"no process applies"}}
	}
	final := [][]string{{fmt.Sprintf("at %.2f s", result.Seconds)}}
	for _, reading := range result.Quantities {
		final = append(final, []string{reading.Object + "." + reading.Quantity, reading.Amount(), string(reading.Direction), reading.Place()})
	}
	for _, rows := range [][][]string{changes, final} {
		if err := table.Write(w, append(rows, nil)); err != nil {
			return err
		}
	}
	return Events(w, result.Analysis, all, lexicon)
}
