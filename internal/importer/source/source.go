// Package source opens the files that are imported: zipped or not, in any common encoding, one by one or numbered in a folder.
package source

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/abigail/abigail/internal/base/textenc"
)

// Limits on the unzipped size of a file.
const (
	// MaxFile is for a file that holds a whole recording.
	MaxFile = 2047 << 20
	// MaxFrameFile is for a file that holds one frame.
	MaxFrameFile = 64 << 20
	// freeUnzipped is what any packed file may grow to, and growth what each of its bytes adds to that. Tracks pack to no less than a fiftieth.
	freeUnzipped, growth = 128 << 20, 100
)

// ErrEmpty is the error for a file that holds nothing but white space.
var ErrEmpty = errors.New("the file is empty")

// ReadFile returns the text of a file, as [Read] does. Its errors start with the path.
func ReadFile(path string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Failure(path, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > int64(limit) {
		return nil, Failure(path, tooLarge(limit))
	}
	text, _, err := Read(file, limit)
	return text, Failure(path, err)
}

// Failure puts a path before an error, once.
func Failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Read returns text as [textenc.Decode] does. It unpacks gzip, and takes the annotations.xml out of a ZIP archive.
// It also returns the number of bytes that were read.
func Read(r io.Reader, limit int) (text []byte, stored int64, err error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		err = tooLarge(limit)
	}
	if err == nil {
		text, err = decode(data, int(min(int64(limit), freeUnzipped+growth*int64(len(data)))))
	}
	return text, int64(len(data)), err
}

func decode(data []byte, limit int) (_ []byte, err error) {
	switch {
	case bytes.HasPrefix(data, []byte(textenc.GzipMagic)):
		data, err = gunzip(data, limit)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		data, err = unzip(data, limit)
	case bytes.HasPrefix(data, []byte("\x89HDF")):
		err = errors.New("this is an HDF5 file; get a CSV file from DeepLabCut with analyze_videos(..., save_as_csv=True), or from SLEAP with Export Analysis CSV")
	}
	if err == nil {
		data, _, err = textenc.Decode(data)
	}
	switch {
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(data)) == 0:
		return nil, ErrEmpty
	case bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("this is binary data, not text; export the tracks as CSV, JSON, XML, BVH or SVG")
	}
	return data, nil
}

func tooLarge(limit int) error {
	return fmt.Errorf("the file is larger than the limit of %d MiB unzipped", limit>>20)
}

// unpack reads a stream twice: to measure it, and then into just the memory that it needs.
func unpack(open func() (io.ReadCloser, error), limit int) ([]byte, error) {
	r, err := open()
	if err != nil {
		return nil, errors.New("the packed data's header is damaged or truncated")
	}
	defer r.Close()
	size, err := io.Copy(io.Discard, io.LimitReader(r, int64(limit)+1))
	switch {
	case size > int64(limit):
		return nil, tooLarge(limit)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errors.New("the packed data ends too soon: the file is truncated")
	case err != nil:
		return nil, err
	}
	if r, err = open(); err != nil {
		return nil, err
	}
	defer r.Close()
	data := make([]byte, size)
	_, err = io.ReadFull(r, data)
	return data, err
}

func gunzip(data []byte, limit int) ([]byte, error) {
	return unpack(func() (io.ReadCloser, error) { return gzip.NewReader(bytes.NewReader(data)) }, limit)
}

func unzip(data []byte, limit int) ([]byte, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("the ZIP archive is damaged or truncated")
	}
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return strings.EqualFold(path.Base(f.Name), "annotations.xml") })
	switch {
	case slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" || f.Name == "content.xml" }):
		return nil, errors.New("this is a spreadsheet; save it as CSV")
	case i < 0:
		return nil, errors.New("this ZIP archive has no annotations.xml from CVAT; unzip it, and import the file or folder in it")
	case archive.File[i].UncompressedSize64 > uint64(limit):
		return nil, tooLarge(limit)
	}
	return unpack(archive.File[i].Open, limit)
}
