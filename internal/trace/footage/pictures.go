package footage

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/disintegration/imaging"
	"github.com/abigail/abigail/internal/base/filetree"
)

// numberedName splits a name around its last number, as in "walk-007.png" and "walk (7).png".
var numberedName = regexp.MustCompile(`^(.*?)(\d{1,18})(\D*)\.[^.]+$`)

// FrameNumber returns the last number in the name of a picture, and the rest of the name, which the frames of one series
// share. A hidden file is no frame.
func FrameNumber(name string) (series string, number int, ok bool) {
	if strings.HasPrefix(name, ".") || !IsPicture(name) {
		return "", 0, false
	}
	parts := numberedName.FindStringSubmatch(name)
	if parts == nil {
		return "", 0, false
	}
	number, err := strconv.Atoi(parts[2])
	return parts[1] + "#" + parts[3], number, err == nil
}

// Frames returns the numbered pictures in a folder, in the order of their numbers, and warnings of what seems to be amiss.
// Its errors do not name the folder.
func Frames(tree filetree.Tree, folder string) (paths, warnings []string, err error) {
	entries, err := tree.ReadDir(folder)
	if err != nil {
		return nil, nil, err
	}
	type frame struct {
		name, series string
		number       int
	}
	var frames []frame
	for _, entry := range entries {
		name := entry.Name()
		if series, number, ok := FrameNumber(name); ok {
			frames = append(frames, frame{name, series, number})
		} else if IsPicture(name) && !strings.HasPrefix(name, ".") {
			warnings = append(warnings, fmt.Sprintf("%q has no frame number in its name, and is left out", name))
		}
	}
	if len(frames) == 0 {
		return nil, nil, errors.New("no picture here has a frame number in its name, as in frame-001.png")
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return cmp.Compare(a.number, b.number) })
	even := true
	for i, this := range frames {
		paths = append(paths, filepath.Join(folder, this.name))
		if i == 0 {
			continue
		}
		switch before := frames[i-1]; {
		case this.series != before.series:
			return nil, nil, fmt.Errorf("%q and %q belong to different animations; give each a folder of its own, or name the pictures one by one", before.name, this.name)
		case this.number == before.number:
			return nil, nil, fmt.Errorf("%q and %q are both frame %d; remove one", before.name, this.name, this.number)
		case even && this.number-before.number != frames[1].number-frames[0].number:
			even = false
			warnings = append(warnings, fmt.Sprintf("the numbers of %q, %q and %q are not evenly spaced; each picture is taken as one frame",
				frames[i-2].name, before.name, this.name))
		}
	}
	return paths, warnings, nil
}

func (r *Reader) openFolder(rateGiven bool) error {
	paths, warnings, err := Frames(r.tree, r.path)
	if err != nil {
		return err
	}
	if r.Warnings = warnings; !rateGiven && len(paths) > 1 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("pictures state no frame rate, so %g fps is assumed; `abigail import --fps` gives another", r.FPS))
	}
	return r.openPictures(paths)
}

type pictureDecoder struct {
	tree  filetree.Tree
	paths []string
	// inFolder says that errors must name the picture.
	inFolder bool
	given    int
	frame    *image.YCbCr
}

func (r *Reader) openPictures(paths []string) error {
	if err := r.expect(float64(len(paths))); err != nil {
		return err
	}
	d := &pictureDecoder{tree: r.tree, paths: paths, inFolder: paths[0] != r.path}
	if err := d.load(paths[0]); err != nil {
		return err
	}
	r.Width, r.Height, r.decoder = d.frame.Rect.Dx(), d.frame.Rect.Dy(), d
	return nil
}

func (d *pictureDecoder) next() (*image.YCbCr, error) {
	if d.given == len(d.paths) {
		return nil, io.EOF
	}
	if d.given++; d.given == 1 {
		return d.frame, nil // loaded on opening, for its size
	}
	return d.frame, d.load(d.paths[d.given-1])
}

func (d *pictureDecoder) Close() error { return nil }

func (d *pictureDecoder) load(path string) error {
	picture, err := decodePicture(d.tree, path)
	if err == nil && d.frame != nil && picture.Bounds().Size() != d.frame.Rect.Size() {
		err = fmt.Errorf("it has %d×%d pixels, and the pictures before it have %d×%d",
			picture.Bounds().Dx(), picture.Bounds().Dy(), d.frame.Rect.Dx(), d.frame.Rect.Dy())
	}
	switch {
	case err != nil && d.inFolder:
		return fmt.Errorf("%s: %w", filepath.Base(path), err)
	case err != nil:
		return err
	case d.frame == nil:
		d.frame = image.NewYCbCr(image.Rectangle{Max: picture.Bounds().Size()}, image.YCbCrSubsampleRatio444)
	}
	flatten(d.frame, picture)
	return nil
}

func decodePicture(tree filetree.Tree, path string) (image.Image, error) {
	file, err := tree.OpenRegular(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	config, _, err := image.DecodeConfig(file)
	if errors.Is(err, image.ErrFormat) {
		return nil, errors.New("this is not a PNG, JPEG, BMP or TIFF picture")
	}
	var picture image.Image
	if err == nil {
		if err := checkSize(config.Width, config.Height); err != nil {
			return nil, err
		}
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return nil, err
		}
		picture, err = imaging.Decode(file, imaging.AutoOrientation(true))
	}
	if err != nil {
		return nil, fmt.Errorf("the picture is broken or cut short: %w", err)
	}
	return picture, nil
}
