package process

import (
	"cmp"
	"math"
)

// Direction is the sign of a quantity's derivative.
type Direction string

// The directions.
const (
	Steady  Direction = "steady"
	Rising  Direction = "rising"
	Falling Direction = "falling"
	// Ambiguous is for opposed influences whose sizes are not known. The value is held.
	Ambiguous Direction = "ambiguous"
)

// trend is a derivative, as a sum of terms of which some have only a sign.
type trend struct {
	// rate sums the terms of known size, and gross their sizes, against which rounding is judged.
	rate, gross float64
	// up and down say that there are terms of unknown size.
	up, down bool
	// nominalSpeed is the speed that those terms are given by their time scales.
	nominalSpeed float64
}

func (t trend) plus(u trend) trend {
	return trend{t.rate + u.rate, t.gross + u.gross, t.up || u.up, t.down || u.down, t.nominalSpeed + u.nominalSpeed}
}

func (t trend) times(k float64) trend {
	if k < 0 {
		t.up, t.down = t.down, t.up
	}
	return trend{k * t.rate, math.Abs(k) * t.gross, t.up && k != 0, t.down && k != 0, k * t.nominalSpeed}
}

func (t trend) numeric() bool { return !t.up && !t.down }

// signOnly forgets the sizes.
func (t trend) signOnly() trend {
	sign := compare(t.rate, 0, t.gross)
	return trend{up: t.up || sign > 0, down: t.down || sign < 0}
}

func (t trend) direction() Direction {
	switch signs := t.signOnly(); {
	case signs.up && signs.down:
		return Ambiguous
	case signs.up:
		return Rising
	case signs.down:
		return Falling
	}
	return Steady
}

// speed is how fast the value moves.
func (t trend) speed() float64 {
	if d := t.direction(); d == Steady || d == Ambiguous {
		return 0
	}
	return t.rate + t.nominalSpeed
}

// trendOf resolves the influences on a variable under the present shares. A constant, which is nil, has none.
func (e *engine) trendOf(v *variable) trend {
	switch {
	case v == nil || v.held || v.pinned:
		return trend{}
	case v.epoch == e.epoch:
		return v.trend
	}
	var t trend
	switch {
	case v.ratio != nil:
		t = e.ratioTrend(v)
	case v.derived():
		t = e.indirectTrend(v)
	default:
		if t = e.directTrend(v, true); t.direction() == Ambiguous { // the negligible influences give way
			t = cmp.Or(e.directTrend(v, false), t)
		}
	}
	v.trend, v.epoch = t, e.epoch
	return t
}

func (e *engine) directTrend(v *variable, withNegligible bool) trend {
	var sum trend
	for _, p := range v.influences {
		leftOut := p.negligible && !withNegligible || e.only != nil && p.by != e.only
		if p.by.share == 0 || leftOut {
			continue
		}
		term := trend{up: true}
		if p.known {
			term = trend{rate: 1, gross: 1}
		}
		if scale := p.by.timescale; scale > 0 {
			if !p.known {
				term.nominalSpeed = v.intervalWidth(p.size)
			}
			term = term.times(1 / scale)
		}
		if factor := p.by.variable(p.times); factor != nil {
			term = term.times(factor.value)
		}
		sum = sum.plus(term.times(p.size * p.by.share))
	}
	return sum
}

// intervalWidth is the width of the stretch between landmarks that the value is about to cross, going up or down.
// Before the first landmark, that stretch begins at the farthest value so far. After the last there is none.
func (v *variable) intervalWidth(sign float64) float64 {
	behind, ahead := (v.place+1)/2-1, (v.place+1)/2
	if sign < 0 {
		behind, ahead = v.place/2, v.place/2-1
	}
	switch within := func(i int) bool { return 0 <= i && i < len(v.landmarks) }; {
	case !within(ahead):
		return 0
	case !within(behind):
		return math.Abs(v.landmarks[ahead] - v.farthest(sign))
	}
	return math.Abs(v.landmarks[ahead] - v.landmarks[behind])
}

// farthest returns the extreme value that the variable has had, on the side that it is leaving.
func (v *variable) farthest(sign float64) float64 {
	if sign < 0 {
		return v.highest
	}
	return v.lowest
}

func (e *engine) indirectTrend(v *variable) trend {
	var sum trend
	for _, l := range v.links {
		if l.by != nil && l.by.share == 0 {
			continue
		}
		term := e.trendOf(l.source).times(l.size)
		if !l.known {
			term = term.signOnly()
		}
		sum = sum.plus(term)
	}
	return sum
}

// ratioTrend has the sign of D·dN - N·dD. Where that is ambiguous as a whole, each instance's influences
// on N and D are paired and resolved apart: pouring some out changes both, and leaves their ratio alone.
func (e *engine) ratioTrend(v *variable) trend {
	n, d := v.numerator, v.denominator
	if d.isZero() {
		return trend{}
	}
	quotient := func() trend {
		return e.trendOf(n).times(1 / d.value).plus(e.trendOf(d).times(-n.value / d.value / d.value))
	}
	whole := quotient()
	if whole.direction() != Ambiguous {
		return whole
	}
	var paired trend
	for _, in := range e.open {
		e.only = in
		e.epoch++
		if in.share > 0 {
			paired = paired.plus(quotient())
		}
	}
	e.only = nil
	e.epoch++
	return paired
}

// pin holds a variable and all that it follows.
func (v *variable) pin() {
	if v == nil || v.pinned {
		return
	}
	v.pinned = true
	v.numerator.pin()
	v.denominator.pin()
	for _, l := range v.links {
		l.source.pin()
	}
}
