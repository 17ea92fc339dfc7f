package disjoint

import (
	"reflect"
	"testing"
)

func TestSetsAreKnownByTheirLeastMember(t *testing.T) {
	s := New(5)
	s.Join(4, 3)
	s.Join(3, 1)
	if got, want := s.Of(3), []int{1, 3, 4}; !reflect.DeepEqual(got, want) || s.Find(4) != 1 {
		t.Errorf("the set of 3 is %v, want %v", got, want)
	}
	if got, want := s.List(), [][]int{{0}, {1, 3, 4}, {2}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the list is %v, want %v", got, want)
	}
}
