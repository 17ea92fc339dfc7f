package events_test

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail"
	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/sim/stage"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/internal/testenv"
	"github.com/abigail/abigail/movie"
)

func TestThePlacementKitIsPerceivedRightly(t *testing.T) {
	kit := must(storyboard.Read("placement", must(os.ReadFile(testenv.Path("internal", "sim", "storyboard", "examples", "placement.json"))), nil))
	if len(kit) != 21 {
		t.Errorf("the kit has %d clips", len(kit))
	}
	for _, variant := range kit {
		t.Run(variant.Condition, func(t *testing.T) {
			t.Parallel()
			clip := must(stage.Play(t.Context(), variant.Storyboard))
			comparison := corpus.Compare(clip.Labels, must(abigail.Perceive(t.Context(), clip.Movie, abigail.Options{})))
			for verb, counts := range comparison.Verbs {
				if counts.F1() < 1 {
					t.Errorf("%s: %+v", verb, counts)
				}
			}
			for relation, counts := range comparison.Relations {
				if counts.F1() < 0.9 {
					t.Errorf("%s: %+v", relation, counts)
				}
			}
		})
	}
}

// staged plays a storyboard in which one person, ann, starts at 0.
func staged(t *testing.T, fps float64, things, steps string) *movie.Movie {
	text := fmt.Sprintf(`{"fps": %v, "things": [%s], "agents": [{"name": "ann", "kind": "person", "x": 0, "style": "feet"}], "steps": [%s]}`, fps, things, steps)
	return must(stage.Play(t.Context(), must(storyboard.Read("test", []byte(text), nil))[0].Storyboard)).Movie
}

// told lists the events of some verbs, in order. The lexicon has three more: a blow of the foot, of the hand, and of anything.
func told(t *testing.T, m *movie.Movie, verbs string) string {
	lexicon := must(abigail.Lexicon(events.File{Name: "blows.ev", Text: `
		verb boot(x) = exists part p: strikes(p, x) and foot(p)
		verb struck(x) = exists y: strikes(y, x)
		verb slap(x) = exists part p: strikes(p, x) and hand(p)`}))
	var list []string
	for _, event := range must(abigail.Perceive(t.Context(), m, abigail.Options{Lexicon: lexicon, Verbs: strings.Fields(verbs)})).Events {
		list = append(list, event.Verb+" "+castOf(event))
	}
	return strings.Join(list, ", ")
}

const (
	aTable  = `{"name": "table", "kind": "table", "x": 1, "width": 0.9}`
	aDesk   = `, {"name": "desk", "kind": "table", "x": 2.7, "width": 0.9}`
	aWall   = `, {"name": "wall", "kind": "wall", "x": 3}`
	aBox    = aTable + `, {"name": "box", "kind": "box", "on": "table"}`
	aBottle = aTable + `, {"name": "bottle", "kind": "bottle", "on": "table", "x": 0.8}`
	aBowl   = aTable + `, {"name": "bowl", "kind": "bowl", "on": "table"}, {"name": "block", "kind": "box", "width": 0.1, "height": 0.1, "in": "bowl"}`
	aHook   = aTable + aWall + `, {"name": "hook", "kind": "hook", "on": "wall"}`
	aBall   = `{"name": "ball", "kind": "ball", "x": 1.2, "width": 0.24, "bounce": 0.3}`
	rest    = `, {"do": "rest"}`
)

func TestEverydayContrasts(t *testing.T) {
	for _, c := range []struct{ name, things, steps, verbs, want string }{
		{"a kick along the floor", `{"name": "box", "kind": "box", "x": 1.2}`, `{"do": "kick", "thing": "box", "angle": 0}`, "kick boot slap hit", "kick ann box, boot box"},
		{"a hit beside the foot", aBall, `{"do": "hit", "thing": "ball"}`, "kick boot slap", "slap ball"},
		{"a ball that rolls past a person", `{"name": "ball", "kind": "ball", "x": 1.5, "velocity": [-2, 0]}`, `{"do": "walk", "dx": 1.5}`, "kick boot slap", ""},
		{"a swipe", aBottle, `{"do": "knock-over", "thing": "bottle"}` + rest, "knock-over kick boot", "knock-over ann bottle"},
		{"a slow push high up", aBottle, `{"do": "push", "thing": "bottle", "dx": 0.1, "level": 0.9}` + rest, "knock-over", "knock-over ann bottle"},
		{"a swipe with a box", `{"name": "table", "kind": "table", "x": 1, "width": 1.2}, {"name": "box", "kind": "box", "on": "table", "x": 0.55, "width": 0.1, "height": 0.06},
			{"name": "bottle", "kind": "bottle", "on": "table", "x": 0.8}`, `{"do": "lift", "thing": "box", "dy": 0.2}, {"do": "move", "dx": 0.3}`, "knock-over", "knock-over ann bottle"},
		{"a push off the edge", `{"name": "table", "kind": "table", "x": 0.8, "width": 0.5}, {"name": "cup", "kind": "cup", "on": "table", "x": 0.9}`,
			`{"do": "push", "thing": "cup", "dx": 0.2}`, "knock-over", ""},
		{"two hands", aBox + aDesk, `{"do": "place", "thing": "box", "on": "desk", "hands": 2}` + rest, "lift put-down give catch", "lift ann box table, put-down ann box desk"},
		{"riding in a bowl", aBowl, `{"do": "lift", "thing": "bowl"}, {"do": "walk", "dx": -1, "backward": true}`, "carry struck", "carry ann bowl, carry ann block"},
		{"a slip", aBox, `{"do": "slip", "thing": "box"}`, "drop throw kick", "drop ann box"},
		{"a drop along a wall", aBox + aWall, `{"do": "stick", "thing": "box", "on": "wall", "keep": true}, {"do": "release"}` + rest, "drop stick", "drop ann box"},
		{"hanging", aHook + `, {"name": "bag", "kind": "bag", "on": "table"}`, `{"do": "hang", "thing": "bag", "on": "hook"}` + rest, "hang put-down stick lean", "hang ann bag hook"},
		{"unhooking", aHook + `, {"name": "bag", "kind": "bag", "on": "hook"}`, `{"do": "place", "thing": "bag", "on": "table"}` + rest, "lift put-down", "put-down ann bag table"},
		{"leaning", `{"name": "pole", "kind": "pole", "x": 0.8}` + aDesk, `{"do": "lean", "thing": "pole", "against": "desk"}` + rest, "lean put-down", "lean ann pole desk"},
		{"shifting within a crate", `{"name": "crate", "kind": "box", "x": 1, "width": 0.7, "height": 0.4, "open": true}, {"name": "box", "kind": "box", "in": "crate"}`,
			`{"do": "lift", "thing": "box", "dy": 0.1}, {"do": "move", "dy": -0.1}, {"do": "release"}` + rest, "lift put-down put-in take-out", "lift ann box crate, put-down ann box crate"},
		{"pouring", aBowl, `{"do": "pour", "thing": "bowl", "on": "ground"}`, "lift dump take-out drop", "lift ann bowl table, dump ann block bowl"},
	} {
		for _, fps := range []float64{12, 30, 120} {
			t.Run(fmt.Sprint(c.name, " at ", fps), func(t *testing.T) {
				t.Parallel()
				if got := told(t, staged(t, fps, c.things, c.steps), c.verbs); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
			})
		}
	}
}

func TestAVesselDoesNotGoAlongWhatItSpills(t *testing.T) {
	m := staged(t, 30, aTable+`, {"name": "bowl", "kind": "bowl", "on": "table"}, {"name": "apple", "kind": "ball", "width": 0.1, "bounce": 0.1, "in": "bowl"}`,
		`{"do": "pour", "thing": "bowl", "on": "ground"}`)
	if got := told(t, m, "slide roll"); strings.Contains(got, "bowl apple") || !strings.Contains(got, "apple bowl") {
		t.Errorf("got %q, want the apple to go along the bowl, and not the bowl along the apple", got)
	}
}

func TestAHandIsStillOrMovesAgainstItsOwnBody(t *testing.T) {
	const pace, setOut = 2.0, 3.0 // metres a second, and seconds
	for step, want := range map[string]string{`{"do": "release"}`: "drop ann box", `{"do": "throw", "speed": 2.5}`: "throw ann box"} {
		m := staged(t, 30, aBox, `{"do": "lift", "thing": "box"}, {"do": "walk", "dx": 1.5}, {"do": "wait", "seconds": 1}, `+step)
		for _, object := range m.Objects {
			for f := int(setOut * m.FPS); object.Name != "table" && f < len(m.Frames); f++ {
				shift := movie.Point{X: pace * (float64(f)/m.FPS - setOut)}
				for _, i := range object.Segments {
					m.Frames[f][i] = movie.Segment{A: m.Frames[f][i].A.Add(shift), B: m.Frames[f][i].B.Add(shift)}
				}
			}
		}
		if got := told(t, m, "drop throw"); got != want {
			t.Errorf("on the run: got %q, want %q", got, want)
		}
	}
}

func TestALexiconMayUseTheEverydayNames(t *testing.T) {
	builtin, files := must(abigail.Lexicon()), events.Builtin()
	arities := map[string]int{}
	for _, d := range must(syntax.Parse("everyday.ev", files[len(files)-1].Text)) {
		arities[d.Name] = len(d.Params)
	}
	for _, p := range predicates.Signatures() {
		if slices.Contains([]string{"strikes", "upheld", "contact-from", "tipped", "within-rim"}, p.Name) {
			arities[p.Name] = len(p.Params)
		}
	}
	source := must(abigail.Observe(t.Context(), staged(t, 30, aBox+aDesk, `{"do": "place", "thing": "box", "on": "desk"}`), abigail.Options{})).Source()
	for name, arity := range arities {
		params := strings.Join([]string{"a", "b", "c"}[:arity], ", ")
		roles := strings.Join(slices.Repeat([]string{"x"}, arity), ", ")
		own := must(abigail.Lexicon(events.File{Name: "own.ev", Text: fmt.Sprintf("define %s(%s) = agent(a)\nverb mine(x) = %s(%s)", name, params, name, roles)}))
		printed := must(abigail.Lexicon(events.File{Name: "printed.ev", Text: must(own.Text())}))
		for _, lexicon := range []*events.Lexicon{own, printed} {
			if mine := must(lexicon.Match(source, []string{"mine"})); len(mine) != 1 || castOf(mine[0]) != "ann" {
				t.Errorf("%s has lost its own meaning: %+v", name, mine)
			}
			for _, verb := range builtin.Verbs() {
				if verb.Name != name && !slices.Equal(meaning(lexicon, verb.Name), meaning(builtin, verb.Name)) {
					t.Errorf("a definition of %s changes %s", name, verb.Name)
				}
			}
		}
	}
}

// meaning returns the definitions on which a verb depends, in no order.
func meaning(lexicon *events.Lexicon, verb string) []string {
	return slices.Sorted(strings.SplitSeq(strings.TrimSpace(must(lexicon.Text(verb))), "\n\n"))
}

func TestAKickTurnsBackWhatIsComing(t *testing.T) {
	const pace = 1.0 // metres a second
	m := staged(t, 30, aBall, `{"do": "kick", "thing": "ball", "angle": 0}`)
	first := m.Objects[0].Segments[0]
	kicked := slices.IndexFunc(m.Frames, func(f movie.Frame) bool { return f[first].A.X > m.Frames[0][first].A.X+0.01 }) - 1
	for f := range kicked {
		shift := movie.Point{X: pace * float64(kicked-f) / m.FPS}
		for _, i := range m.Objects[0].Segments {
			m.Frames[f][i] = movie.Segment{A: m.Frames[f][i].A.Add(shift), B: m.Frames[f][i].B.Add(shift)}
		}
	}
	if got := told(t, m, "kick"); got != "kick ann ball" {
		t.Errorf("got %q", got)
	}
}

func TestAKickIsFoundWhicheverFramesShowIt(t *testing.T) {
	const stride = 8
	whole := staged(t, 60, aBall, `{"do": "kick", "thing": "ball", "angle": 0, "speed": 4}`)
	for offset := range stride {
		m := *whole
		m.FPS, m.Frames, m.Agents = whole.FPS/stride, nil, []string{"ann"}
		for f := offset; f < len(whole.Frames); f += stride {
			m.Frames = append(m.Frames, whole.Frames[f])
		}
		if got := told(t, &m, "kick"); got != "kick ann ball" {
			t.Errorf("from frame %d: got %q", offset, got)
		}
	}
}

func TestAFootThatTurnsBackBetweenFramesKicks(t *testing.T) {
	m := staged(t, 15, aBall, `{"do": "kick", "thing": "ball", "angle": 0, "speed": 4}`)
	first, ann := m.Objects[0].Segments[0], m.Objects[1].Segments
	moved := slices.IndexFunc(m.Frames, func(f movie.Frame) bool { return f[first].A.X > m.Frames[0][first].A.X+0.01 })
	for f := moved - 1; f < len(m.Frames); f++ { // the swing is played backward from two frames before the ball is seen to move
		for _, i := range ann {
			m.Frames[f][i] = m.Frames[max(0, 2*moved-3-f)][i]
		}
	}
	m.Agents = []string{"ann"}
	if got := told(t, m, "kick"); got != "kick ann ball" {
		t.Errorf("got %q", got)
	}
}

func TestABounceAmongWalkingFeetIsNoKick(t *testing.T) {
	for x := 0.3; x < 1.6; x += 0.1 {
		m := staged(t, 30, fmt.Sprintf(`{"name": "ball", "kind": "ball", "x": %v, "y": 0.5, "velocity": [0, 0], "bounce": 0.8}`, x), `{"do": "walk", "dx": 2.5}`)
		if got := told(t, m, "kick"); got != "" {
			t.Errorf("at %.1f: got %q", x, got)
		}
	}
}

// The whole body rises, as in a jump, and the hand keeps still against it. The box goes on up by too little to soar.
func TestWhatTheLegsSendUpwardIsThrown(t *testing.T) {
	const pace, lead = 1.2, 8 // metres a second, and frames
	m := staged(t, 30, aBox, `{"do": "lift", "thing": "box"}, {"do": "walk", "dx": 1.5}, {"do": "wait", "seconds": 1}, {"do": "release"}`)
	side, released := m.Objects[1].Segments[0], len(m.Frames)-1
	highest := slices.MaxFunc(m.Frames, func(a, b movie.Frame) int { return cmp.Compare(a[side].A.Y, b[side].A.Y) })[side].A.Y
	for m.Frames[released][side].A.Y < highest/2 || m.Frames[released][side] != m.Frames[released-1][side] {
		released--
	}
	m.Frames = m.Frames[:released+lead+1]
	for n, frame := range m.Frames[released-lead:] {
		shift := movie.Point{Y: pace * float64(n) / m.FPS}
		for _, i := range slices.Concat(m.Objects[1].Segments, m.Objects[2].Segments) {
			frame[i] = movie.Segment{A: frame[i].A.Add(shift), B: frame[i].B.Add(shift)}
		}
	}
	if got := told(t, m, "drop throw"); got != "throw ann box" {
		t.Errorf("got %q", got)
	}
}
