// Package explain says, in data and in words, what holds an object up and why a verb did or did not apply.
package explain

import (
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
	"golang.org/x/text/unicode/norm"
)

// Holding says what holds one object up in one frame.
type Holding struct {
	Object string `json:"object"`
	Frame  int    `json:"frame"`
	// Seen is false while the object is out of view. Nothing else is known then.
	Seen      bool `json:"seen"`
	Supported bool `json:"supported"`
	// Reading is the state that perception chose for it, with the runner-up. It is nil under a given model.
	Reading *observation.Reading `json:"reading,omitempty"`
	// Touches lists what it meets on one layer or is joined to, and the ground if it stands on that.
	Touches []string `json:"touches"`
	// Supporters lists each thing without which it would fall, the nearest first.
	Supporters []Supporter `json:"supporters"`
	// HoldsUp lists what would fall without it.
	HoldsUp []string `json:"holds_up"`
	// Assumptions lists the parts of the model that concern it, or without which it would fall.
	Assumptions []Assumption `json:"assumptions"`
	// Declarations lists what the movie declares in this frame about it and its supporters.
	Declarations []Declaration `json:"declarations"`
	// Corrections is nil unless a corrections file was applied to the movie.
	Corrections *timeline.Corrections `json:"corrections,omitempty"`
}

// Supporter is a thing without which the object would fall.
type Supporter struct {
	Name      string             `json:"name"`
	Kind      ontology.Kind      `json:"kind,omitempty"`
	Direction ontology.Direction `json:"direction,omitempty"`
	// Indirect marks a supporter that does not touch the object.
	Indirect bool `json:"indirect"`
	// WouldFall lists all that would fall without the supporter.
	WouldFall []string `json:"would_fall"`
}

// Declaration is a movie's own word on two objects.
type Declaration struct {
	Assumption movie.Assumption `json:"assumption"`
	Objects    [2]string        `json:"objects"`
	Holds      bool             `json:"holds"`
	Start      int              `json:"start"`
	End        int              `json:"end"`
	Kind       string           `json:"kind,omitempty"`
	// Correction is its place in a corrections file, if it comes from one.
	Correction string `json:"correction,omitempty"`
}

// question is one question about one scene.
type question struct {
	engine  *ontology.Engine
	scene   *ontology.Scene
	support ontology.Support
	// owner has each segment's object, or noObject.
	owner    []int
	declared []Declaration
	// corrected names the objects that a corrections file fixes or makes agents.
	corrected []string
}

// noObject is the owner of a segment that has none. It is neither an index nor the floor.
const noObject = ontology.Floor - 1

// Object explains the named object in one frame of an observation.
func Object(engine *ontology.Engine, o *observation.Observation, name string, frame int) (*Holding, error) {
	scene, declared := o.SceneAt(frame), o.Movie().Declared
	q := &question{engine: engine, scene: scene, owner: slices.Repeat([]int{noObject}, len(scene.Segments))}
	object, err := q.find(name)
	if err != nil {
		return nil, err
	}
	h := &Holding{
		Object: q.name(object), Frame: frame, Seen: len(q.visible(scene.Objects[object].Segments)) > 0,
		Touches: []string{}, Supporters: []Supporter{}, HoldsUp: []string{}, Assumptions: []Assumption{}, Declarations: []Declaration{},
	}
	if h.Corrections = pipeline.Corrections(o.Movie(), new(o.Friction())); h.Corrections != nil {
		for key, names := range map[string][]string{"fixed": o.Movie().Fixed, "agents": o.Movie().Agents} {
			if slices.Contains(h.Corrections.Keys, key) {
				q.corrected = append(q.corrected, names...)
			}
		}
	}
	if !h.Seen {
		return h, nil
	}
	h.Reading = o.ReadingAt(object, frame)
	if q.support, err = engine.Support(scene); err != nil {
		return nil, fmt.Errorf("frame %d: %w", frame, err)
	}
	h.Supported, h.HoldsUp = q.support.Supported[object], q.supportedBy(object)
	concerned := []string{h.Object}
	for _, s := range q.support.Supports {
		if s.Of == object {
			h.Supporters = append(h.Supporters, Supporter{q.name(s.By), s.Kind, s.Direction, !s.Direct, q.supportedBy(s.By)})
			concerned = append(concerned, q.name(s.By))
		}
	}
	// What would bring down the least is nearest to the object.
	slices.SortStableFunc(h.Supporters, func(a, b Supporter) int { return len(a.WouldFall) - len(b.WouldFall) })
	for _, d := range declared {
		if d.Start <= frame && frame <= d.End {
			q.declared = append(q.declared, Declaration{d.Assumption, d.Objects, d.Holds, d.Start, d.End, d.Kind, d.Correction})
			if shareAny(d.Objects[:], concerned) {
				h.Declarations = append(h.Declarations, q.declared[len(q.declared)-1])
			}
		}
	}
	if h.Assumptions, err = q.testAssumptions(object, concerned); err != nil {
		return nil, fmt.Errorf("frame %d: %w", frame, err)
	}
	h.Touches = q.touches(o, object, frame)
	return h, nil
}

// find returns the index of the named object, and notes whose each segment is.
func (q *question) find(name string) (int, error) {
	var names []string
	for i, object := range q.scene.Objects {
		names = append(names, norm.NFC.String(object.Name))
		for _, segment := range object.Segments {
			q.owner[segment] = i
		}
	}
	if object := slices.Index(names, norm.NFC.String(name)); object >= 0 {
		return object, nil
	}
	const mostListed = 12
	hint := suggest.Hint(name, names)
	if len(names) <= mostListed {
		hint = fmt.Sprintf(", only %q%s", names, hint)
	}
	return 0, fmt.Errorf("there is no object %q%s", name, hint)
}

func (q *question) name(object int) string {
	if object == ontology.Floor {
		return movie.GroundName
	}
	return q.scene.Objects[object].Name
}

func (q *question) visible(segments []int) []int {
	return slices.DeleteFunc(slices.Clone(segments), func(s int) bool { return !q.scene.Segments[s].Seen() })
}

func (q *question) supportedBy(object int) []string {
	names := []string{}
	for _, s := range q.support.Supports {
		if s.By == object {
			names = append(names, q.name(s.Of))
		}
	}
	return names
}

// touches names what the timeline has an object in contact with, the floor first.
func (q *question) touches(o *observation.Observation, object, frame int) []string {
	var others []int
	for _, fact := range o.Facts(timeline.Contacts) {
		if (fact.A == object || fact.B == object) && fact.Contains(frame) {
			others = append(others, fact.A+fact.B-object)
		}
	}
	slices.Sort(others)
	names := []string{}
	for _, other := range slices.Compact(others) {
		names = append(names, q.name(other))
	}
	return names
}

func shareAny[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}
