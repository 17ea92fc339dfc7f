package jsonfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
)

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

// fieldsByKey has the fields of a struct under their keys in lower case.
type fieldsByKey map[string]reflect.StructField

func (f fieldsByKey) keys() []string { return slices.Sorted(maps.Keys(f)) }

func (d *decoder) fieldsOf(t reflect.Type) fieldsByKey {
	fields, known := d.fields[t]
	if known || decodesItself(t) {
		return fields
	}
	fields = fieldsByKey{}
	for _, field := range reflect.VisibleFields(t) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key == "-" || !field.IsExported() || field.Anonymous && key == "" {
			continue
		}
		key = strings.ToLower(cmp.Or(key, field.Name))
		if rival, taken := fields[key]; !taken || len(field.Index) < len(rival.Index) {
			fields[key] = field
		}
	}
	d.fields[t] = fields
	return fields
}

func decodesItself(t reflect.Type) bool {
	return t == reflect.TypeFor[jsonscan.Value]() || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
}

// skipUnknown passes over a member that a struct of type t does not have, if the policy lets it.
func (d *decoder) skipUnknown(member jsonscan.Value, t reflect.Type, object site) error {
	if d.unknown == passOver || len(d.warnings) == suggest.MaxKeyWarnings {
		return d.skip(member)
	}
	key, here := member.Key, d.place(t, object)
	if d.unknown == refuse {
		hint := cmp.Or(here.KeyHint(key, d.places(t)), "; the keys here are "+strings.Join(here.Keys, ", "))
		return member.KeyAt.Errorf("unknown key %.60q%s", key, hint)
	}
	if !slices.Contains(here.Keys, strings.ToLower(key)) && !here.IsRemark(key) && !d.warned[[2]string{here.Name, key}] {
		d.warned[[2]string{here.Name, key}] = true
		d.warnings = append(d.warnings, fmt.Sprintf("line %d: %s", member.KeyAt.Line, here.Ignored(key, d.places(t))))
	}
	return d.skip(member)
}

func (d *decoder) place(t reflect.Type, at site) suggest.Place {
	place := suggest.Place{Name: at.String(), Keys: append(d.fieldsOf(t).keys(), d.unread[strings.ToLower(at.key)]...)}
	if at == (site{}) {
		place.Name = suggest.TopLevel
	}
	return place
}

// places lists the kinds of object in the format but one, each under the first key that leads to it.
func (d *decoder) places(but reflect.Type) []suggest.Place {
	var all []suggest.Place
	visited := map[reflect.Type]bool{}
	var visit func(t reflect.Type, at site)
	visit = func(t reflect.Type, at site) {
		switch kind := t.Kind(); {
		case visited[t]:
		case kind == reflect.Struct || decodesItself(t):
			if visited[t] = true; t != but {
				all = append(all, d.place(t, at))
			}
			fields := d.fieldsOf(t)
			for _, key := range fields.keys() {
				visit(fields[key].Type, site{key: key})
			}
		case kind == reflect.Pointer:
			visit(t.Elem(), at)
		case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
			visit(t.Elem(), site{at.key, true})
		}
	}
	visit(d.root, site{})
	return all
}
