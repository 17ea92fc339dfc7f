package imagine

import (
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/abigail/abigail/internal/draw"
)

func (p Point) String() string { return fmt.Sprintf("(%g, %g)", p[0], p[1]) }

func stability(stable bool) string {
	if stable {
		return "stable"
	}
	return "not stable"
}

func turning(degrees float64) string {
	if math.Round(degrees) == 0 {
		return "less than 1°"
	}
	if degrees < 0 {
		return fmt.Sprintf("%.0f° clockwise", -degrees)
	}
	return fmt.Sprintf("%.0f° counterclockwise", degrees)
}

func (e Episode) String() string {
	if e.Pivot == nil {
		return fmt.Sprintf("moves by %v", e.Shift)
	}
	return fmt.Sprintf("turns %s about %v, on %s", turning(e.Turn), *e.Pivot, strings.Join(e.About, " and "))
}

var endings = map[Outcome]string{
	Rests:    "rests",
	Balanced: "is just balanced",
	Jammed:   "is jammed",
	Rocks:    "rocks, and gets no farther",
	Arrives:  "has gone the distance",
	Leaves:   "leaves the scene",
	Moving:   "is still moving when the steps run out",
}

// WriteText tells what happens, and sets the linear program's verdict beside the grid's.
func (r *Result) WriteText(w io.Writer) error {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintln(&out, draw.Printable(fmt.Sprintf(format, args...))) }
	line("%s in frame %d of %s (%d agents, cells of %.3g)", r.Object, r.Frame, r.Movie, r.Agents, r.Cell)
	for _, leg := range r.Legs {
		line("force %s:", leg.Force)
		for _, e := range leg.Episodes {
			line("  %v", e)
		}
		if len(leg.Contacts) > 0 {
			line("  %s (contacts: %s)", endings[leg.Outcome], strings.Join(leg.Contacts, ", "))
		} else {
			line("  %s", endings[leg.Outcome])
		}
	}
	if r.LinearProgram.Agrees == nil {
		line("imagined:       %s (under these forces)", stability(r.Stable))
	} else {
		line("imagined:       %s", stability(r.Stable))
	}
	line("linear program: %s%s", stability(r.LinearProgram.Stable), r.LinearProgram.remark())
	if r.Pivot != nil {
		line("pivot:          %v", *r.Pivot)
	}
	line("resting place:  %s", r.Rest.describe())
	if g := r.Goal; g != nil && g.Reached {
		line("goal:           %v is reached", g.At)
	} else if g != nil {
		line("goal:           %v is missed by %g", g.At, g.Distance)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (rest *Rest) describe() string {
	if rest == nil {
		return "none"
	}
	text := fmt.Sprintf("centre at %v", rest.Centre)
	if math.Round(rest.Turn) != 0 {
		text += ", turned " + turning(rest.Turn)
	}
	if len(rest.On) > 0 {
		text += ", against " + strings.Join(rest.On, " and ")
	}
	return text
}

func (v Verdict) remark() string {
	var remarks []string
	switch {
	case v.Agrees == nil:
		remarks = append(remarks, "as drawn, under gravity")
	case *v.Agrees:
		remarks = append(remarks, "agrees")
	case v.Grounded && !v.LetGo:
		remarks = append(remarks, "differs: the model holds it still by unseen means, and the grid does not")
	case len(v.JoinedTo) > 0 && !v.LetGo:
		remarks = append(remarks, "differs: it is joined to "+strings.Join(v.JoinedTo, " and ")+", and the grid has no joints")
	case v.Stable:
		remarks = append(remarks, "differs: the grid is exact only to a cell, and has no friction at a wall")
	default:
		remarks = append(remarks, "differs: the grid is exact only to a cell, and nothing on it slides or bends")
	}
	if v.LetGo && !v.Stable {
		remarks = append(remarks, "perception takes it to be fixed, and here it is let go")
	}
	if v.Stable && !v.SceneStable {
		remarks = append(remarks, "with all else free to move, the frame is not stable")
	}
	return " (" + strings.Join(remarks, "; ") + ")"
}
