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

// List lists the sets, each in ascending order, by their least members.
func (s Sets) List() [][]int {
	// places holds, at each least member, first the size of its set and then the set's place in the list.
	places, count := make([]int32, len(s)), 0
	for i := range s {
		root := s.Find(i)
		if places[root]++; root == i {
			count++
		}
	}
	lists, store := make([][]int, 0, count), make([]int, len(s))
	for i := range s {
		root := s.Find(i)
		if size := places[i]; root == i {
			places[i], lists, store = int32(len(lists)), append(lists, store[:0:size]), store[size:]
		}
		lists[places[root]] = append(lists[places[root]], i)
	}
	return lists
}

// Of lists the members of i's set, in ascending order.
func (s Sets) Of(i int) (members []int) {
	for j := range s {
		if s.Find(j) == s.Find(i) {
			members = append(members, j)
		}
	}
	return members
}
