// Package textenc turns the text files that people have into UTF-8.
package textenc

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\xef\xbb\xbf"

// UTF8 drops a byte order mark and converts UTF-16 and UTF-32. Anything else is returned as it is, unchecked.
func UTF8(data []byte) ([]byte, error) {
	wide := wideEncoding(data)
	if wide == nil {
		return bytes.TrimPrefix(data, []byte(byteOrderMark)), nil
	}
	if len(data)%2 != 0 {
		return nil, errors.New("the file ends in the middle of a UTF-16 character; it may be cut short")
	}
	return wide.NewDecoder().Bytes(data)
}

// Reader is [UTF8] for a stream.
func Reader(r *bufio.Reader) io.Reader {
	head, _ := r.Peek(4) // a failure shows again at the first read
	if wide := wideEncoding(head); wide != nil {
		return wide.NewDecoder().Reader(r)
	}
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		r.Discard(len(byteOrderMark))
	}
	return r
}

// wideEncoding recognises UTF-16 and UTF-32 by their mark, and unmarked UTF-16 by the zeros beside ASCII letters.
func wideEncoding(head []byte) encoding.Encoding {
	starts := func(mark string) bool { return bytes.HasPrefix(head, []byte(mark)) }
	zerosAt := func(i int) bool {
		return len(head) >= 4 && head[i] == 0 && head[i+2] == 0 && head[1-i] != 0 && head[3-i] != 0
	}
	switch {
	case starts("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case starts("\xff\xfe"), zerosAt(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case starts("\xfe\xff"), zerosAt(0):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}
