package pose

import (
	"slices"
	"strings"
)

// handSkeleton is the hand of MediaPipe, OpenPose and Ultralytics: the wrist, and four points on each digit from the thumb on.
const (
	handSkeleton  = "hand21"
	handKeypoints = 21
	digitJoints   = 4
)

// handPoints finds the keypoints of the hand on one side, in the order of handSkeleton. The side may be empty.
func handPoints(keypoints []string, side string) (indices []int) {
	bare := strings.NewReplacer("finger", "", "hand", "")
	names, _ := Skeleton(handSkeleton)
	for _, name := range names {
		wanted := side + bare.Replace(plain(name))
		k := slices.IndexFunc(keypoints, func(given string) bool { return bare.Replace(plain(given)) == wanted })
		if k < 0 {
			return nil
		}
		indices = append(indices, k)
	}
	return indices
}

// hand returns a chain from the wrist along each digit, if the keypoints are a hand's.
func hand(keypoints []string) (limbs [][]string, ok bool) {
	points := handPoints(keypoints, "")
	if points == nil {
		return nil, false
	}
	for digit := range slices.Chunk(points[1:], digitJoints) {
		chain := []string{keypoints[points[0]]}
		for _, k := range digit {
			chain = append(chain, keypoints[k])
		}
		limbs = append(limbs, chain)
	}
	return limbs, true
}

// SplitHands makes two poses of each that holds a left and a right hand and nothing else, and reports whether it did.
// They are left to be linked, since trackers swap the sides, and scripts write a lone hand into the first columns.
func (r *Recording) SplitHands() bool {
	left, right := handPoints(r.Keypoints, "left"), handPoints(r.Keypoints, "right")
	if left == nil || right == nil || len(r.Keypoints) != 2*handKeypoints {
		return false
	}
	r.Unlink()
	var hands []Pose
	for _, both := range r.Unlinked {
		for _, side := range [][]int{left, right} {
			one := NewPose(both.Frame, handKeypoints)
			for i, k := range side {
				one.Points[i] = both.Points[k]
			}
			hands = append(hands, one)
		}
	}
	r.Keypoints, _ = Skeleton(handSkeleton)
	r.Unlinked = hands
	return true
}

// Kind returns what the keypoints are of: a person, a hand, or else the given noun.
func (r *Recording) Kind(otherwise string) string {
	if _, _, ok := human(r.Keypoints); ok {
		return "person"
	}
	if _, ok := hand(r.Keypoints); ok {
		return "hand"
	}
	return otherwise
}
