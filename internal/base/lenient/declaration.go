package lenient

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
)

// InDeclaration is an item of "declared".
var InDeclaration = suggest.Place{Name: "a declaration", Keys: []string{"relation", "args", "kind", "holds", "start", "end"}}

var (
	relations = []string{"attached", "same-layer", "supports"}
	kinds     = []string{"resting", "leaning", "hanging", "held"}
)

// Declaration is an item of "declared". Its names have not been looked up.
type Declaration struct {
	Relation, Kind string
	Args           [2]string
	Holds          bool
	Start, End     int
}

// Declaration reads an item of "declared" for a movie of so many frames.
func (k *Keys) Declaration(v jsonscan.Value, frames int) (d Declaration, err error) {
	f, err := k.Members(v, InDeclaration)
	if err != nil {
		return d, err
	}
	relation := f["relation"]
	d.Relation = strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(relation.Text))
	if !slices.Contains(relations, d.Relation) {
		return d, v.Errorf(`a declaration's "relation" must be "attached", "same-layer" or "supports", not %s%s`, relation.Describe(), suggest.Hint(relation.Text, relations))
	}
	if err := d.readArgs(f["args"], v); err != nil {
		return d, err
	}
	if kind, ok := f.Given("kind"); ok && d.Relation != "supports" {
		k.Warn(fmt.Sprintf(`line %d: "kind" is ignored, since only "supports" has one`, kind.Line))
	} else if d.Kind = strings.ToLower(strings.TrimSpace(kind.Text)); ok && !slices.Contains(kinds, d.Kind) {
		return d, kind.Errorf(`the "kind" of a support must be "resting", "leaning", "hanging" or "held", not %s%s`, kind.Describe(), suggest.Hint(kind.Text, kinds))
	}
	d.Holds = true
	if holds, ok := f.Given("holds"); ok {
		if d.Holds, err = Truth(holds, `a declaration's "holds"`); err != nil {
			return d, err
		}
	}
	return d, d.readStretch(f, frames)
}

func (d *Declaration) readArgs(args, whole jsonscan.Value) (err error) {
	if args.Kind != jsonscan.List || len(args.Items) != len(d.Args) {
		return whole.Errorf(`a declaration needs "args" with exactly two objects`)
	}
	for i, arg := range args.Items {
		if d.Args[i], err = Name(arg, "an object's name"); err != nil {
			return err
		}
	}
	switch {
	case d.Args[0] == d.Args[1]:
		return args.Errorf("a declaration names %q twice; it needs two different objects", d.Args[0])
	case d.Relation == "supports" && d.Args[1] == "ground":
		return args.Errorf(`nothing supports the ground; the supporter comes first, as in ["ground", %q]`, d.Args[0])
	}
	return nil
}

// readStretch reads "start" and "end", which default to the whole movie.
func (d *Declaration) readStretch(f Fields, frames int) error {
	bounds := [2]int{0, frames - 1}
	for i, key := range []string{"start", "end"} {
		if v, ok := f.Given(key); ok {
			n, whole := Whole(v)
			if !whole || n < bounds[0] || n >= frames {
				return v.Errorf("a declaration's %q must be a frame from %d to %d, not %s", key, bounds[0], frames-1, v.Describe())
			}
			bounds[i] = n
		}
	}
	d.Start, d.End = bounds[0], bounds[1]
	return nil
}
