// Package jsonscan reads JSON as a stream, quickly, and says where a fault lies.
// Beyond the standard it takes the NaN and Infinity that Python writes.
package jsonscan

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"
)

// Limits on the shape of a file. Honest files stay far below them.
const (
	// MaxDepth is how deeply lists and objects may nest.
	MaxDepth = 64
	// MaxToken is the length in bytes of the longest string or run of blanks.
	MaxToken = 4 << 20
	// maxValues keeps what [Scanner.Value] builds to some hundreds of megabytes.
	maxValues = 3_000_000
	// maxKept bounds the bytes of all the keys and texts in what [Scanner.Value] builds.
	maxKept = 256 << 20
)

const (
	bufferSize = 64 << 10
	// maxWord is the length of the longest number. The exact decimal form of a float64 can have over 700 digits.
	maxWord = 1100
)

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// Position is a place in a file. Both numbers count from 1, and the column counts characters.
type Position struct{ Line, Column int }

// Error is a fault at a known place.
type Error struct {
	Position
	Cause string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Cause) }

// Errorf returns an [*Error] at p.
func (p Position) Errorf(format string, args ...any) error {
	return &Error{p, fmt.Sprintf(format, args...)}
}

// InFile puts a file's name before an error, as name:line:column where the error has a place.
func InFile(name string, err error) error {
	if _, located := err.(*Error); located {
		return fmt.Errorf("%s:%w", name, err)
	}
	return fmt.Errorf("%s: %w", name, err)
}

// Scanner reads one JSON text.
type Scanner struct {
	// MaxSkipped bounds the values that [Scanner.Skip] passes over, in all.
	MaxSkipped int

	source    io.Reader
	failure   error  // why source gives no more
	buffer    []byte // buffer[at:] is unread
	at        int
	dropped   int64 // bytes that came before buffer
	line      int
	lineStart int64 // offset of the line, moved on by the extra bytes of wide characters
	depth     int
	values    int
	kept      int
	skipped   int
	text      []byte
}

// New returns a scanner of UTF-8 text. Call [Scanner.Release] when done.
func New(r io.Reader) *Scanner {
	return &Scanner{MaxSkipped: maxValues, source: r, buffer: buffers.Get().(*[bufferSize]byte)[:0], line: 1}
}

// Release gives the scanner's buffer back for reuse. Values that were read stay valid.
func (s *Scanner) Release() {
	buffers.Put((*[bufferSize]byte)(s.buffer[:bufferSize]))
	s.buffer = nil
}

// fill reads until at least n bytes are unread, or the source ends, and returns the unread bytes.
func (s *Scanner) fill(n int) []byte {
	if len(s.buffer)-s.at >= n || s.failure != nil {
		return s.buffer[s.at:]
	}
	s.dropped += int64(s.at)
	s.buffer = s.buffer[:copy(s.buffer, s.buffer[s.at:])]
	s.at = 0
	for len(s.buffer) < n && s.failure == nil {
		var got int
		got, s.failure = s.source.Read(s.buffer[len(s.buffer):bufferSize])
		s.buffer = s.buffer[:len(s.buffer)+got]
	}
	return s.buffer
}

// Peek skips blanks and returns the next byte, or 0 at the end.
func (s *Scanner) Peek() byte {
	if s.at < len(s.buffer) && s.buffer[s.at] > ' ' {
		return s.buffer[s.at]
	}
	return s.skipBlanks()
}

func (s *Scanner) skipBlanks() byte {
	for range MaxToken {
		if s.at == len(s.buffer) && len(s.fill(1)) == 0 {
			return 0
		}
		switch c := s.buffer[s.at]; c {
		case '\n':
			s.line++
			s.lineStart = s.dropped + int64(s.at) + 1
		case ' ', '\t', '\r':
		default:
			return c
		}
		s.at++
	}
	s.buffer, s.failure = s.buffer[:s.at], fmt.Errorf("a run of blanks is over the limit of %d MiB", MaxToken>>20)
	return 0
}

// Position returns the place of the next token.
func (s *Scanner) Position() Position {
	s.Peek()
	return s.here()
}

func (s *Scanner) here() Position {
	return Position{s.line, int(s.dropped+int64(s.at)-s.lineStart) + 1}
}

// Unexpected returns the error for a next token that is not the one wanted.
func (s *Scanner) Unexpected(wanted string) error {
	at := s.Position()
	rest := s.fill(utf8.UTFMax)
	if len(rest) == 0 {
		return s.ended()
	}
	found, _ := utf8.DecodeRune(rest)
	hint := ""
	switch found {
	case '\'', '“', '”', '‘', '’':
		hint = `; JSON takes only straight double quotes (")`
	case '/', '#':
		hint = "; JSON has no comments"
	case '(':
		hint = "; write lists in square brackets"
	case utf8.RuneError, 0:
		return at.Errorf("found binary data where %s should be; this is not JSON text", wanted)
	}
	return at.Errorf("found %q where %s should be%s", found, wanted, hint)
}

// ended explains why there is nothing more to read.
func (s *Scanner) ended() error {
	switch {
	case s.failure != io.EOF && !errors.Is(s.failure, io.ErrUnexpectedEOF):
		return s.here().Errorf("%v", s.failure)
	case s.failure == io.EOF && s.depth == 0 && s.values == 0:
		return errors.New("the file is empty")
	}
	return s.here().Errorf("the file ends too soon: it is truncated, or a closing bracket or quote is missing")
}

// End checks that nothing but blanks is left.
func (s *Scanner) End() error {
	if s.Peek(); s.at < len(s.buffer) {
		return s.here().Errorf("more text follows the closing bracket; a file holds one JSON value")
	}
	if s.failure != io.EOF {
		return s.ended()
	}
	return nil
}

// Open enters a list or an object, given its opening bracket, and reports whether it has a first item.
func (s *Scanner) Open(bracket byte) (more bool, err error) {
	if s.Peek() != bracket {
		return false, s.Unexpected(fmt.Sprintf("%q", bracket))
	}
	if s.depth == MaxDepth {
		return false, s.here().Errorf("nesting is deeper than the limit of %d levels", MaxDepth)
	}
	s.at++
	if s.Peek() == closing(bracket) {
		s.at++
		return false, nil
	}
	s.depth++
	return true, nil
}

// Next follows an item of the list or object that bracket opened, and reports whether there is another.
func (s *Scanner) Next(bracket byte) (more bool, err error) {
	switch s.Peek() {
	case ',':
		s.at++
		if s.Peek() == closing(bracket) {
			return false, s.here().Errorf("a comma stands before the closing %q; remove the comma", closing(bracket))
		}
		return true, nil
	case closing(bracket):
		s.at++
		s.depth--
		return false, nil
	}
	return false, s.Unexpected(fmt.Sprintf("a comma or %q", closing(bracket)))
}

func closing(bracket byte) byte { return bracket + (']' - '[') }

// Each calls item once for each item of a list or object, which must read it.
func (s *Scanner) Each(bracket byte, item func() error) error {
	more, err := s.Open(bracket)
	for more {
		if err := item(); err != nil {
			return err
		}
		more, err = s.Next(bracket)
	}
	return err
}

// Key reads a key and its colon. The bytes are valid until the next call.
func (s *Scanner) Key() ([]byte, error) {
	if s.Peek() != '"' {
		return nil, s.Unexpected("a key in double quotes")
	}
	key, err := s.quoted()
	if err != nil {
		return nil, err
	}
	if s.Peek() != ':' {
		return nil, s.Unexpected("a colon")
	}
	s.at++
	return key, nil
}
