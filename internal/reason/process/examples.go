package process

import (
	"bytes"
	"context"
	"embed"
	"io/fs"

	"github.com/abigail/abigail/events"
	"github.com/abigail/abigail/internal/clips/userfile"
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

// exampleStoryboard returns the file from which an example's movie is made.
func exampleStoryboard(name string) ([]byte, error) {
	return fs.ReadFile(Examples(), "storyboards/"+name+".json")
}

// playExample plays an example's storyboard.
func playExample(ctx context.Context, name string) (*movie.Movie, error) {
	data, err := exampleStoryboard(name)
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

// ExampleMovieFile returns an example's movie as a file.
func ExampleMovieFile(ctx context.Context, name string) (userfile.File, error) {
	m, err := playExample(ctx, name)
	var data bytes.Buffer
	if err == nil {
		err = movie.Write(&data, m)
	}
	return userfile.File{Name: name + "-movie.json", Data: data.Bytes()}, err
}

// ExampleFiles returns what goes with an example's domain: its verbs, its movie and its storyboard.
func ExampleFiles(ctx context.Context, name string) ([]userfile.File, error) {
	verbs, err := ExampleLexicon(name)
	if err != nil {
		return nil, err
	}
	board, err := exampleStoryboard(name)
	if err != nil {
		return nil, err
	}
	film, err := ExampleMovieFile(ctx, name)
	if err != nil {
		return nil, err
	}
	return []userfile.File{{Name: verbs.Name, Data: []byte(verbs.Text)}, film, {Name: name + "-storyboard.json", Data: board}}, nil
}
