package chance

import (
	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// normalisation takes a scene's coordinates to sizes. Its origin is under the scene's middle, on the floor or else at the lowest point.
type normalisation struct {
	origin movie.Point
	size   float64
}

func (f normalisation) place(p movie.Point) movie.Point { return p.Sub(f.origin).Scale(1 / f.size) }

// normalisationOf measures a scene from which nothing has been taken, so that all its removals are played at one scale.
func normalisationOf(scene *ontology.Scene, a ontology.Assembly) normalisation {
	box := movie.Bounds(scene.Segments)
	f := normalisation{movie.Point{X: geom.Centre(box).X, Y: scene.Ground.Level}, 1}
	if scene.Ground.Absent {
		f.origin.Y = box.Min.Y
	}
	var sizes []float64
	for _, b := range a.Bodies {
		if size := geom.Diagonal(movie.Bounds(pick(scene.Segments, b.Segments))); !b.Grounded && size > 0 {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) > 0 {
		f.size = median.Of(sizes)
	}
	return f
}

func pick(segments []movie.Segment, indices []int) []movie.Segment {
	picked := make([]movie.Segment, len(indices))
	for k, i := range indices {
		picked[k] = segments[i]
	}
	return picked
}

// drawing gives a scene to the dynamics.
func (f normalisation) drawing(scene *ontology.Scene, a ontology.Assembly, agents []int) *planar.Drawing {
	d := &planar.Drawing{Layers: a.Layers, Floor: !scene.Ground.Absent, Tolerance: scene.Tolerance / f.size, Friction: scene.Model.Friction}
	if scene.Hypothesised {
		d.Layers = onOneLayer(scene, a, agents)
	}
	for _, g := range scene.Segments {
		d.Lines = append(d.Lines, movie.Segment{A: f.place(g.A), B: f.place(g.B)})
	}
	for _, b := range a.Bodies {
		d.Parts = append(d.Parts, planar.Part{Lines: b.Segments, Mass: b.Mass / f.size, Fixed: b.Grounded, Radius: b.Radius / f.size})
	}
	for _, c := range a.Contacts {
		if c.By != ontology.Floor {
			d.Sides = append(d.Sides, planar.Side{On: c.On, By: c.By, Normal: c.Normal})
		}
	}
	for _, j := range a.Joints {
		d.Joints = append(d.Joints, planar.Joint{Joint: j.Joint, At: f.place(j.At)})
	}
	return d
}

// onOneLayer replaces the layers of a hypothesised model, which hold only the lines that touch now and so would stop nothing that falls.
// An agent is taken to stand before or behind the scene, but for those of its lines that touch.
func onOneLayer(scene *ontology.Scene, a ontology.Assembly, agents []int) []int {
	layers := make([]int, len(a.Layers))
	for _, o := range agents {
		for _, i := range scene.Objects[o].Segments {
			layers[i] = min(0, a.Layers[i])
		}
	}
	return layers
}
