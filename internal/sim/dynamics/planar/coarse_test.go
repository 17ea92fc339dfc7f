package planar

import (
	"math"
	"testing"

	"github.com/abigail/abigail/movie"
)

func TestACoarsePendulumSwingsPastItsPostWithTheRightPeriod(t *testing.T) {
	const length, angle = 2, 0.2
	pivot := movie.Point{Y: 5}
	c := NewRig(&Drawing{
		Lines:  []movie.Segment{{A: pivot, B: movie.Point{Y: 1}}, {A: pivot, B: pivot.Add(movie.Point{Y: -length}.Rotate(angle))}},
		Layers: []int{0, 0}, Tolerance: 1e-3,
		Parts:  []Part{{Lines: []int{0}, Mass: 1, Fixed: true}, {Lines: []int{1}, Mass: 1}},
		Joints: []Joint{{Joint: movie.Joint{A: 0, B: 1, Turns: true}, At: pivot}},
	}).NewCoarse()
	rod, time := &c.Bodies[1], 0.0
	for ; c.Step() && rod.Spin < 0; time += CoarseStep {
	}
	if half := math.Pi * math.Sqrt(2*length/(3*Gravity)); math.Abs(time-half) > 2*CoarseStep || math.Abs(rod.Angle+2*angle) > angle/10 {
		t.Errorf("it turns back after %.2f s and %.3f radians, want %.2f s and %.3f", time, rod.Angle, half, -2*angle)
	}
}
