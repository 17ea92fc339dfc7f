package eaf

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// slot is a point in time that annotations share.
type slot struct {
	time             int64
	timed, estimated bool
	err              error
}

// node is an annotation on its way to having times.
type node struct {
	item
	refers bool
	// The annotation takes part place, from 0, of its parent's parts equal parts.
	place, parts int

	visiting, done bool
	start, end     int64
	estimated      bool
	err            error
}

// resolver works out the times of annotations from their slots and parents.
type resolver struct {
	slots  map[string]*slot
	nodes  map[string]*node
	ofTier [][]*node
}

func newResolver(f *file) *resolver {
	r := &resolver{slots: map[string]*slot{}, nodes: map[string]*node{}, ofTier: make([][]*node, len(f.Tiers))}
	for _, given := range f.Slots {
		s := &slot{}
		if value := strings.TrimSpace(given.Value); value != "" {
			time, err := strconv.ParseUint(value, 10, timeBits)
			s.time, s.timed = int64(time), true
			if err != nil {
				s.err = fmt.Errorf("time slot %q has the value %q, which is not a whole number of milliseconds", given.ID, given.Value)
			}
		}
		if r.slots[given.ID] != nil {
			s.err = fmt.Errorf("two time slots are called %q", given.ID)
		}
		r.slots[given.ID] = s
	}
	for _, i := range parentsFirst(f.Tiers) {
		r.spread(f.Tiers[i].Aligned)
		for k, it := range slices.Concat(f.Tiers[i].Aligned, f.Tiers[i].Referring) {
			n := &node{item: it, refers: k >= len(f.Tiers[i].Aligned)}
			if r.nodes[it.ID] != nil {
				n.done, n.err = true, fmt.Errorf("two annotations are called %q", it.ID)
			}
			r.nodes[it.ID] = n
			r.ofTier[i] = append(r.ofTier[i], n)
		}
		orderSiblings(r.ofTier[i][len(f.Tiers[i].Aligned):])
	}
	return r
}

// parentsFirst orders the tiers' indices by how many ancestors each has.
func parentsFirst(tiers []tier) []int {
	const deepest = 100 // tiers that are their own ancestors have no depth
	parents, depths, order := map[string]string{}, make([]int, len(tiers)), make([]int, len(tiers))
	for _, t := range tiers {
		parents[t.ID] = t.Parent
	}
	for i, t := range tiers {
		order[i] = i
		for up := t.Parent; up != "" && depths[i] < deepest; up = parents[up] {
			depths[i]++
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(depths[i], depths[j]) })
	return order
}

// spread gives times to the slots that have none, evenly along each chain of annotations that joins two timed slots.
func (r *resolver) spread(aligned []item) {
	next := map[*slot]*slot{}
	for _, it := range aligned {
		next[r.slots[it.From]] = r.slots[it.To]
	}
	delete(next, nil)
	for _, it := range aligned {
		from, to := r.slots[it.From], r.slots[it.To]
		if from == nil || !from.timed {
			continue
		}
		var between []*slot
		for to != nil && !to.timed {
			between = append(between, to)
			following := next[to]
			delete(next, to) // so that a ring ends
			to = following
		}
		if to == nil {
			continue
		}
		for k, s := range between {
			*s = slot{time: partWay(from.time, to.time, k+1, len(between)+1), timed: true, estimated: true, err: cmp.Or(s.err, from.err, to.err)}
		}
	}
}

func partWay(from, to int64, part, parts int) int64 { return from + (to-from)*int64(part)/int64(parts) }

// orderSiblings numbers the annotations of one tier that share a parent, along their chain of predecessors.
func orderSiblings(nodes []*node) {
	families := map[string][]*node{}
	for _, n := range nodes {
		families[n.Parent] = append(families[n.Parent], n)
	}
	for parent, family := range families {
		after := map[string]*node{}
		for _, n := range family {
			after[n.Previous] = n
		}
		placed := 0
		for n := after[""]; n != nil && n.parts == 0; n = after[n.ID] {
			n.place, n.parts = placed, len(family)
			placed++
		}
		for _, n := range family {
			if placed < len(family) {
				n.done = true
				n.err = fmt.Errorf("PREVIOUS_ANNOTATION does not put the annotations that refer to %q in one order", parent)
			}
		}
	}
}

func (r *resolver) resolve(n *node) error {
	switch {
	case n.done:
	case n.visiting:
		return fmt.Errorf("annotation %q is part of a cycle of references", n.ID)
	case n.refers:
		n.visiting = true
		n.err = r.fromParent(n)
	default:
		n.err = r.fromSlots(n)
	}
	n.done = true
	return n.err
}

func (r *resolver) fromParent(n *node) error {
	parent := r.nodes[n.Parent]
	if parent == nil {
		return fmt.Errorf("annotation %q refers to %q, which is not in the file", n.ID, n.Parent)
	}
	if err := r.resolve(parent); err != nil {
		return err
	}
	n.start = partWay(parent.start, parent.end, n.place, n.parts)
	n.end = partWay(parent.start, parent.end, n.place+1, n.parts)
	n.estimated = parent.estimated || n.parts > 1
	return nil
}

func (r *resolver) fromSlots(n *node) error {
	for _, id := range []string{n.From, n.To} {
		switch s := r.slots[id]; {
		case s == nil:
			return fmt.Errorf("annotation %q uses the time slot %q, which is not in the file", n.ID, id)
		case s.err != nil:
			return s.err
		case !s.timed:
			return fmt.Errorf("annotation %q has no time, and no timed neighbours to estimate one from (slot %q); align it in ELAN", n.ID, id)
		}
	}
	from, to := r.slots[n.From], r.slots[n.To]
	n.start, n.end, n.estimated = from.time, to.time, from.estimated || to.estimated
	return nil
}
