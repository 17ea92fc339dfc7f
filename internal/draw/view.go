package draw

import "github.com/abigail/abigail/movie"

// View maps a movie's coordinates, in which y points up, onto a canvas.
type View struct {
	// Scale is the length on the canvas of one unit of the movie.
	Scale          float64
	world, onPaper Point
}

// Fit returns the view that shows all of world, undistorted and as large as it can be, in the middle of into.
func Fit(world movie.Box, into Rect) View {
	size := world.Max.Sub(world.Min)
	view := View{Scale: 1, onPaper: into.Centre()}
	if !(size.X >= 0 && size.Y >= 0) {
		return view
	}
	view.world = world.Min.Add(size.Scale(0.5))
	if shrink := max(size.X/into.W, size.Y/into.H); shrink > 0 {
		view.Scale = 1 / shrink
	}
	return view
}

// At returns the place on the canvas of a point of the movie.
func (v View) At(p Point) Point {
	return v.onPaper.Add(Pt(p.X-v.world.X, v.world.Y-p.Y).Scale(v.Scale))
}
