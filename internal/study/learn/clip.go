package learn

import (
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/timeline"
)

// Clip is what learning needs of one movie: every fact about it, and none of its geometry.
// It is an [events.Source].
type Clip struct {
	name     string
	frames   int
	fps      float64
	entities []events.Entity
	objects  []timeline.Object
	facts    map[string][]events.Fact
	// labels holds the events of the verb alone, and rivals those of the verb that it is set against.
	labels *timeline.Labels
	rivals []timeline.LabelledEvent
}

// label keeps what the labels say of the task's verbs.
func (t Task) label(c *Clip, labels *timeline.Labels) {
	own := *labels
	own.Verbs, own.Events, own.Relations = []string{syntax.Normal(t.Verb)}, eventsOf(labels, t.Verb), nil
	c.labels = &own
	if t.Against != "" {
		c.rivals = eventsOf(labels, t.Against)
	}
}

// judges reports whether the labels say where the verb applies, even if that is nowhere.
func judges(labels *timeline.Labels, verb string) bool {
	return labels.Verbs == nil || len(eventsOf(labels, verb)) > 0 ||
		slices.ContainsFunc(labels.Verbs, func(v string) bool { return syntax.Normal(v) == syntax.Normal(verb) })
}

func eventsOf(labels *timeline.Labels, verb string) (found []timeline.LabelledEvent) {
	for _, e := range labels.Events {
		if e.Verb = syntax.Normal(e.Verb); e.Verb == syntax.Normal(verb) {
			found = append(found, e)
		}
	}
	return found
}

// record asks the source for all its facts. Objects are the ones that were found in the movie.
func (t Task) record(name string, source events.Source, objects []timeline.Object) *Clip {
	c := &Clip{name: name, frames: source.Frames(), fps: source.FPS(), entities: source.Entities(), objects: objects, facts: map[string][]events.Fact{}}
	for _, predicate := range withoutQuantities(t.Predicates) {
		choices := make([][]events.Term, len(predicate.Params))
		for i, param := range predicate.Params {
			if param.Sort != events.Word {
				choices[i] = []events.Term{{Entity: events.Free}}
				continue
			}
			for _, word := range wordsOf(param, c) {
				choices[i] = append(choices[i], events.Term{Word: word})
			}
		}
		for _, pattern := range combinations(choices) {
			c.facts[predicate.Name] = append(c.facts[predicate.Name], source.Facts(predicate.Name, pattern)...)
		}
	}
	return c
}

// withoutQuantities returns the predicates that are true or false. Thresholds for the others are not learned.
func withoutQuantities(predicates []events.Signature) []events.Signature {
	return slices.DeleteFunc(slices.Clone(predicates), func(p events.Signature) bool { return p.Unit != "" })
}

// wordsOf returns the words that a parameter can take. One that takes any word is tried with the clips' tags.
func wordsOf(param events.Param, clips ...*Clip) []string {
	if param.Words != nil {
		return param.Words
	}
	var tags []string
	for _, c := range clips {
		for _, object := range c.objects {
			tags = append(tags, object.Tags...)
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// combinations returns every way to take one item from each list.
func combinations[T any](choices [][]T) [][]T {
	ways := [][]T{nil}
	for _, options := range choices {
		var longer [][]T
		for _, way := range ways {
			for _, option := range options {
				longer = append(longer, append(slices.Clip(way), option))
			}
		}
		ways = longer
	}
	return ways
}

// Frames implements [events.Source].
func (c *Clip) Frames() int { return c.frames }

// FPS implements [events.Source].
func (c *Clip) FPS() float64 { return c.fps }

// Entities implements [events.Source].
func (c *Clip) Entities() []events.Entity { return c.entities }

// Facts implements [events.Source].
func (c *Clip) Facts(predicate string, pattern []events.Term) (facts []events.Fact) {
	fits := func(wanted, got events.Term) bool {
		return wanted.Word == got.Word && (wanted.Word != "" || wanted.Entity == events.Free || wanted.Entity == got.Entity)
	}
	for _, fact := range c.facts[predicate] {
		if slices.EqualFunc(pattern, fact.Args, fits) {
			facts = append(facts, fact)
		}
	}
	return facts
}

func (c *Clip) compare(found []timeline.Event) *corpus.Comparison {
	return corpus.Compare(c.labels, &timeline.Analysis{Objects: c.objects, Events: found})
}

// count returns the number of frames in a duration, rounded as the event language does.
func (c *Clip) count(seconds float64) int { return events.FrameCount(seconds, c.fps) }

func (c *Clip) whole() timeline.Spans { return timeline.Spans{{End: c.frames - 1}} }

// withEvents returns the clip with other labelled events.
func (c *Clip) withEvents(labelled []timeline.LabelledEvent) *Clip {
	clip, labels := *c, *c.labels
	clip.labels, labels.Events = &labels, labelled
	return &clip
}
