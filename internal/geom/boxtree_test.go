package geom

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/abigail/abigail/movie"
)

func TestBoxTreeFindsWhatAScanFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var tree BoxTree
	for _, count := range []int{500, 0, 1, leafItems + 1} {
		items := make([]BoxItem, count)
		for i := range items {
			corner := movie.Point{X: float64(random.IntN(20)), Y: float64(random.IntN(20))} // so some coincide
			size := movie.Point{X: random.ExpFloat64(), Y: random.ExpFloat64()}
			items[i] = BoxItem{movie.Box{Min: corner, Max: corner.Add(size)}, size.Len(), i}
		}
		tree.Build(slices.Clone(items))
		for _, probe := range items {
			var got, want []int
			for _, item := range items {
				if item.Rank >= probe.Rank && item.Box.Near(probe.Box, 1) {
					want = append(want, item.ID)
				}
			}
			tree.Near(probe.Box, 1, probe.Rank, func(id int) bool { got = append(got, id); return true })
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("near %v among %d are %v, want %v", probe, count, got, want)
			}
			visits := 0
			if tree.Near(probe.Box, 1, 0, func(int) bool { visits++; return false }); visits != 1 {
				t.Fatalf("a search that is stopped at once made %d visits", visits)
			}
		}
	}
}
