package boris

import (
	"slices"
	"strings"
	"unicode"
)

// offsetTitle heads the seconds that BORIS added to every time of an observation. Before version 8, it starts a line above the header.
const offsetTitle = "Time offset (s)"

// isTitle goes by letters and digits alone, since R turns "Start (s)" into Start..s. or start_s.
func isTitle(cell, title string) bool {
	bare := func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	return strings.Map(bare, cell) == strings.Map(bare, title)
}

// columns count from 0, and -1 is none.
type columns struct {
	observation, media, subject, behavior, kind int
	// start and stop are for aggregated events, and time for tabular ones.
	start, stop, time int
	offset            int
	modifiers         []int
}

// findColumns takes the last column of each title, since the user's own variables stand before BORIS's.
func findColumns(header []string) columns {
	find := func(titles ...string) int {
		for _, title := range titles {
			for i, cell := range slices.Backward(header) {
				if isTitle(cell, title) {
					return i
				}
			}
		}
		return -1
	}
	c := columns{
		observation: find("Observation id"), media: find("Media file name", "Media file path", "Media file", "Source"),
		subject: find("Subject"), behavior: find("Behavior"), kind: find("Behavior type", "Status"),
		start: find("Start (s)"), stop: find("Stop (s)"), time: find("Time"), offset: find(offsetTitle),
	}
	for i, title := range header {
		if strings.HasPrefix(title, "Modifier") {
			c.modifiers = append(c.modifiers, i)
		}
	}
	return c
}

func (c columns) isAggregated() bool { return c.start >= 0 && c.stop >= 0 }

func isHeader(cells []string) bool {
	c := findColumns(cells)
	return c.behavior >= 0 && (c.isAggregated() || c.time >= 0 && c.kind >= 0)
}
