package corpus

import (
	"cmp"
	"slices"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

const (
	// boxMargin is added on every side of a box, in pixels, so that a thin thing has an area.
	boxMargin = 4
	// leastOverlap is the mean intersection over union above which a found object may be a labelled one.
	leastOverlap = 0.4
	// noSegment is one that no movie has.
	noSegment = -1
)

// Locate prepares labels that have boxes for [Compare]. It fits them to the movie, and gives each object that has boxes and
// no segments those of the found object that lies in its boxes. The matching is one to one, with the best mean overlap first.
// An object that nothing matches gets a segment that no movie has.
func Locate(labels *timeline.Labels, m *movie.Movie, found []timeline.Object) *timeline.Labels {
	unlocated := func(o timeline.LabelledObject) bool { return len(o.Boxes) > 0 && len(o.Segments) == 0 }
	if !slices.ContainsFunc(labels.Objects, unlocated) {
		return labels
	}
	labels = labels.For(m.FPS, len(m.Frames))
	labels.Objects = slices.Clone(labels.Objects)
	type fit struct {
		overlap  float64
		found    *timeline.Object
		labelled *timeline.LabelledObject
	}
	var fits []fit
	for i, labelled := range labels.Objects {
		if !unlocated(labelled) {
			continue
		}
		labels.Objects[i].Segments = []int{noSegment}
		for j := range found {
			if overlap := meanOverlap(labelled.Boxes, m, found[j].Segments); overlap > leastOverlap {
				fits = append(fits, fit{overlap, &found[j], &labels.Objects[i]})
			}
		}
	}
	slices.SortFunc(fits, func(a, b fit) int {
		return cmp.Or(cmp.Compare(b.overlap, a.overlap), cmp.Compare(b.found.Name, a.found.Name), cmp.Compare(b.labelled.Name, a.labelled.Name))
	})
	taken := map[*timeline.Object]bool{}
	for _, f := range fits {
		if !taken[f.found] && f.labelled.Segments[0] < 0 {
			f.labelled.Segments, taken[f.found] = f.found.Segments, true
		}
	}
	return labels
}

// meanOverlap is the mean intersection over union of the boxes and those around some segments at the same times.
func meanOverlap(boxes []timeline.Box, m *movie.Movie, segments []int) (mean float64) {
	area := func(x0, y0, x1, y1 float64) float64 { return max(0, x1-x0+2*boxMargin) * max(0, y1-y0+2*boxMargin) }
	for _, box := range boxes {
		at, x0, y0, x1, y1 := box[0], box[1], box[2], box[3], box[4]
		frame := m.Frames[int(max(0, min(at, float64(len(m.Frames)-1))))]
		var seen []movie.Segment
		for _, i := range segments {
			if i >= 0 && i < len(frame) && frame[i].Seen() {
				seen = append(seen, movie.Segment{A: m.FilePoint(frame[i].A), B: m.FilePoint(frame[i].B)})
			}
		}
		if len(seen) > 0 {
			b := movie.Bounds(seen)
			both := area(max(x0, b.Min.X), max(y0, b.Min.Y), min(x1, b.Max.X), min(y1, b.Max.Y))
			mean += both / (area(x0, y0, x1, y1) + area(b.Min.X, b.Min.Y, b.Max.X, b.Max.Y) - both)
		}
	}
	return mean / float64(len(boxes))
}
