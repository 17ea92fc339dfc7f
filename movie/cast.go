package movie

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"golang.org/x/text/unicode/norm"
)

// Cast takes the place of a file's "agents" and "fixed". A nil list leaves the file's own.
type Cast struct{ Agents, Fixed []string }

// madeUpName matches the names that perception gives, which only it can look up.
var madeUpName = regexp.MustCompile(`^(agent|object)-[1-9][0-9]*$`)

// readCast reads which objects move themselves and which are fixed.
func (r *reader) readCast(header fields, given *Cast) (err error) {
	if given == nil {
		given = &Cast{}
	}
	m := r.movie
	if m.Agents, err = r.castList(header, "agents", given.Agents); err != nil {
		return err
	}
	if m.Fixed, err = r.castList(header, "fixed", given.Fixed); err != nil {
		return err
	}
	agents := make(map[string]bool, len(m.Agents))
	for _, name := range m.Agents {
		agents[name] = true
	}
	if both := slices.IndexFunc(m.Fixed, func(name string) bool { return agents[name] }); both >= 0 {
		return fmt.Errorf("%q is named both as an agent and as fixed; an agent moves, and what is fixed does not", m.Fixed[both])
	}
	return nil
}

// castList returns the names under one key, or those given in their place. It is nil if there are neither.
func (r *reader) castList(header fields, key string, given []string) ([]string, error) {
	known := make(map[string]bool, len(r.movie.Objects))
	for _, object := range r.movie.Objects {
		known[object.Name] = true
	}
	names := []string{}
	add := func(name string) error {
		if !known[name] && !madeUpName.MatchString(name) {
			return fmt.Errorf(`%q names %.40q, which is not in "objects"%s`, key, name, (&directory{movie: r.movie}).hint(name, nil))
		}
		names = append(names, name)
		return nil
	}
	if given != nil {
		for _, name := range given {
			if err := add(norm.NFC.String(name)); err != nil {
				return nil, err
			}
		}
		return names, nil
	}
	v, ok := header.given(key)
	if !ok {
		return nil, nil
	}
	list, err := items(v, key)
	if err != nil || slices.ContainsFunc(list, func(item jsonscan.Value) bool { return item.Kind != jsonscan.String && item.Kind != jsonscan.Number }) {
		// A file may use the word for a remark of its own, such as "agents": 2.
		r.warnf(`line %d: %q is ignored, since it is not a list of objects' names`, v.Line, key)
		return nil, nil
	}
	for _, item := range list {
		if err := add(norm.NFC.String(item.Text)); err != nil {
			return nil, item.Errorf("%v", err)
		}
	}
	return names, nil
}
