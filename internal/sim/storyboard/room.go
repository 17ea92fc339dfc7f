package storyboard

import (
	"cmp"
	"iter"
	"slices"

	"github.com/abigail/abigail/movie"
)

// PersonHeight is the size of a person who is given none, in metres.
const PersonHeight = 1.7

// A room is built for its people. These heights are shares of the tallest one's, or for hooks of the shortest one's.
const (
	// ceilingLevel is just within reach, and wallLevel a little beyond it.
	ceilingLevel, wallLevel         = 1.18, 1.3
	wallHookLevel, ceilingHookLevel = 0.88, 1.0
)

const (
	// shortestHook is the least length of a hook, and hookRoom the space around what hangs on it, in metres.
	shortestHook, hookRoom = 0.1, 0.05
	// ceilingOverhang is how far a ceiling runs past the outermost thing or agent where no wall ends it, in metres.
	ceilingOverhang = 1.0
)

// Fitted returns the things of a checked storyboard, with the sizes, places and sides that it leaves open for walls,
// ceilings, hooks and handles chosen to suit each other and the agents. A hook's Height is that of its stem.
func (b *Storyboard) Fitted() []Thing {
	r := room{Storyboard: b, things: slices.Clone(b.Things)}
	for _, fit := range []func(*Thing){r.fitCeiling, r.fitWall, r.fitHook, r.fitHandle} {
		for i := range r.things {
			fit(&r.things[i])
		}
	}
	return r.things
}

// PersonHeights returns the heights of the shortest and the tallest person, or the usual height if there is none.
func (b *Storyboard) PersonHeights() (shortest, tallest float64) {
	var heights []float64
	for _, a := range b.Agents {
		if a.Kind == Person {
			heights = append(heights, Or(a.Size, PersonHeight))
		}
	}
	if heights == nil {
		return PersonHeight, PersonHeight
	}
	return slices.Min(heights), slices.Max(heights)
}

// ActionSide returns the side of x on which the action is: that of the first agent, or else of the first loose thing.
func (b *Storyboard) ActionSide(x float64) Direction {
	if len(b.Agents) > 0 && b.Agents[0].X != x {
		return Toward(b.Agents[0].X - x)
	}
	if i := slices.IndexFunc(b.Things, func(t Thing) bool { return !t.IsBuilt() && t.X != nil }); i >= 0 {
		return Toward(*b.Things[i].X - x)
	}
	return Left
}

// room is a storyboard whose things are being fitted.
type room struct {
	*Storyboard
	things []Thing
}

// first returns the first thing that passes a test, or the zero Thing.
func (r room) first(test func(Thing) bool) Thing {
	if i := slices.IndexFunc(r.things, test); i >= 0 {
		return r.things[i]
	}
	return Thing{}
}

func (r room) named(name string) Thing { return r.first(func(t Thing) bool { return t.Name == name }) }

func (r room) fitCeiling(t *Thing) {
	if t.Kind != Ceiling {
		return
	}
	left, right := r.span()
	_, tallest := r.PersonHeights()
	t.X, t.Y, t.Width = new(Or(t.X, (left+right)/2)), new(Or(t.Y, ceilingLevel*tallest)), new(Or(t.Width, right-left))
}

// span returns the ends of the room, each at the back of a wall or else beyond everything.
func (r room) span() (left, right float64) {
	var places, walls []float64
	for _, a := range r.Agents {
		places = append(places, a.X)
	}
	for _, t := range r.Things {
		if t.Kind == Wall {
			walls = append(walls, *t.X-Or(t.Width, 0)/2, *t.X+Or(t.Width, 0)/2)
		} else if t.X != nil {
			places = append(places, *t.X)
		}
	}
	if places == nil {
		places = []float64{0}
	}
	first, last := slices.Min(places), slices.Max(places)
	left, right = first-ceilingOverhang, last+ceilingOverhang
	if walls != nil && slices.Min(walls) < first {
		left = slices.Min(walls)
	}
	if walls != nil && slices.Max(walls) > last {
		right = slices.Max(walls)
	}
	return left, right
}

func (r room) fitWall(t *Thing) {
	if t.Kind == Wall {
		_, tallest := r.PersonHeights()
		ceiling := r.first(func(t Thing) bool { return t.Kind == Ceiling })
		t.Height = new(Or(t.Height, Or(ceiling.Y, wallLevel*tallest)))
	}
}

func (r room) fitHook(t *Thing) {
	if t.Kind != Hook {
		return
	}
	host, load := r.named(t.On), r.loadSize()
	shortest, _ := r.PersonHeights()
	if host.Kind == Ceiling {
		t.X, t.Width = new(Or(t.X, *host.X)), new(Or(t.Width, shortestHook))
		t.Y = new(Or(t.Y, min(ceilingHookLevel*shortest, *host.Y-handleHeight)))
		t.Side, t.Height = cmp.Or(t.Side, r.ActionSide(*t.X)), new(*host.Y-*t.Y)
		return
	}
	t.Side, t.Width = cmp.Or(t.Side, r.ActionSide(*host.X)), new(Or(t.Width, max(load.X/2+hookRoom, shortestHook)))
	t.X = new(*host.X + t.Side.Sign()*(Or(host.Width, 0)/2+*t.Width))
	t.Y = new(Or(t.Y, min(max(wallHookLevel*shortest, load.Y+hookRoom), *host.Height)))
}

// loadSize returns the greatest width and height among the things that could hang.
func (r room) loadSize() (size movie.Point) {
	for _, t := range r.things {
		if t.HasHandle() {
			box := movie.Bounds(t.Outline())
			size = movie.Point{X: max(size.X, box.Max.X-box.Min.X), Y: max(size.Y, box.Max.Y-box.Min.Y)}
		}
	}
	return size
}

// fitHandle opens a handle toward the hook on which the thing starts, or else is first hung.
func (r room) fitHandle(t *Thing) {
	if !t.HasHandle() || t.Side != "" {
		return
	}
	goal := t.On
	if r.named(goal).Kind != Hook {
		goal = firstHanging(r.Steps, t.Name)
	}
	hook := r.first(func(h Thing) bool { return h.Kind == Hook && (goal == "" || h.Name == goal || h.On == goal) })
	t.Side = Toward(-cmp.Or(hook.Side, Left).Sign())
}

// firstHanging returns the goal of the first step that hangs a thing. A step that names no thing means the last one named.
func firstHanging(steps []Step, thing string) string {
	last := ""
	for step := range everyStep(steps) {
		if last = cmp.Or(step.Thing, last); step.Do == Hang && last == thing {
			return step.On
		}
	}
	return ""
}

// Occupants counts the things that start in a container, and the steps that put one in it.
func (b *Storyboard) Occupants(container string) int {
	count := 0
	for _, t := range b.Things {
		if t.In == container {
			count++
		}
	}
	for step := range everyStep(b.Steps) {
		if step.Do == PutIn && step.In == container {
			count++
		}
	}
	return count
}

// everyStep yields some steps in order, each followed by those of its tracks.
func everyStep(steps []Step) iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for _, step := range steps {
			if !yield(step) {
				return
			}
			for inner := range everyStep(slices.Concat(step.Tracks...)) {
				if !yield(inner) {
					return
				}
			}
		}
	}
}
