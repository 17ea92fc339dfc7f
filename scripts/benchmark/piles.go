//go:build linux

package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"

	"github.com/abigail/abigail/movie"
)

// The bricks of a wall are set in courses at this pitch, and every other course is set off by the stagger.
const brickWidth, brickPitch, brickStagger = 2, 2.1, 0.7

func (b bench) piles() {
	wallFile, columnFile := filepath.Join(b.scratch, "wall.json.gz"), filepath.Join(b.scratch, "column.json.gz")
	check(movie.WriteFile(wallFile, wall(1000)))
	check(movie.WriteFile(columnFile, column(100)))
	stability := []string{b.binary, "stability", "--format", "json", wallFile}
	c := b.measure(repeats, append(stability, "--verdict-only"), stability, []string{os.Args[0], "decode", columnFile}, b.perceive("0,1", columnFile))
	compare := func(format string, baseline, measured cost) {
		fmt.Printf(format+": %.1f times\n", baseline.cpu.Seconds(), measured.cpu.Seconds(), measured.cpu.Seconds()/baseline.cpu.Seconds())
	}
	compare("wall of 1000 bricks: the verdict %.3f s of CPU, the full report %.2f s", c[0], c[1])
	compare("tipping column of 100 bricks: decoding %.3f s of CPU, perceiving %.2f s", c[2], c[3])
}

// bricks returns a still picture of courses that are so many bricks across.
func bricks(count, across int, stagger float64) *movie.Movie {
	m := &movie.Movie{FPS: 30, Frames: make([]movie.Frame, 1)}
	for i := range count {
		course := i / across
		x, y := float64(i%across)*brickPitch+float64(course%2)*stagger, float64(course)
		corners := [4]movie.Point{{X: x, Y: y}, {X: x + brickWidth, Y: y}, {X: x + brickWidth, Y: y + 1}, {X: x, Y: y + 1}}
		brick := movie.Object{Name: fmt.Sprint("brick-", i)}
		for k, corner := range corners {
			brick.Segments = append(brick.Segments, len(m.Frames[0]))
			m.Frames[0] = append(m.Frames[0], movie.Segment{A: corner, B: corners[(k+1)%4]})
		}
		m.Objects = append(m.Objects, brick)
	}
	return m
}

// wall is one frame of interlocked bricks, with its model.
func wall(count int) *movie.Movie {
	m := bricks(count, int(math.Round(math.Sqrt(float64(count)))), brickStagger)
	m.Model = &movie.Model{Friction: 0.5, Layers: make([][]int, 1)}
	for _, brick := range m.Objects {
		m.Model.Rigid, m.Model.Layers[0] = append(m.Model.Rigid, brick.Segments), append(m.Model.Layers[0], brick.Segments...)
	}
	return m
}

// column is a stack that stands for a second, and then tips over as one about its lower right corner.
func column(count int) *movie.Movie {
	const frames, standing, decimals = 300, 30, 1e5
	m := bricks(count, 1, 0)
	upright, pivot := m.Frames[0], movie.Point{X: brickWidth}
	m.Frames = make([]movie.Frame, frames)
	for f := range m.Frames {
		progress := float64(max(0, f-standing)) / (frames - standing)
		turn := func(p movie.Point) movie.Point {
			p = pivot.Add(p.Sub(pivot).Rotate(-progress * progress * math.Pi / 2))
			return movie.Point{X: math.Round(p.X*decimals) / decimals, Y: math.Round(p.Y*decimals) / decimals}
		}
		for _, s := range upright {
			m.Frames[f] = append(m.Frames[f], movie.Segment{A: turn(s.A), B: turn(s.B)})
		}
	}
	return m
}
