package movie

import (
	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/lenient"
	"golang.org/x/text/unicode/norm"
)

// maxModelSize bounds the segments that a model's names stand for, counting repeats.
const maxModelSize = 40 * MaxSegments

func (r *reader) readModel(d *directory, v jsonscan.Value) error {
	f, err := r.keys.Members(v, inModel)
	if err != nil {
		return err
	}
	model := &Model{}
	r.movie.Model = model
	if model.Rigid, err = d.groups(f["rigid"], `the model's "rigid"`); err != nil {
		return err
	}
	if model.Layers, err = d.layers(f["layers"]); err != nil {
		return err
	}
	if model.Grounded, err = d.group(f["grounded"], `the model's "grounded"`); err != nil {
		return err
	}
	if friction, ok := f.Given("friction"); ok {
		if model.Friction, err = lenient.Number(friction, `the model's "friction"`); err != nil {
			return err
		}
		if model.Friction < 0 || model.Friction > MaxFriction {
			return friction.Errorf(`the model's "friction" must be from 0 to %g, not %s`, MaxFriction, friction.Describe())
		}
	}
	joints, err := lenient.Items(f["joints"], `the model's "joints"`)
	for _, item := range joints {
		joint, err := r.readJoint(d, item)
		if err != nil {
			return err
		}
		model.Joints = append(model.Joints, joint)
	}
	return err
}

// group resolves a name, or a list of names, to segments without repeats. An object wins over a segment of the same name.
func (d *directory) group(v jsonscan.Value, what string) ([]int, error) {
	list := v.Items
	if v.Kind != jsonscan.List && v.Kind != jsonscan.Null {
		list = []jsonscan.Value{v}
	}
	var group []int
	listed := map[int]bool{}
	for _, item := range list {
		var segments []int
		if object, ok := d.objects[norm.NFC.String(item.Text)]; ok && item.Kind == jsonscan.String {
			segments = d.movie.Objects[object].Segments
		} else if i, err := d.segment(item, what); err == nil {
			segments = []int{i}
		} else if item.Text == GroundName {
			return nil, item.Errorf("%s names the floor, which blocks everything already; leave it out", what)
		} else {
			return nil, err
		}
		if d.resolved += len(segments); d.resolved > maxModelSize {
			return nil, item.Errorf("the model names more than the limit of %d segments", maxModelSize)
		}
		for _, i := range segments {
			if !listed[i] {
				listed[i], group = true, append(group, i)
			}
		}
	}
	return group, nil
}

func (d *directory) groups(v jsonscan.Value, what string) ([][]int, error) {
	list, err := lenient.Items(v, what)
	var groups [][]int
	for _, item := range list {
		group, err := d.group(item, what)
		if err != nil {
			return nil, err
		}
		if len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups, err
}

func (d *directory) layers(v jsonscan.Value) ([][]int, error) {
	const what = `the model's "layers"`
	list, err := lenient.Items(v, what)
	var layers [][]int
	placed := map[int]bool{}
	for _, item := range list {
		if item.Kind != jsonscan.List {
			return nil, item.Errorf(`%s must be a list of lists, one for each layer, as in [["block", "table"]]`, what)
		}
		layer, err := d.group(item, what)
		if err != nil {
			return nil, err
		}
		for _, i := range layer {
			if placed[i] {
				return nil, item.Errorf("segment %s is on two of the model's layers; join them, or take it off one", d.movie.segmentName(i))
			}
			placed[i] = true
		}
		if len(layer) > 0 {
			layers = append(layers, layer)
		}
	}
	return layers, err
}

func (r *reader) readJoint(d *directory, v jsonscan.Value) (joint Joint, err error) {
	const what = `the model's "joints"`
	f, err := r.keys.Members(v, inJoint)
	if err != nil {
		return joint, err
	}
	between := f["between"]
	if between.Kind != jsonscan.List || len(between.Items) != 2 {
		return joint, v.Errorf(`a joint needs "between" with exactly two segments`)
	}
	if joint.A, err = d.jointSegment(between.Items[0], what); err != nil {
		return joint, err
	}
	if joint.B, err = d.jointSegment(between.Items[1], what); err != nil {
		return joint, err
	}
	if joint.A == joint.B {
		return joint, between.Errorf("a joint ties segment %s to itself", d.movie.segmentName(joint.A))
	}
	if turns, ok := f.Given("turns"); ok {
		if joint.Turns, err = lenient.Truth(turns, `a joint's "turns"`); err != nil {
			return joint, err
		}
	}
	slides, err := lenient.Items(f["slides"], `a joint's "slides"`)
	for _, item := range slides {
		i, err := d.jointSegment(item, what)
		if err != nil {
			return joint, err
		}
		if i != joint.A && i != joint.B {
			return joint, item.Errorf(`a joint "slides" along %s, which is not one of the two segments that it is "between"`, item.Describe())
		}
		joint.SlidesA, joint.SlidesB = joint.SlidesA || i == joint.A, joint.SlidesB || i == joint.B
	}
	return joint, err
}

// jointSegment also takes an object of one segment, which leaves no doubt.
func (d *directory) jointSegment(v jsonscan.Value, what string) (int, error) {
	i, err := d.segment(v, what)
	if object, ok := d.objects[norm.NFC.String(v.Text)]; err != nil && ok && len(d.movie.Objects[object].Segments) == 1 {
		return d.movie.Objects[object].Segments[0], nil
	}
	return i, err
}

func (r *reader) readDeclared(_ *directory, v jsonscan.Value) error {
	list, err := lenient.Items(v, `"declared"`)
	for _, item := range list {
		d, err := r.keys.Declaration(item, len(r.movie.Frames))
		if err != nil {
			return err
		}
		r.movie.Declared = append(r.movie.Declared, Declaration{
			Assumption: Assumption(d.Relation), Objects: d.Args, Kind: d.Kind, Holds: d.Holds, Start: d.Start, End: d.End,
		})
	}
	return err
}
