package process

import "math"

// course is a value as a function of the time t since the last event: (n0 + n1·t) / (d0 + d1·t).
// Only a ratio has a denominator other than 1.
type course struct{ n0, n1, d0, d1 float64 }

func line(value, speed float64) course { return course{value, speed, 1, 0} }

func (c course) at(t float64) float64 { return (c.n0 + c.n1*t) / (c.d0 + c.d1*t) }

func (c course) moves() bool { return c.n1 != 0 || c.d1 != 0 }

// meets returns the first time after now at which two courses have one value, or +Inf.
// Level says that they have one now, to within rounding.
func (c course) meets(other course, level bool) float64 {
	// Clearing the denominators leaves a·t² + b·t + k = 0.
	a := c.n1*other.d1 - other.n1*c.d1
	b := c.n0*other.d1 + c.n1*other.d0 - other.n0*c.d1 - other.n1*c.d0
	k := c.n0*other.d0 - other.n0*c.d0
	if level {
		k = 0
	}
	roots := [2]float64{-k / b, math.NaN()}
	if a != 0 {
		q := -(b + math.Copysign(math.Sqrt(b*b-4*a*k), b)) / 2 // this form loses no digits
		roots = [2]float64{q / a, k / q}
	}
	first := math.Inf(1)
	for _, t := range roots {
		if t > 0 && t < first {
			first = t
		}
	}
	return first
}

// courseOf returns how a variable goes on under the present shares.
func (e *engine) courseOf(v *variable) course {
	t := e.trendOf(v)
	if v.ratio == nil {
		return line(v.value, t.speed())
	}
	n, d := e.trendOf(v.numerator), e.trendOf(v.denominator)
	if way := t.direction(); way == Steady || way == Ambiguous || n.direction() == Ambiguous || d.direction() == Ambiguous {
		return line(v.value, 0)
	}
	return course{v.numerator.value, n.speed(), v.denominator.value, d.speed()}
}

func (in *instance) course(o operand) course {
	if v := in.variable(o); v != nil {
		return v.course
	}
	return line(o.constant, 0)
}

// untilNext returns the time to the next landmark or threshold, or +Inf if there is none ahead.
func (e *engine) untilNext() float64 {
	next := math.Inf(1)
	for _, v := range e.variables {
		if v.ratio != nil && !v.denominator.isZero() {
			next = min(next, v.denominator.course.meets(line(0, 0), false))
		}
		below, above := max(v.place/2-1, 0), min((v.place+1)/2, len(v.landmarks)-1) // the neighbouring landmarks
		for i := below; i <= above && v.course.moves(); i++ {
			next = min(next, v.course.meets(line(v.landmarks[i], 0), v.place == landmarkPlace(i)))
		}
	}
	for _, in := range e.open {
		for _, c := range in.conditions {
			more, less := in.course(c.more), in.course(c.less)
			parallel := e.trendOf(in.variable(c.more)).plus(e.trendOf(in.variable(c.less)).times(-1)).direction() == Steady
			if level := in.margin(c) == 0; !level || !parallel {
				next = min(next, more.meets(less, level))
			}
		}
	}
	return next
}
