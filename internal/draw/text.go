package draw

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// Anchor says which point of a text is put at the place given.
type Anchor uint8

// The anchors of a text.
const (
	Start Anchor = iota
	Middle
	End
)

// Font says how text is set.
type Font struct {
	Size float64
	// Colour is [Ink] when zero.
	Colour Colour
	Bold   bool
	Anchor Anchor
	// Halo clears a white rim around the letters, for text that may lie over lines.
	Halo bool
}

// The reach of a line of text above and below its baseline, and the height of the middle of
// its letters, in units of the font's size.
const (
	ascent  = 0.78
	descent = 0.22
	midline = 0.33
)

// SmallestText is the least size of a font that journals accept: 7 pt.
const SmallestText = 9.4

// haloWidth is the stroke that makes a halo, in units of the font's size.
const haloWidth = 0.3

// Width returns the length of the text. The built-in typeface has nearly the widths of Helvetica
// and Arial, which an SVG asks for; a letter that it lacks is given a generous guess.
func (f Font) Width(text string) float64 {
	total := 0.0
	for _, r := range Printable(text) {
		total += advance(r, f.Bold)
	}
	return total * f.Size
}

// Box returns the room that the text takes when it is drawn at a point.
func (f Font) Box(at Point, text string) Rect {
	w := f.Width(text)
	return Rect{at.X - w*float64(f.Anchor)/2, at.Y - ascent*f.Size, w, (ascent + descent) * f.Size}
}

// Baseline returns the y at which to draw text whose middle is to be at the given y.
func (f Font) Baseline(middle float64) float64 { return middle + midline*f.Size }

// Shorten returns the text, cut and ended with an ellipsis if it is longer than room.
func (f Font) Shorten(text string, room float64) string {
	text = Printable(text)
	if f.Width(text) <= room {
		return text
	}
	left := room - f.Width("…")
	if left < 0 {
		return ""
	}
	for i, r := range text {
		if left -= advance(r, f.Bold) * f.Size; left < 0 {
			return text[:i] + "…"
		}
	}
	return text
}

// Printable returns text that stays on one line and that neither XML nor a terminal takes for a
// command: white space becomes a blank, and other control characters the replacement character.
func Printable(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r), r == 0xfffe, r == 0xffff:
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

// guessedAdvance is the width, in units of the font's size, given to a letter that the built-in typeface lacks.
func guessedAdvance(r rune) float64 {
	switch kind := width.LookupRune(r).Kind(); {
	case unicode.In(r, unicode.Mn, unicode.Cf):
		return 0
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return 1
	}
	return 0.7
}
