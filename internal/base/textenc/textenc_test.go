package textenc

import (
	"bufio"
	"bytes"
	"io"
	"testing"
)

var encodings = []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9", "a\x00\xe9\x00", "\xff\xfe\x00\x00a\x00\x00\x00\xe9\x00\x00\x00"}

func TestUTF8(t *testing.T) {
	for _, text := range encodings {
		if got, err := UTF8([]byte(text)); err != nil || string(got) != "aé" {
			t.Errorf("%q gave %q, %v", text, got, err)
		}
	}
	if _, err := UTF8([]byte("\xff\xfea\x00b")); err == nil {
		t.Error("half a character is taken")
	}
}

func FuzzReaderAgrees(f *testing.F) {
	for _, text := range encodings {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		want, err := UTF8(data)
		if got, _ := io.ReadAll(Reader(bufio.NewReader(bytes.NewReader(data)))); err == nil && !bytes.Equal(got, want) {
			t.Errorf("%q as a stream, %q whole", got, want)
		}
	})
}
