package stability

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/depict"
	"github.com/abigail/abigail/internal/reason/chance"
	"github.com/abigail/abigail/internal/report/table"
	"github.com/abigail/abigail/ontology"
)

// Chances is what becomes of a scene under noise.
type Chances struct {
	Sampling chance.Sampling `json:"sampling"`
	Chances  []Chance        `json:"chances"`
}

// Chance gives the shares of the samples in which an object leaves its place, and in which it falls to the floor.
type Chance struct {
	Name   string  `json:"name"`
	Moves  float64 `json:"moves"`
	Falls  float64 `json:"falls"`
	object int
}

// Sample plays the scene under noise.
func (s *Subject) Sample(ctx context.Context, sampling chance.Sampling, workers int) (*Chances, error) {
	found, err := chance.Estimate(ctx, chance.Question{Scene: s.whole, Removed: s.removed, Agents: s.agents}, sampling, workers)
	c := &Chances{sampling, make([]Chance, len(found))}
	for k, f := range found {
		c.Chances[k] = Chance{s.name(f.Object), f.Moves, f.Falls, f.Object}
	}
	return c, err
}

// WriteText prints the chances as a table, after a blank line.
func (c *Chances) WriteText(w io.Writer) error {
	n := c.Sampling
	head := fmt.Sprintf("chances in %d samples, seed %d, shift %g, jolt %g, drift %g, focus %g, overlook %g\n",
		n.Samples, n.Seed, n.Shift, n.Jolt, n.Drift, n.Focus, n.Overlook)
	if len(c.Chances) == 0 {
		head += "nothing can move\n"
	}
	return writeTables(w, "\n"+head, table.Of(c.Chances, []string{"object", "moves", "falls to the floor"}, func(c Chance) []string {
		return []string{c.Name, depict.Percent(c.Moves), depict.Percent(c.Falls)}
	}))
}

// Figure draws the scene twice, shaded by the chance of moving and by that of falling.
func (s *Subject) Figure(c *Chances, width float64) *draw.Canvas {
	shading := depict.Shading{Scene: s.whole, Removed: s.removed, Width: width}
	moves := depict.Shades{Title: "chance that it moves", Colour: draw.Blue, Shares: map[int]float64{}}
	falls := depict.Shades{Title: "chance that it falls to the floor", Colour: draw.Vermilion, Shares: map[int]float64{}}
	for _, chance := range c.Chances {
		moves.Shares[chance.object], falls.Shares[chance.object] = chance.Moves, chance.Falls
	}
	shading.Caption = fmt.Sprintf("%d samples", c.Sampling.Samples)
	if len(s.removed) > 0 {
		shading.Caption += ", without " + strings.Join(s.names(s.removed), " and ")
	}
	if slices.ContainsFunc(s.removed, func(o int) bool { return o != ontology.Floor }) {
		shading.Caption += " (dashed)"
	}
	return shading.Canvas(moves, falls)
}
