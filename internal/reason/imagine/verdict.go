package imagine

import (
	"slices"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// Verdict is the linear program's view of the same frame.
type Verdict struct {
	// Stable answers the grid's question: does the object stay put, if all else is held still?
	Stable bool `json:"stable"`
	// Agrees compares the two. It is nil for a path of forces, of which the linear program knows nothing.
	Agrees *bool `json:"agrees,omitempty"`
	// SceneStable is the verdict on the whole frame, with everything free to move.
	SceneStable bool `json:"scene_stable"`
	// JoinedTo and Grounded are what the model says of the object, and the grid leaves out.
	JoinedTo []string `json:"joined_to,omitempty"`
	Grounded bool     `json:"grounded,omitempty"`
	// LetGo says that those were only assumed, of a still picture, and that Stable does without them.
	LetGo bool `json:"let_go,omitempty"`
}

// verdict asks the linear program. With letGo, it does without what fixes the object or joins it to others.
func (s *gridScene) verdict(letGo bool) (Verdict, error) {
	var engine ontology.Engine
	whole, err := engine.Verdict(s.scene)
	if err != nil {
		return Verdict{}, err
	}
	v := Verdict{Stable: whole.Stable, SceneStable: whole.Stable}
	v.Grounded = slices.ContainsFunc(s.scene.Model.Grounded, func(i int) bool { return s.owners[i] == s.object })
	for _, joint := range s.scene.Model.Joints {
		switch a, b := s.owners[joint.A], s.owners[joint.B]; {
		case a == s.object && b != s.object:
			v.JoinedTo = append(v.JoinedTo, s.name(b))
		case b == s.object && a != s.object:
			v.JoinedTo = append(v.JoinedTo, s.name(a))
		}
	}
	slices.Sort(v.JoinedTo)
	v.JoinedTo = slices.Compact(v.JoinedTo)
	v.LetGo = letGo && (v.Grounded || v.JoinedTo != nil)
	if v.Stable && !v.LetGo {
		return v, nil
	}
	held := *s.scene
	if v.LetGo {
		held.Model = s.released()
	}
	held.Model.Grounded = slices.Clone(held.Model.Grounded)
	for i, owner := range s.owners {
		if owner != s.object {
			held.Model.Grounded = append(held.Model.Grounded, i)
		}
	}
	alone, err := engine.Verdict(&held)
	v.Stable = alone.Stable
	return v, err
}

// released returns the model with the object free, and on one layer with all that is in its way.
func (s *gridScene) released() movie.Model {
	model := s.scene.Model
	mine := func(segment int) bool { return s.owners[segment] == s.object }
	model.Grounded = slices.DeleteFunc(slices.Clone(model.Grounded), mine)
	model.Joints = slices.DeleteFunc(slices.Clone(model.Joints), func(j movie.Joint) bool { return mine(j.A) != mine(j.B) })
	var layer []int
	for i, blocks := range s.blocks {
		if blocks || mine(i) {
			layer = append(layer, i)
		}
	}
	model.Layers = append(slices.Clip(model.Layers), layer)
	return model
}
