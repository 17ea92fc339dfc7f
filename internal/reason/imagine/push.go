package imagine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/abigail/abigail/internal/base/suggest"
)

// Directions names the eight directions of a force, as they look in the picture.
var Directions = []string{"down", "down-right", "right", "up-right", "up", "up-left", "left", "down-left"}

// neighbours is parallel to Directions.
var neighbours = [...]cell{{0, -1}, {1, -1}, {1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}}

// Push is one force of a path. The zero value is gravity, left to act for as long as anything moves.
type Push struct {
	direction int
	// distance, in the movie's units, ends the force early. 0 does not.
	distance float64
}

// ParsePush reads DIRECTION or DIRECTION:DISTANCE.
func ParsePush(text string) (Push, error) {
	word, amount, limited := strings.Cut(text, ":")
	word = strings.ToLower(strings.TrimSpace(word))
	p := Push{direction: slices.Index(Directions, word)}
	if p.direction < 0 {
		return Push{}, fmt.Errorf("%q is not one of the directions %s%s", word, strings.Join(Directions, ", "), suggest.Hint(word, Directions))
	}
	if limited {
		var err error
		if p.distance, err = strconv.ParseFloat(strings.TrimSpace(amount), 64); err != nil || !(p.distance > 0) || math.IsInf(p.distance, 0) {
			return Push{}, fmt.Errorf("in %q the distance must be a number above 0, as in %s:1.5", text, word)
		}
	}
	return p, nil
}
