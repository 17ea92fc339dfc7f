package text

import (
	"fmt"
	"io"
	"slices"

	"github.com/abigail/abigail/internal/report/table"
	"github.com/abigail/abigail/internal/study/naming"
)

// Space prints the coordinates of a semantic map. It leaves the errors of w, which is buffered, to whoever flushes it.
func Space(w io.Writer, s *naming.Space) {
	var axes []string
	inertia, shares := []string{"inertia"}, []string{"share"}
	for i, axis := range s.Axes {
		axes = append(axes, fmt.Sprint("axis ", i+1))
		inertia = append(inertia, fmt.Sprintf("%.3f", axis.Inertia))
		shares = append(shares, fmt.Sprintf("%.1f%%", 100*axis.Share))
	}
	cells := func(coordinates []float64) (cells []string) {
		for _, c := range coordinates {
			cells = append(cells, fmt.Sprintf("%+.3f", c))
		}
		return cells
	}
	table.WriteAll(w, [][][]string{
		table.Of(s.Clips, append([]string{"clip"}, axes...), func(p naming.Place) []string { return append([]string{p.Clip}, cells(p.Coordinates)...) }),
		table.Of(s.Words, append([]string{"word", "uses", "clips in its extent"}, axes...), func(r naming.Range) []string {
			return slices.Concat([]string{r.String()}, table.Cells(r.Uses, len(r.Extent)), cells(r.Coordinates))
		}),
		{append([]string{"of the whole"}, axes...), inertia, shares},
	})
}
