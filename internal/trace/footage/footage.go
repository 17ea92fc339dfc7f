// Package footage decodes a video, a picture or a folder of pictures into frames at one even rate, a frame at a time.
package footage

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/movie"
)

const (
	// maxPixels bounds a frame. It admits 4K video, upright or on its side.
	maxPixels = 4096 * 4096
	// MaxFrames bounds the length, at the even rate: an hour at 30 fps.
	MaxFrames = 108_000
)

var errTooLong = fmt.Errorf("it runs past the limit of %d frames; cut it into clips", MaxFrames)

var (
	pictureEndings = []string{".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff"}
	videoEndings   = []string{".mp4", ".webm", ".mov", ".gif", ".m4v", ".mkv", ".avi", ".ogv", ".mpg", ".mpeg", ".wmv", ".flv", ".apng"}
)

// Endings returns the endings of the names of videos and pictures, in lower case and then in upper case.
func Endings() []string {
	endings := slices.Concat(videoEndings, pictureEndings)
	for _, ending := range endings {
		endings = append(endings, strings.ToUpper(ending))
	}
	return endings
}

// IsPicture reports whether a file is named like a still picture.
func IsPicture(path string) bool {
	return slices.Contains(pictureEndings, strings.ToLower(filepath.Ext(path)))
}

// IsVideo reports whether a file is named like a video, which a GIF is.
func IsVideo(path string) bool {
	return slices.Contains(videoEndings, strings.ToLower(filepath.Ext(path)))
}

// IsIn reports whether a path in a tree is named like a video or a picture, or is a folder that holds numbered pictures.
func IsIn(tree filetree.Tree, path string) bool {
	if !tree.IsFolder(path) {
		return IsVideo(path) || IsPicture(path)
	}
	entries, _ := tree.ReadDir(path) // a folder that cannot be read shows no pictures
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		_, _, numbered := FrameNumber(entry.Name())
		return numbered
	})
}

// NameOf is [movie.NameOf] for footage too: the NAME of NAME.mp4 or of a folder.
func NameOf(path string) string {
	name := filepath.Base(path)
	if name == "." || name == ".." {
		if whole, err := filepath.Abs(path); err == nil {
			return filepath.Base(whole)
		}
	}
	if stem := strings.TrimSuffix(name, filepath.Ext(name)); stem != "" && (IsVideo(name) || IsPicture(name)) {
		return stem
	}
	return movie.NameOf(name)
}

// Options are the choices in decoding. The zero value is ready for use.
type Options struct {
	// FPS, if above zero, is the rate at which the frames are taken to run, whatever the file says.
	// Without it, pictures run at [movie.DefaultFPS].
	FPS float64
	// Tree is where the path is looked up.
	Tree filetree.Tree
}

// Progress is told of each frame of the footage at a path, and of its closing. The total is an estimate, or 0 if the file does not state its length.
type Progress func(path string, done, total int, closed bool)

type progressKey struct{}

// WithProgress returns a context under which all footage reports its progress, from whichever goroutine reads it.
func WithProgress(ctx context.Context, p Progress) context.Context {
	return context.WithValue(ctx, progressKey{}, p)
}

// Reader gives the frames of one piece of footage.
type Reader struct {
	// Width and Height are in square pixels, the right way up.
	Width, Height int
	FPS           float64
	// Warnings tell the user what was left out or assumed.
	Warnings []string

	ctx  context.Context
	tree filetree.Tree
	path string
	// file is nil for a folder.
	file     *os.File
	decoder  decoder
	progress Progress
	done     int
	total    int
	err      error
}

// decoder is one kind of footage. Its errors do not name the path.
type decoder interface {
	next() (*image.YCbCr, error)
	Close() error
}

// Open starts to decode a file or a folder. The kind of a file is told from its content. Errors begin with the path.
func Open(ctx context.Context, path string, options Options) (*Reader, error) {
	r := &Reader{ctx: ctx, tree: options.Tree, path: path, progress: func(string, int, int, bool) {}, FPS: movie.DefaultFPS}
	if p, ok := ctx.Value(progressKey{}).(Progress); ok {
		r.progress = p
	}
	if err := r.open(options); err != nil {
		r.closeFile()
		return nil, r.Locate(err)
	}
	if options.FPS > 0 {
		r.FPS = options.FPS
	}
	return r, nil
}

func (r *Reader) open(options Options) error {
	info, err := r.tree.Stat(r.path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return r.openFolder(options.FPS > 0)
	case !info.Mode().IsRegular():
		return errors.New("a video or a picture must be a file, not a pipe or a device")
	case info.Size() == 0:
		return errors.New("the file is empty")
	}
	if r.file, err = r.tree.Open(r.path); err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(r.file, headBytes))
	switch {
	case err != nil:
		return err
	case isGIF(head):
		return r.openGIF()
	case isLFSPointer(head):
		return errors.New("this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`")
	case isStill(head), IsPicture(r.path) && !isAnimatedPNG(head):
		return r.openPictures([]string{r.path})
	case strings.EqualFold(filepath.Ext(r.path), ".gif") && !isContainer(head):
		return errors.New("this is not a GIF: it does not begin with GIF87a or GIF89a")
	}
	return r.openVideo(head)
}

// Next returns the next frame, or [io.EOF] after the last. There is at least one. The picture has its origin at 0,0, is
// 4:2:0 or 4:4:4, and is in studio range: Y from 16 to 235. It is valid until the next call, and must not be written to.
func (r *Reader) Next() (*image.YCbCr, error) {
	if r.err != nil {
		return nil, r.err
	}
	picture, err := r.decoder.next()
	switch {
	case r.ctx.Err() != nil:
		r.err = r.ctx.Err()
	case err == io.EOF:
		r.err = err
	case err != nil:
		r.err = r.Locate(err)
	case r.done == MaxFrames:
		r.err = r.Locate(errTooLong)
	}
	if r.err != nil {
		return nil, r.err
	}
	r.done++
	r.progress(r.path, r.done, r.total, false)
	return picture, nil
}

// Close ends the decoding, at any point.
func (r *Reader) Close() error {
	r.progress(r.path, r.done, r.total, true)
	defer r.closeFile()
	return r.decoder.Close()
}

func (r *Reader) closeFile() {
	if r.file != nil {
		r.file.Close()
	}
}

// Locate puts the path before an error, unless [Reader.Next] gave it.
func (r *Reader) Locate(err error) error {
	if r.ctx.Err() != nil {
		return r.ctx.Err()
	}
	if err == r.err {
		return err
	}
	if failure, ok := err.(*fs.PathError); ok && failure.Path == r.path {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", r.path, err)
}

func checkSize(width, height int) error {
	switch {
	case width <= 0 || height <= 0:
		return fmt.Errorf("a picture of %d×%d pixels shows nothing", width, height)
	case float64(width)*float64(height) > maxPixels:
		return fmt.Errorf("a picture of %d×%d pixels is past the limit of %d pixels (4096×4096); scale it down", width, height, maxPixels)
	}
	return nil
}

// expect notes the length, unless that is past the limit.
func (r *Reader) expect(frames float64) error {
	if frames = math.Round(frames); frames > MaxFrames {
		return fmt.Errorf("its %.0f frames are past the limit of %d; cut it into clips", frames, MaxFrames)
	}
	r.total = int(frames)
	return nil
}
