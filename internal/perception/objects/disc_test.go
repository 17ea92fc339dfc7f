package objects

import (
	"math"
	"testing"

	"github.com/abigail/abigail/movie"
)

func TestDiscsHaveARadius(t *testing.T) {
	for name, c := range map[string]struct {
		thing  shape
		radius float64
	}{
		"twelve corners":  {ball(0, 0, 0.2, 12), 0.2},
		"small and fine":  {ball(0, 0, 0.05, 16), 0.05},
		"with spokes":     {spoked(0, 0, 12, true), 0.2},
		"with diameters":  {spoked(0, 0, 16, false), 0.2},
		"eleven corners":  {ball(0, 0, 0.2, 11), 0},
		"egg":             {mapped(ball(0, 0, 0.2, 16), func(p movie.Point) movie.Point { return pt(p.X, 1.25*p.Y) }), 0},
		"ring with a gap": {ball(0, 0, 0.2, 48)[1:], 0},
		"with a stalk":    {append(ball(0, 0, 0.2, 16), line(0, 0.2, 0, 0.3)...), 0},
		"rounded square":  {line(0.2, 0.1, 0.19, 0.12, 0.1, 0.2, -0.1, 0.2, -0.19, 0.12, -0.2, 0.1, -0.2, -0.1, -0.19, -0.12, -0.1, -0.2, 0.1, -0.2, 0.19, -0.12, 0.2, -0.1, 0.2, 0.1), 0},
	} {
		m, _ := film(30, 1, func(time float64) []shape { return []shape{shifted(turned(c.thing, pt(0, 0), time), time, 1)} })
		for quality, m := range map[string]*movie.Movie{"exact": m, "pixels": inPixels(m), "noisy": tracker{white: 0.0015}.watch(m)} {
			if got := follow(t, m).Objects[0].Radius; math.Abs(got-c.radius) > 0.02*c.radius {
				t.Errorf("%s, %s: the radius is %g, want %g", name, quality, got, c.radius)
			}
		}
	}
}

func TestGivenModelKeepsItsPolygons(t *testing.T) {
	m, things := film(30, 0, func(float64) []shape { return []shape{ball(0, 1, 1, 16)} })
	m.Model = &movie.Model{Rigid: things}
	if got := follow(t, m).Objects[0].Radius; got != 0 {
		t.Errorf("the radius is %g, want 0", got)
	}
}
