package pairing

import (
	"testing"

	"pgregory.net/rapid"
)

// most tries every pairing of the left items from left on.
func most(allowed [][]bool, left int, taken uint) int {
	if left == len(allowed) {
		return 0
	}
	best := most(allowed, left+1, taken)
	for right, ok := range allowed[left] {
		if ok && taken&(1<<right) == 0 {
			best = max(best, 1+most(allowed, left+1, taken|1<<right))
		}
	}
	return best
}

func TestMaximumAgreesWithBruteForce(t *testing.T) {
	const rights = 5
	rapid.Check(t, func(t *rapid.T) {
		allowed := rapid.SliceOfN(rapid.SliceOfN(rapid.Bool(), rights, rights), 0, 6).Draw(t, "allowed")
		ofLeft, ofRight := Maximum(len(allowed), rights, func(l, r int) (float64, bool) { return float64(l * r % 3), allowed[l][r] })
		pairs := 0
		for left, right := range ofLeft {
			if right == Unpaired {
				continue
			}
			if pairs++; !allowed[left][right] || ofRight[right] != left {
				t.Fatalf("%d and %d are no pair", left, right)
			}
		}
		if want := most(allowed, 0, 0); pairs != want {
			t.Fatalf("%d pairs, want %d", pairs, want)
		}
	})
}
