package movie

import (
	"bytes"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/lenient"
	"github.com/abigail/abigail/internal/base/suggest"
)

// unusualSegment reads a segment in any form that people write. A coordinate that is not given is NaN.
func (f *frameScanner) unusualSegment() (q [4]float64, err error) {
	switch f.Peek() {
	case '[':
		err = f.listed(&q)
		return q, err
	case '{':
		err = f.keyed(q[:], inSegment)
		return q, err
	}
	start := f.Position()
	number, err := f.Float()
	if err == nil && !math.IsNaN(number) {
		err = start.Errorf(`found a number where a segment should be; "frames" is a list of frames, each a list of [x1, y1, x2, y2], so one frame needs three levels of brackets`)
	}
	return [4]float64{number, number, number, number}, err
}

// listed reads [x1, y1, x2, y2], or two points of which either may be null.
func (f *frameScanner) listed(q *[4]float64) error {
	start := f.Position()
	var items [4][2]float64
	count, points, numbers := 0, 0, 0
	err := f.Each('[', func() (err error) {
		if count == len(items) {
			return start.Errorf("a segment has more than 4 numbers; write [x1, y1, x2, y2]")
		}
		item := &items[count]
		count++
		if c := f.Peek(); c == '[' || c == '{' {
			points++
			return f.point(item[:])
		}
		if item[0], err = f.Float(); !math.IsNaN(item[0]) {
			numbers++
		}
		item[1] = item[0]
		return err
	})
	switch {
	case err != nil:
		return err
	case count == 4 && points == 0:
		*q = [4]float64{items[0][0], items[1][0], items[2][0], items[3][0]}
	case count == 2 && numbers == 0:
		*q = [4]float64{items[0][0], items[0][1], items[1][0], items[1][1]}
	case points > 0:
		return start.Errorf("a segment must have exactly two points; write [[x1, y1], [x2, y2]]")
	default:
		return start.Errorf("a segment needs 4 numbers, not %d; write [x1, y1, x2, y2], or null if it is not seen", count)
	}
	return nil
}

// point reads [x, y] or {"x": x, "y": y}.
func (f *frameScanner) point(into []float64) error {
	if f.Peek() == '{' {
		return f.keyed(into, inPoint)
	}
	start, count := f.Position(), 0
	err := f.Each('[', func() (err error) {
		if count == len(into) {
			return start.Errorf("a point has more than 2 numbers; write [x, y], or check the brackets around the frames")
		}
		into[count], err = f.Float()
		count++
		return err
	})
	if err == nil && count < len(into) {
		return start.Errorf("a point needs 2 numbers; write [x, y]")
	}
	return err
}

// keyed reads an object that has a number for each key, in any letter case. It warns of other keys.
func (f *frameScanner) keyed(into []float64, place suggest.Place) error {
	start, keys := f.Position(), place.Keys
	var given [4]bool
	var others []string
	err := f.Each('{', func() error {
		key, err := f.Key()
		if err != nil {
			return err
		}
		i := slices.IndexFunc(keys, func(known string) bool { return bytes.EqualFold(key, []byte(known)) })
		if i < 0 {
			if len(others) < len(keys) {
				others = append(others, string(key))
			}
			f.ignoreKey(place, string(key), start.Line)
			return f.Skip()
		}
		if given[i] {
			return f.Position().Errorf("the key %q is given twice", keys[i])
		}
		given[i] = true
		into[i], err = f.Float()
		return err
	})
	if i := slices.Index(given[:len(keys)], false); err == nil && i >= 0 {
		return start.Errorf("the key %q is missing%s", keys[i], misspeltAs(keys[i], others))
	}
	return err
}

// misspeltAs points out which of the keys that were found may have been meant for a missing one.
func misspeltAs(missing string, found []string) string {
	if likely, ok := suggest.Closest(missing, found); ok {
		return `; is "` + lenient.Printable(likely) + `" a misspelling of it?`
	}
	return ""
}
