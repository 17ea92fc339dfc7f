package footage

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	white = color.RGBA{255, 255, 255, 255}
	black = color.RGBA{0, 0, 0, 255}
	red   = color.RGBA{255, 0, 0, 255}
	blue  = color.RGBA{0, 0, 255, 255}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t testing.TB, folder, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(folder, name)
	must(t, os.WriteFile(path, data, 0o666))
	return path
}

// decodeAll returns every frame of some footage, or the first error.
func decodeAll(ctx context.Context, path string, options Options) (*Reader, []*image.RGBA, error) {
	r, err := Open(ctx, path, options)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	var frames []*image.RGBA
	for {
		frame, err := r.Next()
		if err == io.EOF {
			return r, frames, nil
		} else if err != nil {
			return nil, nil, err
		}
		ordinary := image.NewRGBA(frame.Rect)
		for y := range frame.Rect.Dy() {
			for x := range frame.Rect.Dx() {
				ordinary.SetRGBA(x, y, Ordinary(frame.YCbCrAt(x, y)))
			}
		}
		frames = append(frames, ordinary)
	}
}

func decoded(t *testing.T, path string) (*Reader, []*image.RGBA) {
	t.Helper()
	r, frames, err := decodeAll(t.Context(), path, Options{})
	must(t, err)
	return r, frames
}

func refused(t *testing.T, path, want string) {
	t.Helper()
	_, _, err := decodeAll(t.Context(), path, Options{})
	if err == nil || !strings.HasPrefix(err.Error(), path+": ") || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want the path and %q", err, want)
	}
}

func alike(a, b color.RGBA) bool {
	near := func(x, y uint8) bool { return max(x, y)-min(x, y) <= 6 }
	return near(a.R, b.R) && near(a.G, b.G) && near(a.B, b.B)
}

func patch(box image.Rectangle, ink color.Color) *image.Paletted {
	return image.NewPaletted(box, color.Palette{ink, color.Transparent})
}

func encodeGIF(t testing.TB, g *gif.GIF) []byte {
	var data bytes.Buffer
	must(t, gif.EncodeAll(&data, g))
	return data.Bytes()
}

func encodePNG(t testing.TB, picture image.Image) []byte {
	var data bytes.Buffer
	must(t, png.Encode(&data, picture))
	return data.Bytes()
}

// greys returns a GIF whose picture i is a grey of level 8i.
func greys(t testing.TB, delays ...int) []byte {
	g := &gif.GIF{Delay: delays}
	for i := range delays {
		g.Image = append(g.Image, patch(image.Rect(0, 0, 32, 16), color.Gray{uint8(8 * i)}))
	}
	return encodeGIF(t, g)
}

// order undoes greys.
func order(frames []*image.RGBA) (pictures []int) {
	for _, frame := range frames {
		pictures = append(pictures, (int(frame.Pix[0])+4)/8)
	}
	return pictures
}

func TestGIFDisposalAndTransparency(t *testing.T) {
	first := patch(image.Rect(0, 0, 4, 1), red)
	first.Pix[3] = 1
	path := save(t, t.TempDir(), "a.gif", encodeGIF(t, &gif.GIF{
		Image:    []*image.Paletted{first, patch(image.Rect(0, 0, 1, 1), blue), patch(image.Rect(1, 0, 2, 1), black), patch(image.Rect(2, 0, 3, 1), blue)},
		Delay:    []int{4, 4, 4, 4},
		Disposal: []byte{gif.DisposalNone, gif.DisposalPrevious, gif.DisposalBackground, gif.DisposalNone},
	}))
	_, frames := decoded(t, path)
	for f, row := range [][]color.RGBA{{red, red, red, white}, {blue, red, red, white}, {red, black, red, white}, {red, white, blue, white}} {
		for x, want := range row {
			if got := frames[f].RGBAAt(x, 0); !alike(got, want) {
				t.Errorf("frame %d, pixel %d is %v, want %v", f, x, got, want)
			}
		}
	}
}

func TestGIFDelays(t *testing.T) {
	for name, c := range map[string]struct {
		delays, order []int
		fps           float64
	}{
		"pauses keep their length": {[]int{5, 15, 5, 5, 10}, []int{0, 1, 1, 1, 2, 3, 4, 4}, 20},
		"30 fps in hundredths":     {[]int{3, 4, 3, 3, 4, 3}, []int{0, 1, 2, 3, 4, 5}, 30},
		"jitter after a pause":     {[]int{15, 3, 4, 3, 3, 4, 3}, []int{0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6}, 30},
		"60 fps in hundredths":     {[]int{2, 1, 2}, []int{0, 1, 2}, 60},
		"none, as in a browser":    {[]int{0, 0, 1}, []int{0, 1, 2}, 10},
		"short ones add up":        {[]int{10, 10, 10, 4, 4, 10}, []int{0, 1, 2, 4, 5}, 10},
		"no whole rate":            {[]int{15, 15}, []int{0, 1}, 100.0 / 15},
	} {
		r, frames := decoded(t, save(t, t.TempDir(), "a.gif", greys(t, c.delays...)))
		if got := order(frames); math.Abs(r.FPS-c.fps) > 1e-9 || !slices.Equal(got, c.order) {
			t.Errorf("%s: got %v at %g fps, want %v at %g", name, got, r.FPS, c.order, c.fps)
		}
	}
}

func TestFolderOfPictures(t *testing.T) {
	folder := t.TempDir()
	for i, name := range []string{"take 2 (8).png", "take 2 (9).PNG", "take 2 (10).png", "take 2 (12).png", "cover.png", "._take 2 (8).png"} {
		save(t, folder, name, encodePNG(t, patch(image.Rect(0, 0, 3, 2), color.Gray{uint8(8 * i)})))
	}
	var done, total int
	r, frames, err := decodeAll(WithProgress(t.Context(), func(_ string, d, n int, _ bool) { done, total = d, n }), folder, Options{FPS: 12})
	must(t, err)
	if got := order(frames); !slices.Equal(got, []int{0, 1, 2, 3}) || r.FPS != 12 || r.Width != 3 || r.Height != 2 || done != 4 || total != 4 {
		t.Errorf("got %v, %d of %d, from %+v", got, done, total, r)
	}
	if len(r.Warnings) != 2 || !strings.Contains(r.Warnings[0], "cover.png") || !strings.Contains(r.Warnings[1], "not evenly spaced") {
		t.Errorf("warnings: %q", r.Warnings)
	}
	small := encodePNG(t, patch(image.Rect(0, 0, 2, 2), red))
	for name, want := range map[string]string{
		"take 2 (13).png": "take 2 (13).png: it has 2×2 pixels",
		"take 2 (09).png": "are both frame 9",
		"take 3 (1).png":  "different animations",
	} {
		path := save(t, folder, name, small)
		refused(t, folder, want)
		must(t, os.Remove(path))
	}
	refused(t, t.TempDir(), "no picture here has a frame number")
}

func TestPictureIsPutOverWhite(t *testing.T) {
	picture := image.NewNRGBA(image.Rect(0, 0, 3, 1))
	picture.Set(1, 0, color.NRGBA{A: 128})
	picture.Set(2, 0, black)
	r, err := Open(t.Context(), save(t, t.TempDir(), "misnamed.mp4", encodePNG(t, picture)), Options{})
	must(t, err)
	frame, err := r.Next()
	must(t, err)
	if want := []byte{235, 125, 16}; !bytes.Equal(frame.Y, want) {
		t.Errorf("got %v, want %v", frame.Y, want)
	}
}

func TestJPEGIsTurnedUpright(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 32, 16))
	draw.Draw(picture, image.Rect(0, 0, 16, 16), image.White, image.Point{}, draw.Src)
	var data bytes.Buffer
	must(t, jpeg.Encode(&data, picture, nil))
	const turnClockwise = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	r, frames := decoded(t, save(t, t.TempDir(), "a.jpg", slices.Insert(data.Bytes(), 2, []byte(turnClockwise)...)))
	if r.Width != 16 || r.Height != 32 || !alike(frames[0].RGBAAt(8, 4), white) || !alike(frames[0].RGBAAt(8, 28), black) {
		t.Errorf("got %d×%d, with %v at the top", r.Width, r.Height, frames[0].RGBAAt(8, 4))
	}
}

func TestRefusalsThatNeedOnlyGo(t *testing.T) {
	t.Setenv("PATH", "")
	whole, still := greys(t, 4, 4, 4), encodePNG(t, patch(image.Rect(0, 0, 9, 9), red))
	for name, c := range map[string]struct{ data, want string }{
		"empty.gif":   {"", "the file is empty"},
		"text.gif":    {"<html>", "not a GIF"},
		"text.png":    {"<html>", "not a PNG"},
		"pointer.mp4": {"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		"cut.gif":     {string(whole[:len(whole)-5]), fmt.Sprintf("cut short at byte %d, in picture 2", len(whole)-5)},
		"junk.gif":    {string(whole[:len(whole)-1]) + "?", "no block begins with 0x3f"},
		"narrow.gif":  {"GIF89a\x01\x00" + string(whole[8:]), "broken in picture 0"},
		"huge.gif":    {"GIF89a\xff\xff\xff\xff" + string(whole[10:]), "65535×65535 pixels is past the limit"},
		"long.gif":    {string(greys(t, 2, 2, 2, 2, 2, 65535, 65535, 65535, 65535)), "131075 frames are past the limit"},
		"cut.png":     {string(still[:len(still)-20]), "broken or cut short"},
		"cut.mp4":     {"\x00\x00\x00\x08ftyp\x00\x00\x01\x00mdat", "ends at byte 16 of at least 264"},
		"whole.mp4":   {"\x00\x00\x00\x08ftyp\x00\x00\x00\x08mdat", "needs the program ffmpeg"},
	} {
		refused(t, save(t, t.TempDir(), name, []byte(c.data)), c.want)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, _, err := decodeAll(WithProgress(ctx, func(string, int, int, bool) { cancel() }), save(t, t.TempDir(), "a.gif", greys(t, 4, 4)), Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
