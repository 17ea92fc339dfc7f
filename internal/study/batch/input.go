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
	"path/filepath"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/clips"
	"github.com/abigail/abigail/internal/clips/corrections"
	"github.com/abigail/abigail/internal/trace"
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

// Use opens the file, calls use, and returns the file's SHA-256 and any warnings. A panic in use
// becomes an error, so that the other files of a batch go ahead. The hash is "" if the file could not be read to its end.
func Use(file clips.File, stdin io.Reader, use func(*Input) error) (sum string, warnings []string, err error) {
	if file.Err != nil {
		return "", nil, file.Err
	}
	in, source := &Input{File: file, hash: sha256.New()}, stdin
	in.Corrections = corrections.Beside(file.Path)
	in.Footage = file.Path != clips.Stdin && trace.IsFootage(file.Path)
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
	in.Reader = bufio.NewReaderSize(io.TeeReader(source, in.hash), clips.HeadBytes)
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

// listing has a line for each frame in a folder of pictures, as sha256sum prints it. It stands for the folder's content.
func listing(tree filetree.Tree, folder string) (lines []byte) {
	frames, _, _ := footage.Frames(tree, folder) // opening the folder gives the cause
	for _, path := range frames {
		lines = fmt.Appendf(lines, "%s  %s\n", atomicfile.SumIn(tree, path), filepath.Base(path))
	}
	return lines
}

// SumOf returns the SHA-256 of a regular file or of a folder's [listing], or "" for anything that cannot be read twice.
func SumOf(path string) string {
	if path == clips.Stdin {
		return ""
	}
	return SumIn(filetree.Tree{}, path)
}

// SumIn is [SumOf] for a path in a tree.
func SumIn(tree filetree.Tree, path string) string {
	if tree.IsFolder(path) && footage.IsIn(tree, path) {
		return SumOfData(listing(tree, path))
	}
	return atomicfile.SumIn(tree, path)
}

// SumOfData returns the SHA-256 of data.
func SumOfData(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Portable shortens an absolute path to its last folder and name, since a result holds nobody's home directory.
func Portable(path string) string {
	if filepath.IsAbs(path) {
		path = filepath.Join(filepath.Base(filepath.Dir(path)), filepath.Base(path))
	}
	return filepath.ToSlash(path)
}

// PortableError words an error with the [Portable] form of the paths in it. It gives "" for nil.
func PortableError(err error, paths ...string) string {
	if err == nil {
		return ""
	}
	message := err.Error()
	for _, path := range paths {
		message = strings.ReplaceAll(message, path, Portable(path))
	}
	return message
}
