package annotation

import "github.com/abigail/abigail/events"

// LexiconVerbs lists the verbs of a lexicon.
func LexiconVerbs(lexicon *events.Lexicon) (verbs []Verb) {
	for _, v := range lexicon.Verbs() {
		verbs = append(verbs, Verb{Name: v.Name, Roles: v.Roles, Minor: v.Minor})
	}
	return verbs
}
