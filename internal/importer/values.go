package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/movie"
	"golang.org/x/text/unicode/norm"
)

// Name is a name that may be written as a number.
type Name string

// UnmarshalJSON takes text or a number, where 3.0 is 3.
func (n *Name) UnmarshalJSON(data []byte) error {
	var err error
	if data[0] == '"' {
		err = json.Unmarshal(data, (*string)(n))
	} else {
		err = json.Unmarshal(data, (*json.Number)(n))
		if whole, fraction, _ := strings.Cut(string(*n), "."); strings.Trim(fraction, "0") == "" {
			*n = Name(whole)
		}
	}
	if err != nil {
		return fmt.Errorf("a name must be text or a number, not %.40s", data)
	}
	*n = Name(norm.NFC.String(string(*n)))
	return nil
}

func texts(names []Name) []string { return retyped[string](names) }

// retyped converts a list of names. Nil stays nil.
func retyped[To, From ~string](names []From) []To {
	if names == nil {
		return nil
	}
	all := make([]To, len(names))
	for i, name := range names {
		all[i] = To(name)
	}
	return all
}

// Floor is the key "ground". Ground is nil where the key is absent.
type Floor struct{ Ground *movie.Ground }

// UnmarshalJSON takes a level, or null for no floor.
func (f *Floor) UnmarshalJSON(data []byte) error {
	f.Ground = &movie.Ground{Absent: string(data) == "null"}
	if json.Unmarshal(data, &f.Ground.Level) != nil {
		return fmt.Errorf(`"ground" must be a number, or null for no floor, not %.40s`, data)
	}
	return nil
}

// People are the individuals to keep.
type People []pose.Pick

// UnmarshalJSON takes a list of tracks, or an object that gives each person's track or tracks.
func (p *People) UnmarshalJSON(data []byte) error {
	var list []Name
	var named map[string]tracks
	var err error
	if data[0] == '{' {
		err = json.Unmarshal(data, &named)
	} else {
		err = json.Unmarshal(data, &list)
	}
	wrong := errors.New(`"people" must be a list such as [1, 2], or give each person's tracks, as in {"ann": [1, 3]}`)
	if err != nil {
		return wrong
	}
	for _, track := range list {
		*p = append(*p, pose.Pick{Tracks: []string{string(track)}})
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if len(named[name]) == 0 {
			return wrong
		}
		*p = append(*p, pose.Pick{Name: name, Tracks: texts(named[name])})
	}
	return nil
}

// tracks are those of one person.
type tracks []Name

// UnmarshalJSON takes a list, or one track alone.
func (t *tracks) UnmarshalJSON(data []byte) error {
	if data[0] == '[' {
		return json.Unmarshal(data, (*[]Name)(t))
	}
	*t = make(tracks, 1)
	return (*t)[0].UnmarshalJSON(data)
}
