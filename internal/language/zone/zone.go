// Package zone computes with sets of intervals of a movie, each interval with one key frame.
//
// A zone is a spanning interval with more bounds: besides a range for the start and one for the end,
// it has a range for the key and for the distance between any two of the three. Zones are closed under
// intersection and under dropping a variable, which is all that the operators of the event language need.
// They are the difference-bound matrices of timed automata, over whole numbers.
//
// Start is an interval's first frame and End is the frame after its last, so its length is End - Start.
// An interval without a key leaves Key free between 0 and the number of frames.
package zone

// Var is one of the numbers that describe an interval.
type Var int

// The variables of a zone. Origin is always 0, so that a bound on Start is one on Start - Origin.
const (
	Origin Var = iota
	Start
	End
	Key
	vars
)

// MaxFrames keeps the sum of three bounds within an int32.
const MaxFrames = 1 << 29

// Zone holds at [i][j] the greatest value of i - j. It is never empty, and every bound is reached.
type Zone [vars][vars]int32

// Range is the whole numbers from Min to Max.
type Range struct{ Min, Max int }

// Meets reports whether the two ranges share a number.
func (r Range) Meets(other Range) bool { return r.Min <= other.Max && other.Min <= r.Max }

// Range returns the values that the variable takes in z.
func (z *Zone) Range(v Var) Range { return Range{-int(z[Origin][v]), int(z[v][Origin])} }

// Hull returns the range from the earliest start to the latest end.
func (z *Zone) Hull() Range { return Range{z.Range(Start).Min, z.Range(End).Max} }

// bound demands i - j <= most, and reports whether any interval is left.
func (z *Zone) bound(i, j Var, most int) bool {
	if most >= int(z[i][j]) {
		return true
	}
	if most+int(z[j][i]) < 0 {
		return false
	}
	for a := range vars {
		for b := range vars {
			z[a][b] = min(z[a][b], z[a][i]+int32(most)+z[j][b])
		}
	}
	return true
}

// confine demands that i - j lie in the range, and reports whether any interval is left.
func (z *Zone) confine(i, j Var, r Range) bool { return z.bound(i, j, r.Max) && z.bound(j, i, -r.Min) }

// intersect keeps what z shares with other, and reports whether there is any.
func (z *Zone) intersect(other *Zone) bool {
	for i := range vars {
		for j := range vars {
			if !z.bound(i, j, int(other[i][j])) {
				return false
			}
		}
	}
	return true
}

func (z *Zone) covers(other *Zone) bool {
	for i := range vars {
		for j := range vars {
			if other[i][j] > z[i][j] {
				return false
			}
		}
	}
	return true
}

// subtract appends to out the disjoint zones that make up z without cut. Neither may have a key.
func (z Zone) subtract(cut *Zone, out Set) Set {
	if shared := z; !shared.intersect(cut) {
		return append(out, z)
	}
	for i := range Key {
		for j := range Key {
			if beyond := z; beyond.bound(j, i, -int(cut[i][j])-1) {
				out = append(out, beyond)
				z.bound(i, j, int(cut[i][j]))
			}
		}
	}
	return out
}

// The ends of a second interval, in a system.
const (
	otherStart = vars + iota
	otherEnd
	systemVars
)

// system is a zone with the ends of a second interval as further variables, and with bounds that may be slack.
type system [systemVars][systemVars]int64

const unbounded = 1 << 40

func newSystem() (s system) {
	for i := range s {
		for j := range s {
			if i != j {
				s[i][j] = unbounded
			}
		}
	}
	return s
}

// place adds the bounds of z, with its start and end standing at the given variables.
func (s *system) place(z *Zone, start, end Var) {
	at := [vars]Var{Origin, start, end, Key}
	for i, a := range at {
		for j, b := range at {
			s[a][b] = min(s[a][b], int64(z[i][j]))
		}
	}
}

// order demands earlier + gap <= later.
func (s *system) order(earlier, later Var, gap int) {
	s[earlier][later] = min(s[earlier][later], int64(-gap))
}

// project tightens the bounds among the first n variables, and returns the zone of the first four, if it is not empty.
func (s *system) project(n Var) (z Zone, ok bool) {
	for via := range n {
		onward := &s[via]
		for i := range n {
			row := &s[i]
			there := row[via]
			for j := range row {
				row[j] = min(row[j], there+onward[j])
			}
			if row[i] < 0 {
				return z, false
			}
		}
	}
	for i := range vars {
		for j := range vars {
			z[i][j] = int32(s[i][j])
		}
	}
	return z, true
}
