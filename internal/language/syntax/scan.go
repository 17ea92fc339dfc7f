package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

type kind uint8

const (
	endOfFile  kind = iota
	bareName        // may be a keyword
	quotedName      // in backquotes, and never a keyword
	word            // in double quotes
	number
	symbol
)

type token struct {
	kind       kind
	text       string
	pos        Pos
	start, end int // byte offsets
	comment    int // where the comment lines directly above begin; start if there are none
}

func (t token) isName() bool { return t.kind == bareName || t.kind == quotedName }

// is reports whether the token is that keyword or symbol.
func (t token) is(text string) bool {
	return (t.kind == bareName || t.kind == symbol) && t.text == text
}

func (t token) String() string {
	switch t.kind {
	case endOfFile:
		return "the end of the file"
	case word:
		return fmt.Sprintf("the quoted word %q", t.text)
	}
	return fmt.Sprintf("%q", t.text)
}

type scanner struct {
	text   string
	offset int
	pos    Pos
}

const byteOrderMark = '\uFEFF'

// spellings maps the signs that word processors and input methods produce to those of the grammar.
var spellings = map[rune]string{
	'≤': "<=", '≥': ">=", '≠': "!=", '（': "(", '）': ")", '，': ",", '、': ",", '،': ",", '；': ";", '：': ":", '＝': "=",
}

func startsName(r rune) bool { return unicode.IsLetter(r) || r == '_' }

// continuesName admits the joiners that Persian and the scripts of India need inside a word.
func continuesName(r rune) bool {
	return startsName(r) || r == '-' || unicode.IsNumber(r) || unicode.IsMark(r) || strings.ContainsRune("'’·་\u200C\u200D", r)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func inNumber(r rune) bool { return isDigit(r) || r == '.' }

func endsLine(r rune) bool { return r == '\n' || r == '\r' }

// Normal returns the form in which names are compared.
func Normal(name string) string { return norm.NFC.String(name) }

// QuoteName returns the name as source text, in backquotes if it needs them.
func QuoteName(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	odd := func(r rune) bool { return !continuesName(r) }
	if startsName(first) && !strings.ContainsFunc(name, odd) && !slices.Contains(Keywords, name) {
		return name
	}
	return "`" + name + "`"
}

// QuoteNames returns some names as source text, with a separator between them.
func QuoteNames(names []string, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = QuoteName(name)
	}
	return strings.Join(quoted, separator)
}

// peek returns the next character, or -1 at the end.
func (s *scanner) peek() rune {
	if s.offset == len(s.text) {
		return -1
	}
	r, _ := utf8.DecodeRuneInString(s.text[s.offset:])
	return r
}

func (s *scanner) advance() {
	r, size := utf8.DecodeRuneInString(s.text[s.offset:])
	s.offset += size
	switch {
	case r == '\n' || r == '\r' && s.peek() != '\n':
		s.pos.Line, s.pos.Column = s.pos.Line+1, 1
	case r != byteOrderMark:
		s.pos.Column++
	}
}

func (s *scanner) skip(while func(rune) bool) {
	for r := s.peek(); r >= 0 && while(r); r = s.peek() {
		s.advance()
	}
}

// skipBlanks passes spaces and comments. It returns where the comment lines directly above the next token begin.
func (s *scanner) skipBlanks() int {
	comment, commentLine, tokenLine := -1, 0, s.pos.Line
	if s.offset == 0 {
		tokenLine = -1
	}
	for {
		s.skip(func(r rune) bool {
			return unicode.IsSpace(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
		})
		if comment < 0 || s.pos.Line > commentLine+1 || commentLine == tokenLine {
			comment = s.offset
		}
		if s.peek() != '#' {
			return comment
		}
		commentLine = s.pos.Line
		s.skip(func(r rune) bool { return !endsLine(r) })
	}
}

func (s *scanner) next() (token, error) {
	afterLast := s.pos
	comment := s.skipBlanks()
	t := token{pos: s.pos, start: s.offset, comment: comment}
	var err error
	switch r := s.peek(); {
	case r < 0:
		t.pos = afterLast // where the missing text belongs, not on a blank line below it
	case startsName(r):
		s.skip(continuesName)
		t.kind, t.text = bareName, Normal(s.text[t.start:s.offset])
	case inNumber(r) || r == '-' && s.offset+1 < len(s.text) && inNumber(rune(s.text[s.offset+1])):
		s.advance()
		s.skip(inNumber)
		t.kind, t.text = number, s.text[t.start:s.offset]
	case r == '`':
		t.kind = quotedName
		t.text, err = s.quoted("`")
	case r == '"':
		t.kind = word
		t.text, err = s.quoted(`"`)
	case r == '“' || r == '„':
		t.kind = word
		t.text, err = s.quoted("”“")
	default:
		t.kind = symbol
		t.text, err = s.symbol(r)
	}
	t.end = s.offset
	return t, err
}

func (s *scanner) quoted(closers string) (string, error) {
	opening := s.pos
	s.advance()
	start := s.offset
	s.skip(func(r rune) bool { return !unicode.IsControl(r) && !strings.ContainsRune(closers, r) })
	text := s.text[start:s.offset]
	if r := s.peek(); r < 0 || unicode.IsControl(r) {
		return "", opening.Errorf("this quotation mark is not closed on its line")
	}
	if text == "" {
		return "", opening.Errorf("expected a word between the quotation marks")
	}
	s.advance()
	return Normal(text), nil
}

func (s *scanner) symbol(r rune) (string, error) {
	pos, start := s.pos, s.offset
	s.advance()
	switch {
	case strings.ContainsRune("<>!", r) && s.peek() == '=':
		s.advance()
		return s.text[start:s.offset], nil
	case strings.ContainsRune("(),;:=<>[]", r):
		return s.text[start:s.offset], nil
	case spellings[r] != "":
		return spellings[r], nil
	}
	advice := map[rune]string{
		'&': `; write "and"`, '∧': `; write "and"`, '|': `; write "or"`, '∨': `; write "or"`,
		'!': `; write "not"`, '¬': `; write "not"`, '~': `; write "not"`, '∃': `; write "exists"`, '◇': `; write "sometime"`,
		'\'': "; a word stands in double quotes", '/': `; a comment begins with "#"`,
		'{': "; a lexicon holds definitions such as: verb sink(patient) = descending(patient)",
	}
	return "", pos.Errorf("unexpected character %q%s", r, advice[r])
}

// checkEncoding locates the first byte that is not UTF-8.
func (s scanner) checkEncoding() error {
	if utf8.ValidString(s.text) {
		return nil
	}
	s.skip(func(r rune) bool { return r != utf8.RuneError })
	return s.pos.Errorf("this is not UTF-8 text; save the file as UTF-8")
}
