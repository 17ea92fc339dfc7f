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

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/movie"
)

// The limits of one clip.
const (
	// MaxSeconds is the longest that a clip may last.
	MaxSeconds = 600
	maxCast    = 50
	maxCorners = 64
	// extent is how far from the origin anything may be put, in metres.
	extent = 1000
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
	case count > maxCast:
		return fmt.Errorf("there are %d things and agents, and the limit is %d", count, maxCast)
	}
	var c cast
	for i, thing := range b.Things {
		if err := cmp.Or(c.fresh(thing.Name), c.checkThing(thing)); err != nil {
			return fmt.Errorf("thing %d (%q): %w", i+1, thing.Name, err)
		}
		c.things = append(c.things, thing.Name)
	}
	for i, agent := range b.Agents {
		if err := cmp.Or(c.fresh(agent.Name), checkAgent(agent)); err != nil {
			return fmt.Errorf("agent %d (%q): %w", i+1, agent.Name, err)
		}
		c.agents = append(c.agents, agent.Name)
	}
	return c.checkSteps("", b.Steps)
}

// cast holds the names that have been declared.
type cast struct{ things, agents []string }

func (c cast) surfaces() []string { return append([]string{movie.GroundName}, c.things...) }
func (c cast) everyone() []string { return append(c.surfaces(), c.agents...) }

func (c cast) fresh(name string) error {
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

func (c cast) checkThing(t Thing) error {
	if err := required("kind", t.Kind, slices.Sorted(maps.Keys(models))...); err != nil {
		return err
	}
	switch {
	case t.On != "" && t.Y != nil:
		return errors.New(`give "on" or "y", not both`)
	case t.Kind == Shelf && t.On == "" && t.Y == nil:
		return errors.New(`a shelf needs "y", its height above the floor`)
	case t.IsFixed() && (t.Velocity != nil || t.Spin != 0):
		return errors.New(`a fixed thing cannot move; add "fixed": false`)
	case t.On != "" && !slices.Contains(c.surfaces(), t.On):
		return fmt.Errorf(`"on" must name a thing that is listed earlier, not %q%s`, t.On, suggest.Hint(t.On, c.surfaces()))
	}
	velocity := Or(t.Velocity, [2]float64{})
	return cmp.Or(
		only(t, "a "+string(t.Kind), "name kind tags x y on angle fixed friction bounce velocity spin", models[t.Kind].takes),
		within("x", t.X, -extent, extent), within("y", t.Y, 0, extent), within("angle", &t.Angle, -maxDegrees, maxDegrees),
		within("width", t.Width, minSize, maxSize), within("height", t.Height, minSize, maxSize), within("sides", t.Sides, 3, maxCorners),
		within("friction", t.Friction, 0, 10), within("bounce", t.Bounce, 0, 1), within("spin", &t.Spin, -maxDegrees, maxDegrees),
		within("velocity", new(math.Hypot(velocity[0], velocity[1])), 0, maxSpeed), checkPoints(t))
}

func checkPoints(t Thing) error {
	if t.Kind != Polygon {
		return nil
	}
	if n := len(t.Points); n < 2 || n == 2 && !t.Open || n > maxCorners {
		return fmt.Errorf(`a polygon needs 3 to %d "points", or 2 if it is "open"; it has %d`, maxCorners, n)
	}
	for _, p := range t.Points {
		if err := cmp.Or(within("points", &p[0], -extent, extent), within("points", &p[1], -extent, extent)); err != nil {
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
	if err := cmp.Or(required("kind", a.Kind, Person, Hand), within("x", &a.X, -extent, extent)); err != nil {
		return err
	}
	if a.Kind == Person {
		return cmp.Or(only(a, "a person", "name kind tags x", "facing size style"), within("size", a.Size, 0.5, 5),
			oneOf("facing", a.Facing, Left, Right), oneOf("style", a.Style, "plain", "feet"))
	}
	return cmp.Or(within("y", a.Y, minSize, extent), within("size", a.Size, 0.03, 1),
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
	words := make([]string, len(options))
	for i, option := range options {
		words[i] = string(option)
	}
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

// given returns the keys of the fields that are set, in alphabetical order.
func given[T Thing | Agent | Step | Key](value T) []string {
	var fields map[string]json.RawMessage
	if data, err := json.Marshal(value); err != nil || json.Unmarshal(data, &fields) != nil {
		return nil // only a number that is not finite fails, and its range is checked too
	}
	return slices.Sorted(maps.Keys(fields))
}

// only refuses a field that would have no effect. Common and own are lists of keys.
func only[T Thing | Agent | Step | Key](value T, what, common, own string) error {
	for _, key := range given(value) {
		if !slices.Contains(strings.Fields(common+" "+own), key) {
			return fmt.Errorf("%s takes no %q; it takes %s", what, key, strings.Join(strings.Fields(own), ", "))
		}
	}
	return nil
}
