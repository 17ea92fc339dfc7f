package stability

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/termtext"
	"github.com/abigail/abigail/internal/report/table"
	"github.com/abigail/abigail/movie"
	"github.com/abigail/abigail/ontology"
)

// printer prints answers about a scene for people.
type printer struct{ scene *ontology.Scene }

// writeVerdict prints the verdict and its certificate.
func (t printer) writeVerdict(w io.Writer, v Verdict) error {
	return writeTables(w, headline(v), t.certificate(v))
}

// writeReport prints the verdict, the limits of tilt, what holds each object, the loads and the certificate.
func (t printer) writeReport(w io.Writer, r *Report) error {
	head := headline(r.Verdict)
	head += fmt.Sprintf("frame %d, %s model, friction %.4g, tolerance %.3g\n", r.Frame, r.Settings.Model, r.Settings.Friction, r.Settings.Tolerance)
	if r.Corrections != nil {
		head += termtext.Line(r.Corrections.String()) + "\n"
	}
	if r.Settings.Support == PaperTest {
		head += "support is by the paper's test\n"
	}
	if r.Without != nil {
		head += fmt.Sprintf("without %s, what falls: %s\n", strings.Join(r.Without, " and "), cmp.Or(strings.Join(r.Falls, ", "), "nothing"))
	}
	if r.Unknown != nil {
		head += "support is unknown, and the model only a guess, for: " + strings.Join(r.Unknown, ", ") + "\n"
	}
	if r.Unseen != nil {
		head += "not in this frame: " + strings.Join(r.Unseen, ", ") + "\n"
	}
	if r.Stable && r.Tilt == nil {
		head += "the tilt at which it gives way is unknown\n"
	}
	return writeTables(w, head, tiltTable(r.Tilt), objectsTable(r), loadsTable(r), t.certificate(r.Verdict))
}

// writeTables prints the head, and each table that has more than its header.
func writeTables(w io.Writer, head string, tables ...[][]string) error {
	_, err := io.WriteString(w, head)
	for _, rows := range tables {
		if err == nil && len(rows) > 1 {
			err = table.Write(w, append([][]string{nil}, rows...))
		}
	}
	return err
}

func headline(v Verdict) string {
	if len(v.Cases) > 0 {
		return "stable: the forces below balance every weight\ncorners rest on corners, and forces balance whichever way they slip: see \"cases\" in --format json\n"
	}
	if v.Stable {
		return "stable: the forces below balance every weight\n"
	}
	return "unstable: the motion below lowers the centre of mass\n"
}

func objectsTable(r *Report) [][]string {
	direct, indirect := map[string][]string{}, map[string][]string{}
	for _, relation := range r.Relations {
		by, of := relation.Args[0], relation.Args[1]
		if relation.Direct {
			direct[of] = append(direct[of], fmt.Sprintf("%s (%s, %s)", by, relation.Kind, relation.Direction))
		} else {
			indirect[of] = append(indirect[of], by)
		}
	}
	rows := [][]string{{"object", "supported", "directly by", "indirectly by", "minimal sets"}}
	for _, o := range r.Objects {
		state := "no"
		if o.Supported {
			state = "yes"
		}
		if o.Grounded {
			state += ", grounded"
		}
		rows = append(rows, []string{o.Name, state, strings.Join(direct[o.Name], ", "), strings.Join(indirect[o.Name], ", "), minimalSetsCell(o)})
	}
	return rows
}

func minimalSetsCell(o Object) string {
	if o.Supported && o.MinimalSets == nil {
		return "not sought"
	}
	var sets []string
	for _, set := range o.MinimalSets {
		sets = append(sets, "{"+strings.Join(set, ", ")+"}")
	}
	return strings.Join(sets, " or ")
}

func loadsTable(r *Report) [][]string {
	rows := [][]string{{"load of", "borne by", "how", "from", "force", "share of weight"}}
	for _, l := range r.Loads {
		rows = append(rows, []string{l.Of, l.Bearer, string(l.Kind), string(l.Direction), numbersCell(l.Force[:]...), fmt.Sprintf("%.0f%%", 100*max(0, l.Share))})
	}
	return rows
}

// certificate lists the motion of each segment that moves, or each force that is not zero.
func (t printer) certificate(v Verdict) [][]string {
	label := t.labeller()
	if !v.Stable {
		rows := [][]string{{"moving segment", "first end", "second end", "spin"}}
		for _, m := range v.Motion {
			rows = append(rows, []string{label(m.Segment), numbersCell(m.Velocity[:2]...), numbersCell(m.Velocity[2:]...), numbersCell(m.Spin)})
		}
		return rows
	}
	rows := [][]string{{"force on", "by", "through", "at", "force", ""}}
	for _, f := range v.Forces {
		by, torque := movie.GroundName, ""
		if f.By != nil {
			by = label(*f.By)
		}
		if f.Torque != 0 {
			rows[0][5], torque = "torque", numbersCell(f.Torque)
		}
		if f.Force != [2]float64{} || f.Torque != 0 {
			rows = append(rows, []string{label(f.On), by, f.Kind, numbersCell(f.At[:]...), numbersCell(f.Force[:]...), torque})
		}
	}
	return rows
}

// labeller names a segment by its id, or else by its object and its index.
func (t printer) labeller() func(segment int) string {
	owners := make([]string, len(t.scene.Segments))
	for _, o := range t.scene.Objects {
		for _, i := range o.Segments {
			owners[i] = o.Name
		}
	}
	return func(i int) string {
		if t.scene.SegmentIDs != nil {
			return t.scene.SegmentIDs[i]
		}
		return owners[i] + "[" + strconv.Itoa(i) + "]"
	}
}

func numbersCell(values ...float64) string {
	texts := make([]string, len(values))
	for k, x := range values {
		texts[k] = strconv.FormatFloat(x, 'g', 5, 64)
	}
	return strings.Join(texts, ", ")
}
