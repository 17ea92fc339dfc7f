package movie

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/lenient"
	"golang.org/x/text/unicode/norm"
)

// massRole is how messages call an object that has a mass.
const massRole = "having a mass"

// Reweigh puts masses in place of the movie's own. The names are those that [Movie.Recast] takes.
// After an error the movie is as it was.
func (m *Movie) Reweigh(masses map[string]float64) error {
	isObject := m.objectTest()
	var composed map[string]float64
	for _, name := range slices.Sorted(maps.Keys(masses)) {
		if !isObject(name) {
			return m.notAnObject(name, massRole)
		}
		if err := checkMass(name, masses[name]); err != nil {
			return err
		}
		if composed == nil {
			composed = make(map[string]float64, len(masses))
		}
		composed[norm.NFC.String(name)] = masses[name]
	}
	if err := m.checkMassRatio(composed); err != nil {
		return err
	}
	m.Mass = composed
	return nil
}

// MassesOf returns the mass that the movie gives to each of some objects, and 0 for one that it does not list.
// It returns nil if the movie lists none.
func (m *Movie) MassesOf(objects []Object) []float64 {
	if len(m.Mass) == 0 {
		return nil
	}
	masses := make([]float64, len(objects))
	for i, object := range objects {
		masses[i] = m.Mass[object.Name]
	}
	return masses
}

func checkMass(name string, mass float64) error {
	if !(mass >= MinMass && mass <= MaxMass) {
		return fmt.Errorf(`the mass of %.40q is %g; it must be from %g to %g (for a thing that nothing can move, use "fixed", or the model's "grounded")`, name, mass, MinMass, MaxMass)
	}
	return nil
}

// checkMassRatio compares masses with each other, and with the longest line of the first frame that weighs its length.
func (m *Movie) checkMassRatio(masses map[string]float64) error {
	if len(masses) == 0 {
		return nil
	}
	lightest, heaviest := math.Inf(1), 0.0
	for _, mass := range masses {
		lightest, heaviest = min(lightest, mass), max(heaviest, mass)
	}
	if heaviest > MaxMassRatio*lightest {
		return fmt.Errorf("the masses run from %g to %g, and may differ by a factor of %g at most", lightest, heaviest, MaxMassRatio)
	}
	if line := m.longestUnlisted(masses); line > MaxMassRatio*lightest || line > 0 && heaviest > MaxMassRatio*line {
		return fmt.Errorf("the masses run from %g to %g, but what is not listed weighs as much as its lines are long, which is up to %.3g; "+
			"masses may differ by a factor of %g at most, so list every object or change the unit", lightest, heaviest, line, MaxMassRatio)
	}
	return nil
}

func (m *Movie) longestUnlisted(masses map[string]float64) (longest float64) {
	if len(m.Frames) == 0 {
		return 0
	}
	listed := map[int]bool{}
	for _, object := range m.named() {
		for _, i := range object.Segments {
			listed[i] = masses[object.Name] > 0
		}
	}
	for i, s := range m.Frames[0] {
		if s.Seen() && !listed[i] {
			longest = max(longest, s.Len())
		}
	}
	return longest
}

// readMass reads the key "mass". A file may use the word for a remark of its own, such as "mass": "light",
// so only where it maps names to numbers is an unknown name an error.
func (r *reader) readMass(header lenient.Fields) error {
	v, ok := header.Given("mass")
	if !ok {
		return nil
	}
	isObject := r.movie.objectTest()
	namesObject := func(item jsonscan.Value) bool { return isObject(item.Key) }
	isNumber := func(item jsonscan.Value) bool { return item.Kind == jsonscan.Number }
	isRemark := v.Kind != jsonscan.Object || len(v.Items) > 0 && !slices.ContainsFunc(v.Items, namesObject) && !slices.ContainsFunc(v.Items, isNumber)
	if isRemark {
		r.warnf(`line %d: "mass" is ignored, since it does not give objects' names their masses, as {"beam": 4} does`, v.Line)
		return nil
	}
	masses := map[string]float64{}
	for _, item := range v.Items {
		name := norm.NFC.String(item.Key)
		switch {
		case !isObject(name) && isNumber(item):
			return item.Errorf("%v", r.movie.notAnObject(name, massRole))
		case !isObject(name):
			r.warnf(`line %d: %.40q in "mass" is ignored, since it is no object`, item.Line, name)
			continue
		case item.Kind == jsonscan.Null:
			continue
		case masses[name] > 0:
			return item.Errorf("the mass of %.40q is given twice", name)
		}
		mass, err := lenient.Number(item, fmt.Sprintf("the mass of %.40q", name))
		if err != nil {
			return err
		}
		if err := checkMass(name, mass); err != nil {
			return item.Errorf("%v", err)
		}
		masses[name] = mass
	}
	if err := r.movie.Reweigh(masses); err != nil {
		return v.Errorf("%v", err)
	}
	return nil
}
