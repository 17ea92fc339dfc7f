// Package process runs the processes of Qualitative Process Theory beside a world that changes.
//
// It follows Cavazza, Hartley, Lugrin and Le Bras, "Qualitative Physics in Virtual Environments". The world, which
// is a perceived movie or a stream of events, opens and interrupts instances of processes. The engine resolves their
// influences, follows one history, and says when a landmark is reached.
//
// Between two events every rate is constant, so the engine goes from one to the next exactly and takes no small steps.
// Times are in seconds from 0.
package process

import "github.com/abigail/abigail/internal/base/fields"

// Domain is a checked domain file. It never changes.
type Domain struct {
	name string
	// file places the faults that only show beside a movie.
	file *fields.Checker

	classNames, processNames fields.Names
	classes                  []class
	processes                []process
	objects                  []declared
	given                    []fact
}

type class struct {
	names      fields.Names
	quantities []*quantity
}

// quantity is a kind of amount that each object of a class has.
type quantity struct {
	name, unit string
	// at is where it is declared.
	at fields.Path
	// value is where it starts, before its proportionalities are added.
	value         float64
	landmarkNames fields.Names
	// landmarks ascend.
	landmarks []float64
	// follows holds the proportionalities of its class, which always apply.
	follows []proportion
	// ratio, if set, holds its numerator and denominator.
	ratio *[2]*quantity

	// influenced says that some process influences it directly, and sources lists all that it can follow.
	influenced bool
	sources    []*quantity
}

func (q *quantity) derived() bool { return len(q.sources) > 0 }

// operand is a quantity of one participant, or else a constant.
type operand struct {
	role     int
	quantity *quantity
	constant float64
}

// strength is the size of an influence or a proportionality, of which only the sign need be known.
type strength struct {
	// size carries the sign. It is 1 or -1 when the strength is not known.
	size  float64
	known bool
}

// proportion is Q+ or Q-: target changes when source does.
type proportion struct {
	target, source operand
	strength
}

// influence is I+ or I-: a term of a quantity's derivative.
type influence struct {
	on operand
	strength
	// times, if it has a quantity, multiplies the rate.
	times      operand
	negligible bool
}

// condition says that one operand is more than another, or as much.
type condition struct {
	more, less operand
	orEqual    bool
}

// precondition is a test on the world.
type precondition struct {
	at        fields.Path
	predicate string
	roles     []int
	negated   bool
}

type process struct {
	name  string
	roles fields.Names
	// classes lists, for each role, the classes that an object must have.
	classes       [][]int
	preconditions []precondition
	conditions    []condition
	influences    []influence
	proportions   []proportion
	// timescale is the process's unit of time in seconds, or 0 if it states none.
	timescale float64
	// replaces lists the earlier processes that it is a special case of.
	replaces []int
}

// declared is an object as a file or a stream describes it.
type declared struct {
	Name    string             `json:"name"`
	About   string             `json:"about"`
	Classes []string           `json:"classes"`
	Values  map[string]float64 `json:"values"`
	Held    []string           `json:"held"`
	Unseen  bool               `json:"unseen"`
}

// fact is a predicate with the names of its objects.
type fact struct {
	predicate string
	objects   []string
}

// The predicates that the engine knows something about. Any other is only a name.
const (
	contacts = "contacts"
	attached = "attached"
	inside   = "inside"
	// collides holds for an instant. A process that it opens goes on for as long as its other conditions hold.
	collides = "collides"
)

func symmetric(predicate string) bool {
	return predicate == contacts || predicate == attached || predicate == collides
}
