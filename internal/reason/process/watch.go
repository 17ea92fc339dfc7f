package process

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/fields"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/timeline"
	"golang.org/x/text/unicode/norm"
)

// maxChanges bounds the history of one movie.
const maxChanges = 1_000_000

// World is what was perceived in a movie.
type World struct {
	events.Source
	// Signatures declares the source's predicates, and Objects gives the tags of its objects.
	Signatures []events.Signature
	Objects    []timeline.Object
}

// History is what the processes of a domain did during a movie.
type History struct {
	Domain  string   `json:"domain"`
	Changes []Change `json:"changes"`
	Tiers   []Tier   `json:"tiers"`
	// Seconds is when the history ends, and Quantities holds the state then.
	Seconds    float64    `json:"seconds"`
	Quantities []*Reading `json:"quantities"`
	// Absent lists the domain's objects that the movie lacks.
	Absent []string `json:"absent_objects,omitempty"`

	engine *engine
	world  World
	// entities gives each of the engine's objects its entity in the world. Those that are unseen follow the world's own.
	entities []int
}

// gives reports whether the domain states facts of a predicate itself.
func (d *Domain) gives(predicate string) bool {
	return slices.ContainsFunc(d.given, func(f fact) bool { return f.predicate == predicate })
}

// perceived leaves out the predicates that yield their names to the domain's own.
func (d *Domain) perceived(signatures []events.Signature) []events.Signature {
	return slices.DeleteFunc(slices.Clone(signatures), func(s events.Signature) bool { return s.Yields && d.gives(s.Name) })
}

// Check reports a precondition that a movie cannot answer.
func (d *Domain) Check(signatures []events.Signature) error {
	signatures = d.perceived(signatures)
	known := fields.Names{Kind: "predicate"}
	for _, s := range signatures {
		known.Add(s.Name)
	}
	for _, p := range d.processes {
		for _, pre := range p.preconditions {
			i, ok := known.Index(pre.predicate)
			switch {
			case !ok && d.gives(pre.predicate):
			case !ok:
				return d.file.Errorf(pre.at, "%v (\"abigail lexicon --predicates\" lists what can be perceived)", known.Unknown(pre.predicate))
			case signatures[i].Unit != "":
				return d.file.Errorf(pre.at, "%s is a quantity, and a precondition must be true or false", pre.predicate)
			case slices.ContainsFunc(signatures[i].Params, func(p events.Param) bool { return p.Sort == events.Word }):
				return d.file.Errorf(pre.at, "%s takes a quoted word, and a precondition takes only roles", pre.predicate)
			case len(signatures[i].Params) != len(pre.roles):
				return d.file.Errorf(pre.at, "%s takes %d objects, not %d", pre.predicate, len(signatures[i].Params), len(pre.roles))
			}
		}
	}
	return nil
}

// Watch runs the domain beside a movie. If until is later than the movie's end, things stay as its last frame left them until then.
func (d *Domain) Watch(ctx context.Context, world World, until float64) (*History, error) {
	if err := d.Check(world.Signatures); err != nil {
		return nil, err
	}
	h := &History{Domain: d.name, Changes: []Change{}, world: world}
	e := newEngine(ctx, d, h.note)
	e.recording, h.engine = true, e
	if err := h.admitObjects(); err != nil {
		return nil, err
	}
	e.assertGiven()
	pending := h.factChanges()
	h.Seconds = max(float64(world.Frames()-1)/world.FPS(), until)
	for time := 0.0; ; {
		for ; len(pending) > 0 && float64(pending[0].frame)/world.FPS() <= time; pending = pending[1:] {
			e.assert(pending[0].predicate, pending[0].objects, pending[0].holds)
		}
		if err := e.settle(); err != nil {
			return nil, err
		}
		if len(h.Changes) > maxChanges {
			return nil, fmt.Errorf("there were more than %d changes by %.6g s", maxChanges, e.now)
		}
		if time == h.Seconds {
			break
		}
		if time = h.Seconds; len(pending) > 0 {
			time = float64(pending[0].frame) / world.FPS()
		}
		if err := e.advance(time); err != nil {
			return nil, err
		}
	}
	h.Quantities, h.Tiers = e.readings(), h.tiers()
	return h, nil
}

func (h *History) note(c Change) {
	if frame := frameAt(c.Time, h.world.FPS()); frame < h.world.Frames() {
		c.Frame = &frame
	}
	c.Time = roundOff(c.Time)
	h.Changes = append(h.Changes, c)
}

// admitObjects gives each thing in the movie the classes that the domain lists for its name, and those among its tags.
func (h *History) admitObjects() error {
	d, entities := h.engine.domain, h.world.Entities()
	described := map[string]declared{}
	for _, o := range d.objects {
		described[norm.NFC.String(o.Name)] = o // as the movie's names are
	}
	for _, seen := range h.world.Objects {
		o := described[seen.Name]
		o.Classes = slices.DeleteFunc(slices.Concat(o.Classes, seen.Tags), func(tag string) bool {
			_, isClass := d.classNames.Index(tag)
			return !isClass
		})
		described[seen.Name] = o
	}
	var shown []string
	classed := false
	for i, entity := range entities {
		if entity.Sort == events.Part {
			continue
		}
		o := described[entity.Name]
		o.Name, shown, classed = entity.Name, append(shown, entity.Name), classed || len(o.Classes) > 0
		if err := h.admit(o, i); err != nil {
			return err
		}
	}
	unseen := len(entities)
	for _, o := range d.objects {
		if _, there := h.engine.names.Index(o.Name); !there && !o.Unseen {
			h.Absent = append(h.Absent, o.Name)
		} else if !there {
			if err := h.admit(o, unseen); err != nil {
				return err
			}
			unseen++
		}
	}
	if !classed && unseen == len(entities) {
		const mostListed = 12
		return fmt.Errorf(`nothing in the movie is of a class of the domain %s: list some of %s in its "objects", or tag them with %s`,
			d.name, suggest.Some("%s", shown, mostListed), strings.Join(d.classNames.List, ", "))
	}
	return nil
}

func (h *History) admit(from declared, entity int) error {
	o, _, err := h.engine.domain.instantiate(from)
	if err == nil {
		h.engine.admit(o)
		h.entities = append(h.entities, entity)
	}
	return err
}

// factChange is a basic event of the movie.
type factChange struct {
	frame     int
	predicate string
	objects   tuple
	holds     bool
}

// factChanges lists, in order, where the preconditions begin and cease to hold. What cannot be known, because an object
// is out of view, stays as it was last seen.
func (h *History) factChanges() []factChange {
	var pending []factChange
	numbers := map[int]int32{}
	for i, entity := range h.entities {
		numbers[entity] = int32(i + 1)
	}
	for _, s := range h.engine.domain.perceived(h.world.Signatures) {
		if !h.engine.domain.tests(s.Name) {
			continue
		}
		for _, f := range h.world.Facts(s.Name, slices.Repeat([]events.Term{{Entity: events.Free}}, len(s.Params))) {
			var objects tuple
			for i, arg := range f.Args {
				objects[i] = numbers[arg.Entity]
			}
			if slices.Contains(objects[:len(f.Args)], 0) || h.engine.facts[s.Name][objects] {
				continue // it is of a part, or the domain gives it
			}
			for _, span := range lastSeen(f.Truth) {
				pending = append(pending, factChange{span.Start, s.Name, objects, true})
				if span.End+1 < h.world.Frames() && s.Name != collides {
					pending = append(pending, factChange{span.End + 1, s.Name, objects, false})
				}
			}
		}
	}
	slices.SortStableFunc(pending, func(a, b factChange) int { return cmp.Compare(a.frame, b.frame) })
	return pending
}

// lastSeen returns the frames in which something is true, or is unknown and was true just before.
func lastSeen(t timeline.Truth) timeline.Spans {
	carried := slices.DeleteFunc(slices.Clone(t.Unknown), func(s timeline.Span) bool { return !t.True.Contains(s.Start - 1) })
	return t.True.Union(carried)
}

func (d *Domain) tests(predicate string) bool {
	return slices.ContainsFunc(d.processes, func(p process) bool {
		return slices.ContainsFunc(p.preconditions, func(pre precondition) bool { return pre.predicate == predicate })
	})
}
