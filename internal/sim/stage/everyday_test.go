package stage

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/internal/sim/simtest"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/timeline"
)

var layouts = flag.Uint64("layouts", 8, "the number of random layouts in which each everyday plot is played")

// deeds lists a clip's events without their agents, leaving out what merely falls and bounces.
func deeds(labels *timeline.Labels) string {
	var events []string
	for _, e := range labels.Events {
		if words := e.Verb; words != "fall" && words != "bounce" {
			for _, role := range e.Roles[1:] {
				words += " " + role.Object
			}
			events = append(events, words)
		}
	}
	return strings.Join(events, ", ")
}

// checkFigures fails the test if a segment stretches, jumps or enters the floor.
func checkFigures(t *testing.T, clip *Clip) {
	t.Helper()
	frames, fastest := clip.Movie.Frames, 9/clip.Movie.FPS
	for f := 1; f < len(frames); f++ {
		for i, s := range frames[f] {
			if math.Abs(s.Len()-frames[0][i].Len()) > 1e-4 || min(s.A.Y, s.B.Y) < -1e-3 || s.A.Sub(frames[f-1][i].A).Len() > fastest {
				t.Errorf("segment %d in frame %d is %v, after %v", i, f, s, frames[f-1][i])
				return
			}
		}
	}
}

// layout is a room drawn at random, mirrored or not: a table and a desk, a wall beyond them, and an agent before or between them.
type layout struct {
	*rand.Rand
	side, desk, wall float64
	table, agent     string
}

func (l layout) from(low, high float64) float64 {
	return math.Round(100*(low+(high-low)*l.Float64())) / 100
}

func newLayout(seed uint64, hovering bool) layout {
	l := layout{Rand: rand.New(rand.NewPCG(seed, 0)), side: float64(seed%2)*2 - 1}
	l.desk = l.from(2.2, 3.2)
	l.wall = l.desk + l.from(1.6, 2.5)
	l.table = fmt.Sprintf(`{"name": "table", "kind": "table", "x": 0, "width": %v, "height": %v}`, l.from(0.6, 1.4), l.from(0.4, 0.9))
	x, facing := l.side*[]float64{l.from(-2, -0.9), l.from(0.9, 1.5)}[l.IntN(2)], []string{"left", "right"}[l.IntN(2)]
	l.agent = fmt.Sprintf(`{"name": "ann", "kind": "person", "x": %v, "facing": %q, "size": %v, "style": %q}`,
		x, facing, l.from(1.3, 2.1), []string{"plain", "feet"}[l.IntN(2)])
	if hovering {
		l.agent = fmt.Sprintf(`{"name": "ann", "kind": "hand", "x": %v, "facing": %q}`, x, facing)
	}
	return l
}

// things describes the table and some more things, given as "name" or "name:field:other".
func (l layout) things(list string) string {
	things := []string{l.table}
	for item := range strings.FieldsSeq(list) {
		words := strings.Split(item, ":")
		sized := func(kind string, width, height float64) string {
			return fmt.Sprintf(`"kind": %q, "width": %v, "height": %v`, kind, width, height)
		}
		fields := map[string]string{
			"desk":    sized("table", l.from(0.7, 1.3), l.from(0.45, 0.8)) + fmt.Sprintf(`, "x": %v`, l.side*l.desk),
			"wall":    fmt.Sprintf(`"kind": "wall", "x": %v`, l.side*l.wall) + []string{"", `, "width": 0.2`}[l.IntN(2)],
			"ceiling": `"kind": "ceiling"` + []string{"", `, "height": 0.1`}[l.IntN(2)],
			"hook":    `"kind": "hook"`,
			"shelf":   fmt.Sprintf(`"kind": "shelf", "y": %v`, l.from(0.5, 1.15)),
			"bag":     sized("bag", l.from(0.12, 0.4), l.from(0.1, 0.35)),
			"box":     sized("box", l.from(0.08, 0.3), l.from(0.06, 0.3)),
			"poster":  sized("plank", l.from(0.2, 0.45), 0.02),
			"pole":    sized("pole", l.from(0.03, 0.06), l.from(0.9, 1.4)) + fmt.Sprintf(`, "x": %v`, l.side*l.from(1, 1.3)),
			"plank":   sized("plank", l.from(0.5, 1), 0.04),
			"bottle":  sized("bottle", l.from(0.06, 0.1), l.from(0.2, 0.4)),
			"bowl":    sized("bowl", l.from(0.34, 0.5), l.from(0.12, 0.2)),
			"crate":   sized("box", l.from(0.5, 0.8), l.from(0.25, 0.5)) + fmt.Sprintf(`, "open": true, "x": %v`, l.side*l.desk),
			"apple":   fmt.Sprintf(`"kind": "ball", "bounce": 0.1, "width": %v`, l.from(0.05, 0.1)),
			"block":   sized("box", l.from(0.04, 0.08), l.from(0.04, 0.08)),
			"ball":    fmt.Sprintf(`"kind": "ball", "width": %v, "x": %v`, l.from(0.08, 0.4), l.side*l.from(1.2, 2.5)),
		}[words[0]]
		if len(words) == 3 {
			fields += fmt.Sprintf(`, %q: %q`, words[1], words[2])
		}
		things = append(things, fmt.Sprintf(`{"name": %q, %s}`, words[0], fields))
	}
	return strings.Join(things, ", ")
}

// shorthand turns "hang bag on:hook, rest" into steps.
func shorthand(list string) string {
	var steps []string
	for step := range strings.SplitSeq(list, ", ") {
		words := strings.Fields(step)
		text := fmt.Sprintf(`{"do": %q`, words[0])
		for _, word := range words[1:] {
			key, value, keyed := strings.Cut(word, ":")
			if !keyed {
				key, value = "thing", word
			}
			if !json.Valid([]byte(value)) {
				value = strconv.Quote(value)
			}
			text += fmt.Sprintf(`, %q: %s`, key, value)
		}
		steps = append(steps, text+"}")
	}
	return strings.Join(steps, ", ")
}

// Steps that name only things must work wherever those are, and whatever their sizes.
func TestEverydayStepsWorkInAnyLayout(t *testing.T) {
	for _, c := range []struct {
		things, steps, want string
		legs                bool
	}{
		{"bag:on:table desk wall hook:on:wall", "hang bag on:hook, rest", "lift bag table, hang bag hook", false},
		{"bag:on:table wall hook:on:wall", "lift bag, walk to:hook, hang on:wall, walk to:table", "lift bag table, hang bag hook", true},
		{"bag:on:table wall ceiling hook:on:ceiling", "hang bag on:hook", "lift bag table, hang bag hook", false},
		{"wall hook:on:wall bag:on:hook", "lift bag, place on:table", "put-down bag table", false},
		{"box:on:table desk wall", "stick box on:wall, rest", "lift box table, stick box wall", false},
		{"poster:on:table wall", "lift poster, stick on:wall", "lift poster table, stick poster wall", false},
		{"box:on:table wall ceiling", "stick box on:ceiling", "lift box table, stick box ceiling", false},
		{"wall poster:on:wall", "place poster on:table", "put-down poster table", false},
		{"pole wall", "lean pole against:wall, rest", "lift pole ground, lean pole wall", false},
		{"plank:on:table desk wall", "lean plank against:wall", "lift plank table, lean plank wall", false},
		{"pole desk", "lean pole against:desk", "lift pole ground, lean pole desk", false},
		{"wall plank:against:wall", "place plank on:ground angle:0", "put-down plank ground", false},
		{"apple:on:table desk bowl:on:desk", "put-in apple in:bowl, rest", "lift apple table, put-down apple bowl, put-in apple bowl", false},
		{"box:on:table crate", "lift box, put-in in:crate", "lift box table, put-down box crate, put-in box crate", false},
		{"bowl:on:table block:in:bowl apple:in:bowl desk", "take-out block, place on:desk", "lift block bowl, take-out block bowl, put-down block desk", false},
		{"crate box:in:crate", "take-out box from:crate, place on:table", "lift box crate, take-out box crate, put-down box table", false},
		{"bowl:on:table apple:in:bowl crate", "pour bowl in:crate, place on:table", "lift bowl table, dump apple bowl, put-down bowl table", false},
		{"bowl:on:table block:in:bowl", "pour bowl on:ground", "lift bowl table, dump block bowl", false},
		{"bowl:on:table block:in:bowl", "lift bowl, pour", "lift bowl table, dump block bowl", false},
		{"block:on:table crate", "lift block, move to:crate, release", "lift block table, drop block", false},
		{"wall shelf:on:wall box:on:table", "place box on:shelf", "lift box table, put-down box shelf", false},
		{"bottle:on:table", "knock-over bottle, rest", "knock-over bottle", false},
		{"ball wall", "kick ball", "kick ball", true},
		{"ball wall", "kick ball to:wall", "kick ball", true},
		{"bag:on:table desk wall", "slip bag", "lift bag table, drop bag", true},
		{"box:on:table desk", "lift box, place on:desk, lift box, place on:ground", "lift box table, put-down box desk, lift box desk, put-down box ground", false},
		{"box:on:table desk wall shelf:on:wall", "place box on:shelf hands:2, rest", "lift box table, put-down box shelf", true},
		{"bowl:on:table apple:on:table desk", "lift bowl, put-in apple in:bowl, place on:desk",
			"lift bowl table, lift apple table, put-down apple bowl, put-in apple bowl, put-down bowl desk", true},
	} {
		t.Run(c.steps, func(t *testing.T) {
			t.Parallel()
			for seed := range *layouts {
				l := newLayout(seed, !c.legs && seed%4 == 3)
				text := script(l.things(c.things), l.agent, shorthand(c.steps))
				clip, err := try(t, text)
				if err != nil {
					t.Errorf("%v\n%s", err, text)
				} else if checkFigures(t, clip); deeds(clip.Labels) != c.want {
					t.Errorf("got %s, want %s\n%s", deeds(clip.Labels), c.want, text)
				}
			}
		})
	}
}

// The scenery of the tests below: the table and its box, and a wall with a hook.
const (
	wall = `, {"name": "wall", "kind": "wall", "x": 3}`
	hook = wall + `, {"name": "hook", "kind": "hook", "on": "wall"}`
	bag  = table + `, {"name": "bag", "kind": "bag", "on": "table"}`
	pole = `{"name": "pole", "kind": "pole", "x": 0.6}`
	bowl = table + `, {"name": "bowl", "kind": "bowl", "on": "table"}, {"name": "pea", "kind": "box", "width": 0.06, "height": 0.06, "in": "bowl"}`
	jar  = table + `, {"name": "jar", "kind": "bottle", "on": "table", "x": 0.6}`
)

func TestNearMissesAreNotLabelled(t *testing.T) {
	for _, c := range [][4]string{
		{bag + hook, "hang bag on:hook keep:true, place on:table", "hang", "lift bag table, put-down bag table"},
		{box + wall, "stick box on:wall keep:true, release", "stick", "lift box table, drop box"},
		{pole + wall, "place pole x:2.9", "lean", "lift pole ground, put-down pole ground"},
		{pole + wall, "place pole x:2.9798", "lean", "lift pole ground, put-down pole ground"}, // it touches the wall, and would stand without it
		{bowl, "lift bowl", "dump", "lift bowl table"},
		{bowl, "pour bowl angle:20", "dump", "lift bowl table"},
		{bowl, "take-out pea, place on:table", "put-in", "lift pea bowl, take-out pea bowl, put-down pea table"},
		{jar, "push jar dx:0.1 level:0.15", "knock-over", "push jar"},
		{jar, "place jar on:table angle:90", "knock-over", "lift jar table, put-down jar table"},
		{`{"name": "ball", "kind": "ball", "x": 1}`, "hit ball", "kick", "hit ball"},
	} {
		labels := play(t, c[0], ann, shorthand(c[1])).Labels
		if got := deeds(labels); got != c[3] {
			t.Errorf("%s: got %s, want %s", c[1], got, c[3])
		}
		if slices.ContainsFunc(labels.Unscored, func(u timeline.Unscored) bool { return u.Verb == c[2] }) || !slices.Contains(labels.Verbs, c[2]) {
			t.Errorf("%s: %s is not denied", c[1], c[2])
		}
	}
}

func TestUnclearCasesAreUnscored(t *testing.T) {
	for _, c := range [][3]string{
		{bowl, "lift pea dy:0.05, place on:bowl", "take-out"},
		{table + `, {"name": "jar", "kind": "bottle", "on": "table", "x": 1.4}`, "push jar dx:0.2 level:0.15", "knock-over"},
		{`{"name": "wall", "kind": "wall", "x": 2}, {"name": "hook", "kind": "hook", "on": "wall"}, {"name": "bag", "kind": "bag", "on": "hook"}`, "lift bag", "lift"},
	} {
		labels := play(t, c[0], ann, shorthand(c[1])).Labels
		if strings.Contains(deeds(labels), c[2]) || !slices.ContainsFunc(labels.Unscored, func(u timeline.Unscored) bool { return u.Verb == c[2] }) {
			t.Errorf("%s: %s is scored, in %s", c[1], c[2], deeds(labels))
		}
	}
}

// supportsAtEnd lists the supports of a clip's last frame that are scored, each with its kind.
func supportsAtEnd(labels *timeline.Labels) string {
	var supports []string
	for _, r := range labels.Relations {
		if args := strings.Join(r.Args, " "); r.Relation == timeline.Supports && r.Contains(labels.Frames-1) && verdict(labels, "supports "+args, labels.Frames-1) == "true" {
			supports = append(supports, strings.TrimSpace(args+" "+r.Kind))
		}
	}
	return strings.Join(supports, ", ")
}

func TestKindsOfSupport(t *testing.T) {
	for _, c := range [][3]string{
		{bag + hook, "hang bag on:hook", "wall bag, hook bag hanging"},
		{bag + hook, "lift bag", "ann bag held"},
		{box + wall, "stick box on:wall", "wall box held"},
		{box + wall, "stick box on:wall, grasp box, release", "wall box held"},
		{box + wall, "stick box on:wall, hit box", "ground box resting"},
		{pole + wall, "lean pole against:wall", "ground pole resting, wall pole leaning"},
		{table + `, {"name": "pole", "kind": "pole", "against": "table"}`, "wait seconds:1", "ground pole resting, table pole leaning"},
		{bowl, "wait seconds:1", "ground bowl, table bowl resting, ground pea, table pea, bowl pea resting"},
		{bowl, "lift bowl", "ann bowl held, bowl pea resting, ann pea"},
	} {
		if got := supportsAtEnd(play(t, c[0], ann, shorthand(c[1])).Labels); got != c[2] {
			t.Errorf("%s: got %s, want %s", c[1], got, c[2])
		}
	}
}

func TestAnAnonymousHookIsPartOfItsWall(t *testing.T) {
	clip, err := try(t, `{"anonymous": true, `+script(bag+hook, ann, shorthand("hang bag on:hook"))[1:])
	if err != nil {
		t.Fatal(err)
	}
	objects := clip.Labels.Objects
	if got := deeds(clip.Labels) + "; " + supportsAtEnd(clip.Labels); got != "lift bag table, hang bag wall; wall bag hanging" || len(objects) != 4 || len(objects[2].Segments) != 3 {
		t.Errorf("got %s, with the objects %v", got, objects)
	}
}

func keyOf(clip *Clip, verb string) int {
	return clip.Labels.Events[slices.IndexFunc(clip.Labels.Events, func(e timeline.LabelledEvent) bool { return e.Verb == verb })].Key
}

func TestEverydayKeyFramesAreWhereThePictureChanges(t *testing.T) {
	moved := func(clip *Clip, name string, from, to int) float64 {
		return clip.bounds(name, from).Max.Sub(clip.bounds(name, to).Max).Len()
	}
	for _, c := range [][4]string{{bag + hook, "hang bag on:hook", "hang", "bag"}, {box + wall, "stick box on:wall", "stick", "box"}, {pole + wall, "lean pole against:wall", "lean", "pole"}} {
		clip := play(t, c[0], ann, shorthand(c[1]))
		if key := keyOf(clip, c[2]); moved(clip, c[3], key-6, -1) < 0.005 || moved(clip, c[3], key+3, -1) > 0.001 {
			t.Errorf("%s: the thing does not arrive at frame %d", c[1], key)
		}
	}
	for _, c := range [][4]string{{`{"name": "ball", "kind": "ball", "x": 2}`, "kick ball", "kick", "ball"}, {jar, "knock-over jar", "knock-over", "jar"}} {
		clip := play(t, c[0], ann, shorthand(c[1]))
		if key := keyOf(clip, c[2]); moved(clip, c[3], 0, key-2) > 1e-4 || moved(clip, c[3], 0, key+1) < 0.01 {
			t.Errorf("%s: the thing does not set off at frame %d", c[1], key)
		}
	}
}

// onOutline counts the ends of a person's limbs that are on a thing in a frame.
func (c *Clip) onOutline(person, thing string, frame int) (count int) {
	segments := func(name string) []movie.Segment {
		object := c.Movie.Objects[slices.IndexFunc(c.Movie.Objects, func(o movie.Object) bool { return o.Name == name })]
		return c.Movie.Frames[frame][object.Segments[0] : object.Segments[0]+len(object.Segments)]
	}
	for _, s := range segments(person) {
		if planar.Gap([]movie.Segment{{A: s.B, B: s.B}}, segments(thing), 1) < snapDistance {
			count++
		}
	}
	return count
}

func TestBothArmsWork(t *testing.T) {
	both := play(t, box, ann, shorthand("lift box hands:2, walk dx:2"))
	if got := both.onOutline("ann", "box", both.Labels.Frames-1); got != 2 || deeds(both.Labels) != "lift box table" {
		t.Errorf("%d hands are on the box, after %s", got, deeds(both.Labels))
	}
	each := play(t, box+`, {"name": "cup", "kind": "cup", "on": "table", "x": 1.1}`, ann, shorthand("lift box, lift cup, walk dx:2"))
	checkFigures(t, each)
	last := each.Labels.Frames - 1
	if each.onOutline("ann", "box", last) != 1 || each.onOutline("ann", "cup", last) != 1 || supportsAtEnd(each.Labels) != "ann box held, ann cup held" || middle(each.bounds("box", last)) < 2 {
		t.Errorf("at the end, the box is at %v, and %s", each.bounds("box", last), supportsAtEnd(each.Labels))
	}
}

func TestWhatSlipsKeepsTheWalkersSpeed(t *testing.T) {
	clip := play(t, bag, ann, shorthand("slip bag dx:3"))
	key := keyOf(clip, "drop")
	advance := func(name string) float64 { return clip.bounds(name, key+6).Max.X - clip.bounds(name, key+1).Max.X }
	if advance("ann") < 0.1 || math.Abs(advance("bag")-advance("ann")) > 0.005 {
		t.Errorf("as it falls, the bag advances by %v and the hand by %v", advance("bag"), advance("ann"))
	}
}

func TestThingsWithoutAPlaceAreSpreadOut(t *testing.T) {
	clip := play(t, table+`, {"name": "a", "kind": "bowl", "on": "table"}, {"name": "b", "kind": "bowl", "on": "table"}`, "", "")
	simtest.NearAll(t, "the middles", []float64{middle(clip.bounds("a", -1)), middle(clip.bounds("b", -1))}, []float64{0.9 - 0.8/3, 0.9 + 0.8/3}, 1e-4)
}

func TestRefusalsNameThePlaceAndTheRemedy(t *testing.T) {
	nowhere := movie.Point{X: math.NaN()}
	for _, c := range []struct {
		things, steps, want string
		spot                movie.Point
	}{
		{bag + wall + `, {"name": "hook", "kind": "hook", "on": "wall", "y": 2.15}`, "hang bag on:hook", `step 1 \(hang\).* too high for "ann".*"size"`, movie.Point{X: 2.7, Y: 2.12}},
		{bag + wall + `, {"name": "hook", "kind": "hook", "on": "wall", "y": 0.2}`, "hang bag on:hook", `through the floor; give the hook a greater "y"`, nowhere},
		{bag + wall + `, {"name": "hook", "kind": "hook", "on": "wall", "width": 0.1}`, "hang bag on:hook", `overlap "wall"; give the hook a greater "width"`, movie.Point{X: 3, Y: 1.2}},
		{wall[1:] + `, {"name": "hook", "kind": "hook", "on": "wall", "y": 3}`, "rest", `thing 2 \("hook"\): it misses "wall"`, nowhere},
		{table + hook + `, {"name": "bag", "kind": "bag", "on": "table", "side": "left"}`, "hang bag on:hook", `opens to the left.*the other "side"`, nowhere},
		{box + hook, "lift box, hang on:hook", `step 2 \(hang\): "box" has no handle.*"handle": true`, nowhere},
		{box + `, {"name": "wall", "kind": "wall", "x": 0.25}`, "lift box", `"box" is behind "wall"`, movie.Point{X: 0.5, Y: 0.82}},
		{`{"name": "wall", "kind": "wall", "x": 0}`, "rest", `agent 1 \("ann"\).* would be in "wall"`, nowhere},
		{box + wall, "walk x:4", `would walk through "wall"`, movie.Point{X: 3, Y: 0.85}},
		{box + wall, "lift box, walk x:2.8", `step 2 \(walk\).*"wall" is in the way`, movie.Point{X: 3, Y: 1}},
		{box + wall, "lean box against:wall", `too stout to lean; use a pole`, nowhere},
		{box + wall, "stick box on:wall, push box dx:0.1", `stuck fast; lift it off`, nowhere},
		{box + `, {"name": "cup", "kind": "cup", "x": 2}`, "put-in box in:cup", `does not go into "cup".*greater "width"`, nowhere},
		{box, "take-out box", `in no container`, movie.Point{X: 0.6, Y: 0.82}},
		{box, "lift box, pour", `holds "box", which is no container`, nowhere},
		{bowl + `, {"name": "cup", "kind": "cup", "x": 2.5, "width": 0.04}`, "pour bowl in:cup", `"pea" ends outside "cup"; make that wider`, nowhere},
		{box, "kick box", `kicks no higher.*put it on the floor`, movie.Point{X: 0.5, Y: 0.82}},
		{box, "knock-over box", `not stand tall enough.*"height"`, nowhere},
		{`{"name": "pole", "kind": "pole", "x": 2.7}` + wall, "knock-over pole", `caught by "wall"`, movie.Point{X: 3, Y: 0.96}},
		{box, "slip box dx:0.1", `no room for a walk`, nowhere},
		{box, "place box on:table, lift", `step 2 \(lift\).*having let go of "box" in step 1 \(place\)`, nowhere},
		{bowl, "take-out pea, lift bowl, face side:left", `step 3 \(face\).*a thing in each hand`, nowhere},
		// The end of a long thing meets the table far from its centre.
		{table + `, {"name": "plank", "kind": "plank", "x": -0.6}`, "lift plank dy:0.3 side:right, move dx:0.7",
			`step 2 \(move\).*overlap "table" near \(0.40, 0.3`, movie.Point{X: 0.4, Y: 0.32}},
	} {
		_, err := try(t, script(c.things, ann, shorthand(c.steps)))
		refusal, ok := errors.AsType[*Refusal](err)
		if !ok || !regexp.MustCompile(c.want).MatchString(err.Error()) {
			t.Errorf("%s\n got %v\nwant %s", c.steps, err, c.want)
		} else if !math.IsNaN(c.spot.X) && (refusal.spot == nil || refusal.spot.Sub(c.spot).Len() > 0.15) {
			t.Errorf("%s: the picture points at %v, not %v", c.steps, refusal.spot, c.spot)
		}
	}
}

func TestAnOverlapIsLaidAtTheTrackThatCausesIt(t *testing.T) {
	_, err := try(t, script(table+`, {"name": "box", "kind": "box", "x": 0}`, hand, `{"do": "together", "tracks": [
		[{"do": "pose", "thing": "box", "keys": [{"time": 2, "x": 0.9}]}],
		[{"do": "wait", "seconds": 0.1}, {"do": "wait", "seconds": 3}]]}`))
	if r, ok := errors.AsType[*Refusal](err); !ok || r.Name != "step 1 (together), track 1, step 1 (pose)" || r.Line != 2 {
		t.Errorf("got %v", err)
	}
}
