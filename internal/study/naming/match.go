package naming

import (
	"fmt"
	"slices"

	"github.com/abigail/abigail/internal/base/suggest"
	"github.com/abigail/abigail/internal/clips"
)

// Matched is a table with the movies that it speaks of. Its responses use the files' names.
type Matched struct {
	Table
	Files []clips.File
	// NoMovie lists the table's clips that are not among the files, and NoAnswers the files that nobody named.
	NoMovie, NoAnswers []string
	// Warnings say the same to people.
	Warnings []string
}

// Match pairs the table's clips with the files by name, whatever their case. It fails if none pairs.
func (t Table) Match(files []clips.File) (*Matched, error) {
	nameOf, names := map[string]string{}, []string{}
	for _, file := range files {
		nameOf[fold(file.Name)] = file.Name
		names = append(names, file.Name)
	}
	m := &Matched{Table: t.where(func(r Response) bool { return nameOf[fold(r.Clip)] != "" }), NoAnswers: []string{}}
	m.NoMovie = slices.DeleteFunc(t.Clips(), func(clip string) bool { return nameOf[fold(clip)] != "" })
	named := map[string]bool{}
	for i := range m.Responses {
		r := &m.Responses[i]
		r.Clip = nameOf[fold(r.Clip)]
		named[r.Clip] = true
	}
	for _, file := range files {
		if named[file.Name] {
			m.Files = append(m.Files, file)
		} else {
			m.NoAnswers = append(m.NoAnswers, file.Name)
		}
	}
	if len(m.Files) == 0 {
		return nil, fmt.Errorf("no clip of the table is among the movies: it has %s, and they are called %s", Some(m.NoMovie), Some(names))
	}
	if len(m.NoMovie) > 0 {
		m.Warnings = append(m.Warnings, fmt.Sprintf("left out for having no movie: %s of the table, %s%s",
			suggest.Plural(len(m.NoMovie), "clip"), Some(m.NoMovie), suggest.Hint(m.NoMovie[0], m.NoAnswers)))
	}
	if len(m.NoAnswers) > 0 {
		m.Warnings = append(m.Warnings, fmt.Sprintf("left out for having no answers: %s, %s", suggest.Plural(len(m.NoAnswers), "movie"), Some(m.NoAnswers)))
	}
	return m, nil
}
