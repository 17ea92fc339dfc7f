package naming

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/draw/semmap"
	"github.com/abigail/abigail/movie"
)

// mostOutlined is the number of extents that a map can show and still be read.
const mostOutlined = 18

// Chart returns the map of two axes, counted from 1, with the extents of the words, or else of the most used.
// An axis beyond the last is flat.
func (s *Space) Chart(axes [2]int, words []Word) *semmap.Map {
	m, indices := &semmap.Map{}, map[string]int{}
	for i, axis := range axes {
		m.Axes[i] = "nothing"
		if axis <= len(s.Axes) {
			m.Axes[i] = fmt.Sprintf("axis %d, %.0f%% of the inertia", axis, 100*s.Axes[axis-1].Share)
		}
	}
	for i, p := range s.Clips {
		at := append(slices.Clone(p.Coordinates), make([]float64, max(axes[0], axes[1]))...)
		m.Clips = append(m.Clips, semmap.Clip{Name: p.Clip, At: movie.Point{X: at[axes[0]-1], Y: at[axes[1]-1]}})
		indices[p.Clip] = i
	}
	ranges := s.outlined(words)
	slices.SortStableFunc(ranges, func(a, b Range) int { return cmp.Compare(b.Uses, a.Uses) })
	var languages []string
	for _, r := range ranges[:min(len(ranges), mostOutlined)] {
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

// outlined returns those of the words, or of all for none, that have an extent.
func (s *Space) outlined(words []Word) []Range {
	return slices.DeleteFunc(slices.Clone(s.Words), func(r Range) bool {
		return len(r.Extent) == 0 || len(words) > 0 && !slices.Contains(words, r.Word)
	})
}

// OutlineWarning says why a chart of the words leaves some out, or is "". The share is that with which the space was made.
func (s *Space) OutlineWarning(words []Word, share float64) string {
	switch count := len(s.outlined(words)); {
	case count > mostOutlined:
		return fmt.Sprintf("of %d words, only the %d most used are drawn; choose with --word or --language", count, mostOutlined)
	case count < max(len(words), 1):
		return fmt.Sprintf("a word that fewer than %.4g%% of the speakers used for any clip has no extent to draw; lower --share", 100*share)
	}
	return ""
}
