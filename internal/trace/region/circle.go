package region

import (
	"math"

	"github.com/abigail/abigail/movie"
)

// Circle returns the circle that fits points best, by algebraic least squares, and their root mean square distance from it.
func Circle(points []movie.Point) (centre movie.Point, radius, misfit float64) {
	n := float64(len(points))
	for _, p := range points {
		centre = centre.Add(p.Scale(1 / n))
	}
	var xx, xy, yy float64
	var moment movie.Point
	for _, p := range points {
		d := p.Sub(centre)
		xx, xy, yy, moment = xx+d.X*d.X, xy+d.X*d.Y, yy+d.Y*d.Y, moment.Add(d.Scale(d.Dot(d)/2))
	}
	determinant := xx*yy - xy*xy
	if !(determinant > 0) {
		return centre, 0, math.Inf(1)
	}
	centre = centre.Add(movie.Point{X: moment.X*yy - moment.Y*xy, Y: moment.Y*xx - moment.X*xy}.Scale(1 / determinant))
	var squares float64
	for _, p := range points {
		d := p.Sub(centre).Len()
		radius, squares = radius+d/n, squares+d*d/n
	}
	return centre, radius, math.Sqrt(max(squares-radius*radius, 0))
}
