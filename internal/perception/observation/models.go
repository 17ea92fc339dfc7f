package observation

import (
	"reflect"
	"slices"

	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// Models returns the layer and joint model of every frame, in stretches, and whether the scene is stable under it.
func (o *Observation) Models() []timeline.ModelStretch {
	var falling timeline.Spans
	for _, fact := range o.Facts(unstable) {
		falling = fact.Spans
	}
	var out []timeline.ModelStretch
	builder := o.newBuilder()
	for frame := range o.story.Frames {
		next := timeline.ModelStretch{Span: timeline.Span{Start: frame, End: frame}, Stable: !falling.Contains(frame), Model: o.describe(o.sceneAt(builder, frame))}
		if n := len(out) - 1; n >= 0 && out[n].Stable == next.Stable && reflect.DeepEqual(out[n].Model, next.Model) {
			out[n].End = frame
		} else {
			out = append(out, next)
		}
	}
	return out
}

// describe puts a scene's model in the form that a file takes.
func (o *Observation) describe(scene *ontology.Scene) timeline.Model {
	m := timeline.Model{Rigid: []string{}, Layers: [][]int{}, Joints: []timeline.Joint{}, Grounded: []string{}, Friction: scene.Model.Friction}
	body, grounded := make([]int, len(scene.Segments)), make([]bool, len(scene.Segments))
	for n, segments := range scene.Model.Rigid {
		for _, segment := range segments {
			body[segment] = n + 1
		}
	}
	for _, segment := range scene.Model.Grounded {
		grounded[segment] = true
	}
	for _, object := range scene.Objects {
		if !slices.ContainsFunc(object.Segments, func(s int) bool { return body[s] == 0 || body[s] != body[object.Segments[0]] }) {
			m.Rigid = append(m.Rigid, object.Name)
		}
		if !slices.ContainsFunc(object.Segments, func(s int) bool { return !grounded[s] }) {
			m.Grounded = append(m.Grounded, object.Name)
		}
	}
	for _, layer := range scene.Model.Layers {
		m.Layers = append(m.Layers, slices.Clone(layer))
	}
	for _, j := range scene.Model.Joints {
		described := timeline.Joint{Between: [2]int{j.A, j.B}, Turns: j.Turns}
		if j.SlidesA {
			described.Slides = append(described.Slides, j.A)
		}
		if j.SlidesB {
			described.Slides = append(described.Slides, j.B)
		}
		m.Joints = append(m.Joints, described)
	}
	return m
}
