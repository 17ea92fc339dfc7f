// Package evidence measures what a movie shows of each thing and each near pair: how badly rest and flight fit a path,
// and the gap, the slip and the overlap between two things. A misfit is in standard deviations of the error of the things
// concerned, so that 1 is usual and 4 is not. It also marks what a path or a shape shows by itself, such as when a thing
// moves and where its path kinks. What supports or holds a thing is left to package choose.
//
// Things are referred to by their index in the tracks, and the floor by [ontology.Floor].
package evidence

import (
	"context"

	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// Times, in seconds.
const (
	// GripTime is the step over which slip is measured. A thing that is let go falls 5 cm in it, which shows in any usable movie.
	GripTime = 0.1
	// ImpactTime is the step over which a change of velocity is measured. Collisions are shorter.
	ImpactTime = 1.0 / 30
	// RestTime is how long a thing must keep its height to be at rest. The top of a flight rises and sinks 8 cm in it.
	RestTime = 0.25
)

// Distances, in multiples of a pair's tolerance.
const (
	// PartingGap is how far two things that touch must part before they count as apart, so
	// that a gap near the tolerance does not flicker. Sinking in further than this is crossing.
	PartingGap = 1.5
	// SettledGap is the rise above its resting height at which a thing has left a surface.
	SettledGap = 1.0 / 3
	// NearGap is the least distance up to which a pair is measured.
	NearGap = 4
)

// Evidence is all that has been measured in a movie. Once made it does not change.
type Evidence struct {
	clock.Clock
	Tracks *objects.Tracks
	Ground movie.Ground
	Things []Thing
	// Groups divides the things so that those of different groups never have to do with each other.
	Groups []Group
}

// Group is some things, and their approaches to each other and to the floor.
type Group struct {
	Members    []int
	Approaches []*Approach
}

// Request is what the measuring needs to know besides the tracks.
type Request struct {
	Clock  clock.Clock
	Ground movie.Ground
	// Unjointed marks, by object, what is measured as one shape although it may bend: a bag with a handle has no hands. It may be nil.
	Unjointed []bool
	// Together puts all things that come near each other in one group, even scenery that only crosses.
	Together bool
}

// Gather measures the tracks.
func Gather(ctx context.Context, tracks *objects.Tracks, r Request) (*Evidence, error) {
	e := &Evidence{Clock: r.Clock, Tracks: tracks, Ground: r.Ground, Things: make([]Thing, len(tracks.Objects))}
	for i := range e.Things {
		e.Things[i] = e.newThing(i, tracks.Objects[i].Articulated && (r.Unjointed == nil || !r.Unjointed[i]))
	}
	for i := range e.Things {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		e.measurePath(&e.Things[i])
	}
	gravity := e.findGravity()
	for i := range e.Things {
		if t := &e.Things[i]; !t.Jointed && !t.Immobile {
			t.Flight = e.flight(i, gravity)
		}
	}
	approaches, groups, err := e.sweep(ctx, r.Together)
	if err != nil {
		return nil, err
	}
	home := make([]int, len(e.Things))
	for n, members := range groups {
		e.Groups = append(e.Groups, Group{Members: members})
		for _, i := range members {
			home[i] = n
		}
	}
	for _, a := range approaches {
		if a.B != ontology.Floor && home[a.A] != home[a.B] {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if e.measureSlip(a); len(a.Samples) == 0 {
			continue
		}
		group := &e.Groups[home[a.A]]
		group.Approaches = append(group.Approaches, a)
		for _, i := range a.Things() {
			e.Things[i].Approaches = append(e.Things[i].Approaches, a)
		}
	}
	return e, nil
}

// Outline returns a thing's segments in a frame, in the storage of buf.
func (e *Evidence) Outline(i, frame int, buf []movie.Segment) []movie.Segment {
	return e.Tracks.Segments(i, frame, buf)
}

// Snapshot is [Evidence.Outline] in new storage. That of a small thing stays on the caller's stack.
func (e *Evidence) Snapshot(i, frame int) []movie.Segment {
	const usualSegments = 24
	return e.Tracks.Segments(i, frame, make([]movie.Segment, 0, usualSegments))
}

// Tolerance returns the distance within which a thing touches another, or the floor.
func (e *Evidence) Tolerance(a, b int) float64 {
	if b == ontology.Floor { // whose level is known no better than the rest of the picture
		return e.Tracks.Tolerance
	}
	return e.Tracks.ToleranceOf(e.Things[a].Object, e.Things[b].Object)
}
