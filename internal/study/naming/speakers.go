package naming

import (
	"strings"

	"github.com/abigail/abigail/internal/study/reliability"
)

// Agreement is how far the speakers of one language chose the same words. Its units are the clips.
type Agreement struct {
	Language string `json:"language,omitempty"`
	Speakers int    `json:"speakers"`
	Words    int    `json:"words"`
	reliability.Measures
}

// Agreement measures each language. An answer of several words agrees only with one of the same words.
func (t Table) Agreement() (all []Agreement) {
	for _, language := range t.Languages() {
		own := t.where(func(r Response) bool { return r.Language == language })
		var units [][]string
		for i, r := range own.Responses {
			if i == 0 || r.Clip != own.Responses[i-1].Clip {
				units = append(units, nil)
			}
			units[len(units)-1] = append(units[len(units)-1], strings.Join(r.Words, wordSeparators))
		}
		all = append(all, Agreement{language, own.Speakers(), len(own.Words()), reliability.Measure(units)})
	}
	return all
}
