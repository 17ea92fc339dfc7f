package chance

import (
	"slices"

	"github.com/abigail/abigail/ontology"
)

// bearingSine is the sine, of 6°, by which a contact must face upward for one thing to lie on another.
const bearingSine = 0.1

// bodyOfSegments returns the body of each segment that has one.
func bodyOfSegments(a ontology.Assembly) []int {
	bodyOf := make([]int, len(a.Layers))
	for b, part := range a.Bodies {
		for _, i := range part.Segments {
			bodyOf[i] = b
		}
	}
	return bodyOf
}

// carriedBy says which bodies of a whole scene lie on a removed object or are joined to it, directly or by way of other free bodies.
func carriedBy(a ontology.Assembly, removed []int) []bool {
	bodyOf, above := bodyOfSegments(a), make([][]int, len(a.Bodies))
	lay := func(upper, lower int) { above[bodyOf[lower]] = append(above[bodyOf[lower]], bodyOf[upper]) }
	for _, c := range a.Contacts {
		switch {
		case c.By == ontology.Floor:
		case c.Normal.Y > bearingSine:
			lay(c.On, c.By)
		case c.Normal.Y < -bearingSine:
			lay(c.By, c.On)
		}
	}
	for _, j := range a.Joints {
		lay(j.A, j.B)
		lay(j.B, j.A)
	}
	var queue []int
	for b, part := range a.Bodies {
		if part.Object >= 0 && slices.Contains(removed, part.Object) {
			queue = append(queue, b)
		}
	}
	carried := make([]bool, len(a.Bodies))
	for ; len(queue) > 0; queue = queue[1:] {
		for _, b := range above[queue[0]] {
			if !carried[b] && !a.Bodies[b].Grounded {
				carried[b], queue = true, append(queue, b)
			}
		}
	}
	return carried
}
