// Package lanes sorts an analysis into the rows of a timeline, which the terminal, the figures and the viewer all draw.
package lanes

import (
	"cmp"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/timeline"
)

// Kind says what a lane's bars stand for.
type Kind string

// The kinds of lane.
const (
	// Direct is support by a thing that touches the subject, and Indirect by one that does not.
	Direct   Kind = "direct"
	Indirect Kind = "indirect"
	// Shared is support for which no single thing is needed, as for a plank on three pillars.
	Shared Kind = "shared"
	// Grounded is support by unseen means, as for an agent or a shelf in mid-air.
	Grounded    Kind = "grounded"
	Unsupported Kind = "unsupported"
	Unknown     Kind = "unknown"
	Event       Kind = "event"
)

// Lane is one row of a timeline.
type Lane struct {
	Kind  Kind
	Label string
	// Subject is the object that is supported or not, and By its supporter. Events have neither.
	Subject, By string
	// Bars are in order of their start.
	Bars []Bar
}

// Bar is one stretch of a lane.
type Bar struct {
	timeline.Span
	// Index is the bar's place among the analysis's events or relations. It is -1 for a stretch that is neither.
	Index int
	// Key is an event's key frame.
	Key int
}

// Spans returns the frames that the lane's bars cover.
func (l Lane) Spans() timeline.Spans {
	var spans timeline.Spans
	for _, bar := range l.Bars {
		spans = spans.Append(bar.Span)
	}
	return spans
}

// EventLabel writes an event as a term, such as "throw(john, ball)".
func EventLabel(verb string, roles timeline.Roles) string {
	names := make([]string, len(roles))
	for i, role := range roles {
		names[i] = role.Object
	}
	return verb + "(" + strings.Join(names, ", ") + ")"
}

// RelationLabel writes a relation as a sentence, the same for both orders of a symmetric one.
func RelationLabel(relation string, args []string) string {
	switch {
	case len(args) != 2:
		return relation + "(" + strings.Join(args, ", ") + ")"
	case relation == timeline.Contacts:
		return min(args[0], args[1]) + " contacts " + max(args[0], args[1])
	case relation == timeline.Attached:
		return min(args[0], args[1]) + " attached to " + max(args[0], args[1])
	}
	return args[0] + " " + relation + " " + args[1]
}

// UnsupportedLabel names the lane of the frames in which an object would fall.
func UnsupportedLabel(object string) string { return object + " unsupported" }

// Abridger cuts the middle out of long names in a label, so that they leave room for the rest of it. Names that differ stay apart.
func Abridger(objects []timeline.Object) *strings.Replacer {
	const longest, head, tail = 20, 11, 5
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.Name
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	short := draw.ShortenApart(names, func(name string) string {
		if letters := []rune(name); len(letters) > longest {
			return string(letters[:head]) + "…" + string(letters[len(letters)-tail:])
		}
		return name
	})
	var pairs []string
	for i, name := range names {
		if short[i] != name {
			pairs = append(pairs, name, short[i])
		}
	}
	return strings.NewReplacer(pairs...)
}

// Abridge applies an [Abridger] to the labels of the lanes, which it changes and returns.
func Abridge(lanes []Lane, objects []timeline.Object) []Lane {
	abridger := Abridger(objects)
	for i := range lanes {
		lanes[i].Label = abridger.Replace(lanes[i].Label)
	}
	return lanes
}

// Labels returns the label of each lane, shortened so that no two read alike.
func Labels(lanes []Lane, shorten func(string) string) []string {
	labels := make([]string, len(lanes))
	for i, lane := range lanes {
		labels[i] = draw.Printable(lane.Label)
	}
	return draw.ShortenApart(labels, shorten)
}

// Events returns a lane for each verb and cast of roles, in the order of their first key frames.
func Events(events []timeline.Event) []Lane {
	var all collector
	for i, event := range events {
		all.add(Lane{Kind: Event, Label: EventLabel(event.Verb, event.Roles)}, Bar{event.Span, i, event.Key})
	}
	lanes := all.sorted()
	slices.SortStableFunc(lanes, func(a, b Lane) int {
		return cmp.Or(cmp.Compare(a.Bars[0].Key, b.Bars[0].Key), cmp.Compare(a.Bars[0].End, b.Bars[0].End))
	})
	return lanes
}

// Supports returns the lanes that say what holds each object up. An object's lanes stand
// together, and objects whose support changes come before the others.
func Supports(a *timeline.Analysis) []Lane {
	supporters := map[string]*collector{}
	for _, object := range a.Objects {
		supporters[object.Name] = &collector{}
	}
	for i, r := range a.Relations {
		if r.Relation != timeline.Supports || len(r.Args) != 2 || supporters[r.Args[1]] == nil {
			continue
		}
		lane := Lane{Kind: Direct, Label: RelationLabel(r.Relation, r.Args), Subject: r.Args[1], By: r.Args[0]}
		if r.Indirect {
			lane.Kind, lane.Label = Indirect, lane.Label+" indirectly"
		}
		supporters[lane.Subject].add(lane, Bar{Span: r.Span, Index: i})
	}
	supported, unknown := SupportedSpans(a.Relations), SupportedSpans(a.Unknown)
	contacts := contactsByObject(a.Relations)
	var changing, steady []Lane
	for _, object := range a.Objects {
		all := supporters[object.Name].sorted()
		direct, truth := WithoutIndirect(all), timeline.Truth{True: supported[object.Name], Unknown: unknown[object.Name]}
		indirect := slices.DeleteFunc(all, func(l Lane) bool { return l.Kind != Indirect })
		touched, propped := bearers(object.Name, contacts[object.Name], supporters)
		if len(direct) > 0 {
			propped = touched // as it passes from one supporter to the next, a contact may end a frame before its support
		}
		own := slices.Concat(direct, indirect, remainder(object, direct, truth, propped, a.Frames))
		if slices.ContainsFunc(own, func(l Lane) bool { return l.Spans().Len() < a.Frames }) {
			changing = append(changing, own...)
		} else {
			steady = append(steady, own...)
		}
	}
	return append(changing, steady...)
}

// WithoutIndirect returns the lanes less those of indirect support, of which a tower has one for every pair of blocks.
func WithoutIndirect(lanes []Lane) []Lane {
	return slices.DeleteFunc(slices.Clone(lanes), func(l Lane) bool { return l.Kind == Indirect })
}

// Changing returns the lanes of the objects whose support changes during the frames, or all lanes if none does.
func Changing(lanes []Lane, during timeline.Span) []Lane {
	changes := map[string]bool{}
	for _, lane := range WithoutIndirect(lanes) {
		if covered := lane.Spans().Intersect(timeline.Spans{during}).Len(); 0 < covered && covered < during.Len() {
			changes[lane.Subject] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(lanes), func(l Lane) bool { return len(changes) > 0 && !changes[l.Subject] })
}

// contactsByObject returns the stretches of contact that each object takes part in, with that object as their first argument.
func contactsByObject(relations []timeline.Relation) map[string][]timeline.Relation {
	contacts := map[string][]timeline.Relation{}
	for _, r := range relations {
		if r.Relation == timeline.Contacts && len(r.Args) == 2 {
			x, y := r.Args[0], r.Args[1]
			contacts[x] = append(contacts[x], r)
			r.Args = []string{y, x}
			contacts[y] = append(contacts[y], r)
		}
	}
	return contacts
}

// bearers returns the frames in which an object touches at least one thing, and at least two, apart from those that it supports itself.
func bearers(object string, contacts []timeline.Relation, supporters map[string]*collector) (once, twice timeline.Spans) {
	for _, contact := range contacts {
		bears := timeline.Spans{contact.Span}
		if other := supporters[contact.Args[1]]; other != nil {
			for _, lane := range other.lanes {
				if lane.By == object {
					bears = bears.Subtract(lane.Spans())
				}
			}
		}
		once, twice = once.Union(bears), twice.Union(once.Intersect(bears))
	}
	return once, twice
}

// remainder accounts for the frames in which an object has no direct supporter. If it is supported all the same, then
// either several things prop it, none of which is needed, or it needs nothing.
func remainder(object timeline.Object, supporters []Lane, supported timeline.Truth, propped timeline.Spans, frames int) []Lane {
	unexplained := supported.True
	for _, lane := range supporters {
		unexplained = unexplained.Subtract(lane.Spans())
	}
	var all collector
	add := func(kind Kind, label string, spans timeline.Spans) {
		for _, span := range spans {
			all.add(Lane{Kind: kind, Label: label, Subject: object.Name}, Bar{Span: span, Index: -1})
		}
	}
	if object.Agent {
		add(Grounded, object.Name+" holds itself up", unexplained)
	} else {
		add(Shared, object.Name+" supported jointly", unexplained.Intersect(propped))
		add(Grounded, object.Name+" fixed in place", unexplained.Subtract(propped))
	}
	add(Unsupported, UnsupportedLabel(object.Name), timeline.Spans{{End: frames - 1}}.Subtract(supported.True).Subtract(supported.Unknown))
	add(Unknown, object.Name+": support unknown", supported.Unknown)
	return all.lanes
}

// SupportedSpans returns, by object, the frames in which the relations say that it is supported.
func SupportedSpans(relations []timeline.Relation) map[string]timeline.Spans {
	relations = slices.DeleteFunc(slices.Clone(relations), func(r timeline.Relation) bool {
		return r.Relation != timeline.Supported || len(r.Args) != 1
	})
	slices.SortStableFunc(relations, func(a, b timeline.Relation) int { return cmp.Compare(a.Start, b.Start) })
	spans := map[string]timeline.Spans{}
	for _, r := range relations {
		spans[r.Args[0]] = spans[r.Args[0]].Append(r.Span)
	}
	return spans
}

// collector gathers bars into lanes by their labels.
type collector struct {
	lanes []Lane
	index map[string]int
}

func (c *collector) add(lane Lane, bar Bar) {
	if c.index == nil {
		c.index = map[string]int{}
	}
	i, ok := c.index[lane.Label]
	if !ok {
		i = len(c.lanes)
		c.index[lane.Label] = i
		c.lanes = append(c.lanes, lane)
	}
	c.lanes[i].Bars = append(c.lanes[i].Bars, bar)
}

// sorted returns the lanes, and the bars in each, in order of their start.
func (c *collector) sorted() []Lane {
	for _, lane := range c.lanes {
		slices.SortStableFunc(lane.Bars, func(a, b Bar) int { return cmp.Compare(a.Start, b.Start) })
	}
	slices.SortStableFunc(c.lanes, func(a, b Lane) int { return cmp.Compare(a.Bars[0].Start, b.Bars[0].Start) })
	return c.lanes
}

// TickStep returns the smallest of 1, 2, 5, 10, 20 and so on that is at least the given number of frames.
func TickStep(least float64) int {
	for power := 1; ; power *= 10 {
		for _, digit := range []int{1, 2, 5} {
			if !(float64(digit*power) < least) || power >= 1e9 {
				return digit * power
			}
		}
	}
}
