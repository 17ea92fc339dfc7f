package jsonrows

import (
	"strings"

	"github.com/abigail/abigail/internal/base/lists"
)

// These build, piece by piece, the files that people go on to edit: with a blank after each comma and colon, and keys in any order.

// Quote returns text as a JSON string.
func Quote(text string) string {
	quoted, _ := Compact(text) // a string always encodes
	return string(quoted)
}

// Member returns a key with a value that is JSON already.
func Member(key, value string) string { return Quote(key) + ": " + value }

// Inline formats each item, on one line between the brackets "[]" or "{}".
func Inline[T any](brackets string, items []T, format func(T) string) string {
	return brackets[:1] + strings.Join(lists.Map(items, format), ", ") + brackets[1:]
}

// Members are those of an object, in order.
type Members []string

// Add appends a [Member], if it is wanted.
func (m *Members) Add(wanted bool, key, value string) {
	if wanted {
		*m = append(*m, Member(key, value))
	}
}

// String returns the object on one line.
func (m Members) String() string { return "{" + strings.Join(m, ", ") + "}" }
