package corpus

import (
	"math"

	"github.com/abigail/abigail/timeline"
)

// compareKinds counts every frame of every labelled support that has a kind, whether or not the relation itself
// is scored there. It runs after the relations are compared, and does not list again a stretch that they list as missed.
func (c *Comparison) compareKinds(labels *timeline.Labels, analysis *timeline.Analysis) {
	type kindOf struct{ kind, supporter, supported string }
	found := map[kindOf][]timeline.Span{}
	for _, r := range analysis.Relations {
		if r.Kind != "" && len(r.Args) == 2 {
			k := kindOf{r.Kind, c.labelledName(r.Args[0]), c.labelledName(r.Args[1])}
			found[k] = append(found[k], r.Span)
		}
	}
	listed := map[[2]string]timeline.Spans{}
	for _, d := range c.Disagreements {
		if d.Relation == timeline.Supports && d.Fault == Missed {
			listed[[2]string(d.Args)] = listed[[2]string(d.Args)].Append(d.Span)
		}
	}
	for _, r := range labels.Relations {
		if r.Kind == "" || len(r.Args) != 2 {
			continue
		}
		wrong := timeline.Spans{r.Span}.Subtract(frameSet(found[kindOf{r.Kind, r.Args[0], r.Args[1]}], math.MaxInt))
		c.Kinds[r.Kind] = c.Kinds[r.Kind].Add(Counts{Hit: r.Len() - wrong.Len(), Missed: wrong.Len()})
		for _, span := range wrong.Subtract(listed[[2]string(r.Args)]) {
			c.Disagreements = append(c.Disagreements, Disagreement{Fault: Missed, Relation: r.Relation, Args: r.Args, Kind: r.Kind, Span: span, Frame: span.Start})
		}
	}
}
