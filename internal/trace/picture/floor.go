package picture

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// drawnFloor returns the level of the floor that the picture shows, or nil. A band's surface is its edge, and a stroke's is its middle.
// Among filled shapes, a line counts as a stroke only as far as the shapes' own outlines do.
func (tr *tracer) drawnFloor(outline float64) *float64 {
	if tr.floor.Empty() {
		return nil
	}
	line := float64(tr.floorLine)
	if !tr.lineDrawing {
		line = min(line, outline)
	}
	level := float64(tr.floor.Min.Y) + line/2
	return &level
}

// undrawnFloor decides what lies beneath a picture that shows no floor: nothing if a thing falls out of it, and the picture's edge
// if a thing comes down to that.
func (tr *tracer) undrawnFloor(things []track.Thing) movie.Ground {
	const within = 2.5 // pixels
	bottom, reached := float64(tr.view.Max.Y), false
	for _, thing := range things {
		for t, frame := range thing.Frames {
			box := movie.Bounds(frame)
			goes := t+1 == len(thing.Frames) || thing.Frames[t+1] == nil
			wellBelow := box.Max.Y > bottom+max(2*within, (box.Max.Y-box.Min.Y)/4)
			if thing.Kind == track.Rigid && goes && wellBelow {
				return movie.Ground{Absent: true}
			}
			reached = reached || math.Abs(box.Max.Y-bottom) < within
		}
	}
	if reached {
		return movie.Ground{Level: bottom}
	}
	return movie.Ground{Estimated: true}
}

// wallsMet returns, as things, the sides of the picture's frame that something which moves runs into. The others are only a frame.
func (tr *tracer) wallsMet(scene track.Scene) (walls []track.Thing) {
	for _, wall := range tr.walls {
		x0, y0, x1, y1 := float64(wall.Min.X), float64(wall.Min.Y), float64(wall.Max.X), max(float64(wall.Max.Y), scene.Floor.Level)
		frame := movie.Frame(edgesOf([][]movie.Point{{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}}}))
		met := slices.ContainsFunc(scene.Things, func(thing track.Thing) bool {
			return thing.Kind == track.Rigid && slices.ContainsFunc(thing.Frames, func(f movie.Frame) bool {
				return movie.Bounds(f).Near(movie.Bounds(frame), float64(tr.widestStroke)) && !geom.AnyCross(f, frame, float64(tr.widestStroke))
			})
		})
		if met {
			walls = append(walls, track.Thing{Kind: track.Still, Frames: slices.Repeat([]movie.Frame{frame}, len(tr.frames))})
		}
	}
	return walls
}
