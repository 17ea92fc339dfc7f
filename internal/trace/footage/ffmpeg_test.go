package footage

import (
	"errors"
	"image"
	"image/gif"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/abigail/abigail/internal/base/filetree"
	"github.com/abigail/abigail/internal/testenv"
)

// convert has ffmpeg write a file beside its input.
func convert(t *testing.T, input, name, options string) string {
	t.Helper()
	path := filepath.Join(filepath.Dir(input), name)
	arguments := slices.Concat([]string{"-v", "error", "-i", input}, strings.Fields(options), []string{"file:" + path})
	if out, err := exec.Command(testenv.Program(t, "ffmpeg"), arguments...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return path
}

func TestVideoIsSeenAsAPlayerShowsIt(t *testing.T) {
	// Black on the left, and transparent on the right.
	half := patch(image.Rect(0, 0, 32, 16), black)
	for i := range half.Pix {
		half.Pix[i] = uint8(i % 32 / 16)
	}
	for name, c := range map[string]struct {
		options       string
		width, height int
	}{
		"-http:%03d 'é'.mp4": {"-pix_fmt yuv420p", 32, 16},
		"odd.webm":           {"-pix_fmt yuv420p -s 33x17", 33, 17},
		"full-range.webm":    {"-vf scale=out_range=pc -pix_fmt yuv420p -color_range pc", 32, 16},
		"jpeg.avi":           {"-c:v mjpeg -q:v 1", 32, 16},
		"ten-bits.mkv":       {"-pix_fmt yuv422p10le -c:v ffv1", 32, 16},
		"wide-pixels.mp4":    {"-vf setsar=2", 64, 16},
		"transparent.mov":    {"-vf geq=r=0:g=0:b=0:a=alpha(X\\,Y) -c:v png", 32, 16},
		"animated.png":       {"-f apng", 32, 16},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source := save(t, t.TempDir(), "a.gif", encodeGIF(t, &gif.GIF{Image: []*image.Paletted{half, half, half}, Delay: []int{4, 4, 4}}))
			r, frames := decoded(t, convert(t, source, name, c.options))
			if r.Width != c.width || r.Height != c.height || r.FPS != 25 || len(frames) != 3 {
				t.Fatalf("got %d frames of %d×%d at %g fps", len(frames), r.Width, r.Height, r.FPS)
			}
			if left, right := frames[2].RGBAAt(2, 8), frames[2].RGBAAt(r.Width-3, 8); !alike(left, black) || !alike(right, white) {
				t.Errorf("got %v and %v", left, right)
			}
		})
	}
}

func TestFullRangeIsNarrowed(t *testing.T) {
	source := save(t, t.TempDir(), "a.gif", greys(t, 4, 4, 4, 4))
	_, frames := decoded(t, convert(t, source, "a.webm", "-vf scale=out_range=pc -pix_fmt yuv420p -color_range pc -lossless 1"))
	if got := order(frames); !slices.Equal(got, []int{0, 1, 2, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestRotatedVideo(t *testing.T) {
	path := convert(t, save(t, t.TempDir(), "a.gif", greys(t, 4, 4)), "a.mp4", "")
	data, err := os.ReadFile(path)
	must(t, err)
	// The track's matrix follows 44 bytes of its header. Versions of ffmpeg share no option that sets it.
	matrix := data[strings.Index(string(data), "tkhd")+44:]
	copy(matrix, "\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\xff\xff\x00\x00\x00\x00\x00\x00")
	if r, _ := decoded(t, save(t, t.TempDir(), "turned.mp4", data)); r.Width != 16 || r.Height != 32 {
		t.Errorf("got %d×%d", r.Width, r.Height)
	}
}

func TestUnevenVideoKeepsTrueTime(t *testing.T) {
	for _, name := range []string{"a.mp4", "a.webm"} {
		source := save(t, t.TempDir(), "a.gif", greys(t, 10, 10, 32, 10, 10, 18, 10, 10, 10))
		r, frames := decoded(t, convert(t, source, name, "-vsync vfr -enc_time_base 1:100 -crf 4 -bf 0"))
		if got, want := order(frames), []int{0, 1, 2, 2, 2, 3, 4, 5, 5, 6, 7, 8}; r.FPS != 10 || !slices.Equal(got, want) {
			t.Errorf("%s: got %v at %g fps, want %v at 10", name, got, r.FPS, want)
		}
	}
}

func TestVideoRefusals(t *testing.T) {
	folder := t.TempDir()
	source := save(t, folder, "a.gif", greys(t, slices.Repeat([]int{4}, 30)...))
	cut := func(name, options string) string {
		data, err := os.ReadFile(convert(t, source, name, options))
		must(t, err)
		return save(t, folder, "cut-"+name, data[:len(data)-150])
	}
	for _, c := range [][2]string{
		{cut("index-first.mp4", "-movflags +faststart"), "cut short"},
		{cut("index-last.mp4", ""), "broken"},
		{cut("a.webm", ""), "cut short"},
		{cut("live.webm", "-live 1"), "cut short near frame"},
		{cut("a.avi", ""), "cut short"},
		{convert(t, source, "sound.mp4", "-f lavfi -i anullsrc -map 1 -t 0.1"), "no video in this file"},
		{convert(t, source, "huge.mkv", "-s 4200x4200 -frames 1 -c:v mjpeg"), "4200×4200 pixels is past the limit"},
		{convert(t, source, "long.mp4", "-vsync vfr -vf setpts=PTS+gt(N\\,27)*5000/TB -bf 0"), "past the limit of 108000"},
		{save(t, folder, "text.mp4", []byte("<html>")), "not a video"},
		{save(t, folder, "script.mp4", []byte("ffconcat version 1.0\nfile a.webm\n")), "not followed"},
		{save(t, folder, "list.m3u8", []byte("#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1,\nindex-last.mp4\n#EXT-X-ENDLIST\n")), "not followed"},
	} {
		refused(t, c[0], c[1])
	}
}

func TestBelowARootFFmpegReadsTheFileThatWasOpened(t *testing.T) {
	for _, name := range []string{"a.mp4", "a.webm", "a.mov", "a.avi", "a.mpg", "a.wmv", "a.flv", "a.ogv", "a.apng"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := convert(t, save(t, t.TempDir(), "a.gif", greys(t, 4, 4, 4, 4)), name, "")
			root, err := os.OpenRoot(filepath.Dir(path))
			must(t, err)
			defer root.Close()
			_, want := decoded(t, path)
			_, got, err := decodeAll(t.Context(), name, Options{Tree: filetree.Below(root)})
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %d frames, which are not the %d that its path gives (%v)", len(got), len(want), err)
			}
		})
	}
}

func TestALinkSwappedInAfterOpeningIsNotFollowed(t *testing.T) {
	path := convert(t, save(t, t.TempDir(), "a.gif", greys(t, 4, 4)), "a.mp4", "")
	outside := convert(t, save(t, t.TempDir(), "b.gif", greys(t, 4, 4)), "b.mp4", "-s 64x64")
	root, err := os.OpenRoot(filepath.Dir(path))
	must(t, err)
	defer root.Close()
	r, err := Open(t.Context(), "a.mp4", Options{Tree: filetree.Below(root)})
	must(t, err)
	defer r.Close()
	must(t, r.decoder.Close())
	if err := errors.Join(os.Remove(path), os.Symlink(outside, path)); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	if err := r.openVideo(nil); err == nil && r.Width != 32 { // it may also be refused
		t.Errorf("the next run of ffmpeg saw a video %d pixels wide", r.Width)
	}
}

func TestClosingEarlyEndsFFmpeg(t *testing.T) {
	r, err := Open(t.Context(), convert(t, save(t, t.TempDir(), "a.gif", greys(t, 4, 4, 4, 4)), "a.mp4", "-s 1280x720"), Options{})
	must(t, err)
	must(t, r.Close())
	if r.decoder.(*videoDecoder).command.ProcessState == nil {
		t.Error("ffmpeg still runs")
	}
}
