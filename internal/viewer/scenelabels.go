package viewer

import (
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/bounded"
	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// Labels are those of a movie or those of a scene. At most one is set.
type Labels struct {
	Movie *timeline.Labels
	Scene *SceneLabels
	// Warnings are about the file.
	Warnings []string
}

// SceneLabels are the right answers for a scene. What they do not list is not scored.
type SceneLabels struct {
	Stable      *bool       `json:"stable"`
	Supported   []string    `json:"supported"`
	Unsupported []string    `json:"unsupported"`
	Supports    [][2]string `json:"supports"`
	SupportsNot [][2]string `json:"supports_not"`
}

// unreadSceneKeys are what a scene's labels may hold beside the answers: what they are, and the routes by which the answers were reached.
var unreadSceneKeys = jsonfile.Unread{"": {"format", "movie", "fps", "frames", "tags", "error", "routes"}}

// ReadLabels reads the labels of a movie.
func ReadLabels(path string, m *movie.Movie) (Labels, error) {
	data, err := bounded.ReadFile(path, jsonfile.MaxBytes)
	if err != nil {
		return Labels{}, err
	}
	if scene, warnings := ParseSceneLabels(path, data, len(m.Frames)); scene != nil {
		return Labels{Scene: scene, Warnings: warnings}, nil
	}
	labels, err := timeline.ParseLabels(path, data)
	if err != nil {
		return Labels{}, err
	}
	if labels = labels.For(m.FPS, len(m.Frames)); labels.Frames != len(m.Frames) {
		return Labels{}, fmt.Errorf("%s: the labels are for %d frames, but the movie has %d", path, labels.Frames, len(m.Frames))
	}
	return Labels{Movie: labels, Warnings: labels.Warnings}, nil
}

// ParseSceneLabels returns nil unless the content of a file is the labels of a scene, and the movie has one frame.
func ParseSceneLabels(path string, data []byte, frames int) (*SceneLabels, []string) {
	if frames != 1 {
		return nil, nil
	}
	var scene SceneLabels
	warnings, err := jsonfile.DecodeWarning(path, data, &scene, unreadSceneKeys)
	if err != nil || scene.Stable == nil {
		return nil, nil
	}
	return &scene, warnings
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
