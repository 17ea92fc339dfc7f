package annotation

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/abigail/abigail/internal/base/bounded"
	"github.com/abigail/abigail/internal/base/jsonfile"
	"github.com/abigail/abigail/internal/base/suggest"
	"golang.org/x/text/unicode/norm"
)

// Mapping translates a coder's names into ours. A name that is mapped to "" is left out.
type Mapping struct {
	// Format may say "abigail-mapping/1", which keeps a mapping in a folder from being taken for a movie.
	Format string `json:"format"`
	// Tiers maps a tier's name, or its number, to a name of the kind that [Coding.Layout] writes, or to "event".
	Tiers map[string]string `json:"tiers"`
	// Labels maps labels to verbs, and to the words of timelines.
	Labels  map[string]string `json:"labels"`
	Objects map[string]string `json:"objects"`
	// Verbs, unless nil, lists the verbs that the coders looked for.
	Verbs []string `json:"verbs"`
	// Columns, unless nil, replaces the guess at the columns of a tab-delimited file.
	Columns *Columns `json:"columns"`
}

// Columns says where things stand in a tab-delimited file. Columns count from 1, and 0 is none.
// Without a Label column, each column after the times is a tier, named by the header.
type Columns struct {
	Tier     int `json:"tier"`
	Begin    int `json:"begin"`
	End      int `json:"end"`
	Duration int `json:"duration"`
	Label    int `json:"label"`
	File     int `json:"file"`
	// Unit is "s" or "ms" for times that are plain numbers, and "pal", "pal50" or "ntsc" for time codes. It may stand alone.
	Unit string `json:"unit"`
}

// ReadMapping reads a mapping file.
func ReadMapping(path string) (Mapping, error) {
	var m Mapping
	data, err := bounded.ReadFile(path, jsonfile.MaxBytes)
	if err != nil {
		return m, err
	}
	if err := jsonfile.Decode(path, data, &m); err != nil {
		return m, err
	}
	if c := m.Columns; c != nil {
		unitAlone := c.Unit != "" && *c == Columns{Unit: c.Unit}
		hasTimes := c.Begin > 0 && (c.End > 0 || c.Duration > 0)
		switch {
		case !slices.Contains([]string{"", "s", "ms", "pal", "pal50", "ntsc"}, c.Unit):
			return m, fmt.Errorf(`%s: the "unit" of "columns" is %q; choose "s" or "ms", or for time codes "pal", "pal50" or "ntsc"`, path, c.Unit)
		case unitAlone:
		case !hasTimes || min(c.Tier, c.End, c.Duration, c.Label, c.File) < 0:
			return m, fmt.Errorf(`%s: "columns" needs "begin", and "end" or "duration", counting from 1`, path)
		}
	}
	m.Tiers, m.Labels, m.Objects = cleanAll(m.Tiers), cleanAll(m.Labels), cleanAll(m.Objects)
	for i, verb := range m.Verbs {
		m.Verbs[i] = Clean(verb)
	}
	return m, nil
}

// Clean trims a name and composes its letters, which is how names are compared.
func Clean(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

func cleanAll(names map[string]string) map[string]string {
	cleaned := map[string]string{}
	for _, from := range slices.Sorted(maps.Keys(names)) {
		cleaned[Clean(from)] = Clean(names[from])
	}
	return cleaned
}

// translate returns what a name is mapped to, or else the name.
func translate(names map[string]string, name string) string {
	name = Clean(name)
	if mapped, ok := names[name]; ok {
		return mapped
	}
	return name
}

// respell returns the known word that a coder meant: the word itself, or else the first that differs
// only in case, or in a space or underscore for a hyphen. Any other word is returned as it is.
func respell(word string, known []string) string {
	if slices.Contains(known, word) {
		return word
	}
	for _, candidate := range known {
		if strings.EqualFold(hyphenate(word), hyphenate(candidate)) {
			return candidate
		}
	}
	return word
}

func hyphenate(word string) string {
	return strings.ReplaceAll(strings.ReplaceAll(word, " ", "-"), "_", "-")
}

func (s *Scheme) verbNames() []string {
	names := make([]string, len(s.Lexicon))
	for i, v := range s.Lexicon {
		names[i] = v.Name
	}
	return names
}

// verbOf returns the verb for which a label stands, which need not be in the lexicon. It is "" for a label to be left out.
func (s *Scheme) verbOf(label string) string {
	label = Clean(label)
	if _, mapped := s.Mapping.Labels[label]; !mapped {
		if indexOfVerb(s.Lexicon, label) >= 0 {
			return label
		}
		label = respell(label, slices.Sorted(maps.Keys(s.Mapping.Labels)))
	}
	return respell(translate(s.Mapping.Labels, label), s.verbNames())
}

// CheckVerbs refuses a mapping that lists a verb which the lexicon lacks, since that could never be scored.
func (s *Scheme) CheckVerbs() error {
	for _, verb := range s.Mapping.Verbs {
		if indexOfVerb(s.Lexicon, verb) < 0 {
			return fmt.Errorf(`"verbs" lists %q, which is not a verb of the lexicon%s`, verb, suggest.Hint(verb, s.verbNames()))
		}
	}
	return nil
}

// Admit takes every label for a verb, and knows the named ones by their tiers and in any spelling, though no lexicon has them.
func (s *Scheme) Admit(verbs ...string) {
	s.AnyLabel = true
	for _, verb := range verbs {
		if verb = Clean(verb); verb != "" && indexOfVerb(s.Lexicon, verb) < 0 {
			s.Lexicon = append(s.Lexicon, Verb{Name: verb})
		}
	}
}
