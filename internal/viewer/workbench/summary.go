package workbench

import (
	"context"
	"maps"
	"slices"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/report/rename"
	"github.com/abigail/abigail/internal/viewer"
	"github.com/abigail/abigail/internal/viewer/workbench/labelling"
)

// The most events, and disagreements, that a list has of one clip.
const mostListed = 40

// summary is what the list of clips and the page of scores say of a clip.
type summary struct {
	row row
	// verbs are those that its labels use.
	verbs []string
	// The rest is nil without labels.
	byVerb, byRelation map[string]corpus.Counts
	disagreements      []disagreement
}

// row is ClipRow in web/library.js.
type row struct {
	Path string `json:"path"`
	Name string `json:"name"`
	// Seen changes with the observation, and Edition with anything. Both are empty until the clip has been perceived.
	Seen      string     `json:"seen"`
	Edition   string     `json:"edition"`
	Failure   string     `json:"failure,omitempty"`
	Seconds   float64    `json:"seconds"`
	Events    []keyEvent `json:"events,omitempty"`
	Found     int        `json:"found"`
	Warnings  int        `json:"warnings"`
	Corrected bool       `json:"corrected"`
	Labelled  bool       `json:"labelled"`
	// BadLabels says why its labels cannot be read.
	BadLabels     string `json:"badLabels,omitempty"`
	Unreviewed    int    `json:"unreviewed"`
	Disagreements int    `json:"disagreements"`
}

type keyEvent struct {
	Verb  string `json:"verb"`
	Frame int    `json:"frame"`
}

type disagreement struct {
	Text  string `json:"text"`
	Frame int    `json:"frame"`
}

func (l *library) summarise(s *state) summary {
	made := summary{row: row{Seen: s.seen.version, Edition: s.edition(), Warnings: len(s.warnings), Corrected: s.corrections != nil}}
	r, labels := &made.row, s.scored.Labels
	if s.scored.Err != nil {
		r.BadLabels = l.folder.Relative(s.scored.Err.Error())
	} else if labels != nil {
		r.Labelled, r.Disagreements = true, len(s.scored.Comparison.Disagreements)
		made.byVerb, made.byRelation = s.scored.Comparison.Verbs, s.scored.Comparison.Relations
		for _, e := range labels.Events {
			made.verbs = append(made.verbs, e.Verb)
		}
		made.verbs = slices.Compact(slices.Sorted(slices.Values(made.verbs)))
	}
	if s.failure != nil {
		r.Failure = l.folder.Relative(s.failure.Error())
		return made
	}
	shown := viewer.Shown(s.analysis, s.vocabulary.lexicon, labels)
	r.Seconds, r.Found = float64(shown.Frames)/shown.FPS, len(shown.Events)
	for _, e := range shown.Events[:min(r.Found, mostListed)] {
		r.Events = append(r.Events, keyEvent{e.Verb, e.Key})
	}
	for _, item := range labelling.Review(labels, shown) {
		if item.Status == labelling.Unreviewed {
			r.Unreviewed++
		}
	}
	if r.Labelled {
		ours := viewer.OurNames(s.scored.Comparison, shown)
		for _, d := range s.scored.Comparison.Disagreements[:min(r.Disagreements, mostListed)] {
			d.Roles, d.Args = rename.Roles(d.Roles, ours), rename.Args(d.Args, ours)
			made.disagreements = append(made.disagreements, disagreement{d.String(), d.Frame})
		}
	}
	return made
}

// clipList is ClipList in web/library.js.
type clipList struct {
	Revision int `json:"revision"`
	// Whole says that Rows has every clip, and not only those that have changed.
	Whole bool  `json:"whole"`
	Rows  []row `json:"rows"`
	// Stale counts the clips that are yet to be brought up to date, and Observations how often any was observed.
	Stale        int      `json:"stale"`
	Observations int64    `json:"observations"`
	Verbs        string   `json:"verbs"`
	Notices      []string `json:"notices"`
}

type listQuestion struct {
	// Since is the revision that the page has.
	Since int `json:"since"`
	// Watched is the clip that it shows, if any, which goes to the head of the queue.
	Watched string `json:"watched"`
}

func (s *Server) list(_ context.Context, q listQuestion) (clipList, error) {
	l := s.library
	l.refresh()
	l.mutex.Lock()
	defer l.mutex.Unlock()
	list := clipList{
		Revision: l.revision, Whole: q.Since < l.listedAt || q.Since == 0, Rows: []row{},
		Observations: l.observations.Load(), Verbs: l.vocabulary.version, Notices: append([]string{}, l.notices...),
	}
	if err := l.vocabulary.err; err != nil {
		list.Notices = append(list.Notices, "Only the built-in verbs are in use until this is mended, under Verbs: "+err.Error())
	}
	for i, c := range l.clips {
		if c.summarised != l.basisOf(c) {
			if list.Stale++; c.path == q.Watched && !c.busy {
				l.cursor = i
			}
		}
		if r := c.row; list.Whole || c.revision > q.Since {
			r.Path, r.Name = c.path, c.name
			list.Rows = append(list.Rows, r)
		}
	}
	return list, nil
}

// scores is Scores in web/score.js.
type scores struct {
	Verbs     []counted    `json:"verbs"`
	Relations []counted    `json:"relations"`
	Clips     []scoredClip `json:"clips"`
}

type counted struct {
	Name string `json:"name"`
	corpus.Counts
}

type scoredClip struct {
	Path          string         `json:"path"`
	Disagreements []disagreement `json:"disagreements"`
}

func (s *Server) score(context.Context, none) (scores, error) {
	l := s.library
	l.mutex.Lock()
	defer l.mutex.Unlock()
	verbs, relations, all := map[string]corpus.Counts{}, map[string]corpus.Counts{}, scores{Clips: []scoredClip{}}
	for _, c := range l.clips {
		for verb, counts := range c.byVerb {
			verbs[verb] = verbs[verb].Add(counts)
		}
		for relation, counts := range c.byRelation {
			relations[relation] = relations[relation].Add(counts)
		}
		if c.disagreements != nil {
			all.Clips = append(all.Clips, scoredClip{c.path, c.disagreements})
		}
	}
	all.Verbs, all.Relations = inOrder(verbs), inOrder(relations)
	return all, nil
}

func inOrder(counts map[string]corpus.Counts) []counted {
	rows := []counted{}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		rows = append(rows, counted{name, counts[name]})
	}
	return rows
}
