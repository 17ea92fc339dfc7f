package elantab

import (
	"math"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/delimited"
	"github.com/abigail/abigail/internal/study/annotation"
)

// notation is a way to write a time. ELAN writes the ticked ones in this order.
type notation int

const (
	notATime notation = iota
	clock             // hh:mm:ss.mmm
	seconds           // with a decimal point, or a spreadsheet's comma
	millis            // a whole number
	timecode          // hh:mm:ss:ff, whose frame rate only a title can give:
	pal
	pal50
	ntsc
)

func (n notation) String() string {
	return [...]string{"text", "hh:mm:ss.mmm", "seconds", "milliseconds", "hh:mm:ss:ff", "PAL time code", "PAL time code at 50 fps", "NTSC time code"}[n]
}

func (n notation) isPlain() bool { return n == seconds || n == millis }

// step is the most by which a time in this notation was rounded, in milliseconds.
func (n notation) step() int64 {
	const longestFrame = 40
	if n > timecode {
		return longestFrame
	}
	return 1
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// number reads a cell without colons. The likes of 1,550 are a fraction of seconds or a count of milliseconds, and so the same time.
func number(cell string, unit notation) (value float64, plain string, ok bool) {
	if cell == "" || !isDigits(cell[:1]) {
		return 0, "", false
	}
	plain = delimited.Plain(cell, strings.Contains(cell, ",") == (unit == seconds))
	value, _ = strconv.ParseFloat(plain, 64)
	return value, plain, delimited.IsNumber(plain)
}

// notationOf goes by the looks of one cell.
func notationOf(cell string) notation {
	if value, plain, ok := number(cell, seconds); ok {
		isScientific := strings.ContainsAny(plain, "eE") // R writes 100000 as 1e+05
		if isDigits(plain) || isScientific && value == math.Trunc(value) {
			return millis
		}
		return seconds
	}
	whole, fraction, decimal := strings.Cut(strings.Replace(cell, ",", ".", 1), ".")
	fields := strings.SplitN(whole, ":", 4)
	for _, field := range fields {
		if !isDigits(field) {
			return notATime
		}
	}
	switch {
	case decimal && !isDigits(fraction) || len(fields) == 1:
		return notATime
	case len(fields) == 4:
		return timecode
	}
	return clock
}

// parse returns a cell in milliseconds. Among seconds a whole number is seconds too, since spreadsheets turn 2.0 into 2.
func (n notation) parse(cell string) (int64, bool) {
	var time float64
	ok := true
	switch {
	case n == millis:
		time, _, ok = number(cell, n)
	case n == seconds:
		time, _, ok = number(cell, n)
		time *= 1000
	case n == clock && notationOf(cell) == clock:
		time = 1000 * sexagesimal(cell)
	case n > timecode && notationOf(cell) == timecode:
		time = n.frameTime(cell)
	default:
		ok = false
	}
	if !ok || time > annotation.MaxMillis {
		return 0, false
	}
	return int64(math.Round(time)), true
}

func sexagesimal(text string) (seconds float64) {
	for field := range strings.SplitSeq(strings.Replace(text, ",", ".", 1), ":") {
		value, _ := strconv.ParseFloat(field, 64) // digits that overflow give infinity, which is refused later
		seconds = 60*seconds + value
	}
	return seconds
}

// frameTime returns the millisecond at which the frame hh:mm:ss:ff starts.
func (n notation) frameTime(cell string) float64 {
	colon := strings.LastIndexByte(cell, ':')
	second, frame := min(sexagesimal(cell[:colon]), annotation.MaxMillis), sexagesimal(cell[colon+1:])
	switch n {
	case pal:
		return 1000 * (second + frame/25)
	case pal50:
		return 1000 * (second + frame/50)
	}
	// NTSC counts to 30, and skips two numbers in every minute but each tenth.
	minutes := math.Floor(second / 60)
	return 1000 * (30*second + frame - 2*(minutes-math.Floor(minutes/10))) / 29.97
}
