package yolo

import (
	"math"
	"slices"
	"strconv"

	"github.com/abigail/abigail/internal/importer/detection"
	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/movie"
)

// A row is a class, a shape, perhaps a confidence, and perhaps a track's id. Nothing in the files says which of these they have.

// shape is what the model finds.
type shape int

const (
	// upright is a box's middle and size, and then any keypoints.
	upright shape = iota
	// turned is the four corners of a box.
	turned
	// mask is any number of corners.
	mask
)

const (
	boxNumbers, turnedNumbers = 4, 8
	// overshoot is how far beyond the picture a coordinate may lie.
	overshoot = 0.5
)

// layout tells what the numbers of a row are, without its class and its track.
type layout struct {
	shape shape
	// count is the number of keypoints, each of which takes stride numbers.
	count, stride int
	scored        bool
}

// takeTracks moves each row's last number to its track, where that is an id. Ids count from 1, and all other numbers end at about 1,
// so only a 1 is in doubt. It is an id unless a row as long ends otherwise, or a frame has it twice and no other id is anywhere.
func takeTracks(rows []row) {
	last := func(r row) float64 { return r.numbers[len(r.numbers)-1] }
	untracked, ones := map[int]bool{}, map[int]int{}
	counts, repeats := false, false
	for _, r := range rows {
		switch id := last(r); {
		case id == 1:
			ones[r.file.Frame]++
			repeats = repeats || ones[r.file.Frame] > 1
		case id > 1 && isWhole(id):
			counts = true
		default:
			untracked[len(r.numbers)] = true
		}
	}
	for i, r := range rows {
		id := last(r)
		oneIsID := !untracked[len(r.numbers)] && (counts || !repeats)
		isID := id > 1 && isWhole(id) || id == 1 && oneIsID
		if isID && len(r.numbers) > boxNumbers {
			rows[i].track, rows[i].numbers = strconv.Itoa(int(id)), r.numbers[:len(r.numbers)-1]
		}
	}
}

// findLayout goes by the length of the rows, and where several layouts have that length, by whether the keypoints lie in their boxes.
func findLayout(rows []row) (layout, error) {
	widths := map[int]int{}
	for _, r := range rows {
		if i := slices.IndexFunc(r.numbers, func(n float64) bool { return n < -overshoot || n > 1+overshoot }); i >= 0 {
			return layout{}, r.errorf("%g is no share of the picture; YOLO's coordinates and confidences run from 0 to 1", r.numbers[i])
		}
		widths[len(r.numbers)]++
	}
	usual := len(rows[0].numbers)
	for _, r := range rows {
		if widths[len(r.numbers)] > widths[usual] {
			usual = len(r.numbers)
		}
	}
	even := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return len(r.numbers) != usual })
	l := bestLayout(even, usual)
	for _, r := range rows {
		const leastMask = 6
		n := len(r.numbers)
		if n == usual {
			continue
		}
		if mayBeMask := l.shape != upright && n >= leastMask && n%2 == usual%2; !mayBeMask {
			return l, r.errorf("this row has %d numbers for its shape, and most have %d; the file is truncated, or from another run", n, usual)
		}
		l.shape = mask
	}
	return l, nil
}

// bestLayout returns the layout that fits rows of one width.
func bestLayout(rows []row, width int) layout {
	if width <= boxNumbers+1 {
		return layout{scored: width > boxNumbers}
	}
	best := layout{shape: mask, scored: width%2 == 1}
	if width == turnedNumbers || width == turnedNumbers+1 {
		best.shape = turned
	}
	const personKeypoints, likelier = 17, 0.3 // the models that come with Ultralytics
	const leastFit = 0.8                      // of the rows, for them to be taken for poses
	most := leastFit
	for _, stride := range []int{3, 2} {
		l := layout{count: (width - boxNumbers) / stride, stride: stride, scored: (width-boxNumbers)%stride == 1}
		if (width-boxNumbers)%stride > 1 || l.count == 0 || l.count > pose.MaxKeypoints {
			continue
		}
		fit := l.fit(rows)
		if l.count == personKeypoints {
			fit += likelier
		}
		if fit > most {
			best, most = l, fit
		}
	}
	return best
}

// fit returns the share of rows whose keypoints lie about the middle of their box, and nearly all within it.
func (l layout) fit(rows []row) float64 {
	const (
		reach     = 0.75 // of the box's size, from its middle
		offCentre = 0.45
		nearlyAll = 0.9
	)
	fitting, judged := 0, 0
	for _, r := range rows {
		middle, size := movie.Point{X: r.numbers[0], Y: r.numbers[1]}, movie.Point{X: r.numbers[2], Y: r.numbers[3]}
		var sum movie.Point
		inside, seen := 0.0, 0.0
		for _, k := range l.keypoints(r) {
			if off := k.Sub(middle); drawing.Seen(k.Point) && !(k.Score < keypointCutoff) {
				seen, sum = seen+1, sum.Add(off)
				if math.Abs(off.X) <= reach*size.X && math.Abs(off.Y) <= reach*size.Y {
					inside++
				}
			}
		}
		if seen == 0 {
			continue
		}
		// A mask's second corner is next to its first, which no box's size is to its middle but by chance.
		const neighbours = 0.02
		isMask := size.Sub(middle).Len() < neighbours
		centred := math.Abs(sum.X) <= offCentre*size.X*seen && math.Abs(sum.Y) <= offCentre*size.Y*seen
		judged++
		if !isMask && inside >= nearlyAll*seen && centred {
			fitting++
		}
	}
	return float64(fitting) / float64(max(judged, 1))
}

// keypoints returns a row's, of which those at 0, 0 are not seen.
func (l layout) keypoints(r row) []pose.Keypoint {
	points := pose.NewPose(0, l.count).Points
	for k := range points {
		n := r.numbers[boxNumbers+k*l.stride:][:l.stride]
		if n[0] != 0 || n[1] != 0 {
			points[k].Point = movie.Point{X: n[0], Y: n[1]}
		}
		if l.stride > 2 {
			points[k].Score = n[2]
		}
	}
	return points
}

func (l layout) corners(r row) (corners [4]movie.Point) {
	at := func(i int) movie.Point { return movie.Point{X: r.numbers[2*i], Y: r.numbers[2*i+1]} }
	switch l.shape {
	case turned:
		return [4]movie.Point{at(0), at(1), at(2), at(3)}
	case mask:
		box := movie.Bounds(nil)
		for i := range len(r.numbers) / 2 {
			box = box.Union(movie.Box{Min: at(i), Max: at(i)})
		}
		return detection.Upright(box.Min, box.Max)
	}
	return detection.Upright(at(0).Sub(at(1).Scale(0.5)), at(0).Add(at(1).Scale(0.5)))
}

func (l layout) score(r row) float64 {
	if !l.scored {
		return math.NaN()
	}
	return r.numbers[len(r.numbers)-1]
}
