package process

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/fields"
)

// object is a thing in the world, with its own copy of each quantity of its classes.
type object struct {
	name      string
	classes   []int
	variables []*variable
	names     fields.Names
}

// variable is one quantity of one object.
type variable struct {
	*quantity
	owner *object
	value float64
	// held keeps the value whatever acts on it, as a thermostat does.
	held bool
	// outdated says that it has changed by an amount that is not known, so that value is only the last that was.
	outdated bool
	// lowest and highest are the extremes so far.
	lowest, highest float64
	// place is 2i+1 at landmark i, and even between landmarks.
	place int
	// numerator and denominator are set for a ratio.
	numerator, denominator *variable

	// influences and links are what the open instances, and its class, do to it.
	influences []activeInfluence
	links      []link
	// pinned holds it at a threshold that it is pushed against from both sides, at rates that are not known.
	pinned bool
	// trend is valid while epoch is the engine's.
	trend trend
	epoch int

	// direction and course are how it has gone on since the last event.
	direction Direction
	course    course
	history   []piece
}

// activeInfluence is an influence of an instance.
type activeInfluence struct {
	by *instance
	*influence
}

// link is a proportionality. It is an instance's, or with none its class's.
type link struct {
	by     *instance
	source *variable
	strength
}

func (o *object) variable(q *quantity) *variable {
	i, _ := o.names.Index(q.name)
	return o.variables[i]
}

func (o *object) find(name string) (*variable, error) {
	if i, ok := o.names.Index(name); ok {
		return o.variables[i], nil
	}
	return nil, o.names.Unknown(name)
}

// instantiate makes an object. With an error, it returns the key of the description that is at fault.
func (d *Domain) instantiate(from declared) (o *object, key string, err error) {
	o = &object{name: from.Name, names: fields.Names{Kind: from.Name + " quantity"}}
	for _, name := range from.Classes {
		if err := d.addClass(o, name); err != nil {
			return nil, "classes", err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(from.Values)) {
		v, err := o.find(name)
		if err == nil {
			err = v.accept(from.Values[name])
		}
		if err != nil {
			return nil, "values", err
		}
		v.value = from.Values[name]
	}
	for _, name := range from.Held {
		v, err := o.find(name)
		if err != nil {
			return nil, "held", err
		}
		v.held = true
	}
	o.derive()
	return o, "", nil
}

// accept checks a value that is to be given to a variable from outside.
func (v *variable) accept(value float64) error {
	if v.ratio != nil {
		return fmt.Errorf("%s is a ratio; give a value to %s or %s instead", v.name, v.ratio[0].name, v.ratio[1].name)
	}
	if math.Abs(value) > maxNumber {
		return fmt.Errorf("a value may be at most %g in size", float64(maxNumber))
	}
	return nil
}

func (d *Domain) addClass(o *object, name string) error {
	class, ok := d.classNames.Index(name)
	if !ok {
		return d.classNames.Unknown(name)
	}
	if slices.Contains(o.classes, class) {
		return nil
	}
	o.classes = append(o.classes, class)
	for _, q := range d.classes[class].quantities {
		if o.names.Add(q.name) < len(o.variables) {
			return fmt.Errorf("two classes of %s have a quantity called %s; rename one", o.name, q.name)
		}
		o.variables = append(o.variables, &variable{quantity: q, owner: o, value: q.value, direction: Steady})
	}
	return nil
}

// derive adds to each starting value what its class's proportionalities give it.
func (o *object) derive() {
	done := map[*variable]bool{}
	var settle func(v *variable) float64
	settle = func(v *variable) float64 {
		if !done[v] {
			done[v] = true
			for _, p := range v.follows {
				if p.known {
					v.value += p.size * settle(o.variable(p.source.quantity))
				}
			}
		}
		return v.value
	}
	for _, v := range o.variables {
		if settle(v); v.ratio != nil {
			v.numerator, v.denominator = o.variable(v.ratio[0]), o.variable(v.ratio[1])
			if d := settle(v.denominator); d != 0 {
				v.value = settle(v.numerator) / d
			}
		}
		v.lowest, v.highest = v.value, v.value
		v.place = v.locate()
	}
}

// rounding is the share of a quantity's size within which two values, or two rates, are the same.
const rounding = 1e-10

// compare tells whether a is below, at or above b, among values of the given size.
func compare(a, b, scale float64) int {
	switch slack := rounding * max(scale, math.Abs(a), math.Abs(b)); {
	case a < b-slack:
		return -1
	case a > b+slack:
		return +1
	}
	return 0
}

// scale is the size of the values that it has taken, against which rounding is judged.
func (v *variable) scale() float64 { return max(-v.lowest, v.highest) }

// landmarkPlace returns the place of the landmark that has an index.
func landmarkPlace(index int) int { return 2*index + 1 }

func isLandmark(place int) bool { return place%2 == 1 }

// locate returns the place of the value among the landmarks.
func (v *variable) locate() int {
	i, at := slices.BinarySearchFunc(v.landmarks, v.value, func(landmark, value float64) int { return compare(landmark, value, v.scale()) })
	if at {
		return landmarkPlace(i)
	}
	return 2 * i
}

func (v *variable) isZero() bool { return compare(v.value, 0, v.scale()) == 0 }
