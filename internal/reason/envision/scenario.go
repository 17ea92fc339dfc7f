package envision

import (
	"maps"
	"slices"

	"github.com/abigail/abigail/internal/base/fields"
)

func (r *reader) scenario(at fields.Path, file scenarioFile) {
	s := scenario{name: file.Name, start: state{positions: r.startPositions(at.Key("at"), file.At)}}
	if r.Failed() {
		return
	}
	s.start.sides = r.startSides(at, file, s.start.positions)
	if file.Drives == nil {
		r.Failf(at, `scenario %q needs "drives": the springs, actuators and forces that are on`, file.Name)
	}
	s.stages = append(s.stages, r.stage(at.Key("drives"), file.Drives))
	r.Count(at.Key("then"), len(file.Then), 0, maxItems)
	for i, drives := range file.Then {
		s.stages = append(s.stages, r.stage(at.Key("then").Item(i), drives))
		if slices.Equal(s.stages[i], s.stages[i+1]) {
			r.Failf(at.Key("then").Item(i), "these drives are already on; each stage must change something")
		}
	}
	r.device.scenarios = append(r.device.scenarios, s)
}

func (r *reader) startPositions(at fields.Path, given map[string]string) []span {
	positions := make([]span, len(r.device.bodies))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		body := r.Find(at.Key(name), &r.bodies, name)
		place := r.place(at.Key(name), body, given[name])
		positions[body] = span{place, place}
	}
	for _, name := range r.bodies.List {
		if _, ok := given[name]; !ok {
			r.Failf(at, `"at" needs a landmark for %s`, name)
		}
	}
	return positions
}

// startSides takes the start to be in front of a curve wherever neither the landmarks nor "touching" say otherwise.
func (r *reader) startSides(at fields.Path, file scenarioFile, positions []span) []side {
	given := func(c *curve) side { return c.sideOf(cell{positions[c.bodies[0]].low, positions[c.bodies[1]].low}) }
	sides := make([]side, len(r.device.curves))
	for i := range sides {
		c := &r.device.curves[i]
		switch how := given(c); {
		case how == undecided:
			sides[i] = front
		case how&on != 0:
			sides[i] = how
		case how == behind && c.isStop():
			r.Failf(at.Key("at"), `%s starts behind %s; move it, or reverse the stop's "pushes"`, r.device.bodies[c.bodies[0]].name, c.name)
		}
	}
	for k, name := range file.Touching {
		i := r.Find(at.Key("touching").Item(k), &r.curves, name)
		if r.Failed() {
			break
		}
		if given(&r.device.curves[i])&on == 0 {
			r.Failf(at.Key("touching").Item(k), "%s does not pass through the start", name)
		}
		sides[i] = on | sides[i]&atEnd
	}
	return sides
}

func (r *reader) stage(at fields.Path, names []string) []int {
	drives := make([]int, len(names))
	for i, name := range names {
		drives[i] = r.Find(at.Item(i), &r.drives, name)
	}
	slices.Sort(drives)
	return slices.Compact(drives)
}
