// Package jsonfile decodes the JSON files that users write, with errors that give the line, the column and the cause.
package jsonfile

import (
	"bytes"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/base/textenc"
)

// maxValues bounds the numbers, strings, lists and objects of one file.
const maxValues = 20_000_000

// Decode reads the content of the file called name into a value, as encoding/json does.
// It takes a byte order mark and UTF-16. It refuses unknown and repeated keys, and lists of the wrong length for an array.
func Decode[T any](name string, data []byte, into *T) error {
	return decode(name, data, into, checker{})
}

// DecodeOpen is [Decode] for formats to which anyone may add fields: unknown keys are passed over.
func DecodeOpen[T any](name string, data []byte, into *T) error {
	return decode(name, data, into, checker{open: true})
}

func decode[T any](name string, data []byte, into *T, c checker) error {
	data, err := textenc.UTF8(data)
	if err != nil {
		return jsonscan.InFile(name, err)
	}
	scanner := jsonscan.New(bytes.NewReader(data))
	defer scanner.Release()
	scanner.MaxValues = maxValues
	root, err := scanner.Value()
	if err == nil {
		err = scanner.End()
	}
	if err == nil {
		c.fields = map[reflect.Type]map[string]reflect.Type{}
		err = c.check(root, reflect.TypeFor[T](), "the file")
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

// checker compares a file's values with the Go type that is to hold them, while their places are still known.
type checker struct {
	open   bool
	fields map[reflect.Type]map[string]reflect.Type
}

func (c checker) check(v jsonscan.Value, t reflect.Type, what string) error {
	nullable := t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	// Null leaves a key at its default. In a list of numbers it would silently become 0.
	isMember := v.Key != ""
	if v.Kind == jsonscan.Null && (isMember || nullable) || decodesItself(t) {
		return nil
	}
	if wanted := mismatch(v, t); wanted != "" {
		return v.Errorf("%s must be %s, not %s", what, wanted, v.Describe())
	}
	if v.Kind == jsonscan.Object {
		return c.checkMembers(v, t)
	}
	for _, item := range v.Items {
		if err := c.check(item, t.Elem(), "an item of "+strings.TrimPrefix(what, "an item of ")); err != nil {
			return err
		}
	}
	return nil
}

func decodesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return t.Kind() == reflect.Interface || pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) ||
		pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// mismatch says what a value of type t looks like, or returns "" if v is one.
func mismatch(v jsonscan.Value, t reflect.Type) string {
	wanted := jsonscan.Number
	switch t.Kind() {
	case reflect.Bool:
		wanted = jsonscan.Bool
	case reflect.String:
		wanted = jsonscan.String
	case reflect.Struct, reflect.Map:
		wanted = jsonscan.Object
	case reflect.Slice:
		wanted = jsonscan.List
	case reflect.Array:
		if wanted = jsonscan.List; v.Kind != wanted || len(v.Items) != t.Len() {
			return fmt.Sprintf("a list of exactly %d items", t.Len())
		}
	case reflect.Float32, reflect.Float64:
		if number, _ := jsonscan.ParseNumber(v.Text); v.Kind == wanted && (math.IsNaN(number) || math.IsInf(number, 0)) {
			return "a finite number"
		}
	default:
		_, signed := strconv.ParseInt(v.Text, 10, 64)
		_, unsigned := strconv.ParseUint(v.Text, 10, 64)
		if v.Kind != wanted || signed != nil && unsigned != nil {
			return "a whole number"
		}
	}
	if v.Kind != wanted {
		return wanted.String()
	}
	return ""
}

func (c checker) checkMembers(object jsonscan.Value, t reflect.Type) error {
	seen := make(map[string]bool, len(object.Items))
	for _, member := range object.Items {
		key, memberType := member.Key, reflect.Type(nil)
		if t.Kind() == reflect.Map {
			memberType = t.Elem()
		} else {
			key = strings.ToLower(key)
			memberType = c.fieldsOf(t)[key]
		}
		switch {
		case seen[key]:
			return member.KeyAt.Errorf("the key %q is given twice", member.Key)
		case memberType == nil && c.open:
			continue
		case memberType == nil:
			known := slices.Sorted(maps.Keys(c.fieldsOf(t)))
			hint := suggest.Hint(key, known)
			if hint == "" {
				hint = "; the keys here are " + strings.Join(known, ", ")
			}
			return member.KeyAt.Errorf("unknown key %q%s", member.Key, hint)
		}
		seen[key] = true
		if err := c.check(member, memberType, strconv.Quote(member.Key)); err != nil {
			return err
		}
	}
	return nil
}

// fieldsOf returns the types of a struct's fields by their keys, in lower case.
func (c checker) fieldsOf(t reflect.Type) map[string]reflect.Type {
	if fields, ok := c.fields[t]; ok {
		return fields
	}
	fields := map[string]reflect.Type{}
	depths := map[string]int{}
	for _, field := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "-" || !field.IsExported() || field.Anonymous && key == "" {
			continue
		}
		if key == "" {
			key = field.Name
		}
		key = strings.ToLower(key)
		if depth, taken := depths[key]; !taken || len(field.Index) < depth {
			fields[key], depths[key] = field.Type, len(field.Index)
		}
	}
	c.fields[t] = fields
	return fields
}
