package observation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// followGiven reads the relations from the model that the movie gives. That model is complete
// and holds in every frame, so nothing is hypothesised, and the picture is taken as it was drawn.
func (o *Observation) followGiven(ctx context.Context) error {
	if len(o.movie.Declared) > 0 {
		return errors.New(`a movie with a "model" cannot also have "declared": the model holds in every frame`)
	}
	all := &cluster{Observation: o, members: disjoint.New(len(o.things))}
	layerOf := slices.Repeat([]int{-1}, len(o.movie.Frames[0]))
	for n, layer := range o.movie.Model.Layers {
		for _, segment := range layer {
			layerOf[segment] = n
		}
	}
	for start, end := 0, 0; start < o.frames; start = end {
		if err := ctx.Err(); err != nil {
			return err
		}
		for end = start + 1; end < o.frames && slices.Equal(o.movie.Frames[end], o.movie.Frames[start]); {
			end++
		}
		scene := o.stage.setAll(start)
		if err := scene.Check(); err != nil {
			return fmt.Errorf("frame %d: %w", start, err)
		}
		a, err := o.stage.solve(scene, start, inFull)
		if err != nil {
			return err
		}
		span := timeline.Span{Start: start, End: end - 1}
		o.recordAnswer(all.members, span, a, o.recordGivenContacts(scene, layerOf, span))
	}
	all.joints = o.givenJoints()
	all.recordLinks()
	all.findCollisions()
	return nil
}

// recordGivenContacts records which things touch on one layer in a scene, and returns the touches of each.
func (o *Observation) recordGivenContacts(scene *ontology.Scene, layerOf []int, span timeline.Span) map[int][]*touch {
	tolerance := scene.Tolerance
	touches := map[int][]*touch{}
	add := func(a, b int) {
		t := &touch{a: a, b: b, Spans: timeline.Spans{span}}
		touches[a], touches[b] = append(touches[a], t), append(touches[b], t)
		o.facts.add(key{timeline.Contacts, o.link(a, whole, b)}, span)
	}
	boxes := make([]movie.Box, len(o.things))
	for i, t := range o.things {
		boxes[i] = movie.Bounds(nil)
		for _, segment := range t.Segments {
			boxes[i] = boxes[i].Union(movie.Bounds(scene.Segments[segment : segment+1]))
		}
		if !scene.Ground.Absent && boxes[i].Min.Y-scene.Ground.Level <= tolerance {
			add(i, ontology.Floor)
		}
	}
	order := disjoint.New(len(o.things))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(boxes[i].Min.X, boxes[j].Min.X) })
	for n, i := range order {
		for _, j := range order[n+1:] {
			if boxes[j].Min.X-tolerance > boxes[i].Max.X {
				break
			}
			if boxes[i].Near(boxes[j], tolerance) && slices.ContainsFunc(o.things[i].Segments, func(f int) bool {
				return layerOf[f] >= 0 && slices.ContainsFunc(o.things[j].Segments, func(g int) bool {
					return layerOf[f] == layerOf[g] && scene.Segments[f].Distance(scene.Segments[g]) <= tolerance
				})
			}) {
				add(min(i, j), max(i, j))
			}
		}
	}
	return touches
}

// givenJoints returns the model's joints between different things.
func (o *Observation) givenJoints() []joint {
	owner := map[int]int{}
	for i, t := range o.things {
		for _, segment := range t.Segments {
			owner[segment] = i
		}
	}
	var joints []joint
	for _, j := range o.movie.Model.Joints {
		a, seenA := owner[j.A]
		b, seenB := owner[j.B]
		if !seenA || !seenB || a == b {
			continue
		}
		if o.isAgent(b) {
			a, b, j.A = b, a, j.B
		}
		for _, span := range o.things[a].Present.Intersect(o.things[b].Present) {
			joints = append(joints, joint{a: a, b: b, segment: slices.Index(o.things[a].Segments, j.A), Span: span})
		}
	}
	return joints
}
