package stage

import (
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/timeline"
)

func TestEventsAreLabelled(t *testing.T) {
	const lift = `{"do": "lift", "thing": "box"}, `
	for _, c := range [][4]string{
		{box, ann, lift + `{"do": "place", "on": "table"}`, "lift ann box table, put-down ann box table"},
		{box + `, {"name": "desk", "kind": "table", "x": 3}`, ann, `{"do": "grasp", "thing": "box"}, {"do": "walk", "to": "desk"}, {"do": "place", "on": "desk"}`,
			"lift ann box table, put-down ann box desk"},
		{box, ann, `{"do": "grasp", "thing": "box"}, {"do": "walk", "dx": 2}`, "lift ann box table"},
		{box, ann, `{"do": "grasp", "thing": "box"}, {"do": "walk", "dx": 0.6}`, ""},
		{box, hand, lift + `{"do": "release"}`, "lift hand box table, drop hand box, fall box"},
		{box, hand, lift + `{"do": "place", "on": "table", "keep": true}, {"do": "lift"}`, "lift hand box table, lift hand box table"},
		{box, ann, lift + `{"do": "throw", "speed": 3, "angle": 90}, {"do": "catch", "thing": "box"}`, "lift ann box table, throw ann box, catch ann box, fall box"},
		{box, twosome, `{"do": "lift", "agent": "ann", "thing": "box"}, {"do": "give", "agent": "ann", "to": "bo"}`, "lift ann box table, give ann box bo"},
		{box, hand, `{"do": "push", "thing": "box", "dx": 0.3}`, "push hand box"},
		{box, hand, `{"do": "hit", "thing": "box", "speed": 2, "angle": 70}`, "hit hand box, fall box"},
		{`{"name": "ball", "kind": "ball", "y": 1, "velocity": [0, 0]}`, "", "", "fall ball, bounce ball ground, fall ball"},
		{`{"name": "cup", "kind": "cup", "x": 1, "width": 0.4}, {"name": "box", "kind": "box"}`, hand, lift + `{"do": "place", "on": "cup"}`, "lift hand box ground, put-down hand box cup, put-in hand box cup"},
		{`{"name": "bin", "kind": "cup", "width": 0.6, "height": 0.5, "fixed": true}, {"name": "ball", "kind": "ball", "x": -0.17, "y": 0.78, "velocity": [2.9, -4.4]}`, "", "",
			"bounce ball bin, fall ball"},
		{`{"name": "ball", "kind": "ball"}`, hand, `{"do": "push", "thing": "ball", "dx": 0.2}`, ""},
		{box, hand, `{"do": "grasp", "thing": "box"}, {"do": "move", "dx": 0.3}, {"do": "release"}`, ""},
		{box, hand, `{"do": "reach", "thing": "box"}, {"do": "move", "dy": 0.3}`, ""},
		{"", ann, `{"do": "jump", "label": {"verb": "hop", "roles": {"agent": "ann"}}}`, "hop ann"},
	} {
		var events []string
		for _, e := range play(t, c[0], c[1], c[2]).Labels.Events {
			words := e.Verb
			for _, role := range e.Roles {
				words += " " + role.Object
			}
			events = append(events, words)
		}
		if got := strings.Join(events, ", "); got != c[3] {
			t.Errorf("%s\n got %s\nwant %s", c[2], got, c[3])
		}
	}
}

// verdict says of a relation, such as "supports table box", whether it is "true", "false" or "unscored" in a frame.
func verdict(labels *timeline.Labels, relation string, frame int) string {
	is := func(name string, args []string, span timeline.Span) bool {
		return name+" "+strings.Join(args, " ") == relation && span.Contains(frame)
	}
	switch {
	case slices.ContainsFunc(labels.Unscored, func(u timeline.Unscored) bool { return is(u.Relation, u.Args, u.Span) }):
		return "unscored"
	case slices.ContainsFunc(labels.Relations, func(r timeline.Relation) bool { return is(r.Relation, r.Args, r.Span) }):
		return "true"
	}
	return "false"
}

func TestRelationsOfTheLastFrame(t *testing.T) {
	const cantilever = table + `, {"name": "plank", "kind": "plank", "on": "table", "x": 1.55},
		{"name": "weight", "kind": "box", "on": "plank", "x": 1.27}, {"name": "shelf", "kind": "shelf", "x": -1, "y": 1}, {"name": "cup", "kind": "cup", "on": "shelf"}`
	for _, c := range []struct {
		things, agents, steps string
		want                  map[string]string
	}{
		{cantilever, "", "", map[string]string{"supported plank": "true", "supports weight plank": "true", "supports table weight": "true", "supports ground weight": "true",
			"contacts table weight": "false", "supports shelf cup": "true", "supports ground cup": "false"}},
		{box, hand, `{"do": "lift", "thing": "box"}`, map[string]string{"supports hand box": "true", "attached box hand": "true", "contacts box hand": "true",
			"supports table box": "false", "contacts table box": "false", "supports ground box": "false"}},
		{box, ann, `{"do": "grasp", "thing": "box"}`, map[string]string{"supported box": "true", "contacts table box": "true", "supports ann box": "false",
			"attached box ann": "unscored", "supports table box": "unscored"}},
		{box, hand, `{"do": "lift", "thing": "box", "dy": 0.005}`, map[string]string{"supported box": "true", "contacts table box": "unscored", "supports hand box": "unscored"}},
		{`{"name": "cup", "kind": "cup", "width": 0.4}, {"name": "box", "kind": "box", "on": "cup"}`, "", "",
			map[string]string{"contacts cup box": "true", "supports ground box": "true", "contacts ground box": "unscored"}},
	} {
		labels := play(t, c.things, c.agents, c.steps).Labels
		for relation, want := range c.want {
			if got := verdict(labels, relation, labels.Frames-1); got != want {
				t.Errorf("after [%s], %s is %s, want %s", c.steps, relation, got, want)
			}
		}
	}
}

func TestKeyFramesAreWhereThePictureChanges(t *testing.T) {
	clip := play(t, box, hand, `{"do": "lift", "thing": "box", "dy": 0.5}, {"do": "release"}`)
	height := func(frame int) float64 { return clip.bounds("box", frame).Min.Y - 0.75 }
	lift, drop, fall := clip.Labels.Events[0].Key, clip.Labels.Events[1].Key, clip.Labels.Events[2].Key
	if height(lift-2) > 0.001 || height(lift+2) < 0.005 || height(drop-1) < 0.499 || height(drop+2) > 0.49 || height(fall-1) < 0.03 || height(fall+1) > 0.01 {
		t.Errorf("the keys are %d, %d and %d", lift, drop, fall)
	}
	if got := verdict(clip.Labels, "supported box", (drop+fall)/2); got != "false" {
		t.Errorf("in mid-fall, supported is %s", got)
	}
}

func TestDrawingAThingOverAnEdgeIsNoScoredLift(t *testing.T) {
	clip := play(t, table+`, {"name": "plank", "kind": "plank", "on": "table"}`, hand, `{"do": "grasp", "thing": "plank"}, {"do": "move", "dx": -1.3, "seconds": 4}`)
	clear := 0
	for clip.bounds("plank", clear).Max.X > 0.3 {
		clear++
	}
	if !slices.ContainsFunc(clip.Labels.Unscored, func(u timeline.Unscored) bool { return u.Verb == "lift" && u.Contains(clear) }) {
		t.Errorf("frame %d, in which the plank leaves the table, is not among %v", clear, clip.Labels.Unscored)
	}
}
