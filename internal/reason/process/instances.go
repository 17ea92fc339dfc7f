package process

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// maxInstances bounds the open instances, and maxBindings the ways of filling roles that are tried to find them.
const maxInstances, maxBindings = 100_000, 10_000_000

// tuple lists objects by their numbers plus 1, so that 0 is a place that is not filled.
type tuple [maxRoles]int32

func compareTuples(a, b tuple) int { return slices.Compare(a[:], b[:]) }

// instance is a process whose preconditions hold of some objects.
type instance struct {
	*process
	key     instanceKey
	objects []*object
	// share is 1 while its quantity conditions hold and 0 while they do not. It lies between where the
	// instance keeps a quantity at a threshold, as a tap does that tops up a leaking glass.
	share float64
	// announced is what the world was last told of it.
	announced ChangeKind
}

type instanceKey struct {
	process int
	objects tuple
}

func compareKeys(a, b instanceKey) int {
	return cmp.Or(a.process-b.process, compareTuples(a.objects, b.objects))
}

func (in *instance) variable(o operand) *variable {
	if o.quantity == nil {
		return nil
	}
	return in.objects[o.role].variable(o.quantity)
}

// openedByBump reports whether a bump opens the process.
func (p *process) openedByBump() bool {
	return slices.ContainsFunc(p.preconditions, func(pre precondition) bool { return pre.predicate == collides })
}

// assert makes a predicate true or false of some objects. Repeating what is so changes nothing.
func (e *engine) assert(predicate string, objects tuple, holds bool) {
	if e.facts[predicate] == nil {
		e.facts[predicate] = map[tuple]bool{}
	}
	orders := []tuple{objects}
	if symmetric(predicate) {
		orders = append(orders, tuple{objects[1], objects[0]})
	}
	for _, t := range orders {
		e.stale = e.stale || e.facts[predicate][t] != holds
		if holds {
			e.facts[predicate][t] = true
		} else {
			delete(e.facts[predicate], t)
		}
	}
}

// implyingPredicates returns the predicates of which any makes one true: what is attached is also in contact.
func implyingPredicates(predicate string) []string {
	if predicate == contacts {
		return []string{contacts, attached}
	}
	return []string{predicate}
}

func (e *engine) holds(pre precondition, roles tuple) bool {
	var objects tuple
	for i, role := range pre.roles {
		objects[i] = roles[role]
	}
	return pre.negated != slices.ContainsFunc(implyingPredicates(pre.predicate), func(predicate string) bool { return e.facts[predicate][objects] })
}

// matcher finds the ways to fill the roles of one process. It starts from the facts, so that its work
// follows the number of contacts and not the square of the number of objects.
type matcher struct {
	*engine
	index int
	p     *process
	found map[instanceKey]bool
	tries *int
}

func (m matcher) exhausted() bool { return *m.tries > maxBindings || len(m.found) > maxInstances }

// fill puts an object in a role, if it is of the right classes and has no other role.
func (m matcher) fill(roles *tuple, role int, object int32) bool {
	*m.tries++
	if roles[role] != 0 {
		return roles[role] == object
	}
	lacks := func(class int) bool { return !slices.Contains(m.objects[object-1].classes, class) }
	if slices.Contains(roles[:], object) || slices.ContainsFunc(m.p.classes[role], lacks) {
		return false
	}
	roles[role] = object
	return true
}

func (m matcher) join(roles tuple, rest []precondition) {
	switch {
	case m.exhausted():
	case len(rest) == 0:
		m.complete(roles)
	case rest[0].negated || !slices.ContainsFunc(rest[0].roles, func(role int) bool { return roles[role] == 0 }):
		m.join(roles, rest[1:]) // complete tests it
	default:
		for _, predicate := range implyingPredicates(rest[0].predicate) {
			for objects := range m.facts[predicate] {
				filled, fits := roles, true
				for i, role := range rest[0].roles {
					fits = fits && m.fill(&filled, role, objects[i])
				}
				if fits {
					m.join(filled, rest[1:])
				}
			}
		}
	}
}

// complete fills the roles that no fact has, with every eligible object.
func (m matcher) complete(roles tuple) {
	role := slices.Index(roles[:len(m.p.classes)], 0)
	if role < 0 {
		if !slices.ContainsFunc(m.p.preconditions, func(pre precondition) bool { return !m.holds(pre, roles) }) {
			m.found[instanceKey{m.index, roles}] = true
		}
		return
	}
	for i := 0; i < len(m.objects) && !m.exhausted(); i++ {
		if filled := roles; m.fill(&filled, role, int32(i+1)) {
			m.complete(filled)
		}
	}
}

// eligible returns the instances whose preconditions hold, less those that a more special one replaces.
func (e *engine) eligible() (map[instanceKey]bool, error) {
	found, tries := map[instanceKey]bool{}, 0
	for i := range e.domain.processes {
		m := matcher{e, i, &e.domain.processes[i], found, &tries}
		if m.join(tuple{}, m.p.preconditions); m.exhausted() {
			return nil, fmt.Errorf("at %.6g s, %s applies to too many sets of objects; tie its participants together with preconditions", e.now, m.p.name)
		}
	}
	for _, in := range e.open {
		lapsed := func(pre precondition) bool { return pre.predicate != collides && !e.holds(pre, in.key.objects) }
		if in.openedByBump() && !slices.ContainsFunc(in.preconditions, lapsed) {
			found[in.key] = true
		}
	}
	for _, key := range slices.Collect(maps.Keys(found)) {
		special := &e.domain.processes[key.process]
		for _, general := range special.replaces {
			replaced := instanceKey{process: general}
			for i, name := range e.domain.processes[general].roles.List {
				role, _ := special.roles.Index(name)
				replaced.objects[i] = key.objects[role]
			}
			delete(found, replaced)
		}
	}
	return found, nil
}

// refresh opens and interrupts instances to match the facts. A bump is then over.
func (e *engine) refresh() error {
	found, err := e.eligible()
	if err != nil {
		return err
	}
	e.open = slices.DeleteFunc(e.open, func(in *instance) bool {
		if !found[in.key] {
			e.announce(in, Interrupted)
			return true
		}
		delete(found, in.key)
		return false
	})
	for key := range found {
		in := &instance{process: &e.domain.processes[key.process], key: key}
		for _, object := range key.objects[:len(in.classes)] {
			in.objects = append(in.objects, e.objects[object-1])
		}
		e.open = append(e.open, in)
	}
	slices.SortFunc(e.open, func(a, b *instance) int { return compareKeys(a.key, b.key) })
	clear(e.facts[collides])
	e.stale = false
	e.connectInfluences()
	return nil
}

// connectInfluences tells each variable what acts on it.
func (e *engine) connectInfluences() {
	for _, v := range e.variables {
		v.influences, v.links = v.influences[:0], v.links[:0]
		for _, p := range v.follows {
			v.links = append(v.links, link{nil, v.owner.variable(p.source.quantity), p.strength})
		}
	}
	for _, in := range e.open {
		for i := range in.influences {
			v := in.variable(in.influences[i].on)
			v.influences = append(v.influences, activeInfluence{in, &in.influences[i]})
		}
		for _, p := range in.proportions {
			v := in.variable(p.target)
			v.links = append(v.links, link{in, in.variable(p.source), p.strength})
		}
	}
}
