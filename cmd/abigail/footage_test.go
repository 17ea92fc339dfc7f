package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// fallingBall is 20 pictures at 25 fps, in which a red ball falls to the floor at y = 180 beside a blue box.
func fallingBall() *gif.GIF {
	const ball, box, floor = 1, 2, 3
	palette := color.Palette{color.White, color.RGBA{220, 30, 30, 255}, color.RGBA{30, 60, 220, 255}, color.Gray{70}}
	film := &gif.GIF{}
	for t := range 20 {
		picture := image.NewPaletted(image.Rect(0, 0, 241, 201), palette)
		for i := range picture.Pix {
			switch x, y := i%picture.Stride, i/picture.Stride; {
			case y >= 180:
				picture.Pix[i] = floor
			case x >= 160 && x < 200 && y >= 140:
				picture.Pix[i] = box
			default:
				if dx, dy := float64(x)+0.5-60, float64(y)+0.5-float64(min(21+t*t, 165)); dx*dx+dy*dy < 15*15 {
					picture.Pix[i] = ball
				}
			}
		}
		film.Image, film.Delay = append(film.Image, picture), append(film.Delay, 4)
	}
	return film
}

// makeFootage is the script command "footage ball|noise PATH". A path with %d in it gives a PNG for each frame, from 1.
func makeFootage(ts *testscript.TestScript, _ bool, args []string) {
	film, path := fallingBall(), ts.MkAbs(args[1])
	random := rand.New(rand.NewPCG(1, 1))
	for _, picture := range film.Image {
		for i := 0; args[0] == "noise" && i < len(picture.Pix); i++ {
			picture.Pix[i] = uint8(random.IntN(len(picture.Palette)))
		}
	}
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	var data bytes.Buffer
	if !strings.Contains(args[1], "%d") {
		ts.Check(gif.EncodeAll(&data, film))
		ts.Check(os.WriteFile(path, data.Bytes(), 0o666))
		return
	}
	for t, picture := range film.Image {
		data.Reset()
		ts.Check(png.Encode(&data, picture))
		ts.Check(os.WriteFile(ts.MkAbs(fmt.Sprintf(args[1], t+1)), data.Bytes(), 0o666))
	}
}
