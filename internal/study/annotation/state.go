package annotation

import (
	"slices"
	"strings"
)

// The words of a timeline's labels that are not names of objects.
const (
	wordSupported   = "supported"
	wordUnsupported = "unsupported"
	wordUnknown     = "unknown"
	wordNone        = "none"
)

// State is a stretch of a timeline in which nothing changes.
type State struct {
	Start, End int64
	// Holds says that the figure is supported, in contact or attached.
	Holds bool
	// Partners are the objects with which that is so, sorted. A thing on three pillars is supported by no one of them.
	Partners []string
	// Unknown says that what the state does not affirm cannot be known.
	Unknown bool
}

// Label spells a state: its partners with commas between, or else "supported" or "unsupported", and
// "unknown" where that applies. A name that could be misread is put in double quotes, as in CSV.
func (s State) Label() string {
	var words []string
	for _, name := range s.Partners {
		if strings.ContainsAny(name, `,"`) || name != strings.TrimSpace(name) || isWord(name) {
			name = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
		}
		words = append(words, name)
	}
	switch {
	case s.Holds && len(words) == 0:
		words = append(words, wordSupported)
	case !s.Holds && !s.Unknown:
		words = append(words, wordUnsupported)
	}
	if s.Unknown {
		words = append(words, wordUnknown)
	}
	return strings.Join(words, ", ")
}

func isWord(name string) bool {
	return slices.Contains([]string{wordSupported, wordUnsupported, wordUnknown, wordNone}, strings.ToLower(name))
}

// parseState undoes [State.Label]. rename translates each word and each name.
func parseState(label string, rename func(string) string) State {
	var s State
	for label != "" {
		var name string
		var quoted bool
		name, quoted, label = cutName(label)
		name = rename(name)
		switch {
		case name == "":
		case quoted || !isWord(name):
			s.Holds = true
			s.Partners = append(s.Partners, name)
		case strings.EqualFold(name, wordSupported):
			s.Holds = true
		case strings.EqualFold(name, wordUnknown):
			s.Unknown = true
		}
	}
	slices.Sort(s.Partners)
	s.Partners = slices.Compact(s.Partners)
	return s
}

// cutName takes the first name from a list with commas.
func cutName(list string) (name string, quoted bool, rest string) {
	list = strings.TrimSpace(list)
	if !strings.HasPrefix(list, `"`) {
		name, rest, _ = strings.Cut(list, ",")
		return strings.TrimSpace(name), false, rest
	}
	name, rest = CutQuoted(list[1:])
	return name, true, strings.TrimPrefix(strings.TrimSpace(strings.TrimPrefix(rest, `"`)), ",")
}

// CutQuoted reads text up to the first double quote that is not doubled, and undoubles the others.
// The rest starts with that closing quote, or is empty if there is none.
func CutQuoted(text string) (content, rest string) {
	end := 0
	for {
		next := strings.IndexByte(text[end:], '"')
		if next < 0 {
			end = len(text)
			break
		}
		end += next
		if !strings.HasPrefix(text[end:], `""`) {
			break
		}
		end += 2
	}
	return strings.ReplaceAll(text[:end], `""`, `"`), text[end:]
}
