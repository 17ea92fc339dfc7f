package corrections

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/movie"
)

// Format is the value of a corrections file's "format" field.
const Format = "abigail-corrections/1"

// ToEnd is the End of a declaration that lasts until the movie ends.
const ToEnd = movie.MaxFrames - 1

// File is a corrections file. The zero value corrects nothing.
// A list that is not nil takes the place of the movie's. Objects, masses and tags do so name by name.
type File struct {
	// Path is what errors begin with. An analysis records its last part.
	Path string

	// FPS, YAxis, Ground and Tolerance are as in [movie.Overrides].
	FPS       float64
	YAxis     string
	Ground    *movie.Ground
	Tolerance float64
	Friction  *float64

	Objects       []Object
	Agents, Fixed []string
	// Mass has 0 for an object that is to weigh as much as its lines are long, whatever the movie says.
	Mass     map[string]float64
	Tags     map[string][]string
	Declared []Declaration

	// places has the position of what was parsed, for errors that only the movie can show.
	places map[place]jsonscan.Position
	// notes are the members whose keys are not ours. They are written back.
	notes []jsonscan.Value
}

// Object makes some segments one thing. With no Segments and no Members, it undoes the movie's object of that name.
type Object struct {
	Name string
	// Segments are indices. They are taken from whatever object had them.
	Segments []int
	// Members are ids of segments, or names of whole objects as an analysis without corrections has them.
	Members []string
}

// Declaration is one of a movie, whose End may be [ToEnd].
type Declaration struct {
	movie.Declaration

	at    jsonscan.Position
	notes []jsonscan.Value
}

// place is a key of the file, with the name under it, if any, and what is listed for that name.
type place struct{ key, name, item string }

// errorAt returns an error that begins with the file's path, and with the line and column of what was parsed.
func (f *File) errorAt(p place, format string, args ...any) error {
	for _, near := range []place{p, {p.key, p.name, ""}, {p.key, "", ""}} {
		if at, ok := f.places[near]; ok {
			return jsonscan.InFile(f.path(), at.Errorf(format, args...))
		}
	}
	return jsonscan.InFile(f.path(), fmt.Errorf(format, args...))
}

func (f *File) path() string { return cmp.Or(f.Path, "the corrections") }

func (f *File) name() string { return filepath.Base(f.path()) }

// Settings returns the overrides with which the movie must be read: the flags' settings, and the file's where there are none.
// They have no Cast, which may name objects that only [File.Apply] makes.
func (f *File) Settings(flags movie.Overrides) movie.Overrides {
	return movie.Overrides{
		FPS: cmp.Or(flags.FPS, f.FPS), YAxis: cmp.Or(flags.YAxis, f.YAxis),
		Ground: cmp.Or(flags.Ground, f.Ground), Tolerance: cmp.Or(flags.Tolerance, f.Tolerance),
	}
}

// keysInForce lists the keys that the file has and no flag overrides.
func (f *File) keysInForce(flags movie.Overrides) []string {
	cast, keys := cmp.Or(flags.Cast, &movie.Cast{}), []string{}
	add := func(key string, given, overridden bool) {
		if given && !overridden {
			keys = append(keys, key)
		}
	}
	add("fps", f.FPS != 0, flags.FPS != 0)
	add("y_axis", f.YAxis != "", flags.YAxis != "")
	add("ground", f.Ground != nil, flags.Ground != nil)
	add("tolerance", f.Tolerance != 0, flags.Tolerance != 0)
	add("friction", f.Friction != nil, false)
	add("objects", len(f.Objects) > 0, false)
	add("tags", len(f.Tags) > 0, false)
	add("agents", f.Agents != nil, cast.Agents != nil)
	add("fixed", f.Fixed != nil, cast.Fixed != nil)
	add("mass", len(f.Mass) > 0, false)
	add("declared", f.Declared != nil, false)
	return keys
}
