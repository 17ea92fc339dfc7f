package batch

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"sync"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/trace/footage"
)

// Input is an open file that is hashed as it is read.
type Input struct {
	clips.File
	*bufio.Reader
	// Warnings is where whoever reads the file leaves what its owner should know.
	Warnings []string

	// Footage says that the input must be opened by its path. What is read of a folder is only its [listing].
	Footage bool
	// Corrections is the file of that kind beside the input, as it was when the input was opened.
	Corrections corrections.Stored

	hash    hash.Hash
	regular bool
}

// readers keeps the buffers from one input to the next.
var readers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, clips.HeadBytes) }}

// Use opens the file, calls use, and returns the file's SHA-256 and any warnings. A panic in use
// becomes an error, so that the other files of a batch go ahead. The hash is "" if the file could not be read to its end.
func Use(file clips.File, stdin io.Reader, use func(*Input) error) (sum string, warnings []string, err error) {
	if file.Err != nil {
		return "", nil, file.Err
	}
	in, source := &Input{File: file, hash: sha256.New()}, stdin
	in.Corrections = corrections.Beside(file.Path)
	in.Footage = file.Path != clips.Stdin && footage.IsIn(filetree.Tree{}, file.Path)
	switch {
	case file.Path == clips.Stdin:
		in.Path = file.Name
	case in.Footage && clips.IsFolder(file.Path):
		source, in.regular = bytes.NewReader(listing(filetree.Tree{}, file.Path)), true
	default:
		opened, err := os.Open(file.Path)
		if err != nil {
			return "", nil, clips.Located(file.Path, err)
		}
		defer opened.Close()
		info, err := opened.Stat()
		source, in.regular = opened, err == nil && info.Mode().IsRegular()
	}
	in.Reader = readers.Get().(*bufio.Reader)
	in.Reset(io.TeeReader(source, in.hash))
	defer readers.Put(in.Reader)
	if in.regular && !in.Footage {
		head, _ := in.Peek(in.Size()) // a failure shows again in reading
		in.Footage = footage.Begins(head)
	}
	if err = Recovering(func() error { return use(in) }); errors.Is(err, errPanic) {
		err = fmt.Errorf("%s: %w", in.Path, err)
	}
	if err == nil || in.regular { // a pipe of rubbish may never end
		sum = in.Sum()
	}
	return sum, in.Warnings, err
}

var errPanic = errors.New("internal error")

// Recovering turns a panic into an error, so that one clip cannot end the work on all.
func Recovering(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v); please report it with this file", errPanic, cause)
		}
	}()
	return work()
}

// Sum reads what is left of the file and returns its SHA-256, or "" if it cannot be read.
func (in *Input) Sum() string {
	if _, err := in.WriteTo(io.Discard); err != nil {
		return ""
	}
	return hex.EncodeToString(in.hash.Sum(nil))
}
