package elantab

import (
	"math"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/study/annotation"
)

// notation is a way to write a time. ELAN writes the ticked ones in this order.
type notation int

const (
	notATime notation = iota
	clock             // hh:mm:ss.mmm
	seconds           // with a decimal point, or a spreadsheet's comma
	millis            // a whole number
	timecode          // hh:mm:ss:ff, whose frame rate the file does not give
)

func (n notation) String() string {
	return [...]string{"text", "hh:mm:ss.mmm", "seconds", "milliseconds", "hh:mm:ss:ff"}[n]
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func notationOf(cell string) notation {
	if strings.ContainsAny(cell, "eE") && isDigits(cell[:1]) { // R writes 100000 as 1e+05
		if value, err := strconv.ParseFloat(cell, 64); err == nil && value == math.Trunc(value) {
			return millis
		} else if err == nil {
			return seconds
		}
	}
	whole, fraction, decimal := strings.Cut(strings.Replace(cell, ",", ".", 1), ".")
	fields := strings.Split(whole, ":")
	for _, field := range fields {
		if !isDigits(field) {
			return notATime
		}
	}
	switch {
	case decimal && !isDigits(fraction) || len(fields) > 4:
		return notATime
	case len(fields) == 4:
		return timecode
	case len(fields) > 1:
		return clock
	case decimal:
		return seconds
	}
	return millis
}

// parse returns a cell in milliseconds. Among seconds a whole number is seconds too, since spreadsheets turn 2.0 into 2.
func (n notation) parse(cell string) (int64, bool) {
	own := notationOf(cell)
	if n == timecode || own == notATime || own == timecode || (own == clock) != (n == clock) {
		return 0, false
	}
	var time float64
	for field := range strings.SplitSeq(strings.Replace(cell, ",", ".", 1), ":") {
		value, _ := strconv.ParseFloat(field, 64) // digits that overflow give infinity, which is refused below
		time = 60*time + value
	}
	if n != millis {
		time *= 1000
	}
	return int64(math.Round(min(time, annotation.MaxMillis))), time <= annotation.MaxMillis
}
