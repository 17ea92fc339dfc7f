package trace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/internal/trace/track"
	"github.com/abigail/abigail/movie"
)

// flipped swaps y down for y up. It subtracts from 0, since a minus sign would make a zero that is written as -0.
func flipped(s movie.Segment) movie.Segment {
	s.A.Y, s.B.Y = 0-s.A.Y, 0-s.B.Y
	return s
}

// fill gives a movie the scene's things as its frames and objects, and the floor and tolerance that it does not have yet.
func fill(m *movie.Movie, scene track.Scene, round func(float64) float64) error {
	things := inReadingOrder(scene.Things)
	if len(things) == 0 {
		return errors.New("nothing is drawn in it that can be traced")
	}
	width, length := 0, len(things[0].Frames)
	for i, name := range names(things) {
		object := movie.Object{Name: name}
		for range things[i].view {
			object.Segments, width = append(object.Segments, width), width+1
		}
		m.Objects = append(m.Objects, object)
	}
	if width > movie.MaxSegments || int64(width)*int64(length) > movie.MaxTotalSegments {
		return fmt.Errorf("its %d frames of %d segments are past the limit of %d in a frame and %d in all; cut it into clips",
			length, width, movie.MaxSegments, movie.MaxTotalSegments)
	}
	m.Frames = slices.Collect(slices.Chunk(slices.Repeat(movie.Frame{movie.Missing()}, width*length), width))
	for i, thing := range things {
		for t, frame := range thing.Frames {
			for k, s := range frame {
				s = movie.Segment{A: movie.Point{X: round(s.A.X), Y: round(s.A.Y)}, B: movie.Point{X: round(s.B.X), Y: round(s.B.Y)}}
				if s.Len() > 0 {
					m.Frames[t][m.Objects[i].Segments[k]] = flipped(s)
				}
			}
		}
	}
	m.Tolerance = cmp.Or(m.Tolerance, round(scene.Tolerance))
	if m.Ground.Estimated {
		m.Ground = scene.Floor
		m.Ground.Level = 0 - round(scene.Floor.Level)
	}
	return nil
}

// settleFloor puts the floor that the user gave before all others, and estimates one that is still open, with a warning.
func settleFloor(m *movie.Movie, given *movie.Ground) (warnings []string) {
	if given != nil {
		m.Ground = *given
		m.Ground.Level = m.FilePoint(movie.Point{Y: given.Level}).Y
	}
	if !m.Ground.Estimated {
		return nil
	}
	// A movie's file cannot say that its floor was estimated, so neither does the movie that stands for one.
	m.Ground = m.EstimateGround()
	m.Ground.Estimated = false
	level := m.FilePoint(movie.Point{Y: m.Ground.Level}).Y
	return []string{fmt.Sprintf("no floor is drawn, so it is put at y = %.6g, where things stand; --ground changes that", level)}
}

// sighted is a thing and the first of its fullest views.
type sighted struct {
	track.Thing
	view movie.Frame
	// first is the middle of the thing when it is first seen.
	first movie.Point
}

// inReadingOrder returns the things that are ever seen, from left to right by where they first are, and then from the top down.
func inReadingOrder(things []track.Thing) (all []sighted) {
	for _, thing := range things {
		s, most := sighted{Thing: thing}, 0
		for _, frame := range thing.Frames {
			seen := 0
			for _, segment := range frame {
				if segment.Seen() {
					seen++
				}
			}
			if most == 0 && seen > 0 {
				s.first = geom.Centre(movie.Bounds(frame))
			}
			if seen > most {
				s.view, most = frame, seen
			}
		}
		if most > 0 {
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b sighted) int {
		return cmp.Or(cmp.Compare(a.first.X, b.first.X), cmp.Compare(a.first.Y, b.first.Y))
	})
	return all
}
