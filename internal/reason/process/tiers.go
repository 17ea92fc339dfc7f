package process

import (
	"math"
	"slices"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/fields"
	"github.com/abigail/abigail/internal/base/lists"
	"github.com/abigail/abigail/timeline"
)

// The predicates that a history adds to the event language.
const (
	undergoes     = "undergoes"
	undergoesWith = "undergoes-with"
	atLeast       = "at-least"
	atMost        = "at-most"
	increasing    = "increasing"
	decreasing    = "decreasing"
)

// Tier gives the frames in which one of those predicates holds.
type Tier struct {
	Predicate string `json:"predicate"`
	// Objects and Words are its arguments, in that order.
	Objects []string       `json:"objects"`
	Words   []string       `json:"words"`
	Spans   timeline.Spans `json:"spans"`
	// Unknown holds the frames in which a direction is ambiguous.
	Unknown timeline.Spans `json:"unknown,omitempty"`
}

// piece is a stretch of a variable's history in which it passes no landmark. It lasts until the next begins.
type piece struct {
	start     float64
	place     int
	direction Direction
	course    course
}

// record starts a new piece, unless the last one still describes the variable.
func (v *variable) record(now float64) {
	next := piece{now, v.place, v.direction, v.course}
	if n := len(v.history); n > 0 {
		last := v.history[n-1]
		if last.place == next.place && last.direction == next.direction && last.course.n1 == next.course.n1 && last.course.d1 == next.course.d1 {
			return
		}
	}
	v.history = append(v.history, next)
}

// frameSlack, in frames, keeps an event that falls on a frame from being put in the next by rounding.
const frameSlack = 1e-6

// frameAt returns the first frame at or after a time.
func frameAt(seconds, fps float64) int {
	return int(min(math.Ceil(seconds*fps-frameSlack), math.MaxInt32))
}

// span returns the frames from one time up to another, but at least one, as far as the movie goes.
func (h *History) span(from, to float64) timeline.Span {
	start := frameAt(from, h.world.FPS())
	return timeline.Span{Start: start, End: min(max(frameAt(to, h.world.FPS())-1, start), h.world.Frames()-1)}
}

// where returns the frames in which a variable's place and direction pass a test.
// A landmark that is reached between two frames shows in the second, however soon it is left.
func (h *History) where(v *variable, test func(place int, way Direction) bool) timeline.Spans {
	var spans timeline.Spans
	for i, p := range v.history {
		end := math.Inf(1)
		if i+1 < len(v.history) {
			end = v.history[i+1].start
		}
		whole, onward := h.span(p.start, end), p.place
		if isLandmark(p.place) && p.course.moves() {
			onward += map[Direction]int{Rising: +1, Falling: -1}[p.direction]
		}
		if onward != p.place && test(p.place, "") {
			spans = spans.Append(h.span(p.start, p.start))
		}
		if onward != p.place && !test(p.place, p.direction) && float64(whole.Start) < p.start*h.world.FPS()+frameSlack {
			whole.Start++ // in that frame it is still on the landmark
		}
		if end > p.start && test(onward, p.direction) {
			spans = spans.Append(whole)
		}
	}
	return spans
}

func (h *History) tiers() []Tier {
	tiers := h.processTiers()
	add := func(predicate string, v *variable, landmark []string, spans, unknown timeline.Spans) {
		if len(spans)+len(unknown) > 0 {
			tiers = append(tiers, Tier{
				Predicate: predicate, Objects: []string{v.owner.name}, Words: append([]string{v.name}, landmark...),
				Spans: append(timeline.Spans{}, spans...), Unknown: unknown.Subtract(spans),
			})
		}
	}
	for _, v := range h.engine.variables {
		going := func(wanted Direction) timeline.Spans {
			return h.where(v, func(_ int, way Direction) bool { return way == wanted })
		}
		add(increasing, v, nil, going(Rising), going(Ambiguous))
		add(decreasing, v, nil, going(Falling), going(Ambiguous))
		for i, name := range v.landmarkNames.List {
			add(atLeast, v, []string{name}, h.where(v, func(place int, _ Direction) bool { return place >= landmarkPlace(i) }), nil)
			add(atMost, v, []string{name}, h.where(v, func(place int, _ Direction) bool { return place <= landmarkPlace(i) }), nil)
		}
	}
	return tiers
}

// activity is a stretch of time in which an instance is active.
type activity struct {
	opening  Change
	from, to float64
}

// activities lists them in the order of their starts. One that is still going on lasts for ever.
func (h *History) activities() []activity {
	var all []activity
	open := map[string]int{}
	for _, c := range h.Changes {
		if c.Process == "" {
			continue
		}
		key := c.Process + "\n" + strings.Join(lists.Map(c.Participants, func(r timeline.Role) string { return r.Object }), "\n")
		if i, active := open[key]; active {
			all[i].to = c.Time
			delete(open, key)
		} else if c.Kind == Active {
			open[key], all = len(all), append(all, activity{c, c.Time, math.Inf(1)})
		}
	}
	return slices.DeleteFunc(all, func(a activity) bool { return a.to == a.from })
}

func (h *History) processTiers() []Tier {
	tiers := []Tier{}
	index := map[[3]string]int{}
	for _, a := range h.activities() {
		span, first := h.span(a.from, a.to), a.opening.Participants[0].Object
		if span.Len() < 1 {
			continue
		}
		for i, role := range a.opening.Participants {
			key, tier := [3]string{a.opening.Process, first, role.Object}, Tier{Predicate: undergoesWith, Objects: []string{first, role.Object}}
			if i == 0 {
				tier = Tier{Predicate: undergoes, Objects: []string{first}}
			}
			if _, known := index[key]; !known {
				tier.Words = []string{a.opening.Process}
				index[key], tiers = len(tiers), append(tiers, tier)
			}
			tiers[index[key]].Spans = tiers[index[key]].Spans.Append(span)
		}
	}
	return tiers
}

// Signatures declares the predicates that a history of this domain adds to the event language.
func (d *Domain) Signatures() []events.Signature {
	var quantities, landmarks fields.Names
	for _, c := range d.classes {
		for _, q := range c.quantities {
			quantities.Add(q.name)
			for _, name := range q.landmarkNames.List {
				landmarks.Add(name)
			}
		}
	}
	word := func(name string, words []string) events.Param {
		return events.Param{Name: name, Sort: events.Word, Words: append([]string{}, words...)}
	}
	x, y := events.Param{Name: "x", Sort: events.Object | events.Ground}, events.Param{Name: "y", Sort: events.Object | events.Ground}
	process, quantity, landmark := word("process", d.processNames.List), word("quantity", quantities.List), word("landmark", landmarks.List)
	return []events.Signature{
		{Name: undergoes, Params: []events.Param{x, process}, Doc: "x is the first participant of an active instance of the process."},
		{Name: undergoesWith, Params: []events.Param{x, y, process}, Doc: "x undergoes the process, and y is another of its participants."},
		{Name: atLeast, Params: []events.Param{x, quantity, landmark}, Doc: "x's quantity is at the landmark or above it."},
		{Name: atMost, Params: []events.Param{x, quantity, landmark}, Doc: "x's quantity is at the landmark or below it."},
		{Name: increasing, Params: []events.Param{x, quantity}, Doc: "x's quantity rises."},
		{Name: decreasing, Params: []events.Param{x, quantity}, Doc: "x's quantity falls."},
	}
}
