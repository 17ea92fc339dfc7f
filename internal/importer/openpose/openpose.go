// Package openpose reads a folder of OpenPose's JSON files, one for each frame.
package openpose

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/movie"
)

// cutoff is low because OpenPose gives well-placed points about 0.5 to 0.9.
const cutoff = 0.3

// Options say what the files do not.
type Options struct {
	// Skeleton names a built-in skeleton. If it is empty, one is chosen from the data.
	Skeleton string
	// Picture is the video's width and height, for coordinates that were scaled to it, or zero.
	Picture movie.Point
}

// Read reads the folder at path. Its errors start with the path of the file at fault.
func Read(ctx context.Context, path string, o Options, d *drawing.Drawing) (*pose.Recording, error) {
	files, err := source.Frames(path, ".json", d)
	if err != nil {
		return nil, err
	}
	r := &pose.Recording{Noun: "person", Cutoff: cutoff}
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		text, err := source.ReadFile(file.Path, source.MaxFrameFile)
		if err != nil {
			return nil, err
		}
		if r.Unlinked, err = appendFrame(r.Unlinked, text, file.Frame, &d.Allowance); err != nil {
			return nil, jsonscan.InFile(file.Path, err)
		}
		d.Frames = file.Frame + 1
	}
	if len(r.Unlinked) == 0 {
		return nil, source.Failure(path, errors.New("nobody is seen in any frame"))
	}
	if err := unscale(r, o.Picture); err != nil {
		return nil, source.Failure(path, err)
	}
	r.Keypoints, err = nameKeypoints(r.Unlinked, o.Skeleton, d)
	return r, source.Failure(path, err)
}

func member(v jsonscan.Value, keys ...string) (jsonscan.Value, bool) {
	i := slices.IndexFunc(v.Items, func(item jsonscan.Value) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(key, item.Key) })
	})
	if i < 0 || v.Items[i].Kind != jsonscan.List {
		return jsonscan.Value{}, false
	}
	return v.Items[i], true
}

// appendFrame adds the people of one file.
func appendFrame(poses []pose.Pose, text []byte, frame int, allowance *drawing.Allowance) ([]pose.Pose, error) {
	scanner := jsonscan.New(bytes.NewReader(text))
	defer scanner.Release()
	root, err := scanner.Value()
	if err == nil {
		err = scanner.End()
	}
	if err != nil {
		return nil, err
	}
	people, ok := member(root, "people")
	if !ok {
		return nil, errors.New(`this is not OpenPose output: it has no list called "people"`)
	}
	for _, person := range people.Items {
		numbers, ok := member(person, "pose_keypoints_2d", "pose_keypoints")
		if !ok {
			return nil, person.Errorf(`this person has no list called "pose_keypoints_2d"`)
		}
		if err := allowance.ReservePose(len(numbers.Items) / 3); err != nil {
			return nil, numbers.Errorf("%v", err)
		}
		p, err := readPose(numbers, frame)
		switch {
		case err != nil:
			return nil, err
		case len(p.Points) == 0:
		case len(poses) > 0 && len(p.Points) != len(poses[0].Points):
			return nil, numbers.Errorf("this person has %d keypoints, but one in frame %d has %d", len(p.Points), poses[0].Frame, len(poses[0].Points))
		default:
			poses = append(poses, p)
		}
	}
	return poses, nil
}

func readPose(numbers jsonscan.Value, frame int) (pose.Pose, error) {
	if n := len(numbers.Items); n%3 != 0 || n > 3*pose.MaxKeypoints {
		return pose.Pose{}, numbers.Errorf("%d numbers are not x, y and confidence for each of at most %d keypoints", n, pose.MaxKeypoints)
	}
	p := pose.NewPose(frame, len(numbers.Items)/3)
	for k := range p.Points {
		var triple [3]float64
		for i, v := range numbers.Items[3*k : 3*k+3] {
			n, ok := jsonscan.ParseNumber(v.Text)
			if !ok || v.Kind == jsonscan.List || v.Kind == jsonscan.Object {
				return p, v.Errorf("%s is not a number", v.Describe())
			}
			if err := drawing.CheckCoordinate(n); err != nil {
				return p, v.Errorf("%v", err)
			}
			triple[i] = n
		}
		// Scaling to -1..1 moves the 0, 0 of an unseen point, but leaves its confidence at 0.
		if triple[2] != 0 && (triple[0] != 0 || triple[1] != 0) {
			p.Points[k] = pose.Keypoint{Point: movie.Point{X: triple[0], Y: triple[1]}, Score: triple[2]}
		}
	}
	return p, nil
}

// unscale turns coordinates of 0..1 or -1..1 back into pixels.
func unscale(r *pose.Recording, picture movie.Point) error {
	const overshoot = 0.5 // a limb may be placed a little outside the picture
	const rounding = 0.05
	low, high := math.Inf(1), math.Inf(-1)
	for k := range r.Seen() {
		low, high = min(low, k.X, k.Y), max(high, k.X, k.Y)
	}
	switch {
	case low > high || low < -1-overshoot || high > 1+overshoot:
		return nil
	case low < -rounding:
		return r.Unscale(-1, picture)
	}
	return r.Unscale(0, picture)
}

func nameKeypoints(poses []pose.Pose, skeleton string, d *drawing.Drawing) ([]string, error) {
	count := len(poses[0].Points)
	if skeleton == "" {
		skeleton = pose.GuessSkeleton(poses, count)
		if skeleton == "" {
			numbers := make([]string, count)
			for k := range numbers {
				numbers[k] = strconv.Itoa(k)
			}
			return numbers, nil
		}
		d.Notef("the %d keypoints fit the skeleton %s; --skeleton chooses another", count, skeleton)
	}
	keypoints, err := pose.Skeleton(skeleton)
	if err == nil && len(keypoints) != count {
		err = fmt.Errorf("the skeleton %s has %d keypoints, but these people have %d", skeleton, len(keypoints), count)
	}
	return keypoints, err
}
