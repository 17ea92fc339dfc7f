package movie

import (
	"github.com/abigail/abigail/internal/base/lenient"
	"github.com/abigail/abigail/internal/base/suggest"
)

// The kinds of object in a movie file.
var (
	inMovie = suggest.Place{Name: suggest.TopLevel, Keys: []string{"format", "name", "fps", "y_axis", "ground", "tolerance", "segments",
		"objects", "tags", "agents", "fixed", "mass", "correspondence", "model", "declared", "frames"}}
	inModel   = suggest.Place{Name: `"model"`, Keys: []string{"rigid", "layers", "joints", "grounded", "friction"}}
	inJoint   = suggest.Place{Name: "a joint", Keys: []string{"between", "turns", "slides"}}
	inSegment = suggest.Place{Name: "a segment", Keys: []string{"x1", "y1", "x2", "y2"}}
	inPoint   = suggest.Place{Name: "a point", Keys: []string{"x", "y"}}

	places = []suggest.Place{inMovie, inModel, inJoint, lenient.InDeclaration}
)
