package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/timeline"
)

// marked returns the frames of the clip in which a labelled event's change may lie.
func (c *Clip) marked(label timeline.LabelledEvent) timeline.Spans {
	return c.whole().Intersect(timeline.Spans{c.keyWindow(label)})
}

// bagsOf returns a bag for each of the events that lies within the clip.
func (c *Clip) bagsOf(labelled []timeline.LabelledEvent, weight float64) (bags []bag) {
	for _, label := range labelled {
		if frames := c.marked(label); len(frames) > 0 {
			bags = append(bags, bag{c, frames, weight})
		}
	}
	return bags
}

// framesOf returns the frames that are in any of the bags.
func framesOf(bags []bag) (frames timeline.Spans) {
	var spans []timeline.Span
	for _, b := range bags {
		spans = append(spans, b.frames...)
	}
	slices.SortFunc(spans, func(a, b timeline.Span) int { return cmp.Compare(a.Start, b.Start) })
	for _, span := range spans {
		frames = frames.Append(span)
	}
	return frames
}

// separateLabels finds the fewest conditions that hold at the verb's events and not at those of the verb that it is set against.
func (t Task) separateLabels(ctx context.Context, clips []*Clip) (*Result, error) {
	var bags []bag
	for _, c := range clips {
		bags = append(bags, c.bagsOf(c.labels.Events, 1)...)
		bags = append(bags, c.bagsOf(c.rivals, -1)...)
	}
	if err := checkName(t.Verb); err != nil {
		return nil, err
	}
	return t.overBags(ctx, bags).report(Events, t.separation(), "Labelled events")
}

// castUnnamed gives roles to labels that have none, as most coders' files do. It finds what happens within the
// marked stretches and nowhere else, and takes the things to which it happens.
func (t Task) castUnnamed(ctx context.Context, clips []*Clip) ([]*Clip, error) {
	var bags []bag
	for _, c := range clips {
		if slices.ContainsFunc(c.labels.Events, func(e timeline.LabelledEvent) bool { return len(e.Roles) > 0 }) {
			return clips, nil
		}
		own := c.bagsOf(c.labels.Events, 1)
		bags = append(bags, own...)
		if rest := c.whole().Subtract(framesOf(own)); len(rest) > 0 {
			bags = append(bags, bag{c, rest, -1})
		}
	}
	l := t.overBags(ctx, bags)
	weights := l.weights(l.every())
	d := l.first(weights, 1, 0)
	if d.senses == nil {
		return nil, fmt.Errorf(`the labels of %s give no roles, and nothing was found to happen where they are; add roles, such as "roles": {"patient": "ball"}`, t.Verb)
	}
	match, cast := t.matcher(d.definition), make([]*Clip, len(clips))
	for i, c := range clips {
		found := c.index(match(c), eventSpan)
		labelled, names := slices.Clone(c.labels.Events), c.compare(nil).Names
		for k, label := range labelled {
			e := found.firstIn(c.marked(label))
			if e == nil {
				continue
			}
			for _, role := range e.Roles {
				if name, ok := names[role.Object]; ok {
					role.Object = name
				}
				labelled[k].Roles = append(labelled[k].Roles, role)
			}
		}
		cast[i] = c.withEvents(labelled)
	}
	return cast, nil
}
