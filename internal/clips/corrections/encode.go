package corrections

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonrows"
	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/movie"
)

// Encode returns the file as JSON, with a line for each object and each declaration. Equal files give equal bytes.
// The notes and unknown keys of a parsed file are kept.
func (f *File) Encode() []byte {
	members := jsonrows.Members{jsonrows.Member("format", jsonrows.Quote(Format))}
	members = append(members, lists.Map(f.notes, noteText)...)
	members.Add(f.FPS != 0, "fps", numberText(f.FPS))
	members.Add(f.YAxis != "", "y_axis", jsonrows.Quote(f.YAxis))
	if f.Ground != nil {
		members.Add(true, "ground", groundText(*f.Ground))
	}
	members.Add(f.Tolerance != 0, "tolerance", numberText(f.Tolerance))
	if f.Friction != nil {
		members.Add(true, "friction", numberText(*f.Friction))
	}
	members.Add(len(f.Objects) > 0, "objects", onLines("{}", lists.Map(f.Objects, objectText)))
	members.Add(len(f.Tags) > 0, "tags", byName(f.Tags, namesText))
	members.Add(f.Agents != nil, "agents", namesText(f.Agents))
	members.Add(f.Fixed != nil, "fixed", namesText(f.Fixed))
	members.Add(len(f.Mass) > 0, "mass", byName(f.Mass, massText))
	members.Add(f.Declared != nil, "declared", onLines("[]", lists.Map(f.Declared, declarationText)))
	return []byte("{\n  " + strings.Join(members, ",\n  ") + "\n}\n")
}

func onLines(brackets string, texts []string) string {
	if len(texts) == 0 {
		return brackets
	}
	return brackets[:1] + "\n    " + strings.Join(texts, ",\n    ") + "\n  " + brackets[1:]
}

func byName[T any](values map[string]T, format func(T) string) string {
	return jsonrows.Inline("{}", slices.Sorted(maps.Keys(values)), func(name string) string { return jsonrows.Member(name, format(values[name])) })
}

func namesText(names []string) string { return jsonrows.Inline("[]", names, jsonrows.Quote) }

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
		return jsonrows.Member(o.Name, "null")
	}
	items := append(lists.Map(o.Members, jsonrows.Quote), lists.Map(o.Segments, strconv.Itoa)...)
	return jsonrows.Member(o.Name, "["+strings.Join(items, ", ")+"]")
}

func declarationText(d Declaration) string {
	var members jsonrows.Members
	members.Add(true, "relation", jsonrows.Quote(string(d.Assumption)))
	members.Add(true, "args", namesText(d.Objects[:]))
	members.Add(d.Kind != "", "kind", jsonrows.Quote(d.Kind))
	members.Add(!d.Holds, "holds", "false")
	members.Add(d.Start != 0, "start", strconv.Itoa(d.Start))
	members.Add(d.End != ToEnd, "end", strconv.Itoa(d.End))
	return append(members, lists.Map(d.notes, noteText)...).String()
}

func noteText(v jsonscan.Value) string { return jsonrows.Member(v.Key, valueText(v)) }

func valueText(v jsonscan.Value) string {
	switch {
	case v.Kind == jsonscan.Object:
		return jsonrows.Inline("{}", v.Items, noteText)
	case v.Kind == jsonscan.List:
		return jsonrows.Inline("[]", v.Items, valueText)
	case v.Kind == jsonscan.String || !json.Valid([]byte(v.Text)): // such as NaN, which the scanner lets pass
		return jsonrows.Quote(v.Text)
	}
	return v.Text
}
