package batch

import (
	"bytes"
	"io"
	"os"
	"sync"
)

// buildIDBytes is how far into an executable Go's linker puts the build id, with room to spare.
const buildIDBytes = 64 << 10

// Build identifies the running program, so that two builds with one version number are told apart.
// It is "" if the executable cannot be read. Go's build id is a hash of the whole program and lies near
// the start of the file, so hashing that start is as good as hashing all of it, and far quicker.
var Build = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	head := make([]byte, buildIDBytes)
	if _, err := io.ReadFull(file, head); err != nil {
		return ""
	}
	const elfNote = "\x04\x00\x00\x00Go\x00\x00"
	if bytes.Contains(head, []byte(elfNote)) || bytes.Contains(head, []byte("\xff Go build ID: \"")) {
		return SumOfData(head)
	}
	return SumOf(path)
})
