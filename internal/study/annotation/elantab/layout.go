package elantab

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/study/annotation"
)

const overrideHint = `; if that is wrong, give "columns" in a --map file`

// layout says where things stand. Columns count from 1, and 0 is none.
type layout struct {
	annotation.Columns
	notation notation
	// isUnitNamed says that the notation is no guess.
	isUnitNamed bool
	// marks are the decimal marks that the times plainly use.
	marks delimited.Marks
	// lastTime is the last column that holds a time in any notation.
	lastTime int
}

func (l *layout) firstTime() int { return cmp.Or(l.Begin, l.End) }

// layout completes what the user has told, which may be nothing, or only the unit.
func (s sample) layout(told annotation.Columns) (l layout, err error) {
	if told.Begin == 0 {
		l, err = s.guess(told.Unit)
	} else {
		l = layout{Columns: told, lastTime: max(told.Begin, told.End, told.Duration)}
		looks := millis
		if kinds := s.notations(); told.Begin < len(kinds) {
			looks = cmp.Or(kinds[told.Begin], looks)
		}
		err = s.settleUnit(&l, looks)
	}
	switch {
	case err != nil:
	case l.Label == 0 && s.header.Cells == nil:
		err = errors.New(`there is no header to name the tiers; give "label" among the "columns"`)
	case !slices.ContainsFunc(s.rows, func(r row) bool { return len(r.Cells) >= l.Label }):
		err = fmt.Errorf("no line reaches column %d, where the labels should be%s", l.Label, overrideHint)
	}
	return l, err
}

// settled rewrites a number such as 1,550 so that it can be read in one way only, if other times show the decimal mark.
func (l *layout) settled(cell string) string {
	if l.marks.Point != l.marks.Comma && delimited.IsAmbiguous(cell) {
		return delimited.Plain(cell, l.marks.Comma) + "e0"
	}
	return cell
}

// times returns a row's begin and end.
func (l *layout) times(r row) (begin, end int64, err error) {
	read := func(column int) int64 {
		cell := l.settled(r.cell(column))
		time, ok := l.notation.parse(cell)
		if ok && l.notation == millis && !l.isUnitNamed { // a fraction this far down shows that the guess was wrong
			value, _, _ := number(cell, millis)
			ok = value == math.Trunc(value)
		}
		if !ok && column > 0 && err == nil {
			err = fmt.Errorf("column %d: %q is not a time in %s", column, r.cell(column), l.notation)
		}
		return time
	}
	begin, end, duration := read(l.Begin), read(l.End), read(l.Duration)
	switch gap := end - begin - duration; {
	case err != nil:
	case l.End == 0:
		end = begin + duration
	case l.Begin == 0:
		begin = max(end-duration, 0)
	case end < begin:
		err = errors.New("the end comes before the begin")
	case l.Duration > 0 && max(gap, -gap) > l.notation.step():
		err = fmt.Errorf("end minus begin is %d ms, but the duration is %d ms", end-begin, duration)
	}
	return begin, end, err
}

func (l layout) String() string {
	var parts []string
	names := []string{"tier", "begin", "end", "duration", "label"}
	for i, column := range []int{l.Tier, l.Begin, l.End, l.Duration, l.Label} {
		if column > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", names[i], column))
		}
	}
	if l.Label == 0 {
		parts = append(parts, fmt.Sprintf("a tier each from %d on", l.lastTime+1))
	}
	return fmt.Sprintf("%s, with times in %s", strings.Join(parts, ", "), l.notation)
}
