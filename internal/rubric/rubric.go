// Package rubric holds the fixed rules of scoring: which verbs are standard, and when two times match.
package rubric

import (
	"math"

	"github.com/abigail/abigail/internal/base/timebase"
	"github.com/abigail/abigail/timeline"
)

const (
	// keySeconds is how far apart the keys of matching events may be.
	keySeconds = 0.2
	// LeastOverlap is the intersection over union at which an event matches a coder's period.
	LeastOverlap = 0.5
)

// MainVerbs returns the four standard verbs that name a change in what holds a thing up.
func MainVerbs() []string { return []string{"lift", "put-down", "throw", "drop"} }

// OtherVerbs returns the other six standard verbs.
func OtherVerbs() []string { return []string{"catch", "give", "push", "hit", "fall", "bounce"} }

// EverydayVerbs returns the eight verbs of walls, hooks, containers and causers. They are not among the standard ones.
func EverydayVerbs() []string {
	return []string{"hang", "stick", "lean", "put-in", "take-out", "dump", "knock-over", "kick"}
}

// StandardVerbs returns the main verbs, then the others.
func StandardVerbs() []string { return append(MainVerbs(), OtherVerbs()...) }

// Offset returns how many frames a found event lies after a labelled one, and whether their
// times are close enough for a match. It looks at neither verb nor roles.
func Offset(labelled timeline.LabelledEvent, found timeline.Event, fps float64) (frames float64, close bool) {
	if labelled.Period == nil {
		frames = float64(found.Key - labelled.Key)
		return frames, math.Abs(frames) <= float64(KeyReach(labelled, fps))
	}
	rate, p := timebase.RateOf(fps), labelled.Period
	middles := float64(rate.Millis(found.Start)+rate.Millis(found.End+1)-p.Start-p.End) / 2
	shared, union := Overlap(*p, found.Span, fps)
	return middles / 1000 * fps, float64(shared) >= LeastOverlap*float64(union)
}

// Overlap returns the milliseconds that a coder's period shares with some frames, which is negative for a gap, and those that they span together.
func Overlap(p timeline.Period, frames timeline.Span, fps float64) (shared, union int64) {
	rate := timebase.RateOf(fps)
	start, end := rate.Millis(frames.Start), rate.Millis(frames.End+1)
	return min(end, p.End) - max(start, p.Start), max(end, p.End) - min(start, p.Start)
}

// KeyReach returns how many frames a key may lie from a labelled one.
func KeyReach(labelled timeline.LabelledEvent, fps float64) int {
	return int(max(1, math.RoundToEven(keySeconds*fps))) + labelled.Slack
}
