package elantab

import (
	"slices"
	"strings"
	"unicode"
)

// The starts of titles, in English and some of ELAN's other languages. They only settle what the values leave open.
var (
	durationTitles = []string{"dur", "duur", "dauer", "length"}
	endTitles      = []string{"end", "eind", "fin", "fim", "slut", "stop", "offset", "끝"}
	tierTitles     = []string{"tier", "layer"}
	labelTitles    = []string{"annot", "label", "value"}
)

func isTitled(title string, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(strings.ToLower(title), start) })
}

// units are the endings of titles, and the values of "unit" in a mapping.
var units = map[string]notation{
	"s": seconds, "sec": seconds, "seconds": seconds, "ss.msec": seconds, "ss.ms": seconds,
	"ms": millis, "msec": millis, "milliseconds": millis,
	"pal": pal, "pal50": pal50, "50": pal50, "50fps": pal50, "ntsc": ntsc,
}

// unitOf returns the notation that a title such as "Begin Time - msec", "onset (s)" or "end_ms" names.
func unitOf(title string) notation {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != ':' })
	if len(words) < 2 {
		return notATime
	}
	return units[words[len(words)-1]]
}

// isTimeTitle recognises ELAN's own title for a time, in any language.
func isTimeTitle(title string) bool {
	_, format, found := strings.Cut(title, " - ")
	return found && (unitOf(title) != notATime || strings.Contains(format, ":mm:ss"))
}

// titlesTimes reports a header of ELAN's, which may have a tier that is named by a number.
func titlesTimes(r row) bool {
	first := slices.IndexFunc(r.Cells, isTimeTitle)
	return first >= 0 && isTimeTitle(r.Cell(first+1))
}
