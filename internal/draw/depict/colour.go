package depict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/timeline"
)

// colour gives the strongest colours to the agents, and then to the things that events happen to. In a crowd the rest are grey.
// A thing that is named for its colour, as in red-ball, has that colour, which no other is then given.
func (s *Drawing) colour(events []timeline.Event) {
	patients := map[string]bool{}
	for _, event := range events {
		patients[event.Roles.Get("patient")] = true
	}
	const agent, patient, bystander = 0, 1, 2
	rank := func(a *Actor) int {
		switch {
		case a.Agent:
			return agent
		case patients[a.Name]:
			return patient
		}
		return bystander
	}
	order := make([]*Actor, len(s.Actors))
	for i := range s.Actors {
		order[i] = &s.Actors[i]
	}
	slices.SortStableFunc(order, func(a, b *Actor) int { return cmp.Compare(rank(a), rank(b)) })
	taken := map[draw.Colour]bool{}
	for _, actor := range order {
		actor.Colour = draw.Colour{}
		if word, _, found := strings.Cut(actor.Name, "-"); found {
			actor.Colour, _ = draw.Named(word)
			taken[actor.Colour] = true
		}
	}
	next := 0
	for _, actor := range order {
		switch {
		case actor.Colour != draw.Colour{}: // it is named for its colour
		case len(order) > crowd && rank(actor) == bystander:
			actor.Colour = draw.Grey.Mix(draw.White, 0.3)
		default:
			for taken[draw.Palette(next)] {
				next++
			}
			actor.Colour, next = draw.Palette(next), next+1
		}
	}
}

// ColourOf returns the colour of the named object, and grey for the ground.
func (s *Drawing) ColourOf(name string) draw.Colour {
	for _, actor := range s.Actors {
		if actor.Name == name {
			return actor.Colour
		}
	}
	return draw.Grey
}
