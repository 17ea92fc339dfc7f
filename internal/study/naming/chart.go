package naming

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/draw/semmap"
	"github.com/abigail/abigail/movie"
)

// MostOutlined is the number of extents that a map can show and still be read.
const MostOutlined = 18

// Chart returns the map of two axes, counted from 1, with the extents of the words, or else of the most used.
// An axis beyond the last is flat.
func (s *Space) Chart(axes [2]int, words []Word) *semmap.Map {
	m, indices := &semmap.Map{}, map[string]int{}
	for i, axis := range axes {
		if m.Axes[i] = "nothing"; axis <= len(s.Axes) {
			m.Axes[i] = fmt.Sprintf("axis %d, %.0f%% of the inertia", axis, 100*s.Axes[axis-1].Share)
		}
	}
	for i, p := range s.Clips {
		at := append(slices.Clone(p.Coordinates), make([]float64, max(axes[0], axes[1]))...)
		m.Clips, indices[p.Clip] = append(m.Clips, semmap.Clip{Name: p.Clip, At: movie.Point{X: at[axes[0]-1], Y: at[axes[1]-1]}}), i
	}
	ranges := s.Outlined(words)
	slices.SortStableFunc(ranges, func(a, b Range) int { return cmp.Compare(b.Uses, a.Uses) })
	var languages []string
	for _, r := range ranges[:min(len(ranges), MostOutlined)] {
		if !slices.Contains(languages, r.Language) {
			languages = append(languages, r.Language)
		}
		extent := semmap.Extent{Word: r.String(), Language: slices.Index(languages, r.Language)}
		for _, clip := range r.Extent {
			extent.Clips = append(extent.Clips, indices[clip])
		}
		m.Extents = append(m.Extents, extent)
	}
	return m
}

// Outlined returns those of the words, or of all for none, that have an extent.
func (s *Space) Outlined(words []Word) []Range {
	return slices.DeleteFunc(slices.Clone(s.Words), func(r Range) bool {
		return len(r.Extent) == 0 || len(words) > 0 && !slices.Contains(words, r.Word)
	})
}
