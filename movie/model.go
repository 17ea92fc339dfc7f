package movie

import (
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
	"golang.org/x/text/unicode/norm"
)

// maxModelSize bounds the segments that a model's names stand for, counting repeats.
const maxModelSize = 40 * MaxSegments

func (r *reader) readModel(d *directory, v jsonscan.Value) error {
	f, err := r.members(v, inModel)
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
	if friction, ok := f.given("friction"); ok {
		if model.Friction, err = number(friction, `the model's "friction"`); err != nil {
			return err
		}
		if model.Friction < 0 || model.Friction > maxFriction {
			return friction.Errorf(`the model's "friction" must be from 0 to %g, not %s`, maxFriction, friction.Describe())
		}
	}
	joints, err := items(f["joints"], `the model's "joints"`)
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
	list, err := items(v, what)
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
	list, err := items(v, what)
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
	f, err := r.members(v, inJoint)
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
	if turns, ok := f.given("turns"); ok {
		if joint.Turns, err = truth(turns, `a joint's "turns"`); err != nil {
			return joint, err
		}
	}
	slides, err := items(f["slides"], `a joint's "slides"`)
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
	list, err := items(v, `"declared"`)
	for _, item := range list {
		f, err := r.members(item, inDeclaration)
		if err != nil {
			return err
		}
		declaration, err := readClaim(f, item)
		if err != nil {
			return err
		}
		if declaration.Start, declaration.End, err = readStretch(f, len(r.movie.Frames)); err != nil {
			return err
		}
		r.movie.Declared = append(r.movie.Declared, declaration)
	}
	return err
}

// readClaim reads what a declaration says, and about what.
func readClaim(f fields, v jsonscan.Value) (d Declaration, err error) {
	relation, args := f["relation"], f["args"]
	d.Assumption = Assumption(strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(relation.Text)))
	if d.Assumption != Attached && d.Assumption != SameLayer {
		return d, v.Errorf(`a declaration's "relation" must be %q or %q, not %s%s`, Attached, SameLayer, relation.Describe(),
			suggest.Hint(relation.Text, []string{string(Attached), string(SameLayer)}))
	}
	if args.Kind != jsonscan.List || len(args.Items) != len(d.Objects) {
		return d, v.Errorf(`a declaration needs "args" with exactly two objects`)
	}
	for i, arg := range args.Items {
		if d.Objects[i], err = nameIn(arg, "an object's name"); err != nil {
			return d, err
		}
	}
	if d.Objects[0] == d.Objects[1] {
		return d, args.Errorf("a declaration names %q twice; it needs two different objects", d.Objects[0])
	}
	d.Holds = true
	if holds, ok := f.given("holds"); ok {
		d.Holds, err = truth(holds, `a declaration's "holds"`)
	}
	return d, err
}

// readStretch reads "start" and "end", which default to the whole movie.
func readStretch(f fields, frames int) (start, end int, err error) {
	bounds := [2]int{0, frames - 1}
	for i, key := range []string{"start", "end"} {
		if v, ok := f.given(key); ok {
			n, whole := wholeNumber(v)
			if !whole || n < bounds[0] || n >= frames {
				return 0, 0, v.Errorf("a declaration's %q must be a frame from %d to %d, not %s", key, bounds[0], frames-1, v.Describe())
			}
			bounds[i] = n
		}
	}
	return bounds[0], bounds[1], nil
}
