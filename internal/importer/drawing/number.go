package drawing

import (
	"errors"
	"fmt"
	"math"

	"github.com/abigail/abigail/internal/base/jsonscan"
	"github.com/abigail/abigail/movie"
)

// Number reads a number that must be there, and be of a size that a movie can hold.
func Number(text string) (float64, error) {
	n, ok := jsonscan.ParseNumber(text)
	if !ok || math.IsNaN(n) {
		return 0, fmt.Errorf("%.40q is not a number", text)
	}
	return n, CheckCoordinate(n)
}

// CheckCoordinate refuses an infinite or absurd value. NaN passes, as a value not seen.
func CheckCoordinate(v float64) error {
	if math.IsInf(v, 0) {
		return errors.New("the number is infinite")
	}
	if math.Abs(v) > movie.MaxCoordinate {
		return fmt.Errorf("%g is beyond the limit of ±%g", v, movie.MaxCoordinate)
	}
	return nil
}

// FrameNumber checks that n can number a frame.
func FrameNumber(n float64) (int, error) {
	switch {
	case math.IsNaN(n):
		return 0, errors.New("the frame number is missing")
	case n < 0 || n != math.Trunc(n):
		return 0, fmt.Errorf("the frame number must be a whole number from 0 up, not %g", n)
	case n >= movie.MaxFrames:
		return 0, fmt.Errorf("frame %.0f is beyond the limit of %d frames", n, movie.MaxFrames)
	}
	return int(n), nil
}
