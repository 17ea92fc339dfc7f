package jsonfile

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
)

// shape is how encoding/json sees a type. For a struct it has the keys, in lower case and in order, and their types.
type shape struct {
	decodesItself bool
	keys          []string
	types         []reflect.Type
	index         map[string]int
}

func (c *checker) shapeOf(t reflect.Type) *shape {
	if s, ok := c.shapes[t]; ok {
		return s
	}
	s := &shape{decodesItself: decodesItself(t)}
	c.shapes[t] = s
	if t.Kind() != reflect.Struct || s.decodesItself {
		return s
	}
	fields := map[string]reflect.StructField{}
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
	s.keys, s.index = slices.Sorted(maps.Keys(fields)), map[string]int{}
	for i, key := range s.keys {
		s.types, s.index[key] = append(s.types, fields[key].Type), i
	}
	return s
}

// skipUnknown passes over the value of a key that the object does not have, if the policy lets it.
func (c *checker) skipUnknown(key string, at jsonscan.Position, s *shape, object site) error {
	if c.unknown == passOver || len(c.warnings) == suggest.MaxKeyWarnings {
		return c.Skip()
	}
	here := c.place(s, object)
	if c.unknown == refuse {
		hint := cmp.Or(here.KeyHint(key, c.places(s)), "; the keys here are "+strings.Join(s.keys, ", "))
		return at.Errorf("unknown key %.60q%s", key, hint)
	}
	if !slices.Contains(here.Keys, strings.ToLower(key)) && !here.IsRemark(key) && !c.warned[[2]string{here.Name, key}] {
		c.warned[[2]string{here.Name, key}] = true
		c.warnings = append(c.warnings, fmt.Sprintf("line %d: %s", at.Line, here.Ignored(key, c.places(s))))
	}
	return c.Skip()
}

func (c *checker) place(s *shape, at site) suggest.Place {
	place := suggest.Place{Name: at.String(), Keys: slices.Concat(s.keys, c.unread[strings.ToLower(at.key)])}
	if at == (site{}) {
		place.Name = suggest.TopLevel
	}
	return place
}

// places lists the kinds of object in the format but one, each under the first key that leads to it.
func (c *checker) places(but *shape) []suggest.Place {
	var all []suggest.Place
	visited := map[reflect.Type]bool{}
	var visit func(t reflect.Type, at site)
	visit = func(t reflect.Type, at site) {
		s := c.shapeOf(t)
		switch kind := t.Kind(); {
		case visited[t]:
		case kind == reflect.Struct || s.decodesItself:
			if visited[t] = true; s != but {
				all = append(all, c.place(s, at))
			}
			for i, key := range s.keys {
				visit(s.types[i], site{key: key})
			}
		case kind == reflect.Pointer:
			visit(t.Elem(), at)
		case kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map:
			visit(t.Elem(), site{at.key, true})
		}
	}
	visit(c.root, site{})
	return all
}
