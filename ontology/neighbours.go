package ontology

import (
	"errors"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom"
	"github.com/abigail/abigail/movie"
)

// smallBody is the most segments that it is cheaper to try one by one than to index.
const smallBody = 24

// The limits on a tangle: the boxes that may be found near each other, and the points of contact.
// A wall of 100,000 segments stays below a tenth of either.
const maxNearPairs, maxContacts = 20_000_000, 2_000_000

var errTangled = errors.New(`too many segments lie on top of each other on one layer (the limits are 20 million near pairs and 2 million contacts); lower "tolerance", or use more layers`)

// lineIndex finds the runs of segments near a box.
type lineIndex struct {
	runs  []lineRun
	items []geom.BoxItem // a run's place in runs is both its number and its rank
	tree  geom.BoxTree
}

// lineRun is a run of segments of one body: members.items[from:to].
type lineRun struct {
	box            movie.Box
	body, from, to int
}

func (x *lineIndex) build() {
	x.items = x.items[:0]
	for k, run := range x.runs {
		x.items = append(x.items, geom.BoxItem{Box: run.box, Rank: float64(k), ID: k})
	}
	x.tree.Build(x.items)
}

// search returns, in order and in the buffer's storage, the runs from first on that come within gap of box.
func (x *lineIndex) search(buffer []int, box movie.Box, gap float64, first int) []int {
	found := buffer[:0]
	x.tree.Near(box, gap, float64(first), func(k int) bool {
		found = append(found, k)
		return true
	})
	slices.Sort(found)
	return found
}

// indexLines files each small body that has a segment on a layer, and each segment of a large body.
func (w *world) indexLines() {
	t := &w.index
	t.runs = t.runs[:0]
	for b := range w.bodies {
		members, from := w.members.of(b), w.members.start[b]
		if !slices.ContainsFunc(members, func(i int) bool { return w.lines[i].layer != none }) {
			continue
		}
		if len(members) > smallBody && !w.round(b) {
			for k, i := range members {
				t.runs = append(t.runs, lineRun{geom.BoxOf(w.lines[i].Segment), b, from + k, from + k + 1})
			}
			continue
		}
		box := w.reach(members[0])
		for _, i := range members[1:] {
			box = box.Union(w.reach(i))
		}
		t.runs = append(t.runs, lineRun{box, b, from, from + len(members)})
	}
	t.build()
}

// eachPair visits the segments of different bodies, not both fixed, that share a layer and whose boxes come within the tolerance.
func (w *world) eachPair(visit func(f, g int)) error {
	w.indexLines()
	w.nearPairs = 0
	var buffer [smallBody]int
	found := buffer[:0]
	for k := range w.index.runs {
		a := &w.index.runs[k]
		found = w.index.search(found, a.box, w.tolerance, k+1)
		w.nearPairs += len(found)
		for _, other := range found {
			if w.nearPairs > maxNearPairs || len(w.links) > maxContacts {
				return errTangled
			}
			if b := &w.index.runs[other]; a.body != b.body && (w.free(a.body) || w.free(b.body)) {
				w.eachPairOf(a, b, visit)
			}
		}
	}
	return nil
}

func (w *world) eachPairOf(a, b *lineRun, visit func(f, g int)) {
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
	if members := w.members.of(b); len(members) <= smallBody {
		return members
	}
	found := w.index.search(w.nearby[buffer], geom.BoxOf(stretch), math.Sqrt2*w.tolerance, 0)
	w.nearPairs += len(found)
	kept := found[:0]
	for _, k := range found {
		if e := &w.index.runs[k]; e.body == b {
			kept = append(kept, w.members.items[e.from])
		}
	}
	w.nearby[buffer] = kept
	return kept
}
