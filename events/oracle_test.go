package events_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/language/syntax"
	"github.com/abigail/abigail/internal/testenv"
	"pgregory.net/rapid"
)

// This file holds a checker that follows docs/reference/language.md to the letter and tries every interval.
// It shares nothing with the matcher: its formulas reach the matcher as text.

// truth is ordered so that "and" is min and "or" is max.
type truth int8

const (
	no truth = iota
	maybe
	yes
)

func known(b bool) truth {
	if b {
		return yes
	}
	return no
}

// table holds a formula's truth on the frames from s up to but not including e, with the key at k.
// A formula without a key has the same truth for every k.
type table [maxFrames + 1][maxFrames + 1][maxFrames]truth

const maxFrames = 7

// world gives each variable's entity.
type world map[string]int

type formula struct {
	text  string
	state bool
	// whole is what the formula stands for beside one of Allen's relations, if that is not itself.
	whole *formula
	eval  func(world) *table
}

// oracle makes random formulas about one source.
type oracle struct {
	*rapid.T
	source  *fakeSource
	helpers []string
}

func (o *oracle) pick(options ...string) string { return rapid.SampledFrom(options).Draw(o.T, "") }

func (o *oracle) tabulate(at func(s, e, k int) truth) *table {
	var t table
	for s := range o.source.frames {
		for e := s + 1; e <= o.source.frames; e++ {
			for k := range o.source.frames {
				t[s][e][k] = at(s, e, k)
			}
		}
	}
	return &t
}

// some is the greatest truth over the intervals, empty ones too, from first to last.
func some(first, last int, at func(s, e int) truth) (best truth) {
	for s := first; s <= last; s++ {
		for e := s; e <= last; e++ {
			best = max(best, at(s, e))
		}
	}
	return best
}

// combine makes a formula from its truth on an interval. A state is asked about single frames only.
func (o *oracle) combine(text string, state bool, operands func(world) []*table, at func(t []*table, s, e, k int) truth) formula {
	f := formula{text: "(" + text + ")", state: state, eval: func(w world) *table {
		t := operands(w)
		return o.tabulate(func(s, e, k int) truth {
			if !state {
				return at(t, s, e, k)
			}
			all := yes
			for frame := s; frame < e; frame++ {
				all = min(all, at(t, frame, frame+1, k))
			}
			return all
		})
	}}
	if state {
		whole := o.wholeOf(f)
		f.whole = &whole
	}
	return f
}

func of(operands ...formula) func(world) []*table {
	return func(w world) (tables []*table) {
		for _, operand := range operands {
			tables = append(tables, operand.eval(w))
		}
		return tables
	}
}

func (o *oracle) wholeOf(a formula) formula {
	return o.combine("whole "+a.text, false, of(a), func(t []*table, s, e, k int) truth {
		result := t[0][s][e][k]
		if s > 0 {
			result = min(result, yes-t[0][s-1][s][k])
		}
		if e < o.source.frames {
			result = min(result, yes-t[0][e][e+1][k])
		}
		return result
	})
}

func (o *oracle) atom(variables []string) formula {
	name := o.pick("p", "q", "touches", "touches", "=")
	args := []string{o.pick(variables...)}
	text := fmt.Sprintf("%s(%s)", name, args[0])
	if len(name) > 1 || name == "=" {
		args = append(args, o.pick(append(variables, "ground")...))
		if text = fmt.Sprintf("touches(%s, %s)", args[0], args[1]); name == "=" {
			text = args[0] + " = " + args[1]
		}
	}
	return o.combine(text, true, func(w world) []*table {
		var pattern []events.Term
		for _, arg := range args {
			pattern = append(pattern, events.Term{Entity: w[arg]})
		}
		facts := o.source.Facts(name, pattern)
		return []*table{o.tabulate(func(s, _, _ int) truth {
			switch {
			case name == "=":
				return known(pattern[0] == pattern[1])
			case len(facts) > 0 && facts[0].Unknown.Contains(s):
				return maybe
			}
			return known(len(facts) > 0 && facts[0].True.Contains(s))
		})}
	}, first)
}

func first(t []*table, s, e, k int) truth { return t[0][s][e][k] }

func either(t []*table, s, e, k int) (best truth) {
	for _, option := range t {
		best = max(best, option[s][e][k])
	}
	return best
}

// filter makes a formula that holds where a does and the test passes. Like "lasting" and "key", it passes on "whole".
func (o *oracle) filter(format string, a formula, test func(s, e, k int) bool) formula {
	f := o.combine(fmt.Sprintf(format, a.text), false, of(a), func(t []*table, s, e, k int) truth {
		return min(t[0][s][e][k], known(test(s, e, k)))
	})
	if a.whole != nil {
		whole := o.filter(format, *a.whole, test)
		f.whole = &whole
	}
	return f
}

// formula draws a formula that has exactly one key in each alternative, or none.
func (o *oracle) formula(depth int, variables []string, keyed bool) formula {
	if keyed && (depth == 0 || rapid.IntRange(0, 4).Draw(o.T, "") == 0) {
		if a := o.formula(depth, variables, false); o.pick("first", "last") == "first" {
			return o.filter("key first %s", a, func(s, _, k int) bool { return k == s })
		} else {
			return o.filter("key last %s", a, func(_, e, k int) bool { return k == e-1 })
		}
	}
	if depth == 0 {
		return o.atom(variables)
	}
	ops := []string{";", "and", "or", "exists", "lasting", "sometime", "relation", "call", ";"}
	if !keyed {
		ops = append(ops, "not", "not", "never", "whole", "atom")
	}
	sub := func(keyed bool) formula { return o.formula(depth-1, variables, keyed) }
	switch op := o.pick(ops...); op {
	case "and", ";":
		left := keyed && rapid.Bool().Draw(o.T, "")
		a, b := sub(left), sub(keyed && !left)
		if op == ";" {
			return o.sequence(a, b, sub)
		}
		return o.combine(a.text+" and "+b.text, a.state && b.state, of(a, b), func(t []*table, s, e, k int) truth { return min(t[0][s][e][k], t[1][s][e][k]) })
	case "or":
		a, b := sub(keyed), sub(keyed)
		return o.combine(a.text+" or "+b.text, a.state && b.state, of(a, b), either)
	case "exists":
		return o.exists(depth, variables, keyed)
	case "relation":
		return o.related(sub(keyed), sub(false))
	case "atom":
		return o.atom(variables)
	default:
		return o.unary(op, sub(keyed), variables)
	}
}

func (o *oracle) unary(op string, a formula, variables []string) formula {
	switch op {
	case "not":
		return o.combine("not "+a.text, a.state, of(a), func(t []*table, s, e, k int) truth { return yes - t[0][s][e][k] })
	case "sometime", "never":
		return o.combine(op+" "+a.text, a.state && op == "never", of(a), func(t []*table, s, e, k int) truth {
			within := some(s, e, func(s, e int) truth { return t[0][s][e][k] })
			return map[string]truth{"sometime": within, "never": yes - within}[op]
		})
	case "lasting":
		comparison, n := o.pick("<", "<=", "=", ">=", ">"), rapid.IntRange(1, 4).Draw(o.T, "")
		return o.filter(fmt.Sprintf("%%s lasting %s %d frames", comparison, n), a, func(s, e, _ int) bool {
			return e-s < n && comparison[0] == '<' || e-s > n && comparison[0] == '>' || e-s == n && strings.Contains(comparison, "=")
		})
	case "call":
		shuffled := rapid.Permutation(variables).Draw(o.T, "")
		call := fmt.Sprintf("helper-%d(%s)", len(o.helpers), strings.Join(shuffled, ", "))
		o.helpers = append(o.helpers, fmt.Sprintf("define %s = %s\n", call, a.text))
		return o.combine(call, a.state, of(a), first)
	}
	if a.state {
		return o.wholeOf(a)
	}
	return a
}

func (o *oracle) sequence(a, b formula, sub func(bool) formula) formula {
	link, gap, middle := " ; ", 0, a
	switch o.pick("", "gap", "optional") {
	case "gap":
		gap = rapid.IntRange(0, 3).Draw(o.T, "")
		link = fmt.Sprintf(" ;[%d frames] ", gap)
	case "optional":
		middle = sub(false)
		link = " ; optional " + middle.text + " ; "
	}
	return o.combine(a.text+link+b.text, false, of(a, b, middle), func(t []*table, s, e, k int) truth {
		return some(s, e, func(from, to int) truth {
			between := known(to-from <= gap)
			if strings.HasPrefix(link, " ; optional") {
				between = max(between, t[2][from][to][k])
			}
			return min(t[0][s][from][k], between, t[1][to][e][k])
		})
	})
}

func (o *oracle) exists(depth int, variables []string, keyed bool) formula {
	name, kind := fmt.Sprint("z", len(variables)), o.pick("", "object", "part")
	a := o.formula(depth-1, append(slices.Clip(variables), name), keyed)
	kinds := map[string]events.Sort{"": anything, "object": events.Object, "part": events.Part}[kind]
	// Comparing the variable with itself lets it be the ground.
	return o.combine(fmt.Sprintf("exists %s %s: %[2]s = %[2]s and %s", kind, name, a.text), a.state, func(w world) (tables []*table) {
		for i, entity := range o.source.entities {
			if inner := maps.Clone(w); entity.Sort&kinds != 0 {
				inner[name] = i
				tables = append(tables, a.eval(inner))
			}
		}
		return tables
	}, either)
}

func relation(s, e, otherS, otherE int) string {
	switch {
	case e < otherS:
		return "before"
	case e == otherS:
		return "meets"
	case s > otherE:
		return "after"
	case s == otherE:
		return "met-by"
	}
	sign := func(d int) int { return min(max(d, -1), 1) + 1 }
	return [3][3]string{
		{"overlaps", "finished-by", "contains"}, {"starts", "equals", "started-by"}, {"during", "finishes", "overlapped-by"},
	}[sign(s-otherS)][sign(e-otherE)]
}

func (o *oracle) related(a, b formula) formula {
	name := o.pick(syntax.Relations...)
	text := a.text + " " + name + " " + b.text
	for _, operand := range []*formula{&a, &b} {
		if operand.whole != nil {
			*operand = *operand.whole
		}
	}
	return o.combine(text, false, of(a, b), func(t []*table, s, e, k int) truth {
		return min(t[0][s][e][k], some(0, o.source.frames, func(otherS, otherE int) truth {
			return min(t[1][otherS][otherE][k], known(relation(s, e, otherS, otherE) == name))
		}))
	})
}

func newOracle(t *rapid.T) *oracle {
	o := &oracle{T: t, source: newFakeSource(rapid.IntRange(1, maxFrames).Draw(t, "frames"))}
	picture := rapid.StringOfN(rapid.RuneFrom([]rune("#.#.#?")), o.source.frames, o.source.frames, -1)
	names := []string{"ground", "a", "b", "a.hand"}
	for _, x := range names {
		o.source.term(x)
	}
	for i, x := range names {
		if i > 0 {
			o.source.draw(picture.Draw(t, "p"), "p", x)
			o.source.draw(picture.Draw(t, "q"), "q", x)
		}
		for _, y := range names {
			if rapid.Bool().Draw(t, "") {
				o.source.draw(picture.Draw(t, "touches"), "touches", x, y)
			}
		}
	}
	return o
}

func TestMain(m *testing.M) { testenv.Seeded(m, 1500) }

func TestMatcherAgreesWithBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := newOracle(t)
		f := o.formula(rapid.IntRange(1, 4).Draw(t, "depth"), []string{"x", "y"}, true)
		text := strings.Join(o.helpers, "") + "verb v(x, y) = x = x and y = y and " + f.text
		lexicon, err := parse(text)
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		want := map[truth]map[[5]int]bool{maybe: {}, yes: {}}
		for _, cast := range [][2]int{{0, 1}, {0, 2}, {1, 0}, {1, 2}, {2, 0}, {2, 1}} {
			table := f.eval(world{"ground": 0, "x": cast[0], "y": cast[1]})
			o.tabulate(func(s, e, k int) truth {
				for level := maybe; level <= table[s][e][k]; level++ {
					want[level][[5]int{cast[0], cast[1], s, k, e - 1}] = true
				}
				return no
			})
		}
		for level, matches := range want {
			if got := lexicon.Matches(o.source, "v", level == maybe); !maps.Equal(got, matches) {
				t.Fatalf("%s\nat truth %d the matcher found\n%v\nand brute force\n%v", text, level, got, matches)
			}
		}
		checkAnswers(t, lexicon, o.source, want[yes])
	})
}

// checkAnswers demands that events, explanations and verdicts all follow from the matches.
func checkAnswers(t *rapid.T, lexicon *events.Lexicon, source *fakeSource, matches map[[5]int]bool) {
	found, err := lexicon.Match(source, nil)
	if err != nil || (len(found) > 0) != (len(matches) > 0) {
		t.Fatalf("%d events from %d matches, error %v", len(found), len(matches), err)
	}
	for _, e := range found {
		if !matches[[5]int{source.term(e.Roles[0].Object).Entity, source.term(e.Roles[1].Object).Entity, e.Start, e.Key, e.End}] {
			t.Fatalf("the event %+v is no match", e)
		}
	}
	verdicts, err := lexicon.Verdicts(source, nil)
	if err != nil || verdicts[0].Applies != (len(found) > 0) || verdicts[0].Applies != (verdicts[0].Failed.Text == "") {
		t.Fatalf("verdict %+v for %d events, error %v", verdicts, len(found), err)
	}
	for _, at := range []int{events.Anywhere, source.frames - 1} {
		why, err := lexicon.Explain(source, "v", at)
		if err != nil || len(why.Occurrences)+len(why.OtherKeys) != len(found) || (why.Miss == nil) != (len(why.Occurrences) > 0) {
			t.Fatalf("explanation %+v for %d events, error %v", why, len(found), err)
		}
		for _, o := range why.Occurrences {
			if !slices.ContainsFunc(o.Steps, func(s events.Step) bool { return s.Key && s.Contains(o.Event.Key) }) {
				t.Fatalf("no step holds the key: %+v", o)
			}
		}
	}
}
