package drawing

import (
	"fmt"

	"github.com/abigail/abigail/movie"
)

const (
	// freeSegments is what any input may make, however small: 20 minutes at 60 fps of 100 segments, in about a gigabyte.
	freeSegments = 8_000_000
	// segmentsPerByte is what each stored byte adds to that. The densest real input, a gzipped track drawn as a ball, makes about 4.
	segmentsPerByte = 8
	// cellsPerSegment is how many plain values of 32 bytes take the memory of a segment in a growing list.
	cellsPerSegment = 4
)

// Allowance ties the memory that an input takes to its size on disk.
// A few bytes can ask for millions of segments, as when a box is held for a day of video.
type Allowance struct {
	// Stored is the input's size in bytes.
	Stored int64
	// reserved is in cells.
	reserved int64
}

// Reserve accounts for n segments, before they are made.
func (a *Allowance) Reserve(n int) error { return a.ReserveCells(int64(n) * cellsPerSegment) }

// ReservePose accounts for a pose of n keypoints, with its place in lists and indexes.
func (a *Allowance) ReservePose(n int) error { return a.ReserveCells(int64(n) + 2*cellsPerSegment) }

// ReserveCells accounts for n values in a list of known length, such as the joints or the segments of a frame.
func (a *Allowance) ReserveCells(n int64) error {
	most := freeSegments + segmentsPerByte*a.Stored
	a.reserved += n
	if a.reserved > most*cellsPerSegment {
		return fmt.Errorf("%d bytes of input ask for more memory than their limit, that of %d segments over all frames; check the frame numbers and rates, or import fewer tracks", a.Stored, most)
	}
	return nil
}

// Join adds another input's allowance, and what is used of it.
func (a *Allowance) Join(other Allowance) {
	a.Stored, a.reserved = a.Stored+other.Stored, a.reserved+other.reserved
}

// CheckSize refuses a movie that would be too large, before it takes any memory.
func CheckSize(frames, segments int) error {
	switch {
	case frames > movie.MaxFrames:
		return fmt.Errorf("%d frames are more than the limit of %d", frames, movie.MaxFrames)
	case segments > movie.MaxSegments:
		return fmt.Errorf("%d segments are more than the limit of %d", segments, movie.MaxSegments)
	case int64(frames)*int64(segments) > movie.MaxTotalSegments:
		return fmt.Errorf("%d frames of %d segments are more than the limit of %d segments in all", frames, segments, movie.MaxTotalSegments)
	}
	return nil
}
