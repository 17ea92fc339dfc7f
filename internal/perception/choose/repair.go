package choose

import (
	"cmp"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// mostOrders is the size of a collapse up to which each of its things is tried as the first to be repaired.
// In a larger one the lowest is, since what is done for it is often enough for those on top. What is declared comes last.
const mostOrders = 5

// repairer searches for the cheapest way to make one collapse stand. It asks about the frame in the middle.
type repairer struct {
	*Chooser
	span         timeline.Span
	frame        int
	question     model.Question
	candidatesOf func(thing int) []candidate
}

// strategy is one way to go about it.
type strategy struct {
	// order has the things that fall, in the order in which they are seen to.
	order []int
	// host, unless it is the floor, is scenery that is fixed beforehand. A wall of one line stands alone, and not with a picture on it.
	host int
}

// plan is where a strategy leads.
type plan struct {
	cost float64
	// refuted lists the claims that were tried on the way and failed.
	refuted []claim
}

// repair finds the cheapest way to make a collapse stand, and returns the states that fail on the way to it. A cup that
// falls with its tray is not at fault, so nothing is forbidden to a thing that stands once the others have been seen to.
func (c *Chooser) repair(members []int, fallen collapse, candidatesOf func(thing int) []candidate) ([]claim, error) {
	r := repairer{Chooser: c, span: fallen.Span, frame: clock.Middle(fallen.Span), candidatesOf: candidatesOf}
	r.question.Members = r.around(members, fallen.things)
	var best plan
	for n, a := range r.strategies(fallen.things) {
		next, err := r.try(a)
		if err != nil {
			return nil, err
		}
		if n == 0 || next.cost < best.cost {
			best = next
		}
	}
	if len(fallen.things) > mostOrders {
		return best.refuted, nil
	}
	// What the others need depends on the state that the first then takes, which only its whole story can tell.
	first := best.refuted[0].thing
	return slices.DeleteFunc(best.refuted, func(c claim) bool { return c.thing != first }), nil
}

func (r *repairer) strategies(things []int) []strategy {
	order := slices.Clone(things)
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(r.Things[i].Centre(r.frame).Y, r.Things[j].Centre(r.frame).Y) })
	if len(order) > mostOrders {
		declared := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return !r.constrained(i, r.frame) })
		order = append(slices.DeleteFunc(order, func(i int) bool { return r.constrained(i, r.frame) }), declared...)
		return []strategy{{order: order, host: ontology.Floor}}
	}
	var list []strategy
	for _, first := range order {
		nearestFirst := r.outward(first, order)
		list = append(list, strategy{order: nearestFirst, host: ontology.Floor})
		for _, a := range r.Things[first].Approaches {
			host := a.Other(first)
			if host == ontology.Floor || a.At(r.frame) == nil || slices.Contains(order, host) || r.Things[first].Moving.Contains(r.frame) {
				continue
			}
			largerScenery := r.Things[host].Immobile && r.Things[host].Size > r.Things[first].Size
			if largerScenery && r.Roles[host].At(r.frame).Kind == model.Borne && !r.constrained(host, r.frame) {
				list = append(list, strategy{order: nearestFirst, host: host})
			}
		}
	}
	return list
}

// outward orders some things by how many steps from neighbour to neighbour they are from the first.
func (r *repairer) outward(first int, things []int) []int {
	nearestFirst := []int{first}
	for n := 0; n < len(nearestFirst); n++ {
		for _, i := range things {
			if !slices.Contains(nearestFirst, i) && slices.ContainsFunc(r.Things[i].Approaches, func(a *evidence.Approach) bool { return a.Other(i) == nearestFirst[n] && a.At(r.frame) != nil }) {
				nearestFirst = append(nearestFirst, i)
			}
		}
	}
	return nearestFirst
}

// around returns the members that are linked to some things by nearness. No others can change their support.
func (r *repairer) around(members, things []int) []int {
	if len(r.declarations) > 0 { // a declared joint may span a wider gap
		return members
	}
	linked := map[int]bool{}
	for queue := slices.Clone(things); len(queue) > 0; queue = queue[1:] {
		if i := queue[0]; i != ontology.Floor && !linked[i] {
			linked[i] = true
			for _, a := range r.Things[i].Approaches {
				if a.At(r.frame) != nil {
					queue = append(queue, a.Other(i))
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(linked))
}

// option is a state that a thing could take for all of the collapse, and what that would cost.
type option struct {
	model.State
	cost float64
}

// options lists a thing's states, the cheapest first.
func (r *repairer) options(i int) []option {
	var list []option
	for _, candidate := range r.candidatesOf(i) {
		total := candidate.change
		for _, cost := range candidate.costs[r.span.Start : r.span.End+1] {
			total += r.frameWeight() * min(cost, prices.stray) // a state that fits most of the stretch is still worth trying
		}
		if candidate.costs[r.frame] == prices.violation {
			total = prices.violation
		}
		if candidate.costs[r.frame] < never {
			list = append(list, option{candidate.State, rounded(total)})
		}
	}
	slices.SortStableFunc(list, func(a, b option) int { return cmp.Compare(a.cost, b.cost) })
	return list
}

// try gives each thing that is still unsupported, in turn, the cheapest state in which it stands. It leaves the story as it was.
func (r *repairer) try(a strategy) (result plan, err error) {
	saved, falling := map[int]model.Role{}, a.order
	defer func() {
		for i, role := range saved {
			r.Roles[i] = role
		}
	}()
	// assume puts a thing in a state, and notes what falls then.
	assume := func(i int, state model.State) error {
		if _, done := saved[i]; !done {
			saved[i] = r.Roles[i]
		}
		r.assign(i, []model.Stretch{{Span: clock.At(r.frame), State: state}})
		if !refutable(state) && slices.Equal(a.order, []int{i}) {
			falling = nil
			return nil
		}
		answer, err := r.solver.Ask(r.question, r.frame)
		falling = r.refutedBy(answer, r.frame)
		return err
	}
	if a.host != ontology.Floor {
		fixed := model.State{Kind: model.Fixed}
		result.refuted = append(result.refuted, claim{a.host, r.Roles[a.host].At(r.frame).State})
		for _, c := range r.candidatesOf(a.host) {
			if c.State == fixed {
				result.cost = c.change
			} else {
				result.refuted = append(result.refuted, claim{a.host, c.State})
			}
		}
		if err := assume(a.host, fixed); err != nil {
			return result, err
		}
	}
	for _, i := range a.order {
		if !slices.Contains(falling, i) {
			continue
		}
		failed := r.Roles[i].At(r.frame).State
		result.refuted = append(result.refuted, claim{i, failed})
		for _, o := range r.options(i) {
			if o.State != failed {
				if err := assume(i, o.State); err != nil {
					return result, err
				}
				if !slices.Contains(falling, i) {
					result.cost += o.cost
					break
				}
			}
			result.refuted = append(result.refuted, claim{i, o.State})
		}
	}
	return result, nil
}
