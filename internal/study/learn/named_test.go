package learn

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/corpus"
	"github.com/abigail/abigail/internal/study/naming"
)

// speak has twelve made-up speakers name each clip by one of the words that fit it, or by "other". One answer in ten is at random.
func speak(clips []*Clip, seed uint64, fitting func(*Clip) []string) (table naming.Table) {
	random, all := rand.New(rand.NewPCG(seed, 0)), []string{"other"}
	for _, c := range clips {
		all = append(all, fitting(c)...)
	}
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	for _, c := range clips {
		for speaker := range 12 {
			words := fitting(c)
			if random.IntN(10) == 0 {
				words = all
			} else if words == nil {
				words = []string{"other"}
			}
			table.Responses = append(table.Responses, naming.Response{Clip: c.name, Speaker: fmt.Sprint(speaker), Words: []string{words[random.IntN(len(words))]}})
		}
	}
	return table
}

// holding returns a function that lists the words whose verbs are labelled in a clip. The word "a+b" stands for either verb.
func holding(words ...string) func(*Clip) []string {
	return func(c *Clip) (fitting []string) {
		for _, word := range words {
			if slices.ContainsFunc(strings.Split(word, "+"), func(verb string) bool { return len(eventsOf(c.labels, verb)) > 0 }) {
				fitting = append(fitting, word)
			}
		}
		return fitting
	}
}

func learnedByName(t *testing.T, task Task, clips []*Clip, table naming.Table) *Result {
	t.Helper()
	answers, err := task.Answers(table)
	if err != nil {
		t.Fatal(err)
	}
	result, err := task.LearnNamed(t.Context(), clips, answers)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// clipByClip counts the clips of the pixel set in which a definition applies, against those that its word fits.
func clipByClip(t *testing.T, r *Result, fitting func(*Clip) []string) (n corpus.Counts) {
	for _, c := range read(t, "pixel") {
		switch applies, fits := len(matches(t, r, c)) > 0, slices.Contains(fitting(c), r.Verb); {
		case applies && fits:
			n.Hit++
		case fits:
			n.Missed++
		case applies:
			n.False++
		}
	}
	return n
}

func TestNamedWordsCarryOverToOtherMovies(t *testing.T) {
	clean, fitting := read(t, "clean"), holding("throw", "drop", "push")
	for _, word := range []string{"throw", "drop", "push"} {
		result := learnedByName(t, task(word), clean, speak(clean, 1, fitting))
		got := clipByClip(t, result, fitting)
		if t.Logf("%s: F1 %.3f", word, got.F1()); !(got.F1() >= 0.9) || result.Senses != 1 {
			t.Errorf("%+v on pixel, from\n%s", got, result.Definition)
		}
	}
}

func TestTwoSensesFromNames(t *testing.T) {
	clean, fitting := read(t, "clean"), holding("catch+hit")
	result := learnedByName(t, task("catch+hit"), clean, speak(clean, 2, fitting))
	if got := clipByClip(t, result, fitting); result.Senses != 2 || !(got.F1() >= 0.9) {
		t.Errorf("%+v on pixel, from\n%s", got, result.Definition)
	}
}

// Everything that is thrown was lifted first, but who sees a throw says "throw".
func TestAWordGivesWayToAMoreTellingOne(t *testing.T) {
	fitting := func(c *Clip) []string {
		words := holding("throw", "lift")(c)
		return words[:min(1, len(words))]
	}
	clean := read(t, "clean")
	result := learnedByName(t, task("lift"), clean, speak(clean, 3, fitting))
	if got := clipByClip(t, result, fitting); !strings.Contains(result.Definition, "never") || !(got.F1() >= 0.95) {
		t.Errorf("%+v on pixel, from\n%s", got, result.Definition)
	}
}

func TestFewestConditionsBetweenTwoWords(t *testing.T) {
	clean, against := read(t, "clean"), task("throw")
	against.Against = "drop"
	result := learnedByName(t, against, clean, speak(clean, 4, holding("throw", "drop", "push")))
	isHandsMotion := regexp.MustCompile(`^(sometime )?(moving|propels)\(agent[^;]* before the key$`).MatchString(strings.Join(result.Differences, ";"))
	if result.Clips != 14 || result.Counts != (corpus.Counts{Hit: 8}) || !isHandsMotion {
		t.Errorf("%d clips, %+v, from\n%s", result.Clips, result.Counts, result.Definition)
	}
	var wrong []string // a contrast is no full definition, so it may be met by a second agent's other doings
	for _, c := range read(t, "pixel") {
		if words := holding("throw", "drop")(c); len(words) == 1 && (len(matches(t, result, c)) > 0) != (words[0] == "throw") {
			wrong = append(wrong, c.name)
		}
	}
	if len(wrong) > 1 {
		t.Errorf("%v are on the wrong side of\n%s", wrong, result.Definition)
	}
}
