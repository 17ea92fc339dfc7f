// Package stability answers for one frame of a movie, in the names and the axes of the movie's file:
// whether it is stable, with the proof, and what holds what.
package stability

import (
	"slices"

	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// Format is the value of a report's "format" field.
const Format = "abigail-stability/1"

// Report is all that is known of a scene.
type Report struct {
	Format   string   `json:"format"`
	Movie    string   `json:"movie"`
	Frame    int      `json:"frame"`
	Settings Settings `json:"settings"`
	// Corrections is nil unless a corrections file was applied.
	Corrections *timeline.Corrections `json:"corrections,omitempty"`
	// Without lists what was taken away. The rest of the report is about what is left.
	Without []string `json:"without,omitzero"`
	// Falls lists the objects that were supported until then, and are no longer.
	Falls []string `json:"falls,omitzero"`
	// Unseen lists the objects that the frame does not show.
	Unseen []string `json:"unseen,omitzero"`
	// Unknown names the objects whose support perception leaves open in this frame. For them the model is only its best guess.
	Unknown   []string   `json:"unknown,omitempty"`
	Objects   []Object   `json:"objects"`
	Relations []Relation `json:"relations"`
	Loads     []Load     `json:"loads"`
	// Tilt is set for a stable scene, unless its limits could not be certified.
	Tilt *Tilt `json:"tilt,omitempty"`
	Verdict
}

// Settings are the assumptions behind a report.
type Settings struct {
	// Model is "given" or "hypothesised".
	Model     string  `json:"model"`
	Tolerance float64 `json:"tolerance"`
	Friction  float64 `json:"friction"`
	// Ground is the floor's y, or nil for no floor.
	Ground  *float64 `json:"ground"`
	Solver  string   `json:"solver"`
	Support string   `json:"support"`
}

// Object is one thing in the scene.
type Object struct {
	Name      string `json:"name"`
	Segments  []int  `json:"segments"`
	Supported bool   `json:"supported"`
	// Grounded is set when the model holds some of it still.
	Grounded bool `json:"grounded,omitempty"`
	// MinimalSets is nil where they were not sought.
	MinimalSets [][]string `json:"minimal_sets"`
}

// Relation says that the first of its arguments supports the second.
type Relation struct {
	Relation  string             `json:"relation"`
	Args      [2]string          `json:"args"`
	Direct    bool               `json:"direct"`
	Kind      ontology.Kind      `json:"kind"`
	Direction ontology.Direction `json:"direction"`
}

// Load says that one thing bears some of another's load.
type Load struct {
	Bearer    string             `json:"bearer"`
	Of        string             `json:"of"`
	Force     [2]float64         `json:"force"`
	Share     float64            `json:"share"`
	Kind      ontology.Kind      `json:"kind"`
	Direction ontology.Direction `json:"direction"`
}

// PaperTest is the name of the test of support that the paper gives.
const PaperTest = "paper"

// describe returns the whole report. Solver is the name of the engine's solver, and test that of the test of support.
func (s *Subject) describe(engine *ontology.Engine, solver, test string) (*Report, error) {
	r := &Report{Format: Format, Movie: s.movie.Name, Frame: s.frame, Settings: s.settings(solver, test), Relations: []Relation{}, Unknown: s.unknown}
	r.Corrections = pipeline.Corrections(s.movie, &r.Settings.Friction)
	judge := engine.Support
	if test == PaperTest {
		judge = engine.PaperSupport
	}
	support, err := judge(s.scene)
	if err != nil {
		return nil, err
	}
	for _, found := range support.Supports {
		r.Relations = append(r.Relations, Relation{"supports", [2]string{s.name(found.By), s.name(found.Of)}, found.Direct, found.Kind, found.Direction})
	}
	sets := slices.Repeat([]ontology.MinimalSets{{Skipped: true}}, len(s.scene.Objects))
	if test != PaperTest {
		if sets, err = engine.MinimalSets(s.scene, support); err != nil {
			return nil, err
		}
	}
	s.listObjects(r, support.Supported, sets)
	if r.Loads, err = s.loads(engine); err != nil {
		return nil, err
	}
	if len(s.removed) > 0 {
		r.Without = s.names(s.removed)
		if r.Falls, err = s.falls(engine, test, support.Supported); err != nil {
			return nil, err
		}
	}
	if r.Tilt, err = s.tilt(engine); err != nil {
		return nil, err
	}
	engine.Spread = true
	r.Verdict, err = s.decide(engine)
	return r, err
}

func (s *Subject) settings(solver, test string) Settings {
	settings := Settings{Model: "given", Tolerance: s.scene.Tolerance, Friction: s.scene.Model.Friction, Solver: solver, Support: test}
	if s.scene.Hypothesised {
		settings.Model = "hypothesised"
	}
	if ground := s.floor; !ground.Absent {
		settings.Ground = new(s.turn(ground.Level, newRounder(s.unit(), motionDigits)))
	}
	return settings
}

func (s *Subject) listObjects(r *Report, supported []bool, sets []ontology.MinimalSets) {
	grounded := make([]bool, len(s.scene.Segments))
	for _, i := range s.scene.Model.Grounded {
		grounded[i] = true
	}
	r.Objects = []Object{}
	for o, thing := range s.scene.Objects {
		if !slices.ContainsFunc(thing.Segments, func(i int) bool { return s.scene.Segments[i].Seen() }) {
			if !slices.Contains(s.removed, o) {
				r.Unseen = append(r.Unseen, thing.Name)
			}
			continue
		}
		object := Object{Name: thing.Name, Segments: thing.Segments, Supported: supported[o]}
		object.Grounded = slices.ContainsFunc(thing.Segments, func(i int) bool { return grounded[i] })
		if !sets[o].Skipped {
			object.MinimalSets = [][]string{}
		}
		for _, set := range sets[o].Sets {
			object.MinimalSets = append(object.MinimalSets, s.names(set))
		}
		r.Objects = append(r.Objects, object)
	}
}

func (s *Subject) loads(engine *ontology.Engine) ([]Load, error) {
	found, err := engine.Loads(s.scene)
	force, share := newRounder(s.weight(), forceDigits), newRounder(1, shareDigits)
	loads := make([]Load, len(found))
	for k, l := range found {
		loads[k] = Load{s.name(l.By), s.name(l.Of), s.vector(l.Force, force), share.round(l.Share), l.Kind, l.Direction}
	}
	return loads, err
}

// falls compares what is supported after the removals with what was before.
func (s *Subject) falls(engine *ontology.Engine, test string, after []bool) ([]string, error) {
	before, err := engine.Supported(s.whole)
	if test == PaperTest && err == nil {
		var support ontology.Support
		support, err = engine.PaperSupport(s.whole)
		before = support.Supported
	}
	falls := []string{}
	for o, was := range before {
		if was && !after[o] && !slices.Contains(s.removed, o) {
			falls = append(falls, s.name(o))
		}
	}
	return falls, err
}
