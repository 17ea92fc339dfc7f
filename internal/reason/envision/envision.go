package envision

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/internal/base/suggest"
)

// DefaultMaxStates is the size at which an envisionment is given up unless another is asked for.
const DefaultMaxStates = 10_000

// ErrTooLarge marks an envisionment that was given up.
var ErrTooLarge = errors.New("the envisionment is too large")

// Options choose what to envision.
type Options struct {
	// Scenario names the start. The default is the device's first.
	Scenario string
	// MaxStates is the most states to build. The default is [DefaultMaxStates].
	MaxStates int
}

// Work is counted in steps of search, so that a device whose states are few but endlessly ambiguous also stops.
const (
	// stepsPerState is the work allowed for each state of the limit.
	stepsPerState = 10_000
	// costOfRecord is the charge for a thing that is kept in memory, in steps.
	costOfRecord = 40
)

// budget stops a search that has been cancelled or has taken too many steps.
type budget struct {
	ctx  context.Context
	left int64
	err  error
}

func (b *budget) ok() bool { return b.err == nil }

func (b *budget) spend(steps int) bool {
	const pollBits = 16 // cancellation is looked for every 2¹⁶ steps
	before := b.left
	b.left -= int64(steps)
	switch {
	case b.err != nil:
	case b.left < 0:
		b.err = fmt.Errorf("%w: its states have too many possible motions and events", ErrTooLarge)
	case before>>pollBits != b.left>>pollBits:
		b.err = b.ctx.Err()
	}
	return b.ok()
}

// Scenarios lists the names of the device's scenarios.
func (d *Device) Scenarios() []string {
	return lists.Map(d.scenarios, func(s scenario) string { return s.name })
}

// Envision builds the graph of all states that the device can reach, breadth first. State 0 is the start.
func (d *Device) Envision(ctx context.Context, o Options) (*Envisionment, error) {
	names := d.Scenarios()
	chosen := slices.Index(names, cmp.Or(o.Scenario, names[0]))
	if chosen < 0 {
		return nil, fmt.Errorf("there is no scenario %q, only %s%s", o.Scenario, strings.Join(names, ", "), suggest.Hint(o.Scenario, names))
	}
	limit := cmp.Or(o.MaxStates, DefaultMaxStates)
	const mostPaidFor = 1 << 40 // keeps the product below from overflowing
	e := &explorer{
		device: d, scenario: d.scenarios[chosen], limit: limit, ids: map[string]int{},
		budget: &budget{ctx: ctx, left: min(int64(max(limit, DefaultMaxStates)), mostPaidFor) * stepsPerState},
		result: &Envisionment{Format: ResultFormat, Device: d.name, Scenario: names[chosen], Transitions: []Transition{}, device: d},
	}
	e.identify(e.scenario.start)
	for id := 0; id < len(e.result.states) && e.budget.ok(); id++ {
		e.expand(id)
	}
	if err := cmp.Or(e.budget.err, ctx.Err()); err != nil {
		return nil, err
	}
	return e.result, nil
}

type explorer struct {
	device   *Device
	scenario scenario
	limit    int
	budget   *budget
	ids      map[string]int
	result   *Envisionment
}

// identify returns the number of a state, and queues the state if it is new.
func (e *explorer) identify(s state) int {
	key := binary.AppendUvarint(nil, uint64(s.stage))
	for _, p := range s.positions {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(p.low)), uint64(p.high))
	}
	for _, how := range s.sides {
		key = append(key, byte(how))
	}
	id, known := e.ids[string(key)]
	if !known {
		id = len(e.result.states)
		e.ids[string(key)] = id
		e.result.states = append(e.result.states, s)
	}
	if id >= e.limit && e.budget.ok() {
		e.budget.err = fmt.Errorf("%w: it has more than %d states", ErrTooLarge, e.limit)
	}
	return id
}

func (e *explorer) expand(id int) {
	s := e.result.states[id]
	drives := e.scenario.stages[s.stage]
	out := e.device.describeState(id, s, drives)
	continuations, conflict := e.device.continuations(s, drives, e.budget)
	out.Incompatible = conflict
	e.result.Incompatible = e.result.Incompatible || conflict != nil
	for index, c := range continuations {
		if !e.budget.ok() {
			return
		}
		motion := e.device.describeMotion(c)
		link := func(next state, events []Event) {
			if to := e.identify(next); e.budget.spend(costOfRecord * (1 + len(events))) {
				e.result.Transitions = append(e.result.Transitions, Transition{id, to, index, events})
				motion.Next = append(motion.Next, to)
			}
		}
		switch {
		case !c.atRest():
			e.move(s, c, &motion, link)
		case s.stage+1 < len(e.scenario.stages):
			later := e.scenario.stages[s.stage+1]
			e.device.eachSwitched(s, later, e.budget, func(next state) { link(next, e.device.switches(drives, later)) })
		default:
			out.Final = true
		}
		slices.Sort(motion.Next)
		motion.Next = slices.Compact(motion.Next)
		out.Motions = append(out.Motions, motion)
	}
	e.result.States = append(e.result.States, out)
}

// move finds the events in each plane, and links the state to each set of them that can come first.
func (e *explorer) move(s state, c continuation, motion *Motion, link func(state, []Event)) {
	floods := make([]*flood, len(e.device.planes))
	sets, null := 1.0, 1.0
	motion.Unbounded = true
	for i := range floods {
		f := e.device.flood(&e.device.planes[i], s, e.scenario.stages[s.stage], c, e.budget)
		floods[i] = f
		described := e.device.describePlane(f)
		motion.Planes = append(motion.Planes, described)
		motion.Unbounded = motion.Unbounded && f.endless
		sets, null = sets*float64(len(f.outcomes)), null*float64(described.nullEvents())
	}
	motion.Candidates = min(sets, mostCandidates) - min(null, mostCandidates/2)
	e.device.eachNext(s.stage, floods, e.budget, link)
}

// mostCandidates keeps the count of candidate sets finite, as JSON needs.
const mostCandidates = 1e300

// switches lists the drives that go off and come on between two stages.
func (d *Device) switches(before, after []int) []Event {
	events := []Event{}
	for i, drive := range d.drives {
		switch was, is := slices.Contains(before, i), slices.Contains(after, i); {
		case was && !is:
			events = append(events, Event{SwitchedOff, drive.name})
		case is && !was:
			events = append(events, Event{SwitchedOn, drive.name})
		}
	}
	return events
}
