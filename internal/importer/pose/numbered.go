package pose

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
)

// GuessSkeleton names the built-in skeleton of a person that has so many keypoints, or none. Two skeletons have 25: point 1 is the neck and 15 an eye in one,
// and 1 an eye and 15 an ankle in the other, so whichever of them is nearer to the nose tells.
func GuessSkeleton(poses []Pose, count int) string {
	if count != 25 {
		return map[int]string{15: "mpi15", 17: "coco17", 18: "coco18", 26: "halpe26", 33: "mediapipe33"}[count]
	}
	to15 := min(usualDistance(poses, 0, 15), usualDistance(poses, 0, 16))
	if !math.IsInf(to15, 1) && to15 > usualDistance(poses, 0, 1) {
		return "body25b"
	}
	// With no ankles in view: in body25b, 1 and 2 are the eyes, far nearer to the nose than the shoulder at 5 is.
	const eyeShare = 0.4
	if math.IsInf(to15, 1) && usualDistance(poses, 0, 2) < eyeShare*usualDistance(poses, 0, 5) {
		return "body25b"
	}
	return "body25"
}

// numberedKeypoint is a keypoint called by a number, such as pose_11.
type numberedKeypoint struct{ index, number int }

// NameNumbered gives keypoints that are only numbered the names of the skeleton that has as many. Each stem, such as pose_ or
// left_hand_, is a series of its own. Names that all start alike, as in PoseLandmark.NOSE, lose that start if they are then a person's.
func (r *Recording) NameNumbered(d *drawing.Drawing) {
	r.dropSharedStart()
	var stems []string
	series := map[string][]numberedKeypoint{}
	for k, name := range r.Keypoints {
		stem := strings.TrimRight(name, "0123456789")
		if n, err := strconv.Atoi(name[len(stem):]); err == nil {
			if series[stem] == nil {
				stems = append(stems, stem)
			}
			series[stem] = append(series[stem], numberedKeypoint{k, n})
		}
	}
	poses := sample(r.Unlinked, samplePoses)
	for _, who := range r.Individuals {
		poses = append(poses, sample(who.Poses, samplePoses)...)
	}
	for _, stem := range stems {
		points := series[stem]
		slices.SortFunc(points, byNumber)
		skeleton := GuessSkeleton(poses, len(points))
		if len(points) == handKeypoints {
			skeleton = handSkeleton
		}
		names, err := Skeleton(skeleton)
		first, last := points[0].number, points[len(points)-1].number
		countsFromStart := first <= 1 && last-first == len(points)-1
		if err != nil || !countsFromStart {
			continue
		}
		if side := sideOf(stem); skeleton == handSkeleton && side != "" {
			for i := range names {
				names[i] = side + "_hand_" + names[i]
			}
		}
		if !slices.Contains(r.Keypoints, names[0]) {
			for i, point := range points {
				r.Keypoints[point.index] = names[i]
			}
			d.Notef("the %d keypoints fit the skeleton %s; --skeleton chooses another", len(points), skeleton)
		}
	}
}

func sideOf(stem string) string {
	for _, side := range []string{"left", "right"} {
		if name := plain(stem); strings.Contains(name, side) || name == side[:1]+"h" {
			return side
		}
	}
	return ""
}

func (r *Recording) dropSharedStart() {
	if len(r.Keypoints) == 0 {
		return
	}
	first := r.Keypoints[0]
	start := first[:strings.IndexAny(first, "._ ")+1]
	var rests []string
	for _, name := range r.Keypoints {
		rests = append(rests, strings.TrimPrefix(name, start))
	}
	_, _, was := human(r.Keypoints)
	if _, _, is := human(rests); is && !was {
		r.Keypoints = rests
	}
}

// OrderNumbered puts keypoints that are all numbers in their order, which the rows of a long table need not follow.
func (r *Recording) OrderNumbered() {
	order := make([]numberedKeypoint, len(r.Keypoints))
	for k, name := range r.Keypoints {
		n, err := strconv.Atoi(name)
		order[k] = (numberedKeypoint{k, n})
		if err != nil {
			return
		}
	}
	slices.SortFunc(order, byNumber)
	names := slices.Clone(r.Keypoints)
	for k, from := range order {
		r.Keypoints[k] = names[from.index]
	}
	for p := range r.poses() {
		points := slices.Clone(p.Points)
		for k, from := range order {
			p.Points[k] = points[from.index]
		}
	}
}

func byNumber(a, b numberedKeypoint) int { return cmp.Compare(a.number, b.number) }
