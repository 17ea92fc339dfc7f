package pose

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
)

const (
	openPoseArms = "right_shoulder right_elbow right_wrist left_shoulder left_elbow left_wrist "
	openPoseLegs = "right_hip right_knee right_ankle left_hip left_knee left_ankle "
	openPoseFace = "right_eye left_eye right_ear left_ear "
	openPoseFeet = "left_big_toe left_small_toe left_heel right_big_toe right_small_toe right_heel "
	coco17       = "nose *_eye *_ear *_shoulder *_elbow *_wrist *_hip *_knee *_ankle "
)

// skeletons lists the keypoints of the built-in skeletons, in order. A star stands for left, then right.
var skeletons = map[string]string{
	"body25":  "nose neck " + openPoseArms + "mid_hip " + openPoseLegs + openPoseFace + openPoseFeet,
	"body25b": coco17 + "upper_neck head_top " + openPoseFeet,
	"coco17":  coco17,
	"coco18":  "nose neck " + openPoseArms + openPoseLegs + openPoseFace,
	handSkeleton: "wrist thumb_cmc thumb_mcp thumb_ip thumb_tip index_finger_mcp index_finger_pip index_finger_dip index_finger_tip " +
		"middle_finger_mcp middle_finger_pip middle_finger_dip middle_finger_tip ring_finger_mcp ring_finger_pip ring_finger_dip ring_finger_tip " +
		"pinky_mcp pinky_pip pinky_dip pinky_tip",
	"halpe26": coco17 + "head_top neck mid_hip *_big_toe *_small_toe *_heel",
	"mpi15":   "head_top neck " + openPoseArms + openPoseLegs + "chest",
	"mediapipe33": "nose left_eye_inner left_eye left_eye_outer right_eye_inner right_eye right_eye_outer *_ear mouth_left mouth_right " +
		"*_shoulder *_elbow *_wrist *_pinky *_index *_thumb *_hip *_knee *_ankle *_heel *_big_toe",
}

// SkeletonNames lists the built-in skeletons.
func SkeletonNames() []string { return slices.Sorted(maps.Keys(skeletons)) }

// Skeleton returns the keypoints of a built-in skeleton. Its name may be written as BODY_25 or coco-17 too.
func Skeleton(name string) ([]string, error) {
	list, ok := skeletons[plain(name)]
	if !ok {
		return nil, fmt.Errorf("no skeleton is called %q%s; choose one of %s", name, suggest.Hint(name, SkeletonNames()), strings.Join(SkeletonNames(), ", "))
	}
	var keypoints []string
	for word := range strings.FieldsSeq(list) {
		if part, paired := strings.CutPrefix(word, "*"); paired {
			keypoints = append(keypoints, "left"+part, "right"+part)
		} else {
			keypoints = append(keypoints, word)
		}
	}
	return keypoints, nil
}

// plain drops letter case and separators.
func plain(name string) string {
	return strings.NewReplacer("_", "", "-", "", " ", "", ".", "").Replace(strings.ToLower(name))
}

// anatomy finds keypoints by what they are, whether a file writes left_wrist, LWrist or wrist.L.
type anatomy map[string]string

func newAnatomy(keypoints []string) anatomy {
	a := anatomy{}
	for _, name := range slices.Backward(keypoints) {
		a[plain(name)] = name
	}
	return a
}

// part returns the file's name for the first of the given parts that it has, or "". The side may be empty.
func (a anatomy) part(side string, choices ...string) string {
	for _, part := range choices {
		letter := side[:min(1, len(side))]
		for _, spelling := range []string{side + part, part + side, letter + part, part + letter} {
			if name, ok := a[spelling]; ok {
				return name
			}
		}
	}
	return ""
}

// human returns a stick figure over the keypoints, if they are a person's. The face is left out, as it bears no weight.
func human(keypoints []string) (limbs [][]string, midpoints []Midpoint, ok bool) {
	a := newAnatomy(keypoints)
	for _, part := range []string{"shoulder", "elbow", "wrist"} {
		if a.part("left", part) == "" || a.part("right", part) == "" {
			return nil, nil, false
		}
	}
	centre := func(name, pair string, others ...string) string {
		if given := a.part("", others...); given != "" || a.part("left", pair) == "" || a.part("right", pair) == "" {
			return given
		}
		midpoints = append(midpoints, Midpoint{name, []string{a.part("left", pair), a.part("right", pair)}})
		return name
	}
	chain := func(names ...string) {
		if names = slices.DeleteFunc(names, func(name string) bool { return name == "" }); len(names) > 1 {
			limbs = append(limbs, names)
		}
	}
	neck, pelvis := centre("neck", "shoulder", "neck", "thorax"), centre("mid_hip", "hip", "midhip", "pelvis")
	chain(pelvis, neck, a.part("", "upperneck"), a.part("", "headtop", "head", "nose"))
	for _, side := range []string{"left", "right"} {
		ankle := a.part(side, "ankle")
		chain(neck, a.part(side, "shoulder"), a.part(side, "elbow"), a.part(side, "wrist"), a.part(side, "hand", "index"))
		chain(pelvis, a.part(side, "hip"), a.part(side, "knee"), ankle, a.part(side, "bigtoe", "footindex", "toe"))
		chain(ankle, a.part(side, "heel"))
	}
	return limbs, midpoints, true
}

// nearestNeighbours joins the given keypoints into the tree whose limbs are shortest, by Prim's method.
// Points that are never seen with any other are left out.
func nearestNeighbours(poses []Pose, keypoints []int) [][2]int {
	if len(keypoints) == 0 {
		return nil
	}
	type candidate struct {
		from, to int
		length   float64
	}
	var waiting []candidate
	for _, k := range keypoints[1:] {
		waiting = append(waiting, candidate{keypoints[0], k, usualDistance(poses, keypoints[0], k)})
	}
	var tree [][2]int
	for len(waiting) > 0 {
		best := 0
		for i, c := range waiting {
			if c.length < waiting[best].length {
				best = i
			}
		}
		next := waiting[best]
		waiting = slices.Delete(waiting, best, best+1)
		if !math.IsInf(next.length, 1) {
			tree = append(tree, [2]int{next.from, next.to})
		}
		for i, c := range waiting {
			if length := usualDistance(poses, next.to, c.to); length < c.length {
				waiting[i] = candidate{next.to, c.to, length}
			}
		}
	}
	return tree
}
