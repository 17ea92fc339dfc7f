package observation

import (
	"fmt"

	"github.com/abigail/abigail/timeline"
)

// name gives each object that the movie left unnamed the next free name of its kind, and numbers the parts.
func (o *Observation) name() {
	taken := map[string]bool{}
	for _, t := range o.things {
		taken[t.Name] = true
	}
	counts := map[string]int{}
	fresh := func(stem string) string {
		for {
			counts[stem]++
			if name := fmt.Sprintf("%s-%d", stem, counts[stem]); !taken[name] {
				return name
			}
		}
	}
	o.objects = make([]timeline.Object, len(o.things))
	for i, t := range o.things {
		object := timeline.Object{Name: t.Name, Segments: t.Segments, Agent: t.agent, Tags: t.Tags}
		switch {
		case t.Name != "":
		case t.agent:
			object.Name = fresh("agent")
		default:
			object.Name = fresh("object")
		}
		if len(t.Parts) > 1 {
			for _, part := range t.Parts {
				object.Parts = append(object.Parts, timeline.Part{Name: fresh(object.Name + "/part"), Segments: part})
			}
		}
		o.objects[i] = object
	}
}
