// Package depict draws one frame of a movie: its objects, their names, and the mechanics that hold them up.
package depict

import (
	"slices"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/underlay"
	"github.com/abigail/abigail/internal/geom/median"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
	"github.com/abigail/abigail/timeline"
)

// Drawing is a movie with its objects. Frames are drawn as the file gives them, noise and all.
// A drawing is for one goroutine.
type Drawing struct {
	Movie  *movie.Movie
	Actors []Actor
	// Project, if set, takes a point of a frame's scene to where a moving camera shows it.
	Project func(frame int, p draw.Point) draw.Point
	// Source, if set, is shown beneath the lines.
	Source *underlay.Pictures

	sceneAt func(frame int) *ontology.Scene
	engine  ontology.Engine
	// owners has each segment's actor, or nobody.
	owners []int
	// reach is the length of the longest arrow, in the movie's units.
	reach float64
}

const nobody = -1

// Actor is an object as it is drawn.
type Actor struct {
	Name     string
	Segments []int
	Agent    bool
	Colour   draw.Colour
	// Outlines are the closed rings among its segments, each in order around. They are tinted.
	Outlines [][]int
}

// Plain returns a drawing in which every line is black, and which says nothing about objects.
func Plain(m *movie.Movie) *Drawing {
	all := Actor{Colour: draw.Colour{A: 0xff}}
	for i := range m.Frames[0] {
		all.Segments = append(all.Segments, i)
	}
	return &Drawing{Movie: m, Actors: []Actor{all}}
}

// New returns the drawing of an analysed movie. sceneAt gives a frame's cleaned geometry and model.
func New(m *movie.Movie, a *timeline.Analysis, sceneAt func(frame int) *ontology.Scene) *Drawing {
	s := &Drawing{Movie: m, sceneAt: sceneAt, owners: slices.Repeat([]int{nobody}, len(m.Frames[0]))}
	var sizes []float64
	whole := movie.Bounds(nil)
	scenes := map[int]*ontology.Scene{}
	for _, object := range a.Objects {
		actor := Actor{Name: object.Name, Segments: object.Segments, Agent: object.Agent}
		frame := clearestFrame(m, object.Segments)
		if scenes[frame] == nil {
			clear(scenes) // a scene may share its storage with the next
			scenes[frame] = sceneAt(frame)
		}
		pieces := object.Parts
		if len(pieces) == 0 {
			pieces = []timeline.Part{{Segments: object.Segments}}
		}
		for _, piece := range pieces {
			actor.Outlines = append(actor.Outlines, outlines(scenes[frame].Segments, piece.Segments, scenes[frame].Tolerance)...)
		}
		for _, i := range object.Segments {
			s.owners[i] = len(s.Actors)
		}
		if seen := segmentsIn(m.Frames[frame], object.Segments); len(seen) > 0 {
			sizes, whole = append(sizes, thickness(movie.Bounds(seen))), whole.Union(movie.Bounds(seen))
		}
		s.Actors = append(s.Actors, actor)
	}
	if len(sizes) > 0 {
		// An arrow should neither span the picture nor be lost among the objects.
		const longestArrow = 0.16 // of the diagonal
		s.reach = min(longestArrow*whole.Max.Sub(whole.Min).Len(), 2*median.High(sizes))
	}
	s.colour(a.Events)
	return s
}

// thickness is a box's shorter side, but for a mere stick a share of its length.
func thickness(box movie.Box) float64 {
	size := box.Max.Sub(box.Min)
	return max(min(size.X, size.Y), size.Len()/5)
}

// clearestFrame returns the first frame that shows as many of the segments as any does.
func clearestFrame(m *movie.Movie, segments []int) int {
	best, most := 0, 0
	for f := 0; f < len(m.Frames) && most < len(segments); f++ {
		seen := 0
		for _, i := range segments {
			if m.Frames[f][i].Seen() {
				seen++
			}
		}
		if seen > most {
			best, most = f, seen
		}
	}
	return best
}

// Bounds returns a box of some size around all that the frames show, and the floor beneath it.
func (s *Drawing) Bounds(frames ...timeline.Span) movie.Box {
	box := movie.Bounds(nil)
	if s.Source != nil { // all of it, since what was not traced matters too
		box = s.Source.Box
	}
	for _, span := range frames {
		for frame := span.Start; frame <= span.End; frame++ {
			box = box.Union(s.frameBounds(frame))
		}
	}
	if box.Min.X > box.Max.X {
		box = movie.Box{Min: draw.Pt(0, s.Movie.Ground.Level), Max: draw.Pt(0, s.Movie.Ground.Level)}
	}
	// A floor further off than this many times the picture's size would shrink the picture to a speck.
	const farthestFloor = 5
	size := box.Max.Sub(box.Min).Len()
	if ground := s.Movie.Ground; !ground.Absent && ground.Level < box.Min.Y && box.Min.Y-ground.Level <= farthestFloor*size {
		box.Min.Y = ground.Level
	}
	if size == 0 {
		box.Max = box.Max.Add(draw.Pt(1, 1))
	}
	return box
}

// frameBounds returns the box around a frame. If that reaches further beyond the frames on both sides than they are large,
// a tracker has slipped, and their box is taken, so that one wild point does not shrink the whole movie.
func (s *Drawing) frameBounds(frame int) movie.Box {
	frames := s.Movie.Frames
	box := movie.Bounds(frames[frame])
	if frame == 0 || frame == len(frames)-1 {
		return box
	}
	around := movie.Bounds(frames[frame-1]).Union(movie.Bounds(frames[frame+1]))
	if both := around.Union(box); both.Max.Sub(both.Min).Len() > 2*around.Max.Sub(around.Min).Len() {
		return around
	}
	return box
}

// segmentsIn returns those of the listed segments that the frame shows.
func segmentsIn(frame []movie.Segment, indices []int) []movie.Segment {
	var seen []movie.Segment
	for _, i := range indices {
		if frame[i].Seen() {
			seen = append(seen, frame[i])
		}
	}
	return seen
}

// centre returns the centre of mass of the segments, which is not a number if they have no length.
func centre(segments []movie.Segment) draw.Point {
	var sum draw.Point
	mass := 0.0
	for _, segment := range segments {
		sum, mass = sum.Add(segment.At(0.5).Scale(segment.Len())), mass+segment.Len()
	}
	return sum.Scale(1 / mass)
}
