package movie

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/lenient"
	"github.com/abigail/abigail/internal/base/suggest"
	"golang.org/x/text/unicode/norm"
)

// Cast takes the place of a file's "agents" and "fixed". A nil list leaves the file's own.
type Cast struct{ Agents, Fixed []string }

// madeUpName matches the names that perception gives, which only it can look up.
var madeUpName = regexp.MustCompile(`^(agent|object)-[1-9][0-9]*$`)

// Recast puts the lists that c has in place of the movie's own. A name must be that of one of the movie's
// objects, or one that perception gives, such as "object-2". After an error the movie is as it was.
func (m *Movie) Recast(c Cast) error {
	agents, fixed := m.Agents, m.Fixed
	if c.Agents != nil {
		agents = distinctNames(c.Agents)
	}
	if c.Fixed != nil {
		fixed = distinctNames(c.Fixed)
	}
	isObject := m.objectTest()
	check := func(names []string, role string) error {
		if i := slices.IndexFunc(names, func(name string) bool { return !isObject(name) }); i >= 0 {
			return m.notAnObject(names[i], role)
		}
		return nil
	}
	if err := cmp.Or(check(agents, agentRole), check(fixed, fixedRole)); err != nil {
		return err
	}
	sorted := slices.Sorted(slices.Values(agents))
	for _, name := range fixed {
		if _, both := slices.BinarySearch(sorted, name); both {
			return fmt.Errorf("%.40q is named both as an agent and as fixed; an agent moves, and what is fixed does not", name)
		}
	}
	m.Agents, m.Fixed = agents, fixed
	return nil
}

// How messages call the two lists.
const agentRole, fixedRole = "an agent", "fixed"

// distinctNames returns each name once, composed as the names of objects are. It never returns nil.
func distinctNames(names []string) []string {
	distinct, seen := []string{}, map[string]bool{}
	for _, name := range names {
		if name = norm.NFC.String(name); !seen[name] {
			distinct, seen[name] = append(distinct, name), true
		}
	}
	return distinct
}

// objectTest returns a test of whether a name can stand for an object of the movie.
func (m *Movie) objectTest() func(name string) bool {
	named := make(map[string]bool, len(m.Objects))
	for _, object := range m.named() {
		named[object.Name] = true
	}
	return func(name string) bool { return named[norm.NFC.String(name)] || madeUpName.MatchString(name) }
}

func (m *Movie) notAnObject(name, role string) error {
	const mostListed = 8 // so that the message stays a line or two
	names := make([]string, len(m.Objects))
	for i, object := range m.Objects {
		names[i] = object.Name
	}
	help := "; its objects are " + suggest.Some("%.40q", names, mostListed)
	if len(names) == 0 {
		help = `; it names no objects, so use a name that perception gives, such as "object-1"`
	}
	return fmt.Errorf("%.40q is named as %s, but this movie has no such object%s", name, role, cmp.Or((&directory{movie: m}).hint(name, nil), help))
}

// readCast reads which objects move themselves and which are fixed, unless lists are given in their place.
func (r *reader) readCast(header lenient.Fields, given *Cast) (err error) {
	cast := *cmp.Or(given, &Cast{})
	if cast.Agents == nil {
		if cast.Agents, err = r.castList(header, "agents", agentRole); err != nil {
			return err
		}
	}
	if cast.Fixed == nil {
		if cast.Fixed, err = r.castList(header, "fixed", fixedRole); err != nil {
			return err
		}
	}
	return r.movie.Recast(cast)
}

// castList returns the names under one key, or nil if it has none. A file may use the word for a remark of its own,
// such as "agents": 2, so only in a list of texts is an unknown name an error.
func (r *reader) castList(header lenient.Fields, key, role string) ([]string, error) {
	v, ok := header.Given(key)
	if !ok {
		return nil, nil
	}
	isObject := r.movie.objectTest()
	list, notList := lenient.Items(v, key)
	unknown := slices.IndexFunc(list, func(item jsonscan.Value) bool {
		return item.Kind != jsonscan.String && item.Kind != jsonscan.Number || !isObject(item.Text)
	})
	allTexts := v.Kind == jsonscan.List && !slices.ContainsFunc(list, func(item jsonscan.Value) bool { return item.Kind != jsonscan.String })
	switch {
	case unknown >= 0 && allTexts:
		return nil, list[unknown].Errorf("%v", r.movie.notAnObject(list[unknown].Text, role))
	case unknown >= 0 || notList != nil:
		r.warnf(`line %d: %q is ignored, since it is not a list of objects' names`, v.Line, key)
		return nil, nil
	}
	names := make([]string, len(list))
	for i, item := range list {
		names[i] = item.Text
	}
	return names, nil
}
