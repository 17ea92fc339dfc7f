// Package detection turns an object detector's boxes into objects, one for each track.
package detection

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/movie"
)

// Box is one detection.
type Box struct {
	Frame int
	// Track and Class are empty where the file gives none.
	Track, Class string
	// Corners go round the box, which need not be upright.
	Corners [4]movie.Point
	// Score is NaN where the file gives none.
	Score float64
}

// InPixels converts a box whose corners are shares of a picture's width and height.
func (b Box) InPixels(picture movie.Point) Box {
	for i, c := range b.Corners {
		b.Corners[i] = movie.Point{X: c.X * picture.X, Y: c.Y * picture.Y}
	}
	return b
}

// Upright returns the corners of the box between two opposite ones.
func Upright(a, b movie.Point) [4]movie.Point {
	return [4]movie.Point(drawing.Rectangle(movie.Point{X: min(a.X, b.X), Y: min(a.Y, b.Y)}, movie.Point{X: max(a.X, b.X), Y: max(a.Y, b.Y)}).Points)
}

// Options say what the files do not.
type Options struct {
	// Cutoff is the least score of a box that is kept.
	Cutoff float64
	// Classes gives names to the numbers of classes.
	Classes Classes
}

// Classes has the name of each class, by what the file calls it.
type Classes map[string]string

// Names returns all that a class can be called, starting with what its objects are named after.
func (c Classes) Names(class string) []string {
	names := []string{c[class], class}
	if _, err := drawing.Number(class); err == nil {
		names = []string{c[class], "class" + class, class}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// track is the boxes of one object, in order of frame.
type track struct {
	id    string
	boxes []Box
}

// class returns the commonest class of the boxes, since a detector's opinion flickers.
func (t track) class() string {
	votes := map[string]int{}
	for _, b := range t.boxes {
		votes[b.Class]++
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(votes)), func(a, b string) int { return cmp.Compare(votes[a], votes[b]) })
}

// Draw adds an object for each track. Where no box has a track, the boxes of each class are linked by position.
func Draw(ctx context.Context, boxes []Box, o Options, d *drawing.Drawing) error {
	found := len(boxes)
	for _, b := range boxes {
		d.Frames = max(d.Frames, b.Frame+1)
	}
	boxes = slices.DeleteFunc(boxes, func(b Box) bool { return b.Score < o.Cutoff })
	if len(boxes) == 0 {
		return fmt.Errorf("all %d boxes have a confidence under %g; lower --min-confidence", found, o.Cutoff)
	}
	if len(boxes) < found {
		d.Notef("%d of %d boxes have a confidence under %g and count as not seen; --min-confidence changes that", found-len(boxes), found, o.Cutoff)
	}
	slices.SortStableFunc(boxes, func(a, b Box) int { return cmp.Compare(a.Frame, b.Frame) })
	tracks, err := givenTracks(boxes, d)
	if err == nil && len(tracks) == 0 {
		tracks, err = linkedTracks(ctx, boxes, d)
	}
	for _, t := range tracks {
		if err == nil {
			err = cmp.Or(ctx.Err(), t.draw(o.Classes.Names(t.class()), d))
		}
	}
	return err
}

func (t track) draw(classNames []string, d *drawing.Drawing) error {
	name := append(classNames, "box")[0] + "-" + t.id
	d.Classify(name, classNames...)
	lines, err := d.NewLines(name, name, len(Box{}.Corners))
	for _, b := range t.boxes {
		if err == nil {
			err = d.ShowPath(lines, b.Frame, b.Corners[:])
		}
	}
	return err
}

// givenTracks gathers the boxes that have a track. Some trackers count within each class, which shows where two classes have one id at once.
func givenTracks(boxes []Box, d *drawing.Drawing) ([]track, error) {
	tracked := slices.DeleteFunc(slices.Clone(boxes), func(b Box) bool { return b.Track == "" })
	if loose := len(boxes) - len(tracked); loose > 0 && len(tracked) > 0 {
		d.Warnf("left out %s that the tracker gave to no track", suggest.Plural(loose, "detection"))
	}
	tracks, twice := gather(tracked, false)
	if twice != nil {
		tracks, twice = gather(tracked, true)
	}
	if twice != nil {
		return nil, fmt.Errorf("track %.40s has two boxes in frame %d; the results of two runs may have been written to one place", twice.Track, twice.Frame)
	}
	slices.SortStableFunc(tracks, func(a, b track) int { return cmp.Or(cmp.Compare(len(a.id), len(b.id)), cmp.Compare(a.id, b.id)) })
	return tracks, nil
}

// gather stops at the first box whose track has another in that frame.
func gather(boxes []Box, byClass bool) (tracks []track, twice *Box) {
	type key struct{ track, class string }
	places := map[key]int{}
	for _, b := range boxes {
		k := key{track: b.Track}
		if byClass {
			k.class = b.Class
		}
		i, known := places[k]
		if !known {
			i = len(tracks)
			places[k] = len(tracks)
			tracks = append(tracks, track{id: b.Track})
		} else if t := tracks[i].boxes; t[len(t)-1].Frame == b.Frame {
			return nil, &b
		}
		tracks[i].boxes = append(tracks[i].boxes, b)
	}
	return tracks, nil
}

func linkedTracks(ctx context.Context, boxes []Box, d *drawing.Drawing) (tracks []track, err error) {
	d.Warnf("the boxes have no track ids, so those of each class are linked by position; a tracker does that better")
	classes := map[string][]pose.Pose{}
	for _, b := range boxes {
		p := pose.NewPose(b.Frame, len(b.Corners))
		for i, corner := range b.Corners {
			p.Points[i].Point = corner
		}
		classes[b.Class] = append(classes[b.Class], p)
	}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		r := pose.Recording{Unlinked: classes[class]}
		r.AssignIfAlone()
		if err := r.Prepare(ctx, 0, "", d); err != nil {
			return nil, err
		}
		for i, who := range r.Individuals {
			t := track{id: fmt.Sprint(i + 1)}
			for _, p := range who.Poses {
				b := Box{Frame: p.Frame, Class: class}
				for k := range b.Corners {
					b.Corners[k] = p.Points[k].Point
				}
				t.boxes = append(t.boxes, b)
			}
			tracks = append(tracks, t)
		}
	}
	return tracks, nil
}
