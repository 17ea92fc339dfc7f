package elantab

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/study/annotation"
)

// descriptionTitle heads the column that explains the labels of a controlled vocabulary.
const descriptionTitle = "Entry description"

type span struct{ begin, end int64 }

// piece is a filled cell. ELAN may write one annotation into many rows: whole and again in each row that it
// spans ("repeat values"), or cut wherever another tier changes ("sliced output").
type piece struct {
	annotation.Annotation
	id string
	// row is a hash of the labels of all tiers in the piece's row.
	row uint64
}

// tierColumns reads the layout that has a column for each tier.
type tierColumns struct {
	header row
	// first and last are the columns of tiers.
	first, last int
	// hasIDs says that labels end in the ids of their annotations, as in "lift [a12]".
	hasIDs bool
	// pieces are by the tier's index, and rows by file.
	pieces map[int][]piece
	rows   map[string][]span
	count  int
}

func newTierColumns(s sample, l layout) *tierColumns {
	c := &tierColumns{header: s.header, first: l.lastTime + 1, hasIDs: true, pieces: map[int][]piece{}, rows: map[string][]span{}}
	c.last = len(s.header.Cells)
	if l.File >= c.first {
		c.last = l.File - 1
	}
	for _, r := range s.rows {
		if i := slices.IndexFunc(r.Cells, isFileName); i+1 >= c.first {
			c.last = min(c.last, i)
		}
	}
	if c.last >= c.first && s.header.cell(c.last) == descriptionTitle {
		c.last--
	}
	for _, r := range s.rows {
		for _, cell := range c.labels(r) {
			_, id := cutID(cell)
			c.hasIDs = c.hasIDs && (cell == "" || id != "")
		}
	}
	return c
}

func (c *tierColumns) labels(r row) []string {
	last := min(c.last, len(r.Cells))
	return r.Cells[min(c.first-1, last):last]
}

// cutID parts "lift [a12]". An id is some letters and a number.
func cutID(cell string) (label, id string) {
	open := strings.LastIndexByte(cell, '[')
	if open < 0 || open > 0 && cell[open-1] != ' ' || !strings.HasSuffix(cell, "]") {
		return cell, ""
	}
	id = cell[open+1 : len(cell)-1]
	if number := strings.TrimLeft(id, "an_"); number == id || !isDigits(number) {
		return cell, ""
	}
	return strings.TrimSpace(cell[:open]), id
}

func (c *tierColumns) add(b *annotation.Builder, file string, r row, at span) error {
	for column := c.first; column <= c.last && c.rows[file] == nil; column++ { // an empty tier is a tier too
		if name := c.header.cell(column); name != "" {
			if _, err := b.Add(file, name); err != nil {
				return err
			}
		}
	}
	for i, cell := range r.Cells[min(c.first-1, len(r.Cells)):] {
		if cell != "" && c.header.cell(c.first+i) == "" && !isFileName(cell) {
			return fmt.Errorf("the header names no tier for %q in column %d", cell, c.first+i)
		}
	}
	c.rows[file] = append(c.rows[file], at)
	b.Duration = max(b.Duration, at.end)
	hash := fnv.New64a()
	hash.Write([]byte(strings.TrimRight(strings.Join(c.labels(r), "\t"), "\t")))
	for i, cell := range c.labels(r) {
		if cell == "" {
			continue
		}
		p := piece{Annotation: annotation.Annotation{Start: at.begin, End: at.end, Label: cell}, row: hash.Sum64()}
		if c.hasIDs {
			p.Label, p.id = cutID(cell)
		}
		c.count++
		tier, err := b.Add(file, c.header.cell(c.first+i))
		if err = cmp.Or(err, annotation.CheckSize(0, c.count)); err != nil {
			return err
		}
		c.pieces[tier] = append(c.pieces[tier], p)
	}
	return nil
}

// join puts the pieces together. Without ids, an annotation that was cut looks like two that meet, so it notes what it decided.
func (c *tierColumns) join(d *annotation.Document) {
	// If rows overlap and none repeats a value, every annotation was written once.
	writtenOnce := map[string]bool{}
	for file, rows := range c.rows {
		writtenOnce[file] = overlap(rows)
	}
	for i, pieces := range c.pieces {
		if c.pieces[i] = withoutRepeats(pieces); len(c.pieces[i]) < len(pieces) {
			writtenOnce[d.Tiers[i].File] = false
		}
	}
	joined, apart := 0, 0
	for i := range d.Tiers {
		t := &d.Tiers[i]
		for k, p := range c.pieces[i] {
			last := c.pieces[i][max(k-1, 0)]
			meets := k > 0 && last.End == p.Start && last.Label == p.Label && last.id == p.id
			isCut := meets && (p.id != "" || last.row != p.row)
			switch {
			case !isCut:
				t.Add(p.Annotation)
			case p.id == "" && writtenOnce[t.File]:
				t.Add(p.Annotation)
				apart++
			default:
				t.Annotations[len(t.Annotations)-1].End = p.End
				joined++
			}
		}
	}
	const doubt = "where a label goes on into the next row while another tier changes, it was taken for %s (places: %d); if that is wrong, give the .eaf, or export a row for each annotation"
	if joined > 0 && !c.hasIDs {
		d.Notes = append(d.Notes, fmt.Sprintf(doubt, "one annotation, as in sliced output", joined))
	}
	if apart > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf(doubt, "two annotations", apart))
	}
}

func overlap(rows []span) bool {
	slices.SortFunc(rows, func(a, b span) int { return cmp.Or(cmp.Compare(a.begin, b.begin), cmp.Compare(a.end, b.end)) })
	for i := 1; i < len(rows); i++ {
		if rows[i].begin < rows[i-1].end {
			return true
		}
	}
	return false
}

// withoutRepeats sorts a tier's pieces, and drops those that lie within one of the same label. A tier of ELAN's has no overlaps.
func withoutRepeats(pieces []piece) []piece {
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(b.End, a.End)) })
	kept := pieces[:1]
	for _, p := range pieces[1:] {
		if last := kept[len(kept)-1]; p.End > last.End || p.Label != last.Label || p.id != last.id {
			kept = append(kept, p)
		}
	}
	return kept
}
