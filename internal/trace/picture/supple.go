package picture

import (
	"image"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/disjoint"
	"github.com/abigail/abigail/internal/geom"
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

// followSupple follows filled shapes that do not keep their shape, each by a ring of points on its hull.
func (st *study) followSupple(l layer) (things []track.Thing) {
	const lostFor, briefest = 0.5, 0.3 // seconds
	type trail struct {
		last   clump
		at     int
		frames []movie.Frame
	}
	var trails, live []*trail
	for t, blobs := range l.frames {
		live = slices.DeleteFunc(live, func(tr *trail) bool { return float64(t-tr.at-1) > lostFor*st.fps })
		clumps := clumpsOf(blobs, st.widestStroke)
		for len(clumps) > 0 {
			var nearest *trail
			index, least := 0, 1.0
			for i, c := range clumps {
				for _, tr := range live {
					reach := c.size() + tr.last.size() + st.diagonal/st.fps
					unlike := c.centre().Sub(tr.last.centre()).Len()/reach + math.Abs(math.Log(c.size()/tr.last.size()))/2
					if tr.at < t && unlike < least {
						nearest, index, least = tr, i, unlike
					}
				}
			}
			if nearest == nil {
				nearest = &trail{frames: make([]movie.Frame, len(l.frames))}
				trails, live = append(trails, nearest), append(live, nearest)
			}
			nearest.last, nearest.at, nearest.frames[t] = clumps[index], t, clumps[index].ring()
			clumps = slices.Delete(clumps, index, index+1)
		}
	}
	for _, tr := range trails {
		if seen := countFunc(tr.frames, func(f movie.Frame) bool { return f != nil }); float64(seen) >= min(max(briefest*st.fps, 3), float64(len(l.frames))) {
			things = append(things, track.Thing{Kind: track.Figure, Colour: st.film.Colours[l.label], Frames: tr.frames})
		}
	}
	return things
}

// ring joins the points at which rays from the middle of the clump's box, to the box's corners and points between them, leave its hull.
func (c clump) ring() movie.Frame {
	const perSide = 4
	var edges []movie.Segment
	for _, b := range c.blobs {
		for _, e := range templateOf(b).drawn() {
			edges = append(edges, movie.Segment{A: e.A.Add(b.centre), B: e.B.Add(b.centre)})
		}
	}
	hull, box := geom.HullOf(edges), movie.Bounds(edges)
	if len(hull) < 3 {
		return nil
	}
	middle, half := geom.Centre(box), box.Max.Sub(box.Min).Scale(0.5)
	var ring []movie.Point
	for side := range 4 {
		for i := range perSide {
			toward := movie.Point{X: 1, Y: 2*float64(i)/perSide - 1}.Rotate(float64(side) * math.Pi / 2)
			ray, length := movie.Point{X: toward.X * half.X, Y: toward.Y * half.Y}, 1.0
			for k, corner := range hull {
				along := hull[(k+1)%len(hull)].Sub(corner)
				if leaving := ray.Cross(along); leaving > 0 {
					length = min(length, corner.Sub(middle).Cross(along)/leaving)
				}
			}
			ring = append(ring, middle.Add(ray.Scale(max(length, 0.05))))
		}
	}
	return edgesOf([][]movie.Point{ring})
}
