package annotation

import (
	"encoding/csv"
	"strings"
)

// NewCSVReader reads text whose fields are parted by commas, semicolons or tabs: whichever gives
// the most rows of one length, and then the longest. Rows may differ in length.
func NewCSVReader(text string) *csv.Reader {
	open := func(comma rune) *csv.Reader {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = comma, -1, comma != '\t'
		return r
	}
	const sampleRows = 50
	best, bestRows, bestWidth := ',', 0, 0
	for _, comma := range "\t;," { // on a tie, commas are more likely to be decimal ones
		r, rowsOfWidth := open(comma), map[int]int{}
		for range sampleRows {
			cells, err := r.Read()
			if err != nil {
				break
			}
			rowsOfWidth[len(cells)]++
			if rows, width := rowsOfWidth[len(cells)], len(cells); width > 1 && (rows > bestRows || rows == bestRows && width > bestWidth) {
				best, bestRows, bestWidth = comma, rows, width
			}
		}
	}
	return open(best)
}
