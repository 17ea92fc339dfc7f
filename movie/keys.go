package movie

import (
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
)

// The kinds of object in a movie file.
var (
	inMovie = suggest.Place{Name: suggest.TopLevel, Keys: []string{"format", "name", "fps", "y_axis", "ground", "tolerance", "segments",
		"objects", "tags", "agents", "fixed", "mass", "correspondence", "model", "declared", "frames"}}
	inModel       = suggest.Place{Name: `"model"`, Keys: []string{"rigid", "layers", "joints", "grounded", "friction"}}
	inJoint       = suggest.Place{Name: "a joint", Keys: []string{"between", "turns", "slides"}}
	inDeclaration = suggest.Place{Name: "a declaration", Keys: []string{"relation", "args", "holds", "start", "end"}}
	inSegment     = suggest.Place{Name: "a segment", Keys: []string{"x1", "y1", "x2", "y2"}}
	inPoint       = suggest.Place{Name: "a point", Keys: []string{"x", "y"}}

	places = []suggest.Place{inMovie, inModel, inJoint, inDeclaration}
)

func properKey(key string, known []string) (string, bool) {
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

// strayKey is a key that its place does not have.
type strayKey struct{ place, key string }

// ignoreKey warns of a key that its place does not have, the first time that it stands there, unless it is a remark.
func (r *reader) ignoreKey(place suggest.Place, key string, line int) {
	stray := strayKey{place.Name, key}
	if len(r.strays) == suggest.MaxKeyWarnings || slices.Contains(r.strays, stray) || place.IsRemark(key) {
		return
	}
	r.strays = append(r.strays, stray)
	r.warnf("line %d: %s", line, place.Ignored(key, places))
	if r.slip == "" && place.KeyHint(key, places) != "" {
		r.slip = place.Ignored(key, places)
	}
}
