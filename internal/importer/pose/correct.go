package pose

import (
	"cmp"
	"slices"
)

// Instance is a pose in a file that has both a model's predictions and a person's corrections.
type Instance struct {
	Pose
	// Track is nil if the file gives none.
	Track *Individual
	// ByHand marks an instance that a person placed.
	ByHand bool
}

// correctionGate is how far, in sizes of the body, a correction lies from its prediction where it could also be an animal that the model missed.
const correctionGate = 0.25

// Supersede removes each prediction that an instance placed by hand corrects, and returns the rest in order of frame.
func Supersede(all []Instance) ([]Instance, error) {
	slices.SortStableFunc(all, func(a, b Instance) int { return byFrame(a.Pose, b.Pose) })
	predicted, usual := map[int]int{}, 0
	for _, in := range all {
		if !in.ByHand {
			predicted[in.Frame]++
			usual = max(usual, predicted[in.Frame])
		}
	}
	kept := all[:0]
	for len(all) > 0 {
		n := 1
		for n < len(all) && all[n].Frame == all[0].Frame {
			n++
		}
		frame := all[:n]
		if predictions := predicted[all[0].Frame]; predictions > 0 && predictions < n {
			if err := checkBodies(all[0].Frame, n); err != nil {
				return nil, err
			}
			frame = supersedeInFrame(frame, usual)
		}
		kept = append(kept, frame...)
		all = all[n:]
	}
	return kept, nil
}

// supersedeInFrame pairs corrections with predictions: those of one track, and then the nearest where either has none.
// While the frame has more instances than the model ever found, a pair may lie further apart.
func supersedeInFrame(frame []Instance, usual int) (kept []Instance) {
	type pairing struct {
		correction, prediction int
		// distance is in sizes of the body, and negative for one track.
		distance float64
	}
	var pairings []pairing
	for i, c := range frame {
		for j, p := range frame {
			switch {
			case !c.ByHand || p.ByHand:
			case c.Track != nil && c.Track == p.Track:
				pairings = append(pairings, pairing{i, j, -1})
			case c.Track == nil || p.Track == nil:
				pairings = append(pairings, pairing{i, j, c.shift(p.Pose)})
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Compare(a.distance, b.distance) })
	paired, left := make([]bool, len(frame)), len(frame)
	for _, pair := range pairings {
		near := pair.distance <= correctionGate || left > usual && pair.distance <= widestGate
		if c := &frame[pair.correction]; near && !paired[pair.correction] && !paired[pair.prediction] {
			paired[pair.correction], paired[pair.prediction] = true, true
			c.Track = cmp.Or(c.Track, frame[pair.prediction].Track)
			left--
		}
	}
	for i, in := range frame {
		if in.ByHand || !paired[i] {
			kept = append(kept, in)
		}
	}
	return kept
}

// shift returns the distance between two poses in sizes of the body. A correction starts as a copy, so with a point in common it is 0.
func (p Pose) shift(q Pose) float64 {
	for k := range p.Points {
		if p.at(k) == q.at(k) {
			return 0
		}
	}
	return p.distance(q) / max(p.size(), q.size())
}
