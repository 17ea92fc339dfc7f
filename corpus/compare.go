package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
	"golang.org/x/text/unicode/norm"
)

// Counts tallies right and wrong answers: events for a verb, frames for a relation.
type Counts struct {
	// Hit counts what is both labelled and found, Missed what is only labelled, and False what is only found.
	Hit    int `json:"hit"`
	Missed int `json:"missed"`
	False  int `json:"false"`
}

// Add returns the sum of two tallies.
func (c Counts) Add(d Counts) Counts {
	return Counts{c.Hit + d.Hit, c.Missed + d.Missed, c.False + d.False}
}

// Precision is the share of what was found that is labelled. It is NaN if nothing was found.
func (c Counts) Precision() float64 { return float64(c.Hit) / float64(c.Hit+c.False) }

// Recall is the share of what is labelled that was found. It is NaN if nothing is labelled.
func (c Counts) Recall() float64 { return float64(c.Hit) / float64(c.Hit+c.Missed) }

// F1 is the harmonic mean of precision and recall. It is NaN only if all counts are zero.
func (c Counts) F1() float64 { return float64(2*c.Hit) / float64(2*c.Hit+c.Missed+c.False) }

// Comparison sets one movie's analysis against its labels.
type Comparison struct {
	// Names gives the labelled name of each found object that matches a labelled one.
	Names map[string]string
	// Pairs lists the events that match, in the order of the labels.
	Pairs []Pair
	// Verbs counts events by verb, and Relations counts frames by relation.
	Verbs, Relations map[string]Counts
	// Kinds counts, by labelled kind of support, the frames that got that kind and those that did not.
	Kinds map[string]Counts
	// Objects counts the labelled objects that were found with exactly their segments, and those that were not.
	Objects Counts
	// Disagreements are in order of time.
	Disagreements []Disagreement
}

// Pair is a labelled event and the found event that matches it, as indices into their Events.
type Pair struct{ Labelled, Found int }

// Fault says which way a disagreement goes.
type Fault string

// The two faults.
const (
	Missed Fault = "missed" // labelled and not found
	False  Fault = "false"  // found and not labelled
)

// Disagreement is one difference between labels and analysis. Exactly one of Verb, Relation and Object is set.
// Objects go by their labelled names where they have one.
type Disagreement struct {
	Fault Fault          `json:"fault"`
	Verb  string         `json:"verb,omitempty"`
	Roles timeline.Roles `json:"roles,omitempty"`
	// Event is, for a verb, the index into the labels' Events if missed, and into the analysis's if false.
	Event    int      `json:"-"`
	Relation string   `json:"relation,omitempty"`
	Args     []string `json:"args,omitempty"`
	// Kind is set where the relation was labelled with this kind, and was not found with it.
	Kind string `json:"kind,omitempty"`
	// Object is a labelled object that was not found with exactly its segments.
	Object string `json:"object,omitempty"`
	timeline.Span
	// Frame is the one to look at: an event's key, or else the start.
	Frame int `json:"frame"`
}

// String describes the disagreement without its time, as in "missed lift(agent=hand, patient=box)".
func (d Disagreement) String() string {
	if d.Object != "" {
		return fmt.Sprintf("object %s not found exactly", d.Object)
	}
	args := slices.Clone(d.Args)
	for _, role := range d.Roles {
		args = append(args, role.Name+"="+role.Object)
	}
	if d.Kind != "" {
		return fmt.Sprintf("%s(%s) not found as %s", d.Relation, strings.Join(args, ", "), d.Kind)
	}
	return fmt.Sprintf("%s %s(%s)", d.Fault, cmp.Or(d.Verb, d.Relation), strings.Join(args, ", "))
}

// Compare scores an analysis against labels. A nil analysis stands for one that failed, and misses everything.
//
// A found object matches the labelled one with which it shares over half of their segments. A found
// event matches a labelled one with the same verb and the labelled roles if their keys are within 0.2 s
// plus the label's slack, or, for a label with a period, if they overlap by half their union; the matching
// is one to one and as large as can be. Labels that list no verbs are taken to cover the ten standard
// verbs and any other that they use. Relations are compared frame by frame, for movable objects, and
// so is each kind that a label gives. Partial labels say nothing of events whose patient matches no labelled object.
// The labels are first fitted to the analysis by [timeline.Labels.For], so all frames are those of the movie.
func Compare(labels *timeline.Labels, analysis *timeline.Analysis) *Comparison {
	if analysis == nil {
		analysis = &timeline.Analysis{}
	}
	labels = labels.For(analysis.FPS, analysis.Frames)
	c := &Comparison{Names: map[string]string{movie.GroundName: movie.GroundName}, Verbs: map[string]Counts{}, Relations: map[string]Counts{}, Kinds: map[string]Counts{}}
	c.compareObjects(labels, analysis)
	c.compareEvents(labels, analysis)
	if labels.Relations != nil {
		c.compareRelations(labels, analysis)
		c.compareKinds(labels, analysis)
	}
	slices.SortStableFunc(c.Disagreements, func(a, b Disagreement) int { return cmp.Compare(a.Frame, b.Frame) })
	return c
}

func (c *Comparison) compareObjects(labels *timeline.Labels, analysis *timeline.Analysis) {
	shapes := make([][]int, len(analysis.Objects))
	for i, found := range analysis.Objects {
		shapes[i] = segmentSet(found.Segments)
		if len(labels.Objects) == 0 {
			c.Names[found.Name] = found.Name
		}
	}
	if analysis.Corrections != nil && len(labels.Objects) == 0 {
		c.keepFormerNames(labels, analysis.Corrections.Renamed)
	}
	for _, labelled := range labels.Objects {
		segments, exact := segmentSet(labelled.Segments), false
		for i, found := range analysis.Objects {
			shared := countShared(segments, shapes[i])
			sharesMost := 2*shared > len(segments)+len(shapes[i])-shared
			goesByName := len(segments) == 0 && (sameName(found.Name, labelled.Name) || renamed(analysis, labelled.Name) == found.Name)
			if sharesMost || goesByName {
				c.Names[found.Name] = labelled.Name
			}
			exact = exact || slices.Equal(segments, shapes[i])
		}
		switch {
		case len(segments) == 0:
		case exact:
			c.Objects.Hit++
		default:
			c.Objects.Missed++
			c.Disagreements = append(c.Disagreements, Disagreement{Fault: Missed, Object: labelled.Name, Span: timeline.Span{End: labels.Frames - 1}})
		}
	}
}

// renamed returns what an analysis's corrections call the object that had a name, or "".
func renamed(analysis *timeline.Analysis, name string) string {
	if analysis.Corrections == nil {
		return ""
	}
	return analysis.Corrections.Renamed[name]
}

// keepFormerNames lets labels go on using the name that an object had before corrections renamed it.
func (c *Comparison) keepFormerNames(labels *timeline.Labels, renamed map[string]string) {
	for _, former := range slices.Sorted(maps.Keys(renamed)) {
		plays := func(e timeline.LabelledEvent) bool {
			return slices.ContainsFunc(e.Roles, func(role timeline.Role) bool { return role.Object == former })
		}
		relates := func(r timeline.Relation) bool { return slices.Contains(r.Args, former) }
		if now := renamed[former]; c.Names[now] == now && (slices.ContainsFunc(labels.Events, plays) || slices.ContainsFunc(labels.Relations, relates)) {
			c.Names[now] = former
		}
	}
}

func segmentSet(segments []int) []int { return slices.Compact(slices.Sorted(slices.Values(segments))) }

func countShared(a, sorted []int) int {
	shared := 0
	for _, segment := range a {
		if _, ok := slices.BinarySearch(sorted, segment); ok {
			shared++
		}
	}
	return shared
}

// sameName reports whether two names differ at most in how their letters are composed.
func sameName(a, b string) bool { return a == b || norm.NFC.String(a) == norm.NFC.String(b) }

// labelledName returns the name by which the labels know a found object. One that they do not
// know is marked with a question mark, so that it is not taken for a labelled object of the same name.
func (c *Comparison) labelledName(found string) string {
	if name, ok := c.Names[found]; ok {
		return name
	}
	return "?" + found
}
