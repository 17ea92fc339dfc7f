package learn

import (
	"runtime"
	"slices"
	"testing"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/timeline"
)

// looped returns a clip that shows another several times over.
func looped(c *Clip, times int) *Clip {
	repeat := func(spans timeline.Spans) (all timeline.Spans) {
		for start := 0; start < times*c.frames; start += c.frames {
			for _, span := range spans {
				all = all.Append(timeline.Span{Start: start + span.Start, End: start + span.End})
			}
		}
		return all
	}
	var labelled []timeline.LabelledEvent
	for turn := range times {
		for _, e := range c.labels.Events {
			e.Key += turn * c.frames
			labelled = append(labelled, e)
		}
	}
	long := c.withEvents(labelled)
	long.frames, long.labels.Frames, long.facts = times*c.frames, times*c.frames, map[string][]events.Fact{}
	for predicate, facts := range c.facts {
		for _, fact := range facts {
			fact.True, fact.Unknown = repeat(fact.True), repeat(fact.Unknown)
			long.facts[predicate] = append(long.facts[predicate], fact)
		}
	}
	return long
}

// Work that goes through a whole clip for each of its labels shows in the bytes allocated, which unlike times do not vary.
func TestWorkGrowsWithTheClipAndNoFaster(t *testing.T) {
	cartoons := read(t, "cartoon")
	paper := cartoons[slices.IndexFunc(cartoons, func(c *Clip) bool { return c.name == "paper" })]
	for name, c := range map[string]struct {
		against  string
		hasRoles bool
		times    int
	}{
		"with roles":           {hasRoles: true, times: 50},
		"without roles":        {times: 3},
		"against another verb": {against: "throw", hasRoles: true, times: 5},
	} {
		allocated := func(times int) float64 {
			lift, clip := task("lift"), looped(paper, times)
			lift.Against = c.against
			lift.label(clip, clip.labels)
			for i := range clip.labels.Events {
				if !c.hasRoles {
					clip.labels.Events[i].Roles = nil
				}
			}
			var start, end runtime.MemStats
			runtime.ReadMemStats(&start)
			result := learned(t, lift, []*Clip{clip})
			runtime.ReadMemStats(&end)
			if result.Hit != times || result.False > 0 {
				t.Errorf("%s, %d times over: %+v", name, times, result.Counts)
			}
			return float64(end.TotalAlloc - start.TotalAlloc)
		}
		if growth := allocated(10*c.times) / allocated(c.times); growth > 13 {
			t.Errorf("%s: ten times the clip allocates %.1f times the bytes", name, growth)
		}
	}
}
