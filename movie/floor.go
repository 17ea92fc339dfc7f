package movie

import (
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
)

// The floor is found from windows: short runs of frames, spread over the movie.
const (
	// windowTime is how long, in seconds, a thing must keep its height to count as standing. A footfall lasts longer.
	windowTime = 0.2
	// windowFrames is how many frames of a window are looked at. The median of five ignores two wild points.
	windowFrames = 5
	// windowBudget bounds windows times segments, and so the time taken.
	windowBudget = 20_000
	// stillShare is the most that a standing thing's height may vary, as a share of the scene's height.
	stillShare = 0.02
	// outlierStretch is how much longer than usual a segment must be for one of its ends to count as misplaced.
	outlierStretch = 1.5
	// clearShare is the share of the scene's height beyond which two levels plainly differ.
	clearShare = 0.1
)

// sighting is where one segment is during one window.
type sighting struct {
	window, segment int
	// low and high are the segment's two ends, by height.
	low, high Point
	length    float64
	// variation is how much the height of either end varies.
	variation float64
}

// EstimateGround takes the floor from where things stand, or else from where they bounce.
// Points that a tracker misplaced do not move it. The floor is absent if nothing is ever seen.
func (m *Movie) EstimateGround() Ground {
	all := m.sightings()
	if len(all) == 0 {
		return m.lowestPoint()
	}
	height := sceneHeight(all)
	level, stands := standingLevel(standing(all, height), height)
	if bounce, ok := m.lowestBounce(); ok && (!stands || bounce < level-clearShare*height) {
		level, stands = bounce, true
	}
	if !stands {
		return m.lowestPoint()
	}
	return Ground{Level: level, Estimated: true}
}

func (m *Movie) lowestPoint() Ground {
	level := math.Inf(1)
	for _, frame := range m.Frames {
		level = min(level, Bounds(frame).Min.Y)
	}
	if math.IsInf(level, 1) {
		return Ground{Absent: true}
	}
	return Ground{Level: level, Estimated: true}
}

// sightings returns, in order of time, every segment that is seen for most of a window.
func (m *Movie) sightings() []sighting {
	if len(m.Frames) == 0 || len(m.Frames[0]) == 0 {
		return nil
	}
	stride := max(1, min(int(windowTime*m.FPS/(windowFrames-1)), len(m.Frames)/windowFrames))
	looks := min(windowFrames, len(m.Frames))
	room := len(m.Frames) - (looks-1)*stride
	windows := max(1, min((room+looks-1)/looks, windowBudget/len(m.Frames[0])))
	var all []sighting
	for window := range windows {
		start := window * (room - 1) / max(1, windows-1)
		for i := range m.Frames[0] {
			var views [windowFrames]Segment
			seen := views[:0]
			for k := range looks {
				if s := m.Frames[start+k*stride][i]; s.Seen() {
					seen = append(seen, s)
				}
			}
			if 2*len(seen) > looks {
				all = append(all, newSighting(window, i, seen))
			}
		}
	}
	return all
}

func newSighting(window, segment int, views []Segment) sighting {
	const lowX, lowY, highX, highY, length = 0, 1, 2, 3, 4
	var columns [length + 1][windowFrames]float64
	for k, s := range views {
		if s.A.Y > s.B.Y || s.A.Y == s.B.Y && s.A.X > s.B.X {
			s.A, s.B = s.B, s.A
		}
		columns[lowX][k], columns[lowY][k], columns[highX][k], columns[highY][k], columns[length][k] = s.A.X, s.A.Y, s.B.X, s.B.Y, s.Len()
	}
	n := len(views)
	middle := func(column int) float64 { return median.High(columns[column][:n]) }
	s := sighting{window: window, segment: segment, low: Point{middle(lowX), middle(lowY)}, high: Point{middle(highX), middle(highY)}, length: middle(length)}
	trim := n / 4
	for _, heights := range [][]float64{columns[lowY][:n], columns[highY][:n]} {
		slices.Sort(heights)
		s.variation = max(s.variation, heights[n-1-trim]-heights[trim])
	}
	return s
}

// sceneHeight is the height of all that is seen, less the outermost hundredth at each side.
func sceneHeight(all []sighting) float64 {
	heights := make([]float64, 0, 2*len(all))
	for _, s := range all {
		heights = append(heights, s.low.Y, s.high.Y)
	}
	slices.Sort(heights)
	trim := len(heights) / 100
	return heights[len(heights)-1-trim] - heights[trim]
}

// standing keeps the sightings of segments that hold their height and have their usual length.
func standing(all []sighting, height float64) []sighting {
	lengths := map[int][]float64{}
	for _, s := range all {
		lengths[s.segment] = append(lengths[s.segment], s.length)
	}
	longest := make(map[int]float64, len(lengths))
	for segment, seen := range lengths {
		longest[segment] = outlierStretch * median.High(seen)
	}
	return slices.DeleteFunc(slices.Clone(all), func(s sighting) bool {
		return s.variation > stillShare*height || s.length > longest[s.segment]
	})
}

// standingLevel returns the lowest level at which things stand in more than a stray window.
func standingLevel(still []sighting, height float64) (float64, bool) {
	if len(still) == 0 {
		return 0, false
	}
	var lowest, variations []float64
	for i, s := range still {
		if i == 0 || s.window != still[i-1].window {
			lowest = append(lowest, s.low.Y)
		}
		lowest[len(lowest)-1] = min(lowest[len(lowest)-1], s.low.Y)
	}
	slices.Sort(lowest)
	const strayRarity = 30 // one window in so many may be wrong
	bottom := lowest[min(len(lowest)/4, 1+len(lowest)/strayRarity)]
	beyond, _ := slices.BinarySearch(lowest, math.Nextafter(bottom+stillShare*height, math.Inf(1)))
	level := lowest[beyond/2]
	for _, s := range still {
		if s.low.Y <= level+stillShare*height {
			variations = append(variations, s.variation)
		}
	}
	// The lowest of several jittering ends is too low, so take the middle of all that are within their jitter of it.
	const jitterRatio = 3 // of the usual variation
	reach := jitterRatio * median.High(variations)
	var near []float64
	for _, s := range still {
		for _, y := range [2]float64{s.low.Y, s.high.Y} {
			if math.Abs(y-level) <= reach {
				near = append(near, y)
			}
		}
	}
	return median.High(near), true
}

// lowestBounce returns the lowest point at which a steady descent turns into a steady rise. A tracker's jump has no run-up.
func (m *Movie) lowestBounce() (float64, bool) {
	const suddenness = 2 // how many times the step before it a last step may be
	level := math.Inf(1)
	for t := 2; t+2 < len(m.Frames); t++ {
		for i, s := range m.Frames[t] {
			if !(s.A.Y < level || s.B.Y < level) {
				continue
			}
			var y [5]float64
			for k := range y {
				y[k] = min(m.Frames[t+k-2][i].A.Y, m.Frames[t+k-2][i].B.Y)
			}
			descends := y[2] < y[1] && y[1]-y[2] <= suddenness*(y[0]-y[1])
			rises := y[2] <= y[3] && y[3] < y[4] && y[3]-y[2] <= suddenness*(y[4]-y[3])
			if descends && rises {
				level = y[2]
			}
		}
	}
	return level, !math.IsInf(level, 1)
}
