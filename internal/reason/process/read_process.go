package process

import (
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/fields"
	"github.com/abigail/abigail/internal/base/lists"
)

type processFile struct {
	Name              string            `json:"name"`
	About             string            `json:"about"`
	Participants      []participantFile `json:"participants"`
	Preconditions     []string          `json:"preconditions"`
	Conditions        []string          `json:"conditions"`
	Influences        []influenceFile   `json:"influences"`
	Proportionalities []proportionFile  `json:"proportionalities"`
	Timescale         *float64          `json:"timescale"`
	Replaces          []string          `json:"replaces"`
}

type participantFile struct {
	Role    string   `json:"role"`
	Classes []string `json:"classes"`
}

type influenceFile struct {
	Increases  string   `json:"increases"`
	Decreases  string   `json:"decreases"`
	Rate       *float64 `json:"rate"`
	Times      string   `json:"times"`
	Negligible bool     `json:"negligible"`
}

type proportionFile struct {
	Quantity string `json:"quantity"`
	followsFile
}

// processReader reads the parts of one process.
type processReader struct {
	*reader
	p process
	// models has an object of the right classes for each role.
	models []*object
}

func (r *reader) process(at fields.Path, file processFile) {
	pr := &processReader{reader: r, p: process{name: file.Name, roles: fields.Names{Kind: "role"}}}
	fields.Each(r.Checker, at.Key("participants"), file.Participants, 1, maxRoles, pr.participant)
	fields.Each(r.Checker, at.Key("preconditions"), file.Preconditions, 0, maxItems, pr.precondition)
	fields.Each(r.Checker, at.Key("conditions"), file.Conditions, 0, maxItems, pr.condition)
	fields.Each(r.Checker, at.Key("influences"), file.Influences, 0, maxItems, pr.influence)
	fields.Each(r.Checker, at.Key("proportionalities"), file.Proportionalities, 0, maxItems, func(at fields.Path, file proportionFile) {
		pr.p.proportions = append(pr.p.proportions, r.proportion(at, pr.operand(at.Key("quantity"), file.Quantity), file.followsFile, pr.operand))
	})
	fields.Each(r.Checker, at.Key("replaces"), file.Replaces, 0, maxItems, pr.replaces)
	if file.Timescale != nil {
		if pr.p.timescale = r.number(at.Key("timescale"), *file.Timescale); pr.p.timescale < 1/maxNumber {
			r.Failf(at.Key("timescale"), `"timescale" must be a number of seconds above 0`)
		}
	}
	r.word(at.Key("name"), &r.domain.processNames, file.Name)
	r.domain.processes = append(r.domain.processes, pr.p)
}

func (r *processReader) participant(at fields.Path, file participantFile) {
	r.word(at.Key("role"), &r.p.roles, file.Role)
	model := &object{name: file.Role, names: fields.Names{Kind: file.Role + " quantity"}}
	fields.Each(r.Checker, at.Key("classes"), file.Classes, 0, maxItems, func(at fields.Path, name string) {
		if err := r.domain.addClass(model, name); err != nil {
			r.Failf(at, "%v", err)
		}
	})
	r.p.classes, r.models = append(r.p.classes, model.classes), append(r.models, model)
}

// fact reads PREDICATE(NAME, ...).
func (r *reader) fact(at fields.Path, text string) fact {
	predicate, rest, opened := strings.Cut(strings.TrimSpace(text), "(")
	list, closed := strings.CutSuffix(rest, ")")
	f := fact{strings.TrimSpace(predicate), lists.Map(strings.Split(list, ","), strings.TrimSpace)}
	if !opened || !closed || !isWord(f.predicate) || len(f.objects) > maxRoles {
		r.Failf(at, `%q is not of the form "contacts(a, b)"`, text)
	}
	if arity, known := r.arity[f.predicate]; known && arity != len(f.objects) {
		r.Failf(at, "%s takes %d objects, not %d", f.predicate, arity, len(f.objects))
	}
	r.arity[f.predicate] = len(f.objects)
	return f
}

func (r *processReader) precondition(at fields.Path, text string) {
	text, negated := strings.CutPrefix(strings.TrimSpace(text), "not ")
	f := r.fact(at, text)
	p := precondition{at: at, predicate: f.predicate, negated: negated}
	for _, role := range f.objects {
		p.roles = append(p.roles, r.Find(at, &r.p.roles, role))
	}
	if negated && f.predicate == collides {
		r.Failf(at, "%s lasts only an instant, so it cannot be negated", collides)
	}
	r.p.preconditions = append(r.p.preconditions, p)
}

// operand reads ROLE.QUANTITY.
func (r *processReader) operand(at fields.Path, text string) operand {
	role, name, dotted := strings.Cut(strings.TrimSpace(text), ".")
	if !dotted {
		r.Failf(at, "%q must name a role and one of its quantities, as in %q", text, r.p.roles.List[0]+"."+role)
	}
	o := operand{role: r.Find(at, &r.p.roles, role)}
	model := r.models[o.role]
	if len(model.variables) == 0 {
		r.Failf(at, `%s has no quantities; give it "classes" that have some`, role)
	}
	if i := r.Find(at, &model.names, name); !r.Failed() {
		o.quantity = model.variables[i].quantity
	}
	return o
}

// condition reads ROLE.QUANTITY, a comparison, and then a landmark, a number or another quantity.
func (r *processReader) condition(at fields.Path, text string) {
	text = strings.NewReplacer("≤", "<=", "≥", ">=").Replace(text)
	split := strings.IndexAny(text, "<>")
	if split < 0 {
		r.Failf(at, `%q must compare with <, <=, > or >=, as in "glass.amount < full"`, text)
		return
	}
	right, orEqual := strings.CutPrefix(text[split+1:], "=")
	c := condition{more: r.operand(at, text[:split]), orEqual: orEqual}
	if r.Failed() {
		return
	}
	right = strings.TrimSpace(right)
	switch number, err := strconv.ParseFloat(right, 64); {
	case isWord(right):
		if i := r.Find(at, &c.more.quantity.landmarkNames, right); !r.Failed() {
			c.less.constant = c.more.quantity.landmarks[i]
		}
	case err == nil:
		c.less.constant = r.number(at, number)
	case strings.Contains(right, "."):
		c.less = r.operand(at, right)
	default:
		r.Failf(at, "%q is not a landmark, a number or a quantity", right)
	}
	if text[split] == '<' {
		c.more, c.less = c.less, c.more
	}
	r.p.conditions = append(r.p.conditions, c)
}

func (r *processReader) influence(at fields.Path, file influenceFile) {
	name, s := r.signed(at, [2]string{"increases", "decreases"}, [2]string{file.Increases, file.Decreases}, "rate", file.Rate)
	in := influence{on: r.operand(at, name), strength: s, negligible: file.Negligible}
	if file.Times != "" {
		in.times, in.known = r.operand(at.Key("times"), file.Times), true
	}
	if !r.Failed() {
		in.on.quantity.influenced = true
	}
	r.p.influences = append(r.p.influences, in)
}

func (r *processReader) replaces(at fields.Path, name string) {
	i, earlier := r.domain.processNames.Index(name)
	switch {
	case !earlier:
		r.Failf(at, "%v; a process can replace only one that comes before it", r.domain.processNames.Unknown(name))
	case slices.ContainsFunc(r.domain.processes[i].roles.List, func(role string) bool { return !slices.Contains(r.p.roles.List, role) }):
		r.Failf(at, "to replace %s, %s needs all of its roles: %s", name, r.p.name, strings.Join(r.domain.processes[i].roles.List, ", "))
	}
	r.p.replaces = append(r.p.replaces, i)
}
