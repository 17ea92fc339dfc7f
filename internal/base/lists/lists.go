// Package lists has what package slices lacks.
package lists

// Map returns what a function gives for each item. It never returns nil.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
