// Package track holds what tracing finds: things, each with the same segments in every frame. In all of it y points down.
package track

import (
	"image/color"

	"github.com/abigail/abigail/movie"
)

// Scene is the things of one movie.
type Scene struct {
	Things []Thing
	// Floor has its level with y down. It is Estimated, with no level, if things may stand on a floor that is not drawn.
	Floor movie.Ground
	// Tolerance is the distance within which traced lines look as if they touch, or 0 if that is not known.
	Tolerance float64
	// Warnings tell the user what was left out or is in doubt.
	Warnings []string
}

// Thing is one object.
type Thing struct {
	Kind Kind
	// Colour is that of its fill or its strokes. It is transparent if there is none to tell it by.
	Colour color.NRGBA
	// Frames has an entry for each frame of the movie, which is nil where the thing is not seen. The others are of one
	// length, with [movie.Missing] for a segment that is not seen. Frames may share memory, so none is written to.
	Frames []movie.Frame
}

// Kind says how a thing was followed.
type Kind int

// The kinds of thing.
const (
	// Still things stay in one place.
	Still Kind = iota
	// Rigid things move, and keep their shape.
	Rigid
	// Figure is a thing that changes its shape.
	Figure
)
