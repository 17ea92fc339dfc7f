package rubric

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/rubric/pairing"
	"github.com/abigail/abigail/timeline"
	"pgregory.net/rapid"
)

func TestPairAgreesWithTryingEveryPair(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fps, frame := rapid.SampledFrom([]float64{5, 29.97, 120}).Draw(t, "fps"), rapid.IntRange(0, 40)
		var labelled []timeline.LabelledEvent
		var found []timeline.Event
		for range 8 {
			start, length := frame.Draw(t, "start"), frame.Draw(t, "length")
			found = append(found, timeline.Event{Span: timeline.Span{Start: start, End: start + length}, Key: start + length/2})
			e := timeline.LabelledEvent{Key: frame.Draw(t, "key"), Slack: length % 3}
			if millis := func(frames int) int64 { return int64(float64(frames) * 1000 / fps) }; length%2 == 0 {
				e.Period = &timeline.Period{Start: millis(e.Key), End: millis(e.Key + length + 1)}
			}
			labelled = append(labelled, e)
		}
		got, _ := Pair(labelled, found, fps, func(int, int) bool { return true })
		want, _ := pairing.Maximum(len(labelled), len(found), func(i, j int) (float64, bool) {
			frames, close := Offset(labelled[i], found[j], fps)
			return math.Abs(frames), close
		})
		if !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
