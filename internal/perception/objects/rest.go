package objects

import (
	"math"

	"github.com/abigail/abigail/timeline"
)

const (
	// shortestRest is the least time, in seconds, for which a path must stay in place.
	// The top of a throw stays within a centimetre for less than half of it.
	shortestRest = 0.2
	// restSigmas is how far from its place of rest a sample may lie; noise goes further once in a thousand frames.
	restSigmas = 4
	// excursionSigmas is how far a path may stray between two rests in one place without having moved.
	excursionSigmas = 7
	// edgeSigmas is how near to its place of rest a path is when its motion is said to start or end.
	edgeSigmas = 1
	// driftSigmas is how significant a drift within a rest must be to make it slow motion.
	driftSigmas = 3.5
)

// rest is a stretch in which a path stays at one place. Its first and last samples are known.
type rest struct {
	timeline.Span
	mean vec
	// count is the number of known samples.
	count int
}

// findRests returns the rests of a path, in order.
func (f *follower) findRests(path []vec, n pathNoise) []rest {
	n.total = max(n.total, f.noise.negligible()/restSigmas)
	shortest := min(f.framesIn(shortestRest, 3), len(path))
	rests := dropDrifting(path, plateaus(path, restSigmas*n.total, shortest), n, shortest)
	rests = mergeRests(path, rests, n.total)
	kept := rests[:0]
	for _, r := range rests {
		if r = trim(path, r, n.total); r.count > 1 || len(path) == 1 {
			kept = append(kept, r)
		}
	}
	return kept
}

// plateaus finds the stretches of at least shortest frames in which each sample is within radius of the mean before it.
func plateaus(path []vec, radius float64, shortest int) []rest {
	var found []rest
	for start := 0; start < len(path); start++ {
		if !path[start].known() {
			continue
		}
		r := rest{Span: timeline.Span{Start: start, End: start}, mean: path[start], count: 1}
		for t := start + 1; t < len(path) && t-r.End <= shortest+1; t++ {
			if !path[t].known() {
				continue
			}
			off := path[t].sub(r.mean)
			if off.squared() > square(radius)*(1+1/float64(r.count)) {
				break
			}
			r.count++
			r.End, r.mean = t, r.mean.add(off.scale(1/float64(r.count)))
		}
		if r.Len() >= shortest {
			found, start = append(found, r), r.End
		}
	}
	return found
}

// average returns the rest made of a stretch's known samples. Equal samples give exactly their value.
func average(path []vec, start, end int) rest {
	r := rest{Span: timeline.Span{Start: start, End: end}}
	var origin, sum vec
	for _, v := range path[start : end+1] {
		if v.known() {
			if r.count++; r.count == 1 {
				origin = v
			}
			sum = sum.add(v.sub(origin))
		}
	}
	r.mean = origin.add(sum.scale(1 / float64(max(r.count, 1))))
	return r
}

// dropDrifting removes the plateaus that are slices of a slow motion: those whose halves differ by more than
// noise explains, or by more than quick noise explains while the next plateau carries the drift on.
func dropDrifting(path []vec, rests []rest, n pathNoise, shortest int) []rest {
	drifts := make([]vec, len(rests))
	quick := make([]float64, len(rests))
	for i, r := range rests {
		if r.Len() > 1 {
			middle := r.Start + r.Len()/2
			drifts[i] = average(path, middle, r.End).mean.sub(average(path, r.Start, middle-1).mean)
		}
		quick[i] = max(driftSigmas*2*n.white/math.Sqrt(float64(r.count)), 2*edgeSigmas*n.total)
	}
	drifting := func(i int) bool { return drifts[i].squared() > square(quick[i]) }
	abut := func(i int) bool { return i >= 0 && i+1 < len(rests) && rests[i+1].Start-rests[i].End <= shortest }
	carriesOn := func(i int) bool {
		return abut(i) && drifting(i) && drifting(i+1) && drifts[i].dot(drifts[i+1]) > quick[i]*quick[i+1]/2
	}
	slow := func(i int) bool {
		return drifts[i].squared() > square(quick[i])+square(driftSigmas*n.wander()) || carriesOn(i-1) || carriesOn(i)
	}
	// A plateau beside a longer slice of slow motion is too short to show the same drift.
	offcut := func(i, beside int) bool {
		return abut(min(i, beside)) && slow(beside) && rests[beside].Len() > rests[i].Len()
	}
	kept := make([]rest, 0, len(rests))
	for i, r := range rests {
		if !slow(i) && !offcut(i, i-1) && !offcut(i, i+1) {
			kept = append(kept, r)
		}
	}
	return kept
}

// mergeRests joins rests in one place between which the path never gets away, and extends the outer ones likewise. It reuses their storage.
func mergeRests(path []vec, rests []rest, sigma float64) []rest {
	stays := func(from, to int, at vec) bool {
		for _, v := range path[from:to] {
			if v.sub(at).squared() > square(excursionSigmas*sigma) {
				return false
			}
		}
		return true
	}
	merged := rests[:0]
	for _, r := range rests {
		if len(merged) > 0 {
			last := &merged[len(merged)-1]
			if off := r.mean.sub(last.mean); off.squared() <= square(restSigmas*sigma) && stays(last.End+1, r.Start, last.mean) {
				last.End, last.count = r.End, last.count+r.count
				last.mean = last.mean.add(off.scale(float64(r.count) / float64(last.count)))
				continue
			}
		}
		merged = append(merged, r)
	}
	if len(merged) == 0 {
		return nil
	}
	if first := &merged[0]; stays(0, first.Start, first.mean) {
		for first.Start = 0; !path[first.Start].known(); {
			first.Start++
		}
	}
	if last := &merged[len(merged)-1]; stays(last.End+1, len(path), last.mean) {
		for last.End = len(path) - 1; !path[last.End].known(); {
			last.End--
		}
	}
	return merged
}

// trim gives back the samples at either end of a rest that already lie toward where the path goes next.
// A motion cannot have hidden in the rest for longer than it then takes to get well clear.
func trim(path []vec, r rest, sigma float64) rest {
	const wellClear = 3 * restSigmas
	retreat := func(edge, other, step int) int {
		var away vec
		frames := 0
		for t := edge + step; t >= 0 && t < len(path) && frames < r.Len() && away.squared() < square(wellClear*sigma); t += step {
			if frames++; path[t].known() {
				away = path[t].sub(r.mean)
			}
		}
		level := edgeSigmas * sigma * max(sigma, math.Sqrt(away.squared()))
		for ; edge != other && (!path[edge].known() || frames > 0 && path[edge].sub(r.mean).dot(away) > level); frames-- {
			edge -= step
		}
		return edge
	}
	start := retreat(r.Start, r.End, -1)
	return average(path, start, retreat(r.End, start, 1))
}
