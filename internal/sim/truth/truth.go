// Package truth labels a simulated clip from its script and the simulator's own state. It never looks at the drawing,
// and shares nothing with perception, so that its labels can test perception.
package truth

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

// None stands for no thing.
const None = -1

// floor is the index of the floor among the things.
const floor = 0

// Transcript is the record of one simulation. Times are in seconds, and things and agents go by their indices.
type Transcript struct {
	FPS float64
	// Things begins with the floor.
	Things []Thing
	Agents []Agent
	Frames []Frame
	// Each of these is in the order in which they ended, but for Holds and Bonds, which are in the order of their starts.
	Holds, Pushes, Hits, Kicks []Hold
	Bonds                      []Bond
	Flights                    []Flight
	Declared                   []Declared
}

// Thing is a rigid object.
type Thing struct {
	Name    string
	Body    planar.Body
	Movable bool
	// Base is what it was stood on, or None. A fixed thing would fall without its base.
	Base int
	// Container marks an outline that is a [planar.Hollow].
	Container bool
	// Built marks a wall or a ceiling. Whether the floor or another such thing holds it up is a matter of convention.
	Built bool
	// Part marks a fixed thing that the labels do not tell from its base.
	Part bool
}

// Agent is a person or a hand.
type Agent struct {
	Name string
	// Stands is set for one that is on the floor.
	Stands bool
}

// Frame is the state at one picture.
type Frame struct {
	Poses []planar.Pose
	// Posed marks the things that key poses move, with no cause in the picture.
	Posed []bool
	// Tips has, for each agent, the hands and any foot with which it may be acting.
	Tips [][]movie.Point
}

// Hold is a time in which an agent acts on a thing. One that outlasts the clip ends at infinity.
type Hold struct {
	Agent, Thing int
	Start, End   float64
	// Speed is the thing's as the hand leaves it, against the agent's own body, in m/s.
	Speed float64
}

// Bond is a time in which a thing is stuck to a fixed one. One that outlasts the clip ends at infinity.
type Bond struct {
	Thing, To  int
	Start, End float64
}

// Flight is a time in which only gravity acts on a thing. One that outlasts the clip ends at infinity.
type Flight struct {
	Thing      int
	Start, End float64
	// Top is the greatest height of the centre of mass, and Bottom its height at the end.
	Top, Bottom float64
	// Surface is the thing that it then strikes, or None.
	Surface int
}

// Declared is an event that the storyboard itself labels.
type Declared struct {
	Verb            string
	Roles           map[string]string
	Start, End, Key float64
}

// The verbs that are computed.
const (
	lift, putDown, throw, drop, catch = "lift", "put-down", "throw", "drop", "catch"
	give, push, hit, fall, bounce     = "give", "push", "hit", "fall", "bounce"

	hang, stick, lean, putIn, takeOut = "hang", "stick", "lean", "put-in", "take-out"
	dump, knockOver, kick             = "dump", "knock-over", "kick"
)

// allVerbs returns the verbs that are labelled in every clip.
func allVerbs() []string {
	return append(Verbs(), hang, stick, lean, putIn, takeOut, dump, knockOver, kick)
}

// Verbs returns the ten standard verbs.
func Verbs() []string {
	return []string{lift, putDown, throw, drop, catch, give, push, hit, fall, bounce}
}

// labeller works out the labels of a transcript.
type labeller struct {
	*Transcript
	// states has, for each frame, the state of each thing.
	states [][]state
	// holds says when each relation holds, and uncertain when the picture does not decide.
	holds, uncertain map[fact]timeline.Spans
	// kinds says when each direct support is of each kind.
	kinds    map[support]timeline.Spans
	events   []timeline.LabelledEvent
	unscored map[verbOfThing]timeline.Spans
}

// verbOfThing is the question whether a verb befalls a thing.
type verbOfThing struct {
	verb  string
	thing int
}

// Label returns a transcript's labels, without their names of the movie and of segments. Objects are the things, then the agents.
func Label(ctx context.Context, transcript *Transcript) (*timeline.Labels, error) {
	l := &labeller{Transcript: transcript, holds: map[fact]timeline.Spans{}, uncertain: map[fact]timeline.Spans{},
		kinds: map[support]timeline.Spans{}, unscored: map[verbOfThing]timeline.Spans{}}
	if err := l.relate(ctx); err != nil {
		return nil, err
	}
	l.findEvents()
	labels := &timeline.Labels{Format: timeline.LabelsFormat, FPS: l.FPS, Frames: len(l.Frames), Verbs: allVerbs(),
		Events: append([]timeline.LabelledEvent{}, l.events...), Relations: []timeline.Relation{}}
	for _, t := range l.Things[1:] {
		if !t.Part {
			labels.Objects = append(labels.Objects, timeline.LabelledObject{Name: t.Name, Movable: t.Movable})
		}
	}
	for _, a := range l.Agents {
		labels.Objects = append(labels.Objects, timeline.LabelledObject{Name: a.Name, Agent: true})
	}
	for _, d := range l.Declared {
		labels.Events = append(labels.Events, l.declared(d))
		if !slices.Contains(labels.Verbs, d.Verb) {
			labels.Verbs = append(labels.Verbs, d.Verb)
		}
	}
	slices.SortStableFunc(labels.Events, func(a, b timeline.LabelledEvent) int { return a.Key - b.Key })
	l.list(labels)
	return labels, nil
}

func (l *labeller) declared(d Declared) timeline.LabelledEvent {
	event := timeline.LabelledEvent{Verb: d.Verb, Key: l.frameAt(d.Key), Span: &timeline.Span{Start: l.frameAt(d.Start), End: l.frameAt(d.End)}}
	for _, role := range slices.Sorted(maps.Keys(d.Roles)) {
		event.Roles = append(event.Roles, timeline.Role{Name: role, Object: d.Roles[role]})
	}
	return event
}

// list writes out the relations and all that is unscored, in a fixed order.
func (l *labeller) list(labels *timeline.Labels) {
	for _, f := range slices.SortedFunc(maps.Keys(l.holds), fact.compare) {
		labels.Relations = append(labels.Relations, l.stretches(f)...)
	}
	for _, f := range slices.SortedFunc(maps.Keys(l.uncertain), fact.compare) {
		for _, span := range l.uncertain[f] {
			labels.Unscored = append(labels.Unscored, timeline.Unscored{Relation: f.relation, Args: l.args(f), Span: span})
		}
	}
	order := func(a, b verbOfThing) int { return cmp.Or(a.thing-b.thing, cmp.Compare(a.verb, b.verb)) }
	for _, m := range slices.SortedFunc(maps.Keys(l.unscored), order) {
		for _, span := range l.unscored[m] {
			labels.Unscored = append(labels.Unscored, timeline.Unscored{Verb: m.verb, Patient: l.name(m.thing), Span: span})
		}
	}
}

// name returns the name of a thing, or of the agent that [Transcript.agentIndex] numbered.
func (t *Transcript) name(index int) string {
	if index < len(t.Things) {
		return t.Things[t.whole(index)].Name
	}
	return t.Agents[index-len(t.Things)].Name
}

// whole returns the thing of which one is a part, and any other index as it is.
func (t *Transcript) whole(index int) int {
	if index != None && index < len(t.Things) && t.Things[index].Part {
		return t.Things[index].Base
	}
	return index
}

// agentIndex numbers an agent after the things.
func (t *Transcript) agentIndex(agent int) int { return len(t.Things) + agent }

// frameAt returns the frame nearest to a time.
func (t *Transcript) frameAt(seconds float64) int {
	return int(min(max(math.Round(seconds*t.FPS), 0), float64(len(t.Frames)-1)))
}

// around returns the frames from one to another, with some more on either side.
func (t *Transcript) around(first, last, more int) timeline.Spans {
	return timeline.Spans{{Start: max(first-more, 0), End: min(last+more, len(t.Frames)-1)}}
}

func (t *Transcript) during(h Hold, frame int) bool { return t.between(h.Start, h.End, frame) }

func (t *Transcript) between(start, end float64, frame int) bool {
	const instant = 1e-9 // seconds; a frame at the very moment of a change shows what follows it
	time := float64(frame)/t.FPS + instant
	return start <= time && time < end
}

func (t *Transcript) centre(thing, frame int) movie.Point { return t.Frames[frame].Poses[thing].Centre }

func (t *Transcript) outline(thing, frame int) []movie.Segment {
	return t.Things[thing].Body.Shape.Outline(t.Frames[frame].Poses[thing])
}
