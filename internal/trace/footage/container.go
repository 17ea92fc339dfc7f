package footage

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"math/bits"
	"os"
)

// headBytes is enough for the signature of a file, and the chunks that a PNG has before its pixels.
const headBytes = 64 << 10

func has(head []byte, offset int, signature string) bool {
	return len(head) >= offset && bytes.HasPrefix(head[offset:], []byte(signature))
}

func isGIF(head []byte) bool        { return has(head, 0, "GIF87a") || has(head, 0, "GIF89a") }
func isLFSPointer(head []byte) bool { return has(head, 0, "version https://git-lfs") }
func isMP4(head []byte) bool        { return has(head, 4, "ftyp") }
func isMatroska(head []byte) bool   { return has(head, 0, "\x1a\x45\xdf\xa3") }
func isAVI(head []byte) bool        { return has(head, 0, "RIFF") && has(head, 8, "AVI ") }
func isContainer(head []byte) bool  { return isMP4(head) || isMatroska(head) || isAVI(head) }

// Begins reports whether the first bytes of a file are those of a common kind of video or picture.
func Begins(head []byte) bool {
	return isGIF(head) || isContainer(head) || has(head, 0, "\x89PNG") || has(head, 0, "\xff\xd8\xff")
}

func isAnimatedPNG(head []byte) bool {
	beforePixels, _, _ := bytes.Cut(head, []byte("IDAT"))
	return has(head, 0, "\x89PNG") && bytes.Contains(beforePixels, []byte("\x00\x00\x00\x08acTL"))
}

func isStill(head []byte) bool {
	_, _, err := image.DecodeConfig(bytes.NewReader(head))
	return err == nil && !isAnimatedPNG(head)
}

// checkWhole refuses a video that is shorter than its container says. ffmpeg would find that only on reaching the cut.
func checkWhole(file *os.File) error {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	if stated := statedSize(file); stated > uint64(size) {
		return fmt.Errorf("the video is cut short: it ends at byte %d of at least %d; copy or export it again", size, stated)
	}
	return nil
}

// statedSize returns the byte at which a container says that its frames end, or 0 if it does not say.
func statedSize(file io.ReaderAt) uint64 {
	at := func(offset uint64) []byte { // zeros stand for what is past the end
		header := make([]byte, 16)
		_, _ = file.ReadAt(header, int64(offset))
		return header
	}
	head := at(0)
	switch {
	case isAVI(head):
		const unknown = 1<<32 - 1
		if size := binary.LittleEndian.Uint32(head[4:]); size != unknown {
			return 8 + uint64(size)
		}
	case isMatroska(head): // two elements: the header, and the segment that holds all else
		first, _ := elementSize(head)
		if second, known := elementSize(at(first)); known && has(at(first), 0, "\x18\x53\x80\x67") {
			return first + second
		}
	case isMP4(head): // boxes, each with its size and its kind
		const mostBoxes = 64 // the frames are among the first few
		offset := uint64(0)
		for range mostBoxes {
			box := at(offset)
			size := uint64(binary.BigEndian.Uint32(box))
			if size == 1 {
				size = binary.BigEndian.Uint64(box[8:])
			}
			if offset += size; has(box, 4, "mdat") && size > 0 {
				return offset
			}
		}
	}
	return 0
}

// elementSize returns the size of an EBML element with an id of four bytes, header included. A live recording leaves it unknown.
func elementSize(header []byte) (size uint64, known bool) {
	length := min(bits.LeadingZeros8(header[4])+1, 8)
	allOnes := uint64(1)<<(7*length) - 1
	content := binary.BigEndian.Uint64(header[4:]) >> (64 - 8*length) & allOnes
	return 4 + uint64(length) + content, content != allOnes
}
