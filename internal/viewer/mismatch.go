package viewer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/rubric"
	"github.com/abigail/abigail/timeline"
)

// nearbySeconds is how far from a label an event of its verb may lie and still be taken for an attempt at it.
const nearbySeconds = 2

// mismatch is a labelled event and a like one that was found nearby, with the rules of matching that the two break.
type mismatch struct {
	corpus.Pair
	broken []string
	// distance is in frames.
	distance float64
}

// nearestMismatch says which event came nearest to matching that of a disagreement, and why it did not. It is empty if none is near.
func (t *storyBuilder) nearestMismatch(d corpus.Disagreement) []string {
	var candidates []mismatch
	consider := func(pair corpus.Pair) {
		if m, alike := t.mismatchOf(pair); alike {
			candidates = append(candidates, m)
		}
	}
	if d.Fault == corpus.Missed {
		for found := range t.Analysis.Events {
			consider(corpus.Pair{Labelled: d.Event, Found: found})
		}
	} else {
		for labelled := range t.Labels.Events {
			consider(corpus.Pair{Labelled: labelled, Found: d.Event})
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	best := slices.MinFunc(candidates, func(a, b mismatch) int {
		return cmp.Or(cmp.Compare(len(a.broken), len(b.broken)), cmp.Compare(a.distance, b.distance))
	})
	label, found := t.Labels.Events[best.Labelled], t.Analysis.Events[best.Found]
	other := fmt.Sprintf("%s was found at frame %d", identify(found).label, found.Key)
	if d.Fault == corpus.False {
		other = fmt.Sprintf("%s is labelled at frame %d", t.eventLabel(label), label.Key)
	}
	return []string{other + ", but " + strings.Join(best.broken, "; and ") + "."}
}

// mismatchOf applies the rules of [corpus.Compare] to two events that were not paired.
func (t *storyBuilder) mismatchOf(pair corpus.Pair) (m mismatch, alike bool) {
	label, found := t.Labels.Events[pair.Labelled], t.Analysis.Events[pair.Found]
	offset, inTime := rubric.Offset(label, found, t.Analysis.FPS)
	m = mismatch{Pair: pair, distance: math.Abs(offset)}
	if label.Verb != found.Verb {
		patient := label.Roles.Get("patient")
		if !inTime || patient != "" && t.ourName(patient) != found.Roles.Get("patient") {
			return m, false
		}
		m.broken = append(m.broken, fmt.Sprintf("the verbs must agree: the label says %s, not %s", label.Verb, found.Verb))
	} else if near := m.distance <= nearbySeconds*t.Analysis.FPS || inTime || found.Contains(label.Key); !near {
		return m, false
	} else {
		m.broken = t.brokenRoles(label, found)
	}
	if !inTime {
		m.broken = append(m.broken, brokenTime(label, found, t.Analysis.FPS))
	}
	rival := slices.IndexFunc(t.comparison.Pairs, func(p corpus.Pair) bool { return p.Labelled == pair.Labelled || p.Found == pair.Found })
	if rival < 0 || label.Verb != found.Verb {
		return m, rival < 0 && len(m.broken) > 0
	}
	taken := t.comparison.Pairs[rival]
	m.broken = append(m.broken, fmt.Sprintf("events are paired one to one, and the label at frame %d is paired with the event at frame %d",
		t.Labels.Events[taken.Labelled].Key, t.Analysis.Events[taken.Found].Key))
	return m, true
}

func (t *storyBuilder) brokenRoles(label timeline.LabelledEvent, found timeline.Event) (broken []string) {
	for _, role := range label.Roles {
		switch filler := found.Roles.Get(role.Name); {
		case filler == "":
			broken = append(broken, fmt.Sprintf("the roles must agree: %s has no %s", found.Verb, role.Name))
		case filler != t.ourName(role.Object):
			broken = append(broken, fmt.Sprintf("the roles must agree: the label's %s is %s, not %s%s",
				role.Name, t.ourName(role.Object), filler, t.sharedSegments(role.Object, filler)))
		}
	}
	return broken
}

// sharedSegments says, if a labelled and a found object overlap, why they are not one.
func (t *storyBuilder) sharedSegments(labelled, found string) string {
	i := slices.IndexFunc(t.Labels.Objects, func(o timeline.LabelledObject) bool { return o.Name == labelled })
	j := slices.IndexFunc(t.Analysis.Objects, func(o timeline.Object) bool { return o.Name == found })
	if i < 0 || j < 0 {
		return ""
	}
	theirs, ours := t.Labels.Objects[i].Segments, t.Analysis.Objects[j].Segments
	either := len(slices.Compact(slices.Sorted(slices.Values(slices.Concat(theirs, ours)))))
	if shared := len(theirs) + len(ours) - either; shared > 0 {
		return fmt.Sprintf(" (they share %d of %d segments, and must share more than half)", shared, either)
	}
	return ""
}

func brokenTime(label timeline.LabelledEvent, found timeline.Event, fps float64) string {
	if label.Period != nil {
		shared, union := rubric.Overlap(*label.Period, found.Span, fps)
		return fmt.Sprintf("the two stretches share %d ms of the %d ms that they span, and must share %.0f%%", max(shared, 0), union, 100*rubric.LeastOverlap)
	}
	apart, reach := max(found.Key-label.Key, label.Key-found.Key), rubric.KeyReach(label, fps)
	return fmt.Sprintf("the keys are %d frames (%.2f s) apart, and may be at most %d (%.2f s)", apart, float64(apart)/fps, reach, float64(reach)/fps)
}
