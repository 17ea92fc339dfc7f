package evaluation

import (
	"context"
	"fmt"
	"slices"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/perception/predicates"
	"github.com/abigail/abigail/internal/study/batch"
	"github.com/abigail/abigail/internal/study/naming"
	"github.com/abigail/abigail/internal/study/perceiver"
	"github.com/abigail/abigail/internal/study/score"
)

// namingFormat is the value of a naming report's "format" field.
const namingFormat = "abigail-naming/1"

// Naming is an evaluation against speakers' words, in place of labels.
type Naming struct {
	Table *naming.Matched
	// Corpus has the table's files.
	Corpus   perceiver.Corpus
	Lexicons []events.File
	// Verbs, unless nil, are the only ones to score.
	Verbs []string
	// Labels gives the verbs for which some words stand, or "" for a word to be left out.
	Labels    map[string]string
	Bootstrap score.Bootstrap

	// translations is Labels by the words' keys.
	translations map[string]string
}

// NamingReport says how well definitions predict what speakers said.
type NamingReport struct {
	Format string `json:"format"`
	batch.Provenance
	Bootstrap score.Bootstrap    `json:"bootstrap"`
	Clips     int                `json:"clips"`
	Agreement []naming.Agreement `json:"agreement"`
	Words     []naming.WordFit   `json:"words"`
	// The rest is what matched nothing. NoWord has only the user's own verbs.
	NoDefinition []naming.Word `json:"words_without_definition"`
	NoWord       []string      `json:"verbs_without_word"`
	NoMovie      []string      `json:"clips_without_movie"`
	NoAnswers    []string      `json:"movies_without_answers"`
}

// judged is a verb with its verdicts by clip.
type judged struct {
	candidate
	verdicts map[string]naming.Verdict
}

// pairing is a word with the verbs that are meant to define it.
type pairing struct {
	word   naming.Word
	rivals []*judged
}

// Report perceives the clips, and fits each word that has a definition. The caller adds the provenance.
func (n *Naming) Report(ctx context.Context) (*NamingReport, error) {
	r := &NamingReport{
		Format: namingFormat, Bootstrap: n.Bootstrap, Clips: len(n.Table.Files), Agreement: n.Table.Agreement(),
		NoDefinition: []naming.Word{}, NoWord: []string{}, NoMovie: n.Table.NoMovie, NoAnswers: n.Table.NoAnswers,
	}
	pairings, verbs, err := n.pair(r)
	if err != nil {
		return nil, err
	}
	if err := n.judge(ctx, verbs); err != nil {
		return nil, err
	}
	for _, p := range pairings {
		var definitions []naming.Definition
		for _, verb := range p.rivals {
			definitions = append(definitions, naming.Definition{Name: verb.nameAmong(p.rivals), Position: verb.Position, Verdicts: verb.verdicts})
		}
		r.Words = append(r.Words, n.Table.Fit(p.word, definitions, n.Bootstrap))
	}
	return r, nil
}

// pair finds each word's definitions, and notes in the report what has no partner.
func (n *Naming) pair(r *NamingReport) (pairings []pairing, verbs []*judged, err error) {
	candidates, err := n.candidates()
	if err != nil {
		return nil, nil, err
	}
	n.translations = map[string]string{}
	for word, verb := range n.Labels {
		n.translations[naming.Key(word)] = max(verb, n.translations[naming.Key(word)]) // of two spellings, always the same
	}
	words := slices.DeleteFunc(n.Table.Words(), func(w naming.Word) bool {
		verb, listed := n.translations[naming.Key(w.Text)]
		return listed && verb == ""
	})
	rivals := map[naming.Word][]*judged{}
	var unusedNames []string
	for _, c := range candidates {
		verb, used := &judged{c, map[string]naming.Verdict{}}, false
		for _, w := range words {
			if n.defines(c, w, words) {
				rivals[w] = append(rivals[w], verb)
				used = true
			}
		}
		if used {
			verbs = append(verbs, verb)
			continue
		}
		unusedNames = append(unusedNames, c.Name)
		if isUsers := c.file != ""; isUsers && !slices.Contains(r.NoWord, c.Name) {
			r.NoWord = append(r.NoWord, c.Name)
		}
	}
	var undefined []string
	hint := ""
	for _, w := range words {
		if rivals[w] != nil {
			pairings = append(pairings, pairing{w, rivals[w]})
			continue
		}
		r.NoDefinition = append(r.NoDefinition, w)
		undefined = append(undefined, w.String())
		if near, ok := suggest.Closest(w.Text, unusedNames); ok && hint == "" {
			hint = fmt.Sprintf("; is %q the verb %q?", w.Text, near)
		}
	}
	if pairings == nil {
		return nil, nil, fmt.Errorf("no verb is named for a word of the table, which has %s; define one with --lexicon, or translate one with --map%s", naming.Some(undefined), hint)
	}
	if undefined != nil && n.Verbs == nil {
		n.Corpus.Warn(fmt.Sprintf("not scored for having no definition: %s, %s%s", suggest.Plural(len(undefined), "word"), naming.Some(undefined), hint))
	}
	if len(r.NoWord) > 0 {
		n.Corpus.Warn(fmt.Sprintf("not scored for having no word in the table: %s, %s", suggest.Plural(len(r.NoWord), "verb"), naming.Some(r.NoWord)))
	}
	return pairings, verbs, nil
}

// judge fills in the verdicts.
func (n *Naming) judge(ctx context.Context, verbs []*judged) error {
	byClip, err := perceiver.Digest(ctx, n.Corpus, func(in *batch.Input, result *perceiver.Result) (verdicts []naming.Verdict, err error) {
		source := predicates.New(result.Observed)
		for _, verb := range verbs {
			v, err := verb.verdictOn(source)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", in.Path, err)
			}
			verdicts = append(verdicts, v)
		}
		return verdicts, nil
	})
	if err != nil {
		return err
	}
	for clip, file := range n.Corpus.Files {
		for i, verb := range verbs {
			verb.verdicts[file.Name] = byClip[clip][i]
		}
	}
	return nil
}

func (c candidate) verdictOn(source events.Source) (naming.Verdict, error) {
	found, err := c.lexicon.Match(source, []string{c.Name})
	if err != nil {
		return naming.Verdict{}, err
	}
	if len(found) > 0 {
		return naming.Verdict{Applies: true, Key: &found[0].Key}, nil
	}
	verdicts, err := c.lexicon.Verdicts(source, []string{c.Name})
	if err != nil {
		return naming.Verdict{}, err
	}
	return naming.Verdict{Failed: verdicts[0].Failed, Unknown: verdicts[0].Unknown}, nil
}
