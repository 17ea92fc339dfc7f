package viewer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/draw/lanes"
	"github.com/abigail/abigail/timeline"
)

// story is the timeline of a page, with its explanations. It and its parts have the same names in web/data.js.
type story struct {
	Notes  []Note `json:"notes"`
	Rows   []*row `json:"rows"`
	Faults []bar  `json:"faults"`
}

type row struct {
	Label  string `json:"label"`
	Group  string `json:"group"`
	Colour string `json:"colour"`
	// Optional rows are hidden until all relations are asked for.
	Optional bool  `json:"optional"`
	Bars     []bar `json:"bars"`
}

// The groups of rows, in their order on the page.
const (
	supportGroup = "Support"
	eventGroup   = "Events"
	touchGroup   = "Contact and attachment"
	objectGroup  = "Objects"
)

type bar struct {
	// Kind is a [lanes.Kind], or one of the kinds below.
	Kind lanes.Kind `json:"kind"`
	timeline.Span
	Key *int `json:"key,omitempty"`
	// Note is the index of its explanation.
	Note int `json:"note"`
	// Found and Labelled are, for the bar of an event, its index in the analysis or in the labels.
	Found    *int `json:"found,omitempty"`
	Labelled *int `json:"labelled,omitempty"`
}

const (
	labelledBar lanes.Kind = "labelled"
	unscoredBar lanes.Kind = "unscored"
	faultBar    lanes.Kind = "fault"
)

// Note is an explanation.
type Note struct {
	Title string   `json:"title"`
	Text  []string `json:"text,omitempty"`
	Steps []step   `json:"steps,omitempty"`
	// After follows the steps. A line that is indented is a condition that failed.
	After  []string `json:"after,omitempty"`
	Source string   `json:"source,omitempty"`
}

type step struct {
	Text   string `json:"text"`
	Depth  int    `json:"depth,omitempty"`
	Failed bool   `json:"failed,omitempty"`
	*timeline.Span
}

// storyBuilder builds a story.
type storyBuilder struct {
	Clip
	story
	byLabel map[[2]string]*row
	// sharedNotes has the notes that many bars share, by their title and text.
	sharedNotes map[string]int
	// eventNotes has the note of each of the analysis's events.
	eventNotes []int
	comparison *corpus.Comparison
	// ourName is [OurNames] for the comparison.
	ourName func(labelled string) string
	// foundAs gives the found name of each object that is shown under another.
	foundAs map[string]string
}

func newStoryBuilder(clip Clip) *storyBuilder {
	return &storyBuilder{Clip: clip, story: story{[]Note{}, []*row{}, []bar{}}, byLabel: map[[2]string]*row{}, sharedNotes: map[string]int{}}
}

func (t *storyBuilder) build() story {
	t.supports()
	t.events()
	t.touches()
	if t.Labels != nil {
		t.compare()
	}
	groups := []string{supportGroup, eventGroup, touchGroup, objectGroup}
	slices.SortStableFunc(t.Rows, func(a, b *row) int { return slices.Index(groups, a.Group) - slices.Index(groups, b.Group) })
	abridger := lanes.Abridger(t.Analysis.Objects)
	for _, r := range t.Rows {
		r.Label = draw.Printable(abridger.Replace(r.Label))
		slices.SortStableFunc(r.Bars, func(a, b bar) int { return cmp.Compare(a.Start, b.Start) })
	}
	return t.story
}

// put adds a bar to the row of that label, which is optional until it gets a bar that is not.
func (t *storyBuilder) put(group, label string, b bar, optional bool) *row {
	r := t.byLabel[[2]string{group, label}]
	if r == nil {
		r = &row{Label: label, Group: group, Colour: draw.Grey.Hex(), Optional: true}
		t.byLabel[[2]string{group, label}] = r
		t.Rows = append(t.Rows, r)
	}
	r.Bars, r.Optional = append(r.Bars, b), r.Optional && optional
	return r
}

func (t *storyBuilder) add(n Note) int {
	n.Title = draw.Printable(n.Title)
	t.Notes = append(t.Notes, n)
	return len(t.Notes) - 1
}

// addText adds a note of plain sentences, or finds the same one.
func (t *storyBuilder) addText(title string, text ...string) int {
	key := title + "\x00" + strings.Join(text, "\x00")
	if _, ok := t.sharedNotes[key]; !ok {
		t.sharedNotes[key] = t.add(Note{Title: title, Text: text})
	}
	return t.sharedNotes[key]
}

func (t *storyBuilder) supports() {
	all, changing := lanes.Supports(t.Analysis), map[string]bool{}
	for _, lane := range lanes.Changing(all, timeline.Span{End: t.Analysis.Frames - 1}) {
		changing[lane.Subject] = true
	}
	for _, lane := range all {
		label := lane.Label
		if lane.By != "" { // direct and indirect support share a row, as they do in labels
			label = lanes.RelationLabel(timeline.Supports, []string{lane.By, lane.Subject})
		}
		steady := !changing[lane.Subject] && lane.Kind != lanes.Unsupported
		colour, optional := t.Drawing.ColourOf(lane.By).Hex(), lane.Kind == lanes.Indirect || steady
		for _, b := range lane.Bars {
			about := t.addText(lane.Label, t.aboutSupport(lane, b)...)
			t.put(supportGroup, label, bar{Kind: lane.Kind, Span: b.Span, Note: about}, optional).Colour = colour
		}
	}
}

func (t *storyBuilder) aboutSupport(lane lanes.Lane, b lanes.Bar) []string {
	switch lane.Kind {
	case lanes.Unsupported:
		return []string{"Let go from rest, " + lane.Subject + " would start to sink.", "Switch on Motion to see how."}
	case lanes.Unknown:
		return []string{"The movie does not show enough to tell whether " + lane.Subject + " is supported."}
	case lanes.Shared:
		return []string{lane.Subject + " is supported, and would still be with any one thing that touches it taken away."}
	case lanes.Grounded:
		return []string{lane.Subject + " stays up by means that the picture does not show, as an agent does, or a shelf on a wall."}
	}
	text := []string{lane.Subject + " is supported, and would not be with " + lane.By + " taken away."}
	if r := t.Analysis.Relations[b.Index]; r.Indirect {
		text = append(text, "The two do not touch.")
	} else if r.Kind != "" {
		text = append(text, "Kind: "+r.Kind+". Direction: "+r.Direction+".")
	}
	if t.Analysis.Relations[b.Index].Corrected {
		text = append(text, "The clip's corrections declare it.")
	}
	return append(text, "Switch on Forces to see what bears the load.")
}

func (t *storyBuilder) touches() {
	for _, r := range t.Analysis.Relations {
		text := "They touch on one layer, or are attached. Switch on Layers to see which."
		switch {
		case r.Relation != timeline.Contacts && r.Relation != timeline.Attached:
			continue
		case r.Corrected:
			text = "The clip's corrections declare it."
		case r.Declared:
			text = "The movie declares it."
		case r.Relation == timeline.Attached:
			text = "A joint holds them together. Switch on Joints to see it."
		}
		label := lanes.RelationLabel(r.Relation, r.Args)
		t.put(touchGroup, label, bar{Kind: lanes.Direct, Span: r.Span, Note: t.addText(label, text)}, true)
	}
}

// remark says what there is to know of an object besides its name.
func (t *storyBuilder) remark(a depict.Actor) string {
	remark := suggest.Plural(len(a.Segments), "segment")
	if a.Agent {
		remark = "agent, " + remark
	}
	if found, ok := t.foundAs[a.Name]; ok {
		if _, labelled := t.comparison.Names[a.Name]; !labelled {
			return remark + ", not in the labels"
		}
		return remark + ", found as “" + draw.Printable(found) + "”"
	}
	if t.comparison != nil {
		if labelled, ok := t.comparison.Names[a.Name]; ok && labelled != a.Name {
			remark += ", labelled “" + draw.Printable(labelled) + "”"
		}
	}
	return remark
}
