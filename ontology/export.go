package ontology

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/movie"
)

const (
	// maxNamePart keeps a row's name, which holds two ids, well within the format's 255 characters.
	maxNamePart = 60
	// negligible is the size, among coefficients near 1, below which one is rounding. Such entries upset other solvers' scaling.
	negligible = 1e-12
)

var axiomNames = [...]string{
	groundPlane: "ground_plane", substantiality: "substantiality",
	endStop: "attachment_end", fixedPoint: "attachment_point", fixedAngle: "attachment_angle",
}

// WriteLP writes a scene's program over velocities, in CPLEX LP format. Its optimum is 0 exactly when the scene is stable.
//
// Each movable body has the unknowns vx, vy and w, named after its first segment and bounded by 1 so that the optimum is finite.
// Each row is named after its axiom and its segments. Where the verdict rests on corners that
// coincide, each such pair has a binary unknown that says which of its two faces holds.
func (e *Engine) WriteLP(w io.Writer, s *Scene) error {
	if err := e.prepare(s); err != nil {
		return err
	}
	if len(e.cornerPairs) > 0 { // to find the pairs that are in play
		if _, err := e.solveSeeds(&e.base, certificate); err != nil {
			return err
		}
	}
	if err := e.selectAll(); err != nil {
		return err
	}
	pairs := slices.DeleteFunc(e.pairs, func(k int) bool { return !e.inPlay(k) })
	x := lpWriter{Engine: e, out: bufio.NewWriter(w), names: lpNames(s), used: map[string]int{}}
	x.heading()
	if len(e.component) == 0 { // the format has no way to write an empty program
		x.out.WriteString("Minimize\n gravity: 0 nothing\nSubject To\n nothing_moves: nothing = 0\nEnd\n")
		return x.out.Flush()
	}
	x.out.WriteString("Minimize\n gravity:\n")
	for _, b := range e.component {
		x.term(e.bodies[b].mass, "vy", b)
		x.out.WriteByte('\n')
	}
	x.out.WriteString("Subject To\n")
	for _, k := range e.involved {
		x.rows(k)
	}
	for _, k := range pairs {
		x.rows(k)
		x.rows(k + 1)
	}
	if len(e.involved)+len(pairs) == 0 {
		fmt.Fprintf(x.out, " nothing_touches: 0 %s = 0\n", x.unknown("vx", e.component[0]))
	}
	x.out.WriteString("Bounds\n")
	for _, b := range e.component {
		for _, kind := range []string{"vx", "vy", "w"} {
			fmt.Fprintf(x.out, " -1 <= %s <= 1\n", x.unknown(kind, b))
		}
	}
	if len(pairs) > 0 {
		x.out.WriteString("Binary\n")
	}
	for _, k := range pairs {
		fmt.Fprintf(x.out, " %s\n", x.faceUnknown(k))
	}
	x.out.WriteString("End\n")
	return x.out.Flush()
}

type lpWriter struct {
	*Engine
	out   *bufio.Writer
	names []string
	used  map[string]int // how many rows have each name
}

// lpNames returns the segments' ids in the characters that every reader of the format takes, all different.
func lpNames(s *Scene) []string {
	names, taken := make([]string, len(s.Segments)), map[string]bool{}
	for i := range names {
		name := strings.Map(func(r rune) rune {
			if r == '.' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' {
				return r
			}
			return '_'
		}, s.segmentName(i))
		if name = name[:min(len(name), maxNamePart)]; taken[name] {
			name += "#" + strconv.Itoa(i)
		}
		names[i], taken[name] = name, true
	}
	return names
}

func (x *lpWriter) heading() {
	fmt.Fprintf(x.out, `\ The optimum is 0 if the scene is stable, and negative if it starts to fall.
\ vx and vy are the velocity of a body's centre of mass, with y up, and w is its counterclockwise spin.
\ A body is named after its first segment. The unit of length and of mass is %g of the scene's.
`, 1/x.scale)
}

func (x *lpWriter) unknown(kind string, b int) string {
	return kind + "_" + x.names[x.members.of(b)[0]]
}

func (x *lpWriter) term(coefficient float64, kind string, b int) {
	fmt.Fprintf(x.out, " %+.15g %s", coefficient, x.unknown(kind, b))
}

func (x *lpWriter) rows(k int) {
	l := &x.links[k]
	name := axiomNames[l.axiom] + "_" + x.names[l.f]
	if l.g != Floor {
		name += "_" + x.names[l.g]
	}
	directions, count := x.edges(k)
	for _, direction := range directions[:count] {
		x.used[name]++
		fmt.Fprintf(x.out, " %s_%d:", name, x.used[name])
		reach := x.part(l, direction, l.a) + x.part(l, direction, l.b)
		switch {
		case l.face == firstFace:
			fmt.Fprintf(x.out, " %+.15g %s >= 0\n", reach, x.faceUnknown(k))
		case l.face == secondFace:
			fmt.Fprintf(x.out, " %+.15g %s >= %.15g\n", -reach, x.faceUnknown(k), -reach)
		case l.isEquality():
			x.out.WriteString(" = 0\n")
		default:
			x.out.WriteString(" >= 0\n")
		}
	}
}

// faceUnknown names the unknown that is 0 where the first face of a link's corner pair holds, and 1 where the second does.
func (x *lpWriter) faceUnknown(k int) string {
	k = x.pairOfLink(k)
	return fmt.Sprintf("face_%s_%s_%d", x.names[x.links[k].f], x.names[x.links[k].g], k)
}

// part writes one body's terms of a row, and returns the most that they can take from it within the bounds.
func (x *lpWriter) part(l *link, direction movie.Point, b int) (reach float64) {
	if !x.free(b) {
		return 0
	}
	force, torque := x.wrench(l, direction, b)
	for k, coefficient := range []float64{force.X, force.Y, torque} {
		if math.Abs(coefficient) > negligible {
			x.term(coefficient, []string{"vx", "vy", "w"}[k], b)
			reach += math.Abs(coefficient)
		}
	}
	return reach
}
