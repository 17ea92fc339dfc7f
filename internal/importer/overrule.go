package importer

import (
	"cmp"
	"errors"
	"slices"

	"github.com/abigail/abigail/movie"
)

// AddPaths gives the paths to the inputs that have none, and then to new ones. It fails if an input is left without.
func (m *Mapping) AddPaths(paths []string) error {
	for _, path := range paths {
		i := slices.IndexFunc(m.Inputs, func(in Input) bool { return in.Path == "" })
		if i < 0 {
			i = len(m.Inputs)
			m.Inputs = append(m.Inputs, Input{})
		}
		m.Inputs[i].Path = path
	}
	if len(m.Inputs) == 0 || slices.ContainsFunc(m.Inputs, func(in Input) bool { return in.Path == "" }) {
		return errors.New("name the files or folders to import")
	}
	return nil
}

// OverruleSettings puts the rate, tolerance, floor and y axis that o has in place of the mapping's.
func (m *Mapping) OverruleSettings(o movie.Overrides) {
	m.FPS = cmp.Or(o.FPS, m.FPS)
	m.Tolerance = cmp.Or(o.Tolerance, m.Tolerance)
	m.Ground.Ground = cmp.Or(o.Ground, m.Ground.Ground)
	m.Overrule(Options{YAxis: o.YAxis})
}

// Recast puts the lists that c has in place of the mapping's.
func (m *Mapping) Recast(c movie.Cast) {
	if c.Agents != nil {
		m.Agents = retyped[Name](c.Agents)
	}
	if c.Fixed != nil {
		m.Fixed = retyped[Name](c.Fixed)
	}
}

// Overrule puts the settings and the people that are given in place of the mapping's top level.
// What an entry of Inputs sets for itself still holds.
func (m *Mapping) Overrule(given Options) {
	given.fillFrom(m.Options)
	given.Limbs, given.Midpoints, given.Balls, given.Boxes = m.Limbs, m.Midpoints, m.Balls, m.Boxes
	if given.People == nil {
		given.People = m.People
	}
	m.Options = given
}

// fillFrom takes from other the settings that o lacks. What is drawn from keypoints is handed out by [share].
func (o *Options) fillFrom(other Options) {
	o.Format = cmp.Or(o.Format, other.Format)
	o.YAxis = cmp.Or(o.YAxis, other.YAxis)
	o.Skeleton = cmp.Or(o.Skeleton, other.Skeleton)
	o.Offset = cmp.Or(o.Offset, other.Offset)
	o.Scale = cmp.Or(o.Scale, other.Scale)
	o.Shift = cmp.Or(o.Shift, other.Shift)
	o.MinConfidence, o.Picture = cmp.Or(o.MinConfidence, other.MinConfidence), cmp.Or(o.Picture, other.Picture)
	o.Task, o.Plane, o.Up = cmp.Or(o.Task, other.Task), cmp.Or(o.Plane, other.Plane), cmp.Or(o.Up, other.Up)
	if o.Classes == nil {
		o.Classes = other.Classes
	}
	o.Include, o.Exclude = slices.Concat(o.Include, other.Include), slices.Concat(o.Exclude, other.Exclude)
}
