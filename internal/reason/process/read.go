package process

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/abigail/abigail/internal/base/fields"
	"github.com/abigail/abigail/internal/base/lists"
)

// Format is the value of a domain file's "format" field.
const Format = "abigail-domain/1"

// Limits on a domain.
const (
	maxItems   = 500 // in any list but that of the objects
	maxObjects = 10_000
	maxRoles   = 4
	// maxNumber leaves room to multiply a few of a file's numbers without overflow.
	maxNumber = 1e15
)

type domainFile struct {
	fields.Header
	Name      string        `json:"name"`
	About     string        `json:"about"`
	Classes   []classFile   `json:"classes"`
	Processes []processFile `json:"processes"`
	Objects   []declared    `json:"objects"`
	Given     []string      `json:"given"`
}

type classFile struct {
	Name       string         `json:"name"`
	About      string         `json:"about"`
	Quantities []quantityFile `json:"quantities"`
}

type quantityFile struct {
	Name      string         `json:"name"`
	About     string         `json:"about"`
	Unit      string         `json:"unit"`
	Value     float64        `json:"value"`
	Landmarks []landmarkFile `json:"landmarks"`
	Follows   []followsFile  `json:"follows"`
	Ratio     *[2]string     `json:"ratio"`
}

type landmarkFile struct {
	Name string   `json:"name"`
	At   *float64 `json:"at"`
}

type followsFile struct {
	RisesWith string   `json:"rises_with"`
	FallsWith string   `json:"falls_with"`
	Factor    *float64 `json:"factor"`
}

type reader struct {
	*fields.Checker
	domain *Domain
	// arity remembers how many objects each predicate has taken.
	arity map[string]int
}

// Read checks the content of the domain file called name.
func Read(name string, data []byte) (*Domain, error) {
	var file domainFile
	checker, err := fields.Decode(name, data, Format, &file)
	if err != nil {
		return nil, err
	}
	d := &Domain{
		name: cmp.Or(file.Name, strings.TrimSuffix(filepath.Base(name), ".json")), file: checker, objects: file.Objects,
		classNames: fields.Names{Kind: "class"}, processNames: fields.Names{Kind: "process"},
	}
	r := &reader{checker, d, map[string]int{contacts: 2, attached: 2, inside: 2, collides: 2}}
	r.Text(fields.Path{"name"}, file.Name)
	fields.Each(checker, fields.Path{"classes"}, file.Classes, 1, maxItems, r.class)
	fields.Each(checker, fields.Path{"processes"}, file.Processes, 1, maxItems, r.process)
	if !r.Failed() {
		r.checkDependencies()
	}
	objects := fields.Names{Kind: "object"}
	fields.Each(checker, fields.Path{"objects"}, file.Objects, 0, maxObjects, func(at fields.Path, o declared) {
		r.Declare(at.Key("name"), &objects, o.Name)
		if _, key, err := d.instantiate(o); err != nil {
			r.Failf(at.Key(key), "%v", err)
		}
	})
	fields.Each(checker, fields.Path{"given"}, file.Given, 0, maxObjects, func(at fields.Path, text string) {
		f := r.fact(at, text)
		for _, object := range f.objects {
			r.Find(at, &objects, object)
		}
		d.given = append(d.given, f)
	})
	if r.Failed() {
		return nil, r.Err()
	}
	return d, nil
}

// word declares a name that formulas refer to, so it may hold nothing that they give a meaning.
func (r *reader) word(at fields.Path, names *fields.Names, name string) {
	r.Declare(at, names, name)
	if !isWord(name) {
		r.Failf(at, "the %s %q must begin with a letter, and go on with letters, digits, - or _", names.Kind, name)
	}
}

func isWord(text string) bool {
	for i, r := range text {
		mayFollow := unicode.IsDigit(r) || unicode.IsMark(r) || r == '-' || r == '_'
		if !unicode.IsLetter(r) && (i == 0 || !mayFollow) {
			return false
		}
	}
	return text != ""
}

func (r *reader) number(at fields.Path, value float64) float64 {
	if !(math.Abs(value) <= maxNumber) {
		r.Failf(at, "a number may be at most %g in size", float64(maxNumber))
	}
	return value
}

func (r *reader) class(at fields.Path, file classFile) {
	r.Declare(at.Key("name"), &r.domain.classNames, file.Name)
	c := class{names: fields.Names{Kind: file.Name + " quantity"}}
	fields.Each(r.Checker, at.Key("quantities"), file.Quantities, 0, maxItems, func(at fields.Path, q quantityFile) {
		r.word(at.Key("name"), &c.names, q.Name)
		c.quantities = append(c.quantities, r.quantity(at, q))
	})
	for i := 0; i < len(c.quantities) && !r.Failed(); i++ {
		r.derivation(c, c.quantities[i], file.Quantities[i])
	}
	r.domain.classes = append(r.domain.classes, c)
}

func (r *reader) quantity(at fields.Path, file quantityFile) *quantity {
	q := &quantity{name: file.Name, unit: file.Unit, at: at, value: r.number(at.Key("value"), file.Value), landmarkNames: fields.Names{Kind: file.Name + " landmark"}}
	r.Text(at.Key("unit"), file.Unit)
	fields.Each(r.Checker, at.Key("landmarks"), file.Landmarks, 0, maxItems, func(at fields.Path, landmark landmarkFile) {
		r.word(at.Key("name"), &q.landmarkNames, landmark.Name)
		switch n := len(q.landmarks); {
		case landmark.At == nil:
			r.Failf(at, `the landmark %q needs "at": its value, or its rank if only the order is known`, landmark.Name)
		case n > 0 && *landmark.At <= q.landmarks[n-1]:
			r.Failf(at.Key("at"), "landmarks must ascend, but %q is not above %q", landmark.Name, q.landmarkNames.List[n-1])
		default:
			q.landmarks = append(q.landmarks, r.number(at.Key("at"), *landmark.At))
		}
	})
	return q
}

// derivation reads how a quantity follows others of its class.
func (r *reader) derivation(c class, q *quantity, file quantityFile) {
	sibling := func(at fields.Path, name string) operand {
		return operand{quantity: c.quantities[r.Find(at, &c.names, name)]}
	}
	fields.Each(r.Checker, q.at.Key("follows"), file.Follows, 0, maxItems, func(at fields.Path, follows followsFile) {
		q.follows = append(q.follows, r.proportion(at, operand{quantity: q}, follows, sibling))
	})
	if file.Ratio == nil {
		return
	}
	q.ratio = &[2]*quantity{sibling(q.at.Key("ratio").Item(0), file.Ratio[0]).quantity, sibling(q.at.Key("ratio").Item(1), file.Ratio[1]).quantity}
	q.sources = append(q.sources, q.ratio[:]...)
}

func (r *reader) proportion(at fields.Path, target operand, file followsFile, find func(fields.Path, string) operand) proportion {
	name, s := r.signed(at, [2]string{"rises_with", "falls_with"}, [2]string{file.RisesWith, file.FallsWith}, "factor", file.Factor)
	p := proportion{target, find(at, name), s}
	if !r.Failed() {
		target.quantity.sources = append(target.quantity.sources, p.source.quantity)
	}
	return p
}

// signed reads a pair of keys, of which one names a quantity and gives the sign, and the optional size that goes with them.
func (r *reader) signed(at fields.Path, keys, names [2]string, sizeKey string, size *float64) (string, strength) {
	if (names[0] == "") == (names[1] == "") {
		r.Failf(at, "give either %q or %q", keys[0], keys[1])
	}
	s := strength{size: 1, known: size != nil}
	if s.known {
		if s.size = r.number(at.Key(sizeKey), *size); s.size <= 0 {
			r.Failf(at.Key(sizeKey), "%q must be above 0; %q and %q give the sign", sizeKey, keys[0], keys[1])
		}
	}
	if names[0] == "" {
		s.size = -s.size
	}
	return names[0] + names[1], s
}

// checkDependencies refuses a theory in which a value would have no one definition.
func (r *reader) checkDependencies() {
	const visiting, done = 1, 2
	state := map[*quantity]int{}
	var visit func(path []*quantity)
	visit = func(path []*quantity) {
		q := path[len(path)-1]
		if state[q] == visiting {
			cycle := lists.Map(path[slices.Index(path, q):], func(q *quantity) string { return q.name })
			r.Failf(q.at, "proportionalities may not form a cycle: %s", strings.Join(cycle, " follows "))
		}
		if state[q] != 0 {
			return
		}
		state[q] = visiting
		r.checkCauses(q)
		for _, source := range q.sources {
			visit(append(path, source))
		}
		state[q] = done
	}
	for _, c := range r.domain.classes {
		for _, q := range c.quantities {
			visit([]*quantity{q})
		}
	}
	for i, p := range r.domain.processes {
		for k, in := range p.influences {
			if q := in.times.quantity; q != nil && (q.influenced || q.derived()) {
				r.Failf(fields.Path{"processes"}.Item(i).Key("influences").Item(k).Key("times"), `"times" needs a quantity that no process changes, and %s can change`, q.name)
			}
		}
	}
}

func (r *reader) checkCauses(q *quantity) {
	switch ratio := slices.IndexFunc(q.sources, func(source *quantity) bool { return source.ratio != nil && source != q }); {
	case q.influenced && q.derived():
		r.Failf(q.at, "%s is influenced both directly and indirectly; let the process influence %s instead", q.name, q.sources[0].name)
	case q.ratio != nil && len(q.sources) > len(q.ratio):
		r.Failf(q.at, "%s is a ratio, so it can follow nothing else", q.name)
	case ratio >= 0:
		r.Failf(q.at, "%s follows the ratio %s; a ratio can be tested and have landmarks, but nothing can follow it", q.name, q.sources[ratio].name)
	}
}
