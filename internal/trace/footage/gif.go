package footage

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
)

// The bytes that begin the blocks of a GIF.
const (
	gifExtension = 0x21
	gifControl   = 0xf9 // the kind of extension that holds the delay, the disposal and the transparent colour
	gifImage     = 0x2c
	gifTrailer   = 0x3b
)

const (
	// gifTicks is the number of units of delay in a second.
	gifTicks = 100
	// unstatedDelay is how long browsers show a picture whose delay is 0 or 1, in ticks.
	unstatedDelay = 10
)

// gifPicture is one image of a GIF. It is decoded as a GIF of its own, since image/gif reads only the first image or all.
type gifPicture struct {
	start, end int64  // of the image's block in the file
	control    []byte // its control extension, if it has one
	delay      int
	disposal   byte
}

// gifIndex says where the parts of a GIF are.
type gifIndex struct {
	header        []byte // up to the end of the global colour table
	width, height int
	pictures      []gifPicture
}

// gifScanner steps through blocks. After a failure it yields zeros, which end every loop.
type gifScanner struct {
	in     *bufio.Reader
	offset int64
	err    error
}

func (s *gifScanner) take(n int) []byte {
	data := make([]byte, n)
	if s.err == nil {
		n, s.err = io.ReadFull(s.in, data)
		s.offset += int64(n)
	}
	return data
}

// colourTable reads the table that a byte of flags announces.
func (s *gifScanner) colourTable(flags byte) []byte {
	if flags&0x80 == 0 {
		return nil
	}
	return s.take(3 << (flags&7 + 1))
}

// skipData passes over a run of blocks that each begin with their length.
func (s *gifScanner) skipData() {
	for n := int(s.take(1)[0]); n > 0 && s.err == nil; n = int(s.take(1)[0]) {
		n, s.err = s.in.Discard(n)
		s.offset += int64(n)
	}
}

func indexGIF(file io.Reader) (gifIndex, error) {
	s := gifScanner{in: bufio.NewReader(file)}
	screen := s.take(13) // the signature, the width at 6, the height at 8, the flags at 10, and two more bytes
	index := gifIndex{
		header: append(screen, s.colourTable(screen[10])...),
		width:  int(binary.LittleEndian.Uint16(screen[6:])), height: int(binary.LittleEndian.Uint16(screen[8:])),
	}
	var picture gifPicture
	for s.err == nil {
		start := s.offset
		switch kind := s.take(1)[0]; kind {
		case 0: // padding, which some writers leave between blocks
		case gifExtension:
			if s.take(1)[0] == gifControl {
				control := s.take(5) // the length, the flags, the delay and the transparent colour
				picture.control = slices.Concat([]byte{gifExtension, gifControl}, control, []byte{0})
				picture.disposal, picture.delay = control[1]>>2&7, int(binary.LittleEndian.Uint16(control[2:]))
			}
			s.skipData()
		case gifImage:
			s.colourTable(s.take(9)[8]) // the flags follow its rectangle
			s.take(1)                   // the size of a code
			if s.skipData(); s.err != nil {
				break
			}
			if len(index.pictures) == MaxFrames {
				return index, errTooLong
			}
			picture.start, picture.end = start, s.offset
			index.pictures, picture = append(index.pictures, picture), gifPicture{}
		case gifTrailer:
			if len(index.pictures) == 0 {
				return index, errors.New("the GIF holds no picture")
			}
			return index, checkSize(index.width, index.height)
		default:
			return index, fmt.Errorf("the GIF is broken at byte %d, in picture %d: no block begins with 0x%02x", start, len(index.pictures), kind)
		}
	}
	if s.err == io.EOF || s.err == io.ErrUnexpectedEOF {
		return index, fmt.Errorf("the GIF is cut short at byte %d, in picture %d; copy or export it again", s.offset, len(index.pictures))
	}
	return index, s.err
}

// delays returns how long each picture is shown. A delay of 1 is believed only beside delays of 2, as when they stand for 60 fps.
func (index gifIndex) delays() []int {
	fast := slices.ContainsFunc(index.pictures, func(p gifPicture) bool { return p.delay == 2 })
	delays := make([]int, len(index.pictures))
	for i, picture := range index.pictures {
		if delays[i] = picture.delay; picture.delay == 0 || picture.delay == 1 && !fast {
			delays[i] = unstatedDelay
		}
	}
	return delays
}

type gifDecoder struct {
	file io.ReaderAt
	gifIndex
	repeats []int
	// drawn counts the pictures drawn so far. The last of them covers the rectangle last, and is due for left more frames.
	drawn, left int
	last        image.Rectangle
	// beneath is the canvas before the last picture, if that is to be restored.
	canvas, beneath *image.YCbCr
}

func (r *Reader) openGIF() (err error) {
	d := &gifDecoder{file: r.file}
	if _, err := r.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if d.gifIndex, err = indexGIF(r.file); err != nil {
		return err
	}
	delays, total := d.delays(), 0
	r.Width, r.Height, r.FPS, r.decoder = d.width, d.height, usualRate(delays, gifTicks), d
	d.repeats, total = repeats(delays, gifTicks/r.FPS)
	d.canvas = image.NewYCbCr(image.Rect(0, 0, d.width, d.height), image.YCbCrSubsampleRatio444)
	whiten(d.canvas, d.canvas.Rect)
	return r.expect(float64(total))
}

func (d *gifDecoder) next() (*image.YCbCr, error) {
	for d.left == 0 {
		if d.drawn == len(d.pictures) {
			return nil, io.EOF
		}
		if d.drawn > 0 {
			d.dispose(d.pictures[d.drawn-1].disposal)
		}
		if err := d.draw(d.pictures[d.drawn]); err != nil {
			return nil, fmt.Errorf("the GIF is broken in picture %d, at byte %d: %w", d.drawn, d.pictures[d.drawn].start, err)
		}
		d.left = d.repeats[d.drawn]
		d.drawn++
	}
	d.left--
	return d.canvas, nil
}

func (d *gifDecoder) Close() error { return nil }

func (d *gifDecoder) dispose(disposal byte) {
	switch disposal {
	case gif.DisposalBackground: // browsers show the page there, not the GIF's background colour
		whiten(d.canvas, d.last)
	case gif.DisposalPrevious:
		d.canvas, d.beneath = d.beneath, d.canvas
	}
}

func (d *gifDecoder) draw(picture gifPicture) error {
	decoded, err := gif.Decode(io.MultiReader(bytes.NewReader(d.header), bytes.NewReader(picture.control),
		io.NewSectionReader(d.file, picture.start, picture.end-picture.start)))
	if err != nil {
		return err
	}
	if picture.disposal == gif.DisposalPrevious {
		if d.beneath == nil {
			d.beneath = image.NewYCbCr(d.canvas.Rect, image.YCbCrSubsampleRatio444)
		}
		copy(d.beneath.Y, d.canvas.Y)
		copy(d.beneath.Cb, d.canvas.Cb)
		copy(d.beneath.Cr, d.canvas.Cr)
	}
	patch := decoded.(*image.Paletted)
	var inks [256]color.YCbCr // zero where transparent, which studio range leaves free
	for i, entry := range patch.Palette {
		if r, g, b, a := entry.RGBA(); a > 0 {
			inks[i] = studio(uint8(r>>8), uint8(g>>8), uint8(b>>8))
		}
	}
	d.last = patch.Rect
	for y := range patch.Rect.Dy() {
		at := d.canvas.YOffset(patch.Rect.Min.X, patch.Rect.Min.Y+y)
		luma, cb, cr := d.canvas.Y[at:], d.canvas.Cb[at:], d.canvas.Cr[at:]
		for x, entry := range patch.Pix[y*patch.Stride:][:patch.Rect.Dx()] {
			if ink := inks[entry]; ink.Y != 0 {
				luma[x], cb[x], cr[x] = ink.Y, ink.Cb, ink.Cr
			}
		}
	}
	return nil
}
