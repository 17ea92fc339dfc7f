package objects

import (
	"math"
	"slices"
	"testing"

	"github.com/abigail/abigail/movie"
)

func turned(s shape, about movie.Point, angle float64) shape {
	return mapped(s, func(p movie.Point) movie.Point { return about.Add(p.Sub(about).Rotate(angle)) })
}

func TestWhatIsThrownWholeIsOneThing(t *testing.T) {
	join := slices.Concat[shape]
	for name, thing := range map[string]shape{
		"bag":                       join(box(0, 0, 0.3, 0.2), line(0.05, 0.2, 0.15, 0.35, 0.25, 0.2)),
		"briefcase":                 join(box(0, 0, 0.5, 0.12), line(0.13, 0.12, 0.15, 0.18, 0.35, 0.18, 0.37, 0.12)),
		"mug with a loose ear":      join(cup(0, 0, 0.12, 0.16), line(0.135, 0.03, 0.19, 0.05, 0.19, 0.11, 0.135, 0.13)),
		"mug with a ring":           join(box(0, 0, 0.14, 0.18), ball(0.16, 0.09, 0.05, 12)),
		"hammer":                    join(box(0, 0, 0.04, 0.4), box(-0.06, 0.34, 0.16, 0.1)),
		"crate of three slabs":      turned(join(box(0, 0, 0.5, 0.03), box(0, 0.03, 0.03, 0.3), box(0.47, 0.03, 0.03, 0.3)), pt(0, 0), 1.2),
		"ladder":                    join(line(0, 0, 1, 0), line(0, 0.3, 1, 0.3), line(0.3, 0, 0.3, 0.3), line(0.7, 0, 0.7, 0.3)),
		"box of unjoined sides":     join(line(0.02, 0, 0.28, 0), line(0.3, 0.02, 0.3, 0.18), line(0.28, 0.2, 0.02, 0.2), line(0, 0.18, 0, 0.02)),
		"cross":                     join(line(0, 0, 0.3, 0.3), line(0, 0.3, 0.3, 0), line(0.3, 0, 0.4, 0)),
		"bag with its handle aside": join(box(0, 0, 0.4, 0.2), line(0.4, 0.05, 0.5, 0.1, 0.4, 0.15)),
		"blocks with a gap":         join(box(0, 0, 0.2, 0.2), box(0.24, 0.05, 0.1, 0.1)),
		"ball with a loose mark":    join(ball(0, 0, 0.15, 16), line(0.02, 0.02, 0.08, 0.05)),
	} {
		t.Run(name, func(t *testing.T) {
			wantInAnyQuality(t, 1, func(time float64) []shape {
				return []shape{shifted(turned(thing, pt(0, 0), 2*time), time, 1.5+time*(1-time)), table(3, 0.1)}
			})
		})
	}
}

func TestWhatIsCarriedThroughoutStaysApart(t *testing.T) {
	tray, hand := box(0, 0, 0.5, 0.03), slices.Concat(line(0, 0, 0, 0.1), line(0, 0.1, -0.04, 0.17, 0.04, 0.17, 0, 0.1))
	bowl := line(0, 0.15, 0.03, 0.05, 0.1, 0, 0.3, 0, 0.37, 0.05, 0.4, 0.15)
	for name, things := range map[string][]shape{
		"cup and block on a tray":          {tray, cup(0.1, 0.03, 0.08, 0.1), box(0.22, 0.03, 0.1, 0.1)},
		"two blocks side by side":          {tray, box(0.1, 0.03, 0.1, 0.1), box(0.2, 0.03, 0.12, 0.08)},
		"cup upside down on a tray":        {tray, line(0.1, 0.03, 0.11, 0.15, 0.19, 0.15, 0.2, 0.03)},
		"disc that hovers on a tray":       {tray, turned(ball(0.25, 0.13, 0.1, 12), pt(0.25, 0.13), math.Pi/12)},
		"apple and block in a bowl":        {bowl, ball(0.15, 0.04, 0.04, 12), box(0.21, 0, 0.06, 0.06)},
		"ball in a closed box":             {box(0, 0, 0.4, 0.4), ball(0.2, 0.08, 0.08, 8)},
		"block under a finger":             {shifted(hand, 0.1, 0.2), box(0, 0, 0.2, 0.2)},
		"finger that reaches into a block": {shifted(hand, 0.1, 0.16), box(0, 0, 0.2, 0.2)},
		"block beside a hand":              {box(0.2, 0.05, 0.1, 0.08), box(0, 0, 0.2, 0.2)},
		"block under a hand":               {box(0.05, 0.2, 0.1, 0.08), box(0, 0, 0.2, 0.2)},
	} {
		t.Run(name, func(t *testing.T) {
			wantInAnyQuality(t, 1, func(time float64) (moved []shape) {
				for _, s := range things {
					moved = append(moved, shifted(s, time, 1+time*time/2))
				}
				return moved
			})
		})
	}
}

func TestWhatIsPushedThroughoutStaysApart(t *testing.T) {
	wantInAnyQuality(t, 2, func(time float64) []shape {
		x := time / 2
		return []shape{person(x, pt(x+0.5, 0.9+0.1*time)), box(x+0.5, 0, 0.5, 1.3), box(x+0.6, 1.3, 0.2, 0.2), box(x+1, 0, 0.3, 0.2)}
	})
}

// What tips about one point keeps that point in common with what bears it, but goes nowhere.
func TestWhatOnlyTipsStaysApart(t *testing.T) {
	wantInAnyQuality(t, 1, func(time float64) []shape {
		return []shape{
			thickTable(0, 0.1), turned(box(0.3, 0.8, 0.08, 0.3), pt(0.38, 0.8), -1.5*time),
			line(2.4, 0, 2.6, 0, 2.5, 0.2, 2.4, 0), turned(box(2, 0.2, 1, 0.04), pt(2.5, 0.2), 0.3*time),
		}
	})
}

// A small block at a fingertip would pass for a hand, were it not let go in the last frames.
func TestOneMomentApartIsEnough(t *testing.T) {
	wantInAnyQuality(t, 4, func(time float64) []shape {
		hand := pt(0.3*time+0.5, 1.2)
		return []shape{person(0.3*time, hand), box(hand.X, 1.16-4.9*square(max(0, time-3.7)), 0.08, 0.08)}
	})
}

func TestRobots(t *testing.T) {
	join := slices.Concat[shape]
	bodies := map[string]func(x float64) shape{
		"on wheels": func(x float64) shape {
			wheel := func(at float64) shape { return turned(spoked(x+at, 0.2, 12, true), pt(x+at, 0.2), -x/0.2) }
			return join(box(x-0.4, 0.25, 0.8, 0.55), wheel(-0.25), wheel(0.25))
		},
		"on castors": func(x float64) shape {
			return join(box(x-0.3, 0.16, 0.6, 0.64), ball(x-0.2, 0.08, 0.08, 12), ball(x+0.2, 0.08, 0.08, 12))
		},
		"unsupported": func(x float64) shape { return join(box(x-0.2, 0.4, 0.4, 0.4), ball(x-0.1, 0.93, 0.1, 12)) },
		"planted":     func(float64) shape { return box(-0.2, 0, 0.4, 0.8) },
	}
	tools := map[string]func(time float64) shape{
		"a suction cup": func(float64) shape { return line(0, 0, -0.05, -0.07, 0.05, -0.07, 0, 0) },
		"a fork":        func(float64) shape { return line(-0.06, -0.1, -0.06, 0, 0.06, 0, 0.06, -0.1) },
		"sliding jaws": func(time float64) shape {
			gap := 0.04 - 0.025*ramp(time, 1, 1.3)
			return join(box(-0.06, -0.04, 0.12, 0.04), box(-gap-0.02, -0.12, 0.02, 0.08), box(gap, -0.12, 0.02, 0.08))
		},
		"pincers": func(time float64) shape {
			open := 0.5 * ramp(time, 1, 1.3)
			return join(turned(line(0, 0, -0.05, -0.05, -0.02, -0.11), pt(0, 0), -open), turned(line(0, 0, 0.05, -0.05, 0.02, -0.11), pt(0, 0), open))
		},
	}
	for bodyName, body := range bodies {
		for toolName, tool := range tools {
			for _, limbs := range []string{"sticks", "capsules"} {
				t.Run(bodyName+" with "+limbs+" and "+toolName, func(t *testing.T) {
					wantInAnyQuality(t, 2, func(time float64) []shape {
						x, s := 0.6*ramp(time, 0, 1)*oneIf(bodyName != "planted"), style{limbs: limbs}
						shoulder, wrist := pt(x+0.1, 0.8), pt(x+0.5+0.15*time, 1.1-0.1*time)
						elbow := bend(shoulder, wrist, 0.45, 1)
						robot := join(body(x), s.limb(shoulder, elbow), s.limb(elbow, wrist), shifted(tool(time), wrist.X, wrist.Y))
						return []shape{robot, table(1.3, 0.1), box(1.6, 0.8, 0.1, 0.1)}
					})
				})
			}
		}
	}
}

func TestOutlinesThatTurnAboutACornerAreOneThing(t *testing.T) {
	wantInAnyQuality(t, 1, func(time float64) []shape {
		flail := slices.Concat(box(-0.3, -0.3, 0.3, 0.3), turned(box(0, 0, 0.2, 0.2), pt(0, 0), time))
		return []shape{shifted(flail, time, 1)}
	})
}

func TestHeadMayBob(t *testing.T) {
	wantInAnyQuality(t, 2, func(time float64) []shape {
		body := slices.Delete(person(time, pt(time+0.4, 1+0.1*time)), 1, 9)
		return []shape{slices.Concat(body, ball(time, 1.6+0.02*math.Sin(9*time), 0.1, 12))}
	})
}

func TestArmsOfOneStrokeHaveHands(t *testing.T) {
	wantInAnyQuality(t, 2, func(time float64) []shape {
		figure := slices.Concat(line(-0.2, 0, 0, 0.8, 0.2, 0), line(0, 0.8, 0, 1.3, 0, 1.4), ball(0, 1.5, 0.1, 12))
		for _, angle := range []float64{0.4 + 0.3*time, -0.6} {
			figure = append(figure, turned(slices.Concat(line(0, 1.3, 0, 0.8), ball(0, 0.75, 0.05, 8)), pt(0, 1.3), angle)...)
		}
		return []shape{shifted(figure, time, 0)}
	})
}

func TestPushedStackStaysApart(t *testing.T) {
	wantInAnyQuality(t, 1, func(time float64) []shape { return []shape{box(time, 0, 0.2, 0.1), box(time-0.1, 0.1, 0.4, 0.3)} })
}

func TestThickTableNeedsNoFloor(t *testing.T) {
	m, want := film(30, 0, func(float64) []shape { return []shape{shifted(thickTable(0, 0.1), 0, 1)} })
	m.Ground.Absent = true
	wantObjects(t, follow(t, m), want)
}

func TestGivenModelKeepsSlabsApart(t *testing.T) {
	m, want := film(30, 0, func(float64) []shape {
		return append(slices.Collect(slices.Chunk(thickTable(0, 0.1), 4)), box(2, 0, 0.1, 2), box(1.7, 1.5, 0.3, 0.03))
	})
	m.Model = &movie.Model{Rigid: want}
	wantObjects(t, follow(t, m), want)
}
