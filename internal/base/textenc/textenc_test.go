package textenc

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"testing"
	"unicode/utf8"
)

var encodings = []string{"aé", "\xef\xbb\xbfaé", "\xff\xfea\x00\xe9\x00", "\xfe\xff\x00a\x00\xe9", "a\x00\xe9\x00", "\x00a\x00\xe9", "\xff\xfe\x00\x00a\x00\x00\x00\xe9\x00\x00\x00", "\x00\x00\xfe\xff\x00\x00\x00a\x00\x00\x00\xe9"}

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

func TestDecode(t *testing.T) {
	ascii := strings.Repeat("a,b\n", 5000)
	decodings := map[string]string{
		"\x8a\xe1rka \x96 left":       "Šárka – left",
		ascii + "caf\xe9":             ascii + "café",
		ascii + "café":                ascii + "café",
		"\xd6\x93" + ascii + "\xe9":   "Ö“" + ascii + "é", // its first letters would pass for UTF-8
		strings.Repeat("끼", 2000):     strings.Repeat("끼", 2000),
		`é<meta charset="shift_jis">`: `é<meta charset="shift_jis">`,
		"\uFEFFa\n\xe9":               "a\né",
		"ab\uFFFD":                    "ab\uFFFD",
		"a\r\nb\rc\n":                 "a\nb\nc\n",
	}
	for _, text := range encodings {
		decodings[text] = "aé"
	}
	for data, want := range decodings {
		got, note, err := Decode([]byte(data))
		assumed := !utf8.ValidString(data) && !strings.Contains(data, "\x00")
		if err != nil || string(got) != want || (note != "") != assumed {
			t.Errorf("%.20q gave %.20q, %q, %v", data, got, note, err)
		}
	}
}

func FuzzReaderAgrees(f *testing.F) {
	for _, text := range encodings {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, _, err := Decode(data); err == nil && !utf8.Valid(text) {
			t.Errorf("%q is not UTF-8", text)
		}
		want, err := UTF8(data)
		if got, _ := io.ReadAll(Reader(bufio.NewReader(bytes.NewReader(data)))); err == nil && !bytes.Equal(got, want) {
			t.Errorf("%q as a stream, %q whole", got, want)
		}
	})
}
