package elantab

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/geom/median"
)

// leastAmbiguous is the size from which a whole number could as well count milliseconds as seconds:
// few annotations last 100 s, and few less than 100 ms.
const leastAmbiguous = 100

const unitHint = `give {"columns": {"unit": "ms"}}, or "s", in a --map file`

// settleUnit sets the notation of a layout whose columns are known, by the user's word, the header's, or else the values.
func (s sample) settleUnit(l *layout, looks notation) (err error) {
	l.notation, l.marks = looks, s.marks(*l)
	for _, named := range []notation{units[l.Unit], unitOf(s.header.cell(l.firstTime()))} {
		namesPlainUnit, namesFrameRate := looks.isPlain() && named.isPlain(), looks == timecode && named > timecode
		if namesPlainUnit || namesFrameRate {
			l.notation, l.isUnitNamed = named, true
			return nil
		}
	}
	switch {
	case looks == timecode:
		return errors.New(`the times are only given as hh:mm:ss:ff, which needs a frame rate; export again with milliseconds ticked, or give {"columns": {"unit": "pal"}}, "pal50" or "ntsc", in a --map file`)
	case looks.isPlain() && s.isThousandfold(l.firstTime()) && l.End != l.Begin+1 && l.Duration != l.Begin+1:
		l.notation = seconds
	case looks.isPlain():
		l.notation, err = s.unitByValues(*l)
	}
	return err
}

// marks returns the decimal marks that a layout's times plainly use.
func (s sample) marks(l layout) (m delimited.Marks) {
	for _, r := range s.rows {
		for _, column := range []int{l.Begin, l.End, l.Duration} {
			m.Add(r.cell(column))
		}
	}
	return m
}

// isThousandfold reports whether a column and the next give the same times, in seconds and in milliseconds.
func (s sample) isThousandfold(column int) bool {
	return !slices.ContainsFunc(s.rows, func(r row) bool {
		inSeconds, isTime := seconds.parse(r.cell(column))
		inMillis, isTimeToo := millis.parse(r.cell(column + 1))
		return !isTime || !isTimeToo || inSeconds != inMillis
	})
}

// unitByValues tells seconds from milliseconds that another program has written as 250.0 or 1,550.
func (s sample) unitByValues(l layout) (notation, error) {
	var pointed, grouped string // examples of 250.0 and of 1,550
	largestWhole := 0.0
	for _, r := range s.rows {
		for _, column := range []int{l.Begin, l.End, l.Duration} {
			cell := r.cell(column)
			switch value, _, ok := number(l.settled(cell), millis); {
			case !ok:
			case delimited.IsAmbiguous(cell) && l.marks == (delimited.Marks{}):
				grouped = cell
			case value != math.Trunc(value):
				return seconds, nil
			default:
				largestWhole = max(largestWhole, value)
				if notationOf(cell) == seconds {
					pointed = cell
				}
			}
		}
	}
	if pointed == "" && grouped == "" {
		return millis, nil
	}
	l.isUnitNamed = true
	asSeconds, asMillis := s.try(l, seconds), s.try(l, millis)
	switch {
	case grouped != "" && asMillis.faults < asSeconds.faults:
		return millis, nil
	case grouped != "" && (asSeconds.faults < asMillis.faults || largestWhole < leastAmbiguous):
		return seconds, nil
	case grouped != "":
		return 0, fmt.Errorf("beside whole numbers, the time %q could be seconds, or milliseconds with a mark between the thousands; %s", grouped, unitHint)
	case asMillis.usualLength >= leastAmbiguous:
		return 0, fmt.Errorf("every time is whole, so %q could be seconds or milliseconds; %s", pointed, unitHint)
	}
	return seconds, nil
}

// trial is how a sample reads in one unit.
type trial struct {
	// faults counts the rows that make no sense, or begin before the one above on their tier.
	faults      int
	usualLength int64
}

func (s sample) try(l layout, unit notation) (t trial) {
	l.notation = unit
	lengths, lastBegin := []int64{0}, map[string]int64{}
	for _, r := range s.rows {
		begin, end, err := l.times(r)
		if err != nil || begin < lastBegin[r.cell(l.Tier)] {
			t.faults++
		}
		lengths = append(lengths, end-begin)
		lastBegin[r.cell(l.Tier)] = begin
	}
	t.usualLength = median.High(lengths)
	return t
}
