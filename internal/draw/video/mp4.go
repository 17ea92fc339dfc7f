package video

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/atomicfile"
)

// FindFFmpeg returns the path of ffmpeg, or an error that says how to get it.
func FindFFmpeg() (string, error) {
	path, err := exec.LookPath("ffmpeg")
	if err != nil {
		return "", errors.New("writing .mp4 needs the program ffmpeg, which is not on PATH; " +
			"install it (apt install ffmpeg, brew install ffmpeg, winget install ffmpeg), or write a .gif instead")
	}
	return path, nil
}

// WriteMP4 writes a film whose pictures have an even width and height. The file appears whole or not at all.
func WriteMP4(ctx context.Context, path string, film Film) error {
	ffmpeg, err := FindFFmpeg()
	if err != nil {
		return err
	}
	first, err := film.Picture(0)
	if err != nil {
		return err
	}
	rate := strconv.FormatFloat(film.FPS, 'f', -1, 64)
	return atomicfile.Create(path, func(draft string) error {
		encoder := exec.CommandContext(ctx, ffmpeg, "-v", "error", "-y",
			"-f", "rawvideo", "-pix_fmt", "rgba", "-video_size", fmt.Sprintf("%dx%d", first.Rect.Dx(), first.Rect.Dy()),
			"-framerate", rate, "-i", "pipe:0",
			"-r", rate, // left to itself, ffmpeg takes a usual rate near this one, and repeats or drops pictures to fit it
			"-pix_fmt", "yuv420p", "-colorspace", "smpte170m", // what every player takes, and the matrix that ffmpeg converts by
			"-q:v", "2", // for a build without H.264, whose other encoder blurs lines by default
			"-threads", "2", "-bitexact", // the same bytes however many cores there are
			"-movflags", "+faststart", "-f", "mp4", "file:"+draft)
		var complaint strings.Builder
		pictures := &pixelReader{film: film, left: first.Pix, next: 1}
		encoder.Stdin, encoder.Stderr = pictures, &complaint
		err := encoder.Run()
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case pictures.err != nil:
			return pictures.err
		case err != nil:
			return fmt.Errorf("cannot write %s: ffmpeg failed (%w): %s", path, err, strings.TrimSpace(complaint.String()))
		case pictures.next < film.Frames:
			return fmt.Errorf("cannot write %s: ffmpeg stopped after %d of %d frames", path, pictures.next, film.Frames)
		}
		return nil
	})
}

// pixelReader draws each picture when the encoder asks for it.
type pixelReader struct {
	film Film
	left []byte
	next int
	err  error
}

func (r *pixelReader) Read(p []byte) (int, error) {
	if len(r.left) == 0 {
		if r.next == r.film.Frames {
			return 0, io.EOF
		}
		picture, err := r.film.Picture(r.next)
		if err != nil {
			r.err = err
			return 0, err
		}
		r.left = picture.Pix
		r.next++
	}
	n := copy(p, r.left)
	r.left = r.left[n:]
	return n, nil
}
