package textgrid

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/abigail/abigail/internal/study/annotation"
)

// kind is a kind of datum, worded for messages.
type kind string

const (
	number kind = "a number"
	text   kind = "text in quotes"
	flag   kind = "a flag such as <exists>"
	end    kind = "the end of the file"
)

// scanner picks the data out of the long and the short form alike, and skips the words between.
// After its first error it returns zero values, so that callers need check only now and then.
type scanner struct {
	rest string
	line int
	err  error
	// annotations counts those kept so far.
	annotations int
}

func (s *scanner) checkSize(tiers int) {
	if err := annotation.CheckSize(tiers, s.annotations); err != nil {
		s.failf("%v", err)
	}
}

func (s *scanner) peek() (kind, string) {
	ahead := *s
	return ahead.next()
}

func (s *scanner) failf(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("line %d: %s", s.line, fmt.Sprintf(format, args...))
	}
}

func (s *scanner) take(n int) string {
	taken := s.rest[:n]
	s.rest, s.line = s.rest[n:], s.line+strings.Count(taken, "\n")
	return taken
}

// takeUntil takes at least one byte, and then all up to a character that stops it.
func (s *scanner) takeUntil(stops func(rune) bool) string {
	if n := strings.IndexFunc(s.rest[1:], stops); n >= 0 {
		return s.take(n + 1)
	}
	return s.take(len(s.rest))
}

func endsWord(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`="![`, r) }

func (s *scanner) next() (kind, string) {
	for {
		s.take(len(s.rest) - len(strings.TrimLeftFunc(s.rest, func(r rune) bool { return unicode.IsSpace(r) || r == '=' })))
		if s.rest == "" {
			return end, ""
		}
		switch c := s.rest[0]; {
		case c == '"':
			content, rest := annotation.CutQuoted(s.rest[1:])
			if rest == "" {
				s.failf("a quotation mark is never closed; the file may be cut short")
				return end, ""
			}
			s.take(len(s.rest) - len(rest) + 1)
			return text, content
		case c == '!':
			s.takeUntil(func(r rune) bool { return r == '\n' })
		case c == '[':
			s.takeUntil(func(r rune) bool { return r == ']' || r == '\n' })
		case c == '<':
			return flag, s.takeUntil(endsWord)
		case strings.IndexByte("+-.0123456789", c) >= 0:
			return number, s.takeUntil(endsWord)
		default:
			s.takeUntil(endsWord)
		}
	}
}

func (s *scanner) expect(want kind, what string) string {
	if s.err != nil {
		return ""
	}
	switch got, value := s.next(); {
	case got == want:
		return value
	case got == end:
		s.failf("the file ends before %s; it is cut short, or a size in it is too high", what)
	default:
		s.failf("%s should be %s, but here is %q; a size may be wrong, or a quotation mark not doubled", what, want, value)
	}
	return ""
}

// time reads seconds and returns the nearest millisecond.
func (s *scanner) time(what string) int64 {
	value := s.expect(number, what)
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || !(math.Abs(seconds*1000) <= annotation.MaxMillis) {
		s.failf("%s is %q, which is not a time in seconds with a decimal point, up to 49 days", what, value)
		return 0
	}
	return int64(math.Round(seconds * 1000))
}

func (s *scanner) count(what string) int {
	value := s.expect(number, what)
	n, err := strconv.Atoi(value)
	if err != nil || n < 0 {
		s.failf("%s is %q, which is not a count", what, value)
	}
	return n
}
