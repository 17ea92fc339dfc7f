package storyboard

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/movie"
)

// The limits of one clip.
const (
	// MaxSeconds is the longest that a clip may last.
	MaxSeconds = 600
	maxObjects = 50
	maxCorners = 64
	// maxCoordinate is how far from the origin anything may be put, in metres.
	maxCoordinate = 1000
	// A thing's size lies between these, in metres. The least is fifty times the gap at which things rest.
	minSize, maxSize = 0.01, 100
	maxSpeed         = 50
	maxDegrees       = 3600
)

// Check reports the first thing that is wrong with a storyboard, as far as can be told without playing it.
func (b *Storyboard) Check() error {
	err := cmp.Or(within("fps", b.FPS, 1, 240), within("jitter", &b.Jitter, 0, 0.1), within("missing", &b.Missing, 0, 0.9))
	switch count := len(b.Things) + len(b.Agents); {
	case err != nil:
		return err
	case count == 0:
		return errors.New(`there is nothing to draw: add "things" or "agents"`)
	case count > maxObjects:
		return fmt.Errorf("there are %d things and agents, and the limit is %d", count, maxObjects)
	}
	c := checker{specs: map[string]Thing{}}
	for i, thing := range b.Things {
		if err := cmp.Or(c.checkNewName(thing.Name), c.checkThing(thing)); err != nil {
			return thing.Site(i).Fault(err)
		}
		c.things, c.specs[thing.Name] = append(c.things, thing.Name), thing
	}
	for i, agent := range b.Agents {
		if err := cmp.Or(c.checkNewName(agent.Name), checkAgent(agent)); err != nil {
			return agent.Site(i).Fault(err)
		}
		c.agents = append(c.agents, agent.Name)
	}
	return c.checkSteps(Site{}, b.Steps)
}

// checker holds the names that have been declared.
type checker struct {
	things, agents []string
	specs          map[string]Thing
}

func (c checker) surfaces() []string { return append([]string{movie.GroundName}, c.things...) }
func (c checker) everyone() []string { return append(c.surfaces(), c.agents...) }

func (c checker) checkNewName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New(`it needs a "name"`)
	case name == movie.GroundName:
		return errors.New("that is the floor's name; choose another")
	case slices.Contains(c.everyone(), name):
		return errors.New("that name is taken; choose another")
	}
	return nil
}

func (c checker) checkThing(t Thing) error {
	if advice, known := otherKinds[t.Kind]; known {
		return fmt.Errorf(`"kind" cannot be %q; use %s`, t.Kind, advice)
	}
	if err := cmp.Or(required("kind", t.Kind, slices.Sorted(maps.Keys(kindSpecs))...), c.listedEarlier("on", t.On), c.listedEarlier("in", t.In),
		c.listedEarlier("against", t.Against), c.checkContainer("in", t.In), c.checkMounting(t)); err != nil {
		return err
	}
	switch {
	case t.In != "" && (t.On != "" || t.Y != nil || t.Against != ""):
		return errors.New(`a thing that is "in" another takes no "on", "y" or "against"`)
	case t.Against != "" && (t.X != nil || t.Y != nil || t.Angle != 0):
		return errors.New(`"against" decides where a thing is, so leave out "x", "y" and "angle"`)
	case t.Handle && t.Open:
		return errors.New(`give "handle" or "open", not both`)
	case t.Side != "" && t.Kind != Hook && !t.HasHandle():
		return errors.New(`"side" is the way that a handle opens, and it has none`)
	case t.On != "" && t.Y != nil && c.specs[t.On].Kind != Wall && t.Kind != Hook:
		return errors.New(`give "on" or "y", not both`)
	case t.Kind == Shelf && t.On == "" && t.Y == nil:
		return errors.New(`a shelf needs "y", its height above the floor`)
	case t.IsFixed() && (t.Velocity != nil || t.Spin != 0):
		return errors.New(`a fixed thing cannot move; add "fixed": false`)
	}
	velocity := Or(t.Velocity, [2]float64{})
	common, own := "name kind tags friction bounce", kindSpecs[t.Kind].placed+" "+kindSpecs[t.Kind].takes
	if !t.IsBuilt() {
		common += " x y on in against angle fixed mass velocity spin"
	}
	return cmp.Or(
		onlyKeys(t, "a "+string(t.Kind), common, own), oneOf("side", t.Side, Left, Right),
		within("x", t.X, -maxCoordinate, maxCoordinate), within("y", t.Y, 0, maxCoordinate), within("angle", &t.Angle, -maxDegrees, maxDegrees),
		within("width", t.Width, minSize, maxSize), within("height", t.Height, minSize, maxSize), within("sides", t.Sides, 3, maxCorners),
		within("friction", t.Friction, 0, 10), within("bounce", t.Bounce, 0, 1), within("spin", &t.Spin, -maxDegrees, maxDegrees),
		within("mass", t.Mass, minMass, maxMass), within("velocity", new(math.Hypot(velocity[0], velocity[1])), 0, maxSpeed), checkPoints(t))
}

// minMass and maxMass bound a thing's mass, in kilograms. Under a thing that is far heavier, the contact forces do not settle.
const minMass, maxMass = 0.01, 100

// otherKinds says how to make some things that have no kind of their own.
var otherKinds = map[Kind]string{
	"apple": `a "ball" with "width": 0.08 and "bounce": 0.1`, "basket": `a "bowl"`, "bin": `a "box" with "open": true`,
	"crate": `a "box" with "open": true`, "mug": `a "cup"`, "nail": `a "hook"`, "peg": `a "hook"`, "stick": `a "pole"`,
	"ladder": `a "pole"`, "stool": `a small "table"`, "tray": `a "plank"`, "poster": `a small "plank"`,
	"picture": `a "box" with "handle": true`,
}

func (c checker) listedEarlier(field, name string) error {
	if name != "" && !slices.Contains(c.surfaces(), name) {
		return fmt.Errorf(`%q must name a thing that is listed earlier, not %q%s`, field, name, suggest.Hint(name, c.surfaces()))
	}
	return nil
}

func (c checker) checkContainer(field, name string) error {
	if name != "" && !c.specs[name].IsContainer() {
		return fmt.Errorf(`%q must name a container, and %q is none; use a bowl, a cup, or a box or bag with "open": true`, field, name)
	}
	return nil
}

// Hangable refuses a thing that has nothing to hang by.
func (t Thing) Hangable() error {
	if !t.HasHandle() {
		return fmt.Errorf(`%q has no handle to hang by; make it a bag that is not "open", or give a box, ball, bottle or plank "handle": true`, t.Name)
	}
	return nil
}

// checkMounting covers the parts of the room, and the things that start on them.
func (c checker) checkMounting(t Thing) error {
	switch host := c.specs[t.On].Kind; {
	case t.Kind == Wall && t.X == nil:
		return errors.New(`a wall needs "x"`)
	case t.Kind == Hook && host != Wall && host != Ceiling:
		return errors.New(`a hook must be "on" a wall or a ceiling that is listed earlier`)
	case host == Wall && t.X != nil, host == Hook && t.X != nil:
		return fmt.Errorf(`%q decides where it is, so leave out "x"`, t.On)
	case t.Against == movie.GroundName:
		return errors.New(`nothing leans "against" the floor; name a wall or a piece of furniture`)
	case c.specs[t.On].IsBuilt() && (t.Velocity != nil || t.Spin != 0 || t.Against != ""):
		return fmt.Errorf(`what starts on a %s takes no "velocity", "spin" or "against"`, host)
	case host == Hook:
		return t.Hangable()
	}
	return nil
}

func checkPoints(t Thing) error {
	if t.Kind != Polygon {
		return nil
	}
	if n := len(t.Points); n < 2 || n == 2 && !t.Open || n > maxCorners {
		return fmt.Errorf(`a polygon needs 3 to %d "points", or 2 if it is "open"; it has %d`, maxCorners, n)
	}
	for _, p := range t.Points {
		if err := cmp.Or(within("points", &p[0], -maxCoordinate, maxCoordinate), within("points", &p[1], -maxCoordinate, maxCoordinate)); err != nil {
			return err
		}
	}
	for i, edge := range t.Outline() {
		if edge.Len() < minSize/10 {
			return fmt.Errorf("points %d and %d are in one place; leave one out", i+1, (i+1)%len(t.Points)+1)
		}
	}
	return nil
}

func checkAgent(a Agent) error {
	if err := cmp.Or(required("kind", a.Kind, Person, Hand), within("x", &a.X, -maxCoordinate, maxCoordinate)); err != nil {
		return err
	}
	if a.Kind == Person {
		return cmp.Or(onlyKeys(a, "a person", "name kind tags x", "facing size style"), within("size", a.Size, 0.5, 5),
			oneOf("facing", a.Facing, Left, Right), oneOf("style", a.Style, "plain", "feet"))
	}
	return cmp.Or(within("y", a.Y, minSize, maxCoordinate), within("size", a.Size, 0.03, 1),
		oneOf("facing", a.Facing, Left, Right, Down), oneOf("style", a.Style, "claw", "pad", "pointer"))
}

func within[T int | float64](field string, value *T, low, high T) error {
	if value != nil && !(*value >= low && *value <= high) {
		return fmt.Errorf("%q must be from %v to %v, not %v", field, low, high, *value)
	}
	return nil
}

// oneOf refuses a word that is neither empty nor among the options.
func oneOf[T ~string](field string, word T, options ...T) error {
	if word == "" {
		return nil
	}
	return required(field, word, options...)
}

func required[T ~string](field string, word T, options ...T) error {
	if slices.Contains(options, word) {
		return nil
	}
	words := lists.Map(options, func(option T) string { return string(option) })
	hint := suggest.Hint(string(word), words)
	switch {
	case len(words) == 0:
		hint = "; the storyboard has none"
	case hint == "":
		hint = "; choose from " + strings.Join(words, ", ")
	}
	if word == "" {
		return fmt.Errorf("%q is missing%s", field, hint)
	}
	return fmt.Errorf("%q cannot be %q%s", field, word, hint)
}

// givenKeys returns the keys of the fields that are set, in alphabetical order.
func givenKeys[T Thing | Agent | Step | Key](value T) []string {
	var fields map[string]json.RawMessage
	if data, err := json.Marshal(value); err != nil || json.Unmarshal(data, &fields) != nil {
		return nil // only a number that is not finite fails, and its range is checked too
	}
	return slices.Sorted(maps.Keys(fields))
}

// onlyKeys refuses a field that would have no effect. Common and own are lists of keys.
func onlyKeys[T Thing | Agent | Step | Key](value T, what, common, own string) error {
	for _, key := range givenKeys(value) {
		if !slices.Contains(strings.Fields(common+" "+own), key) {
			return fmt.Errorf("%s takes no %q; it takes %s", what, key, strings.Join(strings.Fields(own), ", "))
		}
	}
	return nil
}
