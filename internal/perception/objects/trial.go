package objects

import (
	"math"
	"slices"

	"github.com/abigail/abigail/movie"
)

const (
	// longestGlitch is the longest time, in seconds, for which a tracker's mistake is overlooked.
	longestGlitch = 0.2
	// glitchShare is the share of all frames that such mistakes may take.
	glitchShare = 0.2
	// leastBend is the sine of the smallest change of angle, about 3 degrees, that counts as bending a joint.
	leastBend = 0.05
)

// lapses counts the frames in which something that should hold does not.
type lapses struct{ frames, failed, run, longest int }

func (l *lapses) note(failed bool) {
	l.frames++
	if !failed {
		l.run = 0
		return
	}
	l.failed++
	l.run++
	l.longest = max(l.longest, l.run)
}

// significant reports whether the lapses are too long or too many to be a tracker's mistakes.
func (l *lapses) significant(glitch int) bool {
	return l.longest > glitch || float64(l.failed) > glitchShare*float64(l.frames)
}

// glitchFrames returns the longest run of frames that may be a mistake. In data without noise,
// which no tracker made, that is only as long as stray points may fall together by chance.
func (f *follower) glitchFrames() int {
	const byChance = 2
	if !f.tracked(f.noise.white) {
		return byChance
	}
	return f.framesIn(longestGlitch, byChance)
}

// trial follows a possible link through the movie.
type trial struct {
	link
	// reach and bend are the squares of the largest offset, and of the largest sideways swing scaled by both lengths.
	reach, bend float64
	hostLength  float64
	// angle is the usual direction of a as seen along b, and home the usual place.
	angle, home, offsets movie.Point
	apart, bent, away    lapses
}

// batch tries links a few thousand at a time, which bounds the memory and still reads the movie frame by frame.
type batch struct {
	*follower
	held []link
}

func (b *batch) add(p pair, l link) {
	const size = 4096
	if b.trials = append(b.trials, b.newTrial(p, l)); len(b.trials) == size {
		b.held, b.trials = b.try(b.held, b.trials), b.trials[:0]
	}
}

// finish returns, in order, the links added since the last call that hold.
func (b *batch) finish() []link {
	held := b.try(b.held, b.trials)
	b.held, b.trials = nil, b.trials[:0]
	return held
}

func (f *follower) newTrial(p pair, l link) trial {
	var angles, places [samples]movie.Point
	n := 0
	for i := 0; i < len(p.frames); i += 1 + len(p.frames)/6 { // five frames are enough to outvote wild points
		frame := f.movie.Frames[p.frames[i]]
		angles[n], places[n] = turnBack(direction(frame[l.a]), direction(frame[l.b])), frame[l.a].At(l.s)
		n++
	}
	shorter, longer := f.segments[p.a].length, f.segments[p.b].length
	// Both ends of both segments err, which swings the shorter by up to twice the error of one.
	swing := max(math.Sqrt2*strayInSigmas*f.noise.total, leastBend*shorter)
	return trial{
		link: l, reach: square(f.reach(p.a)), bend: square(swing * longer), hostLength: f.segments[l.b].length,
		angle: medianPoint(angles[:n]).Unit(), home: medianPoint(places[:n]),
	}
}

// try runs the trials through the movie and appends to links, in order, those that hold.
func (f *follower) try(links []link, trials []trial) []link {
	glitch := f.glitchFrames()
	live := make([]*trial, 0, len(trials))
	for i := range trials {
		if tr := &trials[i]; f.segments[tr.a].changes || f.segments[tr.b].changes {
			live = append(live, tr)
		} else {
			tr.observe(&f.segments[tr.a].first, &f.segments[tr.b].first)
		}
	}
	failed := func(tr *trial) bool { return tr.apart.longest > glitch }
	for t, frame := range f.movie.Frames {
		if f.interrupted(t) {
			return nil
		}
		someFailed := false
		for _, tr := range live {
			if a, b := &frame[tr.a], &frame[tr.b]; a.Seen() && b.Seen() {
				tr.observe(a, b)
				someFailed = someFailed || failed(tr)
			}
		}
		if someFailed {
			live = slices.DeleteFunc(live, failed)
		}
	}
	links = slices.Grow(links, len(trials))
	for i := range trials {
		if tr := &trials[i]; !tr.apart.significant(glitch) {
			tr.gap = tr.offsets.Len() / float64(tr.apart.frames-tr.apart.failed)
			tr.turns, tr.travels = tr.bent.significant(glitch), tr.away.significant(glitch)
			links = append(links, tr.link)
		}
	}
	return links
}

func (tr *trial) observe(a, b *movie.Segment) {
	alongA, alongB := direction(*a), direction(*b)
	place := a.A.Add(alongA.Scale(tr.s))
	offset := place.Sub(b.A.Add(alongB.Scale(tr.t)))
	apart := offset.Dot(offset) > tr.reach
	tr.apart.note(apart)
	if apart {
		return
	}
	if !tr.corner() {
		// Along a middle, the offset only shows how well t was guessed.
		offset = movie.Point{X: alongB.Cross(offset) / tr.hostLength}
	}
	tr.offsets = tr.offsets.Add(offset)
	angle := turnBack(alongA, alongB)
	swung, reversed := square(tr.angle.Cross(angle)) > tr.bend, tr.angle.Dot(angle) < 0 && angle.Dot(angle) > tr.bend
	tr.bent.note(swung || reversed)
	tr.away.note(distanceSquared(place, tr.home) > 4*tr.reach)
}
