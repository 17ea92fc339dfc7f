package footage

import (
	"bufio"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/filetree"
)

// containers are those that hold their own frames. Playlists, concat scripts and patterns of names point to other files.
const containers = "mov,matroska,avi,ogg,mpeg,mpegvideo,mpegts,m4v,h264,asf,flv,apng"

// toStudio makes the pixels square and in studio range. ffmpeg picks the nearest of the formats, so most video is not converted.
const toStudio = "scale=w=round(iw*sar):h=ih:out_range=tv,format=yuv420p|yuv444p|yuva444p"

// ErrNoFFmpeg is the error for a video that Go alone cannot decode.
var ErrNoFFmpeg = errors.New("reading this kind of video needs the program ffmpeg, which is not on PATH; " +
	"install it (apt install ffmpeg, brew install ffmpeg, winget install ffmpeg), or give a GIF or a folder of numbered pictures")

// ffmpeg is one run of that program on one local file.
type ffmpeg struct {
	command *exec.Cmd
	source  filetree.Shared
	out     *os.File
	// input is what the log says before the first frame, and log delivers all of it at the end.
	input report
	log   chan report
}

// startFFmpeg runs ffmpeg on the reader's file, with some options for its output.
func (r *Reader) startFFmpeg(output ...string) (_ *ffmpeg, err error) {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return nil, ErrNoFFmpeg
	}
	source, err := r.tree.Share(r.file)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			source.Close()
		}
	}()
	command := exec.CommandContext(r.ctx, program, slices.Concat([]string{
		"-nostdin", "-hide_banner", "-nostats", "-loglevel", "repeat+level+info", "-xerror",
		"-protocol_whitelist", "file", "-format_whitelist", containers,
		"-max_pixels", strconv.Itoa(2 * maxPixels), // decoders count their padding, so the exact limit is applied here
		"-threads", "1", "-filter_threads", "1", // more would cost CPU time and memory, and tracing is the slower half
		"-i", "file:" + source.Path, "-map", "0:V:0"}, output, []string{"pipe:1"})...)
	command.ExtraFiles = source.Inherited
	command.Env = append(os.Environ(), "AV_LOG_FORCE_NOCOLOR=1")
	log, err := command.StderrPipe()
	if err != nil {
		return nil, err
	}
	out, in, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	widen(out)
	command.Stdout = in
	if err := command.Start(); err != nil {
		out.Close()
		return nil, fmt.Errorf("cannot start ffmpeg: %w", err)
	}
	f := &ffmpeg{command: command, source: source, out: out, log: make(chan report, 2)}
	go func() {
		f.log <- readReport(log, func(input report) { f.log <- input })
		close(f.log)
	}()
	f.input = <-f.log
	return f, nil
}

// finish waits for the end of a run whose output has ended, and returns what went wrong, if anything did.
func (f *ffmpeg) finish(frames int) error {
	f.out.Close()
	log := <-f.log
	err := f.command.Wait()
	f.source.Close()
	log.complaint = strings.TrimPrefix(log.complaint, "file:"+f.source.Path+": ") // the user knows it by another name
	switch {
	case err == nil && !log.damaged && frames > 0:
		return nil
	case log.format == "" && strings.Contains(log.complaint, "whitelist"):
		return errors.New("this is not a video that holds its own frames; playlists and the like are not followed")
	case log.format != "" && log.width == 0:
		return errors.New("there is no video in this file that ffmpeg can decode")
	case log.complaint == "" && err != nil:
		return fmt.Errorf("ffmpeg failed after %d frames: %w", frames, err)
	case log.complaint == "":
		return errors.New("the video has no frames")
	case log.format == "":
		return fmt.Errorf("this is not a video, or it is broken; ffmpeg says: %s", log.complaint)
	}
	return fmt.Errorf("the video is broken or cut short near frame %d; ffmpeg says: %s", frames, log.complaint)
}

// Close ends the run, if it has not ended.
func (f *ffmpeg) Close() error {
	if f.command.ProcessState == nil {
		_ = f.command.Process.Kill() // it fails only if the process is gone
		_ = f.finish(0)              // which only tells of the killing
	}
	return nil
}

type videoDecoder struct {
	*ffmpeg
	stream *y4m
	given  int
}

func (r *Reader) openVideo(head []byte) error {
	if err := checkWhole(r.file); err != nil {
		return err
	}
	// Matroska states a rate whatever the times of its frames are.
	run, err := r.startDecoding(isMatroska(head))
	if err != nil {
		return err
	}
	stream, err := newY4M(run.out)
	if err == io.EOF {
		return run.finish(0)
	}
	if err == nil {
		err = r.expect(run.input.seconds * stream.fps)
	}
	if err != nil {
		run.Close()
		return err
	}
	r.Width, r.Height, r.FPS = stream.frame.Rect.Dx(), stream.frame.Rect.Dy(), stream.fps
	r.decoder = &videoDecoder{ffmpeg: run, stream: stream}
	return nil
}

func (d *videoDecoder) next() (*image.YCbCr, error) {
	frame, err := d.stream.next()
	if err == nil {
		d.given++
	} else if failure := d.finish(d.given); failure != nil {
		return nil, failure
	}
	return frame, err
}

// startDecoding needs one run of ffmpeg where the frames are evenly spaced. Otherwise, or if told to, it first measures their times.
func (r *Reader) startDecoding(measure bool) (*ffmpeg, error) {
	filters := toStudio
	if measure {
		rate, err := r.measureRate()
		if err != nil {
			return nil, err
		}
		if rate > 0 {
			filters = fmt.Sprintf("fps=%f:eof_action=pass,%s", rate, toStudio)
		}
	}
	run, err := r.startFFmpeg("-vf", filters, "-strict", "-1", "-f", "yuv4mpegpipe") // strict would bar opacity
	if err != nil || run.input.width == 0 {
		return run, err
	}
	if err := checkSize(run.input.width, run.input.height); err != nil {
		run.Close()
		return nil, err
	}
	if !measure && !run.input.even() {
		run.Close()
		return r.startDecoding(true)
	}
	return run, nil
}

// measureRate returns the rate of the usual delay, or 0 if the stated rate will do. It lists the packets, and decodes none.
func (r *Reader) measureRate() (float64, error) {
	run, err := r.startFFmpeg("-c", "copy", "-frames", strconv.Itoa(MaxFrames), "-f", "framecrc")
	if err != nil {
		return 0, err
	}
	times, tick := packetTimes(run.out)
	if err := run.finish(len(times)); err != nil || len(times) < 2 || tick == 0 {
		return 0, err
	}
	delays := make([]int, len(times)-1)
	for i := range delays {
		delays[i] = times[i+1] - times[i]
	}
	rate := usualRate(delays, 1/tick)
	if run.input.even() && sameRate(rate, run.input.meanRate) {
		return 0, nil // which is exact, where rounded times cannot tell 29.97 from 30
	}
	return rate, nil
}

// packetTimes reads the format framecrc. It returns the distinct times of showing in order, and their unit in seconds.
func packetTimes(list io.Reader) (times []int, tick float64) {
	for lines := bufio.NewScanner(list); lines.Scan(); {
		var stream, decoded, shown int
		if unit, ok := strings.CutPrefix(lines.Text(), "#tb 0: "); ok {
			tick = ratio(unit, "/")
		} else if _, err := fmt.Sscanf(lines.Text(), "%d, %d, %d,", &stream, &decoded, &shown); err == nil {
			if shown < 0 { // the packet has no such time, or is cut off by an edit
				shown = decoded
			}
			times = append(times, max(shown, 0))
		}
	}
	slices.Sort(times)
	return slices.Compact(times), tick
}
