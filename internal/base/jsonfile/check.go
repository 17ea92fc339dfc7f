package jsonfile

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
)

// looseValueSize is the memory, in bytes, allowed for each value inside a type that decodes itself: two strings.
const looseValueSize = 32

// checker compares a file's values with the Go type that is to hold them, while their places are still known.
type checker struct {
	*jsonscan.Scanner
	unknown policy
	unread  Unread
	root    reflect.Type
	shapes  map[reflect.Type]*shape
	memory  int
	// respelt is text[:copied], with whole numbers written as encoding/json wants them.
	text, respelt []byte
	copied        int
	warned        map[[2]string]bool // by place and key
	warnings      []string
}

// site is where a value stands: under a key, or in a list that does. The file itself has no key.
type site struct {
	key    string
	inList bool
}

func (s site) String() string {
	name := "the file"
	if s.key != "" {
		name = strconv.Quote(s.key)
	}
	if s.inList {
		return "an item of " + name
	}
	return name
}

// checkFile returns the text to decode.
func (c *checker) checkFile(text []byte, t reflect.Type) ([]byte, error) {
	c.Scanner, c.text, c.root = jsonscan.New(bytes.NewReader(text)), text, t
	defer c.Release()
	c.MaxSkipped, c.shapes, c.warned = maxSkipped, map[reflect.Type]*shape{}, map[[2]string]bool{}
	if err := c.check(t, site{}); err != nil {
		return nil, err
	}
	if c.copied > 0 {
		text = append(c.respelt, text[c.copied:]...)
	}
	return text, c.End()
}

// reserve counts memory that decoding will take.
func (c *checker) reserve(size int) error {
	if c.memory += size; c.memory > maxMemory {
		return c.Position().Errorf("the values up to here would take more than the limit of %d MiB of memory", maxMemory>>20)
	}
	return nil
}

func (c *checker) check(t reflect.Type, at site) error {
	// Null leaves a key at its default. In a list of numbers it would silently become 0.
	nullable := t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || at.key != "" && !at.inList
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
		c.memory += int(t.Size())
	}
	if c.shapeOf(t).decodesItself {
		return c.measure()
	}
	v, err := c.Head()
	if err != nil || v.Kind == jsonscan.Null && nullable {
		return err
	}
	if wanted := mismatch(v, t); wanted != "" {
		return v.Errorf("%s must be %s, not %s", at, wanted, v.Describe())
	}
	switch {
	case t.Kind() == reflect.Struct:
		return c.checkFields(t, at)
	case t.Kind() == reflect.Map:
		return c.checkEntries(t)
	case v.Kind == jsonscan.List:
		return c.checkItems(t, at, v)
	case v.Kind == jsonscan.String:
		return c.reserve(len(v.Text))
	case isWhole(t) && strings.ContainsAny(v.Text, ".eE"):
		c.respell(v.Text)
	}
	return nil
}

// measure reserves memory for a value of any shape.
func (c *checker) measure() error {
	v, err := c.Head()
	if err == nil {
		err = c.reserve(looseValueSize + len(v.Text))
	}
	switch {
	case err != nil:
		return err
	case v.Kind == jsonscan.List:
		return c.Each('[', c.measure)
	case v.Kind == jsonscan.Object:
		return c.eachMember(func(key string, _ jsonscan.Position) error {
			c.memory += len(key)
			return c.measure()
		})
	}
	return nil
}

func (c *checker) eachMember(read func(key string, at jsonscan.Position) error) error {
	return c.Each('{', func() error {
		at := c.Position()
		key, err := c.Key()
		if err != nil {
			return err
		}
		return read(string(key), at)
	})
}

func (c *checker) checkItems(t reflect.Type, at site, list jsonscan.Value) error {
	count := 0
	err := c.Each('[', func() error {
		if count++; t.Kind() == reflect.Slice {
			if err := c.reserve(int(t.Elem().Size())); err != nil {
				return err
			}
		}
		return c.check(t.Elem(), site{at.key, true})
	})
	if err == nil && t.Kind() == reflect.Array && count != t.Len() {
		return list.Errorf("%s must be a list of exactly %d items, not of %d", at, t.Len(), count)
	}
	return err
}

func (c *checker) checkEntries(t reflect.Type) error {
	const spare = 4 // a map has up to two slots for an entry, and seen has as many
	seen := map[string]bool{}
	return c.eachMember(func(key string, at jsonscan.Position) error {
		if seen[key] {
			return at.Errorf("the key %q is given twice", key)
		}
		seen[key] = true
		if err := c.reserve(spare*int(t.Key().Size()+t.Elem().Size()) + len(key)); err != nil {
			return err
		}
		return c.check(t.Elem(), site{key: key})
	})
}

func (c *checker) checkFields(t reflect.Type, object site) error {
	s := c.shapeOf(t)
	seen := make([]bool, len(s.keys))
	return c.eachMember(func(key string, at jsonscan.Position) error {
		i, known := s.index[strings.ToLower(key)]
		switch {
		case !known:
			return c.skipUnknown(key, at, s, object)
		case seen[i]:
			return at.Errorf("the key %q is given twice", key)
		}
		seen[i] = true
		return c.check(s.types[i], site{key: key})
	})
}

// respell writes the whole number that has just been read as plain digits.
func (c *checker) respell(written string) {
	number, _ := jsonscan.ParseNumber(written)
	end := int(c.Offset())
	c.respelt = strconv.AppendInt(append(c.respelt, c.text[c.copied:end-len(written)]...), int64(number), 10)
	c.copied = end
}

func decodesItself(t reflect.Type) bool {
	pointer := reflect.PointerTo(t)
	return t.Kind() == reflect.Interface || pointer.Implements(reflect.TypeFor[json.Unmarshaler]()) ||
		pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func isWhole(t reflect.Type) bool { return t.Kind() >= reflect.Int && t.Kind() <= reflect.Uint64 }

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
		if wanted = jsonscan.List; v.Kind != wanted {
			return fmt.Sprintf("a list of exactly %d items", t.Len())
		}
	case reflect.Float32, reflect.Float64:
		if number, _ := jsonscan.ParseNumber(v.Text); v.Kind == wanted && (math.IsNaN(number) || math.IsInf(number, 0)) {
			return "a finite number"
		}
	default:
		if v.Kind != wanted || !spellsWhole(v.Text) {
			return "a whole number"
		}
	}
	if v.Kind != wanted {
		return wanted.String()
	}
	return ""
}

func spellsWhole(text string) bool {
	const exactBelow = 1 << 53 // from here on, a float64 may stand for a neighbour of what was written
	if number, _ := jsonscan.ParseNumber(text); math.Abs(number) < exactBelow {
		return number == math.Trunc(number)
	}
	_, signed := strconv.ParseInt(text, 10, 64)
	_, unsigned := strconv.ParseUint(text, 10, 64)
	return signed == nil || unsigned == nil
}
