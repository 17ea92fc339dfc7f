package correspond

import (
	"cmp"
	"context"
	"slices"

	"github.com/abigail/abigail/movie"
)

// Lengths of ink.
const (
	// leastFigure is the least that is followed as a figure, and leastBone the least that is added to one.
	leastFigure, leastBone = 8, 3
	// clusterGap is the widest gap within a figure.
	clusterGap = 2.5 * snap
)

// findFigures follows the residual lines of each frame, which no scenery or body explains, and takes what it explains out of them.
func (f *film) findFigures(ctx context.Context, residual, moving []ink) (figures []*figure, err error) {
	const mostFailures = 3
	var tried []candidate
	for len(tried) < mostFailures {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		seeds := slices.DeleteFunc(f.seeds(residual), func(c candidate) bool {
			return slices.ContainsFunc(tried, func(old candidate) bool { return old.frame == c.frame && old.lines[0] == c.lines[0] })
		})
		if len(seeds) == 0 {
			break
		}
		fig := f.grown(f.bestOf(seeds, residual), residual)
		if !f.lasts(fig.seen()) || f.isArtefact(fig, moving) || fig.gain < fig.offInk || fig.gain < leastBone*float64(fig.seen()) {
			tried = append(tried, seeds[0])
			continue
		}
		figures = append(figures, fig)
		for t, at := range fig.postures {
			if at != nil {
				moving[t] = fig.ink(moving[t], at)
				residual[t] = residual[t].without(moving[t])
			}
		}
	}
	return figures, nil
}

// unmoved returns the lines of a figure that never leaves its place, or nil. It is scenery that things in front make hard to trace.
func (f *film) unmoved(fig *figure) ink {
	if fig.seen() < len(f.frames)-f.dropout {
		return nil
	}
	postures := slices.DeleteFunc(slices.Clone(fig.postures), func(at posture) bool { return at == nil })
	lines := fig.ink(nil, postures[0])
	for _, at := range postures {
		if slices.ContainsFunc(at, func(joint movie.Point) bool { return !lines.reaches(joint, clusterGap) }) {
			return nil
		}
	}
	return lines
}

// isArtefact reports whether a figure is only what a poor fit of other things leaves: it is seldom seen, and then is next to them.
func (f *film) isArtefact(fig *figure, moving []ink) bool {
	const mostly = 0.8 // of the frames that show it
	next := 0
	for t, at := range fig.postures {
		if at != nil && fig.ink(nil, at).touches(moving[t], clusterGap) {
			next++
		}
	}
	return 2*fig.seen() < len(f.frames) && float64(next) > mostly*float64(fig.seen())
}

// seeds returns the clusters that may be a whole figure and no more, the likeliest first. They are the longest that have no loop,
// in the frames in which most figures are apart.
func (f *film) seeds(residual []ink) (seeds []candidate) {
	const samples, apart, large, crossing = 40, 0.75, 0.3, 0.1 // frames, a quantile, and shares of a length
	frames := f.spread(samples)
	clusters, counts := make([][]ink, len(frames)), make([]int, len(frames))
	for k, t := range frames {
		clusters[k] = slices.DeleteFunc(residual[t].clusters(clusterGap), func(c ink) bool { return c.length() < leastFigure })
		for _, c := range clusters[k] {
			if c.length() > large*clusters[k][0].length() {
				counts[k]++
			}
		}
	}
	usual := slices.Sorted(slices.Values(counts))[int(apart*float64(len(counts)))]
	for k, t := range frames {
		if counts[k] >= max(usual, 1) {
			lines := clusters[k][0].straightened().connected(0)
			seeds = append(seeds, candidate{lines: lines, frame: t, clutter: crossing * float64(len(graphOf(lines, true).faces()))})
		}
	}
	slices.SortStableFunc(seeds, func(a, b candidate) int {
		return cmp.Compare(b.lines.length()*(1-b.clutter), a.lines.length()*(1-a.clutter))
	})
	return seeds
}

// bestOf follows the skeleton of the first seed, and then that of the frame which it fits worst, and returns the better.
func (f *film) bestOf(seeds []candidate, residual []ink) *figure {
	const tries, poor = 2, 0.04 // poor is a misfit, as a share of the figure's length
	best := f.followSkeleton(graphOf(seeds[0].lines, false), seeds[0].frame, residual, nil)
	for range tries {
		length := seeds[0].lines.length()
		seeds = slices.DeleteFunc(seeds[1:], func(c candidate) bool {
			at := best.postures[c.frame]
			return at == nil || c.lines.length() < (1-3*poor)*length || best.ink(nil, at).covers(c.lines) < 0.5
		})
		slices.SortStableFunc(seeds, func(a, b candidate) int { return cmp.Compare(best.misfits[b.frame], best.misfits[a.frame]) })
		if len(seeds) == 0 || best.misfits[seeds[0].frame] < poor*length+leastBone {
			break
		}
		other := f.followSkeleton(graphOf(seeds[0].lines, false), seeds[0].frame, residual, best)
		if other.score() > best.score() {
			best = other
		}
	}
	return best
}

// grown adds the bones that were hidden where a figure was first taken, such as a foot that was flat on the floor.
func (f *film) grown(fig *figure, residual []ink) *figure {
	const tries = 3
	for range tries {
		extra, from, frames := ink(nil), 0, 0
		for t, at := range fig.postures {
			if at == nil || fig.misfits[t] < leastBone {
				continue
			}
			own := fig.ink(nil, at)
			for _, c := range residual[t].without(own).clusters(clusterGap) {
				if c.length() < leastBone || c.length() > own.length()/3 || !c.touches(own, clusterGap) {
					continue
				}
				if frames++; c.length()-fig.misfits[t]/2 > extra.length()-fig.misfits[from]/2 || extra == nil {
					extra, from = c, t
				}
				break
			}
		}
		if frames <= f.dropout {
			break
		}
		own := fig.ink(nil, fig.postures[from])
		larger := f.followSkeleton(graphOf(slices.Concat(own, extra.straightened()).connected(len(own)), false), from, residual, fig)
		if larger.score() < fig.score()+leastBone*float64(f.dropout) {
			break
		}
		fig = larger
	}
	return fig
}
