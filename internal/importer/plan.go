package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/movie"
)

// plan returns what the options say to draw from keypoints.
func (o Options) plan() (pose.Plan, error) {
	plan := pose.Plan{People: o.People}
	if o.Limbs != nil {
		plan.Limbs = [][]string{}
	}
	for _, chain := range o.Limbs {
		plan.Limbs = append(plan.Limbs, texts(chain))
	}
	for _, name := range slices.Sorted(maps.Keys(o.Midpoints)) {
		if len(o.Midpoints[name]) == 0 {
			return plan, fmt.Errorf("the midpoint %q needs keypoints to lie between", name)
		}
		plan.Midpoints = append(plan.Midpoints, pose.Midpoint{Name: name, Of: texts(o.Midpoints[name])})
	}
	for _, name := range slices.Sorted(maps.Keys(o.Balls)) {
		ball := o.Balls[name]
		if !(ball.Radius > 0) {
			return plan, fmt.Errorf(`the ball %q needs a "radius" above 0`, name)
		}
		plan.Props = append(plan.Props, pose.Prop{Name: name, Keypoints: []string{cmp.Or(string(ball.At), name)}, Outline: func(at []movie.Point) drawing.Outline {
			return drawing.Ellipse(at[0], movie.Point{X: ball.Radius, Y: ball.Radius})
		}})
	}
	for _, name := range slices.Sorted(maps.Keys(o.Boxes)) {
		prop, ok := o.Boxes[name].prop(name)
		if !ok {
			return plan, fmt.Errorf(`the box %q needs either two or more "corners", or a "size" around the keypoint that it is "at"`, name)
		}
		plan.Props = append(plan.Props, prop)
	}
	return plan, nil
}

func (b Box) prop(name string) (pose.Prop, bool) {
	prop := pose.Prop{Name: name, Keypoints: texts(b.Corners)}
	half := movie.Point{X: b.Size[0] / 2, Y: b.Size[1] / 2}
	switch len(b.Corners) {
	case 0:
		prop.Keypoints = []string{cmp.Or(string(b.At), name)}
		prop.Outline = func(at []movie.Point) drawing.Outline { return drawing.Rectangle(at[0].Sub(half), at[0].Add(half)) }
		return prop, half.X > 0 && half.Y > 0
	case 2:
		prop.Outline = func(at []movie.Point) drawing.Outline { return drawing.Rectangle(at[0], at[1]) }
	default:
		prop.Outline = func(at []movie.Point) drawing.Outline { return drawing.Outline{Points: at, Closed: true} }
	}
	return prop, len(b.Corners) > 1 && b.At == "" && half == movie.Point{}
}

// share hands each thing that the options for all inputs name to the inputs that have its keypoints or tracks.
// What none has goes to the first, whose message then says what is wrong.
func share(all pose.Plan, inputs []*input) error {
	tracked := slices.DeleteFunc(slices.Clone(inputs), func(in *input) bool { return in.recording == nil })
	if len(tracked) == 0 {
		return needsNoKeypoints(all)
	}
	takers := func(fits func(*pose.Recording) bool) []*input {
		if found := slices.DeleteFunc(slices.Clone(tracked), func(in *input) bool { return !fits(in.recording) }); len(found) > 0 {
			return found
		}
		return tracked[:1]
	}
	having := func(keypoints []string) []*input {
		return takers(func(r *pose.Recording) bool { return slices.ContainsFunc(keypoints, r.Has) })
	}
	for _, midpoint := range all.Midpoints {
		for _, in := range having(midpoint.Of) {
			in.plan.Midpoints = append(in.plan.Midpoints, midpoint)
		}
	}
	for _, chain := range all.Limbs {
		for _, in := range having(chain) {
			in.plan.Limbs = append(in.plan.Limbs, chain)
		}
	}
	for _, prop := range all.Props {
		for _, in := range having(prop.Keypoints) {
			in.plan.Props = append(in.plan.Props, prop)
		}
	}
	for _, pick := range all.People {
		// Every input has an individual number 1, so a pick goes to the first input that it fits.
		in := takers(func(r *pose.Recording) bool { return r.Knows(pick.Tracks[0]) })[0]
		in.plan.People = append(in.plan.People, pick)
	}
	for _, in := range tracked {
		if noneWanted := all.Limbs != nil && len(all.Limbs) == 0; noneWanted && in.plan.Limbs == nil {
			in.plan.Limbs = all.Limbs
		}
	}
	return nil
}

func needsNoKeypoints(plan pose.Plan) error {
	if len(plan.People)+len(plan.Limbs)+len(plan.Midpoints)+len(plan.Props) > 0 {
		return errors.New("people, limbs, balls and boxes are made from keypoints, and there are none here")
	}
	return nil
}
