package movie

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/internal/base/suggest"
)

// Frames are cut from blocks, which grow from the first size to the second, in segments.
const firstBlock, largestBlock = 1 << 10, 1 << 16

// frameScanner reads the list of frames.
type frameScanner struct {
	*jsonscan.Scanner
	ignoreKey func(place suggest.Place, key string, line int)
	frames    []Frame
	// width is the number of segments in a frame, and widthFrame the frame that set it.
	width, widthFrame int
	block             []Segment
	allocated         int
	// points counts the segments of zero length, and firstPoint is the frame and index of the first.
	points     int
	firstPoint [2]int
	nulls      int
	// ragged is the error about the first frame of another width. It stands unless the movie is without correspondence.
	ragged error
	total  int64
}

func (r *reader) scanFrames() error {
	f := frameScanner{Scanner: r.scanner, ignoreKey: r.keys.Ignore, width: -1}
	start := f.Position()
	err := f.Each('[', f.frame)
	r.ragged = f.ragged
	switch {
	case err != nil:
		return err
	case len(f.frames) == 0:
		return start.Errorf("the movie has no frames")
	case f.ragged != nil:
	case f.width <= 0:
		return start.Errorf("the movie's frames have no segments")
	case (2*f.nulls-len(f.frames))*f.width > maxUnwritten:
		return start.Errorf("the null frames stand for more than the limit of %d segments beyond those of the other frames; cut them out", maxUnwritten)
	case f.nulls > 0:
		r.warnf("%d of the frames are null, and are taken as frames in which nothing is seen", f.nulls)
		for i := range f.frames {
			if f.frames[i] == nil {
				f.frames[i] = slices.Repeat(Frame{Missing()}, f.width)
			}
		}
	}
	if f.points > 0 {
		r.warnf("frame %d, segment %d has zero length and is skipped%s", f.firstPoint[0], f.firstPoint[1], andMore(f.points-1))
	}
	r.movie.Frames = f.frames
	return nil
}

func andMore(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more like it)", n)
}

func (f *frameScanner) frame() error {
	start, number := f.Position(), len(f.frames)
	frame, err := f.segments()
	switch {
	case err != nil:
		return err
	case frame == nil:
		f.nulls++
	case f.width < 0:
		f.width, f.widthFrame = len(frame), number
	case len(frame) != f.width && f.ragged == nil:
		f.ragged = start.Errorf("frame %d has %d segments, but frame %d has %d; every frame needs the same count, so write null for a segment that is not seen, "+
			`or set "correspondence": false if the segments come in any order`,
			number, len(frame), f.widthFrame, f.width)
	}
	if number == MaxFrames {
		return start.Errorf("more than the limit of %d frames; split the movie", MaxFrames)
	}
	if f.total += int64(len(frame)); f.total > MaxTotalSegments || f.ragged == nil && int64(number+1)*int64(f.width) > MaxTotalSegments {
		return start.Errorf("frame %d: more than the limit of %d segments in all frames together; split the movie", number, MaxTotalSegments)
	}
	f.frames = append(f.frames, frame)
	return nil
}

// segments reads one frame, which is nil if the file says null.
func (f *frameScanner) segments() (Frame, error) {
	if f.Peek() != '[' {
		v, err := f.Value()
		if err == nil && v.Kind != jsonscan.Null {
			err = v.Errorf("a frame must be a list of segments, not %s", v.Describe())
		}
		return nil, within(err, "frame %d", len(f.frames))
	}
	frame := f.allocate()
	more, err := f.Open('[')
	for more {
		if len(frame) == MaxSegments {
			return nil, f.Position().Errorf("frame %d has more than the limit of %d segments", len(f.frames), MaxSegments)
		}
		var q [4]float64
		start := f.Position()
		if !f.Quad(&q) {
			if q, err = f.unusualSegment(); err != nil {
				return nil, within(err, "frame %d, segment %d", len(f.frames), len(frame))
			}
		}
		s := Segment{Point{q[0], q[1]}, Point{q[2], q[3]}}
		sum := math.Abs(q[0]) + math.Abs(q[1]) + math.Abs(q[2]) + math.Abs(q[3])
		if !(sum <= MaxCoordinate) || isPoint(s) {
			if s, err = f.checkSegment(s, start, len(frame)); err != nil {
				return nil, err
			}
		}
		frame = append(frame, s)
		more, err = f.Next('[')
	}
	return slices.Clip(frame), within(err, "frame %d", len(f.frames))
}

func isPoint(s Segment) bool { return math.Abs(s.A.X-s.B.X)+math.Abs(s.A.Y-s.B.Y) < minLength }

// allocate returns an empty frame with room for all its segments, once their number is known.
func (f *frameScanner) allocate() Frame {
	if f.width <= 0 || f.ragged != nil {
		return Frame{}
	}
	if len(f.block) < f.width {
		frames := max(1, min(max(f.allocated/2, firstBlock), largestBlock)/f.width)
		f.block = make([]Segment, frames*f.width)
		f.allocated += len(f.block)
	}
	frame := f.block[:0:f.width]
	f.block = f.block[f.width:]
	return frame
}

// checkSegment refuses, keeps or marks as missing a segment that may be missing, absurdly far away, or a point.
func (f *frameScanner) checkSegment(s Segment, at jsonscan.Position, index int) (Segment, error) {
	seen := true
	for _, v := range [4]float64{s.A.X, s.A.Y, s.B.X, s.B.Y} {
		switch {
		case math.IsInf(v, 0):
			return s, at.Errorf("frame %d, segment %d: a coordinate is infinite; write null for a segment that is not seen", len(f.frames), index)
		case math.Abs(v) > MaxCoordinate:
			return s, at.Errorf("frame %d, segment %d: the coordinate %g is beyond the limit of ±%g; write null for a segment that is not seen",
				len(f.frames), index, v, MaxCoordinate)
		case math.IsNaN(v):
			seen = false
		}
	}
	if seen && !isPoint(s) {
		return s, nil
	}
	if seen {
		if f.points++; f.points == 1 {
			f.firstPoint = [2]int{len(f.frames), index}
		}
	}
	return Missing(), nil
}

// within adds, to a located error, the part of the movie in which it lies.
func within(err error, format string, args ...int) error {
	if err == nil {
		return nil
	}
	located, ok := errors.AsType[*jsonscan.Error](err)
	if !ok {
		return err
	}
	numbers := make([]any, len(args))
	for i, n := range args {
		numbers[i] = n
	}
	return located.Errorf("%s: %s", fmt.Sprintf(format, numbers...), located.Cause)
}
