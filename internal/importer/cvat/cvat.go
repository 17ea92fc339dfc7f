// Package cvat reads CVAT's "CVAT for video" XML.
package cvat

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/internal/importer/source"
)

// reader holds the state of reading one task.
type reader struct {
	drawing   *drawing.Drawing
	recording *pose.Recording
	// last is the video's last frame.
	last    int
	skipped []string
	// edges has the edges of each skeleton, by its label.
	edges map[string][]edge
}

// Read draws the tracks that have an outline, and returns those that are points and skeletons, or nil.
// A project's export needs the id or name of one of its tasks.
func Read(ctx context.Context, root *source.Element, wanted string, d *drawing.Drawing) (*pose.Recording, error) {
	if root.Name != "annotations" {
		return nil, fmt.Errorf("this is not CVAT XML: it starts with <%s>, not <annotations>", root.Name)
	}
	video, err := chooseTask(root, wanted)
	if err != nil {
		return nil, err
	}
	r := &reader{drawing: d, recording: &pose.Recording{}, edges: skeletonEdges(root.Child("meta"), video.description, d)}
	if stop := video.description.Child("stop_frame"); stop.Text != "" {
		if r.last, err = frameNumber(stop, stop.Text); err != nil {
			return nil, err
		}
	}
	var tracks []*track
	for _, e := range video.tracks {
		t, err := r.readTrack(e)
		if err != nil {
			return nil, err
		}
		if len(t.shapes) > 0 {
			tracks = append(tracks, t)
		}
	}
	video.renumber(tracks, d)
	for _, t := range tracks {
		r.last = max(r.last, t.shapes[len(t.shapes)-1].frame)
	}
	d.Frames = r.last + 1
	for _, t := range tracks {
		if err := cmp.Or(ctx.Err(), r.draw(t)); err != nil {
			return nil, t.element.Errorf("track %q: %w", t.name, err)
		}
	}
	if len(r.skipped) > 0 {
		d.Warnf("skipped shapes that have no outline to draw: %s", drawing.List(r.skipped))
	}
	if len(r.recording.Individuals) == 0 {
		return nil, nil
	}
	return r.recording, nil
}

func frameNumber(e *source.Element, text string) (int, error) {
	n, err := drawing.Number(text)
	frame := 0
	if err == nil {
		frame, err = drawing.FrameNumber(n)
	}
	if err != nil {
		return 0, e.Errorf("the frame of <%s>: %w", e.Name, err)
	}
	return frame, nil
}

// draw adds a track to the drawing, or to the recording if it is made of points.
func (r *reader) draw(t *track) error {
	r.drawing.Classify(t.name, t.element.Get("label"))
	if t.kind == "points" || t.kind == "skeleton" {
		return r.record(t)
	}
	changed, err := t.equalise(&r.drawing.Allowance)
	if err != nil {
		return err
	}
	if changed {
		r.drawing.WarnOfRefit(t.name)
	}
	lines, err := r.drawing.NewLines(t.name, t.name, len(t.outline(t.shapes[0]))-1)
	if err != nil {
		return err
	}
	for frame, s := range t.frames(r.last) {
		if err := r.drawing.ShowPath(lines, frame, t.outline(s)); err != nil {
			return err
		}
	}
	return nil
}

// record makes a track of points an individual, for a mapping to draw.
func (r *reader) record(t *track) (err error) {
	indices := make([]int, len(t.labels))
	for i, label := range t.labels {
		if indices[i], err = r.recording.AddKeypoint(label); err != nil {
			return err
		}
	}
	who := &pose.Individual{Name: t.name, Loose: t.kind == "points"}
	for _, e := range r.edges[t.element.Get("label")] {
		if from, to := slices.Index(t.labels, e[0]), slices.Index(t.labels, e[1]); from >= 0 && to >= 0 {
			who.Edges = append(who.Edges, [2]int{indices[from], indices[to]})
		}
	}
	r.recording.Individuals = append(r.recording.Individuals, who)
	for frame, s := range t.frames(r.last) {
		if err := r.drawing.ReservePose(len(r.recording.Keypoints)); err != nil {
			return err
		}
		p := pose.NewPose(frame, len(r.recording.Keypoints))
		for i, point := range s.points {
			p.Points[indices[i]].Point = point
		}
		who.Poses = append(who.Poses, p)
	}
	return nil
}
