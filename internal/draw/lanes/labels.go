package lanes

import (
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/draw"
	"github.com/abigail/abigail/timeline"
)

// EventLabel writes an event as a term, such as "throw(john, ball)".
func EventLabel(verb string, roles timeline.Roles) string {
	names := make([]string, len(roles))
	for i, role := range roles {
		names[i] = role.Object
	}
	return verb + "(" + strings.Join(names, ", ") + ")"
}

// RelationLabel writes a relation as a sentence, the same for both orders of a symmetric one.
func RelationLabel(relation string, args []string) string {
	switch {
	case len(args) != 2:
		return relation + "(" + strings.Join(args, ", ") + ")"
	case relation == timeline.Contacts:
		return min(args[0], args[1]) + " contacts " + max(args[0], args[1])
	case relation == timeline.Attached:
		return min(args[0], args[1]) + " attached to " + max(args[0], args[1])
	}
	return args[0] + " " + relation + " " + args[1]
}

// UnsupportedLabel names the lane of the frames in which an object would fall.
func UnsupportedLabel(object string) string { return object + " unsupported" }

// Abridger cuts the middle out of long names in a label, so that they leave room for the rest of it. Names that differ stay apart.
func Abridger(objects []timeline.Object) *strings.Replacer {
	const longest, head, tail = 20, 11, 5
	names := make([]string, len(objects))
	for i, object := range objects {
		names[i] = object.Name
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(b) - len(a) })
	short := draw.ShortenApart(names, func(name string) string {
		if letters := []rune(name); len(letters) > longest {
			return string(letters[:head]) + "…" + string(letters[len(letters)-tail:])
		}
		return name
	})
	var pairs []string
	for i, name := range names {
		if short[i] != name {
			pairs = append(pairs, name, short[i])
		}
	}
	return strings.NewReplacer(pairs...)
}

// Abridge applies an [Abridger] to the labels of the lanes, which it changes and returns.
func Abridge(lanes []Lane, objects []timeline.Object) []Lane {
	abridger := Abridger(objects)
	for i := range lanes {
		lanes[i].Label = abridger.Replace(lanes[i].Label)
	}
	return lanes
}

// Labels returns the label of each lane, shortened so that no two read alike.
func Labels(lanes []Lane, shorten func(string) string) []string {
	labels := make([]string, len(lanes))
	for i, lane := range lanes {
		labels[i] = draw.Printable(lane.Label)
	}
	return draw.ShortenApart(labels, shorten)
}
