package picture

import (
	"image"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/trace/region"
	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// cluster is blobs that lie together in one frame.
type cluster struct {
	blobs  []*blob
	bounds image.Rectangle
}

func (c cluster) centre() movie.Point {
	return movie.Point{X: float64(c.bounds.Min.X+c.bounds.Max.X) / 2, Y: float64(c.bounds.Min.Y+c.bounds.Max.Y) / 2}
}

func (c cluster) size() float64 { return math.Hypot(float64(c.bounds.Dx()), float64(c.bounds.Dy())) }

func clustersOf(blobs []*blob, gap int) (clusters []cluster) {
	sets := disjoint.New(len(blobs))
	for i, a := range blobs {
		for j, b := range blobs[:i] {
			if a.bounds.Inset(-gap).Overlaps(b.bounds) {
				sets.Join(i, j)
			}
		}
	}
	for _, set := range sets.List() {
		var c cluster
		for _, i := range set {
			c = cluster{append(c.blobs, blobs[i]), c.bounds.Union(blobs[i].bounds)}
		}
		clusters = append(clusters, c)
	}
	return clusters
}

// followDeformable follows filled shapes that do not keep their shape, each by a contour of points on its outline.
func (tr *tracer) followDeformable(l layer) (things []track.Thing) {
	for _, trajectory := range tr.trajectories(l) {
		outlines := make([][]movie.Point, len(trajectory))
		for t, c := range trajectory {
			if t > 0 && slices.Equal(c.blobs, trajectory[t-1].blobs) {
				outlines[t] = outlines[t-1]
			} else if len(c.blobs) > 0 {
				outlines[t] = tr.outlineOf(c)
			}
		}
		things = append(things, track.Thing{Kind: track.Figure, Colour: tr.film.Colours[l.label], Frames: contours(outlines)})
	}
	return things
}

// trajectories links each cluster to the one that it was. A trajectory has a cluster for each frame, which is empty where it is not seen.
func (tr *tracer) trajectories(l layer) (trajectories [][]cluster) {
	const lostFor = 0.5 // seconds
	type trajectory struct {
		clusters []cluster
		last     int
	}
	var all, live []*trajectory
	for t, blobs := range l.frames {
		live = slices.DeleteFunc(live, func(own *trajectory) bool { return float64(t-own.last-1) > lostFor*tr.fps })
		for clusters := clustersOf(blobs, tr.widestStroke); len(clusters) > 0; {
			var nearest *trajectory
			index, least := 0, 1.0
			for i, c := range clusters {
				for _, own := range live {
					was := own.clusters[len(own.clusters)-1]
					reach := c.size() + was.size() + tr.diagonal/tr.fps
					unlike := c.centre().Sub(was.centre()).Len()/reach + math.Abs(math.Log(c.size()/was.size()))/2
					if own.last < t && unlike < least {
						nearest, index, least = own, i, unlike
					}
				}
			}
			if nearest == nil {
				nearest = &trajectory{last: t - 1}
				all, live = append(all, nearest), append(live, nearest)
			}
			nearest.clusters = append(append(nearest.clusters, make([]cluster, t-1-nearest.last)...), clusters[index])
			nearest.last, clusters = t, slices.Delete(clusters, index, index+1)
		}
	}
	for _, own := range all {
		if tr.lasts(countFunc(own.clusters, func(c cluster) bool { return len(c.blobs) > 0 })) {
			trajectories = append(trajectories, slices.Concat(make([]cluster, own.last+1-len(own.clusters)), own.clusters, make([]cluster, len(l.frames)-own.last-1)))
		}
	}
	return trajectories
}

// outlineOf returns the corners of one line round a cluster. It runs along the middle of any outline, and across what divides the blobs.
func (tr *tracer) outlineOf(c cluster) []movie.Point {
	var runs []region.Run
	for _, b := range c.blobs {
		runs = append(runs, b.pixels.Dilated(b.outline/2+0.5*oneIf(b.outline > 0))...)
	}
	whole := region.Of(runs)
	for parts := whole.Components(); len(parts) > 1; parts = whole.Components() {
		whole = region.Of(append(whole, parts[0].Bridge(region.Of(slices.Concat(parts[1:]...)))...))
	}
	border := tr.canvas.Borders(whole)[0]
	points := make([]movie.Point, len(border))
	for i, crack := range border {
		points[i] = crack.Point()
	}
	return region.Corners(points, true, 1)
}
