package viewer

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/binary"
)

// blockFrames is the number of frames that the page decodes at a time. It is BLOCK in web/data.js.
const blockFrames = 128

// series packs a list of whole numbers for each frame.
//
// A block is its length in bytes, its number of frames, the lists' lengths, and then their first
// numbers, their second numbers and so on. Lengths and numbers are signed varints of the change from
// the frame before, and a run of no change is a zero and a count. What stands still thus costs nothing.
type series struct {
	packed []byte
	// values holds the open block's lists end to end, and ends where each stops.
	values []int32
	ends   []int
	block  []byte
	zeros  uint64
}

func (s *series) add(values ...int32) { s.values = append(s.values, values...) }

func (s *series) endFrame() {
	if s.ends = append(s.ends, len(s.values)); len(s.ends) == blockFrames {
		s.endBlock()
	}
}

func (s *series) endBlock() {
	s.block = binary.AppendUvarint(s.block[:0], uint64(len(s.ends)))
	rows := make([][]int32, len(s.ends))
	start, length, longest := 0, 0, 0
	for i, end := range s.ends {
		rows[i], start = s.values[start:end], end
		s.change(int32(len(rows[i]) - length))
		length = len(rows[i])
		longest = max(longest, length)
	}
	for column := range longest {
		var before int32
		for _, row := range rows {
			if column < len(row) {
				s.change(row[column] - before)
				before = row[column]
			}
		}
	}
	s.endZeros()
	s.packed = append(binary.AppendUvarint(s.packed, uint64(len(s.block))), s.block...)
	s.values, s.ends = s.values[:0], s.ends[:0]
}

func (s *series) change(difference int32) {
	if difference == 0 {
		s.zeros++
		return
	}
	s.endZeros()
	s.block = binary.AppendVarint(s.block, int64(difference))
}

func (s *series) endZeros() {
	if s.zeros > 0 {
		s.block, s.zeros = binary.AppendUvarint(append(s.block, 0), s.zeros), 0
	}
}

// bytes returns all the blocks.
func (s *series) bytes() []byte {
	if len(s.ends) > 0 {
		s.endBlock()
	}
	return s.packed
}

// mostUnzipped is the most bytes of data that a page holds as they are. A browser unzips only after it has shown
// the page, so one with zipped data is blank at first, and in a screenshot that is taken on loading.
const mostUnzipped = 1 << 20

// pack puts the story and the series into the head, zipped if they are large. unpack in web/data.js undoes that.
func (h *head) pack(story []byte, all map[string][]byte) {
	size := len(story)
	for _, s := range all {
		size += len(s)
	}
	packed := func(data []byte) string {
		if h.Zipped {
			data = zip(data)
		}
		return base64.StdEncoding.EncodeToString(data)
	}
	h.Zipped = size > mostUnzipped
	h.Story, h.Series = packed(story), map[string]string{}
	for name, s := range all {
		h.Series[name] = packed(s)
	}
}

func zip(data []byte) []byte {
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	zipper.Write(data) // a buffer takes every write
	zipper.Close()
	return zipped.Bytes()
}
