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

// Panel prints the kappa of each pair of coders, and then the figures of all. It leaves most errors of w to whoever flushes it.
func Panel(w io.Writer, r *agreement.PanelReport) error {
	pairs := [][]string{{"A", "B", "on", "clips", "linked", "agreed", "observed", "kappa"}}
	for _, p := range r.Pairs {
		for _, s := range p.Sections {
			pairs = append(pairs, slices.Concat([]string{p.A, p.B, s.Name}, table.Cells(p.Clips, s.Linked, s.Agreed), table.Cells(s.Observed, s.Kappa)))
		}
	}
	header := []string{"agreement on", "units", "observed", "mean kappa", "Fleiss' kappa", "Krippendorff's alpha"}
	table.WriteAll(w, [][][]string{pairs, table.Of(r.Sections, header, func(s agreement.PanelSection) []string {
		return slices.Concat([]string{s.Name}, table.Cells(s.Units), table.Cells(s.Observed, s.MeanKappa, s.Kappa, s.Alpha))
	})})
	_, err := fmt.Fprintf(w, "coders: %d, clips: %d\nkappa: %s\nunits: sets of annotations that overlap by at least %.4g%% of the longer\n",
		len(r.Coders), r.Clips, agreement.Variant, 100*r.Overlap)
	return err
}
