// Package inspect describes a movie, and looks for the faults that reading it does not show.
package inspect

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/perception/objects"
	"github.com/abigail/abigail/internal/perception/observation"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// Summary is a movie's size and settings, in the coordinates of its file.
type Summary struct {
	Frames   int     `json:"frames"`
	Segments int     `json:"segments"`
	Objects  int     `json:"objects"`
	FPS      float64 `json:"fps"`
	YAxis    string  `json:"y_axis"`
	// Ground is nil where there is no floor.
	Ground *float64 `json:"ground"`
	// Unseen is the share of all segments, in all frames, that are missing.
	Unseen float64 `json:"unseen"`
	// Corrections is nil unless a corrections file was applied.
	Corrections *timeline.Corrections `json:"corrections,omitempty"`
}

// Summarise describes a movie.
func Summarise(m *movie.Movie) Summary {
	s := Summary{Frames: len(m.Frames), Segments: len(m.Frames[0]), Objects: len(m.Objects), FPS: m.FPS, YAxis: "up"}
	if m.YDown {
		s.YAxis = "down"
	}
	if !m.Ground.Absent {
		s.Ground = new(m.FilePoint(movie.Point{Y: m.Ground.Level}).Y)
	}
	s.Corrections = pipeline.Corrections(m, nil)
	unseen := 0
	for _, n := range framesSeen(m) {
		unseen += s.Frames - n
	}
	s.Unseen = float64(unseen) / float64(s.Frames*s.Segments)
	return s
}

func (s Summary) String() string {
	text := fmt.Sprintf("%s at %.6g fps, %s", suggest.Plural(s.Frames, "frame"), s.FPS, suggest.Plural(s.Segments, "segment"))
	if s.Unseen > 0 {
		text += fmt.Sprintf(" (%.3g%% unseen)", 100*s.Unseen)
	}
	if s.Objects > 0 {
		text += ", " + suggest.Plural(s.Objects, "named object")
	}
	floor := "no floor"
	if s.Ground != nil {
		floor = fmt.Sprintf("floor at %.6g", *s.Ground)
	}
	text += ", y " + s.YAxis + ", " + floor
	if s.Corrections != nil {
		text += "; " + s.Corrections.String()
	}
	return text
}

// framesSeen counts the frames in which each segment is seen.
func framesSeen(m *movie.Movie) []int {
	seen := make([]int, len(m.Frames[0]))
	for _, frame := range m.Frames {
		for i, s := range frame {
			if s.Seen() {
				seen[i]++
			}
		}
	}
	return seen
}

// Examine warns of segments that are never seen and of what perception has doubts about, and compares a given model with the first frame.
// A contradiction is an error in a scene, and a warning in a longer movie, whose noise perception may yet remove.
func Examine(ctx context.Context, m *movie.Movie) (warnings []string, err error) {
	seen := framesSeen(m)
	if first := slices.Index(seen, 0); first >= 0 {
		name := strconv.Itoa(first)
		if m.SegmentIDs != nil {
			name = strconv.Quote(m.SegmentIDs[first])
		}
		never := len(slices.DeleteFunc(seen, func(n int) bool { return n > 0 }))
		warnings = append(warnings, fmt.Sprintf("%s never seen, the first being segment %s", suggest.Plural(never, "segment"), name))
	}
	if m.Model == nil {
		mayBeRefused := m.Corrected != nil || slices.ContainsFunc(m.Declared, func(d movie.Declaration) bool { return d.Assumption == movie.Supports })
		if len(m.Frames) == 1 && !mayBeRefused { // in which nothing moves
			return warnings, nil
		}
		doubts, err := observation.Examine(ctx, m)
		return append(warnings, doubts...), err
	}
	scene := ontology.Scene{Segments: m.Frames[0], SegmentIDs: m.SegmentIDs, Objects: m.Objects, Ground: m.Ground, Tolerance: m.Tolerance, Model: *m.Model}
	if len(m.Frames) == 1 {
		return warnings, scene.Check()
	}
	tracks, err := objects.Follow(ctx, m)
	if err != nil {
		return warnings, err
	}
	scene.Tolerance = tracks.Tolerance
	if err := scene.Check(); err != nil {
		warnings = append(warnings, "frame 0: "+err.Error())
	}
	return warnings, nil
}
