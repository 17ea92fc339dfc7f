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

// clump is blobs that lie together in one frame.
type clump struct {
	blobs  []*blob
	bounds image.Rectangle
}

func (c clump) centre() movie.Point {
	return movie.Point{X: float64(c.bounds.Min.X+c.bounds.Max.X) / 2, Y: float64(c.bounds.Min.Y+c.bounds.Max.Y) / 2}
}

func (c clump) size() float64 { return math.Hypot(float64(c.bounds.Dx()), float64(c.bounds.Dy())) }

func clumpsOf(blobs []*blob, gap int) (clumps []clump) {
	sets := disjoint.New(len(blobs))
	for i, a := range blobs {
		for j, b := range blobs[:i] {
			if a.bounds.Inset(-gap).Overlaps(b.bounds) {
				sets.Join(i, j)
			}
		}
	}
	for _, set := range sets.Members() {
		var c clump
		for _, i := range set {
			c = clump{append(c.blobs, blobs[i]), c.bounds.Union(blobs[i].bounds)}
		}
		if len(set) > 0 {
			clumps = append(clumps, c)
		}
	}
	return clumps
}

// followSupple follows filled shapes that do not keep their shape, each by a ring of points on its outline.
func (st *study) followSupple(l layer) (things []track.Thing) {
	for _, trail := range st.trails(l) {
		outlines := make([][]movie.Point, len(trail))
		for t, c := range trail {
			if t > 0 && slices.Equal(c.blobs, trail[t-1].blobs) {
				outlines[t] = outlines[t-1]
			} else if len(c.blobs) > 0 {
				outlines[t] = st.outlineOf(c)
			}
		}
		things = append(things, track.Thing{Kind: track.Figure, Colour: st.film.Colours[l.label], Frames: rings(outlines)})
	}
	return things
}

// trails links each clump to the one that it was. A trail has a clump for each frame, which is empty where it is not seen.
func (st *study) trails(l layer) (trails [][]clump) {
	const lostFor = 0.5 // seconds
	type trail struct {
		clumps []clump
		last   int
	}
	var all, live []*trail
	for t, blobs := range l.frames {
		live = slices.DeleteFunc(live, func(tr *trail) bool { return float64(t-tr.last-1) > lostFor*st.fps })
		for clumps := clumpsOf(blobs, st.widestStroke); len(clumps) > 0; {
			var nearest *trail
			index, least := 0, 1.0
			for i, c := range clumps {
				for _, tr := range live {
					was := tr.clumps[len(tr.clumps)-1]
					reach := c.size() + was.size() + st.diagonal/st.fps
					unlike := c.centre().Sub(was.centre()).Len()/reach + math.Abs(math.Log(c.size()/was.size()))/2
					if tr.last < t && unlike < least {
						nearest, index, least = tr, i, unlike
					}
				}
			}
			if nearest == nil {
				nearest = &trail{last: t - 1}
				all, live = append(all, nearest), append(live, nearest)
			}
			nearest.clumps = append(append(nearest.clumps, make([]clump, t-1-nearest.last)...), clumps[index])
			nearest.last, clumps = t, slices.Delete(clumps, index, index+1)
		}
	}
	for _, tr := range all {
		if st.lasts(countFunc(tr.clumps, func(c clump) bool { return len(c.blobs) > 0 })) {
			trails = append(trails, slices.Concat(make([]clump, tr.last+1-len(tr.clumps)), tr.clumps, make([]clump, len(l.frames)-tr.last-1)))
		}
	}
	return trails
}

// outlineOf returns the corners of one line round a clump. It runs along the middle of any outline, and across what divides the blobs.
func (st *study) outlineOf(c clump) []movie.Point {
	var runs []region.Run
	for _, b := range c.blobs {
		runs = append(runs, b.pixels.Dilated(b.outline/2+0.5*oneIf(b.outline > 0))...)
	}
	whole := region.Of(runs)
	for parts := whole.Components(); len(parts) > 1; parts = whole.Components() {
		whole = region.Of(append(whole, parts[0].Bridge(region.Of(slices.Concat(parts[1:]...)))...))
	}
	border := st.canvas.Borders(whole)[0]
	points := make([]movie.Point, len(border))
	for i, crack := range border {
		points[i] = crack.Point()
	}
	return region.Corners(points, true, 1)
}
