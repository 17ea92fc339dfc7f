package source

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/importer/drawing"
	"github.com/abigail/abigail/movie"
)

// FrameFile is a file that holds one frame.
type FrameFile struct {
	Path  string
	Frame int
}

// List returns the names in a folder that have an extension, gzipped or not. Hidden files are left out.
func List(folder, extension string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() && !strings.HasPrefix(name, ".") && strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".gz"), extension) {
			names = append(names, name)
		}
	}
	return names, Failure(folder, err)
}

// Size returns the bytes that a file, or the files in a folder, take on disk. What cannot be read counts as nothing.
func Size(path string) (size int64) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return info.Size()
	}
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(path, entry.Name())); err == nil && !info.IsDir() {
			size += info.Size()
		}
	}
	return size
}

// Frames returns a folder's files in order of frame, which is the last run of digits in a name.
// It warns of the files that have no number. A lone file is frame 0.
func Frames(path, extension string, d *drawing.Drawing) (files []FrameFile, err error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []FrameFile{{path, 0}}, Failure(path, err)
	}
	names, err := List(path, extension)
	if err != nil {
		return nil, err
	}
	var series string
	var skipped []string
	for _, name := range names {
		prefix, digits := splitNumber(name)
		frame, err := strconv.Atoi(digits)
		switch {
		case digits == "":
			skipped = append(skipped, name)
			continue
		case err != nil || frame >= movie.MaxFrames:
			return nil, fmt.Errorf("%s: frame %s is beyond the limit of %d frames", filepath.Join(path, name), digits, movie.MaxFrames)
		case len(files) > 0 && prefix != series:
			return nil, fmt.Errorf("%s: %q and %q belong to different recordings; give each recording a folder of its own", path, filepath.Base(files[0].Path), name)
		}
		series = prefix
		files = append(files, FrameFile{filepath.Join(path, name), frame})
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: no %s file here has a frame number in its name, as in frame-001%s", path, extension, extension)
	}
	slices.SortStableFunc(files, func(a, b FrameFile) int { return cmp.Compare(a.Frame, b.Frame) })
	for i := 1; i < len(files); i++ {
		if a, b := files[i-1], files[i]; a.Frame == b.Frame {
			return nil, fmt.Errorf("%s: %q and %q are both frame %d; remove one", path, filepath.Base(a.Path), filepath.Base(b.Path), a.Frame)
		}
	}
	if len(skipped) > 0 {
		d.Warnf("skipped files with no frame number: %s", drawing.List(skipped))
	}
	return files, nil
}

// splitNumber returns a name's last run of digits, and what comes before it.
func splitNumber(name string) (prefix, digits string) {
	const decimal = "0123456789"
	head := name[:strings.LastIndexAny(name, decimal)+1]
	prefix = strings.TrimRight(head, decimal)
	return prefix, head[len(prefix):]
}
