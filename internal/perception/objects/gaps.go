package objects

import "math"

const (
	// longestGap is the longest time, in seconds, for which an unseen thing is interpolated.
	// A thing let go falls 44 cm in that time, so a longer gap can hide a whole drop.
	longestGap = 0.3
	// longestEvenGap is the same for a gap across which one rest or one parabola carries on.
	longestEvenGap = 0.4
	// unevenShare is how far a path may miss that parabola, as a share of the distance that it covers.
	unevenShare = 0.15
	// velocityTime is the time, in seconds, over which the velocity beside a gap is measured.
	velocityTime = 0.03
	// smoothShare is the share of the change of velocity across a gap that the acceleration beside it must
	// explain for the turn to be a smooth one. Beside a bounce it explains none.
	smoothShare = 0.3
)

// motion is the velocity and the acceleration at one side of a gap, with the whole gap as the unit of time.
type motion struct{ velocity, acceleration vec }

// fillGaps interpolates across the short runs of unknown samples in a path whose quick error is sigma.
func (f *follower) fillGaps(path []vec, sigma float64) {
	short, long, stride := f.framesIn(longestGap, 1), f.framesIn(longestEvenGap, 1), f.framesIn(velocityTime, 1)
	from := -1
	for to := range path {
		if !path[to].known() {
			continue
		}
		if lost := to - from - 1; from >= 0 && lost > 0 && lost <= long {
			in, hasIn := motionBeside(path, from, to, -stride, sigma)
			out, hasOut := motionBeside(path, to, from, stride, sigma)
			if lost <= short || hasIn && hasOut && carriesOn(path[to].sub(path[from]), in.velocity, out.velocity, sigma) {
				if path[from] == path[to] && sigma > 0 { // in spite of noise, so the gap lies in a rest
					in, out = motion{}, motion{}
				}
				fillGap(path[from:to+1], in, out)
				keepCorner(path[from:to+1], in, out, strayInSigmas*sigma)
			}
		}
		from = to
	}
}

// carriesOn reports whether one parabola fits the step across a gap and the velocities beside it.
// It may not turn from down to up, since the thing could have met something there.
func carriesOn(step, in, out vec, sigma float64) bool {
	slack := unevenShare*math.Sqrt(max(in.squared(), out.squared())) + sigma
	return in.add(out).scale(0.5).sub(step).squared() <= square(slack) && (in.y >= -slack || out.y <= slack)
}

// motionBeside measures the motion at the edge of a gap from samples about step and twice step frames beyond it.
// With none there, it assumes a straight line to the gap's other edge, and reports false.
func motionBeside(path []vec, edge, other, step int, sigma float64) (motion, bool) {
	next := func(t int) (int, bool) {
		unit := max(-1, min(step, 1))
		if near, n := nearby(path, t+step-unit, unit); n > 0 {
			return near[0], true
		}
		near, n := nearby(path, t, unit)
		return near[0], n > 0
	}
	span := math.Abs(float64(other - edge))
	slope := func(i, j int) vec { return path[j].sub(path[i]).scale(span / float64(j-i)) }
	first, ok := next(edge)
	if !ok {
		return motion{velocity: slope(edge, other)}, false
	}
	m := motion{velocity: slope(edge, first)}
	if second, ok := next(first); ok {
		// A change of velocity counts if it stands out from the noise, and is too small to be another bounce.
		change := slope(first, second).sub(m.velocity)
		noise := strayInSigmas * sigma * span / math.Abs(float64(first-edge))
		if change.squared() > square(noise) && clearlyLess(change.squared(), m.velocity.squared()) {
			m.acceleration = change.scale(2 * span / float64(second-edge))
			m.velocity = m.velocity.sub(m.acceleration.scale(float64(first-edge) / span / 2))
		}
	}
	return m, true
}

// fillGap draws a cubic between the first and last samples of a gap that carries on the velocity at each.
func fillGap(gap []vec, before, after motion) {
	last := len(gap) - 1
	whole, in, out := gap[last].sub(gap[0]), before.velocity, after.velocity
	in.x, out.x = restrain(in.x, out.x, whole.x)
	in.y, out.y = restrain(in.y, out.y, whole.y)
	in.arc, out.arc = restrain(in.arc, out.arc, whole.arc)
	for t := 1; t < last; t++ {
		u := float64(t) / float64(last)
		gap[t] = gap[0].add(whole.scale(u * u * (3 - 2*u))).add(in.scale(u * square(1-u))).sub(out.scale(u * u * (1 - u)))
	}
}

// keepCorner redraws the heights in a gap that hides a bounce or a landing: each side carries on until the two meet.
// A turn of less than least is left as it is.
func keepCorner(gap []vec, in, out motion, least float64) {
	last := len(gap) - 1
	falling := func(u float64) float64 { return gap[0].y + u*in.velocity.y + u*u*min(0, in.acceleration.y)/2 }
	rising := func(u float64) float64 {
		return gap[last].y + (u-1)*out.velocity.y + square(u-1)*min(0, out.acceleration.y)/2
	}
	change := out.velocity.y - in.velocity.y
	sharp := change > least && max(in.acceleration.y, out.acceleration.y) < smoothShare*change
	tie := tieShare * change // a side with no velocity of its own runs exactly to the other's edge
	meet := !(falling(1) > gap[last].y+tie || rising(0) > gap[0].y+tie)
	if !sharp || in.velocity.y > -least || !meet {
		return
	}
	for t := 1; t < last; t++ {
		u := float64(t) / float64(last)
		gap[t].y = max(falling(u), rising(u))
	}
}

// restrain limits a cubic's tangents so that it does not overshoot (Fritsch and Carlson, 1980), or a thing
// that lands unseen would sink into the table. Only a path that really turns back in the gap is left free.
func restrain(in, out, whole float64) (float64, float64) {
	const evenTurn = 4 // the largest ratio of the speeds before and after
	if in*out < 0 && clearlyLess(max(in*in, out*out), square(evenTurn)*min(in*in, out*out)) {
		return in, out
	}
	low, high := min(0, 3*whole), max(0, 3*whole)
	return min(max(in, low), high), min(max(out, low), high)
}

// holdEdges carries a rest through a short gap at the start or the end of the movie.
func holdEdges(path []vec, rests []rest, longest int) {
	if len(rests) == 0 {
		return
	}
	if first := rests[0]; first.Start <= longest {
		for t := first.Start - 1; t >= 0 && !path[t].known(); t-- {
			path[t] = first.mean
		}
	}
	if last := rests[len(rests)-1]; len(path)-1-last.End <= longest {
		for t := last.End + 1; t < len(path) && !path[t].known(); t++ {
			path[t] = last.mean
		}
	}
}
