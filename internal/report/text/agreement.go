package text

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/report/table"
	"github.com/abigail/abigail/internal/study/agreement"
)

// Agreement prints the disagreements and then the kappas. It leaves most errors of w, which is buffered, to whoever flushes it.
func Agreement(w io.Writer, r *agreement.Report) error {
	const mostCategories = 15 // a wider table fits no screen
	oneLine := strings.NewReplacer("\n", " ", "\t", " ")
	tables := [][][]string{table.Of(r.Disagreements, []string{"clip", "from", "to", "on", "object", "A", "B"}, func(d agreement.Disagreement) []string {
		return []string{d.Clip, d.Start.String(), d.End.String(), d.Section, d.Object, oneLine.Replace(d.A), oneLine.Replace(d.B)}
	})}
	for _, s := range r.Sections {
		if categories := s.Table.Categories(); len(categories) <= mostCategories {
			tables = append(tables, table.Cross(s.Name+`: A \ B`, categories, s.Table))
		}
	}
	header := []string{"agreement on", "A", "B", "linked", "agreed", "observed", "chance", "kappa", "kappa max", "kappa of the linked"}
	table.WriteAll(w, append(tables, table.Of(r.Sections, header, func(s agreement.Section) []string {
		return slices.Concat([]string{s.Name}, table.Cells(s.A, s.B, s.Linked, s.Agreed), table.Cells(s.Observed, s.Expected, s.Kappa, s.KappaMax, s.KappaLinked))
	})))
	_, err := fmt.Fprintf(w, "clips: %d\nkappa: %s\nlinked: annotations that overlap by at least %.4g%% of the longer\n", r.Clips, r.Variant, 100*r.Overlap)
	return err
}
