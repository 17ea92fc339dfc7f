package evaluation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/perception/pipeline"
	"github.com/abigail/abigail/internal/study/naming"
)

// candidate is a verb that may define some word, in the last lexicon that still has it.
type candidate struct {
	events.Verb
	lexicon *events.Lexicon
	// file is the user's file that defines it, or "" if it is built in.
	file string
}

// candidates lists the verbs of the files and the built-in ones, with those that a later file replaces.
func (n *Naming) candidates() (all []candidate, err error) {
	for count := len(n.Lexicons); count >= 0; count-- {
		lexicon, err := pipeline.Lexicon(n.Lexicons[:count]...)
		if err != nil && count == len(n.Lexicons) {
			return nil, err
		} else if err != nil {
			n.Corpus.Warn(fmt.Sprintf("the lexicons before %s cannot be read without it, so no verb that it replaces is scored as a rival", n.Lexicons[count].Name))
			continue
		}
		var added []candidate
		for _, verb := range lexicon.Verbs() {
			c := candidate{Verb: verb, lexicon: lexicon}
			if i := slices.IndexFunc(n.Lexicons, func(f events.File) bool { return strings.HasPrefix(verb.Position, f.Name+":") }); i >= 0 {
				c.file = n.Lexicons[i].Name
			}
			isNew := !slices.ContainsFunc(all, func(other candidate) bool { return other.Position == verb.Position })
			if isNew && (n.Verbs == nil || slices.Contains(n.Verbs, verb.Name)) {
				added = append(added, c)
			}
		}
		all = append(added, all...)
	}
	return all, nil
}

// defines reports whether a verb is meant for a word: it has its name or that of its translation,
// or it is the user's and its name goes on from the word, and from no longer word of the language.
func (n *Naming) defines(c candidate, w naming.Word, words []naming.Word) bool {
	verb, word := naming.Key(c.Name), naming.Key(w.Text)
	if verb == word || verb == naming.Key(n.translations[word]) {
		return true
	}
	return c.file != "" && extends(verb, word) && !slices.ContainsFunc(words, func(other naming.Word) bool {
		longer := naming.Key(other.Text)
		return other.Language == w.Language && len(longer) > len(word) && (verb == longer || extends(verb, longer))
	})
}

// extends reports whether a name is a word followed by a hyphen, a prime or a digit, and whatever else.
func extends(name, word string) bool {
	rest, ok := strings.CutPrefix(name, word)
	return ok && strings.IndexAny(rest, "-'0123456789") == 0
}

// nameAmong tells a verb from a rival of the same name by its file.
func (c candidate) nameAmong(rivals []*judged) string {
	switch {
	case !slices.ContainsFunc(rivals, func(other *judged) bool { return other.Name == c.Name && other.Position != c.Position }):
		return c.Name
	case c.file == "":
		return c.Name + " (built in)"
	}
	return c.Name + " (" + c.file + ")"
}
