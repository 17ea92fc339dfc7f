package cvat

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/movie"
)

// task is one video of a file.
type task struct {
	description *source.Element
	tracks      []*source.Element
	// offset is what a project's export adds to the video's frame numbers.
	offset int
}

// chooseTask returns the video that has an id or a name, or the only one.
func chooseTask(root *source.Element, wanted string) (task, error) {
	tracks := slices.DeleteFunc(slices.Clone(root.Children), func(e *source.Element) bool { return e.Name != "track" })
	switch {
	case len(tracks) == 0 && root.Child("image").Name != "":
		return task{}, errors.New(`this is a "CVAT for images" export, which has no tracks; export the task as "CVAT for video 1.1"`)
	case len(tracks) == 0:
		return task{}, errors.New("the file has no tracks")
	}
	meta := root.Child("meta")
	tasks := meta.Child("project").Child("tasks").Children
	if len(tasks) == 0 {
		tasks = tasksNamedBy(tracks)
	}
	if len(tasks) <= 1 && wanted == "" || len(tasks) == 0 {
		for _, description := range append(tasks, meta.Child("task"), meta.Child("job")) {
			if description.Child("stop_frame").Text != "" {
				return task{description: description, tracks: tracks}, nil
			}
		}
		return task{description: meta, tracks: tracks}, nil
	}
	var choices []string
	offsets := map[string]int{} // by subset, each of which is numbered from 0
	for _, description := range tasks {
		id := description.Child("id").Text
		name := description.Child("name").Text
		subset := description.Child("subset").Text
		if wanted != "" && (wanted == id || wanted == name) {
			tracks = slices.DeleteFunc(tracks, func(e *source.Element) bool { return len(tasks) > 1 && e.Get("task_id") != id })
			return task{description, tracks, offsets[subset]}, nil
		}
		offsets[subset] += span(description)
		choices = append(choices, strings.TrimSpace(id+" "+name))
	}
	return task{}, fmt.Errorf("this project has several videos; choose one by its id or name with --task: %s", drawing.List(choices))
}

// span returns how many frame numbers a task takes up in a project: its first frame, and a step for each frame that it holds.
func span(description *source.Element) int {
	whole := func(text string) int {
		n, _ := strconv.Atoi(strings.TrimSpace(text)) // what is absent counts as 0
		return min(max(n, 0), movie.MaxFrames)
	}
	_, step, _ := strings.Cut(description.Child("frame_filter").Text, "step=")
	return whole(description.Child("start_frame").Text) + cmp.Or(whole(step), 1)*whole(description.Child("size").Text)
}

// renumber gives shapes their frames in their own video. It leaves a file alone whose frames were not numbered on.
func (k task) renumber(tracks []*track, d *drawing.Drawing) {
	if k.offset == 0 || slices.ContainsFunc(tracks, func(t *track) bool { return t.shapes[0].frame < k.offset }) {
		return
	}
	for _, t := range tracks {
		for i := range t.shapes {
			t.shapes[i].frame -= k.offset
		}
	}
	d.Notef("the project numbers this video's frames on from the tasks before it, so its frame %d is frame 0 here", k.offset)
}

// tasksNamedBy stands in for a project's list of tasks where the file has none.
func tasksNamedBy(tracks []*source.Element) []*source.Element {
	var tasks []*source.Element
	seen := map[string]bool{"": true}
	for _, e := range tracks {
		if id := e.Get("task_id"); !seen[id] {
			seen[id] = true
			tasks = append(tasks, &source.Element{Children: []*source.Element{{Name: "id", Text: id}}})
		}
	}
	return tasks
}
