package objects

import (
	"fmt"
	"math"
	"math/rand"
	"slices"
	"testing"

	"github.com/abigail/abigail/movie"
)

// along draws a shape whose x axis runs from one point toward another.
func along(s shape, from, to movie.Point) shape {
	return mapped(s, func(p movie.Point) movie.Point { return from.Add(turn(p, to.Sub(from).Unit())) })
}

// capsule is the outline of a limb with round ends.
func capsule(from, to movie.Point, r float64) shape {
	var xy []float64
	for k := range 11 {
		p := pt(0, r).Rotate(math.Pi / 4 * float64(k%5))
		if k%10 >= 5 {
			p = pt(to.Sub(from).Len(), 0).Sub(p)
		}
		xy = append(xy, p.X, p.Y)
	}
	return along(line(xy...), from, to)
}

// bend returns the joint of a limb of two equal bones.
func bend(from, to movie.Point, bone, side float64) movie.Point {
	half := to.Sub(from).Scale(0.5)
	return from.Add(half).Add(half.Perp().Unit().Scale(side * math.Sqrt(bone*bone-half.Dot(half))))
}

// style is a way of drawing a person.
type style struct{ limbs, trunk, head, hat, hands, feet string }

func randomStyle(random *rand.Rand) style {
	pick := func(from ...string) string { return from[random.Intn(len(from))] }
	return style{
		pick("sticks", "capsules", "slabs"), pick("spine", "box", "oval", "dress"), pick("round", "floating", "square", "face"),
		pick("", "", "top hat", "cap", "hair"), pick("", "mittens", "balls", "fingers", "loose fingers"), pick("", "soles", "shoes"),
	}
}

func (s style) limb(from, to movie.Point) shape {
	switch s.limbs {
	case "capsules":
		return capsule(from, to, 0.035)
	case "slabs":
		return along(box(-0.02, -0.03, to.Sub(from).Len()+0.04, 0.06), from, to)
	}
	return shape{{A: from, B: to}}
}

func (s style) arm(shoulder, wrist movie.Point) shape {
	elbow := bend(shoulder, wrist, 0.33, -1)
	var hand shape
	switch s.hands {
	case "mittens":
		hand = line(0, 0, 0.02, -0.03, 0.09, -0.03, 0.11, 0, 0.08, 0.02, 0.05, 0.02, 0.05, 0.05, 0.02, 0.04, 0, 0)
	case "balls":
		hand = ball(0.04, 0, 0.045, 12)
	case "fingers":
		hand = slices.Concat(line(0, 0, 0.08, 0.03), line(0, 0, 0.09, 0), line(0, 0, 0.08, -0.03))
	case "loose fingers":
		hand = slices.Concat(ball(0.03, 0, 0.035, 8), line(0.07, 0.02, 0.11, 0.035), line(0.075, 0, 0.12, 0), line(0.07, -0.02, 0.11, -0.035))
	}
	return slices.Concat(s.limb(shoulder, elbow), s.limb(elbow, wrist), along(hand, wrist, wrist.Add(wrist.Sub(elbow))))
}

func (s style) leg(hip, heel movie.Point) shape {
	ankle, foot := heel, shape(nil)
	switch {
	case s.feet == "shoes":
		ankle, foot = heel.Add(pt(0, 0.05)), line(-0.05, 0, 0.15, 0, 0.14, 0.04, 0.04, 0.07, -0.05, 0.07, -0.05, 0)
	case s.limbs != "sticks":
		ankle = heel.Add(pt(0, 0.03))
	case s.feet == "soles":
		foot = line(0, 0, 0.15, 0)
	}
	knee := bend(hip, ankle, 0.46, 1)
	return slices.Concat(s.limb(hip, knee), s.limb(knee, ankle), shifted(foot, heel.X, heel.Y))
}

// upper draws the trunk and the head, above the origin.
func (s style) upper() shape {
	trunk := map[string]shape{
		"spine": line(0, 0.85, 0, 1.45),
		"box":   slices.Concat(box(-0.12, 0.8, 0.24, 0.6), line(0, 1.4, 0, 1.45)),
		"oval":  mapped(ball(0, 0, 1, 16), func(p movie.Point) movie.Point { return pt(0.14*p.X, 1.11+0.33*p.Y) }),
		"dress": slices.Concat(line(0, 0.85, 0, 1.45), line(-0.06, 1.41, 0.06, 1.41, 0.28, 0.6, -0.28, 0.6, -0.06, 1.41)),
	}[s.trunk]
	head := map[string]shape{
		"round":    ball(0, 1.56, 0.11, 16),
		"floating": ball(0, 1.6, 0.11, 20),
		"square":   box(-0.1, 1.45, 0.2, 0.22),
		"face":     slices.Concat(ball(0, 1.58, 0.11, 16), ball(0.04, 1.61, 0.015, 6), line(0.01, 1.53, 0.04, 1.52, 0.07, 1.53), line(0.11, 1.58, 0.14, 1.56)),
	}[s.head]
	hat := map[string]shape{
		"top hat": slices.Concat(line(-0.16, 0, 0.16, 0), box(-0.08, 0, 0.16, 0.15)),
		"cap":     line(-0.12, -0.05, 0.2, -0.05, 0.1, -0.01, 0, 0.04, -0.12, -0.05),
		"hair":    slices.Concat(line(0, 0, 0, 0.05), line(-0.04, -0.01, -0.07, 0.04), line(0.04, -0.01, 0.07, 0.04)),
	}[s.hat]
	return slices.Concat(trunk, head, shifted(hat, 0, movie.Bounds(head).Max.Y))
}

// person draws a figure at x, which strides as x grows, with one wrist at reach from its shoulder.
func (s style) person(x float64, reach movie.Point) shape {
	hip, shoulder, phase := pt(x, 0.85), pt(x, 1.35), 1+6*x
	step := func(side float64) movie.Point {
		return pt(x+0.2*side*math.Sin(phase), 0.05*max(0, side*math.Cos(phase)-0.6))
	}
	return slices.Concat(shifted(s.upper(), x, 0), s.leg(hip, step(1)), s.leg(hip, step(-1)),
		s.arm(shoulder, shoulder.Add(reach)), s.arm(shoulder, shoulder.Add(pt(-0.25*math.Sin(phase), -0.55))))
}

// thickTable is a board on two slabs, from x to x+1.2, with its top at height 0.8.
func thickTable(x, overhang float64) shape {
	return slices.Concat(box(x, 0.75, 1.2, 0.05), box(x+overhang, 0, 0.06, 0.75), box(x+1.14-overhang, 0, 0.06, 0.75))
}

// inPixels rounds a copy of a movie to a grid of 4 mm.
func inPixels(m *movie.Movie) *movie.Movie {
	out := *m
	out.Frames = nil
	for _, frame := range m.Frames {
		out.Frames = append(out.Frames, mapped(frame, func(p movie.Point) movie.Point {
			return pt(math.Round(250*p.X), math.Round(250*p.Y)).Scale(1.0 / 250)
		}))
	}
	return &out
}

// wantInAnyQuality requires the things of a film, as drawn, in pixels and as a tracker sees them.
func wantInAnyQuality(t *testing.T, seconds float64, draw func(time float64) []shape) {
	t.Helper()
	m, want := film(30, seconds, draw)
	for name, m := range map[string]*movie.Movie{"exact": m, "pixels": inPixels(m), "noisy": tracker{white: 0.0015, lost: 0.005}.watch(m)} {
		t.Run(name, func(t *testing.T) { wantObjects(t, follow(t, m), want) })
	}
}

func ramp(time, from, to float64) float64 { return min(1, max(0, (time-from)/(to-from))) }

func TestPeopleInManyStyles(t *testing.T) {
	plots := map[string]func(s style, time float64) []shape{
		"walks past a table and lifts a box": func(s style, time float64) []shape {
			lift := 0.3 * ramp(time, 1.5, 2)
			return []shape{s.person(ramp(time, 0, 1), pt(0.2+0.25*ramp(time, 1, 1.5), lift-0.4)), thickTable(0.7, 0.1), box(1.5, 0.8+lift, 0.15, 0.15)}
		},
		"stands, and waves at the end": func(s style, time float64) []shape {
			return []shape{s.person(0, pt(0.4, 0.6*ramp(time, 1.6, 2)-0.3)), table(0.8, 0.1)}
		},
		"never moves, in front of a table": func(s style, time float64) []shape {
			return []shape{s.person(0, pt(0.4, -0.1)), mapped(thickTable(-0.7, 0.05), func(p movie.Point) movie.Point { return p.Scale(0.9) }), ball(2-time/2, 0.1, 0.1, 16)}
		},
		"carries a box throughout": func(s style, time float64) []shape {
			reach := pt(0.45, 0.1*time-0.2)
			return []shape{s.person(time/2, reach), box(time/2+reach.X, 1.25+reach.Y, 0.25, 0.2)}
		},
	}
	random := rand.New(rand.NewSource(1))
	for range 40 {
		s := randomStyle(random)
		for name, plot := range plots {
			t.Run(fmt.Sprint(name, s), func(t *testing.T) {
				wantInAnyQuality(t, 2, func(time float64) []shape { return plot(s, time) })
			})
		}
	}
}

func TestOutlinedLimbsAreParts(t *testing.T) {
	s := style{limbs: "capsules", trunk: "oval", head: "face"}
	m, _ := film(30, 2, func(time float64) []shape { return []shape{s.person(time/2, pt(0.3+0.1*time, -0.2))} })
	const parts = 9 // the trunk with its head, and two for each limb
	if o := follow(t, m).Objects[0]; !o.Articulated || len(o.Parts) != parts {
		t.Errorf("articulated %v with %d parts, want %d", o.Articulated, len(o.Parts), parts)
	}
}
