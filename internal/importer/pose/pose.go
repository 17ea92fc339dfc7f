// Package pose turns tracked keypoints into lines: it drops doubtful points, links people across frames, and draws limbs, balls and boxes.
package pose

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

// MaxKeypoints bounds the keypoints of one pose. Whole-body models with a face mesh have about 550.
const MaxKeypoints = 2000

// ErrTooManyKeypoints refuses more than [MaxKeypoints].
var ErrTooManyKeypoints = fmt.Errorf("more than the limit of %d keypoints", MaxKeypoints)

// Recording is a tracker's output.
type Recording struct {
	// Keypoints names the points of every pose, in order.
	Keypoints []string
	// Individuals are those that the tracker told apart.
	Individuals []*Individual
	// Unlinked holds the poses that it gave to nobody.
	Unlinked []Pose
	// Noun is what the individuals found by linking are called.
	Noun string
	// Classes are the names of the class of the individuals found by linking, if the tracker gave one.
	Classes []string
	// Cutoff is the usual least confidence for this tracker.
	Cutoff float64
}

// AddKeypoint returns the index of a keypoint, which it adds if it is new.
func (r *Recording) AddKeypoint(name string) (int, error) {
	if k := slices.Index(r.Keypoints, name); k >= 0 {
		return k, nil
	}
	if len(r.Keypoints) == MaxKeypoints {
		return 0, ErrTooManyKeypoints
	}
	r.Keypoints = append(r.Keypoints, name)
	return len(r.Keypoints) - 1, nil
}

// Individual is a person or an animal over time.
type Individual struct {
	Name  string
	Poses []Pose
	// Loose marks a set of points that form no body, such as a ball and the corners of an arena.
	Loose bool
	// Edges are the pairs of keypoints that the file itself joins, or nil.
	Edges [][2]int
	// Classes are the names of its class, if the tracker gave one.
	Classes []string
}

// Pose is one individual's keypoints in one frame.
type Pose struct {
	Frame  int
	Points []Keypoint
}

// Keypoint is a point, which is NaN if not seen, with the tracker's confidence, which is NaN if a person placed it.
type Keypoint struct {
	movie.Point
	Score float64
}

// NewPose returns a pose of n keypoints, none of them seen.
func NewPose(frame, n int) Pose {
	return Pose{frame, slices.Repeat([]Keypoint{{drawing.Unseen(), math.NaN()}}, n)}
}

// at returns a keypoint. A pose may stop short of the recording's last keypoints.
func (p Pose) at(k int) movie.Point {
	if k >= len(p.Points) {
		return drawing.Unseen()
	}
	return p.Points[k].Point
}

func (p Pose) seen() int {
	n := 0
	for _, k := range p.Points {
		if drawing.Seen(k.Point) {
			n++
		}
	}
	return n
}

// bounds returns the box around the points that are seen.
func (p Pose) bounds() movie.Box {
	box := movie.Bounds(nil)
	for _, k := range p.Points {
		if drawing.Seen(k.Point) {
			box = box.Union(movie.Box{Min: k.Point, Max: k.Point})
		}
	}
	return box
}

func (p Pose) size() float64 {
	box := p.bounds()
	return box.Max.Sub(box.Min).Len()
}

// shows reports whether the individual's keypoint k is ever seen.
func (who *Individual) shows(k int) bool {
	return slices.ContainsFunc(who.Poses, func(p Pose) bool { return drawing.Seen(p.at(k)) })
}

func byFrame(a, b Pose) int { return cmp.Compare(a.Frame, b.Frame) }

// applyCutoff makes points of low confidence unseen, and drops the poses and individuals of which nothing is left.
func (r *Recording) applyCutoff(cutoff float64, d *drawing.Drawing) error {
	placed, dropped := 0, 0
	filter := func(poses []Pose) []Pose {
		for _, p := range poses {
			d.Frames = max(d.Frames, p.Frame+1)
			for i, k := range p.Points {
				if !drawing.Seen(k.Point) {
					continue
				}
				placed++
				if k.Score < cutoff {
					p.Points[i].Point = drawing.Unseen()
					dropped++
				}
			}
		}
		slices.SortStableFunc(poses, byFrame)
		return slices.DeleteFunc(poses, func(p Pose) bool { return p.seen() == 0 })
	}
	r.Unlinked = filter(r.Unlinked)
	for _, who := range r.Individuals {
		who.Poses = filter(who.Poses)
	}
	r.Individuals = slices.DeleteFunc(r.Individuals, func(who *Individual) bool { return len(who.Poses) == 0 })
	if placed > 0 && dropped == placed {
		return fmt.Errorf("all %d points have a confidence under %g; lower --min-confidence", placed, cutoff)
	}
	if dropped > 0 {
		d.Notef("%d of %d points (%.1f%%) have a confidence under %g and count as not seen; --min-confidence changes that",
			dropped, placed, 100*float64(dropped)/float64(placed), cutoff)
	}
	return nil
}

// sample returns up to n poses, evenly spread.
func sample(poses []Pose, n int) []Pose {
	var picked []Pose
	for i := 0; i < len(poses); i += 1 + len(poses)/n {
		picked = append(picked, poses[i])
	}
	return picked
}

// samplePoses is how many poses give a typical distance.
const samplePoses = 200

// usualDistance returns the median distance between two keypoints, or infinity if they are never seen together.
func usualDistance(poses []Pose, i, j int) float64 {
	var distances []float64
	for _, p := range poses {
		if a, b := p.at(i), p.at(j); drawing.Seen(a) && drawing.Seen(b) {
			distances = append(distances, a.Sub(b).Len())
		}
	}
	if len(distances) == 0 {
		return math.Inf(1)
	}
	return median.High(distances)
}
