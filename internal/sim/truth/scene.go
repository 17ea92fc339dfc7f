package truth

import (
	"slices"

	"github.com/abigail/abigail/internal/sim/dynamics/planar"
	"github.com/abigail/abigail/movie"
)

// scene is the geometry of one frame after another.
type scene struct {
	*Transcript
	frame    int
	outlines [][]movie.Segment
	moved    []bool
	// gaps has the distance between each two things, up to the lenient reach.
	gaps [][]float64
}

// grip is a hold on a thing: by an agent that [Transcript.agentIndex] numbered, by the thing to which it is stuck, or by None for key poses.
type grip struct{ agent, thing int }

func (t *Transcript) isBond(g grip) bool { return g.agent != None && g.agent < len(t.Things) }

// group is a set of movable things that touch or nearly do, with the fixed things that they meet and the grips on them.
type group struct {
	members, fixed []int
	grips          []grip
}

func (g group) equal(h group) bool {
	return slices.Equal(g.members, h.members) && slices.Equal(g.fixed, h.fixed) && slices.Equal(g.grips, h.grips)
}

func newScene(transcript *Transcript) *scene {
	n := len(transcript.Things)
	s := &scene{Transcript: transcript, outlines: make([][]movie.Segment, n), moved: make([]bool, n), gaps: make([][]float64, n)}
	for i := range s.gaps {
		s.gaps[i] = make([]float64, n)
	}
	return s
}

func (s *scene) advance(frame int) {
	s.frame = frame
	for i := range s.Things {
		if s.moved[i] = frame == 0 || s.Frames[frame].Poses[i] != s.Frames[frame-1].Poses[i]; s.moved[i] {
			s.outlines[i] = s.outline(i, frame)
		}
		for j := range i {
			if s.moved[i] || s.moved[j] {
				s.gaps[i][j] = planar.Gap(s.outlines[i], s.outlines[j], lenient.reach)
				s.gaps[j][i] = s.gaps[i][j]
			}
		}
	}
}

func (s *scene) groups() []group {
	var groups []group
	grouped := make([]bool, len(s.Things))
	for first, t := range s.Things {
		if !t.Movable || grouped[first] {
			continue
		}
		g := group{members: []int{first}}
		grouped[first] = true
		for next := 0; next < len(g.members); next++ {
			for other, gap := range s.gaps[g.members[next]] {
				switch {
				case gap >= lenient.reach || grouped[other] || slices.Contains(g.fixed, other):
				case s.Things[other].Movable:
					g.members, grouped[other] = append(g.members, other), true
				default:
					g.fixed = append(g.fixed, other)
				}
			}
		}
		g.grips = s.gripsOn(g.members)
		groups = append(groups, g)
	}
	return groups
}

func (s *scene) gripsOn(things []int) []grip {
	var grips []grip
	for _, h := range s.Holds {
		if s.during(h, s.frame) && slices.Contains(things, h.Thing) {
			grips = append(grips, grip{s.agentIndex(h.Agent), h.Thing})
		}
	}
	for _, b := range s.Bonds {
		if s.between(b.Start, b.End, s.frame) && slices.Contains(things, b.Thing) {
			grips = append(grips, grip{b.To, b.Thing})
		}
	}
	for _, thing := range things {
		if s.Frames[s.frame].Posed[thing] {
			grips = append(grips, grip{None, thing})
		}
	}
	return grips
}

// bases returns some fixed things and the fixed things that they stand on, each once.
func (s *scene) bases(fixed []int) []int {
	var all []int
	for _, thing := range fixed {
		for ; thing != None && !s.Things[thing].Movable && !slices.Contains(all, thing); thing = s.Things[thing].Base {
			all = append(all, thing)
		}
	}
	return all
}

// supported lets a group go from rest, with one thing or agent taken away, and says of each thing whether it stays up.
func (s *scene) supported(g group, grips []grip, removed int, r reading) []bool {
	var bodies []planar.Body
	for _, thing := range slices.Concat(g.members, g.fixed) {
		b := s.Things[thing].Body
		b.Pose = s.Frames[s.frame].Poses[thing]
		held := func(h grip) bool {
			gone := removed != None && h.agent == removed || s.isBond(h) && slices.Contains(s.bases([]int{h.agent}), removed)
			return h.thing == thing && !gone
		}
		if thing == removed || slices.Contains(s.bases([]int{thing}), removed) {
			b.Motion = planar.Absent
		} else if slices.ContainsFunc(grips, held) {
			b.Motion = planar.Kinematic
		}
		bodies = append(bodies, b)
	}
	supported := make([]bool, len(s.Things))
	for i, sinking := range planar.Sinking(bodies, r.reach)[:len(g.members)] {
		supported[g.members[i]] = sinking < r.sinking
	}
	return supported
}
