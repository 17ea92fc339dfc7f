package process

import (
	"context"
	"embed"
	"io/fs"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/sim/stage"
	"github.com/abigail/abigail/internal/sim/storyboard"
	"github.com/abigail/abigail/movie"
)

//go:embed examples
var examples embed.FS

// Examples returns the built-in domains, each a file NAME.json.
func Examples() fs.FS {
	folder, _ := fs.Sub(examples, "examples") // the path is valid
	return folder
}

// ExampleLexicon returns the verbs that go with an example.
func ExampleLexicon(name string) (events.File, error) {
	text, err := fs.ReadFile(Examples(), name+".ev")
	return events.File{Name: name + ".ev", Text: string(text)}, err
}

// ExampleStoryboard returns the file from which an example's movie is made.
func ExampleStoryboard(name string) ([]byte, error) {
	return fs.ReadFile(Examples(), "storyboards/"+name+".json")
}

// ExampleMovie plays an example's storyboard.
func ExampleMovie(ctx context.Context, name string) (*movie.Movie, error) {
	data, err := ExampleStoryboard(name)
	if err != nil {
		return nil, err
	}
	variants, err := storyboard.Read(name, data, nil)
	if err != nil {
		return nil, err
	}
	clip, err := stage.Play(ctx, variants[0].Storyboard)
	if err != nil {
		return nil, err
	}
	return clip.Movie, nil
}
