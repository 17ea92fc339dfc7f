// Package jsonfile decodes the JSON files that users write, and saved analyses, with errors that give the line, the column and the cause.
//
// A file is first checked as a stream against the Go type that is to hold it. That takes no memory, and
// measures how much decoding will take. A whole number may be written as 12.0 or 1.2e1.
package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/textenc"
)

// The limits of a file. An analysis reaches them at over a million relations.
const (
	// MaxBytes bounds its size.
	MaxBytes = 256 << 20
	// maxMemory bounds the bytes that its values take once they are decoded.
	maxMemory = 256 << 20
	// maxSkipped bounds the values that are passed over.
	maxSkipped = 20_000_000
)

// policy says what becomes of an unknown key.
type policy int

const (
	refuse policy = iota
	warn
	passOver
)

// Decode reads the content of the file called name into a value, as encoding/json does.
// It takes a byte order mark and UTF-16. It refuses unknown and repeated keys, and lists of the wrong length for an array.
func Decode[T any](name string, data []byte, into *T) error {
	return decode(name, data, into, &checker{unknown: refuse})
}

// DecodeOpen is [Decode] for what programs write, and for a look at part of a file: unknown keys are passed over.
func DecodeOpen[T any](name string, data []byte, into *T) error {
	return decode(name, data, into, &checker{unknown: passOver})
}

// Unread lists the keys that a format has beyond those of its Go type, by the key of the
// object or list in which they stand. That of the top level is "".
type Unread map[string][]string

// DecodeWarning is [Decode] with a warning, and no error, for each unknown key that is not a remark.
func DecodeWarning[T any](name string, data []byte, into *T, unread Unread) (warnings []string, err error) {
	c := &checker{unknown: warn, unread: unread}
	err = decode(name, data, into, c)
	return c.warnings, err
}

func decode[T any](name string, data []byte, into *T, c *checker) error {
	data, err := textenc.UTF8(data)
	if err == nil {
		data, err = c.checkFile(data, reflect.TypeFor[T]())
	}
	if err == nil {
		err = reword(json.Unmarshal(data, into), data)
	}
	if err != nil {
		return jsonscan.InFile(name, err)
	}
	return nil
}

// reword puts what only encoding/json could find into the user's terms.
func reword(err error, data []byte) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok && syntax.Offset <= int64(len(data)) {
		before := data[:max(syntax.Offset-1, 0)]
		line := before[bytes.LastIndexByte(before, '\n')+1:]
		at := jsonscan.Position{Line: bytes.Count(before, []byte("\n")) + 1, Column: len(bytes.Runes(line)) + 1}
		return at.Errorf("%v", err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q cannot take this %s", wrong.Field, wrong.Value)
	}
	return err
}
