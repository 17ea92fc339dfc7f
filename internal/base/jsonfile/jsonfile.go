// Package jsonfile decodes the JSON files that users write, and saved analyses, with errors that give the line, the column and the cause.
//
// The JSON library parses a file once, and each value is checked and stored as it comes. A whole number may be written as 12.0 or 1.2e1.
package jsonfile

import (
	"reflect"

	"github.com/abigail/abigail/internal/base/jsonscan"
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

// Decode reads the content of the file called name into an empty value, whose fields are tagged as for encoding/json.
// It takes a byte order mark and UTF-16. It refuses unknown and repeated keys, and lists of the wrong length for an array.
// A [jsonscan.Value] takes whatever is written, with its positions.
func Decode[T any](name string, data []byte, into *T) error {
	return decodeFile(name, data, into, newDecoder[T](refuse, nil))
}

// DecodeValue is [Decode] for what has been parsed already. T must hold no type that decodes itself, since there is no text to give it.
func DecodeValue[T any](name string, v jsonscan.Value, into *T) error {
	if err := newDecoder[T](refuse, nil).decode(v, reflect.ValueOf(into).Elem(), site{}); err != nil {
		return jsonscan.InFile(name, err)
	}
	return nil
}

// DecodeOpen is [Decode] for what programs write, and for a look at part of a file: unknown keys are passed over.
func DecodeOpen[T any](name string, data []byte, into *T) error {
	return decodeFile(name, data, into, newDecoder[T](passOver, nil))
}

// Unread lists the keys that a format has beyond those of its Go type, by the key of the
// object or list in which they stand. That of the top level is "".
type Unread map[string][]string

// DecodeWarning is [Decode] with a warning, and no error, for each unknown key that is not a remark.
func DecodeWarning[T any](name string, data []byte, into *T, unread Unread) (warnings []string, err error) {
	d := newDecoder[T](warn, unread)
	err = decodeFile(name, data, into, d)
	return d.warnings, err
}

func decodeFile[T any](name string, data []byte, into *T, d *decoder) error {
	value := *into
	if err := d.parse(data, reflect.ValueOf(&value).Elem()); err != nil {
		return jsonscan.InFile(name, err)
	}
	*into = value
	return nil
}
