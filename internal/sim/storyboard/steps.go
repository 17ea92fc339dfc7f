package storyboard

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// grammar says which fields an action takes. Each other member is a list of keys.
type grammar struct {
	takes string
	// needs has keys of which at least one must be given.
	needs string
	// clashes has pairs "a/b" that exclude each other.
	clashes string
}

var grammars = map[Action]grammar{
	Walk:     {"agent to x dx backward seconds", "to x dx", "to/x to/dx x/dx"},
	Face:     {"agent side to seconds", "side to", "side/to"},
	Jump:     {"agent dx dy", "", ""},
	Reach:    {"agent thing side level gap x y seconds", "thing x y", "thing/x thing/y"},
	Grasp:    {"agent thing side level hands seconds", "thing", ""},
	Lift:     {"agent thing side level hands dx dy seconds", "", ""},
	Move:     {"agent to x y dx dy seconds", "to x y dx dy", "x/dx y/dy to/x to/y to/dx to/dy"},
	Turn:     {"agent angle seconds", "angle", ""},
	Place:    {"agent thing on x angle hands keep seconds", "", ""},
	Release:  {"agent thing", "", ""},
	Throw:    {"agent to x y speed angle spin", "to x speed", "to/x to/y to/speed x/speed y/speed"},
	Catch:    {"agent thing side", "thing", ""},
	Give:     {"agent to side x y", "to", ""},
	Push:     {"agent thing dx level seconds", "dx", ""},
	Hit:      {"agent thing speed angle spin side", "thing", ""},
	Rest:     {"agent seconds", "", ""},
	Pose:     {"agent thing keys linear", "keys", "agent/thing"},
	Wait:     {"agent seconds until thing", "seconds until", ""},
	Together: {"tracks", "tracks", ""},

	Hang:      {"agent thing on hands keep seconds", "on", ""},
	Stick:     {"agent thing on x y hands keep seconds", "on", "x/y"},
	Lean:      {"agent thing against on hands keep seconds", "against", ""},
	PutIn:     {"agent thing in hands keep seconds", "in", ""},
	TakeOut:   {"agent thing from hands", "thing", ""},
	Pour:      {"agent thing in on angle hands", "", "in/on"},
	Kick:      {"agent thing to speed angle spin", "thing", ""},
	KnockOver: {"agent thing side", "thing", ""},
	Slip:      {"agent thing to x dx hands", "", "to/x to/dx x/dx"},
}

// otherWords names the steps for some verbs that are no step themselves.
var otherWords = map[Action]string{
	"put": `"place" or "put-in"`, "put-down": `"place"`, "put-on": `"place"`, "pick-up": `"lift"`, "take": `"lift" or "take-out"`,
	"take-down": `"lift"`, "unhook": `"lift"`, "drop": `"release", or "slip" while walking`, "let-slip": `"slip"`, "dump": `"pour"`,
	"carry": `"lift" and then "walk"`, "topple": `"knock-over"`, "knock": `"knock-over"`, "attach": `"stick"`, "go": `"walk"`,
}

// HasAgent reports whether an agent takes the step, named or not.
func (s Step) HasAgent() bool {
	byThing := s.Do == Pose && s.Thing != "" || s.Do == Release && s.Thing != "" && s.Agent == ""
	return s.Do != Wait && s.Do != Together && !byThing
}

func (c checker) checkSteps(track Site, steps []Step) error {
	for i, step := range steps {
		site := track.Step(i, step)
		if err := c.checkStep(step); err != nil {
			return site.Fault(err)
		}
		for j, inner := range step.Tracks {
			if err := c.checkSteps(site.Track(j), inner); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c checker) checkStep(s Step) error {
	if advice, known := otherWords[Action(strings.ReplaceAll(string(s.Do), " ", "-"))]; known {
		return fmt.Errorf(`"do" cannot be %q; use %s`, s.Do, advice)
	}
	if err := required("do", s.Do, slices.Sorted(maps.Keys(grammars))...); err != nil {
		return err
	}
	if s.Do == Place && s.In != "" {
		return errors.New(`place takes no "in"; use "put-in"`)
	}
	if len(s.Tracks) > maxObjects {
		return fmt.Errorf("there are %d tracks, and the limit is %d", len(s.Tracks), maxObjects)
	}
	return cmp.Or(checkGrammar(s), c.checkNames(s), c.checkGoal(s), checkNumbers(s), checkKeys(s), c.checkLabel(s.Label))
}

func checkGrammar(s Step) error {
	if len(s.Tracks) > 0 {
		s.Tracks = [][]Step{nil} // its steps have their own turn
	}
	g, keys := grammars[s.Do], givenKeys(s)
	has := func(key string) bool { return slices.Contains(keys, key) }
	if err := onlyKeys(s, string(s.Do), "do label note", g.takes); err != nil {
		return err
	}
	if needs := strings.Fields(g.needs); len(needs) > 0 && !slices.ContainsFunc(needs, has) {
		return fmt.Errorf(`it needs "%s"`, strings.Join(needs, `" or "`))
	}
	for pair := range strings.FieldsSeq(g.clashes) {
		if a, b, _ := strings.Cut(pair, "/"); has(a) && has(b) {
			return fmt.Errorf("give %q or %q, not both", a, b)
		}
	}
	return nil
}

func (c checker) checkNames(s Step) error {
	if s.Agent != "" || s.HasAgent() && len(c.agents) != 1 {
		if err := required("agent", s.Agent, c.agents...); err != nil {
			return err
		}
	}
	if s.Thing != "" || s.Do == Push || s.Until == UntilImpact {
		if err := required("thing", s.Thing, c.things...); err != nil {
			return err
		}
	}
	targets, sides := slices.Concat(c.things, c.agents), []Direction{Left, Right, Top}
	switch s.Do {
	case Give:
		targets = c.agents
	case Move:
		targets = c.things
	case Face, Hit, KnockOver:
		sides = sides[:2]
	}
	return cmp.Or(oneOf("to", s.To, targets...), oneOf("on", s.On, c.surfaces()...),
		oneOf("in", s.In, c.things...), oneOf("from", s.From, c.things...), oneOf("against", s.Against, c.things...),
		oneOf("side", s.Side, sides...), oneOf("until", s.Until, UntilRest, UntilImpact))
}

// checkGoal refuses a goal of the wrong kind for its step.
func (c checker) checkGoal(s Step) error {
	goal := c.specs[s.On]
	hasHook := slices.ContainsFunc(c.things, func(name string) bool { return c.specs[name].Kind == Hook && c.specs[name].On == s.On })
	switch {
	case s.Thing != "" && slices.Contains([]string{s.On, s.In, s.From, s.Against, s.To}, s.Thing):
		return fmt.Errorf("%q is named twice; a thing cannot be its own goal or source", s.Thing)
	case s.Do == Hang && goal.Kind != Hook && !hasHook:
		return fmt.Errorf(`%q is no hook and has none; add a thing of kind "hook" that is "on" a wall or a ceiling, and hang it on that`, s.On)
	case s.Do == Stick && (!goal.IsFixed() || goal.Kind == Hook):
		return fmt.Errorf(`nothing can be stuck on %q; name a wall, a ceiling or another thing that is "fixed"`, s.On)
	case s.Do != Hang && s.Do != Stick && goal.IsBuilt():
		return fmt.Errorf(`nothing can rest "on" a %s; use "hang", "stick", or "lean" with "against"`, goal.Kind)
	case s.Do == Hang && s.Thing != "":
		return c.specs[s.Thing].Hangable()
	case s.Do == Pour:
		return cmp.Or(c.checkContainer("thing", s.Thing), c.checkContainer("in", s.In), within("angle", s.Angle, 1, 180))
	}
	return cmp.Or(c.checkContainer("in", s.In), c.checkContainer("from", s.From))
}

func checkNumbers(s Step) error {
	// shortest is the least time, in seconds, in which an agent does anything.
	shortest := 0.05
	if s.Do == Wait {
		shortest = 0
	}
	if s.Do == Jump {
		if err := cmp.Or(within("dy", s.DY, 0.02, 5), within("dx", s.DX, -5, 5)); err != nil {
			return err
		}
	}
	return cmp.Or(within("x", s.X, -maxCoordinate, maxCoordinate), within("y", s.Y, 0, maxCoordinate),
		within("dx", s.DX, -maxCoordinate, maxCoordinate), within("dy", s.DY, -maxCoordinate, maxCoordinate),
		within("angle", s.Angle, -maxDegrees, maxDegrees), within("spin", s.Spin, -maxDegrees, maxDegrees),
		within("speed", s.Speed, 0.1, maxSpeed), within("seconds", s.Seconds, shortest, MaxSeconds),
		within("level", s.Level, 0, 1), within("hands", s.Hands, 1, 2), within("gap", s.Gap, 0, maxCoordinate))
}

func checkKeys(s Step) error {
	last := 0.0
	for i, key := range s.Keys {
		err := cmp.Or(within("time", &key.Time, 0, MaxSeconds), within("x", key.X, -maxCoordinate, maxCoordinate), within("y", key.Y, 0, maxCoordinate),
			within("angle", key.Angle, -maxDegrees, maxDegrees), within("crouch", key.Crouch, 0, 1), within("lean", key.Lean, -30, 90))
		for _, foot := range Or(key.Feet, [2][2]float64{}) {
			err = cmp.Or(err, within("feet", &foot[0], -maxCoordinate, maxCoordinate), within("feet", &foot[1], 0, maxCoordinate))
		}
		if s.Thing != "" {
			err = cmp.Or(err, onlyKeys(key, "a thing's key", "", "time x y angle"))
		}
		if err == nil && key.Time <= last {
			err = fmt.Errorf(`"time" must be later than %v; the pose at the step's start is time 0`, last)
		}
		if err != nil {
			return fmt.Errorf("key %d: %w", i+1, err)
		}
		last = key.Time
	}
	return nil
}

func (c checker) checkLabel(label *Label) error {
	if label == nil {
		return nil
	}
	if label.Verb == "" || len(label.Roles) == 0 {
		return errors.New(`a label needs a "verb" and its "roles"`)
	}
	for _, role := range slices.Sorted(maps.Keys(label.Roles)) {
		if err := required(role, label.Roles[role], c.everyone()...); err != nil {
			return fmt.Errorf("label: %w", err)
		}
	}
	return within("key", label.Key, 0, 1)
}
