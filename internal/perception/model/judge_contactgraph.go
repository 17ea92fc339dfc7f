//go:build contactgraph

package model

import (
	"slices"

	"github.com/abigail/abigail/ontology"
)

// upward is the sine, of 6°, by which a contact must face up to count as one from below.
const upward = 0.1

// contactGraph has an edge from each thing to what it touches from below or is joined to. Its vertex 0 is the floor, and o+1 is object o.
type contactGraph struct {
	edges    [][]ontology.Supporter
	grounded []int
}

// judge, under this build tag, puts a graph of contacts in the place of the linear program, so that what statics adds can be measured.
// An object is supported if a path leads to it from the floor or from something grounded. No force or torque is considered.
func judge(engine *ontology.Engine, scene *ontology.Scene, supporters bool) (ontology.Support, error) {
	assembly, err := engine.Assemble(scene)
	if err != nil {
		return ontology.Support{}, err
	}
	g := newContactGraph(scene, assembly)
	const nothing = ontology.Floor - 1
	support := ontology.Support{Stable: true}
	whole := g.reach(nothing)
	for o, object := range scene.Objects {
		seen := slices.ContainsFunc(object.Segments, func(i int) bool { return scene.Segments[i].Seen() })
		support.Supported, support.Stable = append(support.Supported, whole[o+1] != nil), support.Stable && (whole[o+1] != nil || !seen)
	}
	for by := ontology.Floor; supporters && by < len(scene.Objects); by++ {
		left := g.reach(by)
		for of := range scene.Objects {
			if of == by || whole[of+1] == nil || left[of+1] != nil {
				continue
			}
			found := ontology.Supporter{By: by, Of: of, Kind: whole[of+1].Kind, Direction: whole[of+1].Direction}
			found.Direct = slices.ContainsFunc(g.edges[by+1], func(e ontology.Supporter) bool { return e.Of == of })
			support.Supports = append(support.Supports, found)
		}
	}
	return support, nil
}

func newContactGraph(scene *ontology.Scene, a ontology.Assembly) *contactGraph {
	g := &contactGraph{edges: make([][]ontology.Supporter, len(scene.Objects)+1)}
	objectOf := map[int]int{ontology.Floor: ontology.Floor}
	for _, body := range a.Bodies {
		for _, i := range body.Segments {
			objectOf[i] = body.Object
		}
		if body.Grounded {
			g.grounded = append(g.grounded, body.Object)
		}
	}
	link := func(by, of int, kind ontology.Kind, direction ontology.Direction) {
		by, of = objectOf[by], objectOf[of]
		g.edges[by+1] = append(g.edges[by+1], ontology.Supporter{By: by, Of: of, Kind: kind, Direction: direction})
	}
	for _, c := range a.Contacts {
		if c.Normal.Y > upward {
			link(c.By, c.On, ontology.Resting, ontology.Below)
		} else if c.Normal.Y < -upward {
			link(c.On, c.By, ontology.Resting, ontology.Below)
		}
	}
	for _, j := range a.Joints {
		kind, direction := ontology.Held, ontology.Side
		if j.Turns {
			kind, direction = ontology.Hanging, ontology.Above
		}
		link(j.A, j.B, kind, direction)
		link(j.B, j.A, kind, direction)
	}
	return g
}

// reach returns, for each vertex, the edge by which it is first reached when one is taken away, or nil.
func (g *contactGraph) reach(without int) []*ontology.Supporter {
	reached := make([]*ontology.Supporter, len(g.edges))
	queue := []ontology.Supporter{{Of: ontology.Floor}}
	for _, o := range g.grounded {
		queue = append(queue, ontology.Supporter{Of: o})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if edge := queue[0]; edge.Of != without && reached[edge.Of+1] == nil {
			reached[edge.Of+1], queue = &edge, append(queue, g.edges[edge.Of+1]...)
		}
	}
	return reached
}
