package ontology

import (
	"math/bits"

	"github.com/abigail/abigail/internal/base/disjoint"
)

// resized returns a slice of length n, in the storage of s if it fits. Its contents are undefined.
func resized[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n, n+n/4)
	}
	return s[:n]
}

// cleared is resized, filled with zeros.
func cleared[T any](s []T, n int) []T {
	s = resized(s, n)
	clear(s)
	return s
}

// lists holds a list of indices for each of a range of keys, in one array.
type lists struct{ start, items []int }

func (l *lists) of(key int) []int { return l.items[l.start[key]:l.start[key+1]] }

// group files each item under its two keys. A negative key is none.
func (l *lists) group(keys, items int, keysOf func(item int) (int, int)) {
	l.start = cleared(l.start, keys+2)
	for i := range items {
		a, b := keysOf(i)
		for _, key := range [2]int{a, b} {
			if key >= 0 {
				l.start[key+2]++
			}
		}
	}
	for key := 2; key < len(l.start); key++ {
		l.start[key] += l.start[key-1]
	}
	l.items = resized(l.items, l.start[keys+1])
	for i := range items {
		a, b := keysOf(i)
		for _, key := range [2]int{a, b} {
			if key >= 0 {
				l.items[l.start[key+1]] = i
				l.start[key+1]++
			}
		}
	}
}

// singletons returns n sets of one number each, in the storage of sets if they fit.
func singletons(sets disjoint.Sets, n int) disjoint.Sets {
	sets = resized(sets, n)
	for i := range sets {
		sets[i] = i
	}
	return sets
}

// marks is a set of numbers that can be emptied in constant time.
type marks struct {
	stamps []int
	now    int
}

// reset empties the set and makes room for the numbers below n.
func (m *marks) reset(n int) {
	m.stamps = resized(m.stamps, n)
	m.now++
}

func (m *marks) has(i int) bool { return m.stamps[i] == m.now }

// add reports whether i is new to the set.
func (m *marks) add(i int) bool {
	fresh := !m.has(i)
	m.stamps[i] = m.now
	return fresh
}

// queue is a set of numbers that gives up its least first.
type queue struct {
	words []uint64
	first int // no earlier word has a bit set
}

// reset empties the queue and makes room for the numbers below n.
func (q *queue) reset(n int) {
	q.words = cleared(q.words, n/64+1)
	q.first = len(q.words)
}

func (q *queue) add(i int) {
	q.words[i/64] |= 1 << (i % 64)
	q.first = min(q.first, i/64)
}

// next takes out the least number, and returns none if there is none.
func (q *queue) next() int {
	for ; q.first < len(q.words); q.first++ {
		if word := q.words[q.first]; word != 0 {
			q.words[q.first] &= word - 1
			return 64*q.first + bits.TrailingZeros64(word)
		}
	}
	return none
}
