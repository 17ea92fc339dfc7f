package stability

import (
	"errors"
	"fmt"
	"math"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/lp"
	"github.com/abigail/abigail/ontology"
)

const (
	// degreeDigits is the number of decimals to which a tilt is known.
	degreeDigits = 2
	// namesInTilt is the number of objects that the text names before it only counts them.
	namesInTilt = 8
)

// Tilt says how far a stable scene can be tilted to each side of the picture. To the left, its left side goes down.
type Tilt struct {
	Left  TiltLimit `json:"left"`
	Right TiltLimit `json:"right"`
}

// TiltLimit is the tilt at which a scene gives way. One that still holds at 90° has that, and no By.
type TiltLimit struct {
	Degrees float64 `json:"degrees"`
	// By is "sliding" or "turning".
	By string `json:"by,omitempty"`
	// First names the objects that then start to move.
	First []string `json:"first"`
}

// tilt returns nil for a scene that is not stable, or whose limits cannot be certified. The rest of its report still stands.
func (s *Subject) tilt(engine *ontology.Engine) (*Tilt, error) {
	found, stable, err := engine.Tilt(s.scene)
	if errors.Is(err, lp.ErrUncertified) {
		return nil, nil
	}
	if !stable {
		return nil, err
	}
	return &Tilt{s.tiltLimit(found.Left), s.tiltLimit(found.Right)}, nil
}

func (s *Subject) tiltLimit(found ontology.TiltLimit) TiltLimit {
	limit := TiltLimit{Degrees: rounder{degreeDigits}.round(found.Angle * 180 / math.Pi), First: s.names(found.First)}
	switch {
	case found.Turns:
		limit.By = "turning"
	case len(found.First) > 0:
		limit.By = "sliding"
	}
	return limit
}

func tiltTable(t *Tilt) [][]string {
	if t == nil {
		return nil
	}
	row := func(side string, limit TiltLimit) []string {
		if limit.By == "" {
			return []string{side, fmt.Sprintf("holds at %g°", limit.Degrees)}
		}
		return []string{side, fmt.Sprintf("%g°", limit.Degrees), limit.By, suggest.Some("%s", limit.First, namesInTilt)}
	}
	return [][]string{{"tilted to the", "gives way at", "by", "first to move"}, row("left", t.Left), row("right", t.Right)}
}
