package elantab

import (
	"errors"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/study/annotation"
)

const (
	// mostNotations is how many ELAN offers for one time.
	mostNotations = 4
	// lastStart is the last column in which the times may start, and widestGuess the last that they can then reach.
	lastStart   = 50
	widestGuess = lastStart + 3*mostNotations
)

// guess finds the times by their values, since headers come in the language of the coder's ELAN. It looks for
// begin, end and duration, each written in the same notations, and failing that for two of them.
func (s sample) guess(unit string) (layout, error) {
	kinds := s.timeColumns()
	for _, times := range []int{3, 2} {
		for width := mostNotations; width >= 1; width-- {
			for first := 1; first <= lastStart; first++ {
				if !repeats(kinds, first, width, times) || times == 2 && s.isCounter(kinds, first) {
					continue
				}
				l := layout{Columns: annotation.Columns{Begin: first, End: first + width, Unit: unit}, lastTime: first + times*width - 1}
				s.placeText(&l)
				if times == 2 {
					s.placeDuration(&l, kinds[first])
				} else {
					l.Duration = first + 2*width
					if !s.addsUp(l) || s.hasLabelsAsDurations(l) {
						continue
					}
				}
				return l, s.settleUnit(&l, kinds[first])
			}
		}
	}
	return layout{}, errors.New(`no columns hold begin and end times; export both from ELAN, or give "columns" in a --map file`)
}

// notations returns the notation that most of each column's cells look like, indexed from 1.
func (s sample) notations() []notation {
	var votes [][timecode + 1]int
	for _, r := range s.rows {
		for len(votes) <= len(r.Cells) && len(votes) <= sampleCells {
			votes = append(votes, [timecode + 1]int{})
		}
		for i, cell := range r.Cells[:min(len(r.Cells), sampleCells)] {
			votes[i+1][notationOf(cell)]++
		}
	}
	found := make([]notation, len(votes))
	for i, v := range votes {
		if v[seconds] > 0 {
			v[seconds], v[millis] = v[seconds]+v[millis], 0
		}
		if most := slices.Max(v[clock:]); most > 0 && 2*most >= len(s.rows) {
			found[i] = clock + notation(slices.Index(v[clock:], most))
		}
	}
	return found
}

// timeColumns corrects the looks of the columns. Under a header of ELAN's, only its own columns are times.
// Seconds beside their milliseconds are known by that, however another program has written the two.
func (s sample) timeColumns() []notation {
	kinds := s.notations()
	kinds = kinds[:min(len(kinds), widestGuess+1)]
	isTitled := titlesTimes(s.header)
	var pairs []int
	for column := range kinds {
		if isTitled && !isTimeTitle(s.header.cell(column)) {
			kinds[column] = notATime
		}
		if column > 1 && kinds[column-1].isPlain() && kinds[column].isPlain() && s.isThousandfold(column-1) {
			pairs = append(pairs, column)
		}
	}
	if len(pairs) < 2 { // a single pair may be a begin of 1 and an end of 1000
		return kinds
	}
	for i, column := range pairs {
		overlapsLast := i > 0 && pairs[i-1] == column-1 && kinds[column-1] == millis
		if !overlapsLast {
			kinds[column-1], kinds[column] = seconds, millis
		}
	}
	return kinds
}

// isCounter reports a column before the times that only looks like one, as the number of a participant or a trial does.
func (s sample) isCounter(kinds []notation, column int) bool {
	if column == 1 || !hasTwoTimes(kinds[column+1:]) {
		return false
	}
	next := layout{Columns: annotation.Columns{Begin: column + 1, End: column + 2}}
	// Had it been the begin, annotations would overlap on their tier, which ELAN does not allow.
	return s.numbersTiers(column) || s.runsForward(next, seconds) && s.overlapsOnTiers(column) && !s.overlapsOnTiers(column+1)
}

// overlapsOnTiers takes a column for the begin and the next for the end.
func (s sample) overlapsOnTiers(column int) bool {
	byTier := map[string][]span{}
	for _, r := range s.rows {
		begin, _ := seconds.parse(r.cell(column))
		end, _ := seconds.parse(r.cell(column + 1))
		byTier[r.cell(1)] = append(byTier[r.cell(1)], span{begin, end})
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(byTier)), overlap)
}

// numbersTiers reports whether a column never changes within a tier.
func (s sample) numbersTiers(column int) bool {
	byTier := map[string]string{}
	for _, r := range s.rows {
		if known, ok := byTier[r.cell(1)]; ok && known != r.cell(column) {
			return false
		}
		byTier[r.cell(1)] = r.cell(column)
	}
	return len(byTier) < len(s.rows)
}

func hasTwoTimes(kinds []notation) bool {
	return len(slices.DeleteFunc(slices.Clone(kinds), func(n notation) bool { return n == notATime })) >= 2
}

// repeats reports whether, from column first on, one series of width notations comes a number of times over.
func repeats(kinds []notation, first, width, times int) bool {
	if first+width*times > len(kinds) {
		return false
	}
	for i := range width * times {
		kind, model := kinds[first+i], kinds[first+i%width]
		isAlike := kind == model || kind.isPlain() && model.isPlain() && (width == 1 || !hasBothUnits(kinds[first:first+width]))
		outOfOrder := i > 0 && i < width && kind <= kinds[first+i-1]
		if kind == notATime || !isAlike || outOfOrder {
			return false
		}
	}
	return true
}

// hasBothUnits reports a series that can only be told by its looks. In any other, a column of whole seconds may look like milliseconds.
func hasBothUnits(series []notation) bool {
	return slices.Contains(series, seconds) && slices.Contains(series, millis)
}

// addsUp reports whether, in some notation, end minus begin is the duration in most rows.
func (s sample) addsUp(l layout) bool {
	return slices.ContainsFunc([]notation{clock, seconds, millis, pal, pal50, ntsc}, func(n notation) bool {
		l.notation = n
		adding := 0
		for _, r := range s.rows {
			if _, _, err := l.times(r); err == nil {
				adding++
			}
		}
		return 2*adding >= len(s.rows)
	})
}

// hasLabelsAsDurations reports that numbers add up by chance: there are words among them, and no other column is left for the labels.
func (s sample) hasLabelsAsDurations(l layout) bool {
	hasWord := func(r row) bool { return r.cell(l.Duration) != "" && notationOf(r.cell(l.Duration)) == notATime }
	hasLabel := func(r row) bool { return len(r.Cells) >= l.Label && !isFileName(r.cell(l.Label)) }
	return l.Label > 0 && slices.ContainsFunc(s.rows, hasWord) && !slices.ContainsFunc(s.rows, hasLabel)
}

// placeDuration settles whether the second of two times is an end or a duration.
func (s sample) placeDuration(l *layout, looks notation) {
	isDuration := isTitled(s.header.cell(l.End), durationTitles)
	if s.header.Cells == nil {
		readings := []notation{clock, pal50}
		if looks.isPlain() {
			readings = []notation{seconds, millis}
		}
		isDuration = !slices.ContainsFunc(readings, func(n notation) bool { return s.runsForward(*l, n) })
	}
	if isDuration {
		l.End, l.Duration = 0, l.End
	}
	if isDuration && isTitled(s.header.cell(l.Begin), endTitles) {
		l.Begin, l.End = 0, l.Begin
	}
}

// runsForward reports whether the end comes after the begin in most rows or, as among moments, before it in none.
func (s sample) runsForward(l layout, n notation) bool {
	forward, moments := 0, 0
	l.marks = s.marks(l)
	for _, r := range s.rows {
		begin, _ := n.parse(l.settled(r.cell(l.Begin)))
		if end, ok := n.parse(l.settled(r.cell(l.End))); end > begin {
			forward++
		} else if ok && r.cell(l.End) == r.cell(l.Begin) {
			moments++
		}
	}
	return 2*forward > len(s.rows) || forward+moments == len(s.rows)
}

// placeText finds the tiers and the labels. ELAN writes a header only where each tier has a column,
// so under its titles, what stands before the times was put there by somebody else.
func (s sample) placeText(l *layout) {
	titles := s.header.Cells[:min(l.Begin-1, len(s.header.Cells))]
	titledTier := 1 + slices.IndexFunc(titles, func(title string) bool { return isTitled(title, tierTitles) })
	switch {
	case s.header.Cells != nil && l.Begin == 1:
	case titlesTimes(s.header) && titledTier == 0 && !isTitled(s.header.cell(l.lastTime+1), labelTitles):
	case l.Begin == 1:
		l.Label = l.lastTime + 1
	default:
		l.Tier, l.Label = max(titledTier, 1), l.lastTime+1
	}
}
