package observation

import (
	"slices"
	"testing"

	"github.com/abigail/abigail/timeline"
)

func TestEachLinkHasOneFactHoweverManyThereAre(t *testing.T) {
	const links = 3 * fewFacts
	var table factTable
	for _, frame := range []int{5, 0} {
		for b := range links {
			table.add(key{timeline.Contacts, Link{B: b}}, timeline.Span{Start: frame + b, End: frame + b})
		}
	}
	facts := table.facts[timeline.Contacts]
	if len(facts) != links {
		t.Fatalf("%d links gave %d facts", links, len(facts))
	}
	for b, fact := range facts {
		if want := (timeline.Spans{{Start: b, End: b}, {Start: 5 + b, End: 5 + b}}); fact.B != b || !slices.Equal(fact.Spans, want) {
			t.Errorf("fact %d is %v", b, fact)
		}
	}
}
