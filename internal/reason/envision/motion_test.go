package envision

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/abigail/abigail/internal/base/lists"
)

// everyAssignment is the oracle: it tries all 3ⁿ motions.
func everyAssignment(n *network) []string {
	var found []string
	motion := make([]sign, len(n.device.bodies))
	var try func(body int)
	try = func(body int) {
		if body < n.device.frame() {
			for motion[body] = -1; motion[body] <= 1; motion[body]++ {
				try(body + 1)
			}
			return
		}
		disobeys := func(a command) bool { return motion[a.body] != a.motion }
		penetrates := func(f force) bool { c := &n.device.curves[f.curve]; return c.facing(c.step(motion)) == behind }
		if !slices.ContainsFunc(n.actuators, disobeys) && !slices.ContainsFunc(n.forces, penetrates) && n.rows(motion) != nil {
			found = append(found, fmt.Sprint(motion))
		}
	}
	try(0)
	slices.Sort(found)
	return found
}

// randomNetwork has up to six bodies, with contacts of every kind among them.
func randomNetwork(random *rand.Rand) *network {
	d := &Device{bodies: make([]body, 2+random.IntN(6))}
	direction := func() sign { return sign(2*random.IntN(2) - 1) }
	var contacts, drives []int
	for i := range random.IntN(8) {
		first := random.IntN(d.frame())
		c := curve{bodies: [2]int{first, first + 1 + random.IntN(d.frame()-first)}, normal: [2]sign{direction(), direction()}}
		if c.bodies[1] == d.frame() {
			c.normal[1] = 0
		} else if random.IntN(5) == 0 {
			c.normal[random.IntN(2)] = 0
		}
		d.curves, contacts = append(d.curves, c), append(contacts, i)
	}
	for i := range random.IntN(6) {
		next := drive{kind: externalForce, body: random.IntN(d.frame()), boundary: noBoundary, direction: direction()}
		if random.IntN(4) == 0 {
			next.kind, next.direction = actuator, sign(random.IntN(3)-1)
		}
		d.drives, drives = append(d.drives, next), append(drives, i)
	}
	return newNetwork(d, make([]span, len(d.bodies)), drives, contacts)
}

func TestPropagationFindsWhatTryingEverythingFinds(t *testing.T) {
	incompatible, ambiguous := 0, 0
	for seed := range uint64(5000) {
		n := randomNetwork(rand.New(rand.NewPCG(seed, 0)))
		solutions, conflict := n.solve(&budget{ctx: t.Context(), left: 1 << 40})
		got := slices.Sorted(slices.Values(lists.Map(solutions, func(s solution) string { return fmt.Sprint(s.motion) })))
		if want := everyAssignment(n); !slices.Equal(got, want) {
			t.Fatalf("seed %d: propagation gives %v, every assignment %v", seed, got, want)
		}
		if (conflict == nil) == (len(got) == 0) {
			t.Fatalf("seed %d: %d motions, conflict %v\n%+v\n%+v", seed, len(got), conflict, n.device.curves, n.device.drives)
		}
		if conflict != nil {
			incompatible++
		} else if len(got) > 1 {
			ambiguous++
		}
	}
	if incompatible < 100 || ambiguous < 100 {
		t.Errorf("only %d incompatible and %d ambiguous networks were tried", incompatible, ambiguous)
	}
}
