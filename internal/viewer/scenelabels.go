package viewer

import (
	"fmt"
	"os"
	"slices"

	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/timeline"
)

// Labels are those of a movie or those of a scene. At most one is set.
type Labels struct {
	Movie *timeline.Labels
	Scene *SceneLabels
}

// SceneLabels are the right answers for a scene. What they do not list is not scored.
type SceneLabels struct {
	Stable      *bool       `json:"stable"`
	Supported   []string    `json:"supported"`
	Unsupported []string    `json:"unsupported"`
	Supports    [][2]string `json:"supports"`
	SupportsNot [][2]string `json:"supports_not"`
}

// ReadLabels reads the labels of a movie of so many frames.
func ReadLabels(path string, frames int) (Labels, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Labels{}, clips.Located(path, err)
	}
	var scene SceneLabels
	if frames == 1 && jsonfile.DecodeOpen(path, data, &scene) == nil && scene.Stable != nil {
		return Labels{Scene: &scene}, nil
	}
	labels, err := timeline.ParseLabels(path, data)
	if err == nil && labels.Frames != frames {
		err = fmt.Errorf("%s: the labels are for %d frames, but the movie has %d", path, labels.Frames, frames)
	}
	return Labels{Movie: labels}, err
}

// Against returns the labels as those of a movie of one frame, in which whatever was found and is not listed is unscored.
func (s *SceneLabels) Against(a *timeline.Analysis) *timeline.Labels {
	labels := &timeline.Labels{FPS: a.FPS, Frames: 1, Verbs: []string{}, Relations: []timeline.Relation{}}
	for _, name := range s.Supported {
		labels.Relations = append(labels.Relations, timeline.Relation{Relation: timeline.Supported, Args: []string{name}})
	}
	for _, pair := range s.Supports {
		labels.Relations = append(labels.Relations, timeline.Relation{Relation: timeline.Supports, Args: pair[:]})
	}
	leaveOpen := func(relation string, args ...string) {
		labels.Unscored = append(labels.Unscored, timeline.Unscored{Relation: relation, Args: args})
	}
	for _, object := range a.Objects {
		labels.Objects = append(labels.Objects, timeline.LabelledObject{Name: object.Name, Movable: true})
		if !slices.Contains(s.Supported, object.Name) && !slices.Contains(s.Unsupported, object.Name) {
			leaveOpen(timeline.Supported, object.Name)
		}
	}
	listed := map[[2]string]bool{}
	for _, pair := range slices.Concat(s.Supports, s.SupportsNot) {
		listed[pair] = true
	}
	for _, r := range a.Relations {
		if r.Relation != timeline.Supported && (r.Relation != timeline.Supports || !listed[[2]string(r.Args)]) {
			leaveOpen(r.Relation, r.Args...)
		}
	}
	return labels
}
