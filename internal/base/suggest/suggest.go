// Package suggest suggests words for messages: the one that a user probably meant, the form of a noun that suits a number,
// and a list that is short enough to read.
package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Closest returns the known word that is fewest edits from word, if it is near enough to be a slip of the hand.
func Closest(word string, known []string) (string, bool) {
	length := utf8.RuneCountInString(word)
	best, fewest := "", min(length, 3+length/8) // two edits cover a swap of neighbours
	for _, candidate := range known {
		if edits := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(candidate)); edits < fewest {
			best, fewest = candidate, edits
		}
	}
	return best, best != ""
}

// Hint returns `; did you mean "x"?` to end a message with, or "" when no known word is close.
func Hint(word string, known []string) string {
	if best, ok := Closest(word, known); ok {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}
