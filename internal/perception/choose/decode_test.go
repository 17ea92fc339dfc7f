package choose

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/timeline"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { testenv.Seeded(m, 200) }

var someStates = []model.State{{Kind: model.Free}, {Kind: model.Held, Partner: 1}, {Kind: model.Held, Partner: 2}, {Kind: model.Fixed}}

// TestDecodeFindsTheCheapestStoryAndItsRunnersUp compares Viterbi's algorithm with trying every story.
func TestDecodeFindsTheCheapestStoryAndItsRunnersUp(t *testing.T) {
	const frames = 5
	rapid.Check(t, func(t *rapid.T) {
		var candidates []candidate
		for _, state := range someStates {
			costs := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.5, 2, 7, 30}), frames, frames).Draw(t, "costs")
			candidates = append(candidates, candidate{State: state, costs: costs, change: 1, lasting: state.Kind == model.Fixed})
		}
		grid := newTrellis(candidates, 1)
		grid.span, grid.resting = timeline.Span{End: frames - 1}, timeline.Spans{{Start: 2, End: 2}}
		cost := func(story []int) float64 {
			sum := grid.initial(story[0])
			for f, k := range story {
				if sum += grid.cost(k, f); f > 0 && story[f-1] != k {
					sum += grid.transition(story[f-1], k, grid.resting.Contains(f))
				}
			}
			return sum
		}
		// least has, for each frame and state, the cost of the cheapest story that passes through it.
		least := slices.Repeat([]float64{never}, frames*len(someStates))
		for code := range int(math.Pow(float64(len(someStates)), frames)) {
			var story []int
			for range frames {
				story, code = append(story, code%len(someStates)), code/len(someStates)
			}
			for f, k := range story {
				least[f*len(someStates)+k] = min(least[f*len(someStates)+k], cost(story))
			}
		}
		stretches, total := grid.decode()
		grid.findRunnersUp(stretches, total)
		var story []int
		for _, s := range stretches {
			own, margin := slices.Index(someStates, s.State), 0.0
			for f := s.Start; f <= s.End; f++ {
				rivals := slices.Delete(slices.Clone(grid.row(least, f)), own, own+1)
				story, margin = append(story, own), max(margin, slices.Min(rivals)-total)
			}
			if s.Margin != margin {
				t.Errorf("the margin of %+v should be %v", s, margin)
			}
		}
		if total != slices.Min(least) || cost(story) != total {
			t.Errorf("the story %v costs %v, is said to cost %v, and the cheapest costs %v", story, cost(story), total, slices.Min(least))
		}
	})
}
