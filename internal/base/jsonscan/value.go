package jsonscan

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"
	"unicode/utf8"
)

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "text", "a list", "an object"}[k]
}

// Value is a JSON value and its place.
type Value struct {
	Position
	Kind Kind
	// Key and KeyAt are set on the members of an object.
	Key   string
	KeyAt Position
	// Text is a string's content, or a number or truth value as written.
	Text  string
	Items []Value
}

// Describe names the value for a message.
func (v Value) Describe() string {
	switch v.Kind {
	case String:
		return fmt.Sprintf("%.40q", v.Text)
	case Number, Bool:
		return fmt.Sprintf("%.40s", v.Text)
	}
	return v.Kind.String()
}

// Member returns what an object has under a key, in that letter case or else in any, or the zero Value.
func (v Value) Member(key string) (found Value) {
	for _, item := range v.Items {
		if item.Key == key || found.Key == "" && strings.EqualFold(item.Key, key) {
			found = item
		}
	}
	return found
}

// head reads the next value, unless that is a list or an object: then it gives the kind and place, and reads nothing.
func (s *Scanner) head() (v Value, err error) {
	v.Position = s.Position()
	switch s.Peek() {
	case '[':
		v.Kind = List
	case '{':
		v.Kind = Object
	default:
		var text []byte
		v.Kind, text, err = s.scalar()
		v.Text = string(text)
	}
	s.values++
	return v, err
}

// Value reads the next value whole.
func (s *Scanner) Value() (Value, error) {
	switch {
	case s.values >= maxValues:
		return Value{}, s.Position().Errorf("more than the limit of %d values", maxValues)
	case s.kept > maxKept:
		return Value{}, s.Position().Errorf("more than the limit of %d MiB of names and other text", maxKept>>20)
	}
	v, err := s.head()
	if s.kept += len(v.Text); v.Kind != List && v.Kind != Object {
		return v, err
	}
	bracket := s.Peek()
	err = s.Each(bracket, func() error {
		key, keyAt := "", s.Position()
		if bracket == '{' {
			text, err := s.Key()
			if err != nil {
				return err
			}
			key, s.kept = string(text), s.kept+len(text)
		}
		item, err := s.Value()
		item.Key, item.KeyAt = key, keyAt
		v.Items = append(v.Items, item)
		return err
	})
	return v, err
}

// Skip reads the next value and keeps none of it.
func (s *Scanner) Skip() error {
	if s.skipped++; s.skipped > s.MaxSkipped {
		return s.Position().Errorf("more than the limit of %d values under keys that are not known", s.MaxSkipped)
	}
	bracket := s.Peek()
	if bracket != '[' && bracket != '{' {
		_, _, err := s.scalar()
		return err
	}
	return s.Each(bracket, func() error {
		if bracket == '{' {
			if _, err := s.Key(); err != nil {
				return err
			}
		}
		return s.Skip()
	})
}

// Float reads a number, in quotes or not. Whatever [ParseNumber] takes for "no value" is NaN, and so is null.
func (s *Scanner) Float() (float64, error) {
	at := s.Position()
	if c := s.Peek(); c == '[' || c == '{' {
		return 0, s.Unexpected("a number")
	}
	kind, text, err := s.scalar()
	if err != nil || kind == Null {
		return math.NaN(), err
	}
	number, ok := ParseNumber(string(text))
	if !ok {
		return 0, at.Errorf("%s is not a number%s", Value{Kind: kind, Text: string(text)}.Describe(), commaHint(text))
	}
	return number, nil
}

func commaHint(text []byte) string {
	if _, ok := ParseNumber(strings.Replace(string(text), ",", ".", 1)); ok {
		return "; write a decimal point, and no separator between thousands"
	}
	return ""
}

// scalar reads a value that is no list or object. The bytes are valid until the next call.
func (s *Scanner) scalar() (Kind, []byte, error) {
	if s.Peek() == '"' {
		text, err := s.quoted()
		return String, text, err
	}
	rest := s.fill(maxWord + 1)
	n := 0
	for n < len(rest) && n <= maxWord && isWordByte(rest[n]) {
		n++
	}
	if n == 0 {
		return Null, nil, s.Unexpected("a value")
	}
	word := rest[:n]
	kind, ok := wordKind(word)
	switch {
	case n > maxWord:
		return Null, nil, s.here().Errorf("a number is longer than the limit of %d digits", maxWord)
	case n == len(rest) && (s.depth > 0 || s.failure != io.EOF):
		s.at += n
		return Null, nil, s.ended()
	case !ok:
		return Null, nil, s.here().Errorf("%.40q is not a JSON value; %s", word, wordHint(string(word)))
	}
	s.at += n
	return kind, word, nil
}

func isWordByte(c byte) bool {
	return c-'0' <= 9 || c|0x20-'a' < 26 || c == '.' || c == '-' || c == '+' || c == '_'
}

func wordKind(word []byte) (Kind, bool) {
	switch string(word) {
	case "null":
		return Null, true
	case "true", "false":
		return Bool, true
	}
	_, ok := ParseNumber(string(word))
	return Number, ok
}

func wordHint(word string) string {
	switch lower := strings.ToLower(word); lower {
	case "true", "false", "null":
		return "write " + lower
	case "none", "nil", "undefined":
		return "write null"
	}
	if word[0] <= '9' {
		return "check the number"
	}
	return "put text in double quotes"
}

// quoted reads the string that starts at the next byte.
func (s *Scanner) quoted() ([]byte, error) {
	start := s.here()
	s.at++
	s.text = append(s.text[:0], '"')
	for escaped := false; ; s.at++ {
		if s.at == len(s.buffer) && len(s.fill(1)) == 0 {
			s.values++
			return nil, s.ended()
		}
		c := s.buffer[s.at]
		s.text = append(s.text, c)
		switch {
		case c == '"' && !escaped:
			s.at++
			return unquote(s.text, start)
		case c == '\n' || c == '\r':
			return nil, start.Errorf("this text has no closing quote on its line")
		case len(s.text) > MaxToken:
			return nil, start.Errorf("this text is longer than the limit of %d MiB", MaxToken>>20)
		case !utf8.RuneStart(c):
			s.lineStart++
		}
		escaped = c == '\\' && !escaped
	}
}

func unquote(quoted []byte, at Position) ([]byte, error) {
	if !utf8.Valid(quoted) {
		return nil, at.Errorf("this text is not UTF-8; save the file as UTF-8")
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1], nil
	}
	var text string
	if json.Unmarshal(quoted, &text) != nil {
		return nil, at.Errorf(`this text has a bad escape or a control character; write a backslash as \\`)
	}
	return []byte(text), nil
}
