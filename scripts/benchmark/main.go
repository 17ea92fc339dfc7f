//go:build linux

// Benchmark measures whole runs of an abigail binary: against bare decoding, on more cores, on larger movies and on piles.
// scripts/bench runs it from the root of the checkout.
package main

import (
	"cmp"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/abigail/abigail/movie"
)

// repeats is how often each command is run. The median counts.
const repeats = 5

// part is a group of figures that can be measured alone.
type part struct {
	name string
	run  func(bench)
}

var parts = []part{{"corpus", bench.corpus}, {"growth", bench.growth}, {"piles", bench.piles}, {"video", bench.video}}

func main() {
	log.SetFlags(0)
	switch {
	case len(os.Args) > 2 && os.Args[1] == "decode":
		for _, path := range os.Args[2:] {
			check(decode(path))
		}
	case len(os.Args) == 4 && os.Args[1] == "grow":
		check(grow(os.Args[2], os.Args[3]))
	case len(os.Args) == 2, len(os.Args) == 3 && slices.ContainsFunc(parts, func(p part) bool { return p.name == os.Args[2] }):
		scratch, err := os.MkdirTemp("", "abigail-bench")
		check(err)
		defer os.RemoveAll(scratch)
		for _, p := range parts {
			if len(os.Args) == 2 || p.name == os.Args[2] {
				p.run(bench{binary: os.Args[1], scratch: scratch})
			}
		}
	default:
		log.Fatal("usage: benchmark ABIGAIL [corpus|growth|piles|video]")
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// decode is the baseline: it unzips a movie and decodes its frames with the standard library, and does no more.
func decode(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	return json.NewDecoder(text).Decode(new(struct{ Frames [][]*[4]float64 }))
}

type bench struct{ binary, scratch string }

// cost is what one run took. Memory is the peak, in megabytes.
type cost struct {
	cpu, wall time.Duration
	memory    float64
}

// measure runs the commands in turn, several times over, and returns the median cost of each.
func (b bench) measure(times int, commands ...[]string) []cost {
	runs := make([][]cost, len(commands))
	for range times {
		for i, words := range commands {
			check(os.RemoveAll(b.results()))
			command, start := exec.Command(words[0], words[1:]...), time.Now()
			if output, err := command.CombinedOutput(); err != nil {
				log.Fatalf("%v: %v\n%s", words[:2], err, output)
			}
			state := command.ProcessState
			runs[i] = append(runs[i], cost{state.UserTime() + state.SystemTime(), time.Since(start), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024})
		}
	}
	var medians []cost
	for _, costs := range runs {
		medians = append(medians, cost{
			median(costs, func(c cost) time.Duration { return c.cpu }),
			median(costs, func(c cost) time.Duration { return c.wall }),
			median(costs, func(c cost) float64 { return c.memory }),
		})
	}
	return medians
}

func median[T cmp.Ordered](costs []cost, of func(cost) T) T {
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(of(a), of(b)) })
	return of(costs[len(costs)/2])
}

func (b bench) results() string { return filepath.Join(b.scratch, "results") }

func (b bench) perceive(cores string, paths ...string) []string {
	return append([]string{"taskset", "-c", cores, b.binary, "perceive", "--format", "json", "--out", b.results()}, paths...)
}

func (b bench) corpus() {
	movies, err := filepath.Glob("corpus/data/*/*.json.gz")
	check(err)
	c := b.measure(3*repeats, append([]string{os.Args[0], "decode"}, movies...), b.perceive("0,1", movies...), b.perceive("0", movies...))
	fmt.Printf("corpus of %d movies: decoding %.2f s of CPU, perceiving %.2f s: %.2f times\n", len(movies), c[0].cpu.Seconds(), c[1].cpu.Seconds(), c[1].cpu.Seconds()/c[0].cpu.Seconds())
	fmt.Printf("one core %.2f s, two cores %.2f s: %.2f times as fast\n", c[2].wall.Seconds(), c[1].wall.Seconds(), c[2].wall.Seconds()/c[1].wall.Seconds())
}

func (b bench) growth() {
	// A child's peak memory starts at its parent's, so the large movies are made in a process of their own.
	path := func(name string) string {
		path := filepath.Join(b.scratch, name+".json.gz")
		b.measure(1, []string{os.Args[0], "grow", name, path})
		return path
	}
	c := b.measure(repeats, b.perceive("0,1", path("base")), b.perceive("0,1", path("long")), b.perceive("0,1", path("wide")))
	for i, what := range []string{"base movie", "ten times the frames", "ten times the objects"} {
		fmt.Printf("%s: %.2f s of CPU (%.1f times), %.0f MB (%.1f times)\n", what, c[i].cpu.Seconds(), c[i].cpu.Seconds()/c[0].cpu.Seconds(), c[i].memory, c[i].memory/c[0].memory)
	}
	hour := b.measure(1, b.perceive("0,1", path("hour")))[0]
	fmt.Printf("an hour at 60 fps of 102 segments: %.1f s of CPU, %.0f MB\n", hour.cpu.Seconds(), hour.memory)
}

// grow writes one of the large movies.
func grow(name, path string) error {
	const minutes = 60 * 60 // frames
	stacking, carrying, bridging := "noisy/unstack-noisy-2", "noisy/tray-noisy-2", "noisy/bridge-noisy-1"
	recipe := map[string]struct {
		clips  []string
		frames int
	}{
		"base": {[]string{stacking}, 2 * minutes},
		"long": {[]string{stacking}, 20 * minutes},
		"wide": {slices.Repeat([]string{stacking}, 10), 2 * minutes},
		"hour": {[]string{stacking, carrying, bridging}, 60 * minutes},
	}[name]
	out := &movie.Movie{FPS: 60, Frames: make([]movie.Frame, recipe.frames)}
	for _, clip := range recipe.clips {
		m, _, err := movie.ReadFile("corpus/data/"+clip+".json.gz", movie.Overrides{})
		if err != nil {
			return err
		}
		placeBeside(out, m)
	}
	return movie.WriteFile(path, out)
}

// placeBeside adds a clip to the right of all that is in a movie, playing it forward and backward to fill the time.
func placeBeside(into, clip *movie.Movie) {
	extent := func(frames []movie.Frame) movie.Box {
		box := movie.Bounds(nil)
		for _, frame := range frames {
			box = box.Union(movie.Bounds(frame))
		}
		return box
	}
	own := extent(clip.Frames)
	shift := movie.Point{X: max(0, extent(into.Frames).Max.X) - own.Min.X + own.Max.Y - own.Min.Y, Y: -clip.Ground.Level}
	last := len(clip.Frames) - 1
	for f := range into.Frames {
		phase := f % (2 * last)
		for _, s := range clip.Frames[min(phase, 2*last-phase)] {
			into.Frames[f] = append(into.Frames[f], movie.Segment{A: s.A.Add(shift), B: s.B.Add(shift)})
		}
	}
}
