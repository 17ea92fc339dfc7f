package lenient

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
)

// Fields are the members of a JSON object, by their proper keys.
type Fields map[string]jsonscan.Value

// Given returns a member that is present and not null.
func (f Fields) Given(key string) (jsonscan.Value, bool) {
	v, ok := f[key]
	return v, ok && v.Kind != jsonscan.Null
}

// ProperKey returns the known key that one stands for, whatever its letter case and word separators.
func ProperKey(key string, known []string) (string, bool) {
	if slices.Contains(known, key) {
		return key, true
	}
	plain := suggest.PlainKey(key)
	for _, candidate := range known {
		if suggest.PlainKey(candidate) == plain {
			return candidate, true
		}
	}
	return "", false
}

// Keys sorts out the keys of one file.
type Keys struct {
	// Places are the kinds of object in the file's format.
	Places []suggest.Place
	// Warn is told of what is ignored.
	Warn func(message string)
	// Slip is the warning about the first key that looks misspelt or misplaced.
	Slip string

	unknown []unknownKey
}

// unknownKey is a key that its place does not have.
type unknownKey struct{ place, key string }

// Members returns the known members of an object, and warns of the others.
func (k *Keys) Members(v jsonscan.Value, place suggest.Place) (Fields, error) {
	if v.Kind != jsonscan.Object {
		return nil, v.Errorf("%s must be an object with the keys %s, not %s", place.Name, strings.Join(place.Keys, ", "), v.Describe())
	}
	found := Fields{}
	for _, member := range v.Items {
		key, ok := ProperKey(member.Key, place.Keys)
		if _, twice := found[key]; twice {
			return nil, member.Errorf("the key %q is given twice", key)
		}
		if ok {
			found[key] = member
		} else {
			k.Ignore(place, member.Key, member.KeyAt.Line)
		}
	}
	return found, nil
}

// Ignore warns of a key that its place does not have, the first time that it stands there, unless it is a remark.
func (k *Keys) Ignore(place suggest.Place, key string, line int) {
	found := unknownKey{place.Name, key}
	if len(k.unknown) == suggest.MaxKeyWarnings || slices.Contains(k.unknown, found) || place.IsRemark(key) {
		return
	}
	k.unknown = append(k.unknown, found)
	k.Warn(fmt.Sprintf("line %d: %s", line, place.Ignored(key, k.Places)))
	if k.Slip == "" && place.KeyHint(key, k.Places) != "" {
		k.Slip = place.Ignored(key, k.Places)
	}
}
