package cvat

import (
	"cmp"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
)

// edge joins two points of a skeleton, by their labels.
type edge [2]string

// skeletonEdges returns the edges of each label that is a skeleton. A label holds them as the SVG picture that was drawn to define it.
func skeletonEdges(meta, description *source.Element, d *drawing.Drawing) map[string][]edge {
	edges := map[string][]edge{}
	for _, owner := range []*source.Element{description, meta.Child("project"), meta.Child("task"), meta.Child("job")} {
		for _, label := range owner.Child("labels").Children {
			name, picture := label.Child("name").Text, label.Child("svg").Text
			if _, known := edges[name]; known || picture == "" {
				continue
			}
			root, err := source.ParseXML([]byte("<svg>"+picture+"</svg>"), &d.Allowance)
			edges[name] = nil
			if err != nil {
				d.Warnf("line %d: the edges of the skeleton %.40q cannot be read", label.Line, name)
				continue
			}
			edges[name] = edgesIn(root)
		}
	}
	return edges
}

func edgesIn(picture *source.Element) []edge {
	if whole := picture.Child("svg"); whole.Name != "" {
		picture = whole
	}
	labels := map[string]string{}
	for _, e := range picture.Children {
		if node := e.Get("data-node-id"); node != "" {
			labels[node] = cmp.Or(e.Get("data-label-name"), node)
		}
	}
	var edges []edge
	for _, e := range picture.Children {
		if e.Name == "line" {
			edges = append(edges, edge{labels[e.Get("data-node-from")], labels[e.Get("data-node-to")]})
		}
	}
	return edges
}
