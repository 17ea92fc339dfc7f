// Package pairing pairs the items of two lists one to one.
package pairing

import (
	"cmp"
	"slices"
)

// Unpaired stands for the partner of an item that has none.
const Unpaired = -1

// Maximum returns the partner of each item of the left and of the right list, under a pairing with as
// many pairs as can be. cost reports whether two items may be paired, and cheaper partners are tried first.
// It is Kuhn's method of augmenting paths, taking the left items in order, so ties always fall the same way.
func Maximum(lefts, rights int, cost func(left, right int) (float64, bool)) (ofLeft, ofRight []int) {
	all := make([]int, rights)
	for right := range all {
		all[right] = right
	}
	return Among(slices.Repeat([][]int{all}, lefts), rights, cost)
}

// Among is [Maximum] where each left item has a list, in order, of the only right ones that it may be paired with.
func Among(candidates [][]int, rights int, cost func(left, right int) (float64, bool)) (ofLeft, ofRight []int) {
	lefts := len(candidates)
	type link struct {
		right int
		cost  float64
	}
	links := make([][]link, lefts)
	for left := range lefts {
		for _, right := range candidates[left] {
			if price, ok := cost(left, right); ok {
				links[left] = append(links[left], link{right, price})
			}
		}
		slices.SortStableFunc(links[left], func(a, b link) int { return cmp.Compare(a.cost, b.cost) })
	}
	ofLeft, ofRight = slices.Repeat([]int{Unpaired}, lefts), slices.Repeat([]int{Unpaired}, rights)
	triedIn := slices.Repeat([]int{Unpaired}, rights)
	var augment func(left, round int) bool
	augment = func(left, round int) bool {
		for _, l := range links[left] {
			if triedIn[l.right] == round {
				continue
			}
			triedIn[l.right] = round
			if ofRight[l.right] == Unpaired || augment(ofRight[l.right], round) {
				ofLeft[left], ofRight[l.right] = l.right, left
				return true
			}
		}
		return false
	}
	round := 0 // what a failed search has tried leads nowhere until the pairing changes
	for left := range lefts {
		if augment(left, round) {
			round++
		}
	}
	return ofLeft, ofRight
}
