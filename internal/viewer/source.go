package viewer

import (
	"bytes"
	"encoding/base64"
	"image/jpeg"
	"math"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/draw/underlay"
	"github.com/abigail/abigail/movie"
)

const (
	// sourcePixels bounds all the source pictures of a page together, which then take some tens of megabytes.
	sourcePixels = 500e6
	// The longest side of a source picture, in pixels: about that of the player, and the least that still shows anything.
	largestSource, smallestSource = 1000, 160
	// MostSourceFrames is the length of the longest movie whose page can hold its source.
	MostSourceFrames = int(sourcePixels) / (smallestSource * smallestSource)
)

// source is the footage beneath the lines. It is Source in web/data.js.
type source struct {
	Box [4]int32 `json:"box"`
	// Pictures are JPEG files in base 64, and Shown has the index of one for each frame, until the footage ends.
	Pictures []string `json:"pictures"`
	Shown    []int    `json:"shown"`
}

func (s *source) place(box movie.Box, g grid) {
	s.Box[0], s.Box[1] = g.point(draw.Pt(box.Min.X, box.Max.Y))
	s.Box[2], s.Box[3] = g.point(draw.Pt(box.Max.X, box.Min.Y))
}

func newSource(pictures *underlay.Pictures, frames int) (*source, error) {
	s := &source{}
	longest := min(largestSource, int(math.Sqrt(sourcePixels/float64(frames))))
	var before []byte
	for frame := range frames {
		picture, err := pictures.At(frame, longest)
		if picture == nil {
			return s, err
		}
		if !bytes.Equal(picture.Pix, before) {
			var file bytes.Buffer
			if err := jpeg.Encode(&file, picture, nil); err != nil {
				return nil, err
			}
			s.Pictures, before = append(s.Pictures, base64.StdEncoding.EncodeToString(file.Bytes())), picture.Pix
		}
		s.Shown = append(s.Shown, len(s.Pictures)-1)
	}
	return s, nil
}
