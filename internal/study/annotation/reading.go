package annotation

import (
	"github.com/abigail/abigail/events"
)

// Reading says how coders' files are read.
type Reading struct {
	// MappingPath, if set, names the file that translates the coders' names.
	MappingPath string
	// Tiers are those to read. Nil stands for all.
	Tiers []string
	// IgnoreRoles matches events by verb and time alone.
	IgnoreRoles bool
}

// Scheme reads the mapping, and returns the scheme for a lexicon's verbs.
func (r Reading) Scheme(lexicon *events.Lexicon) (scheme Scheme, err error) {
	scheme = Scheme{Lexicon: LexiconVerbs(lexicon), Tiers: r.Tiers}
	if r.MappingPath != "" {
		scheme.Mapping, err = ReadMapping(r.MappingPath)
	}
	return scheme, err
}

// LexiconVerbs lists the verbs of a lexicon.
func LexiconVerbs(lexicon *events.Lexicon) (verbs []Verb) {
	for _, v := range lexicon.Verbs() {
		verbs = append(verbs, Verb{Name: v.Name, Roles: v.Roles, Minor: v.Minor})
	}
	return verbs
}
