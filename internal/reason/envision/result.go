package envision

import (
	"slices"

	"github.com/abigail/abigail/internal/base/lists"
)

// ResultFormat is the value of an envisionment's "format" field.
const ResultFormat = "abigail-envisionment/1"

// Envisionment is the graph of the states that a device can reach.
type Envisionment struct {
	Format   string `json:"format"`
	Device   string `json:"device"`
	Scenario string `json:"scenario"`
	// Incompatible is set when some state is.
	Incompatible bool         `json:"incompatible"`
	States       []State      `json:"states"`
	Transitions  []Transition `json:"transitions"`

	device *Device
	states []state
}

// State is the device at the moment of an event.
type State struct {
	ID int `json:"id"`
	// Stage counts the times that the scenario has changed the drives.
	Stage     int        `json:"stage"`
	Positions []Position `json:"positions"`
	Contacts  []string   `json:"contacts"`
	Drives    []string   `json:"drives"`
	// Motions has more than one entry where the forces leave the motion open.
	Motions []Motion `json:"motions"`
	// Final is set when the device can stay here for good.
	Final        bool      `json:"final"`
	Incompatible *Conflict `json:"incompatible,omitempty"`
}

// Conflict says why the actuators cannot do as they are told.
type Conflict struct {
	Row    int    `json:"row"`
	Reason string `json:"reason"`
}

// Position is a landmark, At, or else an open interval, whose missing ends are infinite.
type Position struct {
	Body  string `json:"body"`
	At    string `json:"at,omitempty"`
	Above string `json:"above,omitempty"`
	Below string `json:"below,omitempty"`
}

// Motion is one way to move on from a state, with the reasoning behind it.
type Motion struct {
	Bodies []BodyMotion `json:"bodies"`
	Forces []Force      `json:"forces"`
	Planes []Plane      `json:"planes"`
	// Candidates is the number of ways to pick one event in each plane, not all null.
	Candidates float64 `json:"candidates"`
	// Next lists the states to which the consistent candidates lead.
	Next []int `json:"next"`
	// Unbounded is set when the motion may go on for ever.
	Unbounded bool `json:"unbounded,omitempty"`
	// MayJam is set when the inputs are compatible only if one actuator does not outrun another.
	MayJam bool `json:"may_jam,omitempty"`
}

// BodyMotion is the way one body moves, and the row of the table that allows it.
type BodyMotion struct {
	Body      string `json:"body"`
	Direction string `json:"direction"`
	Row       int    `json:"row"`
}

// Force is a contact force with its four properties. From is empty for a fixed stop.
type Force struct {
	Curve     string `json:"curve"`
	From      string `json:"from,omitempty"`
	On        string `json:"on"`
	Direction string `json:"direction"`
	Magnitude int    `json:"magnitude"`
	Type      string `json:"type"`
	Interface string `json:"interface"`
}

// Plane is what can happen next to one pair of bodies, if nothing elsewhere happens first.
type Plane struct {
	Bodies []string `json:"bodies"`
	// Chain names the curves and boundaries that can be reached.
	Chain   []string `json:"chain"`
	Endings []Ending `json:"endings"`
}

// Ending is a set of simultaneous events, with the places where it can happen. With no events, it is the null event.
type Ending struct {
	Events []Event      `json:"events"`
	Where  [][]Position `json:"where"`
}

// Transition leads from a state, by one of its motions, to the next.
type Transition struct {
	From   int     `json:"from"`
	To     int     `json:"to"`
	Motion int     `json:"motion"`
	Events []Event `json:"events"`
}

// Event is a change in the forces, at the curve or drive of that name.
type Event struct {
	Kind EventKind `json:"kind"`
	Name string    `json:"name"`
}

// EventKind is the cause of an event.
type EventKind string

// The kinds of event.
const (
	FacesMeet     EventKind = "meet"
	CurveEnds     EventKind = "end"
	SpringRelaxes EventKind = "neutral"
	LimitReached  EventKind = "limit"
	SwitchedOn    EventKind = "on"
	SwitchedOff   EventKind = "off"
)

func (p Plane) nullEvents() int {
	count := 0
	for _, ending := range p.Endings {
		if len(ending.Events) == 0 {
			count++
		}
	}
	return count
}

func (b body) position(s span) Position {
	p := Position{Body: b.name}
	if isLandmark(s.low) {
		p.At = b.landmarks[s.low/2]
		return p
	}
	if s.low > b.outermost(-1) {
		p.Above = b.landmarks[s.low/2-1]
	}
	if s.high < b.outermost(+1) {
		p.Below = b.landmarks[s.high/2]
	}
	return p
}

func (d *Device) describeState(id int, s state, drives []int) State {
	out := State{ID: id, Stage: s.stage, Contacts: []string{}, Motions: []Motion{},
		Drives: lists.Map(drives, func(i int) string { return d.drives[i].name })}
	for i, b := range d.bodies[:d.frame()] {
		out.Positions = append(out.Positions, b.position(s.positions[i]))
	}
	for i, how := range s.sides {
		if how&on != 0 {
			out.Contacts = append(out.Contacts, d.curves[i].name)
		}
	}
	return out
}

func (d *Device) describeMotion(c continuation) Motion {
	out := Motion{Forces: []Force{}, Planes: []Plane{}, Next: []int{}}
	for i, row := range c.rows {
		out.Bodies = append(out.Bodies, BodyMotion{d.bodies[i].name, c.motion[i].String(), row})
		out.MayJam = out.MayJam || row == rowChasesPositive || row == rowChasesNegative
	}
	loaded := c.network.loads(c.motion)
	for i, f := range c.network.forces {
		if f.to == d.frame() {
			continue
		}
		described := Force{
			Curve: d.curves[f.curve].name, From: d.bodies[f.from].name, On: d.bodies[f.to].name,
			Direction: f.direction.String(), Type: "compliant",
			Interface: bySign(c.network.advance(i, c.motion), "retreating", "stationary", "advancing"),
		}
		if f.constrained {
			described.Type = "motion-constrained"
		}
		if f.direction != 0 && (loaded[i] || loaded[reactionTo(i)]) {
			described.Magnitude = 1
		}
		out.Forces = append(out.Forces, described)
	}
	return out
}

func (d *Device) describePlane(f *flood) Plane {
	bodies := slices.DeleteFunc(slices.Clone(f.plane.bodies[:]), func(b int) bool { return b == d.frame() })
	out := Plane{Bodies: lists.Map(bodies, func(b int) string { return d.bodies[b].name }), Chain: []string{}}
	for _, o := range f.outcomes {
		ending := Ending{Events: append([]Event{}, o.events...)}
		for _, r := range o.regions {
			var where []Position
			for axis, b := range bodies {
				where = append(where, d.bodies[b].position(r[axis]))
			}
			ending.Where = append(ending.Where, where)
		}
		for _, event := range o.events {
			if !slices.Contains(out.Chain, event.Name) {
				out.Chain = append(out.Chain, event.Name)
			}
		}
		out.Endings = append(out.Endings, ending)
	}
	return out
}
