// Package disjoint keeps numbers in sets that can be merged (union-find).
package disjoint

// Sets is a partition of the numbers below its length.
type Sets []int

// New returns n sets of one number each.
func New(n int) Sets {
	s := make(Sets, n)
	for i := range s {
		s[i] = i
	}
	return s
}

// Find returns the least member of i's set.
func (s Sets) Find(i int) int {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

// Join merges the sets of i and j.
func (s Sets) Join(i, j int) {
	i, j = s.Find(i), s.Find(j)
	s[max(i, j)] = min(i, j)
}

// Members lists each set, in ascending order, at the index of its least member.
func (s Sets) Members() [][]int {
	counts := make([]int, len(s))
	for i := range s {
		counts[s.Find(i)]++
	}
	lists, store := make([][]int, len(s)), make([]int, len(s))
	for i := range s {
		root := s.Find(i)
		if root == i {
			lists[i], store = store[:0:counts[i]], store[counts[i]:]
		}
		lists[root] = append(lists[root], i)
	}
	return lists
}
