package envision

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/abigail/abigail/internal/base/fields"
	"github.com/abigail/abigail/internal/base/lists"
)

// octagon is a closed obstacle in the plane of two bodies with landmarks 0 to 9, listed counterclockwise.
var octagon = [][2]int{{4, 2}, {5, 2}, {7, 4}, {7, 5}, {5, 7}, {4, 7}, {2, 5}, {2, 4}}

// aroundAnObstacle starts two bodies outside the octagon, and drives each by a spring or an actuator through three stages.
func aroundAnObstacle(random *rand.Rand) deviceFile {
	marks := lists.Map([]int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, strconv.Itoa)
	file := deviceFile{Header: fields.Header{Format: new(Format)}, Bodies: []bodyFile{{entry{Name: "x"}, marks}, {entry{Name: "y"}, marks}}}
	for i, from := range octagon {
		to := octagon[(i+1)%len(octagon)]
		along := toward(from, to)
		file.Curves = append(file.Curves, curveFile{entry{Name: fmt.Sprint("face", i)}, [2]string{"x", "y"},
			[][2]string{{marks[from[0]], marks[from[1]]}, {marks[to[0]], marks[to[1]]}}, [2]string{along[1].String(), (-along[0]).String()}})
	}
	stages := make([][]string, 3)
	for i := range stages {
		for _, body := range []string{"x", "y"} {
			drive := onBody{entry{Name: fmt.Sprint(body, i)}, body}
			if stages[i] = append(stages[i], drive.Name); random.IntN(3) == 0 {
				file.Actuators = append(file.Actuators, actuatorFile{drive, marks[random.IntN(10)]})
			} else {
				file.Springs = append(file.Springs, springFile{drive, marks[random.IntN(10)]})
			}
		}
	}
	start := map[string]string{"x": marks[random.IntN(2)], "y": marks[random.IntN(10)]}
	file.Scenarios = []scenarioFile{{entry: entry{Name: "s"}, At: start, Drives: stages[0], Then: stages[1:]}}
	return file
}

func TestNothingEntersAnObstacleOrComesToADeadEnd(t *testing.T) {
	touched := 0
	for seed := range uint64(300) {
		e := aroundAnObstacle(rand.New(rand.NewPCG(seed, 0))).envision(t, "")
		for id, s := range e.States {
			touched += min(len(s.Contacts), 1)
			deadEnd := func(m Motion) bool { return !m.atRest() && len(m.Next) == 0 }
			if s.Incompatible == nil && len(s.Motions) == 0 || slices.ContainsFunc(s.Motions, deadEnd) {
				t.Fatalf("seed %d: no way on from %+v", seed, s)
			}
			e.device.eachPathPoint(&e.device.planes[0], e.states[id], &budget{ctx: t.Context(), left: 1 << 40}, func(place pathPoint) {
				outside := func(how byte) bool { return side(how)&(front|on) != 0 }
				if within := (span{5, 15}); within.contains(place.at[0]) && within.contains(place.at[1]) && !slices.ContainsFunc([]byte(place.sides), outside) {
					t.Fatalf("seed %d: inside the obstacle at %v", seed, s.Positions)
				}
			})
		}
	}
	if touched < 1000 {
		t.Errorf("only %d states touch the obstacle", touched)
	}
}
