package jsonfile

import (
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

// decoder stores values in the Go types that are to hold them. Unlike the library's, it can warn of every unknown key,
// count memory before it is taken, and take values that have been parsed already.
type decoder struct {
	parser          *parser // nil if they have been
	unknown         policy
	unread          Unread
	root            reflect.Type
	fields          map[reflect.Type]fieldsByKey
	memory, skipped int
	warned          map[[2]string]bool // by place and key
	warnings        []string
}

func newDecoder[T any](unknown policy, unread Unread) *decoder {
	return &decoder{
		unknown: unknown, unread: unread, root: reflect.TypeFor[T](),
		fields: map[reflect.Type]fieldsByKey{}, warned: map[[2]string]bool{},
	}
}

func (d *decoder) eachItem(v jsonscan.Value, visit func(jsonscan.Value) error) error {
	if d.parser != nil && (v.Kind == jsonscan.List || v.Kind == jsonscan.Object) {
		return d.parser.eachItem(v, visit)
	}
	for _, item := range v.Items {
		if err := visit(item); err != nil {
			return err
		}
	}
	return nil
}

// reserve counts the memory that is about to be taken for a value.
func (d *decoder) reserve(v jsonscan.Value, size int) error {
	if d.memory += size; d.memory > maxMemory {
		return v.Errorf("the values up to here would take more than the limit of %d MiB of memory", maxMemory>>20)
	}
	return nil
}

func (d *decoder) decode(v jsonscan.Value, into reflect.Value, at site) error {
	kind := into.Kind()
	// Null leaves a key at its default. In a list of numbers it would silently become 0.
	nullable := kind == reflect.Pointer || kind == reflect.Slice || at.key != "" && !at.inList
	switch special := into.Addr().Interface().(type) {
	case *jsonscan.Value:
		return d.decodeTree(v, special)
	case json.Unmarshaler:
		return d.decodeCustom(v, special)
	}
	switch {
	case v.Kind == jsonscan.Null && nullable:
		return nil
	case kind == reflect.Pointer:
		return d.decode(v, d.allocate(into), at)
	case kind == reflect.Struct && v.Kind == jsonscan.Object:
		return d.decodeFields(v, into, at)
	case kind == reflect.Map && v.Kind == jsonscan.Object:
		return d.decodeEntries(v, into)
	case kind == reflect.Slice && v.Kind == jsonscan.List:
		return d.decodeSlice(v, into, at)
	case kind == reflect.Array && v.Kind == jsonscan.List:
		return d.decodeArray(v, into, at)
	case kind == reflect.String && v.Kind == jsonscan.String:
		into.SetString(v.Text)
		return d.reserve(v, len(v.Text))
	case kind == reflect.Bool && v.Kind == jsonscan.Bool:
		into.SetBool(v.Text == "true")
		return nil
	case v.Kind == jsonscan.Number && setNumber(into, v.Text):
		return nil
	}
	return v.Errorf("%s must be %s, not %s", at, wanted(into, v), v.Describe())
}

// allocate returns what a pointer points to, which it makes if need be.
func (d *decoder) allocate(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		d.memory += int(pointer.Type().Elem().Size())
		pointer.Set(reflect.New(pointer.Type().Elem()))
	}
	return pointer.Elem()
}

func (d *decoder) decodeArray(list jsonscan.Value, into reflect.Value, at site) error {
	count := 0
	err := d.eachItem(list, func(item jsonscan.Value) error {
		if count++; count > into.Len() {
			return d.skip(item)
		}
		return d.decode(item, into.Index(count-1), site{at.key, true})
	})
	if err == nil && count != into.Len() {
		return list.Errorf("%s must be a list of exactly %d items, not of %d", at, into.Len(), count)
	}
	return err
}

// chunkItems is the length of the pieces in which a long list is stored until its end is known.
// To copy it as it grows would take several times the memory that is counted.
const chunkItems = 4096

// decodeSlice stores the items of a list, or the members of an object.
func (d *decoder) decodeSlice(list jsonscan.Value, into reflect.Value, at site) error {
	var full []reflect.Value
	into.Set(reflect.MakeSlice(into.Type(), 0, 0))
	err := d.eachItem(list, func(item jsonscan.Value) error {
		if err := d.reserve(item, int(into.Type().Elem().Size())); err != nil {
			return err
		}
		if into.Len() == chunkItems {
			full = append(full, into.Slice(0, chunkItems))
			into.Set(reflect.MakeSlice(into.Type(), 0, chunkItems))
		}
		into.Grow(1)
		into.SetLen(into.Len() + 1)
		return d.decode(item, into.Index(into.Len()-1), site{at.key, true})
	})
	if err != nil || full == nil {
		return err
	}
	whole := reflect.MakeSlice(into.Type(), 0, len(full)*chunkItems+into.Len())
	for _, chunk := range append(full, into) {
		whole = reflect.AppendSlice(whole, chunk)
	}
	into.Set(whole)
	return nil
}

func (d *decoder) decodeEntries(object jsonscan.Value, into reflect.Value) error {
	const spare = 4 // a map has up to two slots for an entry, and as many again while it grows
	t := into.Type()
	into.Set(reflect.MakeMap(t))
	return d.eachItem(object, func(member jsonscan.Value) error {
		key, value := reflect.ValueOf(member.Key).Convert(t.Key()), reflect.New(t.Elem()).Elem()
		if into.MapIndex(key).IsValid() {
			return member.KeyAt.Errorf("the key %q is given twice", member.Key)
		}
		if err := d.reserve(member, spare*int(t.Key().Size()+t.Elem().Size())+len(member.Key)); err != nil {
			return err
		}
		err := d.decode(member, value, site{key: member.Key})
		into.SetMapIndex(key, value)
		return err
	})
}

func (d *decoder) decodeFields(object jsonscan.Value, into reflect.Value, at site) error {
	fields, seen := d.fieldsOf(into.Type()), map[string]bool{}
	return d.eachItem(object, func(member jsonscan.Value) error {
		key := strings.ToLower(member.Key)
		field, known := fields[key]
		switch {
		case !known:
			return d.skipUnknown(member, into.Type(), at)
		case seen[key]:
			return member.KeyAt.Errorf("the key %q is given twice", member.Key)
		}
		seen[key] = true
		target := into
		for _, i := range field.Index { // through any embedded structs
			if target.Kind() == reflect.Pointer {
				target = d.allocate(target)
			}
			target = target.Field(i)
		}
		return d.decode(member, target, site{key: member.Key})
	})
}

func (d *decoder) decodeTree(v jsonscan.Value, into *jsonscan.Value) error {
	*into = v
	if v.Kind != jsonscan.List && v.Kind != jsonscan.Object {
		return nil
	}
	return d.decodeSlice(v, reflect.ValueOf(&into.Items).Elem(), site{})
}

// decodeCustom gives a type that decodes itself the text of its value.
func (d *decoder) decodeCustom(v jsonscan.Value, into json.Unmarshaler) error {
	start := d.parser.start
	if err := d.measure(v); err != nil {
		return err
	}
	if err := into.UnmarshalJSON(d.parser.text[start:d.parser.end]); err != nil {
		return v.Errorf("%v", err)
	}
	return nil
}

// measure reserves memory for a value of any shape.
func (d *decoder) measure(v jsonscan.Value) error {
	if err := d.reserve(v, looseValueSize+len(v.Key)+len(v.Text)); err != nil {
		return err
	}
	return d.eachItem(v, d.measure)
}

func (d *decoder) skip(v jsonscan.Value) error {
	if d.skipped++; d.skipped > maxSkipped {
		return v.Errorf("more than the limit of %d values under keys that are not known", maxSkipped)
	}
	return d.eachItem(v, d.skip)
}

// setNumber reports whether the number fits, and stores it if so.
func setNumber(into reflect.Value, text string) bool {
	const exactBelow = 1 << 53 // from here on, a float64 may stand for a neighbour of what was written
	number, _ := jsonscan.ParseNumber(text)
	if into.CanFloat() {
		into.SetFloat(number)
		return !math.IsNaN(number) && !math.IsInf(number, 0)
	}
	if math.Abs(number) < exactBelow && number == math.Trunc(number) {
		text = strconv.FormatInt(int64(number), 10)
	}
	switch {
	case into.CanInt():
		n, err := strconv.ParseInt(text, 10, into.Type().Bits())
		into.SetInt(n)
		return err == nil
	case into.CanUint():
		n, err := strconv.ParseUint(text, 10, into.Type().Bits())
		into.SetUint(n)
		return err == nil
	}
	return false
}

// wanted says what should have stood in the place of a value.
func wanted(into reflect.Value, found jsonscan.Value) string {
	switch kind := into.Kind(); {
	case kind == reflect.Bool:
		return jsonscan.Bool.String()
	case kind == reflect.String:
		return jsonscan.String.String()
	case kind == reflect.Slice:
		return jsonscan.List.String()
	case kind == reflect.Array:
		return fmt.Sprintf("a list of exactly %d items", into.Len())
	case into.CanInt():
		return "a whole number"
	case into.CanUint():
		return "a whole number from 0"
	case into.CanFloat() && found.Kind == jsonscan.Number:
		return "a finite number"
	case into.CanFloat():
		return jsonscan.Number.String()
	}
	return jsonscan.Object.String()
}
