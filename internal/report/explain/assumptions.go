package explain

import (
	"slices"

	"github.com/abigail/abigail/movie"
)

// Kind is a kind of assumption.
type Kind string

// The kinds of assumption.
const (
	Joint    Kind = "joint"
	Layer    Kind = "layer"
	Grounded Kind = "grounded"
	Rigid    Kind = "rigid"
	Friction Kind = "friction"
)

// Origin says where an assumption comes from.
type Origin string

// The origins of assumptions.
const (
	Assumed   Origin = "assumed"   // by perception
	Declared  Origin = "declared"  // by the movie, for a stretch of frames
	Corrected Origin = "corrected" // by a corrections file
	Given     Origin = "given"     // in the movie's own model
)

// Assumption is one part of a layer and joint model.
type Assumption struct {
	Kind   Kind   `json:"kind"`
	Origin Origin `json:"origin"`
	// Objects has two names for a layer and for a joint between objects, none for friction, and otherwise one.
	Objects []string `json:"objects"`
	// Segments holds, for a joint or a layer, the segments that meet.
	Segments []int `json:"segments,omitempty"`
	// Turns and Slides give a joint's freedoms.
	Turns  bool `json:"turns,omitempty"`
	Slides bool `json:"slides,omitempty"`
	// Coefficient is set for friction.
	Coefficient float64 `json:"coefficient,omitempty"`
	// WouldFall lists what is supported, and would not be without the assumption.
	WouldFall []string `json:"would_fall"`

	// undo takes it out of a model, without writing to the model's slices.
	undo func(*movie.Model)
}

// testAssumptions tries the scene without each assumption about the concerned objects, and keeps those that bear on the one in question.
func (q *question) testAssumptions(object int, concerned []string) ([]Assumption, error) {
	kept := []Assumption{}
	for _, a := range slices.Concat(q.joints(), q.layers(), q.bodies(object)) {
		if a.Kind != Friction && !shareAny(a.Objects, concerned) {
			continue
		}
		trial := *q.scene
		a.undo(&trial.Model)
		supported, err := q.engine.Supported(&trial)
		if err != nil {
			return nil, err
		}
		a.Origin, a.WouldFall, a.undo = q.origin(a), []string{}, nil
		for i, was := range q.support.Supported {
			if was && !supported[i] {
				a.WouldFall = append(a.WouldFall, q.name(i))
			}
		}
		if slices.Contains(a.Objects, q.name(object)) || slices.Contains(a.WouldFall, q.name(object)) {
			kept = append(kept, a)
		}
	}
	return kept, nil
}

func (q *question) origin(a Assumption) Origin {
	switch {
	case a.Kind == Grounded && slices.Contains(q.corrected, a.Objects[0]):
		return Corrected
	case !q.scene.Hypothesised:
		return Given
	}
	about := map[Kind]movie.Assumption{Joint: movie.Attached, Grounded: movie.Attached, Layer: movie.SameLayer}[a.Kind]
	objects := a.Objects
	if a.Kind == Grounded {
		objects = []string{a.Objects[0], movie.GroundName}
	}
	for _, d := range q.declared {
		// A declared support is made true by a joint or a layer, and by grounding only if the ground gives it.
		bySupport := d.Assumption == movie.Supports && about != "" && (a.Kind != Grounded || d.Objects[0] == movie.GroundName)
		sameObjects := slices.Contains(objects, d.Objects[0]) && slices.Contains(objects, d.Objects[1])
		isBehindIt := d.Holds && sameObjects && (d.Assumption == about || bySupport)
		switch {
		case !isBehindIt:
		case d.Correction != "":
			return Corrected
		default:
			return Declared
		}
	}
	return Assumed
}

// owners names the objects to which the segments belong, each once.
func (q *question) owners(segments ...int) (names []string) {
	for _, s := range segments {
		if q.owner[s] != noObject && !slices.Contains(names, q.name(q.owner[s])) {
			names = append(names, q.name(q.owner[s]))
		}
	}
	return names
}

func (q *question) joints() (found []Assumption) {
	for i, j := range q.scene.Model.Joints {
		found = append(found, Assumption{
			Kind: Joint, Objects: q.owners(j.A, j.B), Segments: []int{j.A, j.B}, Turns: j.Turns, Slides: j.SlidesA || j.SlidesB,
			undo: func(m *movie.Model) { m.Joints = slices.Concat(m.Joints[:i], m.Joints[i+1:]) },
		})
	}
	return found
}

// bodies returns the grounding of every object, the rigidity of the one in question, and friction.
func (q *question) bodies(object int) (found []Assumption) {
	model := &q.scene.Model
	var grounded []int
	for _, s := range model.Grounded {
		if o := q.owner[s]; o != noObject && !slices.Contains(grounded, o) {
			grounded = append(grounded, o)
			found = append(found, Assumption{Kind: Grounded, Objects: q.owners(s), undo: func(m *movie.Model) {
				m.Grounded = slices.DeleteFunc(slices.Clone(m.Grounded), func(s int) bool { return q.owner[s] == o })
			}})
		}
	}
	own := func(group []int) bool { return len(group) > 1 && q.owner[group[0]] == object }
	if slices.ContainsFunc(model.Rigid, own) && !slices.Contains(grounded, object) {
		found = append(found, Assumption{Kind: Rigid, Objects: []string{q.name(object)}, undo: func(m *movie.Model) {
			m.Rigid = slices.DeleteFunc(slices.Clone(m.Rigid), own)
		}})
	}
	if model.Friction > 0 {
		found = append(found, Assumption{Kind: Friction, Objects: []string{}, Coefficient: model.Friction, undo: func(m *movie.Model) { m.Friction = 0 }})
	}
	return found
}

// pair is two objects, the lesser index first.
type pair [2]int

// layers returns an assumption for each two objects that touch on a layer.
func (q *question) layers() (found []Assumption) {
	var pairs []pair
	meeting := map[pair][]int{}
	touching := make([][]pair, len(q.scene.Model.Layers))
	for n, layer := range q.scene.Model.Layers {
		q.eachTouch(layer, func(p pair, f, g int) {
			if meeting[p] == nil {
				pairs = append(pairs, p)
			}
			meeting[p] = append(meeting[p], f, g)
			if !slices.Contains(touching[n], p) {
				touching[n] = append(touching[n], p)
			}
		})
	}
	for _, p := range pairs {
		found = append(found, Assumption{
			Kind: Layer, Objects: []string{q.name(p[0]), q.name(p[1])}, Segments: slices.Compact(slices.Sorted(slices.Values(meeting[p]))),
			undo: func(m *movie.Model) { m.Layers = q.split(m.Layers, touching, p) },
		})
	}
	return found
}

// eachTouch visits the segments of different objects that meet on a layer.
func (q *question) eachTouch(layer []int, visit func(p pair, f, g int)) {
	layer = slices.DeleteFunc(q.visible(layer), func(s int) bool { return q.owner[s] == noObject })
	boxes := make([]movie.Box, len(layer))
	for i, s := range layer {
		boxes[i] = movie.Bounds(q.scene.Segments[s : s+1])
	}
	for i, f := range layer {
		for k, g := range layer[:i] {
			a, b := q.owner[f], q.owner[g]
			if a != b && boxes[i].Near(boxes[k], q.scene.Tolerance) && q.scene.Segments[f].Distance(q.scene.Segments[g]) <= q.scene.Tolerance {
				visit(pair{min(a, b), max(a, b)}, f, g)
			}
		}
	}
}

// split cuts in two each layer on which the pair touch.
func (q *question) split(layers [][]int, touching [][]pair, cut pair) (out [][]int) {
	for n, layer := range layers {
		if !slices.Contains(touching[n], cut) {
			out = append(out, layer)
			continue
		}
		moved := q.side(touching[n], cut)
		var halves [2][]int
		for _, s := range layer {
			if slices.Contains(moved, q.owner[s]) {
				halves[0] = append(halves[0], s)
			} else {
				halves[1] = append(halves[1], s)
			}
		}
		out = append(out, halves[:]...)
	}
	return out
}

// side returns the objects that go with the upper one of a pair when their layer is cut between them, so that
// all other touches stay. Where the two also touch by way of others that cannot be, and the upper one goes alone.
func (q *question) side(touching []pair, cut pair) []int {
	upper, lower := cut[0], cut[1]
	if q.bottom(upper) < q.bottom(lower) {
		upper, lower = lower, upper
	}
	side := []int{upper}
	for i := 0; i < len(side); i++ {
		for _, p := range touching {
			if at := slices.Index(p[:], side[i]); at >= 0 && p != cut && !slices.Contains(side, p[1-at]) {
				side = append(side, p[1-at])
			}
		}
	}
	if slices.Contains(side, lower) {
		return side[:1]
	}
	return side
}

func (q *question) bottom(object int) float64 {
	var figure []movie.Segment
	for _, s := range q.visible(q.scene.Objects[object].Segments) {
		figure = append(figure, q.scene.Segments[s])
	}
	return movie.Bounds(figure).Min.Y
}
