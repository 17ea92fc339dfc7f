package observation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/perception/model"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// followGiven reads the relations from the model that the movie gives. That model is complete
// and holds in every frame, so nothing is hypothesised, and the picture is taken as it was drawn.
func (o *Observation) followGiven(ctx context.Context, engine *ontology.Engine, agents []bool, relations bool) error {
	if len(o.given.Declared) > 0 {
		return errors.New(`a movie with a "model" cannot also have "declared": the model holds in every frame`)
	}
	for i := range o.story.Roles {
		o.story.Roles[i] = model.Role{Agent: agents[i]}
	}
	if !relations {
		return nil
	}
	everyone := indices(len(o.objects))
	layerOf := slices.Repeat([]int{-1}, len(o.given.Frames[0]))
	for n, layer := range o.given.Model.Layers {
		for _, segment := range layer {
			layerOf[segment] = n
		}
	}
	for start, end := 0, 0; start < o.story.Frames; start = end {
		if err := ctx.Err(); err != nil {
			return err
		}
		for end = start + 1; end < o.story.Frames && slices.Equal(o.given.Frames[end], o.given.Frames[start]); {
			end++
		}
		scene := o.sceneAt(nil, start)
		if err := scene.Check(); err != nil {
			return fmt.Errorf("frame %d: %w", start, err)
		}
		a, err := model.Solve(engine, scene, true)
		if err != nil {
			return fmt.Errorf("frame %d: %w", start, err)
		}
		span := timeline.Span{Start: start, End: end - 1}
		o.recordAnswer(everyone, span, a, o.recordGivenContacts(scene, layerOf, span))
	}
	o.recordJoints(o.givenJoints())
	for _, i := range everyone {
		o.recordCollisions(i)
	}
	return nil
}

// indices returns 0, 1, ... n-1.
func indices(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// recordGivenContacts records which things touch on one layer in a scene, and returns the touches of each.
func (o *Observation) recordGivenContacts(scene *ontology.Scene, layerOf []int, span timeline.Span) map[int][]*model.Touch {
	tolerance := scene.Tolerance
	touches := map[int][]*model.Touch{}
	add := func(a, b int) {
		t := &model.Touch{A: a, B: b, Segment: whole, Spans: timeline.Spans{span}}
		touches[a], touches[b] = append(touches[a], t), append(touches[b], t)
		o.facts.add(key{timeline.Contacts, o.link(a, whole, b)}, span)
	}
	boxes := make([]movie.Box, len(o.story.Things))
	for i, t := range o.story.Things {
		boxes[i] = movie.Bounds(nil)
		for _, segment := range t.Segments {
			boxes[i] = boxes[i].Union(movie.Bounds(scene.Segments[segment : segment+1]))
		}
		if !scene.Ground.Absent && boxes[i].Min.Y-scene.Ground.Level <= tolerance {
			add(i, ontology.Floor)
		}
	}
	order := indices(len(o.story.Things))
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(boxes[i].Min.X, boxes[j].Min.X) })
	for n, i := range order {
		for _, j := range order[n+1:] {
			if boxes[j].Min.X-tolerance > boxes[i].Max.X {
				break
			}
			meetsJ := func(f int) bool {
				return layerOf[f] >= 0 && slices.ContainsFunc(o.story.Things[j].Segments, func(g int) bool {
					return layerOf[f] == layerOf[g] && scene.Segments[f].Distance(scene.Segments[g]) <= tolerance
				})
			}
			if boxes[i].Near(boxes[j], tolerance) && slices.ContainsFunc(o.story.Things[i].Segments, meetsJ) {
				add(min(i, j), max(i, j))
			}
		}
	}
	return touches
}

// givenJoints returns the model's joints between different things.
func (o *Observation) givenJoints() []model.Joint {
	owner := map[int]int{}
	for i, t := range o.story.Things {
		for _, segment := range t.Segments {
			owner[segment] = i
		}
	}
	var joints []model.Joint
	for _, j := range o.given.Model.Joints {
		a, seenA := owner[j.A]
		b, seenB := owner[j.B]
		if !seenA || !seenB || a == b {
			continue
		}
		if o.story.IsAgent(b) {
			a, b, j.A = b, a, j.B
		}
		for _, span := range o.story.Things[a].Present.Intersect(o.story.Things[b].Present) {
			joints = append(joints, model.Joint{A: a, B: b, Segment: slices.Index(o.story.Things[a].Segments, j.A), Span: span})
		}
	}
	return joints
}
