package text

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/report/table"
	"github.com/abigail/abigail/internal/study/evaluation"
	"github.com/abigail/abigail/internal/study/naming"
)

// The most clips that are listed for a definition, and for a word's rivals. JSON has them all.
const (
	mostMisfits = 5
	mostTelling = 10
)

// Naming prints the clips that matter and then the fits. It leaves most errors of w, which is buffered, to whoever flushes it.
func Naming(w io.Writer, r *evaluation.NamingReport) error {
	misfits := [][]string{{"worst misfits of", "clip", "used by", "commonest word", "the definition"}}
	telling := [][]string{{"clips that part the rivals for", "clip", "used by", "those that apply"}}
	fits := [][]string{{"word", "definition", "applies in", "share there", "elsewhere", "r", "95% interval", "ceiling", "95% interval"}}
	ranks := [][]string{{"rivals for", "rank", "definition", "r", "behind the best", "95% interval"}}
	for _, word := range r.Words {
		for _, f := range word.Definitions {
			misfits = append(misfits, first(mostMisfits, f.Misfits, func(m naming.Misfit) []string {
				return []string{f.Name, m.Clip, usage(m.Usage), m.Commonest, verdict(m.Verdict)}
			})...)
			fits = append(fits, slices.Concat([]string{word.String(), f.Name, fmt.Sprintf("%d of %d", f.Applies, word.Clips)},
				table.Cells[fmt.Stringer](f.Inside, f.Outside, f.R, f.RInterval, word.Ceiling, word.CeilingInterval)))
			if len(word.Definitions) > 1 {
				ranks = append(ranks, append([]string{word.String(), fmt.Sprint(f.Rank), f.Name}, table.Cells[fmt.Stringer](f.R, f.Behind, f.BehindInterval)...))
			}
		}
		telling = append(telling, first(mostTelling, word.Telling, func(c naming.TellingClip) []string {
			return []string{word.String(), c.Clip, usage(c.Usage), strings.Join(c.Applying, ", ")}
		})...)
	}
	table.WriteAll(w, [][][]string{misfits, telling, ranks, fits, speakers(r.Agreement)})
	_, err := fmt.Fprintf(w, "clips: %d, words scored: %d, words without a definition: %d\n"+
		"r: the correlation over clips between applying and the share of speakers who used the word\n"+
		"ceiling: the r that the speakers' agreement allows\n", r.Clips, len(r.Words), len(r.NoDefinition))
	return err
}

// first returns a row for each of the first items, and one that counts the rest.
func first[T any](most int, items []T, cells func(T) []string) (rows [][]string) {
	for _, item := range items[:min(len(items), most)] {
		rows = append(rows, cells(item))
	}
	if len(items) > most {
		rows = append(rows, []string{rows[0][0], fmt.Sprintf("and %d more", len(items)-most)})
	}
	return rows
}

func usage(u naming.Usage) string { return fmt.Sprintf("%d of %d", u.Used, u.Asked) }

func verdict(v naming.Verdict) string {
	switch {
	case v.Applies:
		return fmt.Sprintf("applies at frame %d", *v.Key)
	case v.Unknown:
		return fmt.Sprintf("cannot tell whether %s (%s)", v.Failed.Text, v.Failed.Position)
	}
	return fmt.Sprintf("fails at %s (%s)", v.Failed.Text, v.Failed.Position)
}

func speakers(all []naming.Agreement) [][]string {
	header := []string{"agreement in", "speakers", "words", "clips with two or more", "observed", "Fleiss' kappa", "Krippendorff's alpha"}
	return table.Of(all, header, func(a naming.Agreement) []string {
		return slices.Concat([]string{cmp.Or(a.Language, "the table")}, table.Cells(a.Speakers, a.Words, a.Units), table.Cells(a.Observed, a.Kappa, a.Alpha))
	})
}
