// Package textenc turns the text files that people have into UTF-8.
package textenc

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
)

// headBytes is the length of the longest byte order mark.
const headBytes = 4

// GzipMagic begins every gzip file, which must be unpacked before it is text.
const GzipMagic = "\x1f\x8b"

// Decode is [UTF8] for files from spreadsheets and editors: what is not Unicode is Windows-1252, and lines
// end as on Unix. The note is for the user, and empty unless that encoding was assumed.
func Decode(data []byte) (text []byte, note string, err error) {
	if text, err = UTF8(data); !utf8.Valid(text) {
		text, err = charmap.Windows1252.NewDecoder().Bytes(text)
		note = "the file is not UTF-8 or UTF-16, and was read as Windows-1252; save it as UTF-8 if letters look wrong"
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text, note, err
}

// UTF8 converts any form of Unicode, and drops its byte order mark. Other bytes pass unchecked.
func UTF8(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(decoder(data), data)
	if replacement := []byte("\uFFFD"); len(data)%2 != 0 && bytes.HasSuffix(text, replacement) && !bytes.HasSuffix(data, replacement) {
		return nil, errors.New("the file ends in the middle of a UTF-16 character; it may be cut short")
	}
	return text, err
}

// Reader is [UTF8] for a stream.
func Reader(r *bufio.Reader) io.Reader {
	head, _ := r.Peek(headBytes) // a failure shows again at the first read
	return transform.NewReader(r, decoder(head))
}

// decoder leaves the choice to [unicode.BOMOverride], but for two forms that it does not know and that
// users' stored files may have: UTF-32, and UTF-16 without a mark, whose first letter has a zero beside it.
func decoder(head []byte) transform.Transformer {
	unmarked := encoding.Nop
	switch {
	case len(head) < headBytes:
	case string(head[:headBytes]) == "\xff\xfe\x00\x00", string(head[:headBytes]) == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM).NewDecoder()
	case head[0] == 0 && head[1] != 0:
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case head[0] != 0 && head[1] == 0:
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return unicode.BOMOverride(unmarked.NewDecoder())
}
