// Package termtext keeps text from driving a terminal.
//
// A control character (C0, DEL, C1, or one that overrides the direction of writing) is spelled as in JSON, such as \u001b,
// so JSON that passes through keeps its value. A byte that is not UTF-8 is spelled as in \x9b. Escaping twice changes nothing more.
package termtext

import (
	"bytes"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// Line escapes text that must stay on one line, such as a name in a table: tabs and line breaks too.
func Line(text string) string { return string(escape(nil, []byte(text), false)) }

// Writer escapes what is written to it, but for tabs and line breaks. CR LF becomes LF.
type Writer struct {
	w io.Writer
	// held is the end of the last write, which the next may complete: part of a character, or a CR.
	held []byte
}

// NewWriter returns a writer that must be flushed, unless the text ends with a line break.
func NewWriter(w io.Writer) *Writer { return &Writer{w: w} }

func (w *Writer) Write(p []byte) (int, error) {
	text := append(w.held, p...)
	whole := len(text) - unfinished(text)
	w.held = bytes.Clone(text[whole:])
	if _, err := w.w.Write(escape(make([]byte, 0, whole), text[:whole], true)); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Flush writes what was held back.
func (w *Writer) Flush() error {
	if len(w.held) == 0 {
		return nil
	}
	_, err := w.w.Write(escape(nil, w.held, true))
	w.held = nil
	return err
}

// unfinished counts the bytes at the end of text whose meaning depends on what follows.
func unfinished(text []byte) int {
	for n := 1; n <= min(len(text), utf8.UTFMax-1); n++ {
		end := text[len(text)-n:]
		if !utf8.FullRune(end) || string(end) == "\r" {
			return n
		}
	}
	return 0
}

func escape(out, text []byte, keepLayout bool) []byte {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		switch {
		case ' ' <= r && r <= '~', keepLayout && (r == '\n' || r == '\t'):
			out = append(out, text[i])
		case keepLayout && bytes.HasPrefix(text[i:], []byte("\r\n")):
		case r == utf8.RuneError && size == 1:
			out = fmt.Appendf(out, `\x%02x`, text[i])
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = append(out, text[i:i+size]...)
		}
		i += size
	}
	return out
}
