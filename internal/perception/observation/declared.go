package observation

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/perception/choose"
	"github.com/abigail/abigail/internal/perception/clock"
	"github.com/abigail/abigail/internal/perception/evidence"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// placeOf says where the nth declaration stands, for a message.
func (o *Observation) placeOf(n int) string {
	return cmp.Or(o.given.Declared[n].Correction, fmt.Sprintf("declared[%d]", n))
}

// resolveDeclarations looks up the names in what the movie declares, and refuses what the picture or the cast contradicts.
func (o *Observation) resolveDeclarations(givens choose.Givens) ([]choose.Declaration, error) {
	var declarations []choose.Declaration
	for n, given := range o.given.Declared {
		d, err := o.resolve(given)
		if err == nil {
			err = cmp.Or(o.contradiction(d, givens), o.conflict(d, declarations))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", o.placeOf(n), err)
		}
		declarations = append(declarations, d)
	}
	return declarations, nil
}

func (o *Observation) resolve(given movie.Declaration) (d choose.Declaration, err error) {
	things, seen := [2]int{ontology.Floor, ontology.Floor}, clock.Clip(timeline.Spans{o.story.All()}, timeline.Span{Start: given.Start, End: given.End})
	for k, name := range given.Objects {
		if name == movie.GroundName {
			continue
		}
		if things[k], err = o.find(name); err != nil {
			return d, err
		}
		seen = seen.Intersect(o.story.Things[things[k]].Present)
	}
	if given.Assumption != movie.Supports {
		slices.Sort(things[:])
	}
	if things[1] == ontology.Floor {
		return d, errors.New("nothing supports the ground")
	}
	return choose.Declaration{Assumption: given.Assumption, A: things[0], B: things[1], Kind: ontology.Kind(given.Kind), Holds: given.Holds, Spans: seen}, nil
}

// contradiction says why the picture or the cast rules out a declaration, or returns nil.
func (o *Observation) contradiction(d choose.Declaration, givens choose.Givens) error {
	name, onFloor := o.nameOf(d.B), d.A == ontology.Floor
	switch supports := d.Assumption == movie.Supports; {
	case !d.Holds && onFloor && d.Assumption == movie.Attached && givens.Fixed[d.B]:
		return fmt.Errorf(`%q is named in "fixed", which attaches it to the ground throughout`, name)
	case !d.Holds:
		return nil
	case supports && givens.Agents[d.B]:
		return fmt.Errorf("%s: it is an agent, and agents keep their own balance; say that it is none", o.cannot(d))
	case supports && givens.Fixed[d.B] && !onFloor:
		return fmt.Errorf(`%s: it is named in "fixed", so it needs no support`, o.cannot(d))
	case supports && len(d.Spans) == 0:
		return fmt.Errorf("%s: the two are not in view together in those frames", o.cannot(d))
	case supports:
		return nil
	case onFloor && d.Assumption == movie.SameLayer && o.story.Ground.Absent:
		return fmt.Errorf(`%q cannot meet the floor, since the movie has none; set "ground"`, name)
	}
	for _, span := range d.Spans {
		for frame := span.Start; frame <= span.End; frame++ {
			if cause := o.contradictionAt(d, span.Start, frame); cause != "" {
				return fmt.Errorf("frame %d: %q and %q cannot be %s: %s", frame, o.nameOf(d.A), name, d.Assumption, cause)
			}
		}
	}
	return nil
}

// contradictionAt says why the picture rules out a joint or a layer, which has lasted since some frame, or returns "".
func (o *Observation) contradictionAt(d choose.Declaration, since, frame int) string {
	s, tolerance := o.story, o.story.Tracks.Tolerance
	reach := evidence.NearGap * tolerance
	if d.A == ontology.Floor {
		if d.Assumption == movie.Attached && !s.IsAgent(d.B) && o.departs(d.B, since, frame) {
			return fmt.Sprintf("%q has left the place that it had in frame %d", o.nameOf(d.B), since)
		}
		return ""
	}
	first, second := s.Snapshot(d.A, frame), s.Snapshot(d.B, frame)
	holds := func(outer int, inner []movie.Segment) bool {
		return s.Invasion(outer, frame, inner, tolerance) != evidence.Separate
	}
	switch {
	case d.Assumption == movie.Attached && !geom.Within(first, second, reach) && !holds(d.A, second) && !holds(d.B, first):
		return "they do not meet"
	case d.Assumption == movie.SameLayer && !s.Things[d.A].Articulated && !s.Things[d.B].Articulated && geom.AnyCross(first, second, reach):
		return "they cross"
	}
	return ""
}

// departs reports whether a thing is plainly somewhere else in one frame than in another. Turning on the spot or wobbling is not that.
func (o *Observation) departs(i, from, to int) bool {
	const share = 0.5 // of its size
	t := &o.story.Things[i]
	return t.Shift(from, to).Len() > max(share*t.Size, evidence.NearGap*o.story.Tracks.Tolerance)
}

// conflict refuses a declaration of support that says the opposite of an earlier one.
func (o *Observation) conflict(d choose.Declaration, earlier []choose.Declaration) error {
	for n, e := range earlier {
		if d.Assumption != movie.Supports || e.Assumption != movie.Supports || d.A != e.A || d.B != e.B {
			continue
		}
		asserted, denied := d, e
		if e.Holds {
			asserted, denied = e, d
		}
		twoKinds := d.Holds && e.Holds && d.Kind != "" && e.Kind != "" && d.Kind != e.Kind
		opposed := d.Holds != e.Holds && (denied.Kind == "" || denied.Kind == asserted.Kind)
		if both := d.Intersect(e.Spans); len(both) > 0 && (twoKinds || opposed) {
			return fmt.Errorf("in %s this contradicts %s", framesText(both), o.placeOf(n))
		}
	}
	return nil
}

// supportVerbs word each kind of support, with the supported thing as the subject.
var supportVerbs = map[ontology.Kind]string{
	"": "be supported by", ontology.Resting: "rest on", ontology.Leaning: "lean on", ontology.Hanging: "hang from", ontology.Held: "be held by",
}

func (o *Observation) cannot(d choose.Declaration) string {
	return fmt.Sprintf("%q cannot %s %q", o.nameOf(d.B), supportVerbs[d.Kind], o.nameOf(d.A))
}

// reword puts a refusal in words, and passes any other error on.
func (o *Observation) reword(err error) error {
	r, refused := errors.AsType[*choose.Refusal](err)
	if !refused {
		return err
	}
	d, when := o.declarations[r.Declaration], framesText(timeline.Spans{r.Span})
	supporter, reason := o.nameOf(d.A), ""
	switch r.Cause {
	case choose.Persistent:
		return fmt.Errorf("%s: %q cannot do without %q in %s: that also holds up something else that it needs, or is declared to be joined to it; deny that as well",
			o.placeOf(r.Declaration), o.nameOf(d.B), supporter, when)
	case choose.OtherKind:
		reason = fmt.Sprintf("as the two lie, it can only %s it", supportVerbs[r.Kind])
	case choose.Needless:
		reason = fmt.Sprintf("it would stay up without %q; deny its other support", supporter)
	case choose.Falls:
		reason = "it would fall or slip all the same"
		if d.Kind == "" && d.A != ontology.Floor {
			reason += `; the supporter comes first in "args", and a joint that alone bears a thing takes a "kind"`
		}
	case choose.Slipping:
		reason = "they pass through or along each other there"
	default:
		reason = "they do not meet there"
	}
	if r.Cause <= choose.Slipping && len(r.Possible) > 0 {
		reason += fmt.Sprintf(`; set "start" and "end" within %s`, framesText(r.Possible))
	} else if r.Cause == choose.Apart {
		reason += `, or anywhere; if they are drawn a little apart, raise "tolerance"`
	}
	return fmt.Errorf("%s: %s in %s: %s", o.placeOf(r.Declaration), o.cannot(d), when, reason)
}

// framesText words the longest few of some stretches, in their order.
func framesText(spans timeline.Spans) string {
	const mostListed = 3
	longest := slices.SortedStableFunc(slices.Values(spans), func(a, b timeline.Span) int { return b.Len() - a.Len() })
	longest = longest[:min(len(longest), mostListed)]
	slices.SortFunc(longest, func(a, b timeline.Span) int { return a.Start - b.Start })
	var words []string
	for _, span := range longest {
		if words = append(words, fmt.Sprint(span.Start)); span.Len() > 1 {
			words[len(words)-1] += fmt.Sprint("-", span.End)
		}
	}
	if spans.Len() == 1 {
		return "frame " + words[0]
	}
	return "frames " + strings.Join(words, ", ")
}

// recordDeclared marks the supports that the movie declares, and records what it attaches to the ground.
func (o *Observation) recordDeclared() {
	for _, d := range o.declarations {
		ground := Link{A: d.B, B: ontology.Floor, Part: whole, Declared: true}
		switch {
		case !d.Holds:
		case d.Assumption == movie.Supports:
			for _, fact := range o.Facts(timeline.Supports) {
				if fact.Declared = true; fact.A == d.A && fact.B == d.B {
					o.facts.add(key{timeline.Supports, fact.Link}, fact.Intersect(d.Spans)...)
				}
			}
			if d.A == ontology.Floor {
				o.facts.add(key{timeline.Contacts, ground}, o.story.OnUndrawn(d.B).Intersect(d.Spans)...)
			}
		case d.Assumption == movie.Attached && d.A == ontology.Floor:
			o.facts.add(key{timeline.Attached, ground}, d.Spans...)
			o.facts.add(key{timeline.Contacts, ground}, d.Spans...)
		}
	}
}
