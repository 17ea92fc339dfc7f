package process

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/timeline"
)

// ChangeKind says what a change is.
type ChangeKind string

// The kinds of change. The first four are of an instance, and the others of a quantity.
const (
	Active      ChangeKind = "active"      // its preconditions and its quantity conditions hold
	Dormant     ChangeKind = "dormant"     // only its preconditions hold
	Interrupted ChangeKind = "interrupted" // its preconditions have ceased to hold
	Ended       ChangeKind = "ended"       // a bump opened it, and its quantity conditions have ceased to hold
	Landmark    ChangeKind = "landmark"    // it reaches a landmark
	Turned      ChangeKind = "direction"   // its direction changes
)

// Change is something that the engine tells the world.
type Change struct {
	Time float64 `json:"time"`
	// Frame is the first frame that shows it, where there is a movie and the movie lasts that long.
	Frame        *int           `json:"frame,omitempty"`
	Kind         ChangeKind     `json:"kind"`
	Process      string         `json:"process,omitempty"`
	Participants timeline.Roles `json:"participants,omitempty"`
	*Reading
}

// Reading is the state of one quantity.
type Reading struct {
	Object   string  `json:"object"`
	Quantity string  `json:"quantity"`
	Value    float64 `json:"value"`
	Unit     string  `json:"unit,omitempty"`
	// Outdated says that Value is the last that was known: it has since changed at a rate that the domain does not give.
	Outdated bool `json:"outdated,omitempty"`
	// Landmark is the one that it is at. Otherwise Above and Below are its neighbours, if it has them.
	Landmark  string    `json:"landmark,omitempty"`
	Above     string    `json:"above,omitempty"`
	Below     string    `json:"below,omitempty"`
	Direction Direction `json:"direction"`
}

func (v *variable) reading(place int, value float64, way Direction) *Reading {
	if compare(value, 0, v.scale()) == 0 {
		value = 0
	}
	r := &Reading{Object: v.owner.name, Quantity: v.name, Value: roundOff(value), Unit: v.unit, Outdated: v.outdated, Direction: way}
	names := v.landmarkNames.List
	if isLandmark(place) {
		r.Landmark = names[place/2]
		return r
	}
	if place > 0 {
		r.Above = names[place/2-1]
	}
	if place/2 < len(names) {
		r.Below = names[place/2]
	}
	return r
}

func (e *engine) readings() []*Reading {
	readings := make([]*Reading, len(e.variables))
	for i, v := range e.variables {
		readings[i] = v.reading(v.place, v.value, v.direction)
	}
	return readings
}

// roundOff drops the last digits of a number, which hold only rounding.
func roundOff(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return x
}

func (in *instance) participants() timeline.Roles {
	roles := make(timeline.Roles, len(in.objects))
	for i, o := range in.objects {
		roles[i] = timeline.Role{Name: in.roles.List[i], Object: o.name}
	}
	return roles
}

func (in *instance) label() string { return instanceLabel(in.name, in.participants()) }

func instanceLabel(process string, roles timeline.Roles) string {
	return process + "(" + strings.Join(lists.Map(roles, func(r timeline.Role) string { return r.Object }), ", ") + ")"
}

// Amount is the value with its unit.
func (r *Reading) Amount() string {
	if r.Outdated {
		return "an unknown value"
	}
	return strings.TrimSpace(fmt.Sprintf("%.6g %s", r.Value, r.Unit))
}

// Place says where the value lies among the landmarks. It is empty if there are none.
func (r *Reading) Place() string {
	switch {
	case r.Outdated:
		return ""
	case r.Above != "" && r.Below != "":
		return "between " + r.Above + " and " + r.Below
	case r.Above != "":
		return "above " + r.Above
	case r.Below != "":
		return "below " + r.Below
	}
	return r.Landmark
}

func (c Change) String() string {
	switch c.Kind {
	case Landmark:
		return fmt.Sprintf("%s.%s reaches %s (%s)", c.Object, c.Quantity, c.Landmark, c.Amount())
	case Turned:
		how := map[Direction]string{Rising: "rises from", Falling: "falls from", Steady: "stays at", Ambiguous: "is ambiguous, and is held at"}
		return fmt.Sprintf("%s.%s %s %s", c.Object, c.Quantity, how[c.Direction], c.Amount())
	case Ended:
		return instanceLabel(c.Process, c.Participants) + " ends"
	}
	return instanceLabel(c.Process, c.Participants) + " is " + string(c.Kind)
}
