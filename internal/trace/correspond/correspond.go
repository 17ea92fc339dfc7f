// Package correspond finds out which line is which from frame to frame, in a movie of bare lines. In all of it y points down.
//
// Lines may be broken, joined, drawn over each other or left out, so none is matched with another. Instead the ink is explained in
// three steps. Scenery is what is always there. A body is a rigid shape, taken where it is in the clear and fitted to every frame.
// A figure is a skeleton fitted to what is left. The lines that no step has explained yet are called residual.
//
// Lengths are in the unit of the [film], which is the distance within which two lines cannot be told apart.
package correspond

import (
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// Options are what is known of a movie besides its lines.
type Options struct {
	FPS float64
	// Floor is the y of the floor, if that is known.
	Floor *float64
	// StrokeWidth is the width of the strokes whose centre lines these are, or 0 for exact geometry.
	StrokeWidth float64
	// Covered reports whether a point is out of the picture in a frame, or behind something that is not among the lines. It may be nil.
	Covered func(frame int, p movie.Point) bool
	// Inked reports whether a point is on some stroke in a frame. Two strokes that run together have one centre line, which is that
	// of neither. It may be nil.
	Inked func(frame int, p movie.Point) bool
	// Framework says that solids are drawn otherwise, so the space between these lines and the floor is empty.
	Framework bool
}

// maxLines bounds the lines of one frame, since each is compared with all the others.
const maxLines = 2000

// Lines follows things through frames whose segments come in any number and order.
func Lines(ctx context.Context, frames [][]movie.Segment, o Options) (track.Scene, error) {
	scene := track.Scene{Floor: movie.Ground{Estimated: true}}
	if t := slices.IndexFunc(frames, func(frame []movie.Segment) bool { return len(frame) > maxLines }); t >= 0 {
		return scene, fmt.Errorf("frame %d has %d lines, and at most %d can be followed without correspondence", t, len(frames[t]), maxLines)
	}
	if !slices.ContainsFunc(frames, func(frame []movie.Segment) bool { return len(frame) > 0 }) {
		return scene, nil
	}
	f := newFilm(frames, o)
	s, scenery, err := f.findBodies(ctx)
	if err != nil {
		return scene, err
	}
	figures, err := f.findFigures(ctx, s.residual, s.bodyLines())
	if err != nil {
		return scene, err
	}
	var pieces []piece
	for _, b := range s.bodies {
		pieces = append(pieces, f.bodyPiece(b))
	}
	for _, fig := range figures {
		if lines := f.unmoved(fig); lines != nil {
			scenery = append(scenery, lines...).straightened()
		} else {
			pieces = append(pieces, f.figurePieces(fig)...)
		}
	}
	for _, lines := range outlinesOf(scenery, f.floor, func(outline ink) bool { return o.Framework || f.enters(pieces, outline) }) {
		pieces = append(pieces, piece{track.Still, slices.Repeat([]movie.Frame{f.frameOf(lines)}, len(frames))})
	}
	const tolerance = 1.3 // in the film's units
	if scene.Tolerance = f.unit * tolerance; f.floor != nil {
		scene.Floor = movie.Ground{Level: f.floor[0].A.Y * f.unit}
	}
	scene.Things, err = f.things(ctx, pieces)
	return scene, err
}
