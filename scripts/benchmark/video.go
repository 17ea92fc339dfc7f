//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// video sets perceiving an MP4 against decoding it. A command's CPU time includes that of the ffmpeg that it runs.
// Its memory is that of the larger of the two processes, so the sum of both commands' is given as a bound.
func (b bench) video() {
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		fmt.Println("video: skipped, since ffmpeg is not installed")
		return
	}
	ffmpeg := func(words ...string) []string { return append([]string{"ffmpeg", "-v", "error", "-y"}, words...) }
	path := func(name string) string { return filepath.Join(b.scratch, name+".mp4") }
	b.measure(1, []string{b.binary, "render", "corpus/data/clean/unstack-clean-1.json.gz", "--plain", "--width", "1920", "--out", path("clip")})
	for _, v := range []struct{ width, height, seconds, repeats int }{{854, 480, 10, repeats}, {1920, 1080, 10, repeats}, {1920, 1080, 60, 1}} {
		// The clip plays forward and backward, so that nothing jumps.
		frame := fmt.Sprintf("scale=%d:%d:force_original_aspect_ratio=decrease:force_divisible_by=2,pad=%[1]d:%[2]d:-1:-1:white,fps=30", v.width, v.height)
		b.measure(1,
			ffmpeg("-i", path("clip"), "-filter_complex", frame+",split[a][b];[b]reverse[r];[a][r]concat", "-preset", "ultrafast", "-qp", "0", path("loop")),
			ffmpeg("-stream_loop", "-1", "-i", path("loop"), "-t", fmt.Sprint(v.seconds), "-preset", "veryfast", "-pix_fmt", "yuv420p", path("video")))
		c := b.measure(v.repeats, ffmpeg("-i", path("video"), "-f", "rawvideo", os.DevNull), b.perceive("0,1", path("video")))
		fmt.Printf("%d s of %dp: decoding %.2f s of CPU, perceiving %.2f s: %.1f times; at most %.0f MB\n",
			v.seconds, v.height, c[0].cpu.Seconds(), c[1].cpu.Seconds(), c[1].cpu.Seconds()/c[0].cpu.Seconds(), c[0].memory+c[1].memory)
	}
}
