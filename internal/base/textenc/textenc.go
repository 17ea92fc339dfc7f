// Package textenc turns the text files that people have into UTF-8.
package textenc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	byteOrderMark = "\uFEFF"
	// headBytes is the length of the longest byte order mark.
	headBytes = 4
	// sampleBytes is as much as [charset.DetermineEncoding] looks at.
	sampleBytes = 1024
)

// Decode returns a text file as UTF-8 with Unix line ends and no byte order mark. It takes what a browser
// takes: Unicode, and otherwise Windows-1252. The note is for the user, and empty unless that was assumed.
func Decode(data []byte) (text []byte, note string, err error) {
	from, name := identify(data, sample(data))
	if text, err = convert(data, from, name); err != nil {
		return nil, "", err
	}
	if !utf8.Valid(text) {
		return nil, "", mixed(text)
	}
	if name == "windows-1252" && len(text) != len(data) {
		note = "the file is not UTF-8 or UTF-16, and was read as Windows-1252; save it as UTF-8 if letters look wrong"
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return text, note, nil
}

// UTF8 is for JSON, which is Unicode by definition. It goes by the first bytes alone, and checks nothing.
func UTF8(data []byte) ([]byte, error) {
	from, name := identifyUnicode(data[:min(len(data), headBytes)])
	return convert(data, from, name)
}

// Reader is [UTF8] for a stream.
func Reader(r *bufio.Reader) io.Reader {
	head, _ := r.Peek(headBytes) // a failure shows again at the first read
	if from, name := identifyUnicode(head); name != "utf-8" {
		r = bufio.NewReader(from.NewDecoder().Reader(r))
		head, _ = r.Peek(headBytes)
	}
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		r.Discard(len(byteOrderMark))
	}
	return r
}

// sample gathers the first stretches that are not ASCII, however far into a file they come: only they tell encodings apart.
func sample(data []byte) (stretches []byte) {
	for stretch := range bytes.FieldsFuncSeq(data, func(r rune) bool { return r < utf8.RuneSelf }) {
		if stretches = append(append(stretches, stretch[:min(len(stretch), sampleBytes)]...), ' '); len(stretches) >= sampleBytes {
			break
		}
	}
	return stretches
}

// identify returns the encoding of a file and its name. Browsers know neither UTF-32 nor UTF-16
// without a mark, so the first cases are for those.
func identify(head, sample []byte) (encoding.Encoding, string) {
	zerosAt := func(i int) bool {
		return len(head) >= headBytes && head[i] == 0 && head[i+2] == 0 && head[1-i] != 0 && head[3-i] != 0
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM), "utf-32"
	case zerosAt(0):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "utf-16be"
	case zerosAt(1):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "utf-16le"
	case len(sample) == 0:
		return encoding.Nop, "utf-8"
	}
	from, name, _ := charset.DetermineEncoding(sample, "")
	return from, name
}

func identifyUnicode(head []byte) (encoding.Encoding, string) {
	if from, name := identify(head, sample(head[:min(len(head), 2)])); name != "windows-1252" {
		return from, name
	}
	return encoding.Nop, "utf-8"
}

func convert(data []byte, from encoding.Encoding, name string) (text []byte, err error) {
	if isWide := name != "utf-8" && name != "windows-1252"; isWide && len(data)%2 != 0 {
		return nil, errors.New("the file ends in the middle of a UTF-16 character; it may be cut short")
	}
	if name != "utf-8" {
		data, err = from.NewDecoder().Bytes(data)
	}
	return bytes.TrimPrefix(data, []byte(byteOrderMark)), err
}

// mixed locates the first line that is not UTF-8.
func mixed(text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) {
			break
		}
	}
	return fmt.Errorf("line %d: the file starts as UTF-8, but this line is in another encoding; save all of it as UTF-8", number)
}
