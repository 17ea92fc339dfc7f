package svg

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/trace"
	"github.com/abigail/abigail/movie"
)

func linesOf(paths [][]movie.Point) (lines []movie.Segment) {
	for _, path := range paths {
		for k := 1; k < len(path); k++ {
			lines = append(lines, movie.Segment{A: path[k-1], B: path[k]})
		}
	}
	return lines
}

// shuffled reports whether the order of as many shapes in each frame says nothing of which is which:
// most of them are followed by a shape that is far from them, while another is near.
func shuffled(list []shapeSet) bool {
	const farther, mostSampled = 4, 50 // times as far as the nearest, and shapes in a frame
	centres := func(h shapeSet) (all []movie.Point) {
		for _, s := range h.own {
			all = append(all, geom.Centre(movie.Bounds(linesOf(s.paths))))
		}
		return all
	}
	jumps, steps := 0, 0
	for t := 1; t < len(list); t += 1 + len(list)/sampledFrames {
		before, after := centres(list[t-1]), centres(list[t])
		for i := 0; i < len(before); i += 1 + len(before)/mostSampled {
			step := after[i].Sub(before[i]).Len()
			steps++
			if slices.ContainsFunc(after, func(p movie.Point) bool { return farther*p.Sub(before[i]).Len() < step }) {
				jumps++
			}
		}
	}
	return len(list) > 2 && 2*jumps > steps
}

// followLines draws the shapes that neither ids nor their order can match, by following their lines through all the frames.
// What they make is called by their owner's name, or else by its shape.
func (r *reader) followLines(ctx context.Context, list []shapeSet, frames []frame) error {
	owner := list[0].own[0].owner
	lines := make([][]movie.Segment, len(frames))
	for t := range frames {
		if len(list) > 0 && list[0].frame == &frames[t] {
			for _, s := range list[0].own {
				lines[t] = append(lines[t], linesOf(s.paths)...)
			}
			lines[t], list = slices.DeleteFunc(lines[t], func(s movie.Segment) bool { return s.A == s.B }), list[1:]
		}
	}
	if !slices.ContainsFunc(lines, func(frame []movie.Segment) bool { return len(frame) > 0 }) {
		return nil
	}
	spacing := max(1, float64(frames[len(frames)-1].Frame-frames[0].Frame)/float64(len(frames)-1))
	m := &movie.Movie{FPS: cmp.Or(r.FPS, movie.DefaultFPS) / spacing, YDown: true, Ground: movie.Ground{Estimated: true}}
	warnings, err := trace.Lines(ctx, m, lines)
	if err != nil {
		return err
	}
	d, where := r.drawing, ""
	if owner != "" {
		where = fmt.Sprintf(" in %q", owner)
	} else if !m.Ground.Estimated {
		d.Floor = &m.Ground
	}
	d.Notef("the shapes without ids%s differ in number or order from frame to frame, so their lines are followed by where they are", where)
	for _, warning := range warnings {
		d.Warnf("%s", warning)
	}
	d.Tolerance = max(d.Tolerance, m.Tolerance)
	return d.Add(m, owner, func(t int) int { return frames[t].Frame })
}
