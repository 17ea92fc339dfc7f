// Package jsonrows writes JSON that is compact and still suits eyes, grep and diff:
// a line for each field of the outer object, and a line for each object in such a field's list.
package jsonrows

import (
	"bytes"
	"encoding/json"
	"io"
)

// Write writes value, which must encode as an object, and a final newline.
func Write[T any](w io.Writer, value T) error {
	compact, err := Compact(value)
	if err != nil {
		return err
	}
	_, err = w.Write(append(breakLines(compact), '\n'))
	return err
}

// Compact encodes value on one line, leaving <, > and & as they are.
func Compact[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return out.Bytes()[:out.Len()-1], nil
}

func breakLines(compact []byte) []byte {
	out := make([]byte, 0, len(compact)+len(compact)/8)
	depth, quoted, escaped := 0, false, false
	for i, c := range compact {
		out = append(out, c)
		switch {
		case escaped:
			escaped = false
		case quoted:
			escaped, quoted = c == '\\', c != '"'
		case c == '"':
			quoted = true
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
		switch {
		case quoted:
		case depth == 1 && c == ':':
			out = append(out, ' ')
		case depth == 1 && c == ',':
			out = append(out, "\n "...)
		case depth == 2 && (c == '[' || c == ',') && compact[i+1] == '{':
			out = append(out, "\n  "...)
		}
	}
	return out
}

// List returns items, or an empty list for nil, which would be written as null.
func List[S ~[]E, E any](items S) S {
	if items == nil {
		return S{}
	}
	return items
}
