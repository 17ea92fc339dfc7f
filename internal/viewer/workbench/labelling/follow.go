package labelling

import (
	"slices"

	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/timeline"
	"github.com/tailscale/hujson"
)

// Follow returns a labels file in which the objects that go by name alone have the names that a correction gave them.
// It is nil if nothing in the file changes. Objects that the labels locate by segments or boxes keep their own names.
func Follow(data []byte, before, after []timeline.Object) []byte {
	d, err := parseDocument(data)
	if err != nil {
		return nil // its reader reports it
	}
	newNames, changed := newNamesOf(before, after), false
	rename := func(name *hujson.Value) {
		if newName, ok := newNames[text(name)]; ok {
			name.Value, changed = encoded(newName).Value, true
		}
	}
	if objects := d.items("objects"); len(objects) > 0 {
		newNames = newNamesAmong(objects, newNames)
		for i := range objects {
			rename(member(&objects[i], "name"))
		}
	}
	for _, item := range slices.Concat(d.items("events"), d.items("relations"), d.items("unscored")) {
		roles, args := members(member(&item, "roles")), elements(member(&item, "args"))
		for i := range roles {
			rename(&roles[i].Value)
		}
		for i := range args {
			rename(&args[i])
		}
		rename(member(&item, "patient"))
	}
	if !changed {
		return nil
	}
	return d.bytes()
}

// newNamesOf gives, for each object whose name has lost all its segments, the one that has most of them now.
func newNamesOf(before, after []timeline.Object) map[string]string {
	owners := map[int]string{}
	for _, o := range after {
		for _, segment := range o.Segments {
			owners[segment] = o.Name
		}
	}
	newNames := map[string]string{}
	for _, o := range before {
		keepsSome := slices.ContainsFunc(o.Segments, func(segment int) bool { return owners[segment] == o.Name })
		if newName := corrections.ChiefOwner(o.Segments, owners); newName != "" && !keepsSome {
			newNames[o.Name] = newName
		}
	}
	return newNames
}

// newNamesAmong keeps the new names of those listed objects that have nothing but a name, as far as that leaves no two alike.
func newNamesAmong(objects []hujson.Value, newNames map[string]string) map[string]string {
	taken, kept := map[string]bool{}, map[string]string{}
	for _, o := range objects {
		taken[text(member(&o, "name"))] = true
	}
	for _, o := range objects {
		name, located := text(member(&o, "name")), len(elements(member(&o, "segments")))+len(elements(member(&o, "boxes"))) > 0
		if newName, ok := newNames[name]; ok && !located && !taken[newName] {
			kept[name], taken[newName] = newName, true
		}
	}
	return kept
}
