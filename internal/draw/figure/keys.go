package figure

import (
	"math"
	"slices"

	"github.com/abigail/abigail/timeline"
)

// instant is the time, in seconds, within which key frames look alike and so share a panel.
const instant = 0.07

// alike returns the most frames by which an event's key may miss the panel that shows it.
func (f *Figure) alike() int {
	const fewestInstants = 50 // in the frames that are shown
	return int(min(instant*f.Drawing.Movie.FPS, float64(f.Frames.Len())/fewestInstants))
}

// keyFrames picks up to most frames that tell the story, and fills them up to a multiple of columns.
// It takes the key of each verb's first event, then of further events, then the moments at which
// support changes, and then whatever is furthest from the frames that it has.
func (f *Figure) keyFrames(columns, most int) []int {
	var firsts, repeats, changes []int
	if f.Analysis != nil {
		seen := map[string]bool{}
		for _, event := range f.events() {
			switch {
			case !f.Frames.Contains(event.Key):
			case seen[event.Verb]:
				repeats = append(repeats, event.Key)
			default:
				seen[event.Verb] = true
				firsts = append(firsts, event.Key)
			}
		}
		for _, lane := range f.supportLanes() {
			for _, span := range lane.Spans().Intersect(timeline.Spans{f.Frames}) {
				changes = append(changes, span.Start)
			}
		}
	}
	keys := spread(nil, firsts, most, f.alike())
	keys = spread(keys, repeats, most, max(f.alike(), f.Frames.Len()/(4*most)))
	const fewest = 3 // before, during and after
	want := min(roundUp(max(len(keys), fewest), columns), most)
	apart := f.Frames.Len() / (4 * want) // nearer than this, two panels look alike
	keys = spread(keys, []int{f.Frames.Start}, want, apart)
	keys = spread(keys, changes, want-1, apart)
	keys = spread(keys, []int{f.Frames.End}, want, apart)
	var even []int
	for i := range want {
		even = append(even, f.Frames.Start+i*(f.Frames.Len()-1)/max(want-1, 1))
	}
	keys = spread(keys, even, want, 0)
	slices.Sort(keys)
	return keys
}

// spread adds candidates to the keys until there are enough, each time the one that is furthest
// from all keys, as long as that is more than apart.
func spread(keys, candidates []int, enough, apart int) []int {
	for len(keys) < enough {
		best, widest := -1, apart
		for _, candidate := range candidates {
			gap := math.MaxInt
			for _, key := range keys {
				gap = min(gap, distance(candidate, key))
			}
			if gap > widest {
				best, widest = candidate, gap
			}
		}
		if best < 0 {
			break
		}
		keys = append(keys, best)
	}
	return keys
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

func distance(a, b int) int { return max(a-b, b-a) }
