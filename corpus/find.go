package corpus

import (
	"github.com/abigail/abigail/internal/clips"
)

// Clip is one movie of a corpus.
type Clip struct {
	// Name is the NAME of NAME.json[.gz]. Clips that would share a name have their folders' names put in front.
	Name string
	// Movie is the path of the movie. Load, in the package abigail, reads it even if it is a video.
	Movie string
	// Labels is the path of the labels beside the movie, or "" if there are none.
	Labels string
}

// Find lists the movies that the paths name, and all those below a path that is a folder, in a fixed order.
// Labels, analyses, manifests and hidden files in a folder are not movies, nor are videos without labels that lie among movies.
// A path that is missing, or a folder without movies, is an error.
func Find(paths ...string) ([]Clip, error) {
	var found []Clip
	for _, file := range clips.Find(paths, clips.Options{}) {
		if file.Stray {
			continue
		}
		if err := file.Check(); err != nil {
			return nil, err
		}
		found = append(found, Clip{file.Name, file.Path, clips.LabelsBeside(file.Path)})
	}
	return found, nil
}
