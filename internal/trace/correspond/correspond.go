// Package correspond finds out which line is which from frame to frame, in a movie of bare lines. In all of it y points down.
package correspond

import (
	"context"

	"github.com/abigail/abigail/internal/perception/objects"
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
}

// Lines follows things through frames whose segments come in any number and order.
func Lines(ctx context.Context, frames [][]movie.Segment, o Options) (track.Scene, error) {
	scene := track.Scene{Floor: movie.Ground{Estimated: true}}
	if len(frames) == 0 {
		return scene, nil
	}
	m := &movie.Movie{FPS: o.FPS, Ground: movie.Ground{Absent: true}}
	if o.Floor != nil {
		scene.Floor, m.Ground = movie.Ground{Level: *o.Floor}, movie.Ground{Level: -*o.Floor}
	}
	followed := []movie.Frame{frames[0]}
	for _, frame := range frames[1:] {
		followed = append(followed, nearest(followed[len(followed)-1], frame))
	}
	for _, frame := range followed {
		up := make(movie.Frame, len(frame))
		for i, s := range frame {
			s.A.Y, s.B.Y = -s.A.Y, -s.B.Y
			up[i] = s
		}
		m.Frames = append(m.Frames, up)
	}
	tracks, err := objects.Follow(ctx, m)
	if err != nil {
		return track.Scene{}, err
	}
	for _, object := range tracks.Objects {
		thing := track.Thing{Kind: track.Rigid, Frames: make([]movie.Frame, len(frames))}
		if !object.Rigid() {
			thing.Kind = track.Figure
		}
		for t, frame := range followed {
			for _, i := range object.Segments {
				thing.Frames[t] = append(thing.Frames[t], frame[i])
			}
		}
		scene.Things = append(scene.Things, thing)
	}
	return scene, nil
}

// nearest moves each segment to the one in the frame whose ends are nearest, or leaves it where none is within its length.
func nearest(before movie.Frame, frame []movie.Segment) movie.Frame {
	after := make(movie.Frame, len(before))
	for i, s := range before {
		least := s.Len()
		after[i] = s
		for _, g := range frame {
			for _, g := range [2]movie.Segment{g, {A: g.B, B: g.A}} {
				if d := g.A.Sub(s.A).Len() + g.B.Sub(s.B).Len(); d < least {
					least, after[i] = d, g
				}
			}
		}
	}
	return after
}
