package suggest

import (
	"fmt"
	"slices"
	"strings"
)

// TopLevel is what messages call the outermost object of a file.
const TopLevel = "the top level"

// MaxKeyWarnings bounds a file's warnings about keys.
const MaxKeyWarnings = 20

// longestKey is the length in bytes beyond which a key is no slip for any of ours.
const longestKey = 100

// Place is one kind of object in a file format.
type Place struct {
	// Name is what messages call it: [TopLevel], or such as `"model"` or `an item of "events"`.
	Name string
	Keys []string
}

// otherWords are what people call a key when they do not misspell it.
var otherWords = map[string]string{
	"framerate": "fps", "rate": "fps", "floor": "ground", "groundy": "ground", "floory": "ground", "ids": "segments",
	"mu": "friction", "fixed": "grounded", "frame": "key", "keyframe": "key", "begin": "start", "stop": "end",
}

// People may keep notes under these keys in any object, and say where a file comes from at its top level.
var (
	noteKeys       = []string{"comment", "comments", "note", "notes", "remark", "remarks", "why", "description", "meta", "metadata"}
	provenanceKeys = []string{"title", "source", "author", "authors", "license", "licence", "citation", "url", "date", "created", "generator", "provenance"}
)

// PlainKey drops what people vary in a key: letter case and word separators.
func PlainKey(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

// IsRemark reports whether a key that a place does not have is plainly the user's own, and so no mistake.
func (p Place) IsRemark(key string) bool {
	key = strings.ToLower(key)
	marked := slices.ContainsFunc([]string{"_", "$", "#", "//", "x-"}, func(mark string) bool { return strings.HasPrefix(key, mark) })
	return marked || slices.Contains(noteKeys, key) || p.Name == TopLevel && slices.Contains(provenanceKeys, key)
}

// KeyHint ends a message about a key that a place does not have: with the other places of the
// format in which it belongs, or with the key that was probably meant. It is "" if there is neither.
func (p Place) KeyHint(key string, format []Place) string {
	if len(key) > longestKey {
		return ""
	}
	plain := PlainKey(key)
	var hint string
	if word, ok := otherWords[plain]; ok && slices.Contains(p.Keys, word) {
		hint = fmt.Sprintf("; did you mean %q?", word)
	} else {
		hint = Hint(key, p.Keys)
	}
	var homes []string
	for _, other := range format {
		if other.Name != p.Name && slices.ContainsFunc(other.Keys, func(known string) bool { return PlainKey(known) == plain }) {
			homes = append(homes, other.Name)
		}
	}
	if len(homes) > 0 {
		return "; it belongs in " + strings.Join(homes, " or ") + strings.Replace(hint, "; did", ", or did", 1)
	}
	if hint != "" {
		return hint
	}
	for _, other := range format {
		if word, ok := Closest(key, other.Keys); ok && other.Name != p.Name && len(word) > shortKey {
			return fmt.Sprintf("; did you mean %q, in %s?", word, other.Name)
		}
	}
	return ""
}

// shortKey is the length up to which a key is within two edits of too many words to be suggested from another place.
const shortKey = 5

// Ignored returns the warning about a key that a place does not have.
func (p Place) Ignored(key string, format []Place) string {
	where := ""
	if p.Name != TopLevel {
		where = " of " + p.Name
	}
	return fmt.Sprintf("the key %.60q%s is not known and is ignored%s", key, where, p.KeyHint(key, format))
}
