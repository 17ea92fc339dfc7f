package footage

import (
	"bufio"
	"fmt"
	"image"
	"io"
	"strconv"
	"strings"
)

// y4m reads a YUV4MPEG2 stream: a line of parameters, and then each frame's planes after a line of its own.
type y4m struct {
	in    *bufio.Reader
	fps   float64
	frame *image.YCbCr
	alpha []byte
}

func newY4M(stream io.Reader) (*y4m, error) {
	y := &y4m{in: bufio.NewReader(stream)}
	header, err := y.in.ReadSlice('\n')
	if err != nil {
		return nil, err
	}
	var width, height int
	sampling := "420"
	for field := range strings.FieldsSeq(string(header)) {
		switch value := field[1:]; field[0] {
		case 'W':
			width, _ = strconv.Atoi(value)
		case 'H':
			height, _ = strconv.Atoi(value)
		case 'F':
			y.fps = ratio(value, ":")
		case 'C':
			sampling = value
		}
	}
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	subsampling := image.YCbCrSubsampleRatio444
	switch sampling {
	case "420", "420jpeg", "420mpeg2", "420paldv":
		subsampling = image.YCbCrSubsampleRatio420
	case "444alpha":
		y.alpha = make([]byte, width*height)
	case "444":
	default:
		return nil, fmt.Errorf("ffmpeg gave pixels of the kind %q, which were not asked for", sampling)
	}
	if y.fps == 0 {
		return nil, fmt.Errorf("ffmpeg gave no frame rate in %q", header)
	}
	y.frame = image.NewYCbCr(image.Rect(0, 0, width, height), subsampling)
	return y, nil
}

// ratio returns the value of a fraction of two whole numbers above zero, or else 0.
func ratio(text, bar string) float64 {
	above, below, _ := strings.Cut(text, bar)
	numerator, _ := strconv.Atoi(above)
	denominator, _ := strconv.Atoi(below)
	if numerator <= 0 || denominator <= 0 {
		return 0
	}
	return float64(numerator) / float64(denominator)
}

// next returns [io.EOF] only between frames.
func (y *y4m) next() (*image.YCbCr, error) {
	if _, err := y.in.ReadSlice('\n'); err != nil {
		return nil, err
	}
	for _, plane := range [][]byte{y.frame.Y, y.frame.Cb, y.frame.Cr, y.alpha} {
		if _, err := io.ReadFull(y.in, plane); err != nil {
			return nil, io.ErrUnexpectedEOF
		}
	}
	blendOverWhite(y.frame, y.alpha)
	return y.frame, nil
}
