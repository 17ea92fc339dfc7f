package draw

import (
	"slices"
	"strings"
)

// ShortenApart shortens each text, so that those which differ still do. Where two would read alike, it leaves out
// more of how they both begin. Texts that even so cannot be told apart are returned whole.
func ShortenApart(texts []string, shorten func(string) string) []string {
	working, short := slices.Clone(texts), make([]string, len(texts))
	settled := make([]bool, len(texts))
	for again := true; again; {
		again = false
		alike := map[string][]int{}
		for i := range texts {
			if !settled[i] {
				short[i] = shorten(working[i])
				alike[short[i]] = append(alike[short[i]], i)
			}
		}
		for _, group := range alike {
			if !slices.ContainsFunc(group, func(i int) bool { return texts[i] != texts[group[0]] }) {
				continue
			}
			if dropSharedStart(working, group) {
				again = true
				continue
			}
			for _, i := range group {
				short[i], settled[i] = texts[i], true
			}
		}
	}
	return short
}

// dropSharedStart puts an ellipsis for most of what some of the texts all begin with, and reports whether that made them shorter.
func dropSharedStart(texts []string, group []int) bool {
	// head letters stay, if there is room, and so does the word in which the texts part, if it began at most lookBack letters before.
	const head, lookBack = 5, 8
	shared := []rune(texts[group[0]])
	for _, i := range group {
		letters, n := []rune(texts[i]), 0
		for n < min(len(shared), len(letters)) && shared[n] == letters[n] {
			n++
		}
		shared = shared[:n]
	}
	if !slices.ContainsFunc(group, func(i int) bool { return texts[i] != string(shared) }) {
		return false
	}
	word := len(shared)
	for word > 0 && len(shared)-word < lookBack && !strings.ContainsRune(" (…", shared[word-1]) {
		word--
	}
	for _, cut := range []struct{ from, to int }{{head, word}, {head, len(shared)}, {0, len(shared)}} {
		if cut.to-cut.from > 1 { // the ellipsis takes one letter's room
			for _, i := range group {
				texts[i] = string(shared[:cut.from]) + "…" + string([]rune(texts[i])[cut.to:])
			}
			return true
		}
	}
	return false
}
