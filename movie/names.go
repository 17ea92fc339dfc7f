package movie

import (
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/lenient"
	"github.com/abigail/abigail/internal/base/suggest"
	"golang.org/x/text/unicode/norm"
)

// directory finds the segments that a name stands for.
type directory struct {
	movie   *Movie
	ids     map[string]int
	objects map[string]int
	// resolved counts the segments that names have stood for, since one name can stand for very many.
	resolved int
}

// readNames reads all that refers to segments: their ids, objects, tags, the model and declarations.
func (r *reader) readNames(header lenient.Fields) (err error) {
	m := r.movie
	m.Name = lenient.Printable(m.Name)
	if v, ok := header.Given("name"); ok && (v.Kind != jsonscan.String || strings.TrimSpace(v.Text) != "") {
		if m.Name, err = lenient.Name(v, "the movie's name"); err != nil {
			return err
		}
	}
	d := &directory{movie: m, ids: map[string]int{}, objects: map[string]int{}}
	for i, object := range m.Objects { // which a [Follower] found
		d.objects[object.Name] = i
	}
	for _, step := range []struct {
		key  string
		read func(*directory, jsonscan.Value) error
	}{{"segments", r.readIDs}, {"objects", r.readObjects}, {"tags", r.readTags}, {"model", r.readModel}, {"declared", r.readDeclared}} {
		if v, ok := header.Given(step.key); ok {
			if err := step.read(d, v); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) readIDs(d *directory, v jsonscan.Value) error {
	if v.Kind != jsonscan.List {
		return v.Errorf(`"segments" must be a list with an id for each segment, not %s`, v.Describe())
	}
	if width := len(r.movie.Frames[0]); len(v.Items) != width {
		return v.Errorf(`"segments" has %d ids, but each frame has %d segments`, len(v.Items), width)
	}
	for i, item := range v.Items {
		id, err := lenient.Name(item, "a segment's id")
		if err != nil {
			return err
		}
		if first, twice := d.ids[id]; twice {
			return item.Errorf("segments %d and %d both have the id %q; ids must be unique", first, i, id)
		}
		d.ids[id] = i
		r.movie.SegmentIDs = append(r.movie.SegmentIDs, id)
	}
	return nil
}

func (r *reader) readObjects(d *directory, v jsonscan.Value) error {
	if v.Kind != jsonscan.Object && (v.Kind != jsonscan.List || len(v.Items) > 0) {
		return v.Errorf(`"objects" must map names to segments, as in {"table": [0, 1, 2]}, not be %s`, v.Describe())
	}
	owners := make([]string, len(r.movie.Frames[0]))
	for _, member := range v.Items {
		name, err := lenient.CleanName(member.Key)
		if err != nil {
			return member.Errorf("an object's name %v", err)
		}
		if name == GroundName {
			return member.Errorf("the name %q is reserved for the floor; call the object something else", name)
		}
		if _, twice := d.objects[name]; twice {
			return member.Errorf("the object %q is given twice", name)
		}
		object, err := d.object(name, member, owners)
		if err != nil {
			return err
		}
		d.objects[name] = len(r.movie.Objects)
		r.movie.Objects = append(r.movie.Objects, object)
	}
	return nil
}

// object reads one object's segments, and enters it as their owner.
func (d *directory) object(name string, v jsonscan.Value, owners []string) (Object, error) {
	object, what := Object{Name: name}, "the object "+strconv.Quote(name)
	list, err := lenient.Items(v, what)
	if err != nil {
		return object, err
	}
	for _, item := range list {
		i, err := d.segment(item, what)
		switch {
		case err != nil:
			return object, err
		case owners[i] == name:
			return object, item.Errorf("%s lists segment %s twice", what, item.Describe())
		case owners[i] != "":
			return object, item.Errorf("segment %s is in both %q and %q; it can belong to only one object", item.Describe(), owners[i], name)
		}
		owners[i] = name
		object.Segments = append(object.Segments, i)
	}
	if len(list) == 0 {
		return object, v.Errorf("%s has no segments", what)
	}
	return object, nil
}

// segment resolves an id or an index. A bare number is an index; it is an id only where no such index exists.
func (d *directory) segment(v jsonscan.Value, what string) (int, error) {
	if v.Kind != jsonscan.String && v.Kind != jsonscan.Number {
		return 0, v.Errorf("%s must name segments by id or index, not by %s", what, v.Describe())
	}
	width := len(d.movie.Frames[0])
	index, whole := lenient.Whole(v)
	inRange := whole && index >= 0 && index < width
	name := norm.NFC.String(v.Text)
	if i, ok := d.ids[name]; ok && (v.Kind == jsonscan.String || !inRange) {
		return i, nil
	}
	if object, ok := d.objects[name]; ok && !inRange {
		return 0, v.Errorf("%s takes segments, but %q is an object; name one of its segments, such as %s",
			what, name, d.movie.segmentName(d.movie.Objects[object].Segments[0]))
	}
	switch {
	case inRange:
		return index, nil
	case v.Kind == jsonscan.Number || whole:
		return 0, v.Errorf("%s names segment %s, but the indices are the whole numbers from 0 to %d", what, v.Describe(), width-1)
	}
	return 0, v.Errorf("%s names %s, which does not exist%s", what, v.Describe(), d.hint(name, d.movie.SegmentIDs))
}

// hint suggests one of the given names or of the objects' names.
func (d *directory) hint(name string, ids []string) string {
	var known []string
	for _, object := range d.movie.Objects {
		known = append(known, object.Name)
	}
	if known = append(known, ids...); len(name) > lenient.MaxNameLength {
		return ""
	}
	return suggest.Hint(name, known)
}

// segmentName returns how a file refers to a segment: by its quoted id, or else by its index.
func (m *Movie) segmentName(i int) string {
	if i >= 0 && i < len(m.SegmentIDs) {
		return jsonrows.Quote(m.SegmentIDs[i])
	}
	return strconv.Itoa(i)
}

func (r *reader) readTags(d *directory, v jsonscan.Value) error {
	if v.Kind != jsonscan.Object {
		return nil // a plain list describes the file, not its objects
	}
	for _, member := range v.Items {
		name := norm.NFC.String(member.Key)
		i, ok := d.objects[name]
		if !ok {
			return member.Errorf(`"tags" names %.40q, which is not in "objects"%s`, name, d.hint(name, nil))
		}
		list, err := lenient.Items(member, "the tags of "+strconv.Quote(name))
		if err != nil {
			return err
		}
		for _, item := range list {
			tag, err := lenient.Name(item, "a tag")
			if err != nil {
				return err
			}
			r.movie.Objects[i].Tags = append(r.movie.Objects[i].Tags, tag)
		}
	}
	return nil
}
