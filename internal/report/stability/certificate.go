package stability

import (
	"math"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// Verdict is whether a scene is stable, with the certificate, in the axes of the movie's file.
type Verdict struct {
	Stable bool `json:"stable"`
	// Certificate names the field that holds the proof: "forces" or "motion".
	Certificate string   `json:"certificate"`
	Forces      []Force  `json:"forces,omitzero"`
	Motion      []Motion `json:"motion,omitzero"`
	// Cases goes with Forces where the verdict rests on corners that coincide.
	Cases []Case `json:"cases,omitzero"`
}

// Case is the forces that balance one pile if its corners bear on the given faces.
type Case struct {
	Pile   int     `json:"pile"`
	Faces  []Face  `json:"faces"`
	Forces []Force `json:"forces"`
}

// Face is one of the two ways in which corners that coincide can bear on each other. Normal points from By to On.
type Face struct {
	On     int        `json:"on"`
	By     int        `json:"by"`
	At     [2]float64 `json:"at"`
	Normal [2]float64 `json:"normal"`
}

// Force is what one segment, or the floor, exerts on another.
type Force struct {
	// Kind is "contact" or "joint".
	Kind string `json:"kind"`
	On   int    `json:"on"`
	// By is nil for the floor.
	By    *int       `json:"by"`
	At    [2]float64 `json:"at"`
	Force [2]float64 `json:"force"`
	// Torque turns from the x axis toward the y axis.
	Torque float64 `json:"torque,omitempty"`
}

// Motion is how one segment starts to move.
type Motion struct {
	Segment int `json:"segment"`
	// Velocity is that of the two endpoints, in the order of their coordinates.
	Velocity [4]float64 `json:"velocity"`
	// Spin turns from the x axis toward the y axis.
	Spin float64 `json:"spin"`
}

// The decimal digits that are kept below a typical size. Further ones are the solver's rounding.
const forceDigits, motionDigits, shareDigits = 8, 12, 6

// rounder rounds to a power of ten.
type rounder struct{ decimals int }

func newRounder(typical float64, digits int) rounder {
	return rounder{digits - int(math.Round(math.Log10(typical)))}
}

func (r rounder) round(x float64) float64 {
	rounded := math.Round(x/math.Pow10(-r.decimals)) * math.Pow10(-r.decimals)
	if r.decimals > 0 { // a negative power of ten is not exact
		rounded = math.Round(x*math.Pow10(r.decimals)) / math.Pow10(r.decimals)
	}
	switch {
	case rounded == 0:
		return 0 // never a negative zero
	case math.IsNaN(rounded) || math.IsInf(rounded, 0):
		return x
	}
	return rounded
}

// vector converts a force or a velocity to the file's axes.
func (s *Subject) vector(v movie.Point, r rounder) [2]float64 { return s.inFile(s.view.Vector(v), r) }

func (s *Subject) inFile(p movie.Point, r rounder) [2]float64 {
	p = s.movie.FilePoint(p)
	return [2]float64{r.round(p.X), r.round(p.Y)}
}

// turn converts a counterclockwise quantity to the file's axes, where it changes sign as y does.
func (s *Subject) turn(x float64, r rounder) float64 { return s.inFile(movie.Point{Y: x}, r)[1] }

// unit returns the length of the shortest segment that is more than a dot.
func (s *Subject) unit() float64 {
	shortest := math.Inf(1)
	for _, g := range s.whole.Segments {
		if length := g.Len(); length > s.whole.Tolerance {
			shortest = min(shortest, length)
		}
	}
	if math.IsInf(shortest, 1) {
		return s.whole.Tolerance
	}
	return shortest
}

// weight returns the least of the given masses, and of the unit if anything weighs as much as it is long.
func (s *Subject) weight() float64 {
	least, listed := math.Inf(1), 0
	for o, mass := range s.whole.Masses {
		if mass > 0 {
			least, listed = min(least, mass), listed+len(s.whole.Objects[o].Segments)
		}
	}
	if listed < len(s.whole.Segments) {
		return min(least, s.unit())
	}
	return least
}

// decide returns the verdict alone.
func (s *Subject) decide(engine *ontology.Engine) (Verdict, error) {
	found, err := engine.Verdict(s.scene)
	switch {
	case err != nil:
		return Verdict{}, err
	case found.Stable:
		return Verdict{Stable: true, Certificate: "forces", Forces: s.forces(found.Forces), Cases: s.cases(found.Cases)}, nil
	}
	return Verdict{Certificate: "motion", Motion: s.motion(found.Motion)}, nil
}

func (s *Subject) cases(found []ontology.Case) (cases []Case) {
	place, direction := newRounder(s.unit(), motionDigits), newRounder(1, motionDigits)
	for _, c := range found {
		faces := make([]Face, len(c.Faces))
		for k, f := range c.Faces {
			faces[k] = Face{f.On, f.By, s.inFile(s.view.Point(f.At), place), s.vector(f.Normal, direction)}
		}
		cases = append(cases, Case{c.Pile, faces, s.forces(c.Forces)})
	}
	return cases
}

func (s *Subject) forces(found []ontology.Force) []Force {
	unit, weight := s.unit(), s.weight()
	place := newRounder(unit, motionDigits)
	force := newRounder(weight, forceDigits)
	torque := newRounder(weight*unit, forceDigits)
	forces := make([]Force, len(found))
	for k, f := range found {
		forces[k] = Force{Kind: "contact", On: f.On, At: s.inFile(s.view.Point(f.At), place), Force: s.vector(f.Vector, force), Torque: s.turn(f.Torque, torque)}
		if f.Joint {
			forces[k].Kind = "joint"
		}
		if f.By != ontology.Floor {
			forces[k].By = &found[k].By
		}
	}
	return forces
}

func (s *Subject) motion(found []ontology.Motion) []Motion {
	speed, spin := newRounder(1, motionDigits), newRounder(1/s.unit(), motionDigits)
	motion := []Motion{}
	for i, m := range found {
		if m != (ontology.Motion{}) {
			a, b := s.vector(m.A, speed), s.vector(m.B, speed)
			motion = append(motion, Motion{i, [4]float64{a[0], a[1], b[0], b[1]}, s.turn(m.Spin, spin)})
		}
	}
	return motion
}
