package draw

import (
	"fmt"
	"image/color"
	"math"
)

// Colour is a colour with its opacity. The zero value is no paint at all.
type Colour color.NRGBA

// The neutral colours, from dark to light.
var (
	Ink   = rgb(0x1c2127)
	Grey  = rgb(0x626b75)
	Rule  = rgb(0xc5cbd2)
	Pale  = rgb(0xf1f3f5)
	White = rgb(0xffffff)
)

// The hues of Okabe and Ito's palette, which stay distinct under the common kinds of colour blindness.
var (
	Blue      = rgb(0x0072b2)
	Vermilion = rgb(0xd55e00)
	Green     = rgb(0x009e73)
	Purple    = rgb(0xcc79a7)
	Orange    = rgb(0xe69f00)
	Sky       = rgb(0x56b4e9)
)

// Hues is the number of Okabe and Ito's colours, with which [Palette] begins, and ChosenHues that of all which were picked by eye.
const Hues, ChosenHues = 6, 12

var violet, brown = rgb(0x8a4fc7), rgb(0x96602e)

var chosen = [ChosenHues]Colour{
	Blue, Vermilion, Green, Purple, Orange, Sky,
	violet, brown, rgb(0x8db313), rgb(0xdc267f), rgb(0x1fc4c0), rgb(0x4b5fff),
}

// Palette returns the colour of the i-th thing in a picture. After the chosen ones, each turns by the golden angle
// from the one before, in one of four shades, so that none repeats and neighbours differ most.
func Palette(i int) Colour {
	if i < ChosenHues {
		return chosen[i]
	}
	const chroma = 52 // of 128: strong, and within what a screen shows
	lumas := [...]uint8{95, 145, 120, 170}
	angle, luma := float64(i)*math.Pi*(3-math.Sqrt(5)), lumas[i%len(lumas)]
	r, g, b := color.YCbCrToRGB(luma, uint8(128+chroma*math.Cos(angle)), uint8(128+chroma*math.Sin(angle)))
	return Colour{r, g, b, 0xff}
}

// Named returns the colour that a word stands for, in a shade that shows on a light page and on a dark one. It knows no neutral colours.
func Named(word string) (Colour, bool) {
	c, ok := namedColours[word]
	return c, ok
}

var namedColours = map[string]Colour{
	"blue": Blue, "cyan": Sky, "green": Green, "orange": Orange, "pink": Purple,
	"red": rgb(0xd62f27), "yellow": rgb(0xbfb000), "brown": brown, "purple": violet,
}

func rgb(v uint32) Colour { return Colour{uint8(v >> 16), uint8(v >> 8), uint8(v), 0xff} }

// Mix returns the colour that lies a share of the way from c to other.
func (c Colour) Mix(other Colour, share float64) Colour {
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a)) + 0.5) }
	return Colour{mix(c.R, other.R), mix(c.G, other.G), mix(c.B, other.B), mix(c.A, other.A)}
}

// Faded returns c with an opacity from 0 to 1.
func (c Colour) Faded(opacity float64) Colour {
	c.A = uint8(255*opacity + 0.5)
	return c
}

// Hex returns c as #rrggbb, without its opacity.
func (c Colour) Hex() string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }
