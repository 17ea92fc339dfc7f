package events_test

import (
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/timeline"
)

const anything = events.Object | events.Part | events.Ground

var signatures = []events.Signature{
	{Name: "supports", Params: []events.Param{{Name: "x", Sort: anything}, {Name: "y", Sort: events.Object}}},
	{Name: "touches", Params: []events.Param{{Name: "x", Sort: anything}, {Name: "y", Sort: anything}}},
	{Name: "moving", Params: []events.Param{{Name: "x", Sort: events.Object | events.Part}}},
	{Name: "p", Params: []events.Param{{Name: "x", Sort: events.Object | events.Part}}},
	{Name: "q", Params: []events.Param{{Name: "x", Sort: events.Object | events.Part}}},
	{Name: "r", Params: []events.Param{{Name: "x", Sort: events.Object | events.Part}}},
	{Name: "heat", Params: []events.Param{{Name: "x", Sort: events.Object | events.Part}}, Unit: "degrees", Yields: true},
	{Name: "new", Params: []events.Param{{Name: "x", Sort: events.Object}}, Yields: true},
	{Name: "colour", Params: []events.Param{{Name: "x", Sort: events.Object}, {Name: "hue", Sort: events.Word, Words: []string{"red", "green"}}}},
}

// fakeSource answers from a table.
type fakeSource struct {
	frames   int
	fps      float64
	entities []events.Entity
	facts    map[string][]events.Fact
	asked    []string
}

func newFakeSource(frames int) *fakeSource {
	return &fakeSource{frames: frames, fps: 10, facts: map[string][]events.Fact{}}
}

func (s *fakeSource) Frames() int               { return s.frames }
func (s *fakeSource) FPS() float64              { return s.fps }
func (s *fakeSource) Entities() []events.Entity { return s.entities }

func (s *fakeSource) Facts(predicate string, pattern []events.Term) (facts []events.Fact) {
	s.asked = append(s.asked, predicate)
	for _, fact := range s.facts[predicate] {
		if slices.EqualFunc(pattern, fact.Args, func(p, arg events.Term) bool { return p == arg || p.Entity == events.Free }) {
			facts = append(facts, fact)
		}
	}
	return facts
}

// term finds or adds an entity. A name with a dot is a part, and one in quotes is a word.
func (s *fakeSource) term(name string) events.Term {
	if word, ok := strings.CutPrefix(name, `"`); ok {
		return events.Term{Word: strings.TrimSuffix(word, `"`)}
	}
	entity := events.Entity{Name: name, Sort: events.Object}
	if name == "ground" {
		entity.Sort = events.Ground
	} else if strings.Contains(name, ".") {
		entity.Sort = events.Part
	}
	if !slices.Contains(s.entities, entity) {
		s.entities = append(s.entities, entity)
	}
	return events.Term{Entity: slices.Index(s.entities, entity)}
}

// draw adds a fact from a picture with a character a frame: # is true, ? is unknown, and all else is false.
// For a quantity, a digit is its value, and ! is one that is not a number.
func (s *fakeSource) draw(picture, predicate string, args ...string) {
	var fact events.Fact
	for _, arg := range args {
		fact.Args = append(fact.Args, s.term(arg))
	}
	all := timeline.Span{End: len(picture) - 1}
	fact.True = timeline.Where(all, func(f int) bool { return strings.IndexByte("#!0123456789", picture[f]) >= 0 })
	fact.Value = func(f int) float64 {
		if picture[f] == '!' {
			return math.NaN()
		}
		return float64(picture[f] - '0')
	}
	fact.Unknown = timeline.Where(all, func(f int) bool { return picture[f] == '?' })
	if len(fact.True)+len(fact.Unknown) > 0 {
		s.facts[predicate] = append(s.facts[predicate], fact)
	}
}

func parse(text string) (*events.Lexicon, error) {
	return events.Parse(signatures, events.File{Name: "test.ev", Text: text})
}
