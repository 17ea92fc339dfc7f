package agreement

import (
	"fmt"
	"math"

	"github.com/abigail/abigail/internal/rubric/pairing"
)

// Unequal counts the events that both sides saw, but that could not be linked because one side's stretch is so much longer.
// Scoring goes by key frames or a looser overlap, and so may take them for hits.
type Unequal struct {
	LongerA int `json:"a_longer"`
	LongerB int `json:"b_longer"`
	// Overlap is the threshold at which all of them could be linked.
	Overlap float64 `json:"overlap_needed"`
}

// findUnequal looks among the events that found no partner of the same label.
func (r *Report) findUnequal(a, b []item, near [][]int, isFree func(i, j int) bool) {
	share := func(i, j int) float64 {
		return float64(shared(a[i], b[j])) / float64(max(a[i].length(), b[j].length()))
	}
	partners, _ := pairing.Among(near, len(b), func(i, j int) (float64, bool) {
		shorter, longer := min(a[i].length(), b[j].length()), max(a[i].length(), b[j].length())
		isTooShort := float64(shorter) < r.Overlap*float64(longer)
		return -share(i, j), isTooShort && shared(a[i], b[j]) > 0 && a[i].label == b[j].label && isFree(i, j)
	})
	for i, j := range partners {
		if j == pairing.Unpaired {
			continue
		}
		if r.Unequal == nil {
			r.Unequal = &Unequal{Overlap: 1}
		}
		if a[i].length() > b[j].length() {
			r.Unequal.LongerA++
		} else {
			r.Unequal.LongerB++
		}
		r.Unequal.Overlap = min(r.Unequal.Overlap, roundDown(share(i, j)))
	}
}

// roundDown keeps two significant digits of a share above 0.
func roundDown(share float64) float64 {
	scale := math.Pow10(1 - int(math.Floor(math.Log10(share))))
	return math.Floor(share*scale) / scale
}

func (u *Unequal) String() string {
	return fmt.Sprintf("events that overlap and have the same label count as disagreements where one side marks a much longer stretch (A: %d, B: %d); "+
		"eval, which goes by key frames or a looser overlap, may count them as hits; --overlap %g links them", u.LongerA, u.LongerB, u.Overlap)
}

// Warnings tells of each pair of coders whose stretches are [Unequal].
func (r *PanelReport) Warnings() (warnings []string) {
	for _, pair := range r.Pairs {
		if pair.Unequal != nil {
			warnings = append(warnings, fmt.Sprintf("with %s as A and %s as B, %s", pair.A, pair.B, pair.Unequal))
		}
	}
	return warnings
}
