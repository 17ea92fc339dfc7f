package movie

import (
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/geom/median"
)

const (
	// doubtFrames is how many frames are sampled to compare the picture with its floor.
	doubtFrames = 15
	// sunkShare is how far under the floor a point must be, as a share of the picture's height, for noise not to explain it.
	sunkShare = 0.04
	// levelShare is how closely the feet of things on one floor agree, as a share of the scene's height.
	levelShare = 0.015
)

// Doubts says whether the picture looks upside down, or does not fit its floor, and names the fix.
// [Read] gives these as warnings.
func (m *Movie) Doubts() []string { return m.doubts(false) }

// doubts is stricter with a floor that nobody stated.
func (m *Movie) doubts(floorAssumed bool) []string {
	low, high, seen := m.usualExtent()
	if !seen || m.Ground.Absent { // with no floor, things hang from the top and nothing stands
		return nil
	}
	floor, margin := m.Ground.Level, max(sunkShare*(high-low), 2*m.Tolerance)
	inFile := func(y float64) float64 { return m.FilePoint(Point{Y: y}).Y }
	turn := `if y points down, as in pixels, set "y_axis": "down" or use --y-axis down`
	if m.YDown {
		turn = `if y points up, set "y_axis": "up" or use --y-axis up`
	}
	const move = `set "ground" or use --ground (a y, none or auto)`
	placed := !m.Ground.Estimated
	switch {
	case low < floor-margin && high <= floor+margin:
		return []string{fmt.Sprintf("the picture lies below its floor at y = %.6g, so it may be upside down; %s; otherwise %s", inFile(floor), turn, move)}
	case placed && low < floor-margin:
		return []string{fmt.Sprintf("the picture reaches y = %.6g, below its floor at y = %.6g; %s", inFile(low), inFile(floor), move)}
	case placed && low <= floor+clearShare*(high-low)+margin, m.Model != nil:
		return nil
	case m.standsOnCeiling():
		return []string{"the movie looks upside down, since things stand against its top edge; " + turn}
	case placed && floorAssumed && m.standsAbove(floor+clearShare*(high-low)+margin):
		return []string{fmt.Sprintf("nothing comes near the floor at y = 0, so the movie may be upside down; %s; otherwise %s", turn, move)}
	}
	return nil
}

// usualExtent returns the bottom and top of the picture in a typical frame.
func (m *Movie) usualExtent() (low, high float64, seen bool) {
	var lows, highs []float64
	for t := 0; t < len(m.Frames); t += 1 + len(m.Frames)/doubtFrames {
		if b := Bounds(m.Frames[t]); b.Min.Y <= b.Max.Y {
			lows, highs = append(lows, b.Min.Y), append(highs, b.Max.Y)
		}
	}
	if len(lows) == 0 {
		return 0, 0, false
	}
	return median.High(lows), median.High(highs), true
}

// standsAbove reports whether something keeps its height for a while, and nothing ever comes down to y.
func (m *Movie) standsAbove(y float64) bool {
	all := m.sightings()
	return len(all) > 0 && len(m.Frames) >= windowFrames && len(standing(all, sceneHeight(all))) > 0 && m.lowestPoint().Level > y
}

// standsOnCeiling reports whether the top of the scene looks far more like a floor than its bottom does.
// On a floor, several things end at one level, far apart. Their other ends have no reason to agree.
func (m *Movie) standsOnCeiling() bool {
	all := m.sightings()
	if len(all) == 0 {
		return false
	}
	height := sceneHeight(all)
	upright := standing(all, height)
	inverted := slices.Clone(upright)
	for i, s := range upright {
		inverted[i].low, inverted[i].high = Point{s.high.X, -s.high.Y}, Point{s.low.X, -s.low.Y}
	}
	const farMore, leastWidth = 3, 0.5 // the width is a share of the scene's height
	top := footing(inverted, height)
	return top > leastWidth*height && top > farMore*footing(upright, height)
}

// footing returns the mean width, over all windows, of what stands at the lowest level.
func footing(still []sighting, height float64) float64 {
	level, stands := standingLevel(still, height)
	if !stands {
		return 0
	}
	total, windows := 0.0, 0
	left, right := math.Inf(1), math.Inf(-1)
	for i, s := range still {
		for _, p := range [2]Point{s.low, s.high} {
			if math.Abs(p.Y-level) <= levelShare*height {
				left, right = min(left, p.X), max(right, p.X)
			}
		}
		if i+1 == len(still) || still[i+1].window != s.window {
			total, windows = total+max(0, right-left), windows+1
			left, right = math.Inf(1), math.Inf(-1)
		}
	}
	return total / float64(windows)
}
