package jsonrows

import (
	"io"
	"strconv"
)

// Stream writes one object bit by bit, in the layout of [Write], so that long lists need not be in memory.
// It keeps its first error for [Stream.Close].
type Stream struct {
	w               io.Writer
	err             error
	started, inList bool
	rows            int
}

// NewStream starts an object.
func NewStream(w io.Writer) *Stream { return &Stream{w: w} }

func (s *Stream) write(text string, data []byte) {
	if s.err == nil {
		_, s.err = s.w.Write(append([]byte(text), data...))
	}
}

// nextField ends any list, and returns what goes before the next field.
func (s *Stream) nextField() string {
	before := ",\n "
	if !s.started {
		before = "{"
	} else if s.inList {
		before = "]" + before
	}
	s.started, s.inList = true, false
	return before
}

func encode[T any](s *Stream, value T) []byte {
	if s.err != nil {
		return nil
	}
	var compact []byte
	compact, s.err = Compact(value)
	return compact
}

// Fields adds the fields of a struct, which must have one.
func Fields[T any](s *Stream, value T) {
	if object := breakLines(encode(s, value)); s.err == nil {
		s.write(s.nextField(), object[1:len(object)-1])
	}
}

// StartList adds a field whose value is the rows that follow.
func (s *Stream) StartList(name string) {
	s.write(s.nextField()+strconv.Quote(name)+": [", nil)
	s.inList, s.rows = true, 0
}

// Row adds to the list that was started last.
func Row[T any](s *Stream, value T) {
	before := ",\n  "
	if s.rows++; s.rows == 1 {
		before = before[1:]
	}
	s.write(before, encode(s, value))
}

// Close ends the object.
func (s *Stream) Close() error {
	if s.inList {
		s.write("]", nil)
	}
	s.write("}\n", nil)
	return s.err
}
