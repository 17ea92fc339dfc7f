package elantab

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/study/annotation"
)

const override = `; if that is wrong, give "columns" in a --map file`

// layout says where things stand. Columns count from 1, and 0 is none.
type layout struct {
	annotation.Columns
	notation notation
	// lastTime is the last column that holds a time in any notation.
	lastTime int
}

// notations returns the notation that most of each column's cells have, indexed from 1.
func notations(rows []row) []notation {
	var votes [][timecode + 1]int
	for _, r := range rows {
		for len(votes) <= len(r.cells) {
			votes = append(votes, [timecode + 1]int{})
		}
		for i, cell := range r.cells {
			votes[i+1][notationOf(cell)]++
		}
	}
	found := make([]notation, len(votes))
	for i, v := range votes {
		if v[seconds] > 0 {
			v[seconds], v[millis] = v[seconds]+v[millis], 0
		}
		if most := slices.Max(v[clock:]); most > 0 && 2*most >= len(rows) {
			found[i] = clock + notation(slices.Index(v[clock:], most))
		}
	}
	return found
}

// given turns the user's columns into a layout.
func given(c annotation.Columns, rows []row) layout {
	l := layout{Columns: c, notation: millis, lastTime: max(c.Begin, c.End, c.Duration)}
	if kinds := notations(rows); c.Begin < len(kinds) && kinds[c.Begin] != notATime {
		l.notation = kinds[c.Begin]
	}
	switch {
	case l.notation == clock:
	case c.Unit == "s":
		l.notation = seconds
	case c.Unit == "ms":
		l.notation = millis
	}
	return l
}

// guess finds the times by their values, since headers come in the language of the coder's ELAN. It looks for
// begin, end and duration, each written in the same notations, and failing that for two of them.
func guess(rows []row, header row) (layout, error) {
	kinds := notations(rows)
	const lastStart, mostNotations = 3, 4 // at most a tier and a participant come before the times
	for _, times := range []int{3, 2} {
		for width := mostNotations; width >= 1; width-- {
			for first := 1; first <= lastStart; first++ {
				if !repeats(kinds, first, width, times) || first == lastStart-1 && repeats(kinds, lastStart, width, times) && numberedParticipants(rows) {
					continue
				}
				l := layout{notation: kinds[first], lastTime: first + times*width - 1}
				if l.Begin, l.End = first, first+width; times == 3 {
					l.Duration = first + 2*width
				}
				if l.notation == timecode {
					return l, errors.New("the times are only given as hh:mm:ss:ff, which needs a frame rate; export again with milliseconds ticked")
				}
				if l.fits(rows, header) {
					l.placeText(rows, header)
					return l, nil
				}
			}
		}
	}
	return layout{}, errors.New(`no columns hold begin and end times; export both from ELAN, or give "columns" in a --map file`)
}

// numberedParticipants reports whether the second column, though it may look like times, never changes within a tier.
func numberedParticipants(rows []row) bool {
	byTier := map[string]string{}
	for _, r := range rows {
		if known, ok := byTier[r.cell(1)]; ok && known != r.cell(2) {
			return false
		}
		byTier[r.cell(1)] = r.cell(2)
	}
	return len(byTier) < len(rows)
}

// repeats reports whether, from column first on, one series of width notations comes a number of times over.
func repeats(kinds []notation, first, width, times int) bool {
	if first+width*times > len(kinds) {
		return false
	}
	// A spreadsheet leaves a column of whole seconds looking like milliseconds.
	plain := func(n notation) bool { return n == seconds || n == millis }
	for i := range width * times {
		kind, model := kinds[first+i], kinds[first+i%width]
		if kind == notATime || kind != model && !(plain(kind) && plain(model)) || i > 0 && i < width && kind <= kinds[first+i-1] {
			return false
		}
	}
	return true
}

// fits checks a guess against most rows, and settles whether a second time is an end or a duration.
func (l *layout) fits(rows []row, header row) bool {
	if kinds := notations(rows); l.notation == millis && (kinds[l.End] == seconds || kinds[l.Duration] == seconds) {
		l.notation = seconds
	}
	if unit := strings.ToLower(header.cell(l.Begin)); l.notation == seconds && strings.HasSuffix(unit, " msec") {
		l.notation = millis // written as 250.0
	}
	adding, backward := 0, 0
	for _, r := range rows {
		if _, _, err := l.times(r); err == nil {
			adding++
		}
		begin, _ := l.notation.parse(r.cell(l.Begin))
		if second, ok := l.notation.parse(r.cell(l.End)); ok && second <= begin {
			backward++
		}
	}
	title := strings.ToLower(header.cell(l.End))
	saysDuration := slices.ContainsFunc([]string{"dur", "duur", "dauer"}, func(word string) bool { return strings.HasPrefix(title, word) })
	if l.Duration == 0 && (saysDuration || header.cells == nil && 2*backward >= len(rows)) {
		l.End, l.Duration = 0, l.End
		return true
	}
	return l.Duration == 0 || 2*adding >= len(rows)
}

// placeText finds the columns that hold no times.
func (l *layout) placeText(rows []row, header row) {
	for i, cell := range rows[0].cells {
		if i > l.lastTime && strings.HasSuffix(strings.ToLower(cell), ".eaf") {
			l.File = i + 1
			break
		}
	}
	if l.Begin > 1 {
		l.Tier = 1
	}
	if l.Begin > 1 || header.cells == nil {
		l.Label = l.lastTime + 1
	}
}

// times returns a row's begin and end.
func (l *layout) times(r row) (begin, end int64, err error) {
	read := func(column int) int64 {
		time, ok := l.notation.parse(r.cell(column))
		if !ok && column > 0 && err == nil {
			err = fmt.Errorf("line %d, column %d: %q is not a time in %s", r.line, column, r.cell(column), l.notation)
		}
		return time
	}
	begin, end, duration := read(l.Begin), read(l.End), read(l.Duration)
	const rounding = 1 // ms
	switch gap := end - begin - duration; {
	case err != nil:
	case l.End == 0:
		end = begin + duration
	case end < begin:
		err = fmt.Errorf("line %d: the end comes before the begin", r.line)
	case l.Duration > 0 && (gap > rounding || gap < -rounding):
		err = fmt.Errorf("line %d: end minus begin is %d ms, but the duration is %d ms", r.line, end-begin, duration)
	}
	return begin, end, err
}

func (l layout) String() string {
	var parts []string
	names := []string{"tier", "begin", "end", "duration", "label", "file"}
	for i, column := range []int{l.Tier, l.Begin, l.End, l.Duration, l.Label, l.File} {
		if column > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", names[i], column))
		}
	}
	if l.Label == 0 {
		parts = append(parts, fmt.Sprintf("a tier each from %d on", l.lastTime+1))
	}
	return fmt.Sprintf("%s, with times in %s", strings.Join(parts, ", "), l.notation)
}
