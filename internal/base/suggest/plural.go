package suggest

import "strconv"

// Plural returns a number and a regular noun that agrees with it, such as "1 frame" or "2 frames".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
