package corrections

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/movie"
)

// Encode returns the file as JSON, with a line for each object and each declaration. Equal files give equal bytes.
// The notes and unknown keys of a parsed file are kept.
func (f *File) Encode() []byte {
	members := []string{member("format", quote(Format))}
	add := func(wanted bool, key, value string) {
		if wanted {
			members = append(members, member(key, value))
		}
	}
	members = append(members, each(f.notes, noteText)...)
	add(f.FPS != 0, "fps", numberText(f.FPS))
	add(f.YAxis != "", "y_axis", quote(f.YAxis))
	if f.Ground != nil {
		add(true, "ground", groundText(*f.Ground))
	}
	add(f.Tolerance != 0, "tolerance", numberText(f.Tolerance))
	if f.Friction != nil {
		add(true, "friction", numberText(*f.Friction))
	}
	add(len(f.Objects) > 0, "objects", onLines("{}", each(f.Objects, objectText)))
	add(len(f.Tags) > 0, "tags", byName(f.Tags, namesText))
	add(f.Agents != nil, "agents", namesText(f.Agents))
	add(f.Fixed != nil, "fixed", namesText(f.Fixed))
	add(len(f.Mass) > 0, "mass", byName(f.Mass, massText))
	add(f.Declared != nil, "declared", onLines("[]", each(f.Declared, declarationText)))
	return []byte("{\n  " + strings.Join(members, ",\n  ") + "\n}\n")
}

func each[T any](items []T, format func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return texts
}

func inLine(brackets string, texts []string) string {
	return brackets[:1] + strings.Join(texts, ", ") + brackets[1:]
}

func onLines(brackets string, texts []string) string {
	if len(texts) == 0 {
		return brackets
	}
	return brackets[:1] + "\n    " + strings.Join(texts, ",\n    ") + "\n  " + brackets[1:]
}

func byName[T any](values map[string]T, format func(T) string) string {
	return inLine("{}", each(slices.Sorted(maps.Keys(values)), func(name string) string { return member(name, format(values[name])) }))
}

func member(key, value string) string { return quote(key) + ": " + value }

func quote(text string) string {
	quoted, _ := jsonrows.Compact(text) // a string always encodes
	return string(quoted)
}

func namesText(names []string) string { return inLine("[]", each(names, quote)) }

func numberText(n float64) string { return strconv.FormatFloat(n, 'g', -1, 64) }

func massText(mass float64) string {
	if mass == 0 {
		return "null"
	}
	return numberText(mass)
}

func groundText(g movie.Ground) string {
	switch {
	case g.Absent:
		return "null"
	case g.Estimated:
		return `"auto"`
	}
	return numberText(g.Level)
}

func objectText(o Object) string {
	if len(o.Members)+len(o.Segments) == 0 {
		return member(o.Name, "null")
	}
	return member(o.Name, inLine("[]", append(each(o.Members, quote), each(o.Segments, strconv.Itoa)...)))
}

func declarationText(d Declaration) string {
	members := []string{member("relation", quote(string(d.Assumption))), member("args", namesText(d.Objects[:]))}
	if d.Kind != "" {
		members = append(members, member("kind", quote(d.Kind)))
	}
	if !d.Holds {
		members = append(members, member("holds", "false"))
	}
	if d.Start != 0 {
		members = append(members, member("start", strconv.Itoa(d.Start)))
	}
	if d.End != ToEnd {
		members = append(members, member("end", strconv.Itoa(d.End)))
	}
	return inLine("{}", append(members, each(d.notes, noteText)...))
}

func noteText(v jsonscan.Value) string { return member(v.Key, valueText(v)) }

func valueText(v jsonscan.Value) string {
	switch {
	case v.Kind == jsonscan.Object:
		return inLine("{}", each(v.Items, noteText))
	case v.Kind == jsonscan.List:
		return inLine("[]", each(v.Items, valueText))
	case v.Kind == jsonscan.String || !json.Valid([]byte(v.Text)): // such as NaN, which the scanner lets pass
		return quote(v.Text)
	}
	return v.Text
}
