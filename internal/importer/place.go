package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/internal/importer/source"
	"github.com/abigail/abigail/movie"
)

// pace returns how many of the movie's frames one of the input's lasts. A lone BVH file's rate is simply overruled by --fps.
func (in *input) pace(fps float64, alone bool) float64 {
	if in.FPS == 0 && (alone || in.drawing.FPS == 0) {
		return 1
	}
	return fps / cmp.Or(in.FPS, in.drawing.FPS)
}

func (in *input) offset() int       { return *cmp.Or(in.Offset, new(0)) }
func (in *input) scale() float64    { return *cmp.Or(in.Scale, new(1.0)) }
func (in *input) shift() [2]float64 { return *cmp.Or(in.Shift, new([2]float64)) }

// fill makes the frames. Each input's segments follow those of the input before it, and the scenery's come last.
func fill(result *movie.Movie, m Mapping, inputs []*input) error {
	width := len(result.SegmentIDs)
	length, err := measure(inputs, result.FPS, width)
	if err != nil {
		return err
	}
	var blank movie.Frame // the scenery alone
	for _, in := range inputs {
		blank = append(blank, slices.Repeat(movie.Frame{movie.Missing()}, len(in.drawing.Lines))...)
	}
	for _, object := range slices.Sorted(maps.Keys(m.Scenery)) {
		for _, q := range m.Scenery[object] {
			s := movie.Segment{A: result.FilePoint(movie.Point{X: q[0], Y: q[1]}), B: result.FilePoint(movie.Point{X: q[2], Y: q[3]})}
			if err := checkSegment(s); err != nil || s.A == s.B {
				return fmt.Errorf("the scenery %q: %w", object, cmp.Or(err, errors.New("a segment has zero length")))
			}
			blank = append(blank, s)
		}
	}
	result.Frames = slices.AppendSeq(make([]movie.Frame, 0, length), slices.Chunk(slices.Repeat(blank, length), width))
	column := 0
	for _, in := range inputs {
		if err := in.place(result, column, in.pace(result.FPS, len(inputs) == 1)); err != nil {
			return source.Failure(in.name(), err)
		}
		column += len(in.drawing.Lines)
	}
	return nil
}

// measure returns the movie's length, if its frames fit within the limits.
func measure(inputs []*input, fps float64, width int) (length int, err error) {
	var allowance drawing.Allowance
	longest, start := inputs[0], math.MaxInt
	for _, in := range inputs {
		place := func(frame int) int {
			const farPastLimit = math.MaxInt32 / 2 // and safe to convert and add to
			return in.offset() + int(min(math.Ceil(float64(frame)*in.pace(fps, len(inputs) == 1)), farPastLimit))
		}
		if end := place(in.drawing.Frames); end > length {
			longest, length = in, end
		}
		start = min(start, place(in.drawing.Start()))
		allowance.Join(in.drawing.Allowance)
	}
	length = max(length, 1)
	err = cmp.Or(drawing.CheckSize(length, width), allowance.ReserveCells(int64(length)*int64(width+1)))
	if startsLate := start > length/2; err != nil && startsLate {
		err = fmt.Errorf("nothing is seen before frame %d, and with those empty frames the movie is over the limit of its size; start it there with --offset %d", start, longest.offset()-start)
	}
	return length, source.Failure(longest.name(), err)
}

func checkSegment(s movie.Segment) error {
	return cmp.Or(drawing.CheckCoordinate(s.A.X), drawing.CheckCoordinate(s.A.Y), drawing.CheckCoordinate(s.B.X), drawing.CheckCoordinate(s.B.Y))
}

// place copies an input's lines into the movie, from a column on.
func (in *input) place(result *movie.Movie, column int, pace float64) error {
	scale, shift := in.scale(), in.shift()
	move := func(p movie.Point) movie.Point {
		if in.yDown() != result.YDown {
			p.Y = 0 - p.Y // never a negative zero
		}
		return result.FilePoint(movie.Point{X: withoutRoundingError(p.X*scale + shift[0]), Y: withoutRoundingError(p.Y*scale + shift[1])})
	}
	early, zeroLength, placed := 0, 0, false
	for i, line := range in.drawing.Lines {
		for _, view := range line.Views {
			s := movie.Segment{A: move(view.A), B: move(view.B)}
			if err := checkSegment(s); err != nil {
				return fmt.Errorf("frame %d, segment %q: %w", view.Frame, line.ID, err)
			}
			if s.A == s.B {
				zeroLength++
				continue
			}
			// The movie's frames that fall within this frame of the input show it.
			for k := firstFrom(view.Frame, pace); k < firstFrom(view.Frame+1, pace); k++ {
				if frame := k + in.offset(); frame < 0 {
					early = max(early, k+1)
				} else {
					result.Frames[frame][column+i], placed = s, true
				}
			}
		}
		line.Views = nil
	}
	in.reportPlacing(early, zeroLength, pace)
	if !placed {
		return errors.New("nothing of it falls within the movie; check the offset")
	}
	return nil
}

// firstFrom returns the first of the movie's frames that is not before one of the input's.
func firstFrom(frame int, pace float64) int {
	const rounding = 1e-6 // in frames
	return int(math.Ceil(float64(frame)*pace - rounding))
}

func (in *input) reportPlacing(early, zeroLength int, pace float64) {
	if early > 0 {
		in.drawing.Notef("its first %d frames fall before frame 0 and are left out", early)
	}
	if zeroLength > 0 {
		in.drawing.Warnf("%d times a segment has zero length, and is skipped in that frame", zeroLength)
	}
	if pace != 1 {
		in.drawing.Warnf("its frame rate differs from the movie's, so its frames are placed by their time")
	}
}

// withoutRoundingError drops the error that arithmetic leaves on a round number, as in 99.99999999999999 or 6e-15.
func withoutRoundingError(v float64) float64 {
	const steps, roundingError = 1e6, 1e-12
	if round := math.Round(v*steps) / steps; math.Abs(round-v) < roundingError {
		return round
	}
	return v
}
