package events_test

import (
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/timeline"
)

// cases returns the blocks of a file in testdata, after the one that describes it.
func cases(t testing.TB, name string) []string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(data)), "\n\n")[1:]
}

func mustParse(t testing.TB, text string) *events.Lexicon {
	t.Helper()
	lexicon, err := parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return lexicon
}

// describe lists the events, as verb, objects, start, key and end.
func describe(t testing.TB, lexicon *events.Lexicon, source events.Source) (lines []string) {
	t.Helper()
	found, err := lexicon.Match(source, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range found {
		line := e.Verb
		for _, role := range e.Roles {
			line += " " + role.Object
		}
		lines = append(lines, fmt.Sprint(line, " ", e.Start, e.Key, e.End))
	}
	return lines
}

func TestErrors(t *testing.T) {
	for _, block := range cases(t, "errors.txt") {
		text, want, _ := strings.Cut(block, "\n! ")
		if _, err := parse(text); err == nil || !strings.HasPrefix(err.Error(), "test.ev:"+want) {
			t.Errorf("%s\ngot  %v\nwant test.ev:%s", text, err, want)
		}
	}
}

func TestMatches(t *testing.T) {
	for _, block := range cases(t, "matches.txt") {
		source := newFakeSource(0)
		var text, want []string
		for line := range strings.SplitSeq(block, "\n") {
			switch fields := strings.Fields(line); fields[0] {
			case "|":
				last := len(fields) - 1
				source.frames = len(fields[last])
				source.draw(fields[last], fields[1], fields[2:last]...)
			case ">", "<":
				want = append(want, line[2:])
			default:
				text = append(text, line)
			}
		}
		lexicon := mustParse(t, strings.Join(text, "\n"))
		got := describe(t, lexicon, source)
		verdicts, err := lexicon.Verdicts(source, nil)
		for _, v := range verdicts {
			if !v.Applies {
				got = append(got, v.Verb+" "+v.Failed.Text+map[bool]string{true: " (unknown)"}[v.Unknown])
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s\ngot %q, error %v", block, got, err)
		}
	}
}

// TestReference runs the examples of docs/reference/language.md: pictures of facts, then formulas, each with a picture of its events.
func TestReference(t *testing.T) {
	page, err := os.ReadFile("../docs/reference/language.md")
	if err != nil {
		t.Fatal(err)
	}
	shown := ""
	for _, block := range regexp.MustCompile("(?s)```timeline\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		source := newFakeSource(0)
		for _, row := range regexp.MustCompile(`(?m)^(\S.*?)  +([-.#?=K]+)$`).FindAllStringSubmatch(block[1], -1) {
			formula, picture := row[1], row[2]
			if source.frames = len(picture); strings.ContainsAny(picture, ".#") {
				words := regexp.MustCompile(`[(), ]+`).Split(strings.TrimSuffix(formula, ")"), -1)
				source.draw(picture, words[0], words[1:]...)
				continue
			}
			shown += formula + "\n"
			found, err := mustParse(t, "verb v(x) = "+formula).Match(source, nil)
			got := []byte(strings.Repeat("-", len(picture)))
			for _, e := range slices.DeleteFunc(found, func(e timeline.Event) bool { return e.Roles[0].Object != "x" }) {
				copy(got[e.Start:], strings.Repeat("=", e.Len()))
				got[e.Key] = 'K'
			}
			if err != nil || string(got) != picture {
				t.Errorf("%s gives %s, error %v, and the page shows %s", formula, got, err, picture)
			}
		}
	}
	for _, word := range slices.Concat(syntax.Relations, syntax.Keywords[3:], []string{";[", "!=", "key last"}) {
		if !strings.Contains(shown, word) {
			t.Errorf("the page has no example of %q", word)
		}
	}
}

func TestDurationsAtEveryRate(t *testing.T) {
	lexicon := mustParse(t, "verb v(x) = p(x) lasting >= 0.3 s ;[0.1 s] key q(x) lasting 0.02 s to 0.2 s")
	for _, fps := range []int{10, 20, 30, 60, 120, 240} {
		source := newFakeSource(fps)
		source.fps = float64(fps)
		tenths := func(picture string) (frames string) {
			for _, c := range picture {
				frames += strings.Repeat(string(c), fps/10)
			}
			return frames
		}
		for name, p := range map[string]string{"fits": "####......", "short": "..##......", "early": "###......."} {
			source.draw(tenths(p), "p", name)
			source.draw(tenths(".....#####"), "q", name)
		}
		if got, want := describe(t, lexicon, source), fmt.Sprint("v fits 0 ", fps/2, fps*7/10-1); !slices.Equal(got, []string{want}) {
			t.Errorf("at %d frames a second: got %q, want %q", fps, got, want)
		}
	}
}

func TestHashFollowsMeaning(t *testing.T) {
	const text = "define h(a) = p(a)\nverb v(x) = h(x) ; colour(x, \"red\") lasting >= 0.1 s\nverb w(x) = exists z: touches(z, x)"
	hash := mustParse(t, text).Hash()
	same, err := events.Parse(signatures, events.File{Name: "other.ev", Text: "# note\r\nverb w(x)=exists y:(touches(y,x))\r\n" +
		`define unused(x) = colour(x, "green") verb v(x) = g(x); colour(x, "red") lasting >= 100 ms define g(b) = p(b)`})
	if err != nil || same.Hash() != hash {
		t.Errorf("the same meaning has another hash; error %v", err)
	}
	for _, change := range [][2]string{
		{"p(a)", "q(a)"}, {"red", "green"}, {">=", "<="}, {"0.1", "0.2"}, {"z, x", "x, z"}, {"verb w", "verb u"},
		{"exists z", "exists part z"}, {"= h(x)", "= key h(x)"}, {"x", "y"},
	} {
		if changed, err := parse(strings.ReplaceAll(strings.ReplaceAll(text, change[0], change[1]), "eyists", "exists")); err != nil || changed.Hash() == hash {
			t.Errorf("writing %q for %q keeps the hash; error %v", change[1], change[0], err)
		}
	}
}

func TestTextAndVerbs(t *testing.T) {
	lexicon := mustParse(t, "# stray\n\ndefine h(x) = p(x) # trailing\n# Two\n# lines.\nminor verb cafe\u0301(x) = h(x)\nverb w(x) = q(x)")
	text, err := lexicon.Text("café")
	if want := "define h(x) = p(x)\n\n# Two\n# lines.\nminor verb cafe\u0301(x) = h(x)\n"; err != nil || text != want {
		t.Errorf("got %q, error %v, want %q", text, err, want)
	}
	if got, want := lexicon.Verbs()[0], (events.Verb{Name: "café", Roles: []string{"x"}, Minor: true, Doc: "Two lines.", Position: "test.ev:6:12"}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for name, want := range map[string]string{"cafe": `did you mean "café"?`, "h": "is a helper"} {
		if _, err := lexicon.Select([]string{name}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("selecting %s: got %v, want %q", name, err, want)
		}
	}
}

func TestOnlyNeededPredicatesAreAsked(t *testing.T) {
	source := newFakeSource(2)
	source.draw("##", "touches", "a", "b")
	source.draw("##", "r", "a")
	describe(t, mustParse(t, "verb v(x, y) = touches(x, y) and p(x) and q(y) ; r(x)"), source)
	if want := []string{"touches", "p"}; !slices.Equal(source.asked, want) {
		t.Errorf("asked for %q, want %q", source.asked, want)
	}
}

func TestPathologicalLexiconsAreRefused(t *testing.T) {
	doubling, chain := "define d0(x) = p(x)\n", ""
	for i := range 2000 {
		doubling += fmt.Sprintf("define d%d(x) = d%d(x) ; d%[2]d(x)\n", i+1, i)
		chain += fmt.Sprintf("define d%d(x) = d%d(x)\n", i, i+1)
	}
	for text, want := range map[string]string{
		doubling: "more than 100000 parts",
		chain:    "more than 500 levels",
		"verb v(x) = " + strings.Repeat("(", 1e5):                  "nested more than 100",
		"verb v(x) = " + strings.Repeat("exists y: ", 1e5):         "nested more than 100",
		"verb v(x) = p(x)" + strings.Repeat(" before p(x)", 1e5):   "nested more than 100",
		"verb v(x) = p(x)" + strings.Repeat(" lasting < 1 s", 1e5): "nested more than 100",
		strings.Repeat(" ", 5<<20):                                 "more than the 4 MB",
		"verb v(x) = p(x) # caf\xe9":                               "test.ev:1:23: this is not UTF-8",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
	source := newFakeSource(1)
	for i := range 200 {
		source.term(fmt.Sprint("thing-", i))
	}
	_, err := mustParse(t, "verb v(a, b, c, d) = not (p(a) or p(b) or p(c) or p(d))").Match(source, nil)
	if err == nil || !strings.HasPrefix(err.Error(), "test.ev:1:6: v can match this movie in too many ways") {
		t.Errorf("got %v", err)
	}
}

func TestExplanation(t *testing.T) {
	lexicon := mustParse(t, "define rise(x) = p(x) ; key q(x)\nverb v(x) = exists z: touches(z, x) # held\n and r(x) ;[0.2 s] rise(x)")
	source := newFakeSource(16)
	source.draw("##..............", "touches", "hand", "a")
	source.draw("##..............", "r", "a")
	source.draw("...#............", "p", "a")
	source.draw("....##..........", "q", "a")
	var lines func(steps []events.Step) []string
	lines = func(steps []events.Step) (out []string) {
		for _, s := range steps {
			out = append(append(out, fmt.Sprint(s.Span, " ", s.Text, " ", s.Position, " ", s.Key, s.Where)), lines(s.Steps)...)
		}
		return out
	}
	results := make([]events.Explanation, 4)
	var group sync.WaitGroup
	for i, at := range []int{events.Anywhere, 4, 15, 15} {
		own := *source
		group.Go(func() { results[i], _ = lexicon.Explain(&own, "v", at) })
	}
	group.Wait()
	want := []string{
		"{0 1} touches(z, x) and r(x) test.ev:2:23 false [{z hand}]",
		"{2 2} [0.2 s] test.ev:3:12 false [{z hand}]",
		"{3 5} rise(x) test.ev:3:20 true [{z hand}]",
		"{3 3} p(x) test.ev:1:18 false []",
		"{4 5} key q(x) test.ev:1:25 true []",
	}
	for _, e := range results[:2] {
		if len(e.Occurrences) != 1 || !slices.Equal(lines(e.Occurrences[0].Steps), want) {
			t.Errorf("got %+v, want the steps %q", e, want)
		}
	}
	for _, e := range results[2:] {
		if e.Miss == nil || e.Miss.Met != 0 || e.Miss.Failed.Text != "touches(z, x)" || !slices.Equal(e.OtherKeys, []int{4}) {
			t.Errorf("far from the event: got %+v, miss %+v", e, e.Miss)
		}
	}
}

func FuzzLexicon(f *testing.F) {
	for _, block := range append(cases(f, "errors.txt"), cases(f, "matches.txt")...) {
		f.Add(regexp.MustCompile(`(?m)^[|<>!].*`).ReplaceAllString(block, ""))
	}
	located := regexp.MustCompile(`^test\.ev:\d+:\d+: `)
	f.Fuzz(func(t *testing.T, text string) {
		lexicon, err := parse(text)
		if err != nil {
			if !located.MatchString(err.Error()) {
				t.Fatalf("an error without a place: %v", err)
			}
			return
		}
		printed, _ := lexicon.Text()
		if again := mustParse(t, printed); again.Hash() != lexicon.Hash() {
			t.Fatalf("printing changed the meaning:\n%s", printed)
		}
		source := newFakeSource(6)
		source.draw("##?..#", "p", "a")
		source.draw("..###.", "q", "a")
		source.draw(".##?#.", "touches", "ground", "a")
		for _, verb := range lexicon.Verbs() {
			for _, at := range []int{events.Anywhere, 3} {
				if _, err := lexicon.Explain(source, verb.Name, at); err != nil && !located.MatchString(err.Error()) {
					t.Fatal(err)
				}
			}
		}
	})
}

func TestExplainForSpeaksOnlyOfTheGivenObjects(t *testing.T) {
	lexicon, source := mustParse(t, "verb v(x) = p(x) ; key q(x)"), newFakeSource(6)
	source.draw("###...", "p", "a")
	source.draw("...###", "q", "a")
	source.draw("###...", "p", "b")
	why, err := lexicon.ExplainFor(source, "v", 3, timeline.Roles{{Name: "x", Object: "b"}})
	if err != nil || why.Miss == nil || why.Miss.Roles.Get("x") != "b" || why.Miss.Failed.Text != "q(x)" {
		t.Errorf("got %+v, %v", why.Miss, err)
	}
	for _, role := range []timeline.Role{{Name: "y", Object: "a"}, {Name: "x", Object: "c"}} {
		if _, err := lexicon.ExplainFor(source, "v", 3, timeline.Roles{role}); err == nil {
			t.Errorf("%v was taken", role)
		}
	}
}
