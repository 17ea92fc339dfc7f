package corrections

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/lenient"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/base/textenc"
	"github.com/abigail/abigail/movie"
)

// The kinds of object in a corrections file, and the keys that only a movie has.
var (
	inFile = suggest.Place{Name: suggest.TopLevel, Keys: []string{
		"format", "fps", "y_axis", "ground", "tolerance", "friction", "objects", "tags", "agents", "fixed", "mass", "declared",
	}}
	inMovie = suggest.Place{Name: "the movie's own file", Keys: []string{"name", "segments", "correspondence", "model", "frames"}}
)

// parser holds the state of reading one file.
type parser struct {
	*File
	keys lenient.Keys
}

// Parse reads a corrections file from its bytes. Errors and warnings begin with path. Names are looked up by [File.Apply].
// The file is read as the header of a movie is, so that whatever can be written there can be copied here.
func Parse(path string, data []byte) (*File, []movie.Warning, error) {
	var warnings []movie.Warning
	p := parser{File: &File{Path: path, places: map[place]jsonscan.Position{}}, keys: lenient.Keys{
		Places: []suggest.Place{inFile, lenient.InDeclaration, inMovie},
		Warn:   func(message string) { warnings = append(warnings, movie.Warning{File: path, Message: message}) },
	}}
	if err := p.parse(data); err != nil {
		return nil, nil, jsonscan.InFile(path, err)
	}
	return p.File, warnings, nil
}

func (p *parser) parse(data []byte) error {
	top, err := scan(data)
	if err != nil {
		return err
	}
	if top.Kind != jsonscan.Object {
		return top.Errorf(`corrections must be an object, as in {"format": %q, "fixed": ["wall"]}, not %s`, Format, top.Describe())
	}
	top.Items = unnest(top.Items)
	fields, err := p.keys.Members(top, inFile)
	if err != nil {
		return err
	}
	p.notes = notesOf(top, inFile)
	for _, key := range inFile.Keys {
		if v, present := fields[key]; present && (v.Kind != jsonscan.Null || key == "ground") {
			p.places[place{key: key}] = v.Position
			if err := p.read(key, v); err != nil {
				return err
			}
		}
	}
	return nil
}

func scan(data []byte) (jsonscan.Value, error) {
	text, err := textenc.UTF8(data)
	if err != nil {
		return jsonscan.Value{}, err
	}
	scanner := jsonscan.New(bytes.NewReader(text))
	defer scanner.Release()
	top, err := scanner.Value()
	if err != nil {
		return top, err
	}
	return top, scanner.End()
}

// unnest returns the members of the top level, and among them those of "settings", which is where an analysis has them.
func unnest(members []jsonscan.Value) (all []jsonscan.Value) {
	for _, member := range members {
		if member.Kind == jsonscan.Object && suggest.PlainKey(member.Key) == "settings" {
			all = append(all, unnest(member.Items)...)
		} else {
			all = append(all, member)
		}
	}
	return all
}

// notesOf returns the members of an object whose keys its place does not have.
func notesOf(v jsonscan.Value, in suggest.Place) []jsonscan.Value {
	return slices.DeleteFunc(slices.Clone(v.Items), func(member jsonscan.Value) bool {
		_, known := lenient.ProperKey(member.Key, in.Keys)
		return known
	})
}

func (p *parser) read(key string, v jsonscan.Value) (err error) {
	switch key {
	case "format":
		if strings.ToLower(strings.TrimSpace(v.Text)) != Format {
			return v.Errorf(`"format" is %s, but this version of abigail reads corrections only as %q`, v.Describe(), Format)
		}
	case "objects":
		return p.eachName(key, v, `{"table": [0, 1, 2]}`, p.readObject)
	case "tags":
		p.Tags = map[string][]string{}
		return p.eachName(key, v, `{"cup": ["container"]}`, p.readTags)
	case "mass":
		p.Mass = map[string]float64{}
		return p.eachName(key, v, `{"beam": 4}`, p.readMass)
	case "agents":
		p.Agents, err = p.names(key, v)
	case "fixed":
		p.Fixed, err = p.names(key, v)
	case "declared":
		return p.readDeclared(v)
	default:
		return p.readSetting(key, v)
	}
	return err
}

func (p *parser) readSetting(key string, v jsonscan.Value) error {
	word := strings.ToLower(strings.TrimSpace(v.Text))
	n, notNumber := lenient.Number(v, strconv.Quote(key))
	switch {
	case key == "y_axis" && word != "up" && word != "down":
		return v.Errorf(`"y_axis" must be "up" or "down", not %s`, v.Describe())
	case key == "y_axis":
		p.YAxis = word
	case key == "ground" && (v.Kind == jsonscan.Null || word == "none"):
		p.Ground = &movie.Ground{Absent: true}
	case key == "ground" && word == "auto":
		p.Ground = &movie.Ground{Estimated: true}
	case notNumber != nil:
		return notNumber
	case key == "ground":
		p.Ground = &movie.Ground{Level: n}
	case key == "friction" && (n < 0 || n > movie.MaxFriction):
		return v.Errorf(`"friction" must be from 0 to %g, not %s`, movie.MaxFriction, v.Describe())
	case key == "friction":
		p.Friction = &n
	case n <= 0:
		return v.Errorf("%q must be above 0, not %s", key, v.Describe())
	case key == "fps":
		p.FPS = n
	default:
		p.Tolerance = n
	}
	if err := p.Settings(movie.Overrides{}).Check(); err != nil {
		return v.Errorf("%v", err)
	}
	return nil
}

// eachName reads an object whose keys are names of objects. R and MATLAB write an empty one as a list.
func (p *parser) eachName(key string, v jsonscan.Value, example string, read func(name string, v jsonscan.Value) error) error {
	if v.Kind != jsonscan.Object && (v.Kind != jsonscan.List || len(v.Items) > 0) {
		return v.Errorf("%q must be an object, as in %s, not %s", key, example, v.Describe())
	}
	for _, member := range v.Items {
		name, err := lenient.CleanName(member.Key)
		if err != nil {
			return member.KeyAt.Errorf("an object's name %v", err)
		}
		if _, twice := p.places[place{key: key, name: name}]; twice {
			return member.KeyAt.Errorf("%q has %.40q twice", key, name)
		}
		p.places[place{key: key, name: name}] = member.KeyAt
		if err := read(name, member); err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) readObject(name string, v jsonscan.Value) error {
	object, what, list := Object{Name: name}, "the object "+strconv.Quote(name), []jsonscan.Value{v}
	switch {
	case v.Kind == jsonscan.Null:
		list = nil
	case v.Kind == jsonscan.List && len(v.Items) == 0:
		return v.Errorf("%s has no segments; to undo the movie's object of that name, write null", what)
	case v.Kind == jsonscan.List:
		list = v.Items
	}
	for _, item := range list {
		switch index, whole := lenient.Whole(item); {
		case item.Kind == jsonscan.String:
			member, err := lenient.Name(item, "a name in "+what)
			if err != nil {
				return err
			}
			object.Members, p.places[place{"objects", name, member}] = append(object.Members, member), item.Position
		case whole && index >= 0:
			object.Segments, p.places[place{"objects", name, strconv.Itoa(index)}] = append(object.Segments, index), item.Position
		default:
			return item.Errorf("%s must list segments, by id or index, or objects, not %s", what, item.Describe())
		}
	}
	p.Objects = append(p.Objects, object)
	return nil
}

func (p *parser) readTags(name string, v jsonscan.Value) error {
	list, err := lenient.Items(v, "the tags of "+strconv.Quote(name))
	p.Tags[name] = []string{}
	for _, item := range list {
		tag, err := lenient.Name(item, "a tag")
		if err != nil {
			return err
		}
		p.Tags[name] = append(p.Tags[name], tag)
	}
	return err
}

func (p *parser) readMass(name string, v jsonscan.Value) error {
	if v.Kind == jsonscan.Null {
		p.Mass[name] = 0
		return nil
	}
	mass, err := lenient.Number(v, "the mass of "+strconv.Quote(name))
	p.Mass[name] = mass
	if err == nil && (mass < movie.MinMass || mass > movie.MaxMass) {
		return v.Errorf(`the mass of %.40q must be from %g to %g, not %s (for a thing that nothing can move, use "fixed")`, name, movie.MinMass, movie.MaxMass, v.Describe())
	}
	return err
}

// names reads a list of objects. It never returns nil without an error.
func (p *parser) names(key string, v jsonscan.Value) ([]string, error) {
	list, err := lenient.Items(v, strconv.Quote(key))
	names := []string{}
	for _, item := range list {
		name, err := lenient.Name(item, "an object's name")
		if err != nil {
			return nil, err
		}
		names, p.places[place{key: key, name: name}] = append(names, name), item.Position
	}
	return names, err
}

func (p *parser) readDeclared(v jsonscan.Value) error {
	list, err := lenient.Items(v, `"declared"`)
	p.Declared = []Declaration{}
	for _, item := range list {
		d, err := p.keys.Declaration(item, ToEnd+1)
		if err != nil {
			return err
		}
		p.Declared = append(p.Declared, Declaration{at: item.Position, notes: notesOf(item, lenient.InDeclaration), Declaration: movie.Declaration{
			Assumption: movie.Assumption(d.Relation), Objects: d.Args, Kind: d.Kind, Holds: d.Holds, Start: d.Start, End: d.End,
		}})
	}
	return err
}
