package labelling

import (
	"bytes"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/base/textenc"
	"github.com/tailscale/hujson"
)

// document is a labels file as it was written, so that whatever an edit does not touch keeps its bytes.
type document struct {
	top hujson.Value
	// newline is the file's own.
	newline string
}

func parseDocument(data []byte) (*document, error) {
	text, err := textenc.UTF8(data)
	if err != nil {
		return nil, err
	}
	d := &document{newline: "\n"}
	if bytes.Contains(text, []byte("\r\n")) {
		d.newline = "\r\n"
	}
	d.top, err = hujson.Parse(text)
	return d, err
}

func (d *document) bytes() []byte { return d.top.Pack() }

// encoded returns a value that always has a form in JSON.
func encoded[T any](value T) hujson.Value {
	data, _ := jsonrows.Compact(value)
	parsed, _ := hujson.Parse(data)
	return parsed
}

// members returns those of an object, and none for any other value.
func members(v *hujson.Value) []hujson.ObjectMember {
	if v != nil {
		if object, ok := v.Value.(*hujson.Object); ok {
			return object.Members
		}
	}
	return nil
}

// elements returns those of a list, and none for any other value.
func elements(v *hujson.Value) []hujson.Value {
	if v != nil {
		if list, ok := v.Value.(*hujson.Array); ok {
			return list.Elements
		}
	}
	return nil
}

// text returns a string or a number as written, and is empty for any other value.
func text(v *hujson.Value) string {
	if v != nil {
		if literal, ok := v.Value.(hujson.Literal); ok && literal.Kind() != 'n' {
			return literal.String()
		}
	}
	return ""
}

// hasKey ignores the case of letters, as the reader of labels does.
func hasKey(key string) func(hujson.ObjectMember) bool {
	return func(m hujson.ObjectMember) bool { return strings.EqualFold(text(&m.Name), key) }
}

// member returns the value of an object's key, or nil.
func member(object *hujson.Value, key string) *hujson.Value {
	if i := slices.IndexFunc(members(object), hasKey(key)); i >= 0 {
		return &members(object)[i].Value
	}
	return nil
}

// set gives an object's key a value. A new key is laid out like the one before it.
func set[T any](object *hujson.Value, key string, value T) {
	if old := member(object, key); old != nil {
		old.Value = encoded(value).Value
		return
	}
	o, added := object.Value.(*hujson.Object), hujson.ObjectMember{Name: encoded(key), Value: encoded(value)}
	if n := len(o.Members); n > 0 {
		last := o.Members[n-1]
		added.Name.BeforeExtra, added.Value.BeforeExtra = last.Name.BeforeExtra, last.Value.BeforeExtra
	}
	o.Members = append(o.Members, added)
}

func unset(object *hujson.Value, keys ...string) {
	o := object.Value.(*hujson.Object)
	for _, key := range keys {
		o.Members = slices.DeleteFunc(o.Members, hasKey(key))
	}
	if n := len(o.Members); n > 0 {
		o.Members[n-1].Value.AfterExtra = nil // or a comma would follow
	}
}

func (d *document) items(key string) []hujson.Value { return elements(member(&d.top, key)) }

// list returns one of the file's lists, which it makes if need be.
func (d *document) list(key string) *hujson.Array {
	if v := member(&d.top, key); v == nil || v.Value.Kind() != '[' {
		set(&d.top, key, []int{})
	}
	return member(&d.top, key).Value.(*hujson.Array)
}

// add puts an item at the end of a list, laid out like the one before it. A first object gets a line of its own.
func (d *document) add(key string, item hujson.Value) {
	list := d.list(key)
	if n := len(list.Elements); n > 0 {
		item.BeforeExtra = list.Elements[n-1].BeforeExtra
	} else if item.Value.Kind() == '{' {
		item.BeforeExtra, list.AfterExtra = hujson.Extra(d.newline+"  "), hujson.Extra(d.newline+" ")
	}
	list.Elements = append(list.Elements, item)
}

func (d *document) remove(key string, index int) {
	list := d.list(key)
	if list.Elements = slices.Delete(list.Elements, index, index+1); len(list.Elements) == 0 {
		list.AfterExtra = nil
	} else {
		list.Elements[len(list.Elements)-1].AfterExtra = nil // or a comma would follow
	}
}
