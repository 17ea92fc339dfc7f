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
)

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
	text, err := Read(file, limit)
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
func Read(r io.Reader, limit int) ([]byte, error) {
	data, err := readAll(r, limit)
	switch {
	case err != nil:
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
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
		return nil, errors.New("the file is empty")
	case bytes.IndexByte(data, 0) >= 0:
		return nil, errors.New("this is binary data, not text; export the tracks as CSV, JSON, XML, BVH or SVG")
	}
	return data, nil
}

func tooLarge(limit int) error {
	return fmt.Errorf("the file is larger than the limit of %d MiB unzipped", limit>>20)
}

func readAll(r io.Reader, limit int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(limit)+1))
	if len(data) > limit {
		return nil, tooLarge(limit)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the packed data ends too soon: the file is truncated")
	}
	return data, err
}

func gunzip(data []byte, limit int) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, errors.New("the gzip header is damaged or truncated")
	}
	return readAll(r, limit)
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
	r, err := archive.File[i].Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return readAll(r, limit)
}
