package sheet

import (
	"fmt"
	"math"

	"github.com/abigail/abigail/internal/importer/pose"
	"github.com/abigail/abigail/movie"
)

var errNoPicture = fmt.Errorf("%w; if they are in true proportion already, give --picture 1x1", pose.ErrNoPicture)

// spread counts where a table's points lie, to tell their unit.
type spread struct {
	all, inPicture, negative int
	furthest                 float64
}

// smallUnits is the largest coordinate of shares or metres. MediaPipe puts feet that it cannot see several pictures down.
const smallUnits = 10

func (s *spread) add(p movie.Point) {
	s.all++
	s.furthest = max(s.furthest, math.Abs(p.X), math.Abs(p.Y))
	switch {
	case p.X < 0 || p.Y < 0:
		s.negative++
	case p.X <= 1 && p.Y <= 1:
		s.inPicture++
	}
}

// isScaled reports coordinates that are shares of the picture's width and height.
func (s spread) isScaled() bool {
	return s.furthest < smallUnits && 2*s.inPicture > s.all && !s.isCentred()
}

// isCentred reports small coordinates that lie all round their origin.
func (s spread) isCentred() bool { return s.furthest < smallUnits && 2*s.negative > s.all }
