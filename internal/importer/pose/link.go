package pose

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/internal/importer/drawing"
)

const (
	// maxPerFrame bounds the poses in one frame that have to be linked.
	maxPerFrame = 200
	// stepGate is how far a body's points may move between two frames, in sizes of the body: a sprint at 10 fps.
	stepGate = 0.5
	// gateGrowth widens the gate for each frame in which the body was not seen, up to widestGate.
	gateGrowth, widestGate = 0.05, 1.5
	// maxUnseenFrames is for how many frames a body that is not seen is still expected back.
	maxUnseenFrames = 90
	// fragmentGate is how close, in sizes of the body, a second piece of it must be to where those points were.
	fragmentGate = 0.2
	// briefFrames is the length under which a track beside much longer ones is a false detection.
	briefFrames = 3
)

func checkBodies(frame, count int) error {
	if count > maxPerFrame {
		return fmt.Errorf("frame %d has %d bodies, more than the limit of %d", frame, count, maxPerFrame)
	}
	return nil
}

// track is an individual that is being followed.
type track struct {
	Individual
	// last has each keypoint where it was last seen, and the frame in which any was.
	last Pose
	size float64
}

// link gives poses, which are in order of frame, to individuals, by the distances between their keypoints.
// The individual that is largest and longest in view comes first.
func link(ctx context.Context, poses []Pose) ([]*Individual, error) {
	var all, active []*track
	for len(poses) > 0 {
		frame, n := poses[0].Frame, 1
		for n < len(poses) && poses[n].Frame == frame {
			n++
		}
		if err := cmp.Or(checkBodies(frame, n), ctx.Err()); err != nil {
			return nil, err
		}
		active = slices.DeleteFunc(active, func(t *track) bool { return frame-t.last.Frame > maxUnseenFrames })
		for _, p := range assign(active, poses[:n]) {
			t := &track{last: NewPose(frame, len(p.Points))}
			t.add(p)
			all = append(all, t)
			active = append(active, t)
		}
		poses = poses[n:]
	}
	prominence := func(t *track) float64 { return t.size * float64(len(t.Poses)) }
	slices.SortStableFunc(all, func(a, b *track) int { return cmp.Compare(prominence(b), prominence(a)) })
	individuals := make([]*Individual, len(all))
	for i, t := range all {
		individuals[i] = &t.Individual
	}
	return individuals, nil
}

// assign adds one frame's poses to the tracks, nearest first, and returns those that fit none.
func assign(tracks []*track, poses []Pose) []Pose {
	type pairing struct {
		track *track
		pose  int
		// distance is in sizes of the body.
		distance, cost float64
	}
	var pairings []pairing
	for _, t := range tracks {
		unseenFor := float64(poses[0].Frame - t.last.Frame - 1)
		for i, p := range poses {
			distance, size := t.last.distance(p), max(t.size, p.size())
			if size == 0 { // lone points have no size to judge a step by
				pairings = append(pairings, pairing{t, i, math.Inf(1), distance})
			} else if distance <= min(stepGate+gateGrowth*unseenFor, widestGate)*size {
				pairings = append(pairings, pairing{t, i, distance / size, distance + gateGrowth*min(unseenFor, briefFrames)*size})
			}
		}
	}
	slices.SortStableFunc(pairings, func(a, b pairing) int { return cmp.Compare(a.cost, b.cost) })
	placed := make([]bool, len(poses))
	for _, pair := range pairings {
		t, p := pair.track, poses[pair.pose]
		if placed[pair.pose] {
			continue
		}
		isFree := t.last.Frame < p.Frame
		if isFree || pair.distance <= fragmentGate && areFragments(t.Poses[len(t.Poses)-1], p) {
			t.add(p)
			placed[pair.pose] = true
		}
	}
	var rest []Pose
	for i, p := range poses {
		if !placed[i] {
			rest = append(rest, p)
		}
	}
	return rest
}

// distance returns how far the keypoints of two poses typically lie apart, or, with none in common, how far their middles do.
func (p Pose) distance(q Pose) float64 {
	var room [32]float64 // enough for most skeletons, and so spares an allocation
	distances := room[:0]
	for k := range p.Points {
		if a, b := p.at(k), q.at(k); drawing.Seen(a) && drawing.Seen(b) {
			distances = append(distances, a.Sub(b).Len())
		}
	}
	if len(distances) > 0 {
		return median.High(distances)
	}
	a, b := p.bounds(), q.bounds()
	return a.Min.Add(a.Max).Sub(b.Min.Add(b.Max)).Len() / 2
}

// areFragments reports whether two poses can be pieces of one body: hardly a keypoint is in both.
func areFragments(a, b Pose) bool {
	const sharedOneIn = 5
	shared := 0
	for k := range a.Points {
		if drawing.Seen(a.at(k)) && drawing.Seen(b.at(k)) {
			shared++
		}
	}
	return sharedOneIn*shared <= min(a.seen(), b.seen())
}

// add appends a pose, or merges it into the one that the track has for that frame.
func (t *track) add(p Pose) {
	if n := len(t.Poses); n == 0 || t.Poses[n-1].Frame < p.Frame {
		t.Poses = append(t.Poses, p)
	}
	now := t.Poses[len(t.Poses)-1]
	for k, point := range p.Points {
		hasBetter := drawing.Seen(now.at(k)) && point.Score < now.Points[k].Score
		if drawing.Seen(point.Point) && !hasBetter {
			now.Points[k], t.last.Points[k] = point, point
		}
	}
	// The size follows the body, but one frame that shows only a hand does not shrink it.
	const keep = 0.9
	t.last.Frame, t.size = p.Frame, max(keep*t.size, now.size())
}
