package video

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	paint "image/draw"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/internal/testenv"
)

const cell, cells = 8, 16

// places says in which cell of a row each frame has its mark. Some frames repeat the one before.
var places = []int{0, 1, 2, 2, 2, 9, 15, 15, 3, 0}

func counter(fps float64) Film {
	return Film{FPS: fps, Frames: len(places), Picture: func(frame int) (*image.RGBA, error) {
		c := draw.New(cell*cells, 2*cell)
		c.Rect(draw.Rect{X: float64(cell * places[frame]), W: cell, H: 2 * cell}, draw.Style{Fill: draw.Ink})
		return c.Image(1), nil
	}}
}

// marked returns the dark cells of a picture.
func marked(picture image.Image) (dark []int) {
	for i := range cells {
		if color.GrayModel.Convert(picture.At(cell*i+cell/2, cell)).(color.Gray).Y < 128 {
			dark = append(dark, i)
		}
	}
	return dark
}

func TestGIFKeepsEveryFrameAndTheLength(t *testing.T) {
	for fps, hundredths := range map[float64]int{30: 33, 23.976: 42, 0.5: 2000, 120: 20} {
		var file bytes.Buffer
		if err := WriteGIF(t.Context(), &file, counter(fps)); err != nil {
			t.Fatal(err)
		}
		decoded, err := gif.DecodeAll(&file)
		if err != nil {
			t.Fatal(err)
		}
		screen, length := image.NewRGBA(decoded.Image[0].Rect), 0
		var got []int
		for i, patch := range decoded.Image {
			paint.Draw(screen, patch.Rect, patch, patch.Rect.Min, paint.Over)
			got, length = append(got, marked(screen)...), length+decoded.Delay[i]
		}
		if !slices.Equal(got, places) || length != hundredths {
			t.Errorf("at %g frames a second: marks %v over %d hundredths, want %v over %d", fps, got, length, places, hundredths)
		}
	}
}

func TestMP4KeepsEveryFrameAndTheRate(t *testing.T) {
	ffmpeg, ffprobe := testenv.Program(t, "ffmpeg"), testenv.Program(t, "ffprobe")
	path := filepath.Join(t.TempDir(), "-a: 100%d.mp4")
	if err := WriteMP4(t.Context(), path, counter(30000.0/1001)); err != nil {
		t.Fatal(err)
	}
	pixels, err := exec.Command(ffmpeg, "-v", "error", "-i", "file:"+path, "-f", "rawvideo", "-pix_fmt", "gray", "-").Output()
	if err != nil {
		t.Fatal(err)
	}
	var got []int
	for frame := range slices.Chunk(pixels, cell*cells*2*cell) {
		got = append(got, marked(&image.Gray{Pix: frame, Stride: cell * cells, Rect: image.Rect(0, 0, cell*cells, 2*cell)})...)
	}
	if !slices.Equal(got, places) {
		t.Errorf("the marks are %v, want %v", got, places)
	}
	rate, err := exec.Command(ffprobe, "-v", "error", "-show_entries", "stream=r_frame_rate", "-of", "csv=p=0", "file:"+path).Output()
	if err != nil || strings.TrimSpace(string(rate)) != "30000/1001" {
		t.Errorf("the rate is %q, %v", rate, err)
	}
}

func TestMP4HasAsManyFramesAtAnyRate(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	ffprobe := testenv.Program(t, "ffprobe")
	picture := image.NewRGBA(image.Rect(0, 0, 16, 16))
	for _, fps := range []float64{0.001, 0.37, 100.0 / 3, 119.88, 240.2, 1234.5, 100_000} {
		path := filepath.Join(t.TempDir(), "film.mp4")
		if err := WriteMP4(t.Context(), path, Film{FPS: fps, Frames: 700, Picture: func(int) (*image.RGBA, error) { return picture, nil }}); err != nil {
			t.Fatal(err)
		}
		count, err := exec.Command(ffprobe, "-v", "error", "-count_frames", "-show_entries", "stream=nb_read_frames", "-of", "csv=p=0", "file:"+path).Output()
		if err != nil || strings.TrimSpace(string(count)) != "700" {
			t.Errorf("at %g frames a second there are %q frames, %v", fps, count, err)
		}
	}
}

func TestAFailedMP4LeavesNothing(t *testing.T) {
	testenv.Program(t, "ffmpeg")
	film, broken, folder := counter(30), errors.New("no picture"), t.TempDir()
	whole := film.Picture
	film.Picture = func(frame int) (*image.RGBA, error) {
		if frame == 5 {
			return nil, broken
		}
		return whole(frame)
	}
	err := WriteMP4(t.Context(), filepath.Join(folder, "film.mp4"), film)
	if left, _ := os.ReadDir(folder); !errors.Is(err, broken) || len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}
