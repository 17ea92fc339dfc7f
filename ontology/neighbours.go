package ontology

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// leafSize is the number of boxes that it is cheaper to try one by one than to sort.
const leafSize = 24

// The limits on a tangle: the boxes that may be found near each other, and the points of contact.
// A wall of 100,000 segments stays below a tenth of either.
const maxNearPairs, maxContacts = 20_000_000, 2_000_000

var errTangled = errors.New(`too many segments lie on top of each other on one layer (the limits are 20 million near pairs and 2 million contacts); lower "tolerance", or use more layers`)

// boxTree finds the boxes near a box, in logarithmic time.
type boxTree struct {
	entries []boxEntry
	nodes   []movie.Box // node k has the halves of its entries under nodes 2k+1 and 2k+2
}

// boxEntry is a run of segments of one body: members.items[from:to].
type boxEntry struct {
	box            movie.Box
	body, from, to int
}

func (t *boxTree) build(node, from, to int) {
	entries := t.entries[from:to]
	if len(entries) == 0 {
		return
	}
	box := entries[0].box
	for _, e := range entries[1:] {
		box = box.Union(e.box)
	}
	for len(t.nodes) <= node {
		t.nodes = append(t.nodes, movie.Box{})
	}
	if t.nodes[node] = box; len(entries) <= leafSize {
		return
	}
	axis := widerSpread(entries)
	slices.SortFunc(entries, func(a, b boxEntry) int {
		return cmp.Compare(a.box.Min.Add(a.box.Max).Dot(axis), b.box.Min.Add(b.box.Max).Dot(axis))
	})
	t.build(2*node+1, from, (from+to)/2)
	t.build(2*node+2, (from+to)/2, to)
}

// widerSpread returns the axis along which the centres of the boxes are further apart.
func widerSpread(entries []boxEntry) movie.Point {
	spread := movie.Bounds(nil)
	for _, e := range entries {
		centre := e.box.Min.Add(e.box.Max)
		spread = spread.Union(movie.Box{Min: centre, Max: centre})
	}
	if size := spread.Max.Sub(spread.Min); size.X < size.Y {
		return movie.Point{Y: 1}
	}
	return movie.Point{X: 1}
}

// search appends the entries from first on that come within gap of box.
func (t *boxTree) search(found []int, box movie.Box, gap float64, first int) []int {
	return t.descend(found, &box, gap, first, 0, 0, len(t.entries))
}

func (t *boxTree) descend(found []int, box *movie.Box, gap float64, first, node, from, to int) []int {
	if to <= first || !t.nodes[node].Near(*box, gap) {
		return found
	}
	if to-from > leafSize {
		found = t.descend(found, box, gap, first, 2*node+1, from, (from+to)/2)
		return t.descend(found, box, gap, first, 2*node+2, (from+to)/2, to)
	}
	for k := max(from, first); k < to; k++ {
		if t.entries[k].box.Near(*box, gap) {
			found = append(found, k)
		}
	}
	return found
}

// indexLines files each small body that has a segment on a layer, and each segment of a large body.
func (w *world) indexLines() {
	t := &w.index
	t.entries = t.entries[:0]
	for b := range w.bodies {
		members, from := w.members.of(b), w.members.start[b]
		if !slices.ContainsFunc(members, func(i int) bool { return w.lines[i].layer != none }) {
			continue
		}
		if len(members) > leafSize && !w.round(b) {
			for k, i := range members {
				t.entries = append(t.entries, boxEntry{geom.BoxOf(w.lines[i].Segment), b, from + k, from + k + 1})
			}
			continue
		}
		box := w.reach(members[0])
		for _, i := range members[1:] {
			box = box.Union(w.reach(i))
		}
		t.entries = append(t.entries, boxEntry{box, b, from, from + len(members)})
	}
	t.build(0, 0, len(t.entries))
}

// eachPair visits the segments of different bodies, not both fixed, that share a layer and whose boxes come within the tolerance.
func (w *world) eachPair(visit func(f, g int)) error {
	w.indexLines()
	w.nearPairs = 0
	var buffer [leafSize]int
	found := buffer[:0]
	for k := range w.index.entries {
		a := &w.index.entries[k]
		found = w.index.search(found[:0], a.box, w.tolerance, k+1)
		w.nearPairs += len(found)
		for _, other := range found {
			if w.nearPairs > maxNearPairs || len(w.links) > maxContacts {
				return errTangled
			}
			if b := &w.index.entries[other]; a.body != b.body && (w.free(a.body) || w.free(b.body)) {
				w.eachPairOf(a, b, visit)
			}
		}
	}
	return nil
}

func (w *world) eachPairOf(a, b *boxEntry, visit func(f, g int)) {
	for _, f := range w.members.items[a.from:a.to] {
		layer, box := w.lines[f].layer, w.reach(f)
		if layer == none || !box.Near(b.box, w.tolerance) {
			continue
		}
		for _, g := range w.members.items[b.from:b.to] {
			if l := &w.lines[g]; l.layer == layer && box.Near(w.reach(g), w.tolerance) {
				w.nearPairs++
				visit(f, g)
			}
		}
	}
}

// around returns the segments of a body that may come within the tolerance of a stretch of line.
// The result lasts until the next call with the same buffer.
func (w *world) around(buffer, b int, stretch movie.Segment) []int {
	if members := w.members.of(b); len(members) <= leafSize {
		return members
	}
	found := w.index.search(w.nearby[buffer][:0], geom.BoxOf(stretch), math.Sqrt2*w.tolerance, 0)
	w.nearPairs += len(found)
	kept := found[:0]
	for _, k := range found {
		if e := &w.index.entries[k]; e.body == b {
			kept = append(kept, w.members.items[e.from])
		}
	}
	w.nearby[buffer] = kept
	return kept
}
